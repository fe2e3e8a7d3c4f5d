package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/internal/recordingtest"
)

func (l lab) wantAtLeast(got outcome, variant, metric string, least float64) {
	l.Helper()
	if value := l.estimate(got, healthy(variant), metric); value < least {
		l.Errorf("%s of %s is %.3f, want at least %g", metric, variant, value, least)
	}
}

func TestReferenceAlzheimersCohortIsClassified(t *testing.T) {
	t.Parallel()
	study, l, means := referenceStudy(t, "alzheimers-eeg.yaml"), emptyLab(t), map[string]float64{}
	targets := []struct {
		variant, metric string
		least           float64
	}{{"main", "balanced_accuracy", 0.77}, {"main", "auc", 0.85}, {"baseline/spectra", "balanced_accuracy", 0.8}}
	for seed := 1; seed <= 3; seed++ {
		got := l.run(study, "--set", fmt.Sprint("seed=", seed), "--set", "replicates=4", "--set", "damage=[]", "--set", "task.split.permutations=0")
		for _, target := range targets {
			means[target.variant+target.metric] += l.estimate(got, healthy(target.variant), target.metric) / 3
		}
	}
	for _, target := range targets {
		if mean := means[target.variant+target.metric]; mean < target.least {
			t.Errorf("%s of %s averages %.3f, want at least %g", target.metric, target.variant, mean, target.least)
		}
	}
}

// Each of these questions has an answer whose interval lies wholly above chance.
func TestReferenceAlzheimersCohortAnswersOtherQuestions(t *testing.T) {
	t.Parallel()
	study, l, manifest := referenceStudy(t, "alzheimers-eeg.yaml"), emptyLab(t), "path,subject,Group\n"
	folder := recordingtest.Data(t, "labelled/ds004504-set")
	for _, line := range strings.Split(strings.TrimSpace(l.read(filepath.Join(folder, "participants.tsv"))), "\n")[1:] {
		cells := strings.Fields(line)
		manifest += fmt.Sprintf("%s,%s,%s\n", filepath.Join(folder, cells[0]+"_eeg_chunk_4.set"), cells[0], cells[3])
	}
	l.write("set.csv", manifest)
	for _, c := range []struct {
		set, variant, metric string
		chance               float64
	}{
		{"task.data.cohort=" + l.path("set.csv"), "main", "auc", 0.5},
		{"task.data.classes=[A, C, F]", "main", "balanced_accuracy", 1.0 / 3},
		{"task.data.target=MMSE", "main", "correlation", 0},
		{"task.data.covariates=[Age, Gender]", "baseline/spectra", "auc", 0.5},
	} {
		got, low := l.run(study, "--set", c.set, "--set", "replicates=3", "--set", "damage=[]", "--set", "task.split.permutations=0"), c.chance
		for _, row := range got.Summary {
			if row.Variant == c.variant && row.Metric == c.metric && row.Low != nil {
				low = *row.Low
			}
		}
		if low <= c.chance {
			t.Errorf("with %s, the interval of %s starts at %.3f", c.set, c.metric, low)
		}
		if strings.Contains(c.set, "covariates") { // women are commoner among the patients
			l.wantAtLeast(got, "baseline/covariates", "balanced_accuracy", 0.55)
		}
	}
}

const byRunStudy = `
replicates: 1
model: {kind: reservoir}
task: {kind: classify, data: {cohort: cohort.csv, label: event}, split: {leave_out: run, permutations: 0}}
`

func TestReferenceP300IsFoundInRunsLeftOut(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	runs, err := filepath.Glob(filepath.Join(recordingtest.Data(t, "labelled/muse-p300"), "*.csv"))
	l.must(err)
	l.write("cohort.csv", "path,subject\n"+strings.Join(runs, ",s1\n")+",s1\n")
	l.write("p300.yaml", byRunStudy)
	got := l.run("p300.yaml", "--set", `task.data.classes=["2", "1"]`)
	l.wantAtLeast(got, "baseline/stumps", "auc", 0.73)
}

func TestReferenceFacesAndHousesAreToldApartInRunsLeftOut(t *testing.T) {
	t.Parallel()
	l, folder := emptyLab(t), recordingtest.Data(t, "labelled/haxby/slice")
	l.write("cohort.csv", fmt.Sprintf("path,subject,events\n%s,s1,%s\n", filepath.Join(folder, "bold.nii.gz"), filepath.Join(folder, "attributes_literal.txt")))
	l.write("faces.yaml", byRunStudy)
	got := l.run("faces.yaml", "--set", "task.data.classes=[face, house]", "--set", "task.data.mask="+filepath.Join(folder, "mask.nii.gz"))
	l.wantAtLeast(got, "baseline/voxels", "balanced_accuracy", 0.95)
	l.wantAtLeast(got, "baseline/voxels", "auc", 0.95)
}
