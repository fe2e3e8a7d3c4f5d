package report_test

import (
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/results"
)

func verdict(f *results.Findings) string { return strings.Join(report.Verdict(f), "\n") }

// contested is a reservoir that is above chance by 45 points, and ahead of two baselines by these.
func contested(spectra, encoder float64) builder {
	b := newBuilder()
	b.network("main", 0.95, 0, nil).Kind = "reservoir"
	b.Reviews = []results.Review{{Variant: "main", Cases: 60, Units: 60, Unit: "subject"}}
	b.rival("main", "", around(0.45, 0.01), 0.001)
	for i, lead := range []float64{spectra, encoder} {
		name := []string{"baseline/spectra", "baseline/encoder"}[i]
		b.network(name, 0.95-lead, 0, nil).Baseline = true
		b.rival("main", name, around(lead, 0.02), 0.01)
	}
	return b
}

func TestVerdictGivesItsEvidence(t *testing.T) {
	f := classification()
	f.Reviews[0].Permutation = &results.Permutation{Observed: 0.95, Shuffles: 99, P: 0.01, Percentile95: 0.6, From: 0.4, To: 0.7, Counts: []int{50, 49}}
	want := `The model has not earned its place: it beats chance, but is worse than baseline/logistic.
Accuracy when healthy is 95.0% (94.0 to 96.0), cross-validated on 60 subjects.
Against chance (50.0%) it is better: +45.0 points (95% interval +44.0 to +46.0; Holm p 0.001).
With labels shuffled, 0 of 99 refitted validations scored as high (p 0.010; 95th percentile 60.0%).
Against baseline/logistic (97.0%) it is worse: −2.0 points (95% interval −3.0 to −1.0; Holm p 0.002).`
	if got := verdict(f); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	wantAll(t, pageOf(t, f), "<div class=\"findings\">\n<p><b>The model has not earned", "figures/shuffled.svg")
	if got := verdict(degeneration()); got != "" {
		t.Errorf("a study without cases has the verdict %q", got)
	}
}

func TestAPlaceIsEarnedOnlyByBeatingEveryRival(t *testing.T) {
	wantAll(t, verdict(contested(0.05, 0.05).Findings), "The spiking model earned its place", "No permutation test was run")
	wantAll(t, verdict(contested(0.01, 0.05).Findings), "has not earned its place: it beats chance, but is not shown to beat baseline/spectra.")
	wantAll(t, verdict(contested(0.01, -0.01).Findings), "is not shown to beat any baseline.")

	b := contested(0.05, 0.05)
	b.Differences[len(b.Differences)-1].PHolm = new(0.06)
	wantAll(t, verdict(b.Findings), "is not shown to beat baseline/encoder.", "(90.0%) it is not shown to differ: +5.0 points")
	b.Differences = b.Differences[:len(b.Differences)-1]
	wantAll(t, verdict(b.Findings), "has not earned", "there is no paired difference")
}

func TestAPermutationTestHasTheLastWordIfItIsLargeEnough(t *testing.T) {
	b := contested(0.05, 0.05)
	b.Reviews[0].Permutation = &results.Permutation{Shuffles: 19, AsHigh: 1, P: 0.1}
	wantAll(t, verdict(b.Findings), "has not earned its place: it is not shown to beat chance.")
	b.Reviews[0].Permutation = &results.Permutation{Shuffles: 19, P: 0.05}
	wantAll(t, verdict(b.Findings), "model earned its place")
	b.Reviews[0].Permutation = &results.Permutation{Shuffles: 9, P: 0.1}
	wantAll(t, verdict(b.Findings), "model earned its place", "too few for p to reach 0.05")
}

func TestTooFewUnitsDecideNothing(t *testing.T) {
	b := contested(0.05, -0.05)
	b.Reviews[0].Units = 5
	wantAll(t, verdict(b.Findings), "it is not shown to beat chance.", "With only 5 subjects to resample")
	b.Reviews[0].Permutation = &results.Permutation{Shuffles: 99, P: 0.01}
	wantAll(t, verdict(b.Findings), "it beats chance, but is not shown to beat any baseline.")
}

func TestVerdictSaysWhomItIsOf(t *testing.T) {
	b := contested(0.05, 0.05)
	b.Reviews[0].Scope = results.External
	wantAll(t, verdict(b.Findings), "on an external cohort of 60 subjects")
	b.Reviews[0] = results.Review{Variant: "main", Scope: results.WithinSubject, Cases: 900, Units: 6, Unit: "run"}
	wantAll(t, verdict(b.Findings), "on 900 cases from 6 runs.", "tells nothing of new people")
}

func TestVerdictCountsASweep(t *testing.T) {
	b := contested(0.05, 0.05)
	b.network("small", 0.7, 0, nil)
	b.Reviews = append(b.Reviews, results.Review{Variant: "small", Units: 60})
	b.rival("small", "", around(0.2, 0.02), 0.001)
	b.rival("small", "baseline/spectra", around(-0.2, 0.02), 0.001)
	wantAll(t, verdict(b.Findings), "Of 2 variants, 2 beat chance, 1 also beat every baseline, and 1 did worse than a baseline.",
		"The highest-scoring variant, main, earned its place")
}
