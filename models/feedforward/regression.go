package feedforward

import (
	"fmt"
	"math"
)

// Logistic regression stops when no slope of its mean loss exceeds regressionTolerance. Rounding
// can stall it above that on a very large table, so at the limit a looser tolerance serves.
const (
	regressionTolerance, looseTolerance = 1e-6, 1e-4
	maxRegressionSteps                  = 20_000
)

// regress minimises the summed cross-entropy plus half the squared weights, with free biases, for
// a single lesson. It uses Nesterov's method with restarts, and the largest curvature yet seen.
func (t *teacher) regress(pause func() error) error {
	l := t.lessons[0]
	probe, slopes := l.parameters, make([]float32, t.parameters)
	vector := func() []float64 { return make([]float64, t.parameters) }
	position, descent, lastProbe, lastDescent := vector(), vector(), vector(), vector()
	for i, value := range probe {
		position[i] = float64(value)
	}
	curvature, run := 1.0, 0.0
	for iteration := 0; ; iteration++ {
		if err := pause(); err != nil {
			return err
		}
		steepest := t.penalisedDescent(descent, slopes)
		if steepest < regressionTolerance || iteration == maxRegressionSteps && steepest < looseTolerance {
			return nil
		} else if iteration == maxRegressionSteps {
			return fmt.Errorf("logistic regression did not converge in %d steps; check the scale of the inputs", iteration)
		}
		var moved, turned, progress float64
		for i, value := range probe {
			move, turn := float64(value)-lastProbe[i], descent[i]-lastDescent[i]
			moved, turned = moved+float64(move*move), turned+float64(turn*turn)
			progress += float64(descent[i] * (float64(value) + descent[i]/curvature - position[i]))
			lastProbe[i], lastDescent[i] = float64(value), descent[i]
		}
		if iteration > 0 && moved > 0 {
			curvature = max(curvature, math.Sqrt(turned/moved))
		}
		if run++; progress < 0 {
			run = 0
		}
		for i, value := range probe {
			next := float64(value) + descent[i]/curvature
			probe[i], position[i] = float32(next+float64(run/(run+3)*(next-position[i]))), next
		}
	}
}

// penalisedDescent writes minus the gradient for each case, and returns its largest magnitude.
func (t *teacher) penalisedDescent(descent []float64, slopes []float32) (steepest float64) {
	l := t.lessons[0]
	t.put(&t.weights, 0, l.parameters)
	t.sweep(false, true)
	t.take(slopes, &t.descent, 0)
	for i, slope := range slopes {
		if i < t.synapses {
			slope -= l.parameters[i]
		}
		descent[i] = float64(slope*l.plastic[i]) / float64(t.all.inputs.Rows)
		steepest = max(steepest, math.Abs(descent[i]))
	}
	return steepest
}
