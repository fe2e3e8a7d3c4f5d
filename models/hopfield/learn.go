package hopfield

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// memories is what a replicate has learnt. Every rule's weights are sums of outer products, so
// one vector for each pattern stands for the whole matrix, at every load:
//
//	Hebb            Σ ξξᵀ
//	Storkey         Σ c^age (ξuᵀ + uξᵀ), with c = 1 + 2/N and u = ξ/2 − the field when ξ arrived
//	pseudo-inverse  N Σ qqᵀ, with q the patterns made orthonormal
type memories struct {
	rule           string
	neurons, count int
	patterns       states
	// signs holds the patterns as ±1, and traces holds u or q. Both are made when first needed.
	signs, traces        kernel.Matrix[float64]
	hasSigns, hasTraces  bool
	left, right, product kernel.Matrix[float64]
}

func newMemories(rule string, neurons, count int) *memories {
	return &memories{rule: rule, neurons: neurons, count: count, patterns: newStates(count, neurons)}
}

// forget notes that the patterns have changed.
func (m *memories) forget() { m.hasSigns, m.hasTraces = false, false }

// reserve makes a matrix of at least this many rows.
func reserve[T kernel.Number](matrix *kernel.Matrix[T], rows, columns int) kernel.Matrix[T] {
	if matrix.Rows < rows {
		*matrix = kernel.NewMatrix[T](rows, columns)
	}
	return matrix.Slice(0, rows)
}

func (m *memories) learn() {
	if !m.hasSigns {
		spread(reserve(&m.signs, m.count, m.neurons), m.patterns, m.count, m.neurons, -1, 1)
		m.hasSigns = true
	}
	if m.hasTraces || m.rule == hebb {
		return
	}
	clear(reserve(&m.traces, m.count, m.neurons).Values)
	if m.rule == storkey {
		m.learnStorkey()
	} else {
		m.orthonormalise()
	}
	m.hasTraces = true
}

func (m *memories) storkeyGrowth() float64 { return 1 + 2/float64(m.neurons) }

func (m *memories) learnStorkey() {
	n, growth := float64(m.neurons), m.storkeyGrowth()
	diagonal := make([]float64, m.neurons) // of the sum of outer products, which the rule leaves out
	for p := range m.count {
		pattern, trace := m.signs.Row(p), m.traces.Row(p)
		ofSigns, ofTraces := dots(m.traces.Slice(0, p), pattern), dots(m.signs.Slice(0, p), pattern)
		for earlier, gain := p-1, 1.0; earlier >= 0; earlier, gain = earlier-1, gain*growth {
			ofSigns.Values[earlier] *= gain
			ofTraces.Values[earlier] *= gain
		}
		field := m.traces.Slice(p, p+1)
		kernel.MulAdd(field, ofSigns, m.signs.Slice(0, p))
		kernel.MulAdd(field, ofTraces, m.traces.Slice(0, p))
		for i, sign := range pattern[:m.neurons] {
			trace[i] = float64(sign/2) - (trace[i]-float64(diagonal[i]*sign))/n
			diagonal[i] = float64(diagonal[i]*growth) + float64(2*sign*trace[i])
		}
	}
}

// orthonormalise is Gram–Schmidt, run twice over each pattern to keep it accurate. A pattern that
// depends on earlier ones leaves a zero vector.
func (m *memories) orthonormalise() {
	const dependent = 1e-16 // a squared length this far below N is rounding error
	for p := range m.count {
		residual, basis := m.traces.Slice(p, p+1), m.traces.Slice(0, p)
		copy(residual.Row(0), m.signs.Row(p))
		for range 2 {
			along := dots(basis, residual.Row(0))
			scale(along.Values, -1)
			kernel.MulAdd(residual, along, basis)
		}
		if squared := dots(residual, residual.Row(0)).Values[0]; squared > dependent*float64(m.neurons) {
			scale(residual.Row(0), 1/math.Sqrt(squared))
		} else {
			clear(residual.Row(0))
		}
	}
}

// dots returns one row holding the product of each row of a matrix with a vector.
func dots(matrix kernel.Matrix[float64], vector []float64) kernel.Matrix[float64] {
	products := make([]float64, matrix.Rows)
	for r := range products {
		var sums [4]float64 // rows are padded, and four sums overlap in the processor
		for row, i := matrix.Row(r), 0; i < len(row); i += len(sums) {
			a, b := row[i:i+4:i+4], vector[i:i+4:i+4]
			sums[0], sums[1] = sums[0]+float64(a[0]*b[0]), sums[1]+float64(a[1]*b[1])
			sums[2], sums[3] = sums[2]+float64(a[2]*b[2]), sums[3]+float64(a[3]*b[3])
		}
		products[r] = sums[0] + sums[1] + sums[2] + sums[3]
	}
	return kernel.Matrix[float64]{Values: products, Rows: 1, Columns: len(products), Stride: len(products)}
}

func scale(values []float64, factor float64) {
	for i := range values {
		values[i] *= factor
	}
}

// outerFactors returns the matrices whose product leftᵀ·right is the weights at one load.
func (m *memories) outerFactors(load int) (left, right kernel.Matrix[float64], gain float64) {
	m.learn()
	switch m.rule {
	case hebb:
		return m.signs.Slice(0, load), m.signs.Slice(0, load), 1
	case pseudoInverse:
		return m.traces.Slice(0, load), m.traces.Slice(0, load), float64(m.neurons)
	}
	left, right = reserve(&m.left, 2*load, m.neurons), reserve(&m.right, 2*load, m.neurons)
	for p, age := load-1, 1.0; p >= 0; p, age = p-1, age*m.storkeyGrowth() {
		copy(left.Row(2*p), m.signs.Row(p))
		copy(left.Row(2*p+1), m.traces.Row(p))
		copy(right.Row(2*p), m.traces.Row(p))
		copy(right.Row(2*p+1), m.signs.Row(p))
		scale(right.Row(2*p), age)
		scale(right.Row(2*p+1), age)
	}
	return left, right, 1
}

// weigh writes the weight of every pair at one load, in the order of pairAt.
func (m *memories) weigh(pairs []float32, load int) {
	const (
		blockRows = 64
		// Weights that cancel exactly leave rounding error, which must not decide a neuron's state.
		cancelled = 1e-10
	)
	left, right, gain := m.outerFactors(load)
	for first := 0; first < m.neurons; first += blockRows {
		end := min(first+blockRows, m.neurons)
		block := reserve(&m.product, end-first, m.neurons)
		block.Columns = kernel.Pad[float64](end)
		clear(block.Values)
		fromFirst := left
		fromFirst.Values = left.Values[first:]
		kernel.MulAddTransposed(block, fromFirst, right)
		for i := first; i < end; i++ {
			for j, sum := range block.Row(i - first)[:i] {
				weight := sum * gain
				if math.Abs(weight) < cancelled {
					weight = 0
				}
				pairs[j] = float32(weight)
			}
			pairs = pairs[i:]
		}
	}
}
