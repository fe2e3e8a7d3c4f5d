package genes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Network is checked settings with their table. It is safe for concurrent use.
type Network struct {
	settings Settings
	stepMs   float64
	genes    []gene
	// controllers lists the genes that control each of parameters.
	controllers [len(parameters)][]int
	// groupOf has each neuron's group, and is nil if there is only one.
	groupOf []uint16
	// baselines has each group's baseline of each gene.
	baselines [][]float64
	// tableMethods says what was taken from the table.
	tableMethods string
	undamaged    *State
}

// Build takes resolved settings, the tables of Inputs, and each neuron's place in regionNames, or -1.
// The keys of its problems are relative to the section.
func (s *Settings) Build(tables []*dataset.Table, regions []int, regionNames []string, stepMs float64, hasReceptors bool) (*Network, error) {
	genes, err := s.assemble()
	if err != nil {
		return nil, err
	}
	n := &Network{settings: *s, stepMs: stepMs, genes: genes, baselines: [][]float64{ones(len(genes))}}
	for k, g := range genes {
		for p, parameter := range parameters {
			if !slices.Contains(g.Controls, parameter) {
				continue
			}
			if !hasReceptors && (p == nmdar || p == gabrb) {
				return nil, settings.Problemf("", "%s controls %s, which only the neuron with four receptors has", g.Name, parameter)
			}
			if hasReceptors && p == tau {
				return nil, settings.Problemf("", "%s controls tau, but the neuron with four receptors has no membrane time constant", g.Name)
			}
			n.controllers[p] = append(n.controllers[p], k)
		}
		if interval := float64(s.Every) * stepMs; g.Rhythm != nil && g.Rhythm.Amplitude > 0 && g.Rhythm.PeriodMs <= 2*interval {
			return nil, settings.Problemf("every", "updates %g ms apart cannot follow the rhythm of %s, whose period is %g ms", interval, g.Name, g.Rhythm.PeriodMs)
		}
	}
	if s.Expression != nil {
		if err := n.readExpression(tables[0], regions, regionNames); err != nil {
			return nil, settings.Under("expression", err)
		}
	}
	n.undamaged = n.settled(nil)
	return n, nil
}

func ones(count int) []float64 { return slices.Repeat([]float64{1}, count) }

// Names returns the genes in the order that clamps number them.
func (n *Network) Names() []string { return namesOf(n.genes) }

// Describe returns sentences for a report's methods.
func (n *Network) Describe() string {
	s := &n.settings
	var text strings.Builder
	say := func(format string, arguments ...any) { text.WriteString(" " + fmt.Sprintf(format, arguments...)) }
	say("Gene expression (%s) was updated every %d steps at a rate of %g.", strings.Join(n.Names(), ", "), s.Every, s.Rate)
	if s.Network == alzheimers {
		say("The Alzheimer's network is an illustrative teaching model without diagnostic meaning: its weights were chosen, not measured.")
	}
	for p, controllers := range n.controllers {
		names := make([]string, len(controllers))
		for i, k := range controllers {
			names[i] = n.genes[k].Name
		}
		if len(names) == 1 {
			say("%s %s.", names[0], effects[p])
		} else if len(names) > 1 {
			say("The mean of %s %s.", strings.Join(names, " and "), effects[p])
		}
	}
	for _, g := range n.genes {
		if g.Bias != 0 {
			say("%s had a bias of %g.", g.Name, g.Bias)
		}
		if g.Feedback != 0 {
			say("Firing relative to %g Hz fed back on %s with a weight of %g.", s.ReferenceRate, g.Name, g.Feedback)
		}
		if g.Rhythm != nil {
			say("%s followed a sine wave of period %g ms and amplitude %g.", g.Name, g.Rhythm.PeriodMs, g.Rhythm.Amplitude)
		}
	}
	if inert := n.inert(); len(inert) > 0 {
		say("No path leads from %s to the neurons.", strings.Join(inert, " or "))
	}
	text.WriteString(n.tableMethods)
	switch {
	case s.Settle != nil:
		say("Each sample began from the expression reached after %d updates at the reference rate.", *s.Settle)
	case n.undamaged.settling == mostSettling:
		say("Expression did not become steady, so each sample began from where it stood after %d updates.", mostSettling)
	default:
		say("Each sample began from steady expression.")
	}
	return text.String()[1:]
}

// inert names the genes that cannot change a spike.
func (n *Network) inert() []string {
	acts := make([]bool, len(n.genes))
	for pending := slices.Concat(n.controllers[:]...); len(pending) > 0; pending = pending[1:] {
		if k := pending[0]; !acts[k] {
			acts[k] = true
			for _, l := range n.genes[k].links {
				pending = append(pending, l.from)
			}
		}
	}
	var names []string
	for k, g := range n.genes {
		if !acts[k] {
			names = append(names, g.Name)
		}
	}
	return names
}
