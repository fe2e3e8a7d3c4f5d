// Package damage decides what a network loses. It is written once for every model family: a
// family states its Layout, and applies the Lesion that it is given to its own representation.
package damage

import (
	"math"

	"github.com/lesionlab/lesionlab/models/random"
)

// Layout describes the parameters that a network exposes to damage, in their fixed order:
// synapses first, then biases. Protected parameters are left out.
type Layout struct {
	Synapses int
	// Paired means that each synapse stands for both directions between two neurons.
	Paired bool
	// Biases are scrambled and decay like synapses, but are never pruned.
	Biases int
	// Neurons is the number that can be lost.
	Neurons int
	// ScaleFree says why scaling every weight alike changes nothing, and how to make it matter.
	// It is empty when scale does matter.
	ScaleFree string
	// Insensitive likewise says why the steepness of the neurons' response changes nothing.
	Insensitive string
	// Anatomy is nil for a network whose neurons have neither places nor signs.
	Anatomy *Anatomy
	// Genes names the genes that can be clamped.
	Genes []string
}

// Count returns the number of neurons, or else of synapses.
func (l Layout) Count(neurons bool) int {
	if neurons {
		return l.Neurons
	}
	return l.Synapses
}

// Lesion is the whole difference between a healthy network and a damaged one. Its slices
// belong to the Course that made it and change with the next level.
type Lesion struct {
	// Cut lists removed synapses. CutOneWay lists removed halves of pairs, as 2·synapse + direction.
	Cut, CutOneWay []uint32
	// Lost lists dead neurons.
	Lost []uint32
	// Redrawn lists synapses that have forgotten their value. Each takes the quantile in Draws,
	// from 0 to 1, of the family's distribution of untrained weights, before any scaling.
	Redrawn []uint32
	Draws   []float64
	// Each parameter is multiplied by Scale and, unless Factors is nil, by its own factor.
	// Synapses, but not biases, are also multiplied by Boost.
	Scale, Boost float64
	Factors      []float64
	// Decayed is the mean factor that decay put on the synapses, which compensation can make up.
	Decayed float64
	// Sensitivity multiplies the steepness of every neuron's response.
	Sensitivity float64
	// Genes lists the clamped genes.
	Genes []GeneClamp
	// Deepens promises that Cut, CutOneWay and Lost begin with those of the network's previous
	// lesion, so that a family may remove just the additions.
	Deepens bool

	// wiring is set by a Course on a network with an Anatomy.
	wiring  Wired
	network int
}

// None returns the lesion of a healthy network.
func None() *Lesion { return &Lesion{Scale: 1, Boost: 1, Decayed: 1, Sensitivity: 1} }

// InputLeft returns the share of the surviving neurons' synapses that still carry anything.
func (l *Lesion) InputLeft(layout Layout) float64 {
	left := 1 - float64(2*len(l.Cut)+len(l.CutOneWay))/float64(2*layout.Synapses)
	if len(l.Lost) == 0 {
		return left
	}
	if l.wiring == nil {
		return left * (1 - float64(len(l.Lost))/float64(layout.Neurons))
	}
	// Where wiring is local, the share of neurons lost says little of what the others lose.
	lost, cut := marks(l.Lost, layout.Neurons), marks(l.Cut, layout.Synapses)
	var before, after int
	l.wiring.EachSynapse(l.network, func(synapse, from, to int) {
		if !lost[to] {
			if before++; !cut[synapse] && (from < 0 || !lost[from]) {
				after++
			}
		}
	})
	return float64(after) / float64(max(before, 1))
}

func marks(elements []uint32, count int) []bool {
	marked := make([]bool, count)
	for _, element := range elements {
		marked[element] = true
	}
	return marked
}

// IsHarmless reports whether the lesion leaves a network as it is.
func (l *Lesion) IsHarmless() bool {
	return len(l.Cut)+len(l.CutOneWay)+len(l.Lost)+len(l.Redrawn)+len(l.Genes) == 0 && l.Factors == nil && l.Scale == 1 && l.Boost == 1 && l.Sensitivity == 1
}

// FactorExponent returns the least power of two that is above every factor.
func (l *Lesion) FactorExponent() int {
	var bits uint64 // factors are not negative, so their bits order as they do
	for _, factor := range l.Factors {
		bits = max(bits, math.Float64bits(factor))
	}
	_, exponent := math.Frexp(math.Float64frombits(bits))
	return exponent
}

// Subjects are the networks being damaged.
type Subjects interface {
	// Weights returns a network's healthy parameters in Layout order, in any one unit.
	Weights(network int) []float32
}

// Subject is one network to damage.
type Subject struct {
	Among   Subjects
	Network int
	Source  random.Source
}

func (s Subject) wired() Wired { return s.Among.(Wired) }
