package spiking

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

func (m *model) Profile() family.Profile {
	profile := family.Profile{Methods: m.describe(), Metrics: m.exam.metrics(), Networks: m.exam.networks(), Batch: 1}
	if c, classifies := m.exam.(*classification); classifies && m.cube != nil {
		profile.Cohort = twoReadouts{c.cases}
	} else if classifies {
		profile.Cohort = c.cases
	}
	secondsEach, bytes := m.exam.costs()
	secondsPerStep := 1e-9 * float64(m.stimuli.feed.Lines)
	profile.Bytes = bytes + 8*int64(m.recordValues()) + int64(m.neurons())*int64(m.stimuli.steps)/2
	if c := m.cube; c != nil {
		profile.Layout = damage.Layout{
			Synapses: c.Synapses, Neurons: c.Neurons,
			Anatomy: &damage.Anatomy{Positions: c.Positions, Regions: c.Regions, RegionNames: c.RegionNames, Signed: true},
		}
		if m.genes != nil {
			profile.Layout.Genes = m.genes.Names()
		}
		profile.Groups = m.grouping
		profile.Rewired = func(replicate random.Source) family.Atlas { return m.atlas(c.Wire(replicate)) }
		secondsPerStep += 2e-10*float64(c.Neurons) + 3e-11*float64(c.Synapses)
		secondsEach += 2e-8 * float64(c.Synapses)
		profile.Bytes += engine.Bytes(c.Neurons, c.Synapses, m.config) + 8*int64(c.Synapses)
	}
	profile.Seconds = float64(profile.Networks) * (secondsEach + secondsPerStep*float64(m.stimuli.samples)*float64(m.stimuli.steps))
	profile.TrainingSeconds = profile.Seconds * float64(1+2*m.network.Passes)
	return profile
}

func (m *model) describe() string {
	if m.cube == nil {
		return "There was no cube: the readout saw the encoder's spikes. " + m.exam.describe()
	}
	n := &m.network
	sentences := []string{m.cube.Describe(), n.Neuron.Describe()}
	if seconds := m.stimuli.secondsPerStep; seconds > 0 && 1000*seconds != n.Neuron.StepMS {
		sentences = append(sentences, fmt.Sprintf("Each step took in %.4g ms of the recording, whose time the figures show.", 1000*seconds))
	}
	if n.ShortTerm != nil {
		sentences = append(sentences, n.ShortTerm.Describe())
	}
	if m.genes != nil {
		sentences = append(sentences, m.genes.Describe())
	}
	if n.STDP != nil {
		sentences = append(sentences, n.STDP.Describe(), fmt.Sprintf("The cube saw its training samples %s, and was then frozen.", times(n.Passes)))
	}
	return strings.Join(append(sentences, "Its state was reset between samples.", m.exam.describe()), " ")
}

func times(count int) string {
	if count == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", count)
}

// firingRate is out of its sound range when almost nothing fires, or when neurons fire at over
// half of the rate that their refractory period allows.
func (m *model) firingRate() results.Metric {
	return results.Metric{
		Name: "firing_rate", Label: "Neurons firing at a step", Rate: true, Meaning: "The share of the neurons that fire at a step.",
		Sound: &results.SoundRange{
			Low: 1e-4, High: 0.5 / float64(1+*m.network.Neuron.Refractory),
			Below: "the cube is silent", Above: "the cube is saturated",
		},
	}
}

// atlas lays neurons out in rows of their order, and synapses by source and target.
func (m *model) atlas(wiring *engine.Wiring) family.Atlas {
	sourceOf := func(synapse int) int {
		next, _ := slices.BinarySearch(wiring.Starts, uint32(synapse)+1)
		return next - 1
	}
	name := func(source int) string {
		if source < wiring.Neurons {
			return "n" + strconv.Itoa(source)
		}
		line, channels := source-wiring.Neurons, m.stimuli.feed.Channels
		if len(channels) == 0 {
			return fmt.Sprintf("input %d", line)
		}
		return fmt.Sprintf("input %d (%s)", line, channels[line/(wiring.Inputs/len(channels))].Name)
	}
	width := int(math.Ceil(math.Sqrt(float64(wiring.Neurons))))
	return family.Atlas{
		Neuron: func(neuron int) results.Site {
			site := results.Site{Name: name(neuron), Sheet: "neurons", Row: neuron / width, Column: neuron % width}
			if m.cube.Regions != nil && m.cube.Regions[neuron] >= 0 {
				site.Name += " " + m.cube.RegionNames[m.cube.Regions[neuron]]
			}
			if m.cube.Positions != nil {
				site.Name += fmt.Sprintf(" at %.4g", m.cube.Positions[neuron])
			}
			return site
		},
		Synapse: func(synapse int) results.Site {
			source, target := sourceOf(synapse), int(wiring.Targets[synapse])
			site := results.Site{Name: name(source) + "→" + name(target), Sheet: "cube", Row: target, Column: source}
			if source >= wiring.Neurons {
				site.Sheet, site.Column = "input", source-wiring.Neurons
			}
			return site
		},
		Ends: func(synapse int) (from, to int) {
			if from = sourceOf(synapse); from >= wiring.Neurons {
				from = -1
			}
			return from, int(wiring.Targets[synapse])
		},
	}
}

func (m *model) DescribeRepair(entry *repair.Entry) (string, error) {
	switch {
	case entry.Kind == repair.LimitLoad:
		return "", settings.Problemf("kind", "limit-load applies only to Hopfield networks")
	case m.network.STDP == nil:
		return "", settings.Problemf("kind", "%s teaches the cube, so it needs model.stdp; a classifier's refitted readout is always reported", entry.Kind)
	case entry.Frozen || entry.Rule != "":
		return "", settings.Problemf("", "frozen and rule do not apply: the cube relearns by model.stdp")
	}
	shown := "the training samples"
	for _, memory := range entry.Memories {
		if c, classifies := m.exam.(*classification); classifies && !slices.Contains(c.cases.Classes.Names, memory) {
			return "", settings.Problemf("memories", "%q is not one of the classes %.200q", memory, c.cases.Classes.Names)
		} else if number, err := strconv.Atoi(memory); !classifies && (err != nil || number < 1 || number > m.stimuli.cases || strconv.Itoa(number) != memory) {
			return "", settings.Problemf("memories", "%q is not a number from 1 to %d", memory, m.stimuli.cases)
		}
		shown = "the samples of " + strings.Join(entry.Memories, ", ")
	}
	passes := m.network.Passes
	if entry.Epochs > 0 {
		passes = entry.Epochs
	}
	return fmt.Sprintf("The cube saw %s %s more, with STDP acting on its surviving synapses.", shown, times(passes)), nil
}
