package span

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// jittered returns so many copies of each template of 200 ms, with a jitter of 3 ms.
func jittered(templates [][][]int, copies int, stream *random.Stream) (samples []*engine.Activity, classes []int) {
	for range copies {
		for class, template := range templates {
			trains := make([][]int, len(template))
			for input, train := range template {
				for _, step := range train {
					z := math.Sqrt(-2*math.Log(1-stream.Float64())) * math.Cos(2*math.Pi*stream.Float64())
					trains[input] = append(trains[input], min(max(step+int(math.Round(3*z)), 0), 199))
				}
			}
			samples, classes = append(samples, activityOf(trains, 200)), append(classes, class)
		}
	}
	return samples, classes
}

// accuracy is that of five classes, with 15 training and 25 test samples of each.
func accuracy(t *testing.T, s Settings, inputs, spikes, runs int) (mean float64) {
	expect.Must(t, s.Resolve())
	for run := range runs {
		stream := streamOf(run)
		templates := make([][][]int, 5)
		for class := range templates {
			templates[class] = randomTrains(inputs, spikes, 200, &stream)
		}
		training, trainingClasses := jittered(templates, 15, &stream)
		test, classes := jittered(templates, 25, &stream)
		classifier, distances := Fit(&s, training, trainingClasses, 5, stream), make([]float64, 5)
		for i, sample := range test {
			if classifier.Distances(sample, distances); slices.Index(distances, slices.Min(distances)) == classes[i] {
				mean += 1 / float64(len(test)*runs)
			}
		}
	}
	return mean
}

// An independent implementation's runs scored 0.88–0.93 in batches, and 0.70–0.91 incrementally.
// Dense input must do as well as the least of them, with the same settings.
func TestClassifiesJitteredTemplates(t *testing.T) {
	for mode, known := range map[string][2]float64{"batch": {0.88, 0.93}, "incremental": {0.70, 0.91}} {
		if got := accuracy(t, Settings{Mode: mode}, 200, 1, 10); got < known[0] || got > known[1] {
			t.Errorf("%s: the mean accuracy is %.3f, want %g to %g", mode, got, known[0], known[1])
		}
		for _, c := range []struct{ inputs, spikes int }{{150, 20}, {1500, 5}} {
			if got := accuracy(t, Settings{Mode: mode}, c.inputs, c.spikes, 1); got < known[0] {
				t.Errorf("%s, %+v: the accuracy is %.3f, want at least %g", mode, c, got, known[0])
			}
		}
	}
}

func TestSilenceAndAbsentClasses(t *testing.T) {
	var s Settings
	expect.Must(t, s.Resolve())
	silence, distances := activityOf(make([][]int, 3), 2), make([]float64, 2)
	Fit(&s, []*engine.Activity{silence}, []int{1}, 2, streamOf(0)).Distances(silence, distances)
	if !math.IsInf(distances[0], 1) {
		t.Errorf("a class that was never seen lies at %g", distances[0])
	}
	expect.Near(t, "the distance of silence", distances[1], 9.23632, 1e-5)
}

func TestResolve(t *testing.T) {
	var once Settings
	expect.Must(t, once.Resolve())
	twice := once
	if expect.Must(t, twice.Resolve()); !reflect.DeepEqual(once, twice) {
		t.Errorf("%+v became %+v", once, twice)
	}
	expect.Refused(t, (&Settings{Targets: []float64{0.5, 0.5}}).Resolve(), "later than")
}
