package search_test

import (
	"flag"
	"math"
	"testing"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/ridge"
	"github.com/lesionlab/lesionlab/models/search"
)

var problems = flag.Int("problems", 0, "how many generated problems the methods are compared on")

// A problem has 200 cases of 20 standard normal features. The two classes lie one standard
// deviation apart in the first four.
const cases, features, informative, folds = 200, 20, 4, 5

func generate(seed int) (x [][]float32, classes []int) {
	stream := random.Replicate(2, seed).Stream(random.For("problem"))
	for i := range cases {
		row := make([]float32, features)
		for j := range row {
			row[j] = float32(math.Sqrt(-2*math.Log(1-stream.Float64())) * math.Cos(2*math.Pi*stream.Float64()))
			if j < informative {
				row[j] += float32(i % 2)
			}
		}
		x, classes = append(x, row), append(classes, i%2)
	}
	return x, classes
}

// accuracyOf scores a mask by the cross-validated accuracy of a ridge classifier.
func accuracyOf(x [][]float32, classes []int) func(search.Candidate) float64 {
	return func(c search.Candidate) float64 {
		kept := ridge.Rows{Width: int(ones(c))}
		for _, row := range x {
			for j, value := range row {
				if c.Mask[j] {
					kept.Values = append(kept.Values, value)
				}
			}
		}
		right, scores := 0, make([]float64, 2)
		for fold := range folds {
			var training []int
			for i := range cases {
				if i%folds != fold {
					training = append(training, i)
				}
			}
			model := ridge.Classifier(kept, training, classes, 2, 1)
			for i := fold; i < cases; i += folds {
				if model.Scores(kept.Row(i), scores); scores[classes[i]] > 0 {
					right++
				}
			}
		}
		return float64(right) / cases
	}
}

// separations ranks features by the distance between their class means.
func separations(x [][]float32, classes []int) []float64 {
	distances := make([]float64, features)
	for j := range distances {
		for i, row := range x {
			distances[j] += float64(row[j]) * float64(2*classes[i]-1)
		}
		distances[j] = math.Abs(distances[j])
	}
	return distances
}

// A search recovers the features if its best mask has every informative one, and no more others than that.
func TestDQiPSORecoversInformativeFeaturesMoreOftenThanRandomSearch(t *testing.T) {
	if *problems == 0 {
		t.Skip("the comparison takes minutes; run it with -problems 200")
	}
	recovered := func(method string, ranked bool) (count int) {
		var complete, others, accuracy float64
		for seed := range *problems {
			x, classes := generate(seed)
			space := search.Space{Features: features}
			if ranked {
				space.Relevance = separations(x, classes)
			}
			o := start(t, method, space, 20, 20, seed)
			finish(o, accuracyOf(x, classes))
			best, score := o.Best()
			found := ones(search.Candidate{Mask: best.Mask[:informative]})
			if others, accuracy = others+ones(best)-found, accuracy+score; found == informative {
				if complete++; ones(best) <= 2*informative {
					count++
				}
			}
		}
		n := float64(*problems)
		t.Logf("%s, ranked %t: recovered %d of %g, kept all informative in %g, mean others %.1f, mean best score %.3f", method, ranked, count, n, complete, others/n, accuracy/n)
		return count
	}
	blind := recovered(search.Random, false)
	recovered(search.QEA, false)
	recovered(search.DQiPSO, false)
	if swarm := recovered(search.DQiPSO, true); swarm <= blind {
		t.Errorf("DQiPSO recovered the features %d times, and random search %d", swarm, blind)
	}
}
