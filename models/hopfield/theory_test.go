package hopfield_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/hopfield"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/random"
)

// atLoad starts 1,000 neurons from 25 of their patterns, and accepts an overlap of 0.9.
func atLoad(load float64) studytest.Study {
	return studytest.Study{Text: fmt.Sprintf(`
replicates: 20
model: {kind: hopfield}
task: {patterns: {random: %.0f, size: 1000}, cues: {count: 25, flip: 0}, match: overlap}`, 1000*load)}
}

func TestCapacity(t *testing.T) {
	t.Parallel()
	retrieved := func(load float64) float64 { return studytest.Means(atLoad(load).Run(t), "response")[0] }
	expect.Near(t, "retrieved at load 0.10", retrieved(0.10), 1, 0.03)
	expect.Near(t, "retrieved at load 0.20", retrieved(0.20), 0, 0.10)
	expect.AllNear(t, "retrieved at loads 0.138 and 0.16", []float64{retrieved(0.138), retrieved(0.16)}, []float64{0.90, 0.61}, retrievalTolerance)
}

// retrievalTolerance applies to shares retrieved that were measured on 20 networks.
const retrievalTolerance = 0.12

// noise makes a lesion that adds v times the variance of Hebb's weights, which count in 1/N.
type noise func(rng *rand.Rand, weights []float32, patterns int, v float64) *damage.Lesion

func dilution(rng *rand.Rand, weights []float32, _ int, v float64) *damage.Lesion {
	lesion := damage.None()
	for synapse := range weights {
		if rng.Float64() < v/(1+v) {
			lesion.Cut = append(lesion.Cut, uint32(synapse))
		}
	}
	return lesion
}

func multiplicative(rng *rand.Rand, weights []float32, _ int, v float64) *damage.Lesion {
	factors := make([]float64, len(weights))
	for i := range factors {
		factors[i] = 1 + math.Sqrt(v)*rng.NormFloat64()
	}
	return &damage.Lesion{Scale: 1, Boost: 1, Sensitivity: 1, Factors: factors}
}

// additive cannot move a weight of zero by a factor, so the others carry its share of the variance.
func additive(rng *rand.Rand, weights []float32, patterns int, v float64) *damage.Lesion {
	movable := 0.0
	for _, weight := range weights {
		movable += indicator(weight != 0)
	}
	factors, deviation := make([]float64, len(weights)), math.Sqrt(v*float64(patterns*len(weights))/movable)
	for i, weight := range weights {
		if weight != 0 {
			factors[i] = 1 + deviation*rng.NormFloat64()/float64(weight)
		}
	}
	return &damage.Lesion{Scale: 1, Boost: 1, Sensitivity: 1, Factors: factors}
}

func meanUnder(t *testing.T, s studytest.Study, metric string, lesion noise, patterns int, v float64) float64 {
	t.Helper()
	arm, rng, sum := s.Arm(t), rand.New(rand.NewPCG(3, 3)), 0.0
	for i := range arm.Replicates {
		replicate := studytest.Open(t, arm, i)
		sum += replicate.Score(lesion(rng, replicate.Weights(0), patterns, v), nil)[metric]
	}
	return sum / float64(arm.Replicates)
}

func TestOneStepBitError(t *testing.T) {
	t.Parallel()
	const neurons, patterns = 500, 50
	// A threshold far below 1/N sends every tie to −1, so that ties count half.
	oneStep := studytest.Study{Text: `
replicates: 200
model: {kind: hopfield, update: sync, sweeps: 1, threshold: 0.0001}
task: {patterns: {random: 50, size: 500}, cues: {flip: 0}}`}
	check := func(what string, overlap, v float64) {
		want := math.Erfc(math.Sqrt((neurons-1)/(2*(patterns-1+patterns*v)))) / 2
		expect.Near(t, fmt.Sprintf("%s, v = %.3g", what, v), (1-overlap)/2, want, want/10)
	}
	pruned := studytest.Means(oneStep.With("damage={kind: prune, levels: [0.25, 0.5]}").Run(t), "overlap")
	for i, d := range []float64{0, 0.25, 0.5} {
		check("pruning", pruned[i], d/(1-d))
	}
	for _, v := range []float64{0.25, 1} {
		check("multiplicative noise", meanUnder(t, oneStep, "overlap", multiplicative, patterns, v), v)
	}
	check("additive noise", meanUnder(t, oneStep, "overlap", additive, patterns, 1), 1)

	scrambled := studytest.Means(oneStep.With("replicates=50", "damage={kind: scramble, steps: 8, levels: 0.5}").Run(t), "overlap")[1]
	check("eight steps of scrambling", scrambled, math.Pow(1+0.2911*0.5*0.5, 8)-1)
}

func TestDilutionEqualsNoise(t *testing.T) {
	t.Parallel()
	for patterns, want := range map[int][]float64{90: {0.94, 0.94, 0.91}, 110: {0.41, 0.42, 0.35}} {
		var got []float64
		for _, lesion := range []noise{dilution, multiplicative, additive} {
			got = append(got, meanUnder(t, atLoad(float64(patterns)/1000), "response", lesion, patterns, 1))
		}
		expect.AllNear(t, fmt.Sprintf("%d patterns under pruning, multiplicative and additive noise", patterns), got, want, retrievalTolerance)
	}
}

func meanFieldCapacity(v float64) float64 {
	capacity := 0.0
	for y := 0.01; y < 5; y += 0.001 {
		c := 2 * y * math.Exp(-y*y) / (math.SqrtPi * math.Erf(y))
		capacity = max(capacity, math.Erf(y)*math.Erf(y)/(2*y*y*(1/((1-c)*(1-c))+v)))
	}
	return capacity
}

// At 1,000 neurons half the patterns are lost about a fifth above the capacity of an infinite
// network, so the test brackets that point.
func TestPrunedCapacityFollowsMeanFieldTheory(t *testing.T) {
	t.Parallel()
	for d, published := range map[float64]float64{0: 0.1379, 0.25: 0.1137, 0.5: 0.0865, 0.75: 0.0537} {
		capacity := meanFieldCapacity(d / (1 - d))
		expect.Near(t, fmt.Sprint("capacity at pruning ", d), capacity, published, 0.00005)
		retrieved := func(load float64) float64 {
			s := atLoad(load).With("replicates=10")
			if d > 0 {
				s = s.With(fmt.Sprintf("damage={kind: prune, levels: %g}", d))
			}
			means := studytest.Means(s.Run(t), "response")
			return means[len(means)-1]
		}
		at, above := retrieved(capacity), retrieved(1.5*capacity)
		if t.Logf("pruning %g retrieves %.2f at capacity and %.2f at 1.5 times that", d, at, above); at <= 0.5 || above >= 0.5 {
			t.Errorf("pruning %g: retrieval does not cross a half between those loads", d)
		}
	}
}

// countFlips replays the package's flips, and counts those that do not lower the energy. A sweep
// visits each neuron once, so its order and the states around it give every flip.
func countFlips(t *testing.T, threshold float64, directed bool) (flips, violations int) {
	t.Helper()
	const neurons, sweeps = 36, 12
	limits := make([]int, sweeps)
	for i := range limits {
		limits[i] = i + 1
	}
	for seed := range uint64(200) {
		plan := studytest.Study{Text: fmt.Sprintf(`
seed: %d
model: {kind: hopfield, threshold: %g}
task: {patterns: {random: 5, size: 36}, cues: {flip: 0.25}}
damage: {kind: prune, directed: %t, levels: 0.5}
sweep: {model.sweeps: %s}`, seed, threshold, directed, yamlList(limits))}.Plan(t)
		source := random.Replicate(seed, 0).Part(0)
		course := damage.NewCourse(&plan.Arms[0].Damage[0], plan.Arms[0].Profile.Layout)
		course.Start(damage.Subject{Source: source})
		lesion, orders := course.At(0.5), hopfield.UpdateOrders(source, neurons)
		var states [][]float64
		var r *reference
		for sweep, arm := range plan.Arms {
			replicate := studytest.Open(t, arm, 0)
			replicate.Score(lesion, nil)
			shown := replicate.Exhibit()
			if sweep == 0 {
				var patterns [][]float64
				for _, recall := range shown {
					patterns, states = append(patterns, stateOf(recall.Stored)), append(states, stateOf(recall.Cue))
				}
				r = newReference(hebbWeights(patterns), lesion, 0, threshold)
			}
			for cue, state := range states {
				after := stateOf(shown[cue].Recalled)
				for _, i := range orders(sweep) {
					if state[i] != after[i] {
						before := r.energy(state)
						state[i] = after[i]
						flips, violations = flips+1, violations+int(indicator(r.energy(state) > before-tie))
					}
				}
			}
		}
	}
	t.Logf("threshold %g, directed %t: %d of %d flips did not lower the energy", threshold, directed, violations, flips)
	return flips, violations
}

func TestEnergyFallsAtEveryFlip(t *testing.T) {
	t.Parallel()
	for _, threshold := range []float64{0, 0.1} {
		if flips, violations := countFlips(t, threshold, false); flips < 5000 || violations > 0 {
			t.Errorf("threshold %g: want thousands of flips, and every one to lower the energy", threshold)
		}
	}
	if flips, violations := countFlips(t, 0, true); violations*20 < flips {
		t.Error("directed pruning should break the rule in many flips")
	}
}

func TestDecayActsOnlyThroughThresholdAndTemperature(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ gain, threshold, temperature float64 }{
		{0.7, 0, 0}, {1e-12, 0, 0}, {1e-300, 0, 0}, {0.5, 0.25, 0}, {0.25, 0, 0.125}, {0.5, -0.125, 0.25},
	} {
		for _, rule := range ruleNames {
			for _, update := range []string{"async", "sync"} {
				run := func(gain, threshold, temperature float64) []any {
					replicate := studytest.Open(t, studytest.Study{Text: fmt.Sprintf(`
model: {kind: hopfield, rule: %s, update: %s, threshold: %g, temperature: %g, sweeps: 10}
task: {patterns: {random: 6, size: 36}, cues: {count: 120, flip: 0.3}}`, rule, update, threshold, temperature)}.Arm(t), 0)
					return []any{replicate.Score(&damage.Lesion{Scale: gain, Boost: 1, Sensitivity: 1}, nil), replicate.Exhibit()}
				}
				decayed, rescaled := run(c.gain, c.threshold, c.temperature), run(1, c.threshold/c.gain, c.temperature/c.gain)
				if !reflect.DeepEqual(decayed, rescaled) {
					t.Errorf("%s, %s, %+v: decay gives %v, but dividing θ and T by the gain gives %v", rule, update, c, decayed[0], rescaled[0])
				}
			}
		}
	}
}

func TestDecayUnderAThreshold(t *testing.T) {
	t.Parallel()
	findings := studytest.Study{Text: `
replicates: 200
model: {kind: hopfield, threshold: 0.4}
task: {patterns: {random: 10, size: 500}, cues: {flip: 0.1}, match: overlap}
damage: {kind: decay, levels: [0.8, 0.7, 0.6]}`}.Run(t)
	expect.AllNear(t, "retrieved", studytest.Means(findings, "response"), []float64{1, 0.99, 0.60, 0.04}, retrievalTolerance)
}

func TestDecayAtATemperature(t *testing.T) {
	t.Parallel()
	var want []float64
	for _, gain := range []float64{1, 0.75, 0.6, 0.3} {
		overlap := 1.0
		for range 1000 {
			overlap = math.Tanh(gain * overlap / 0.5)
		}
		want = append(want, overlap)
	}
	for _, update := range []string{"async", "sync"} {
		findings := studytest.Study{Text: `
replicates: 100
model: {kind: hopfield, temperature: 0.5, sweeps: 40, update: ` + update + `}
task: {patterns: {random: 1, size: 500}, cues: {flip: 0}}
damage: {kind: decay, levels: [0.75, 0.6, 0.3]}`}.Run(t)
		expect.AllNear(t, update+" overlap", studytest.Means(findings, "overlap"), want, 0.04)
	}
}

func TestOneHotStepFollowsTheTanhRule(t *testing.T) {
	t.Parallel()
	const threshold, temperature, draws = 0.3, 0.8, 2000
	rng := rand.New(rand.NewPCG(4, 4))
	// Mostly +1, so that the sign of the threshold shows in the overlap.
	pattern := flipped(rng, slices.Repeat([]float64{1}, 50), 10)
	lesion := &damage.Lesion{Scale: 0.9, Boost: 1, Sensitivity: 1, Cut: []uint32{0, 5, 700}, Lost: []uint32{3, 4, 20, 21, 49}}
	for _, rule := range ruleNames {
		s := newScenario(rng, append([][]float64{pattern}, randomPatterns(rng, 3, 50)...))
		s.rule, s.threshold, s.sweeps = rule, threshold, 1
		s.cues, s.cueLabels = slices.Repeat([][]float64{flipped(rng, pattern, 8)}, draws), slices.Repeat(s.labels[:1], draws)
		r, want := newReference(rules[rule](s.patterns), lesion, 0, threshold), 0.0
		survivors := float64(len(pattern) - len(lesion.Lost))
		for i, sign := range r.surviving(pattern) {
			want += sign * math.Tanh(r.field(i, r.surviving(s.cues[0]))/temperature) / survivors
		}
		got := studytest.Open(t, s.study().With(fmt.Sprint("model.temperature=", temperature)).Arm(t), 0).Score(lesion, nil)
		expect.Near(t, rule, got["overlap"], want, 4/math.Sqrt(draws*survivors))
	}
}
