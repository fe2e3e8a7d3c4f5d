package trial_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

var probe = studytest.Study{Text: `
replicates: 11
model: {kind: probe}
task: {}
damage:
  - {kind: prune, levels: [0, 0.1, 0.3, 0.6]}
  - {kind: prune, order: weakest, directed: true, levels: [0.4, 0.8]}
  - {kind: neuron-loss, levels: [0.2, 0.5]}
  - {kind: scramble, steps: 3, levels: [0.3, 0.9]}
  - {kind: decay, levels: [0.8, 0.3]}
repair: {kind: retrain, epochs: 4}`}

var hopfield = probe.With("model={kind: hopfield, threshold: 0.05, sweeps: 6}", "task={patterns: {random: 6, size: 40}, stored: [3, 6], cues: {flip: 0.2}}")

var progressive = probe.With(`damage=[
  {kind: prune, levels: [0.2, 0.5]},
  {kind: neuron-loss, levels: [0.2, 0.5]},
  {kind: randomise, levels: [5, 40]},
  {kind: sensitivity, levels: [0.5, 2]},
  {kind: decay, steps: 4, levels: [0.9, 0.7], with: [{kind: prune, directed: true, levels: [0.3, 0.1]}, {kind: neuron-loss, levels: 0.1}]},
  {kind: scramble, until_error: 0.7, steps: 8, levels: 0.6},
  {kind: ageing, sigma: 0.1, onset: 1, steps: 3, levels: 0.2, with: {kind: randomise, levels: 9}}]`,
	`repair=[compensate, {kind: slow, from: 1, pace: 0.5}, {kind: retrain, frozen: true, epochs: 2},
  {kind: protect, share: 0.3}, {kind: protect, share: 0.3, by: single-lesion, elements: neurons}]`)

var progressiveHopfield = progressive.With("replicates=8", "model={kind: hopfield, threshold: 0.1, temperature: 0.1, sweeps: 2}",
	"task={patterns: {random: 4, size: 20}, stored: [2, 4], cues: {flip: 0.1}}")

var taught = progressiveHopfield.With(`repair=[{kind: retrain, rule: storkey}, {kind: retrain, rule: pseudo-inverse, frozen: true},
  {kind: rehearse, memories: [1]}, {kind: limit-load, keep: 3}]`)

var studies = map[string]studytest.Study{
	"time and treatments in batches":   progressive,
	"time and treatments":              progressiveHopfield,
	"treatments without a temperature": progressiveHopfield.With("model.temperature=0", "model.rule=storkey", "damage.3={kind: decay, levels: 0.5}"),
	"teaching":                         taught,
	"teaching the same patterns":       taught.With("task={patterns: letters, stored: [2, 4]}", "repair.2.memories=[a]", "model.diagonal=true"),
	"batches of several networks":      probe,
	"random patterns":                  hopfield,
	"one shared checkpoint":            hopfield.With("task={patterns: letters}", "model.diagonal=true"),
	"synchronous Storkey":              hopfield.With("model.rule=storkey", "model.update=sync"),
	"temperature":                      hopfield.With("model.temperature=0.2"),
	"learning in checkpoints":          hopfield.With("model.rule=pseudo-inverse", "task.patterns={random: 32, size: 70}", "task.stored=[8, 32]"),
}

func run(t *testing.T, arm *study.Arm, replicates family.Span, jobs ...trial.Job) []trial.Outcome {
	t.Helper()
	outcomes, err := trial.Run(t.Context(), studytest.Train(t, arm, replicates), jobs)
	expect.Must(t, err)
	return outcomes
}

// alone runs each replicate of a condition in a workspace of its own.
func alone(t *testing.T, arm *study.Arm, condition trial.Condition) trial.Outcome {
	t.Helper()
	outcome := run(t, arm, family.Span{End: 1}, trial.Job{Condition: condition})[0]
	for i := 1; i < arm.Replicates; i++ {
		next := run(t, arm, family.Span{First: i, End: i + 1}, trial.Job{Condition: condition, From: i})[0]
		outcome.Records.Data = append(outcome.Records.Data, next.Records.Data...)
	}
	return outcome
}

func TestResultsIgnoreBlockingOrderAndOtherConditions(t *testing.T) {
	for name, s := range studies {
		t.Run(name, func(t *testing.T) {
			arm, rng := s.Arm(t), rand.New(rand.NewPCG(1, 1))
			wanted := map[trial.Condition]trial.Outcome{}
			for _, condition := range arm.Conditions {
				wanted[condition.Condition] = alone(t, arm, condition.Condition)
			}
			for round := range 24 {
				span := family.Span{First: rng.IntN(4), End: arm.Replicates - rng.IntN(4)}
				var jobs []trial.Job
				for _, condition := range arm.Conditions {
					// Leaving out the repairs lets one level deepen the last.
					if rng.IntN(4) > 0 && (condition.Repair == nil || round%3 == 0) {
						jobs = append(jobs, trial.Job{Condition: condition.Condition, From: span.First + rng.IntN(2)*rng.IntN(span.Len())})
					}
				}
				if round%2 == 0 {
					rng.Shuffle(len(jobs), func(a, b int) { jobs[a], jobs[b] = jobs[b], jobs[a] })
				}
				for j, got := range run(t, arm, span, jobs...) {
					job, want := jobs[j], wanted[jobs[j].Condition]
					if want.Records = want.Records.Slice(job.From, span.End); job.From > 0 {
						want.Examples = trial.Examples{}
					}
					if !reflect.DeepEqual(got, want) {
						t.Fatalf("round %d: %+v at %g with repair %v, from replicate %d of %v, differs from running alone", round, job.Damage, job.Level, job.Repair, job.From, span)
					}
				}
			}
		})
	}
}

func TestSeedsAndReplicatesDrawTheirOwnLesions(t *testing.T) {
	// The letters are fixed and these cues are the letters, so only the lesion is left to chance.
	fixed := hopfield.With("task={patterns: letters, cues: {flip: 0}}", "model.update=sync", "damage={kind: prune, levels: 0.8}", "repair=[]")
	scores := func(seed string) family.Records {
		arm := fixed.With("seed=" + seed).Arm(t)
		return alone(t, arm, arm.Conditions[1].Condition).Records
	}
	if one, two := scores("1"), scores("2"); bytes.Equal(one.Data, two.Data) || bytes.Equal(one.Slice(0, 10).Data, one.Slice(1, 11).Data) {
		t.Error("two seeds, or all replicates, gave the same scores")
	}
}

func TestScoreThatIsNoNumberIsAnError(t *testing.T) {
	_, err := trial.Run(t.Context(), studytest.Train(t, probe.With("model.fault=true").Arm(t), family.Span{First: 2, End: 4}), []trial.Job{{From: 2}})
	expect.Refused(t, err, "NaN for fingerprint in replicate 2")
}

func TestCancelledRunStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, s := range studies {
		if _, err := trial.Run(ctx, studytest.Train(t, s.Arm(t), family.Span{End: 2}), []trial.Job{{}}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
