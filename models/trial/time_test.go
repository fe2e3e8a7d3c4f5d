package trial_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/results"
)

var timed = probe.With("replicates=60", "repair=[]", "damage={kind: scramble, levels: 0.5}")

func fingerprints(output *studytest.Output) []results.Trace {
	return slices.DeleteFunc(output.Traces, func(trace results.Trace) bool { return trace.Metric != "fingerprint" })
}

func TestRunToFailureEndsAtTheFirstErrorPastTheLimit(t *testing.T) {
	whole := fingerprints(timed.With("damage.steps=6").Tabulate(t))
	output := timed.With("damage.steps=6", "damage.until_error=0.8").Tabulate(t)
	taus, traces := output.Series[len(output.Series)-1], fingerprints(output)
	lastMean, atOnce, censored := 0.0, 0, 0
	for replicate, trace := range whole {
		tau := slices.IndexFunc(trace.Values, func(score float64) bool { return 1-score > 0.8 })
		survives := tau < 0
		if survives {
			tau, censored = 6, censored+1
		} else if tau == 0 {
			atOnce++
		}
		if taus.Values[replicate] != float64(tau) || taus.Censored[replicate] != survives {
			t.Errorf("replicate %d: τ is %g, censored %t; want %d, %t", replicate, taus.Values[replicate], taus.Censored[replicate], tau, survives)
		}
		if got := traces[replicate]; !slices.Equal(got.Steps, trace.Steps[:tau+1]) || !slices.Equal(got.Values, trace.Values[:tau+1]) {
			t.Errorf("replicate %d: got %v, want %v up to step %d", replicate, got, trace, tau)
		}
		lastMean += trace.Values[tau] / 60
	}
	if survival := output.Survival[0]; atOnce == 0 || censored == 0 || survival.Censored != censored || survival.N != 60 || survival.Limit != 6 {
		t.Errorf("%d failed at once and %d never, but the findings have %+v", atOnce, censored, survival)
	}
	expect.Near(t, "survival after step 0", *output.Survival[0].Points[0].Estimate, 1-float64(atOnce)/60, 1e-12)
	expect.Near(t, "the end of the mean curve", *output.Curves[0].Points[6].Estimate, lastMean, 1e-12)
}

func TestFailureBetweenSamplesEndsItsTrace(t *testing.T) {
	output := timed.With("damage.steps=2000", "damage.until_error=0.99").Tabulate(t)
	between := 0
	for replicate, trace := range fingerprints(output) {
		last, tau := len(trace.Steps)-1, int(output.Values(results.Tau)[0][replicate])
		if failure := slices.IndexFunc(trace.Values, func(score float64) bool { return score < 0.01 }); failure != last || trace.Steps[last] != tau {
			t.Errorf("replicate %d fails at step %d, but its trace is %v", replicate, tau, trace)
		}
		if !slices.Equal(trace.Steps[:last], output.Curves[0].Steps[:last]) {
			t.Errorf("replicate %d was sampled at %v", replicate, trace.Steps)
		}
		if output.Curves[0].Steps[last] != tau {
			between++
		}
	}
	if between == 0 {
		t.Error("no run failed between samples")
	}
}

func TestTraceRunsFromHealthToTheFinalScore(t *testing.T) {
	for steps, samples := range map[string]int{"2": 3, "100": 101, "101": 101, "257": 101} {
		output := hopfield.With("replicates=3", "repair=[]", "damage={kind: scramble, levels: 0.3, steps: "+steps+"}").Tabulate(t)
		if len(output.Traces) != 3*3 {
			t.Fatalf("%d traces, want three metrics of three replicates", len(output.Traces))
		}
		for _, trace := range output.Traces {
			scores, last := output.Values(trace.Metric), len(trace.Steps)-1
			if last+1 != samples || trace.Steps[0] != 0 || trace.Steps[last] != output.Plan.Arms[0].Damage[0].Steps {
				t.Fatalf("%s steps were sampled at %v", steps, trace.Steps)
			}
			if trace.Values[0] != scores[0][trace.Replicate] || trace.Values[last] != scores[1][trace.Replicate] {
				t.Errorf("%v does not join the healthy and final scores in %v", trace, scores)
			}
		}
	}
}

func TestRunThatNeverFailsIsCensoredAndKept(t *testing.T) {
	output := hopfield.With("repair=[]", "task={patterns: {random: 1, size: 40}}", "damage={kind: scramble, levels: 0.01, until_error: 0.5, steps: 150}").Tabulate(t)
	median, survival := output.Summary[len(output.Summary)-1], output.Survival[0]
	expect.AllNear(t, "median", studytest.Numbers(median.Interval), []float64{-1, -1, -1}, 0)
	if median.N != 11 || survival.Censored != 11 || survival.Limit != 150 || len(survival.Times) > 0 {
		t.Errorf("got %+v and %+v", median, survival)
	}
}

func TestErrorThatOnlyMeetsTheLimitIsNoFailure(t *testing.T) {
	s := hopfield.With("replicates=60", "repair=[]", "task={patterns: {random: 10, size: 70}}", "damage={kind: scramble, levels: 0.01, until_error: 0.3, steps: 1}")
	output, onTheLimit := s.Tabulate(t), 0
	for replicate, response := range output.Values("response")[0] {
		missed := math.Round(10 * (1 - response))
		if tau := output.Values(results.Tau)[0][replicate]; (tau == 0) != (missed > 3) {
			t.Errorf("a healthy response of %g gives τ = %g", response, tau)
		} else if missed == 3 {
			onTheLimit++
		}
	}
	if onTheLimit == 0 {
		t.Error("no replicate met the limit exactly")
	}
}
