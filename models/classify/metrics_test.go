package classify_test

import (
	"math"
	"testing"

	"github.com/lesionlab/lesionlab/models/classify"
)

func TestMetricsMatchWorkedValues(t *testing.T) {
	// Rows 2 and 3 tie, and the last two are one subject's.
	two := casesOf(t, classify.Data{Subject: "who"}, classify.Split{}, "a a b b b", text("who", "k l m n n"))
	ofTwo := [][]float64{{0.9, 0.1}, {0.4, 0.6}, {0.4, 0.6}, {0.2, 0.8}, {0.7, 0.3}}
	three := casesOf(t, classify.Data{}, classify.Split{}, "a b c c")
	ofThree := [][]float64{{0.6, 0.3, 0.1}, {0.5, 0.2, 0.3}, {0.1, 0.1, 0.8}, {0.3, 0.5, 0.2}}
	for name, test := range map[string]struct {
		cases         *classify.Cases
		probabilities [][]float64
		counts        []float32
		want          map[string]float64
	}{
		"two classes": {two, ofTwo, []float32{1, 1, 1, 1}, map[string]float64{
			"balanced_accuracy": (1.0/2 + 2.0/3) / 2, "auc": (1.5 + 2 + 1) / 6, "brier": (0.01 + 0.36 + 0.16 + 0.04 + 0.49) / 5,
			"accuracy": 3.0 / 5, "error": (0.1 + 0.6 + 0.4 + 0.2 + 0.7) / 5,
		}},
		"weighted subjects": {two, ofTwo, []float32{3, 1, 1, 2}, map[string]float64{
			"balanced_accuracy": (3.0/4 + 3.0/5) / 2, "auc": (3.5 + 2*4 + 2*3) / 20, "brier": (3*0.01 + 0.36 + 0.16 + 2*0.04 + 2*0.49) / 9,
			"accuracy": 6.0 / 9, "error": (3*0.1 + 0.6 + 0.4 + 2*0.2 + 2*0.7) / 9,
		}},
		"a class left out": {two, ofTwo, []float32{1, 1, 0, 0}, map[string]float64{
			"balanced_accuracy": math.NaN(), "auc": math.NaN(), "brier": (0.01 + 0.36) / 2, "accuracy": 0.5, "error": 0.35,
		}},
		"three classes": {three, ofThree, []float32{1, 1, 1, 1}, map[string]float64{
			"balanced_accuracy": (1 + 0 + 0.5) / 3, "auc": (1 + 1.0/3 + 3.0/4) / 3, "brier": (0.26 + 0.98 + 0.06 + 0.98) / 8,
			"accuracy": 0.5, "error": (0.4 + 0.8 + 0.2 + 0.8) / 4,
		}},
	} {
		predictions, scores := make([]float64, test.cases.Width()), make([]float64, len(test.want))
		for row, probabilities := range test.probabilities {
			copy(test.cases.Predict(predictions, row, 0), probabilities)
		}
		test.cases.Rescorer(predictions)(test.counts, scores)
		for i, metric := range test.cases.Metrics() {
			if got, want := scores[i], test.want[metric.Name]; math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-12 {
				t.Errorf("%s: %s is %g, want %g", name, metric.Name, got, want)
			}
		}
	}
}
