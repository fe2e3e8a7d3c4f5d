package report_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/results"
)

func highlights(f *results.Findings) string { return strings.Join(report.Highlights(f), "\n") }

func interval(estimate, low, high float64) results.Interval {
	return results.Interval{Estimate: &estimate, Low: &low, High: &high}
}

func TestHighlightsGiveDamageRepairAndControl(t *testing.T) {
	want := "Response rate is 93.0% when healthy. At prune 0.5 it is 53.0%, a fall of 40.0 points (95% interval 37.9 to 42.1). " +
		"ED50 is not reached.\n" +
		"With retrain, prune 0.5 gives 75.5%, a rise of 22.5 points (95% interval 20.4 to 24.6). " +
		"The undamaged control with this repair gives 95.5%, a rise of 2.5 points (95% interval 0.4 to 4.6)."
	if got := highlights(single().findings()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestChangesClaimNoMoreThanTheirIntervals(t *testing.T) {
	for want, change := range map[string]results.Interval{
		"53.0%, no clear change (−1.0 points, 95% interval −3.0 to +1.0).": interval(-0.01, -0.03, 0.01),
		"53.0%, no clear change (−1.0 points, 95% interval −2.0 to 0.0).":  interval(-0.01, -0.02, 0),
		"53.0%, no change.": interval(0, 0, 0),
		"53.0%, a rise of 0.02 points (95% interval 0.003 to 0.04).": interval(0.0002, 0.00003, 0.0004),
		"53.0%, a difference of −1.0 points.":                        {Estimate: new(-0.01)},
	} {
		f := single().findings()
		for i := range f.Differences {
			f.Differences[i].Interval = change
		}
		wantAll(t, highlights(f), want)
	}
}

func TestED50SaysWhatLiesBeyondTheLevels(t *testing.T) {
	for want, ed50 := range map[string]results.Interval{
		"ED50 is 0.412 (0.400 to 0.430).":            interval(0.41234, 0.4, 0.43),
		"ED50 is 0.490 (0.470 to beyond 0.5).":       {Estimate: new(0.49), Low: new(0.47)},
		"ED50 is not reached (0.480 to beyond 0.5).": {Low: new(0.48)},
		"ED50 is 0.150 (before 0.1 to 0.200).":       {Estimate: new(0.15), High: new(0.2)},
	} {
		f := single().findings()
		for i := range f.ED50 {
			f.ED50[i].Interval = ed50
		}
		wantAll(t, highlights(f), want)
	}
	downwards := single()
	downwards.damage = []results.Damage{decay}
	f := downwards.findings()
	for i := range f.ED50 {
		f.ED50[i].Interval = results.Interval{Estimate: new(0.7), High: new(0.8)}
	}
	wantAll(t, highlights(f), "ED50 is 0.700 (0.800 to beyond 0.6).")
	f = single().findings()
	f.Variants[0].Metrics[1].Chance = new(0.95)
	wantAll(t, highlights(f), "ED50 is undefined (healthy is no better than chance).")
}

func TestHighlightsOfEachShape(t *testing.T) {
	all := shapes()
	for name, want := range map[string][]string{
		"no-damage":     {"Response rate when healthy is 93.0% (91.2 to 94.8).", "With retrain and no damage it is 95.5%"},
		"one-replicate": {"one replicate have no intervals"},
		"hostile":       {"is not reproduced: ", "matches none of its 3 figures", "With fewer than 40 replicates this test is rough."},
		"three-damages": {"At decay 0.6 it is 53.0%"},
		"many-variants": {
			"runs from 48.9% (model.rule=storkey,task.stored=[2,27]) to 93.0% (model.rule=hebb,task.stored=[2,3]).",
			"a fall in 50 variants (−40.0 points). ED50 is reached in 49 of 50, at 0.250.",
			"a rise in 50 variants (+22.5 to +44.5 points). The undamaged control with this repair gives 73.4% to 95.5%.",
		},
		"usual": {
			"model.rule=storkey: Response rate is 78.0% when healthy.",
			"Net-1 is not reproduced: the closest variant, model.rule=hebb, matches only 1 of its 2 figures and misses by up to 6.2 points.",
			"Net-2 (2 figures) is reproduced by model.rule=storkey.",
		},
	} {
		t.Run(name, func(t *testing.T) { wantAll(t, highlights(all[name]), want...) })
	}
}

func TestHighlightsAreShortAndSafeForATerminal(t *testing.T) {
	for name, f := range shapes() {
		lines := report.Highlights(f)
		if len(lines) == 0 || len(lines) > 11 {
			t.Errorf("%s has %d highlights", name, len(lines))
		}
		for _, line := range lines {
			if len([]rune(line)) > 600 || strings.ContainsFunc(line, unicode.IsControl) {
				t.Errorf("%s has the highlight %q", name, line)
			}
		}
	}
}

func TestOtherScoresAreGivenWhenAnUndamagedSweepTiesOnItsHeadline(t *testing.T) {
	for second, ties := range map[float64]bool{0.9: true, 0.8: false} {
		b := newBuilder()
		b.network("a", 0.9, 0, nil)
		b.network("b", second, 0, nil)
		b.Summary[len(b.Summary)-1].Interval = around(0.4, 0.01)
		if got := highlights(b.Findings); strings.Contains(got, "Error is 0.400") != ties {
			t.Errorf("with accuracies of 0.9 and %g:\n%s", second, got)
		}
	}
}
