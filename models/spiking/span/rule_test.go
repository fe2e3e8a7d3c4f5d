package span

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

func streamOf(run int) random.Stream { return random.Replicate(1, run).Stream(random.For("test")) }

// activityOf takes the steps at which each input fires.
func activityOf(trains [][]int, steps int) *engine.Activity {
	byStep := make([][]uint32, steps)
	for input, train := range trains {
		for _, step := range train {
			byStep[step] = append(byStep[step], uint32(input))
		}
	}
	activity := &engine.Activity{Neurons: len(trains)}
	for _, inputs := range byStep {
		activity.Fired = append(activity.Fired, inputs...)
		activity.Ends = append(activity.Ends, uint32(len(activity.Fired)))
	}
	return activity
}

func randomTrains(inputs, spikes, steps int, stream *random.Stream) [][]int {
	trains := make([][]int, inputs)
	for i := range trains {
		for range spikes {
			trains[i] = append(trains[i], stream.Below(steps))
		}
	}
	return trains
}

func kappaOverPairs(a, b []int) (sum float64) {
	for _, s := range a {
		for _, t := range b {
			d := math.Abs(float64(s-t)) / 10
			sum += math.E * math.E / 4 * (d + 5) * math.Exp(-d/5)
		}
	}
	return sum
}

func TestKernelValues(t *testing.T) {
	kappa := new(Neuron).filterError(200, 1, []int{100}, nil)
	expect.AllNear(t, "κ at −5, 0 and 5 ms", []float64{kappa[50], kappa[100], kappa[150]}, []float64{6.79570, 9.23632, 6.79570}, 1e-5)
}

func TestFilteringEqualsSummingOverPairs(t *testing.T) {
	stream := streamOf(0)
	trains, desired, actual := randomTrains(8, 4, 1000, &stream), []int{0, 300, 999}, []int{20, 300, 310, 800}
	neuron := Neuron{Weights: make([]float64, len(trains)), Fixed: []uint32{3}}
	neuron.Note(Pattern{activityOf(trains, 1000), 1}, desired, actual)
	neuron.Learn(0.5)
	want := make([]float64, len(trains))
	for i, train := range trains {
		want[i] = 0.5 * (kappaOverPairs(train, desired) - kappaOverPairs(train, actual))
	}
	want[3] = 0
	expect.AllNear(t, "changes", neuron.Weights, want, 1e-9)
	expect.Near(t, "distance", neuron.Distance(1000, desired, actual),
		kappaOverPairs(actual, actual)-2*kappaOverPairs(actual, desired)+kappaOverPairs(desired, desired), 1e-9)
}

func TestPotentialOfOneSpike(t *testing.T) {
	potential := make([]float32, 500)
	(&Neuron{Weights: []float64{30}}).Respond(Pattern{activityOf([][]int{{0}}, 50), TicksPerMillisecond}, potential)
	for _, ms := range []float64{2, 10, 40} {
		// The solution of 10v′ = −v + 30R·α(t).
		want := 30 * resistance * 2 * math.E * math.Exp(-ms/10) * (1 - math.Exp(-ms/10)*(1+ms/10))
		expect.Near(t, "potential", float64(potential[int(10*ms)]), want, 0.06)
	}
}

func TestStrongInputFiresOnceEachRefractoryPeriod(t *testing.T) {
	fired := (&Neuron{Weights: []float64{1e7}}).Respond(Pattern{activityOf([][]int{{0}}, 100), 1}, nil)
	if want := []int{1, 32, 63, 94}; !slices.Equal(fired, want) {
		t.Errorf("fired at %v, want %v", fired, want)
	}
}

func TestASpikeHitsOneTarget(t *testing.T) {
	if got := Compare([]int{100, 110, 300, 500}, []int{50, 105, 290, 295, 511}, 10); got != (Match{Hits: 2, Extras: 3}) {
		t.Errorf("got %+v", got)
	}
}

func TestScales(t *testing.T) {
	stream := streamOf(0)
	for _, c := range []struct {
		inputs, spikes int
		want           []float64
	}{{200, 1, []float64{1, 1}}, {400, 5, []float64{0.1, 0.02}}, {200, 0, []float64{1, 1}}} {
		pattern := Pattern{activityOf(randomTrains(c.inputs, c.spikes, 200, &stream), 200), TicksPerMillisecond}
		weight, rate := Scales([]Pattern{pattern, pattern})
		expect.AllNear(t, "scales", []float64{weight, rate}, c.want, 0)
	}
}

// An independent implementation succeeded in 48 of 50 runs, after a median of 60 epochs. That share
// depends on the input pattern, so it must lie among those of several. Over 300 patterns the same
// equations in NumPy succeeded 251 times.
func TestLearnsFiveSpikeTimes(t *testing.T) {
	const patterns, runs = 10, 50
	var successes, epochs []int
	for number := range patterns {
		stream, before := streamOf(number), len(epochs)
		lesson := Lesson{Pattern{activityOf(randomTrains(200, 1, 2000, &stream), 2000), 1}, []int{330, 660, 990, 1320, 1650}, 10, 0.1}
		for range runs {
			var neuron Neuron
			for range 200 {
				neuron.Weights = append(neuron.Weights, StartingWeight*stream.Float64())
			}
			if used, learnt := neuron.Teach(t.Context(), lesson, 200); learnt {
				epochs = append(epochs, used)
			}
		}
		successes = append(successes, len(epochs)-before)
	}
	if slices.Min(successes) > 48 || slices.Max(successes) < 48 {
		t.Errorf("the patterns are learnt in %v of %d runs", successes, runs)
	}
	slices.Sort(epochs)
	expect.Near(t, "share of runs that succeed", float64(len(epochs))/(patterns*runs), 251.0/300, 0.07)
	expect.Near(t, "median epochs", float64(epochs[patterns*runs/2]), 60, 10)
}
