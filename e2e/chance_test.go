package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/internal/synthetic"
)

const chanceStudy = `
replicates: 2
model: {kind: reservoir}
task: {kind: classify, data: {cohort: cohort.csv, label: group}, split: {permutations: 0}}
`

var restingVariants = []string{"main", "baseline/spectra", "baseline/band-power", "baseline/encoder"}

// wantChance labels half of the people at random, several times over, since one draw of so few can
// stray far. Four draws of 40 people leave the mean a standard error near 0.05.
func (l lab) wantChance(people int, rowsOf func(person, label int) string) {
	l.Helper()
	const draws = 4
	shuffles, means := rand.New(rand.NewPCG(1, 2)), map[string]float64{}
	for range draws {
		manifest := "path,subject,group\n"
		for place, person := range shuffles.Perm(people) {
			manifest += rowsOf(person, place%2)
		}
		l.write("cohort.csv", manifest)
		got := l.run("chance.yaml")
		for _, variant := range restingVariants {
			for _, metric := range []string{"balanced_accuracy", "auc"} {
				means[variant+" "+metric] += l.estimate(got, healthy(variant), metric) / draws
			}
		}
	}
	l.Log(means)
	for name, mean := range means {
		if math.Abs(mean-0.5) > 0.15 {
			l.Errorf("with random labels, %s averages %.3f", name, mean)
		}
	}
}

func TestLabelsShuffledBetweenSubjectsScoreAtChance(t *testing.T) {
	t.Parallel()
	const people = 40
	l := newCohortLab(t, people)
	l.write("chance.yaml", chanceStudy)
	got := l.run("chance.yaml")
	for _, variant := range restingVariants {
		if auc := l.estimate(got, healthy(variant), "auc"); auc < 0.9 {
			t.Errorf("with the true labels, %s has AUC %.3f", variant, auc)
		}
	}
	l.wantChance(people, func(person, label int) string { return fmt.Sprintf("p%d.edf,s%[1]d,%d\n", person, label) })
}

func TestRecognisingAPersonEarnsNothing(t *testing.T) {
	t.Parallel()
	const people, visits = 40, 4
	l, disguised := emptyLab(t), "path,subject,group\n"
	l.write("chance.yaml", chanceStudy)
	rowsOf := func(person, label int) (rows string) {
		for visit := range visits {
			rows += fmt.Sprintf("p%d-%d.edf,s%[1]d,%[3]d\n", person, visit, label)
		}
		return rows
	}
	for person := range people {
		for visit := range visits {
			l.writeEDF(fmt.Sprintf("p%d-%d.edf", person, visit), synthetic.Person{Seed: uint64(person)}.Rest(visit, synthetic.Electrodes, 100, 8))
			disguised += fmt.Sprintf("p%d-%d.edf,s%[1]d-%[2]d,%d\n", person, visit, person%2)
		}
	}
	// Passing visits off as different people shows that there is something to recognise.
	l.write("cohort.csv", disguised)
	leaked := l.run("chance.yaml")
	for _, variant := range restingVariants {
		l.Log(variant, l.estimate(leaked, healthy(variant), "balanced_accuracy"))
	}
	if accuracy := l.estimate(leaked, healthy("baseline/spectra"), "balanced_accuracy"); accuracy < 0.8 {
		t.Errorf("with each person on both sides of the split, spectra score only %.3f", accuracy)
	}
	l.wantChance(people, rowsOf)
}

func TestTooFewSubjectsAreRefusedBeforeAnyWork(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 10)
	l.write("chance.yaml", chanceStudy)
	// Ten recordings would fill five folds, but two are of one person.
	l.write("cohort.csv", strings.Replace(l.read("cohort.csv"), "MRN-7003", "MRN-7001", 1))
	l.start("run", "chance.yaml").fails(2, `5 folds need at least 5 subjects in every class, but "slowed" has 4; use at most 4 folds`)
	if stored := l.objects("*"); len(stored) > 0 {
		t.Errorf("the store already holds %q", stored)
	}
	l.run("chance.yaml", "--set", "task.split.folds=4")
}

func TestRunsWithinOneImageCanBeLeftOut(t *testing.T) {
	t.Parallel()
	l, noise, volumes := emptyLab(t), rand.New(rand.NewPCG(1, 2)), "label run\n"
	l.writeImage("bold.nii", 60, func(volume, x int) float64 { return 1000 + float64(volume/5%2*x) + noise.NormFloat64() })
	for volume := range 60 {
		volumes += fmt.Sprintf("%s %d\n", []string{"face", "house"}[volume/5%2], volume/20)
	}
	l.write("volumes.txt", volumes)
	l.write("cohort.csv", "path,subject,events\nbold.nii,s1,volumes.txt\n")
	l.write("runs.yaml", "{replicates: 2, model: {kind: classical}, task: {kind: classify, data: {cohort: cohort.csv, label: event, classes: [face, house]}, split: {leave_out: run}}}")
	got := l.run("runs.yaml")
	if last := l.predictions(got, map[string]string{"replicate": "0", "fold": "2"}); len(last) != 20 || l.estimate(got, healthy("main"), "auc") < 0.95 {
		t.Errorf("the last fold has %d volumes, and the scores are %v", len(last), got.Summary)
	}
	l.start("verify", got.Out).succeeds()
	l.start("check", "runs.yaml", "--set", "model.features=spectra").fails(2, "this cohort has no spectra")
}
