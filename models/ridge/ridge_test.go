package ridge

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/random"
)

// example has unbalanced classes and one constant feature. testdata/expected.py makes the same.
func example(rows, width, classCount int) (x Rows, classes []int) {
	x.Width = width
	for i := range rows {
		classes = append(classes, i%(classCount+1)%classCount)
		for j := range width {
			value := (i*i*31 + j*j*17 + i*j*(i+3*j+7)) % 1009
			if j%classCount == classes[i] {
				value += 150
			}
			x.Values = append(x.Values, float32(value)/64)
		}
		x.Row(i)[1] = 3
	}
	return x, classes
}

func first(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func expectClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestAgreesWithScikitLearn(t *testing.T) {
	text, err := os.ReadFile("testdata/expected.json")
	if err != nil {
		t.Fatal(err)
	}
	var problems []struct {
		Rows, Width, Classes int
		Penalty              float64
		Scores               [][]float64
		Values               []float64
	}
	if err := json.Unmarshal(text, &problems); err != nil || len(problems) == 0 {
		t.Fatal(err)
	}
	for _, p := range problems {
		x, classes := example(p.Rows+2, p.Width, p.Classes)
		var targets []float64
		for i, class := range classes {
			targets = append(targets, float64(class)+float64(x.Row(i)[0]))
		}
		classifier := Classifier(x, first(p.Rows), classes, p.Classes, p.Penalty)
		regressor := Regressor(x, first(p.Rows), targets, p.Penalty)
		name, scores := fmt.Sprint(p.Rows, "×", p.Width), make([]float64, p.Classes)
		for i, want := range p.Scores {
			if p.Classes == 2 {
				want = withOpposite(want)
			}
			classifier.Scores(x.Row(p.Rows+i), scores)
			expectClose(t, name, scores, want, 1e-5)
			regressor.Scores(x.Row(p.Rows+i), scores)
			expectClose(t, name+" regression", scores[:1], p.Values[i:i+1], 1e-5)
		}
	}
}

func TestLeavingOneOutEqualsRefitting(t *testing.T) {
	for _, size := range [][2]int{{40, 300}, {300, 140}} {
		for _, penalty := range []float64{1, 1e-3} {
			x, classes := example(size[0], size[1], 2)
			p := problem{x: x, training: first(size[0]), groups: classes, penalty: penalty, leavesOneOut: true}
			p.groupWeights = []float64{1, 1}
			ones := float64(size[0] / 3)
			p.groupWeights[0], p.groupWeights[1] = float64(size[0])/2/(float64(size[0])-ones), float64(size[0])/2/ones
			p.targets = [][]float64{make([]float64, size[0])}
			for i, class := range classes {
				p.targets[0][i] = float64(2*class - 1)
			}
			_, heldOut := p.fit()
			for _, left := range []int{0, 1, size[0] - 1} {
				expectClose(t, fmt.Sprint(size, penalty, left), heldOut[left], []float64{refitted(&p, left)}, 1e-4)
			}
		}
	}
}

// refitted solves the normal equations of the other rows by elimination, and scores the one left out.
func refitted(p *problem, left int) float64 {
	n := p.x.Width + 1
	features := func(i int) (row []float64) {
		for j, value := range p.x.Row(i) {
			row = append(row, (float64(value)-p.centre[j])*p.scale[j])
		}
		return append(row, 1, p.targets[0][i])
	}
	system := make([][]float64, n)
	for j := range system {
		system[j] = make([]float64, n+1)
		system[j][j] = p.lambda
	}
	system[n-1][n-1] = 0
	add := func(to, row []float64, factor float64) {
		for k := range to {
			to[k] += factor * row[k]
		}
	}
	for _, i := range slices.Delete(slices.Clone(p.training), left, left+1) {
		row := features(i)
		for j := range system {
			add(system[j], row, p.groupWeights[p.groups[i]]*row[j])
		}
	}
	for j := range system {
		for k := range system {
			if k != j {
				add(system[k], system[j], -system[k][j]/system[j][j])
			}
		}
	}
	var score float64
	for j, value := range features(left)[:n] {
		score += value * system[j][n] / system[j][j]
	}
	return score
}

func TestTemperatureOfSeparableScoresGivesPlattsTarget(t *testing.T) {
	var scores [][]float64
	var classes []int
	for i := range 16 {
		scores, classes = append(scores, withOpposite([]float64{float64(i%2) - 0.5})), append(classes, i%2)
	}
	expectClose(t, "odds of 9 to 1", []float64{fitTemperature(scores, classes, []int{8, 8})}, []float64{1 / math.Log(9)}, 1e-6)
	slices.Reverse(classes)
	expectClose(t, "wrong scores", []float64{fitTemperature(scores, classes, []int{8, 8})}, []float64{1 / leastSharpness}, 0)
}

func TestProbabilitiesFollowScoresInAwkwardProblems(t *testing.T) {
	x, classes := example(60, 20, 3)
	repeated := Rows{Width: 20, Values: slices.Repeat(x.Values[:40], 30)}
	for name, model := range map[string]*Model{
		"usual":         Classifier(x, first(50), classes, 3, 1),
		"constant":      Classifier(Rows{Width: 20, Values: slices.Repeat([]float32{0.1}, 1200)}, first(50), classes, 3, 1),
		"one row":       Classifier(x, []int{1}, classes, 3, 1),
		"absent class":  Classifier(x, []int{0, 1, 3}, classes, 3, 1),
		"repeated rows": Classifier(repeated, first(50), classes, 3, 0),
		"no features":   Classifier(Rows{}, first(50), classes, 3, 1),
	} {
		scores, probabilities := make([]float64, 3), make([]float64, 3)
		for i := range classes {
			model.Scores(x.Row(i), scores)
			model.Probabilities(x.Row(i), probabilities)
			expectClose(t, name, []float64{probabilities[0] + probabilities[1] + probabilities[2]}, []float64{1}, 1e-12)
			if !(model.Temperature > 0) || probabilities[slices.Index(scores, slices.Max(scores))] != slices.Max(probabilities) {
				t.Fatalf("%s: scores %v gave %v", name, scores, probabilities)
			}
		}
	}
}

func TestOtherRowsAndConstantFeaturesChangeNothing(t *testing.T) {
	x, classes := example(30, 40, 2)
	before, after := make([]float64, 2), make([]float64, 2)
	Classifier(x, first(20), classes, 2, 1).Probabilities(x.Row(20), before)
	clear(x.Values[21*40:])
	clear(classes[20:])
	x.Row(20)[1] = 1e9
	Classifier(x, first(20), classes, 2, 1).Probabilities(x.Row(20), after)
	expectClose(t, "probabilities", after, before, 0)
}

func BenchmarkClassifier(b *testing.B) {
	for _, size := range [][2]int{{52, 1524}, {970, 15000}, {5000, 1524}} {
		b.Run(fmt.Sprint(size[0], "x", size[1]), func(b *testing.B) {
			stream := random.Replicate(1, 0).Stream(random.For("rows"))
			x, classes := Rows{Width: size[1], Values: make([]float32, size[0]*size[1])}, make([]int, size[0])
			for i := range x.Values {
				classes[i/x.Width] = i / x.Width % 2
				x.Values[i] = float32(stream.Float64() + 0.05*float64(classes[i/x.Width]))
			}
			for b.Loop() {
				Classifier(x, first(size[0]), classes, 2, 1)
			}
		})
	}
}

func TestAFeatureBelowTheNoiseIsNotMagnified(t *testing.T) {
	x := Rows{Width: 3, Values: []float32{0, 0, 7, 0.02, 4, 7, 0, 0, 7, 0.02, 4, 7}, Noise: 0.1}
	model := Classifier(x, []int{0, 1, 2, 3}, []int{0, 1, 0, 1}, 2, 1)
	expectClose(t, "deviations", model.Deviation, []float64{0.1, 2, 0}, 0)
	// Standardised, the first feature is a tenth of the second, and a ridge weighs them so.
	expectClose(t, "ratio of the weights", []float64{model.Weights[0] / model.Weights[1]}, []float64{0.1}, 1e-6)
}
