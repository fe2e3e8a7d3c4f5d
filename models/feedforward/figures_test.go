package feedforward_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
)

// The expected figures come from an independent float64 implementation, mostly on 100 networks.
const expectedNetworks = 100

var hundred = fiveBits.With("replicates=100")

// meanAgrees allows three standard errors of the difference, and half the last digit of want.
func meanAgrees(t *testing.T, what string, values []float64, want, digit float64) {
	t.Helper()
	var mean, variance float64
	n := float64(len(values))
	for _, value := range values {
		mean += value / n
	}
	for _, value := range values {
		variance += (value - mean) * (value - mean) / (n - 1)
	}
	expect.Near(t, what, mean, want, 3*math.Sqrt(variance/n+variance/expectedNetworks)+digit/2)
}

// shareAgrees compares the share of values above a bound, within three pooled standard errors.
func shareAgrees(t *testing.T, what string, values []float64, above, want float64) {
	t.Helper()
	n := float64(len(values))
	count := float64(len(slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return value <= above })))
	pooled := (count + want*expectedNetworks) / (n + expectedNetworks)
	expect.Near(t, what, count/n, want, 3*math.Sqrt(pooled*(1-pooled)*(1/n+1.0/expectedNetworks)))
}

// timesAgree allows a share of each time, or one step.
func timesAgree(t *testing.T, what string, got, want []float64, share float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
	for i := range want {
		expect.Near(t, what, got[i], want[i], max(1, share*want[i]))
	}
}

func TestPerceptronReachesItsCeilingOnParity(t *testing.T) {
	const ceiling = 11.0 / 16
	for _, bits := range []int{4, 5} {
		accuracy := fiveBits.With("replicates=1000", "model.rule=perceptron", fmt.Sprint("task.bits=", bits)).Tabulate(t).Values("accuracy")[0]
		expect.Near(t, fmt.Sprint("best accuracy, bits ", bits), slices.Max(accuracy), ceiling, 0)
		if bits == 4 {
			meanAgrees(t, "mean accuracy of the best weights seen", accuracy, 0.686, 0.001)
		}
	}
}

func TestEpochsToCriterion(t *testing.T) {
	output := fiveBits.With("replicates=200", "sweep={task.bits: [5, 4], model.rate: [0.1, 0.5]}").Tabulate(t)
	timesAgree(t, "median epochs", studytest.Means(output.Findings, "epochs"), []float64{1379, 392, 2404, 496}, 0.2)
	for _, accuracy := range output.Values("accuracy") {
		shareAgrees(t, "share perfect", accuracy, 0.99, 1)
	}
}

func TestTrainingFractions(t *testing.T) {
	output := hundred.With("sweep={task.train_fraction: [0.9, 0.75, 0.5]}").Tabulate(t)
	for i, want := range [][2]float64{{0.97, 0.70}, {0.90, 0.58}, {0.72, 0.45}} {
		meanAgrees(t, "accuracy", output.Values("accuracy")[i], want[0], 0.01)
		meanAgrees(t, "held-out accuracy", output.Values("held_out_accuracy")[i], want[1], 0.01)
	}
}

func TestWidths(t *testing.T) {
	for width, want := range map[int][2]float64{3: {0.96, 0}, 6: {0.95, 0.75}, 8: {1, 0.99}} {
		accuracy := hundred.With(fmt.Sprintf("model.hidden=[%d]", width)).Tabulate(t).Values("accuracy")[0]
		shareAgrees(t, fmt.Sprint("share healthy at width ", width), accuracy, 0.9, want[0])
		shareAgrees(t, fmt.Sprint("share perfect at width ", width), accuracy, 0.99, want[1])
	}
}

func TestSensitivitySetsTheTimeToLearn(t *testing.T) {
	s := fiveBits.With("replicates=200", "model.epochs=2000")
	slow := s.With("model.sensitivity=0.5", "model.epochs=4000").Run(t)
	others := s.With("sweep={model.sensitivity: [0.75, 1, 1.5, 2, 3, 4]}").Run(t)
	got := append(studytest.Means(slow, "epochs"), studytest.Means(others, "epochs")...)
	timesAgree(t, "median epochs", got, []float64{2465, 649, 392, 120, 68, 67, 113}, 0.2)

	steep := s.With("model.sensitivity=8").Run(t).Survival[0]
	if t.Logf("at λ = 8, %d of %d never learn", steep.Censored, steep.N); steep.Metric != "epochs" || 2*steep.Censored <= steep.N {
		t.Error("most networks with λ = 8 should miss the criterion")
	}
}

func TestRandomisingWithAndWithoutRetraining(t *testing.T) {
	accuracy := func(set ...string) [][]float64 { return hundred.With(set...).Tabulate(t).Values("accuracy") }
	untreated := accuracy("damage={kind: randomise, levels: [5, 10, 20, 30, 40, 45]}")[1:]
	for i, want := range []float64{0.80, 0.67, 0.54, 0.52, 0.50, 0.50} {
		meanAgrees(t, "no retraining", untreated[i], want, 0.01)
	}
	treated := accuracy("damage={kind: randomise, levels: [20, 30, 40, 45]}", "repair=[{kind: retrain}, {kind: retrain, frozen: true}]")
	for i, want := range [][2]float64{{0.995, 0.92}, {0.995, 0.83}, {0.99, 0.66}, {0.99, 0.62}} {
		meanAgrees(t, "free retraining", treated[3*i+4], want[0], 0.005)
		meanAgrees(t, "frozen retraining", treated[3*i+5], want[1], 0.01)
	}
}

func TestTimeToFailure(t *testing.T) {
	findings := fiveBits.With("replicates=400", `damage=[
  {kind: scramble, levels: [0.05, 0.1, 0.2, 0.3, 0.5, 1], until_error: 0.5},
  {kind: decay, levels: [0.999, 0.99, 0.95, 0.9], until_error: 0.25},
  {kind: ageing, sigma: 0.02, growth: 0.0002, onset: 100, levels: [0, 0.002], until_error: 0.5}]`).Run(t)
	tau := studytest.Means(findings, "tau")
	timesAgree(t, "median τ under scrambling", tau[:6], []float64{605, 156, 42, 20, 9, 3}, 0.15)
	timesAgree(t, "median τ under decay", tau[6:10], []float64{811, 81, 16, 8}, 0.1)
	timesAgree(t, "median τ under ageing", tau[10:], []float64{389, 181}, 0.15)
}

func TestShapleyValuesFindTheNeuronsThatMatter(t *testing.T) {
	output := hundred.With("attribution={methods: [shapley, single-lesion], elements: neurons, replicates: 100}").Tabulate(t)
	sums, ranked := map[string][]float64{}, make([][]uint32, 100)
	for _, a := range output.Attributed {
		sum, order := 0.0, []uint32{}
		for neuron, c := range a.Contributions {
			sum, order = sum+c.Value, append(order, uint32(neuron))
		}
		if sums[a.Method] = append(sums[a.Method], sum); a.Method == "shapley" {
			if math.Abs(sum-(a.Intact-a.Empty)) > 1e-9 {
				t.Errorf("replicate %d's values sum to %g, not %g − %g", a.Replicate, sum, a.Intact, a.Empty)
			}
			slices.SortStableFunc(order, func(i, j uint32) int { return cmp.Compare(a.Contributions[i].Value, a.Contributions[j].Value) })
			ranked[a.Replicate] = order
		}
	}
	meanAgrees(t, "sum of Shapley values", sums["shapley"], 0.5, 0.01)
	meanAgrees(t, "sum of single-lesion effects", sums["single-lesion"], 1.25, 0.01)

	arm, left := output.Plan.Arms[0], make([][]float64, 3)
	for first := 0; first < len(ranked); first += arm.Profile.Batch {
		span := family.Span{First: first, End: min(first+arm.Profile.Batch, len(ranked))}
		networks := trained(t, arm, span)
		for choice := range left {
			var lesions []*damage.Lesion
			for _, order := range ranked[span.First:span.End] {
				// Neurons are exchangeable, so the first three are a random three.
				lesions = append(lesions, lesionWith(func(l *damage.Lesion) { l.Lost = [][]uint32{order[:3], {0, 1, 2}, order[9:]}[choice] }))
			}
			for _, row := range networks.scores(nil, lesions...) {
				left[choice] = append(left[choice], row[accuracyAt])
			}
		}
	}
	meanAgrees(t, "accuracy without the lowest three", left[0], 0.97, 0.01)
	meanAgrees(t, "accuracy without a random three", left[1], 0.76, 0.01)
	meanAgrees(t, "accuracy without the highest three", left[2], 0.53, 0.01)
}
