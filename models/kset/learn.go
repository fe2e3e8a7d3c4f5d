package kset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/kset/dynamics"
	"github.com/lesionlab/lesionlab/models/settings"
)

const (
	amplitudeRule = "amplitude"
	piazentinRule = "piazentin"
	hebbRule      = "hebb"
	ojaRule       = "oja"
	noRule        = "none"
)

var rules = []string{amplitudeRule, piazentinRule, hebbRule, ojaRule}

type learningSettings struct {
	Rule   string  `json:"rule,omitempty" shorthand:"yes" oneof:"amplitude piazentin hebb oja none" help:"Amplitude Hebb with habituation (the default; none for the task response), Piazentin's form of it, or Hebb's or Oja's rule at every step."`
	Links  string  `json:"links,omitempty" oneof:"excitatory inhibitory both" help:"Which links between cells adapt. By default the excitatory ones."`
	Rate   float64 `json:"rate,omitempty" above:"0" max:"1000" help:"The change in one presentation: by default a quarter of the cap, or 0.005 for piazentin. For hebb and oja it is per ms, by default 0.001."`
	Cap    float64 `json:"cap,omitempty" above:"0" max:"1000" help:"The greatest size of a weight. By default 0.6 over one less than the cells of a pattern."`
	Passes int     `json:"passes,omitempty" min:"1" max:"100000" help:"How often each pattern is presented. By default 5, or once for classify."`
}

func (l *learningSettings) resolve(task string) error {
	if task == responseTask {
		l.Rule = cmp.Or(l.Rule, noRule)
	}
	switch l.Rule = cmp.Or(l.Rule, amplitudeRule); {
	case l.Rule == noRule && *l != learningSettings{Rule: noRule}:
		return settings.Problemf("", "links, rate, cap and passes need a rule")
	case l.Rule == noRule:
		return nil
	case task == responseTask && (!l.isOnline() || l.Passes > 0):
		return settings.Problemf("", "the task response has no patterns to present, so it takes only hebb or oja, without passes")
	case task == classifyTask:
		l.Passes = cmp.Or(l.Passes, 1)
	case task != responseTask:
		l.Passes = cmp.Or(l.Passes, 5)
	}
	l.Links = cmp.Or(l.Links, "excitatory")
	return nil
}

func (l *learningSettings) isOnline() bool { return l.Rule == hebbRule || l.Rule == ojaRule }

// sized fills in the defaults that depend on how many cells a pattern drives.
func (l learningSettings) sized(cells float64) learningSettings {
	switch l.Cap = cmp.Or(l.Cap, 0.6/max(cells-1, 1)); {
	case l.isOnline():
		l.Rate = cmp.Or(l.Rate, 0.001)
	case l.Rule == piazentinRule:
		l.Rate = cmp.Or(l.Rate, 0.005)
	default:
		l.Rate = cmp.Or(l.Rate, l.Cap/4)
	}
	return l
}

// mask marks the links that may adapt.
func (l *learningSettings) mask(c *circuit.Circuit) []bool {
	mask := make([]bool, len(c.Links))
	for i, link := range c.Links {
		mask[i] = link.Adapts && (l.Links == "both" || c.Cells[link.From].Inhibitory == (l.Links == "inhibitory"))
	}
	return mask
}

// online returns the rule that acts at every step, or nil.
func (l *learningSettings) online(mask []bool) *dynamics.Learning {
	const meanMS = 100 // several cycles of any gamma rhythm
	if !l.isOnline() {
		return nil
	}
	return &dynamics.Learning{Rule: l.Rule, Rate: l.Rate, Cap: l.Cap, MeanMS: meanMS, Mask: mask}
}

// adapt changes the weights once, after a presentation in which each cell had these amplitudes.
// A cell is measured against the mean of the cells that it shares adapting links with, itself included.
func (l *learningSettings) adapt(c *circuit.Circuit, weights []float64, mask []bool, amplitudes []float64, layers []int) {
	const activeAbove, habituation, forgetting = 1.2, 0.9, 0.99995
	means, counts := make([]float64, len(layers)), make([]float64, len(layers))
	for cell, layer := range layers {
		means[layer], counts[layer] = means[layer]+amplitudes[cell], counts[layer]+1
	}
	for i, link := range c.Links {
		if !mask[i] {
			continue
		}
		count, size := counts[layers[link.To]], math.Abs(weights[i])
		mean, from, to := means[layers[link.To]]/count, amplitudes[link.From], amplitudes[link.To]
		switch threshold := activeAbove * mean; {
		case l.Rule == piazentinRule:
			if from > mean && to > mean {
				size = min(l.Cap, size+float64(l.Rate/count*(from-mean)*(to-mean)))
			}
			size *= forgetting
		case from > threshold && to > threshold:
			size = min(l.Cap, size+l.Rate)
		case from > threshold || to > threshold:
			size *= habituation
		}
		if weights[i] = size; c.Cells[link.From].Inhibitory {
			weights[i] = -size
		}
	}
}

// layersOf gives the same number to cells that adapting links join, directly or not.
func layersOf(c *circuit.Circuit) []int {
	roots := make([]int, len(c.Cells))
	for cell := range roots {
		roots[cell] = cell
	}
	find := func(cell int) int {
		for ; roots[cell] != cell; cell = roots[cell] {
			roots[cell] = roots[roots[cell]]
		}
		return cell
	}
	for _, link := range c.Links {
		if link.Adapts {
			roots[find(int(link.From))] = find(int(link.To))
		}
	}
	layers := slices.Clone(roots)
	for cell := range layers {
		layers[cell] = find(cell)
	}
	return layers
}

func (l *learningSettings) describe() string {
	links := map[string]string{"excitatory": "excitatory", "inhibitory": "inhibitory", "both": "excitatory and inhibitory"}[l.Links]
	rule := map[string]string{
		amplitudeRule: "amplitude Hebb learning with habituation", piazentinRule: "Piazentin's amplitude rule", hebbRule: "Hebb's rule", ojaRule: "Oja's rule",
	}[l.Rule]
	if l.Rule == noRule {
		return "No weight adapted."
	}
	text := fmt.Sprintf("The %s links between cells adapted by %s (rate %.3g, cap %.3g)", links, rule, l.Rate, l.Cap)
	if l.Passes == 0 {
		return text + " throughout the stimulus."
	}
	return text + fmt.Sprintf(", over %d passes through the patterns, and were then frozen.", l.Passes)
}
