package hopfield_test

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lesionlab/lesionlab/models/damage"
)

// This file is the textbook Hopfield network in plain float64. It shares no code with the package.

// tie is the size below which a field counts as zero.
const tie = 1e-9

// weights[i][j] is the weight from neuron j onto neuron i.
type weights [][]float64

func zeroWeights(neurons int) weights {
	w := make(weights, neurons)
	for i := range w {
		w[i] = make([]float64, neurons)
	}
	return w
}

var rules = map[string]func(patterns [][]float64) weights{
	"hebb": hebbWeights, "storkey": storkeyWeights, "pseudo-inverse": pseudoInverseWeights,
}

var ruleNames = []string{"hebb", "storkey", "pseudo-inverse"}

func hebbWeights(patterns [][]float64) weights {
	w := zeroWeights(len(patterns[0]))
	for i := range w {
		for _, x := range patterns {
			floats.AddScaled(w[i], x[i]/float64(len(w)), x)
		}
		w[i][i] = 0
	}
	return w
}

func storkeyWeights(patterns [][]float64) weights {
	w := zeroWeights(len(patterns[0]))
	for _, x := range patterns {
		next, fields := zeroWeights(len(w)), make([]float64, len(w))
		for i := range w {
			fields[i] = floats.Dot(w[i], x)
		}
		g := func(i, j int) float64 { return fields[i] - w[i][j]*x[j] }
		for i := range w {
			for j := range w {
				if i != j {
					next[i][j] = w[i][j] + (x[i]*x[j]-x[i]*g(j, i)-g(i, j)*x[j])/float64(len(w))
				}
			}
		}
		w = next
	}
	return w
}

// pseudoInverseWeights uses X⁺X = VVᵀ, over the right singular vectors that X does not annul.
func pseudoInverseWeights(patterns [][]float64) weights {
	w := zeroWeights(len(patterns[0]))
	var svd mat.SVD
	var v mat.Dense
	svd.Factorize(mat.NewDense(len(patterns), len(w), slices.Concat(patterns...)), mat.SVDThin)
	svd.VTo(&v)
	rank := svd.Rank(1e-10)
	for i := range w {
		for j := range w {
			if i != j {
				w[i][j] = floats.Dot(v.RawRowView(i)[:rank], v.RawRowView(j)[:rank])
			}
		}
	}
	return w
}

// synapses lists the lower triangle row by row, which is the order that damage sees.
func (w weights) synapses() []float64 {
	var list []float64
	for i := range w {
		list = append(list, w[i][:i]...)
	}
	return list
}

// reference is a network after its lesion. A lost neuron has the state 0.
type reference struct {
	w         weights
	cut       [][]bool
	alive     []float64
	threshold float64
	// closeCall notes a decision that was no tie, but near enough for rounding to tip it.
	closeCall bool
}

func newReference(healthy weights, lesion *damage.Lesion, self, threshold float64) *reference {
	n := len(healthy)
	r := &reference{w: zeroWeights(n), alive: slices.Repeat([]float64{1}, n), threshold: threshold}
	halves := make([]bool, n*(n-1))
	for _, synapse := range lesion.Cut {
		halves[2*synapse], halves[2*synapse+1] = true, true
	}
	for _, half := range lesion.CutOneWay {
		halves[half] = true
	}
	for _, neuron := range lesion.Lost {
		r.alive[neuron] = 0
	}
	synapse := 0
	for i := range n {
		r.cut, r.w[i][i] = append(r.cut, make([]bool, n)), self
		for j := range i {
			weight := healthy[i][j] * lesion.Scale
			if lesion.Factors != nil {
				weight *= lesion.Factors[synapse]
			}
			r.cut[j][i], r.cut[i][j] = halves[2*synapse], halves[2*synapse+1]
			r.strengthen(i, j, weight)
			r.strengthen(j, i, weight)
			synapse++
		}
	}
	return r
}

func (r *reference) strengthen(i, j int, by float64) {
	if i != j && !r.cut[i][j] {
		r.w[i][j] += by
	}
}

// surviving returns a copy of a state with its lost neurons silenced.
func (r *reference) surviving(state []float64) []float64 {
	return floats.MulTo(make([]float64, len(state)), state, r.alive)
}

func (r *reference) field(i int, state []float64) float64 {
	return floats.Dot(r.w[i], state) - r.threshold
}

// sign returns −1, 0 or 1.
func (r *reference) sign(value float64) float64 {
	if math.Abs(value) < tie {
		return 0
	}
	r.closeCall = r.closeCall || math.Abs(value) < 2e-6
	return math.Copysign(1, value)
}

func (r *reference) retrain(patterns [][]float64, epochs int) {
	for range epochs {
		var states, errors [][]float64
		for _, pattern := range patterns {
			x, e := r.surviving(pattern), make([]float64, len(pattern))
			for i := range x {
				if r.sign(x[i]*r.field(i, x)-1) < 0 {
					e[i] = x[i]
				}
			}
			states, errors = append(states, x), append(errors, e)
		}
		for p, x := range states {
			for i, e := range errors[p] {
				for j := 0; e != 0 && j < len(x); j++ {
					r.strengthen(i, j, e*x[j]/float64(len(x)))
					r.strengthen(j, i, e*x[j]/float64(len(x)))
				}
			}
		}
	}
}

func (r *reference) wantsFlip(i int, state []float64) bool {
	return r.sign(r.field(i, state))*state[i] < 0
}

func (r *reference) isFixed(state []float64) bool {
	for i := range state {
		if r.wantsFlip(i, state) {
			return false
		}
	}
	return true
}

// retrieve updates neurons in the given orders, or all at once if there are none. It returns the
// last state and why it stopped.
func (r *reference) retrieve(cue []float64, sweeps int, orders func(sweep int) []uint32) ([]float64, string) {
	var earlier []float64
	state := r.surviving(cue)
	for sweep := 0; !r.isFixed(state); sweep++ {
		if sweep == sweeps {
			return state, "out of sweeps"
		}
		before := slices.Clone(state)
		for k := range state {
			i, seen := k, before
			if orders != nil {
				i, seen = int(orders(sweep)[k]), state
			}
			if r.wantsFlip(i, seen) {
				state[i] = -state[i]
			}
		}
		if orders == nil && slices.Equal(state, earlier) {
			return state, "cycled"
		}
		earlier = before
	}
	return state, "settled"
}

func (r *reference) energy(state []float64) float64 {
	energy := 0.0
	for i, s := range state {
		energy += -s*floats.Dot(r.w[i], state)/2 + r.threshold*s
	}
	return energy
}

// judge returns whether a final state counts as a pattern with the label, and its overlap with
// the nearest such pattern. Once neurons are lost, no match accepts a state that another label's
// pattern fits as well.
func (r *reference) judge(final []float64, label string, patterns [][]float64, labels []string, match string, minOverlap float64) (bool, float64) {
	survivors := floats.Sum(r.alive)
	if survivors == 0 {
		return false, 0
	}
	own, rival := math.Inf(-1), math.Inf(-1)
	for p, pattern := range patterns {
		if overlap := floats.Dot(final, pattern) / survivors; labels[p] == label {
			own = max(own, overlap)
		} else {
			rival = max(rival, overlap)
		}
	}
	recovered := map[string]bool{"exact": own == 1, "overlap": own >= minOverlap, "nearest": own > rival}[match]
	return recovered && (int(survivors) == len(final) || own > rival), own
}
