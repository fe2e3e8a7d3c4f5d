package classical_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/study"
)

// onTable classifies by x0, which tells the classes apart well, x1, which does so less well, and x2, which is noise.
func onTable(set ...string) studytest.Study {
	var labels []string
	var rows [][]float64
	noise := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		class := float64(i % 2)
		labels = append(labels, fmt.Sprint(class))
		rows = append(rows, []float64{50 + 8*class + noise.NormFloat64(), 2*class + noise.NormFloat64(), noise.NormFloat64()})
	}
	return studytest.Study{
		Text: "{replicates: 2, model: {kind: classical}, task: {kind: classify, data: {table: t.csv, label: label}}}",
		Set:  set, Tables: map[string]*dataset.Table{"t.csv": studytest.Table(labels, rows...)},
	}
}

func TestACutFeatureTakesItsMeanUntilTheModelIsRefitted(t *testing.T) {
	for _, learner := range []string{"ridge", "logistic", "stumps"} {
		replicate, cut := studytest.Open(t, onTable("model.learner="+learner).Arm(t), 0), damage.None()
		healthy := replicate.Score(damage.None(), nil)
		if weights := replicate.Weights(0); healthy["auc"] < 0.99 || slices.Max(weights) != weights[0] {
			t.Errorf("%s scores %v with weights %v", learner, healthy, weights)
		}
		cut.Cut = []uint32{0}
		without := studytest.Open(t, onTable("model.learner="+learner, "task.data.ignore=[x0]").Arm(t), 0).Score(damage.None(), nil)
		frozen, refitted := replicate.Score(cut, nil), replicate.Score(cut, &repair.Entry{Kind: repair.Retrain})
		expect.Near(t, learner+" refitted", refitted["brier"], without["brier"], 1e-4)
		if frozen["brier"] <= refitted["brier"] {
			t.Errorf("%s scores %v frozen, and %v refitted", learner, frozen, refitted)
		}
		cut.Cut = []uint32{0, 1, 2}
		expect.Near(t, learner+" with nothing left", replicate.Score(cut, nil)["balanced_accuracy"], 0.5, 1e-9)
		expect.Near(t, learner+" afterwards", replicate.Score(damage.None(), nil)["brier"], healthy["brier"], 0)
	}
}

func TestOnlyTheHealthyModelIsPermuted(t *testing.T) {
	replicate, cut := studytest.Open(t, onTable("task.split.permutations=7").Arm(t), 0), damage.None()
	null := func(lesion *damage.Lesion) []float64 {
		replicate.Score(lesion, nil)
		return replicate.Networks.(family.Predictor).Predictions(0)[200*3:]
	}
	cut.Cut = []uint32{2}
	for range 2 {
		expect.AllNear(t, "shuffled labels", null(damage.None()), slices.Repeat([]float64{0.5}, 7), 0.15)
		expect.AllNear(t, "after damage", null(cut), make([]float64, 7), 0)
	}
}

func TestCovariatesAreRegressedOutOfAllButThemselves(t *testing.T) {
	findings := onTable("task.data.covariates=[x0]", "task.data.regress_out=true").Run(t)
	if auc := studytest.Means(findings, "auc"); len(auc) != 3 || auc[0] > 0.65 || auc[1] > 0.65 || auc[2] < 0.99 {
		t.Errorf("the model, baseline/logistic and baseline/covariates have AUC %v", auc)
	}
}

func TestBaselinesSuitTheRecordings(t *testing.T) {
	for _, c := range []struct {
		model   string
		cutting prepare.Cutting
		want    string
	}{
		{"{kind: reservoir}", prepare.Windows, "spectra band-power encoder covariates"},
		{"{kind: reservoir}", prepare.Epochs, "waveform stumps encoder covariates"},
		{"{kind: reservoir, cube: none}", prepare.Volumes, "voxels covariates"},
		{"{kind: feedforward}", prepare.Windows, "spectra band-power logistic covariates"},
		{"{kind: classical}", prepare.Windows, "band-power covariates"},
		{"{kind: classical, learner: stumps}", prepare.Epochs, "waveform covariates"},
		{"{kind: classical, features: covariates}", prepare.Volumes, "voxels"},
	} {
		parsed, err := onTable("model="+c.model, "task.data={cohort: c.csv, label: group, covariates: [age]}").Parse()
		expect.Must(t, err)
		cohorts := map[*study.Variant]*cohort.Cohort{}
		for _, variant := range parsed.Variants {
			cohorts[variant] = &cohort.Cohort{Cutting: c.cutting}
		}
		parsed.DropUnsuitedBaselines(cohorts)
		against := parsed.Variants[0].Against
		if got := strings.ReplaceAll(strings.Join(against, " "), "baseline/", ""); got != c.want || len(parsed.Variants) != 1+len(against) {
			t.Errorf("%s stands against %q among %d variants, want %q", c.model, got, len(parsed.Variants), c.want)
		}
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for want, set := range map[string][]string{
		"needs a cohort of recordings":      {"model.features=spectra"},
		"needs task.data.covariates":        {"model.features=covariates"},
		"applies only to the learner ridge": {"model.learner=stumps", "model.penalty=2"},
		"logistic needs classes":            {"model.learner=logistic", "task.data.target=x0"},
		"has no neurons":                    {"damage=[{kind: sensitivity, levels: [0.5]}]"},
		"use retrain":                       {"repair=[rehearse]"},
	} {
		_, err := onTable(set...).TryPlan()
		expect.Refused(t, err, want)
	}
}
