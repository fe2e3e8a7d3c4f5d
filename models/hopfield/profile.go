package hopfield

import (
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

func (m *model) Profile() family.Profile {
	profile := family.Profile{
		Methods:         strings.Join([]string{m.describeNetwork(), m.describeDynamics(), m.describeTask()}, " "),
		Metrics:         m.metrics(),
		Layout:          damage.Layout{Synapses: m.pairCount(), Paired: true, Neurons: m.neurons},
		Atlas:           m.atlas(),
		Networks:        len(m.loads),
		Batch:           1,
		SameWhenHealthy: !m.randomPatterns(),
	}
	if m.network.Threshold == 0 && m.network.Temperature == 0 && !m.network.Diagonal {
		profile.Layout.ScaleFree = "scaling every weight alike keeps the sign of every field, so retrieval is unchanged; set model.threshold or model.temperature"
	}
	if m.network.Temperature == 0 {
		profile.Layout.Insensitive = "without a temperature a neuron responds to the sign of its field alone; set model.temperature"
	}
	// The published rates are averages over the loads from 1 or 2 up to all five letters.
	if m.task.Patterns.BuiltIn != "" && len(m.loads) >= 4 && m.loads[len(m.loads)-4] == 2 {
		profile.Published = publishedLetters()
	}
	n := float64(m.neurons)
	for _, load := range m.loads {
		retrievals := float64(load + m.cues.within(load))
		profile.Seconds += retrievals*(2e-9*n+5e-12*n*n) + 1e-9*n*n
		if m.network.Temperature > 0 {
			profile.Seconds += retrievals * float64(m.network.Sweeps) * 1e-8 * n
		}
		profile.Bytes += int64(n * (6*n + 60*float64(load) + retrievals/4 + 4*float64(groupSize(m.neurons))))
		if m.reachIn16Bits(load) == halvedReach { // some lesions need the wide circuit as well
			profile.Bytes += int64(2 * n * n)
		}
	}
	return profile
}

// The order of metrics.
const (
	recallMetric = iota
	responseMetric
	overlapMetric
	rehearsedMetric
	othersMetric
	settledMetric
	cycledMetric
)

func (m *model) metrics() []results.Metric {
	chance := 0.0
	if m.task.Match == matchNearest {
		for _, load := range m.loads {
			labels := 0
			for p := range load {
				labels += countTrue(m.firstAlike[p] == p)
			}
			chance += 1 / float64(labels*len(m.loads))
		}
	}
	single := len(m.loads) == 1
	metrics := []results.Metric{
		recallMetric: {
			Name: "recall", Label: "Recall", Meaning: "The share of stored patterns recovered when started from themselves. A neuron with no input keeps its state, so this rises again as the last synapses go.",
			Rate: true, Chance: &chance, Binary: single && m.loads[0] == 1,
		},
		responseMetric: {
			Name: "response", Label: "Response", Meaning: "The share of cues that end on their own pattern.",
			Rate: true, Chance: &chance, Binary: single && m.cues.within(m.loads[0]) == 1, Headline: true,
		},
		overlapMetric: {
			Name: "overlap", Label: "Overlap", Chance: new(0.0),
			Meaning: "The mean agreement between a cue's final state and its pattern: 1 when equal, 0 when unrelated, −1 when inverted.",
		},
		rehearsedMetric: {
			Name: "response_rehearsed", Label: "Response, rehearsed", Meaning: "The response to the cues of the memories that were rehearsed.",
			Rate: true, Only: []string{repair.RehearseSome},
		},
		othersMetric: {
			Name: "response_others", Label: "Response, not rehearsed", Meaning: "The response to the cues of the memories that were not rehearsed.",
			Rate: true, Only: []string{repair.RehearseSome},
		},
		settledMetric: {
			Name: "settled", Label: "Settled", Rate: true, Diagnostic: true,
			Meaning: "The share of cues that stopped at a fixed point, rather than in a cycle or at the limit of sweeps.",
		},
		cycledMetric: {
			Name: "cycled", Label: "Cycled", Rate: true, Diagnostic: true,
			Meaning: "The share of cues that stopped in a cycle of two states.",
		},
	}
	switch {
	case m.network.Temperature > 0:
		return metrics[:settledMetric]
	case m.synchronous():
		return metrics
	default:
		return metrics[:cycledMetric]
	}
}

func (m *model) synchronous() bool { return m.network.Update == "sync" }

var ruleNames = map[string]string{hebb: "Hebb's rule", storkey: "Storkey's rule", pseudoInverse: "the pseudo-inverse rule"}

func (m *model) describeNetwork() string {
	patterns := fmt.Sprintf("%d patterns from a table", m.patternCount)
	switch {
	case m.task.Patterns.BuiltIn != "":
		patterns = "the letters a to e"
	case m.randomPatterns():
		patterns = fmt.Sprintf("%d random patterns, drawn afresh for each replicate", m.patternCount)
	case m.photographs:
		patterns = fmt.Sprintf("%d pictures of %d by %d pixels", m.patternCount, m.pictureWidth, m.neurons/m.pictureWidth)
	}
	text := fmt.Sprintf("A Hopfield network of %d neurons stored %s. It learnt them by %s.", m.neurons, patterns, ruleNames[m.network.Rule])
	if threshold := m.task.Patterns.OnFrom; threshold != nil {
		text += fmt.Sprintf(" Values of %g or more counted as +1.", *threshold)
	} else if m.photographs {
		text += " Pixels at least as bright as their picture's mean counted as +1."
	}
	if m.network.Diagonal {
		text += " Each neuron kept a self-connection of P/N, which was never damaged."
	}
	if len(m.task.Stored) > 0 {
		text += fmt.Sprintf(" Separate networks stored the first %s patterns, and their scores were averaged with equal weight.", list(m.loads))
	}
	return text
}

func (m *model) describeDynamics() string {
	order, stop := "one at a time, in a fresh random order each sweep", "nothing changed"
	if m.synchronous() {
		order, stop = "all at once", "they reached a fixed point or a two-cycle"
	}
	if m.network.Temperature > 0 {
		return fmt.Sprintf("Neurons were updated %s, with threshold %g and at temperature %g, for %d sweeps.",
			order, m.network.Threshold, m.network.Temperature, m.network.Sweeps)
	}
	return fmt.Sprintf("Neurons were updated %s, with threshold %g, until %s or for at most %d sweeps; a zero field kept the state.",
		order, m.network.Threshold, stop, m.network.Sweeps)
}

func (m *model) describeTask() string {
	count := m.cues.within(m.heaviestLoad())
	cues := fmt.Sprintf("The %d cues were separate, labelled examples.", count)
	if noise := m.task.Cues.Pixels; m.cues.flips != nil {
		if noise == nil {
			noise = m.cues.flips[:1]
		}
		cues = fmt.Sprintf("The %d cues were stored patterns with exactly %s bits flipped, redrawn for each replicate.", count, list(noise))
	}
	criterion := map[string]string{
		matchExact:   "the final state equalled it",
		matchOverlap: fmt.Sprintf("its overlap with the final state was at least %g", m.task.MinOverlap),
		matchNearest: "it was strictly the nearest stored pattern to the final state",
	}[m.task.Match]
	return fmt.Sprintf("%s A pattern counted as recovered when %s. After neuron loss only the survivors were scored, and they also had to tell it from every pattern with another label.", cues, criterion)
}

// list spells numbers as "2, 4 or 6".
func list(numbers []int) string {
	last := len(numbers) - 1
	if last == 0 {
		return fmt.Sprint(numbers[0])
	}
	return fmt.Sprintf("%s or %d", strings.Join(strings.Fields(strings.Trim(fmt.Sprint(numbers[:last]), "[]")), ", "), numbers[last])
}
