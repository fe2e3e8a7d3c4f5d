package analysis_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

var probe = studytest.Study{Text: `
replicates: 12
model: {kind: probe}
task: {}
damage:
  - {kind: prune, levels: [0.25, 0.5]}
  - {kind: decay, levels: [0.5, 0.75]}
repair: [retrain, {kind: retrain, name: brief, epochs: 2}]`}

// analyse gives every metric of a condition the same score.
func analyse(t *testing.T, s studytest.Study, score func(names results.Condition, replicate int) float64) *results.Findings {
	t.Helper()
	return studytest.Analyse(t, s.Plan(t), func(_ *study.Arm, condition *study.Condition, values [][]float64) []results.Recall {
		for _, series := range values {
			for replicate := range series {
				series[replicate] = score(condition.Names, replicate)
			}
		}
		return nil
	})
}

func TestEachDifferenceHasTheRightControl(t *testing.T) {
	const first, paired = "seed=1,replicates=12,model.fault=false", "seed=1,replicates=12,model.fault=true"
	// A condition's offset identifies it, and the replicate's own term cancels only when paired.
	offsets := map[results.Condition]float64{}
	findings := analyse(t, probe.With("sweep={seed: [1, 2], replicates: [12, 9], model.fault: [false, true]}"), func(names results.Condition, replicate int) float64 {
		if offsets[names] == 0 {
			offsets[names] = float64(len(offsets) + 1)
		}
		return offsets[names] + float64(replicate*replicate)
	})
	type comparison struct {
		results.Condition
		metric string
		versus results.Versus
	}
	wanted := map[comparison]float64{}
	for names, offset := range offsets {
		undamaged, untreated, inFirst := names, names, names
		undamaged.Damage, undamaged.Level, untreated.Repair = results.None, 0, results.None
		if names.Variant == paired {
			inFirst.Variant = first
		}
		for versus, control := range map[results.Versus]results.Condition{
			results.VersusUndamaged: undamaged, results.VersusUntreated: untreated, results.VersusFirstVariant: inFirst,
		} {
			if control != names {
				wanted[comparison{names, "fingerprint", versus}] = offset - offsets[control]
				wanted[comparison{names, "odd", versus}] = offset - offsets[control]
			}
		}
	}
	if len(findings.Differences) != len(wanted) {
		t.Errorf("%d differences, want %d", len(findings.Differences), len(wanted))
	}
	for _, d := range findings.Differences {
		if want, known := wanted[comparison{d.Condition, d.Metric, d.Versus}]; !known || *d.Estimate != want || *d.Low != want || *d.High != want {
			t.Errorf("%v %s versus %s: got %g (%g to %g), want %g", d.Condition, d.Metric, d.Versus, *d.Estimate, *d.Low, *d.High, want)
		}
	}
}

func TestADifferenceOfSharesStaysWithinOne(t *testing.T) {
	findings := analyse(t, probe.With("replicates=3"), func(names results.Condition, replicate int) float64 {
		if names.Damage == results.None {
			return 1
		}
		return float64(replicate%2) / 2
	})
	least := 0.0
	for _, d := range findings.Differences {
		least = min(least, *d.Low)
	}
	if least != -1 {
		t.Errorf("the least bound is %g", least)
	}
}

func TestIntervalsStayWithinTheMetricsRange(t *testing.T) {
	for _, c := range []struct {
		metric             results.Metric
		negative, aboveOne bool
	}{
		{results.Metric{Name: "signed"}, true, true},
		{results.Metric{Name: "count", NonNegative: true}, false, true},
		{results.Metric{Name: "bounded", Bounded: true}, false, false},
	} {
		plan := probe.With("replicates=3").Plan(t)
		for _, condition := range plan.Arms[0].Conditions {
			condition.Shape.Metrics[2] = c.metric
		}
		findings := studytest.Analyse(t, plan, func(_ *study.Arm, _ *study.Condition, values [][]float64) []results.Recall {
			copy(values[2], []float64{0, 0.5, 1})
			return nil
		})
		row := findings.Summary[slices.IndexFunc(findings.Summary, func(s results.Summary) bool { return s.Metric == c.metric.Name })]
		if *row.Estimate != 0.5 || *row.Low < 0 != c.negative || *row.High > 1 != c.aboveOne {
			t.Errorf("%s is %g (%g to %g)", c.metric.Name, *row.Estimate, *row.Low, *row.High)
		}
	}
}

func TestHolmRunsWithinVariantMetricAndControl(t *testing.T) {
	findings := probe.With("sweep.seed=[1, 2]").Run(t)
	raw, corrected := map[string][]float64{}, map[string][]float64{}
	for _, d := range findings.Differences {
		group := fmt.Sprint(d.Variant, " ", d.Metric, " ", d.Versus)
		raw[group], corrected[group] = append(raw[group], *d.P), append(corrected[group], *d.PHolm)
	}
	if len(raw) != 2*2*2 {
		t.Errorf("%d groups", len(raw))
	}
	for group, p := range raw {
		expect.AllNear(t, group, corrected[group], stats.Holm(p), 0)
	}
}

func TestED50FollowsEachDamageAndRepair(t *testing.T) {
	// Each repair falls from its own healthy score to the chance of 0.2, at its own rate.
	healthy, slope := map[string]float64{results.None: 0.6, "retrain": 1, "brief": 0.8}, map[string]float64{results.None: 1, "retrain": 1, "brief": 0.1}
	findings := analyse(t, probe, func(names results.Condition, _ int) float64 {
		dose := names.Level
		if names.Damage == "decay" {
			dose = 1 - names.Level
		}
		return healthy[names.Repair] - slope[names.Repair]*dose
	})
	var got []string
	for _, row := range findings.ED50 {
		estimate := math.NaN()
		if row.Estimate != nil {
			estimate = *row.Estimate
		}
		got = append(got, fmt.Sprintf("%s %s %s %.6g", row.Metric, row.Damage, row.Repair, estimate))
	}
	want := []string{
		"fingerprint prune none 0.2", "fingerprint prune retrain 0.4", "fingerprint prune brief NaN",
		"fingerprint decay none 0.8", "fingerprint decay retrain 0.6", "fingerprint decay brief NaN",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestED50IsNotGuessedBelowTheLevelsOfCombinedDamage(t *testing.T) {
	s := probe.With("repair=[]", "damage={kind: prune, levels: [0.25, 0.5], with: {kind: neuron-loss, levels: 0.5}}")
	ed50s := func(mildest float64) []results.ED50 {
		return analyse(t, s, func(names results.Condition, replicate int) float64 {
			return map[float64]float64{0: 1, 0.25: mildest + float64(replicate%2)/5 - 0.1, 0.5: 0.2}[names.Level]
		}).ED50
	}
	if rows := ed50s(0.3); len(rows) > 0 {
		t.Errorf("losing neurons alone may have halved it, yet ED50 is %v", studytest.Numbers(rows[0].Interval))
	}
	expect.AllNear(t, "just past the mildest level", studytest.Numbers(ed50s(0.61)[0].Interval)[:2], []float64{0.25 + 0.25*0.01/0.41, -1}, 1e-12)
}

func TestOnlyBinaryMetricsGetWilsonIntervals(t *testing.T) {
	rows := analyse(t, probe.With("replicates=20"), func(results.Condition, int) float64 { return 0 }).Summary
	expect.AllNear(t, "upper bounds for 0 of 20", []float64{*rows[0].High, *rows[1].High, *rows[2].High}, []float64{0, 0.1611, 0}, 0.00005)
}

func TestSingleReplicateHasNoBoundsOrTests(t *testing.T) {
	findings := probe.With("replicates=1").Run(t)
	bounded := slices.ContainsFunc(findings.Summary, func(row results.Summary) bool { return row.Low != nil || row.High != nil })
	tested := slices.ContainsFunc(findings.Differences, func(d results.Difference) bool { return d.Low != nil || d.P != nil || d.PHolm != nil })
	if bounded || tested || len(findings.Differences) == 0 {
		t.Errorf("bounded %t, tested %t, %d differences", bounded, tested, len(findings.Differences))
	}
}

func TestPublishedFigureMeetsOnlyPlainUntreatedDamage(t *testing.T) {
	s := probe.With("damage=[{kind: prune, name: mine, levels: [0.25, 0.5]}, {kind: prune, order: weakest, levels: 0.5}, {kind: decay, levels: 0.5}]")
	for lowest, reproduced := range map[float64]bool{0.45: true, 0.51: false} {
		rows := analyse(t, s, func(_ results.Condition, replicate int) float64 { return lowest + float64(replicate)/100 }).Published
		if len(rows) != 1 || rows[0].RunLow != lowest || rows[0].Reproduced != reproduced {
			t.Errorf("runs from %g give %+v", lowest, rows)
		}
	}
}

func TestDigestSeesEveryValueAndName(t *testing.T) {
	digest := func(s studytest.Study, last float64) string {
		return analyse(t, s.With("replicates=2100"), func(names results.Condition, replicate int) float64 {
			if replicate == 2099 && names.Damage == "decay" {
				return last
			}
			return 0
		}).Digest
	}
	base := digest(probe, 0)
	if base != digest(probe.With("description=other"), 0) || base == digest(probe, 1e-300) || base == digest(probe.With("damage.0.name=cut"), 0) {
		t.Error("the digest should change with the trial rows, and only with them")
	}
}

func TestFailuresToLoadOrEmitAreReturned(t *testing.T) {
	failure := errors.New("no room")
	for _, errs := range [][2]error{{failure, nil}, {nil, failure}} {
		load := func(*study.Arm, *study.Condition) (trial.Trials, error) {
			return trial.Trials{Values: slices.Repeat([][]float64{make([]float64, 12)}, 3)}, errs[0]
		}
		if _, err := analysis.Analyse(probe.Plan(t), load, analysis.Rows{Series: func(results.Series) error { return errs[1] }}); !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
	}
}

func TestRetrainingIsNotSetAgainstTheFirstTraining(t *testing.T) {
	findings := studytest.Study{Text: `
replicates: 2
model: {kind: feedforward, epochs: 50, criterion: 0.05}
task: {kind: parity, bits: 2}
damage: [{kind: prune, levels: [0.2]}]
repair: [retrain]`}.Run(t)
	var controls []results.Versus
	for _, d := range findings.Differences {
		if d.Metric == "epochs" {
			controls = append(controls, d.Versus)
		}
	}
	if !slices.Equal(controls, []results.Versus{results.VersusUndamaged}) {
		t.Errorf("epochs are compared with %v", controls)
	}
}
