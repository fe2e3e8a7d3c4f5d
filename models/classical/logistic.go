package classical

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/ridge"
)

// regression is a multinomial logistic regression. Its parameters are a row of weights for each
// class, each followed by an intercept.
type regression struct {
	// byCase holds the standardised training rows with a last column of ones, and byFeature its transpose.
	byCase, byFeature kernel.Matrix[float32]
	classes           []int
	weights, scratch  []float64
	outputs, stride   int
	penalty           float64
}

// fitLogistic minimises the class-balanced cross-entropy plus half the squared weights.
func fitLogistic(x ridge.Rows, training []int, classes classify.Levels) *ridge.Model {
	model := &ridge.Model{Mean: meansOf(x, training), Deviation: make([]float64, x.Width), Temperature: 1}
	r := &regression{weights: balancedWeights(training, classes), outputs: len(classes.Names), stride: x.Width + 1, penalty: 1}
	r.scratch = make([]float64, len(training))
	if r.outputs == 2 {
		r.penalty = 2 // each class holds half of the one vector of weights that two classes need
	}
	for _, row := range training {
		r.classes = append(r.classes, classes.Of[row])
		for j, value := range x.Row(row) {
			gap := float64(value) - model.Mean[j]
			model.Deviation[j] += float64(gap * gap)
		}
	}
	scales := make([]float64, x.Width)
	for j, squares := range model.Deviation {
		if model.Deviation[j] = math.Sqrt(squares / float64(len(training))); squares > 0 {
			scales[j] = 1 / model.Deviation[j]
		}
	}
	r.byCase, r.byFeature = kernel.NewMatrix[float32](len(training), r.stride), kernel.NewMatrix[float32](r.stride, len(training))
	for i, row := range training {
		standard := r.byCase.Row(i)
		for j, value := range x.Row(row) {
			standard[j] = float32((float64(value) - model.Mean[j]) * scales[j])
		}
		standard[x.Width] = 1
	}
	from, to := r.byCase, r.byFeature
	from.Columns, to.Columns = r.stride, len(training)
	kernel.Transpose(to, from)
	for row := range slices.Chunk(r.minimise(), r.stride) {
		model.Weights, model.Intercepts = append(model.Weights, row[:x.Width]...), append(model.Intercepts, row[x.Width])
	}
	return model
}

// times multiplies a row for each output by a matrix, and returns the first columns.
func (r *regression) times(rows []float64, m kernel.Matrix[float32], columns int) []float64 {
	narrow, products := make([]float32, len(rows)), kernel.NewMatrix[float32](r.outputs, columns)
	for i, value := range rows {
		narrow[i] = float32(value)
	}
	const band = 32 // rows that stay in cache
	for first := 0; first < m.Rows; first += band {
		kernel.MulAdd(products, kernel.Matrix[float32]{Values: narrow[first:], Stride: m.Rows}, m.Slice(first, min(first+band, m.Rows)))
	}
	wide := make([]float64, r.outputs*columns)
	for output := range r.outputs {
		kernel.AddWidened(wide[output*columns:][:columns], products.Row(output)[:columns])
	}
	return wide
}

// loss also writes its slope along each of the scores, which have a row for each output.
func (r *regression) loss(parameters, scores, slopes []float64) (loss float64) {
	cases, own := len(r.classes), r.scratch
	softmaxEach(slopes, scores, own)
	for i, class := range r.classes {
		own[i] = max(slopes[class*cases+i], 1e-300)
		slopes[class*cases+i]--
	}
	kernel.LogEach(own)
	loss -= ridge.Dot(r.weights, own)
	for row := range slices.Chunk(slopes, cases) {
		for i, weight := range r.weights {
			row[i] *= weight
		}
	}
	for row := range slices.Chunk(parameters, r.stride) {
		loss += float64(r.penalty / 2 * ridge.Dot(row[:r.stride-1], row))
	}
	return loss
}

func (r *regression) gradient(parameters, slopes []float64) []float64 {
	gradient := r.times(slopes, r.byCase, r.stride)
	for first := 0; first < len(gradient); first += r.stride {
		addScaled(gradient[first:][:r.stride-1], parameters[first:], r.penalty)
	}
	return gradient
}

// minimise runs L-BFGS until no slope of the mean loss passes the tolerance, or rounding stalls it.
// Scores are linear in the parameters, so trying a shorter step takes no pass over the features.
func (r *regression) minimise() []float64 {
	const tolerance, mostSteps, remembered, leastLength = 1e-6, 5000, 8, 1e-12
	cases := len(r.classes)
	parameters, scores, slopes := make([]float64, r.outputs*r.stride), make([]float64, r.outputs*cases), make([]float64, r.outputs*cases)
	loss := r.loss(parameters, scores, slopes)
	gradient := r.gradient(parameters, slopes)
	var history []step
	for range mostSteps {
		if max(slices.Max(gradient), -slices.Min(gradient)) < tolerance*float64(cases) {
			break
		}
		direction := descent(gradient, history)
		change, promise := r.times(direction, r.byFeature, cases), ridge.Dot(direction, gradient)
		for length := 1.0; ; length /= 2 {
			if length < leastLength {
				return parameters
			}
			moved, rescored := plus(parameters, direction, length), plus(scores, change, length)
			if lower := r.loss(moved, rescored, slopes); lower < loss+float64(1e-4*length*promise) {
				next := r.gradient(moved, slopes)
				last := step{move: plus(moved, parameters, -1), turn: plus(next, gradient, -1)}
				if last.curvature = ridge.Dot(last.move, last.turn); last.curvature > 0 {
					history = append(history[max(0, len(history)+1-remembered):], last)
				}
				parameters, scores, loss, gradient = moved, rescored, lower, next
				break
			}
		}
	}
	return parameters
}

// step is a move of the parameters, how the gradient turned with it, and their product.
type step struct {
	move, turn []float64
	curvature  float64
}

// descent is the two-loop recursion of Nocedal (1980).
func descent(gradient []float64, history []step) []float64 {
	direction, shares := slices.Clone(gradient), make([]float64, len(history))
	for i, s := range slices.Backward(history) {
		shares[i] = ridge.Dot(s.move, direction) / s.curvature
		addScaled(direction, s.turn, -shares[i])
	}
	scale := 1 / math.Sqrt(ridge.Dot(gradient, gradient))
	if len(history) > 0 {
		last := history[len(history)-1]
		scale = last.curvature / ridge.Dot(last.turn, last.turn)
	}
	for i := range direction {
		direction[i] *= -scale
	}
	for i, s := range history {
		addScaled(direction, s.move, -shares[i]-ridge.Dot(s.turn, direction)/s.curvature)
	}
	return direction
}

func addScaled(to, from []float64, factor float64) {
	for i, value := range from[:len(to)] {
		to[i] += float64(factor * value)
	}
}

func plus(a, b []float64, factor float64) []float64 {
	sum := slices.Clone(a)
	addScaled(sum, b, factor)
	return sum
}
