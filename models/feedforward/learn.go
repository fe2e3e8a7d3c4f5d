package feedforward

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

var forOrder = random.For("order of cases")

// perceptronLooks is the most times in an epoch that the perceptron's weights are scored to keep
// the best. Scoring after every case of a large table would take time quadratic in its size.
const perceptronLooks = 32

// regimen is how networks are taught.
type regimen struct {
	rule   string
	epochs int
	// curve lists the epochs at which the training error is kept.
	curve []int
}

// lesson is one network to teach.
type lesson struct {
	record
	cases  examples
	source random.Source
	// sensitivity is the λ that the parameters include.
	sensitivity float64
	// plastic is 1 for each parameter that may change, and otherwise 0.
	plastic []float32
}

// teacher trains a pack of networks that have equally many cases.
type teacher struct {
	backpropagator
	model *model
	regimen
	lessons []lesson
	rates   tensor
	// batch is the number of cases in a step. Unless that is all, shuffled receives each chunk.
	batch         int
	all, shuffled sheet
	orders        [][]uint32
	errors        []float64
}

// sheet is cases laid out for a pack.
type sheet struct {
	inputs  stimuli
	targets kernel.Grid
}

func (s *sheet) slice(first, end int) sheet {
	return sheet{s.inputs.slice(first, end), s.targets.Slice(first, end)}
}

func (m *model) newTeacher() *teacher {
	t := &teacher{backpropagator: newBackpropagator(newPack(&m.architecture, m.lanes)), model: m, errors: make([]float64, m.lanes)}
	t.rates = t.newTensor()
	t.shuffled = sheet{stimuli{Grid: kernel.NewGrid(t.chunk, m.layers[0].in, m.lanes)}, kernel.NewGrid(t.chunk, m.last().out, m.lanes)}
	return t
}

// begin readies lessons, of which there is at most one for each lane.
func (t *teacher) begin(r regimen, lessons []lesson) {
	t.regimen, t.lessons, t.orders = r, lessons, nil
	cases := len(lessons[0].cases.classes)
	if t.batch = cases; r.rule == perceptron {
		t.batch = 1
	} else if batch := t.model.network.Batch; batch > 0 {
		t.batch = min(batch, cases)
	}
	clear(t.weights.values)
	clear(t.rates.values)
	clear(t.descent.values)
	var inputs, targets []kernel.Grid
	rates := make([]float32, t.parameters)
	for lane, l := range lessons {
		rate := t.rateOf(l.sensitivity)
		for i, plastic := range l.plastic {
			rates[i] = rate * plastic
		}
		t.put(&t.weights, lane, l.parameters)
		t.put(&t.rates, lane, rates)
		inputs, targets = append(inputs, l.cases.inputs), append(targets, l.cases.targets(t.last().out))
		t.orders = append(t.orders, make([]uint32, cases))
	}
	t.all = sheet{t.stimuliOf(inputs, t.batch), t.interleave(targets)}
	t.shuffled.inputs.signs = kernel.NewSigns(t.chunk, t.all.inputs.signs.Columns)
}

// rateOf returns the step for parameters that include a sensitivity.
func (t *teacher) rateOf(sensitivity float64) float32 {
	rate := t.model.rate * sensitivity
	if t.rule != hebb {
		rate *= sensitivity // the λ in δ
	}
	if !t.model.summed() {
		rate /= float64(t.batch)
	}
	return float32(rate)
}

// teach runs the lessons from an epoch on. Every so often it calls pause with an epoch that it
// could start from again, given the weights and records.
func (t *teacher) teach(from int, pause func(epoch int) error) error {
	if t.rule == regression {
		return t.regress(func() error { return pause(0) })
	}
	const workBetweenPauses = 1e6
	interval := 1 + int(workBetweenPauses/(t.denseSize()*float64(t.all.inputs.Rows)))
	for epoch := from; epoch <= t.epochs; epoch++ {
		if epoch%interval == 0 {
			if err := pause(epoch); err != nil {
				return err
			}
		}
		t.runEpoch(epoch)
	}
	for lane, l := range t.lessons {
		if t.rule != perceptron {
			t.take(l.parameters, &t.weights, lane)
		}
		if !finite(l.parameters) || !finite(l.curve) {
			return settings.Problemf("model.rate", "learning diverged at rate %g, since the weights overflowed; lower the rate", t.model.rate)
		}
	}
	return nil
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) })
}

// runEpoch notes the error after so many epochs, if it is wanted, and runs the next. With
// minibatches that error is the mean along the way, which spares a pass over all the cases.
func (t *teacher) runEpoch(epoch int) {
	point, onCurve := slices.BinarySearch(t.curve, epoch)
	measuring := onCurve || t.rule == perceptron || t.awaitingCriterion()
	learning, whole := epoch < t.epochs, t.batch == t.all.inputs.Rows
	alongTheWay := learning && !whole && t.rule != perceptron // which needs that of the weights it keeps
	if alongTheWay {
		clear(t.errors)
		t.learnInBatches(epoch, measuring)
	} else if measuring || learning && whole {
		t.sweep(measuring, learning && whole)
	}
	if measuring {
		t.note(epoch, point, onCurve)
	}
	if learning && whole {
		t.update()
	} else if learning && !alongTheWay {
		t.learnInBatches(epoch, false)
	}
}

func (t *teacher) awaitingCriterion() bool {
	for i := range t.lessons {
		if *t.lessons[i].reached < 0 {
			return t.model.network.Criterion > 0
		}
	}
	return false
}

// sweep passes every case through the networks, summing their errors, their descent or both.
func (t *teacher) sweep(measuring, learning bool) {
	clear(t.errors)
	for first := 0; first < t.all.inputs.Rows; first += t.chunk {
		chunk := t.all.slice(first, min(first+t.chunk, t.all.inputs.Rows))
		outputs := t.forward(&chunk.inputs)
		if measuring {
			t.addErrors(outputs, &chunk.targets)
		}
		if learning {
			t.addDescent(&chunk, outputs, first == 0)
		}
	}
}

func (t *teacher) addErrors(outputs, targets *kernel.Grid) {
	for row := range outputs.Rows {
		for first := row * outputs.RowStride; first < row*outputs.RowStride+outputs.Columns*t.lanes; first += t.lanes {
			got, want := outputs.Values[first:][:len(t.errors)], targets.Values[first:][:len(t.errors)]
			for lane := range t.errors {
				t.errors[lane] += math.Abs(float64(want[lane] - got[lane]))
			}
		}
	}
}

func (t *teacher) addDescent(chunk *sheet, outputs *kernel.Grid, fresh bool) {
	resize(t.deltas, outputs.Rows)
	shallowest := len(t.layers) - 1
	deltas := t.deltas[shallowest].Values
	if t.rule == hebb {
		for i, target := range chunk.targets.Values {
			deltas[i] = 2*target - 1
		}
	} else {
		kernel.Subtract(deltas, chunk.targets.Values, outputs.Values)
		if t.model.squaredError() { // under cross-entropy the slope cancels
			kernel.MulLogisticSlope(deltas, outputs.Values)
		}
	}
	if t.rule == backprop {
		shallowest = 0
	}
	t.backward(&chunk.inputs, shallowest, fresh)
}

func (t *teacher) update() { kernel.AddProducts(t.weights.values, t.descent.values, t.rates.values) }

func (t *teacher) note(epoch, point int, onCurve bool) {
	for lane := range t.lessons {
		l := &t.lessons[lane]
		// Among several outputs, what the true class lacks the others have, so it is counted twice.
		mean := float32(t.errors[lane] / float64(t.all.inputs.Rows*min(t.last().out, 2)))
		if t.rule == perceptron {
			if mean < *l.leastError {
				*l.leastError = mean
				t.take(l.parameters, &t.weights, lane)
			}
			mean = *l.leastError
		}
		if onCurve {
			l.curve[point] = mean
		}
		if *l.reached < 0 && mean < float32(t.model.network.Criterion) {
			*l.reached = float32(epoch)
		}
	}
}

func (t *teacher) learnInBatches(epoch int, measuring bool) {
	for lane, order := range t.orders {
		stream := t.lessons[lane].source.Part(epoch).Stream(forOrder)
		random.Ascending(order)
		stream.Shuffle(order, 0, len(order))
	}
	for start := 0; start < t.all.inputs.Rows; start += t.batch {
		end := min(start+t.batch, t.all.inputs.Rows)
		for first := start; first < end; first += t.chunk {
			chunk := t.shuffled.slice(0, min(t.chunk, end-first))
			t.gatherInputs(&chunk.inputs, first)
			t.gather(&chunk.targets, &t.all.targets, first)
			outputs := t.forward(&chunk.inputs)
			if measuring {
				t.addErrors(outputs, &chunk.targets)
			}
			t.addDescent(&chunk, outputs, first == start)
		}
		t.update()
		// The last look of an epoch is the one that begins the next.
		if t.rule == perceptron && end < t.all.inputs.Rows && end%((t.all.inputs.Rows-1)/perceptronLooks+1) == 0 {
			t.sweep(true, false)
			t.note(epoch+1, 0, false)
		}
	}
}

func (t *teacher) gatherInputs(dst *stimuli, first int) {
	if !dst.signed() {
		t.gather(&dst.Grid, &t.all.inputs.Grid, first)
		return
	}
	for row, from := range t.orders[0][first:][:dst.Rows] {
		copy(dst.signs.Row(row), t.all.inputs.signs.Row(int(from)))
	}
}

// gather fills dst with the cases of each lane's order from first on.
func (t *teacher) gather(dst, all *kernel.Grid, first int) {
	for lane, order := range t.orders {
		for row := range dst.Rows {
			to, from := dst.Row(row), all.Row(int(order[first+row]))
			if t.lanes == 1 {
				copy(to, from)
				continue
			}
			for i := lane; i < len(to); i += t.lanes {
				to[i] = from[i]
			}
		}
	}
}
