package feedforward_test

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/feedforward"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/repair"
)

// plainLayer has cells in so many blocks, each fed by its own part of the layer below.
type plainLayer struct{ cells, blocks int }

// plainNetwork is the textbook network in float64, with λ in every response.
type plainNetwork struct {
	layers         []plainLayer
	hidden, output string
	sensitivity    float64
}

var plainResponses = map[string]func(float64) float64{
	"logistic": func(z float64) float64 { return 1 / (1 + math.Exp(-z)) },
	"tanh":     math.Tanh,
	"relu":     func(z float64) float64 { return max(z, 0) },
	"softmax":  math.Exp,
}

func (n plainNetwork) answer(parameters, activity []float64) []float64 {
	cells := 0
	for _, l := range n.layers {
		cells += l.cells
	}
	weights, biases := parameters, parameters[len(parameters)-cells:]
	for depth, l := range n.layers {
		sums, fanOut := slices.Clone(biases[:l.cells]), l.cells/l.blocks
		for source, a := range activity {
			for k := range fanOut {
				sums[source*l.blocks/len(activity)*fanOut+k] += a * weights[source*fanOut+k]
			}
		}
		weights, biases, activity = weights[len(activity)*fanOut:], biases[l.cells:], sums
		respond := plainResponses[n.hidden]
		if depth == len(n.layers)-1 {
			respond = plainResponses[n.output]
		}
		for i, sum := range sums {
			activity[i] = respond(n.sensitivity * sum)
		}
	}
	return activity
}

// plainTask is a task on every pattern of six bits, which are more than pass through lanes at once.
type plainTask struct {
	name, output string
	outputs      int
	study        studytest.Study
	class        func(row int) int
	loss         func(outputs []float64, class int) float64
}

const plainBits, plainRows = 6, 1 << 6

func signsOf(row int) []float64 {
	signs := make([]float64, plainBits)
	for bit := range signs {
		signs[bit] = float64(row>>bit&1*2 - 1)
	}
	return signs
}

func labelledPatterns(class func(row int) int) studytest.Study {
	var labels []string
	var rows [][]float64
	for row := range plainRows {
		labels, rows = append(labels, fmt.Sprint("c", class(row))), append(rows, signsOf(row))
	}
	s := letters.With("task.patterns={file: patterns}")
	s.Tables = map[string]*dataset.Table{"patterns": studytest.Table(labels, rows...)}
	return s
}

func plainTasks() []plainTask {
	odd := func(row int) int { return bits.OnesCount(uint(row)) % 2 }
	ofThree := func(row int) int { return row % 3 }
	surprise := func(o float64, on bool) float64 {
		if !on {
			o = 1 - o
		}
		return -math.Log(o) / plainRows
	}
	return []plainTask{
		{"squared error", "logistic", 1, fiveBits.With("task.bits=6"), odd,
			func(o []float64, class int) float64 { return math.Pow(float64(class)-o[0], 2) / 2 }},
		{"binary cross-entropy", "logistic", 1, labelledPatterns(odd), odd,
			func(o []float64, class int) float64 { return surprise(o[0], class == 1) }},
		{"softmax cross-entropy", "softmax", 3, labelledPatterns(ofThree), ofThree,
			func(o []float64, class int) float64 { return surprise(o[class]/(o[0]+o[1]+o[2]), true) }},
		{"logistic cross-entropies", "logistic", 3, labelledPatterns(ofThree).With("model.output=logistic"), ofThree,
			func(o []float64, class int) float64 {
				return surprise(o[0], class == 0) + surprise(o[1], class == 1) + surprise(o[2], class == 2)
			}},
	}
}

// descent returns minus the gradient of the loss, by central differences.
func (task plainTask) descent(n plainNetwork, parameters []float64) []float64 {
	const h = 1e-7
	descent := make([]float64, len(parameters))
	for i, value := range parameters {
		for _, side := range []float64{-1, 1} {
			parameters[i] = value + side*h
			for row := range plainRows {
				descent[i] -= side * task.loss(n.answer(parameters, signsOf(row)), task.class(row)) / (2 * h)
			}
		}
		parameters[i] = value
	}
	return descent
}

// secondStep returns the weights, without λ, after one epoch, and their change in the next.
func secondStep(t *testing.T, s studytest.Study, sensitivity float64) (weights, step []float64) {
	s = s.With(fmt.Sprint("model.sensitivity=", sensitivity))
	weights = widened(firstReplicate(t, s.With("model.epochs=1")).Weights(0))
	step = widened(firstReplicate(t, s.With("model.epochs=2")).Weights(0))
	for i := range weights {
		weights[i], step[i] = weights[i]/sensitivity, (step[i]-weights[i])/sensitivity
	}
	return weights, step
}

func TestStepsFollowFiniteDifferences(t *testing.T) {
	const rate, sensitivity = 0.1, 0.75
	worst := 0.0
	for _, shape := range []struct {
		set    []string
		layers []plainLayer
	}{
		{[]string{"model.hidden=[]"}, nil},
		{[]string{"model.hidden=[5]"}, []plainLayer{{5, 1}}},
		{[]string{"model.hidden=[5, 4, 3]"}, []plainLayer{{5, 1}, {4, 1}, {3, 1}}},
		{[]string{"model.hidden=[3, 2]", "model.unit=[3, 2]"}, []plainLayer{{9, 1}, {6, 3}, {3, 3}, {6, 1}, {4, 2}, {2, 2}}},
	} {
		for _, task := range plainTasks() {
			for _, activation := range []string{"logistic", "tanh", "relu"} {
				s := task.study.With(shape.set...).With(fmt.Sprint("model.rate=", rate), "model.activation="+activation)
				weights, step := secondStep(t, s, sensitivity)
				network := plainNetwork{append(slices.Clone(shape.layers), plainLayer{task.outputs, 1}), activation, task.output, sensitivity}
				var apart, length float64
				for i, slope := range task.descent(network, weights) {
					apart, length = math.Hypot(apart, step[i]/rate-slope), math.Hypot(length, slope)
				}
				if worst = max(worst, apart/length); !(apart/length < 1e-3) {
					t.Errorf("%v, %s, %s: the step is off by %.2g of the gradient's length %.2g", shape.set, task.name, activation, apart/length, length)
				}
			}
		}
	}
	t.Logf("largest relative difference: %.2g", worst)
}

func TestSensitivityIsARescalingOfRateAndWeights(t *testing.T) {
	one := family.Span{End: 1}
	for _, base := range []studytest.Study{fiveBits, letters.With("model.hidden=[4, 3]", "model.activation=tanh")} {
		base = base.With("model.epochs=200")
		// So small a rate leaves the initial weights.
		initial := studytest.Train(t, base.With("model.rate=1e-30").Arm(t), one).Checkpoints
		retrained := func(rate float64, change func(*damage.Lesion)) []float64 {
			arm := base.With(fmt.Sprint("model.rate=", rate)).Arm(t)
			return widened(restored(t, arm, one, initial).after(&repair.Entry{Kind: repair.Retrain}, lesionWith(change)))
		}
		for _, sensitivity := range []float64{0.5, 1.5, 2} {
			want := retrained(0.125*sensitivity*sensitivity, func(l *damage.Lesion) { l.Scale = sensitivity })
			born := widened(firstReplicate(t, base.With("model.rate=0.125", fmt.Sprint("model.sensitivity=", sensitivity))).Weights(0))
			acquired := retrained(0.125, func(l *damage.Lesion) { l.Sensitivity = sensitivity })
			if !slices.Equal(born, want) || !slices.Equal(acquired, want) {
				t.Errorf("%v: λ = %g differs from λ = 1 with the rate times λ² and the weights times λ", base.Set, sensitivity)
			}
		}
	}
}

func TestDeltaAndHebbChangeOnlyTheOutputLayer(t *testing.T) {
	const rate, sensitivity, hidden = 0.1, 0.75, 5
	task := plainTasks()[0]
	network := plainNetwork{[]plainLayer{{hidden, 1}, {1, 1}}, "logistic", "logistic", sensitivity}
	s := task.study.With("model.hidden=[5]", fmt.Sprint("model.rate=", rate))
	const firstOutgoing, firstBias, outputBias = plainBits * hidden, (plainBits + 1) * hidden, (plainBits + 2) * hidden

	for rule, direction := range map[string]func(weights []float64) []float64{
		"delta": func(weights []float64) []float64 { return task.descent(network, weights) },
		"hebb": func(weights []float64) []float64 {
			sums, lower := make([]float64, len(weights)), network
			lower.layers = network.layers[:1]
			for row := range plainRows {
				sign := float64(2*task.class(row) - 1)
				for i, a := range lower.answer(weights[:outputBias], signsOf(row)) {
					sums[firstOutgoing+i] += sign * a
				}
				sums[outputBias] += sign
			}
			return sums
		},
	} {
		weights, step := secondStep(t, s.With("model.rule="+rule), sensitivity)
		for i, want := range direction(weights) {
			ofOutput := i >= firstOutgoing && i < firstBias || i == outputBias
			if ofOutput && math.Abs(step[i]-rate*want) > 1e-6 || !ofOutput && step[i] != 0 {
				t.Errorf("%s moves parameter %d by %g; the output layer's rule gives %g", rule, i, step[i], rate*want)
			}
		}

		healthy := firstReplicate(t, s.With("model.epochs=20"))
		healthy.after(&repair.Entry{Kind: repair.Retrain}, damage.None()) // leaves slopes in every layer
		healthy.scores(&repair.Entry{Kind: repair.Retrain, Rule: rule}, damage.None())
		before, after := healthy.Weights(0), feedforward.LatestParameters(healthy.Networks, 0)
		if !slices.Equal(after[:firstOutgoing], before[:firstOutgoing]) || !slices.Equal(after[firstBias:outputBias], before[firstBias:outputBias]) || slices.Equal(after, before) {
			t.Errorf("retraining by %s must change the output layer and nothing else", rule)
		}
	}
}

// So many inputs of ±1 go through the first layer as bits.
func TestWidePatternsFollowFiniteDifferences(t *testing.T) {
	const pixels, cases, hidden, h = 70, 300, 20, 1e-6
	labels, rows, draw := make([]string, cases), make([][]float64, cases), rand.New(rand.NewPCG(1, 0))
	for row := range rows {
		labels[row] = fmt.Sprint("c", row%2)
		for range pixels {
			rows[row] = append(rows[row], float64(2*draw.IntN(2)-1))
		}
	}
	s := letters.With("task.patterns={file: patterns}", fmt.Sprintf("model.hidden=[%d]", hidden))
	s.Tables = map[string]*dataset.Table{"patterns": studytest.Table(labels, rows...)}
	network := plainNetwork{[]plainLayer{{hidden, 1}, {1, 1}}, "logistic", "logistic", 1}
	loss := func(weights []float64) (sum float64) {
		for row, signs := range rows {
			sum -= math.Log(math.Abs(float64(1-row%2) - network.answer(weights, signs)[0]))
		}
		return sum
	}
	// At a low rate, an epoch of batches adds up to the gradient of all the cases.
	for batch, c := range map[int]struct{ rate, tolerance float64 }{cases: {0.1, 1e-3}, 100: {0.002, 1e-2}} {
		weights, step := secondStep(t, s.With(fmt.Sprint("model.batch=", batch), fmt.Sprint("model.rate=", c.rate)), 1)
		var apart, length float64
		for i := 0; i < pixels*hidden; i += hidden + 1 {
			above, below := slices.Clone(weights), slices.Clone(weights)
			above[i], below[i] = weights[i]+h, weights[i]-h
			slope := (loss(below) - loss(above)) / (2 * h * float64(batch))
			apart, length = math.Hypot(apart, step[i]/c.rate-slope), math.Hypot(length, slope)
		}
		if !(apart/length < c.tolerance) {
			t.Errorf("batches of %d: the step is off by %.2g of the gradient's length", batch, apart/length)
		}
	}
}
