package feedforward

import "github.com/lesionlab/lesionlab/models/internal/kernel"

// response is how the cells of a layer turn their summed input into activity.
type response string

const (
	logistic response = "logistic"
	tanh     response = "tanh"
	relu     response = "relu"
	softmax  response = "softmax"
	// step is 1 for a positive input or, among several outputs, for the largest.
	step response = "step"
)

// largestSum bounds what softmax compares, so that an overflow cannot give NaN.
const largestSum = 1e30

func (r response) apply(sums *kernel.Grid) {
	switch values := sums.Values; r {
	case logistic:
		kernel.Logistic(values)
	case tanh:
		for i := range values {
			values[i] *= 2
		}
		kernel.Logistic(values)
		for i, value := range values {
			values[i] = 2*value - 1
		}
	case relu:
		for i, value := range values {
			values[i] = max(value, 0)
		}
	case softmax:
		eachCase(sums, subtractLargest)
		kernel.Logistic(values)
		eachCase(sums, shareOdds)
	case step:
		eachCase(sums, fireWinner)
	}
}

// mulSlope multiplies deltas by the derivative of a hidden response, given its activity.
func (r response) mulSlope(deltas, activity []float32) {
	switch r {
	case tanh:
		for i, a := range activity {
			deltas[i] *= 1 - float32(a*a)
		}
	case relu:
		for i, a := range activity {
			if a <= 0 {
				deltas[i] = 0
			}
		}
	default:
		kernel.MulLogisticSlope(deltas, activity)
	}
}

// eachCase visits the outputs of each case in each lane, as every stride-th of values.
func eachCase(g *kernel.Grid, visit func(values []float32, stride int)) {
	for row := range g.Rows {
		for lane := range g.ColumnStride {
			visit(g.Row(row)[lane:g.Columns*g.ColumnStride], g.ColumnStride)
		}
	}
}

func subtractLargest(values []float32, stride int) {
	largest := float32(-largestSum)
	for i := 0; i < len(values); i += stride {
		if !(values[i] > -largestSum) { // NaN too
			values[i] = -largestSum
		}
		values[i] = min(values[i], largestSum)
		largest = max(largest, values[i])
	}
	for i := 0; i < len(values); i += stride {
		values[i] -= largest
	}
}

// shareOdds completes softmax, since the odds of the logistic of z are e to the z.
func shareOdds(values []float32, stride int) {
	var total float32
	for i := 0; i < len(values); i += stride {
		values[i] /= 1 - values[i]
		total += values[i]
	}
	for i := 0; i < len(values); i += stride {
		values[i] /= total
	}
}

func fireWinner(values []float32, stride int) {
	winner := 0
	for i := stride; i < len(values); i += stride {
		if values[i] > values[winner] {
			winner = i
		}
	}
	fires := len(values) > stride || values[0] > 0
	for i := 0; i < len(values); i += stride {
		values[i] = 0
	}
	if fires {
		values[winner] = 1
	}
}
