package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/models/prepare"
)

const externalStudy = `
replicates: 1
model: {kind: classical}
task:
  kind: classify
  data:
    cohort: cohort.csv
    label: group
    classes: [slowed, typical]
    test: {cohort: away.csv, label: dx, classes: [AD, HC]}
  split: {permutations: 0}
`

// newExternalLab adds study.yaml, whose test cohort is a0.edf to a3.edf, to a cohort of 12.
func newExternalLab(t *testing.T) lab {
	l, manifest := newCohortLab(t, 12), "path,subject,dx\n"
	for i := range 4 {
		l.writeEDF(fmt.Sprintf("a%d.edf", i), restOf(100+i))
		manifest += fmt.Sprintf("a%d.edf,away%[1]d,%s\n", i, []string{"HC", "AD"}[i%2])
	}
	l.write("away.csv", manifest)
	l.write("study.yaml", externalStudy)
	return l
}

// wantRefusal expects exit code 2 and a message, with nothing stored.
func (l lab) wantRefusal(pattern string, args ...string) {
	l.Helper()
	p := l.start(append([]string{"run"}, args...)...)
	if p.exits(2); !regexp.MustCompile(pattern).MatchString(p.String()) || len(l.objects("*")) > 0 {
		l.Errorf("want %q and an empty store, and got %d objects and:\n%s", pattern, len(l.objects("*")), p)
	}
}

func TestATestCohortIsScoredUnderItsOwnSpellings(t *testing.T) {
	t.Parallel()
	l := newExternalLab(t)
	l.edit("away.csv", "away1", "mrn-7001")
	l.wantRefusal(`test:a1.edf +error +subject mrn-7001 is also in the training cohort.*other_people`, "study.yaml")
	got := l.run("study.yaml", "--set", "task.data.test.other_people=true")
	rows := l.predictions(got, map[string]string{"variant": "main"})
	if len(rows) != 4 || rows[1]["subject"] != "test:mrn-7001" || rows[1]["label"] != "slowed" || l.estimate(got, healthy("main"), "auc") != 1 {
		t.Errorf("want four rightly ranked predictions in the training cohort's words, and got %v", rows)
	}
	l.start("verify", got.Out).succeeds()
}

func TestMistakesInEitherCohortStopAStudyBeforeAnyWork(t *testing.T) {
	t.Parallel()
	short := restOf(200)
	short.Head.Channels, short.Samples = short.Head.Channels[:18], short.Samples[:18]
	for pattern, spoil := range map[string]func(l lab){
		`p2.edf +error +lacks 1 of the 19 channels: O2`:      func(l lab) { l.writeEDF("p2.edf", short) },
		`test:a2.edf +error +lacks 1 of the 19 channels: O2`: func(l lab) { l.writeEDF("a2.edf", short) },
		`p0.edf +error .*typical.*slowed|p0.edf +error .*slowed.*typical`: func(l lab) {
			l.write("cohort.csv", l.read("cohort.csv")+"p0.edf,MRN-7000,slowed\n")
		},
		`p0.edf +error +has the label typical, but the same recording has slowed as copy.edf`: func(l lab) {
			l.write("copy.edf", l.read("p0.edf"))
			l.write("cohort.csv", l.read("cohort.csv")+"copy.edf,MRN-7000,slowed\n")
		},
		`test:a0.edf +error +the same recording is in the training cohort, as p4.edf`: func(l lab) {
			m := restOf(4)
			mapSamples(m, func(_ int, value float32) float32 { return 2 * value })
			l.writeEDF("a0.edf", m)
			l.edit("study.yaml", "label: dx", "label: dx, other_people: true")
		},
		`test.label: the cohort has no column "group"`:      func(l lab) { l.edit("study.yaml", "label: dx, ", "") },
		`test.classes: no recording has the label "slowed"`: func(l lab) { l.edit("study.yaml", ", classes: [AD, HC]", "") },
		`test.classes: must match .* same order`:            func(l lab) { l.edit("study.yaml", "[AD, HC]", "[typical, slowed]") },
		`the subject of p[01].edf has two values of site`: func(l lab) {
			manifest := "path,subject,group,site\n"
			for i := range 12 {
				manifest += fmt.Sprintf("p%d.edf,s%d,%s,%d\n", i, max(i, 1), []string{"typical", "slowed"}[max(i, 1)%2], i%3)
			}
			l.write("cohort.csv", manifest)
			l.edit("study.yaml", "    test: {cohort: away.csv, label: dx, classes: [AD, HC]}\n  split: {", "  split: {leave_out: site, ")
		},
	} {
		l := newExternalLab(t)
		spoil(l)
		l.wantRefusal(pattern, "study.yaml")
	}
}

func TestHeldOutRecordingsChangeNothingOfAnyOther(t *testing.T) {
	t.Parallel()
	l := newExternalLab(t)
	l.edit("study.yaml", "kind: classical", "kind: reservoir")
	products := func(l lab) map[string]string {
		all := map[string]string{}
		for _, object := range slices.Concat(l.objects("spikes"), l.objects("features")) {
			content, err := os.ReadFile(object)
			l.must(err)
			all[l.keyOf(object)] = string(content)
		}
		return all
	}
	untouched := map[string]string{"subject": "away3"}
	scores, before := l.predictions(l.run("study.yaml"), untouched), products(l)

	// Most of the test cohort becomes louder and slower, and gains an electrode.
	for i := range 3 {
		m := restOf(300 + i)
		conformedTo(prepare.Settings{Rate: 100})(l, m)
		m.Head.Channels, m.Samples = append(m.Head.Channels, m.Head.Channels[0]), append(m.Samples, restOf(400 + i).Samples[0][:900])
		m.Head.Channels[19].Name = "Oz"
		mapSamples(m, func(_ int, value float32) float32 { return 5 * value })
		l.writeEDF(fmt.Sprintf("a%d.edf", i), m)
	}
	l = l.withStore(t.TempDir())
	again, after, same := l.predictions(l.run("study.yaml"), untouched), products(l), 0
	for key, content := range before {
		if after[key] == content {
			same++
		}
	}
	if len(before) != 2*16 || same != 2*13 {
		t.Errorf("of %d stored spikes and spectra %d are the same, want 26 of 32", len(before), same)
	}
	if len(scores) == 0 || fmt.Sprint(again) != fmt.Sprint(scores) {
		t.Errorf("an unaltered subject's predictions went from\n%v to\n%v", scores, again)
	}
}

func TestFeaturesNeedNoSpikesAndOutlastTheEncoder(t *testing.T) {
	t.Parallel()
	l := newExternalLab(t)
	l.run("study.yaml")
	pending := l.pending("study.yaml", "--set", "task.data.encoder.kind=bsa")
	if spikes, features := len(l.objects("spikes")), len(l.objects("features")); spikes != 0 || features != 16 || pending[activities.EncodeRecordings] != 0 {
		t.Errorf("the store has %d spike and %d feature objects, and another encoder needs %v", spikes, features, pending)
	}
}
