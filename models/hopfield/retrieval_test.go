package hopfield_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/hopfield"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/trial"
)

// scenario is a study whose patterns and cues the test knows, so that the reference can run it too.
type scenario struct {
	rule, update, match   string
	diagonal              bool
	threshold, minOverlap float64
	sweeps                int
	patterns, cues        [][]float64
	labels, cueLabels     []string
	loads                 []int
	damage, repair        string
}

func newScenario(rng *rand.Rand, patterns [][]float64) scenario {
	s := scenario{rule: "hebb", update: "sync", match: "exact", sweeps: 100, patterns: patterns, loads: []int{len(patterns)}}
	for p := range patterns {
		s.labels = append(s.labels, fmt.Sprint("p", p))
	}
	neurons := len(patterns[0])
	for p := range min(len(patterns), 8) {
		for range 1 + rng.IntN(3) {
			s.cues, s.cueLabels = append(s.cues, flipped(rng, patterns[p], rng.IntN(neurons/2+1))), append(s.cueLabels, s.labels[p])
		}
	}
	s.cues, s.cueLabels = append(s.cues, randomPatterns(rng, 1, neurons)...), append(s.cueLabels, s.labels[0])
	return s
}

func yamlList(numbers []int) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ") }

func (s scenario) study() studytest.Study {
	text := fmt.Sprintf(`
replicates: 2
model: {kind: hopfield, rule: %s, update: %s, diagonal: %t, threshold: %g, sweeps: %d}
damage: [%s]
repair: [%s]
task:
  patterns: {file: patterns}
  cues: {file: cues}
  stored: %s
  match: %s
`, s.rule, s.update, s.diagonal, s.threshold, s.sweeps, s.damage, s.repair, yamlList(s.loads), s.match)
	if s.match == "overlap" {
		text += fmt.Sprintf("  min_overlap: %g\n", s.minOverlap)
	}
	return studytest.Study{Text: text, Tables: map[string]*dataset.Table{
		"patterns": studytest.Table(s.labels, s.patterns...), "cues": studytest.Table(s.cueLabels, s.cues...),
	}}
}

// expectation is what the reference makes of one replicate in one condition.
type expectation struct {
	scores    map[string]float64
	closeCall bool
	// agrees reports whether the network of the heaviest load gives this very recall.
	agrees func(results.Recall) bool
}

func (s scenario) expect(condition trial.Condition, layout damage.Layout, subjects damage.Subjects, replicate random.Source, healthy []weights) expectation {
	e := expectation{scores: map[string]float64{}}
	for network, load := range s.loads {
		source, patterns, neurons := replicate.Part(network), s.patterns[:load], len(s.patterns[0])
		lesion, self := damage.None(), 0.0
		if condition.Damage != nil {
			course := damage.NewCourse(condition.Damage, layout)
			course.Start(damage.Subject{Among: subjects, Network: network, Source: source})
			lesion = course.At(condition.Level)
		}
		if s.diagonal {
			self = float64(load) / float64(neurons)
		}
		r := newReference(healthy[network], lesion, self, s.threshold)
		if condition.Repair != nil {
			r.retrain(patterns, condition.Repair.Epochs)
		}
		var orders func(int) []uint32
		if s.update == "async" {
			orders = hopfield.UpdateOrders(source, neurons)
		}
		run := func(cue []float64, label string) (final []float64, stop string, recovered bool, overlap float64) {
			final, stop = r.retrieve(cue, s.sweeps, orders)
			recovered, overlap = r.judge(final, label, patterns, s.labels, s.match, s.minOverlap)
			return final, stop, recovered, overlap
		}
		values := map[string][]float64{}
		for p, pattern := range patterns {
			_, _, recovered, _ := run(pattern, s.labels[p])
			values["recall"] = append(values["recall"], indicator(recovered))
		}
		for c, cue := range s.cues {
			if slices.Contains(s.labels[:load], s.cueLabels[c]) {
				_, stop, recovered, overlap := run(cue, s.cueLabels[c])
				for metric, value := range map[string]float64{
					"response": indicator(recovered), "overlap": overlap, "settled": indicator(stop == "settled"), "cycled": indicator(stop == "cycled"),
				} {
					values[metric] = append(values[metric], value)
				}
			}
		}
		for metric, list := range values {
			e.scores[metric] += floats.Sum(list) / float64(len(list)*len(s.loads))
		}
		e.closeCall = e.closeCall || r.closeCall
		e.agrees = func(shown results.Recall) bool {
			final, _, recovered, _ := run(stateOf(shown.Cue), shown.Label)
			return slices.Equal(stateOf(shown.Recalled), final) && shown.Correct == recovered
		}
	}
	return e
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// tally counts comparisons, and the differences among them that rounding can explain.
type tally struct{ compared, excused, cycled, outOfSweeps int }

// compare runs all conditions on one workspace, as a block does, and the reference on each afresh.
func (s scenario) compare(t *testing.T, count *tally) {
	t.Helper()
	arm := s.study().Arm(t)
	var jobs []trial.Job
	for _, treated := range []bool{false, true} {
		for _, condition := range arm.Conditions {
			if (condition.Repair != nil) == treated {
				jobs = append(jobs, trial.Job{Condition: condition.Condition})
			}
		}
	}
	outcomes, err := trial.Run(t.Context(), studytest.Train(t, arm, family.Span{End: arm.Replicates}), jobs)
	expect.Must(t, err)
	var healthy []weights
	for _, load := range s.loads {
		healthy = append(healthy, rules[s.rule](s.patterns[:load]))
	}
	subjects := studytest.Open(t, arm, 0)
	for j, job := range jobs {
		for replicate := range arm.Replicates {
			want := s.expect(job.Condition, arm.Profile.Layout, subjects, random.Replicate(arm.Seed, replicate), healthy)
			count.compared++
			count.cycled += int(indicator(want.scores["cycled"] > 0))
			count.outOfSweeps += int(indicator(want.scores["settled"]+want.scores["cycled"] < 0.999))
			if difference := want.differenceFrom(trial.ShapeOf(&arm.Profile, job.Condition), outcomes[j], replicate); difference != "" && want.closeCall {
				count.excused++
			} else if difference != "" {
				t.Errorf("%d neurons, replicate %d, damage %+v at %g, repair %+v: %s%s",
					len(s.patterns[0]), replicate, job.Damage, job.Level, job.Repair, difference, s.study().Text)
				return
			}
		}
	}
}

func (e expectation) differenceFrom(shape trial.Shape, outcome trial.Outcome, replicate int) string {
	trials := trial.NewTrials(&shape, outcome.Records.Len())
	trials.Fill(0, outcome.Records)
	for m, metric := range shape.Metrics {
		got := trials.Values[m]
		if want := e.scores[metric.Name]; !(max(got[replicate]-want, want-got[replicate]) < 1e-12) {
			return fmt.Sprintf("%s is %g, want %g", metric.Name, got[replicate], want)
		}
	}
	if replicate == 0 && (len(outcome.Exhibit) == 0 || slices.ContainsFunc(outcome.Exhibit, func(shown results.Recall) bool { return !e.agrees(shown) })) {
		return "the exhibit shows another final state or verdict"
	}
	return ""
}

func (c tally) check(t *testing.T) {
	t.Helper()
	if t.Logf("%+v", c); c.excused*200 > c.compared {
		t.Errorf("%d of %d comparisons differ at close calls, which is more than rounding explains", c.excused, c.compared)
	}
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func drawScenario(rng *rand.Rand, rule string) scenario {
	neurons := pick(rng, 4, 5, 9, 16, 20, 36, 36, 63, 64, 65, 130)
	patterns := randomPatterns(rng, pick(rng, 1, 2, 3, 4, 6, 9), neurons)
	for p := 1; p < len(patterns); p++ {
		if rng.IntN(5) == 0 {
			patterns[p] = flipped(rng, patterns[0], pick(rng, 0, 1, neurons/4, neurons))
		}
	}
	s := newScenario(rng, patterns)
	s.rule, s.update, s.sweeps = rule, pick(rng, "sync", "async"), pick(rng, 1, 2, 3, 4, 30, 30)
	s.match, s.minOverlap = pick(rng, "exact", "overlap", "nearest"), pick(rng, 0.5, 0.75, 0.9, 1)
	// Thresholds that are multiples of 1/N tie with Hebb's fields.
	s.threshold = pick(rng, 0, 0, 0, 2/float64(neurons), -3/float64(neurons), 0.25, -0.1234, 900)
	s.diagonal = rule == "hebb" && rng.IntN(3) == 0
	if len(patterns) > 2 && rng.IntN(2) == 0 {
		s.loads = []int{1, 2, len(patterns)}
	}
	if len(patterns) > 2 && rng.IntN(4) == 0 {
		shared := s.labels[len(patterns)-1]
		s.labels[len(patterns)-1] = s.labels[0]
		for c := range s.cueLabels {
			s.cueLabels[c] = strings.Replace(s.cueLabels[c], shared, s.labels[0], 1)
		}
	}
	s.damage = fmt.Sprintf(`
  {kind: prune, order: %s, levels: [0.2, 0.6, 0.9, 1]},
  {kind: prune, order: %s, directed: true, levels: [0.3, 0.7]},
  {kind: neuron-loss, levels: [0.2, 0.8, 1]},
  {kind: scramble, steps: %d, levels: [0.3, 1]}`, pick(rng, "random", "weakest", "strongest"), pick(rng, "random", "weakest"), pick(rng, 1, 5))
	if s.threshold != 0 || s.diagonal {
		s.damage += ",\n  {kind: decay, levels: [0.5, 0.13]}"
	}
	if rng.IntN(2) == 0 {
		s.repair = fmt.Sprintf("{kind: retrain, epochs: %d}", pick(rng, 1, 3, 12))
	}
	return s
}

func TestRetrievalMatchesTheReference(t *testing.T) {
	for stream, rule := range ruleNames {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			var count tally
			for seed := range uint64(100) {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					drawScenario(rand.New(rand.NewPCG(seed, uint64(stream))), rule).compare(t, &count)
				})
			}
			if count.check(t); count.compared > 1000 && (count.cycled == 0 || count.outOfSweeps == 0) {
				t.Errorf("the scenarios miss a reason for stopping: %+v", count)
			}
		})
	}
}

func TestHeavyLoadsMatchTheReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	alike := func(count, neurons int) [][]float64 {
		patterns := randomPatterns(rng, 1, neurons)
		for len(patterns) < count {
			patterns = append(patterns, flipped(rng, patterns[0], rng.IntN(2)))
		}
		return patterns
	}
	const losses = "{kind: prune, levels: [0.3, 0.8]}, {kind: neuron-loss, levels: 0.4}"
	for _, c := range []struct {
		name, rule, damage string
		patterns           [][]float64
		threshold          float64
		sweeps             int
	}{
		{"Storkey from a checkpoint", "storkey", losses, randomPatterns(rng, 33, 90), 0, 20},
		{"pseudo-inverse from a checkpoint", "pseudo-inverse", losses, randomPatterns(rng, 40, 70), 0, 20},
		{"more patterns than neurons", "pseudo-inverse", losses, randomPatterns(rng, 40, 24), 0, 20},
		{"hundreds of retrievals", "hebb", "{kind: prune, levels: 0.5}", randomPatterns(rng, 270, 260), 0, 3},
		{"fields that just fit 16 bits", "hebb", losses, alike(62, 257), 61, 20},
		{"a threshold beyond 16 bits", "hebb", losses, alike(62, 257), -1000, 20},
		{"fields that overflow 16 bits", "hebb", losses, alike(130, 300), 1, 20},
		{"halved fields that just fit", "hebb", losses, alike(215, 300), 0, 20},
		{"halved fields that overflow", "hebb", losses, alike(230, 300), 0, 20},
		{"halved fields that tie", "hebb", "{kind: prune, levels: [0.5, 0.99]}, {kind: prune, directed: true, levels: 0.99}", randomPatterns(rng, 31, 530), 0, 4},
		{"too large to try 16 bits", "hebb", "{kind: prune, levels: 0.5}", randomPatterns(rng, 260, 1500), 0.01, 1},
	} {
		for _, update := range []string{"sync", "async"} {
			s := newScenario(rng, c.patterns)
			s.rule, s.update, s.damage, s.threshold, s.sweeps = c.rule, update, c.damage, c.threshold, c.sweeps
			t.Run(c.name+"/"+update, func(t *testing.T) {
				t.Parallel()
				var count tally
				s.compare(t, &count)
				count.check(t)
			})
		}
	}
}

func TestHalvedFieldsWithADiagonalMatchTheReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	s := newScenario(rng, randomPatterns(rng, 56, 300))
	s.diagonal, s.loads, s.sweeps = true, []int{55, 56}, 5
	s.damage = "{kind: prune, levels: [0.3, 0.8]}, {kind: neuron-loss, levels: 0.4}"
	var count tally
	s.compare(t, &count)
	count.check(t)
}

func TestZeroFieldKeepsTheState(t *testing.T) {
	for _, rule := range ruleNames {
		findings := studytest.Study{Text: `
model: {kind: hopfield, rule: ` + rule + `}
task: {patterns: {random: 3, size: 40}, cues: {pixels: 4}}
damage: {kind: prune, levels: 1}
sweep: {model.update: [async, sync]}
replicates: 3`}.Run(t)
		for metric, want := range map[string]float64{"recall": 1, "response": 0, "overlap": 0.8, "settled": 1} {
			means := studytest.Means(findings, metric)
			expect.AllNear(t, rule+" "+metric+" with no synapses", []float64{means[1], means[3]}, []float64{want, want}, 1e-12)
		}
	}
}

func TestInvertedPatternFails(t *testing.T) {
	findings := studytest.Study{Text: `
model: {kind: hopfield}
task: {patterns: {random: 2, size: 200}, cues: {flip: 1}}
sweep: {task.match: [exact, overlap, nearest]}
replicates: 3`}.Run(t)
	expect.AllNear(t, "overlap", studytest.Means(findings, "overlap"), []float64{-1, -1, -1}, 0)
	expect.AllNear(t, "response", studytest.Means(findings, "response"), []float64{0, 0, 0}, 0)
}
