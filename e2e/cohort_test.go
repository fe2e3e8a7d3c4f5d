package e2e

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/formats/edf"
	"github.com/lesionlab/lesionlab/internal/synthetic"
	"github.com/lesionlab/lesionlab/models/recording"
)

const cohortStudy = `
replicates: 2
model: {kind: feedforward, hidden: [4], epochs: 50}
task: {kind: classify, data: {cohort: cohort.csv, label: group}, split: {folds: 3}}
damage: [{kind: prune, levels: [0.5]}]
`

func restOf(person int) *recording.Memory {
	return synthetic.Person{Seed: uint64(person), Slowing: float64(person % 2)}.Rest(0, synthetic.Electrodes, 200, 9)
}

func (l lab) writeEDF(name string, m *recording.Memory) {
	l.Helper()
	var file bytes.Buffer
	l.must(edf.Write(&file, m))
	l.write(name, file.String())
}

// newCohortLab returns a lab with cohort.yaml, whose manifest lists p0.edf and so on.
func newCohortLab(t *testing.T, people int) lab {
	l := emptyLab(t)
	manifest := "path,subject,group\n"
	for i := range people {
		l.writeEDF(fmt.Sprintf("p%d.edf", i), restOf(i))
		manifest += fmt.Sprintf("p%d.edf,MRN-%d,%s\n", i, 7000+i, []string{"typical", "slowed"}[i%2])
	}
	l.write("cohort.csv", manifest)
	l.write("cohort.yaml", cohortStudy)
	return l
}

func TestSpikesAreStoredOnceForEveryLaterStudy(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 8)
	l.start("encode", "cohort.csv", "--no-export").succeeds()
	encoded, rewritten := len(l.objects("spikes")), l.noteObjects()
	first := l.run("cohort.yaml")
	if encoded != 8 || len(l.objects("spikes")) != 8 || len(rewritten()) > 0 {
		t.Fatalf("encode stored %d spike objects, and the study left %d and rewrote %v", encoded, len(l.objects("spikes")), rewritten())
	}
	if predictions := l.read("results/cohort/predictions.csv"); !strings.Contains(predictions, "\nMRN-7003,p3.edf,0,") {
		t.Errorf("predictions do not name their subjects:\n%.300s", predictions)
	}
	l.start("verify", "results/cohort").succeeds()
	l.start("export", "results/cohort").succeeds()
	l.withStore(t.TempDir()).start("export", "results/cohort", "--force").fails(1, "does not hold this study's prepared recordings")
	l.wantSameResults(l.withEnv("GODEBUG=cpu.avx512f=off,cpu.avx2=off,cpu.fma=off", "GOMAXPROCS=1").fresh("cohort.yaml"), first)

	// Another site's spelling and order of the same channels is the same content.
	other := restOf(0)
	for i := range other.Head.Channels {
		other.Head.Channels[i].Name = "EEG " + strings.NewReplacer("T7", "T3", "P8", "T6").Replace(strings.ToUpper(other.Head.Channels[i].Name)) + "-Ref"
	}
	slices.Reverse(other.Head.Channels)
	slices.Reverse(other.Samples)
	l.writeEDF("p0.edf", other)
	l.wantComputed(l.run("cohort.yaml"), 0)

	l.writeEDF("p1.edf", restOf(101))
	if changed := l.run("cohort.yaml"); changed.Digest == first.Digest || len(l.objects("spikes")) != 9 {
		t.Errorf("one new recording left %d spike objects, want 9, and results %s", len(l.objects("spikes")), changed.Digest)
	}
	l.start("verify", "results/cohort").succeeds()
	for _, object := range slices.Concat(l.objects("spikes"), l.objects("signals"), l.objects("prepared")) {
		l.must(os.Truncate(object, 100))
	}
	l.writeEDF("p1.edf", restOf(1))
	l.wantSameResults(l.run("cohort.yaml"), first)
	l.writeEDF("p1.edf", restOf(101))
	l.start("verify", "results/cohort").fails(2, "cohort.csv has changed since the run")
}

func TestEveryProblemOfACohortIsListed(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 18)
	l.must(os.Truncate(l.path("p0.edf"), 20000))
	l.must(os.Remove(l.path("p1.edf")))
	short := restOf(2)
	short.Head.Channels, short.Samples = short.Head.Channels[1:], short.Samples[1:]
	l.writeEDF("p2.edf", short)
	l.writeEDF("p3.edf", restOf(5))
	l.edit("cohort.csv", "MRN-7004,typical", "MRN-7004,")
	flat, volts := restOf(6), restOf(7)
	clear(flat.Samples[9])
	for _, samples := range volts.Samples {
		for i := range samples {
			samples[i] *= 1e3
		}
	}
	l.writeEDF("p6.edf", flat)
	l.writeEDF("p7.edf", volts)
	want := []string{
		`p0.edf +error .*(truncated|cut short)`, `p1.edf +error `, `p2.edf +error +lacks 1 of the 19 channels: Fp1`, `p3.edf +error .*under subject MRN-7005`,
		`p5.edf +error .*under subject MRN-7003`, `p4.edf +error +has no group in cohort.csv:6`, `p6.edf +warning .*flat.*Cz|p6.edf +warning .*Cz.*flat`, `p7.edf +warning `,
	}
	for _, command := range [][]string{{"check", "cohort.yaml"}, {"check", "cohort.csv", "--set", "label=group"}, {"run", "cohort.yaml"}} {
		p := l.start(command...)
		p.exits(2)
		for _, pattern := range append(want, "6 of 18 recordings cannot be used") {
			if !regexp.MustCompile(pattern).MatchString(p.String()) {
				t.Errorf("%v does not say %q:\n%s", command, pattern, p)
			}
		}
	}
	if stored := l.objects("*"); len(stored) > 0 {
		t.Errorf("a refused study stored %v", stored)
	}
	l.run("cohort.yaml", "--set", "task.data.allow_exclusions=true")
	_, excluded, _ := strings.Cut(l.read("results/cohort/report.html"), "Excluded recordings")
	for i := range 6 {
		if !strings.Contains(excluded, fmt.Sprintf("p%d.edf", i)) {
			t.Errorf("the report does not list p%d.edf as excluded", i)
		}
	}
}

func TestARecordingThatLosesEverySampleIsNamed(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 8)
	noisy := restOf(2)
	for i := range noisy.Samples[3] {
		noisy.Samples[3][i] *= 100
	}
	l.writeEDF("p2.edf", noisy)
	l.edit("cohort.yaml", "label: group", "label: group, preprocess: {reject_uv: 300}")
	refused := l.start("run", "cohort.yaml")
	if refused.exits(2); !strings.Contains(refused.String(), "p2.edf: gives no sample (2 rejected") || len(l.objects("checkpoints")) > 0 {
		t.Errorf("with %d checkpoints stored:\n%s", len(l.objects("checkpoints")), refused)
	}
	l.run("cohort.yaml", "--set", "task.data.allow_exclusions=true")
	if !strings.Contains(l.read("results/cohort/report.html"), "gives no sample") || strings.Contains(l.read("results/cohort/predictions.csv"), "p2.edf") {
		t.Error("p2.edf is not both left out and listed")
	}
}

func TestPatientsStayOutOfTheStoreLogsAndOutputs(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 8)
	secrets := []string{"Zq9Surname", "HOSP-4471", "02-MAY-1951", "Zq9Remark"}
	annotated := restOf(0)
	annotated.Head.Annotations = []recording.Annotation{{Onset: 1, Text: "Zq9Remark woke"}}
	l.writeEDF("p0.edf", annotated)
	for i := range 8 {
		name := fmt.Sprintf("p%d.edf", i)
		content := []byte(l.read(name))
		copy(content[8:88], fmt.Sprintf("%-80s", "HOSP-4471 F 02-MAY-1951 Zq9Surname"))
		l.write(name, string(content))
	}
	places := map[string]string{}
	for _, command := range []string{"check", "encode", "run"} {
		p := l.start(command, "cohort.yaml", "--verbose")
		p.exits(0)
		if places[command] = p.String(); strings.Contains(places[command], "MRN-") {
			t.Errorf("%s logs a subject:\n%s", command, p)
		}
	}
	places["inspect"] = l.start("inspect", "p1.edf", "--json").succeeds() + l.start("inspect", "p1.edf").succeeds()
	stored, err := readFiles(l.store)
	l.must(err)
	naming := 0
	for name, content := range stored {
		if places[name] = content; strings.Contains(content, "MRN-") && !strings.HasPrefix(name, "results/") {
			naming++
		}
	}
	if naming != 1 {
		t.Errorf("%d objects other than results name subjects, want only the roster", naming)
	}
	for name, content := range l.files("results") {
		places[name] = content
	}
	for place, content := range places {
		for _, secret := range secrets {
			if strings.Contains(content, secret) {
				t.Errorf("%s holds %q", place, secret)
			}
		}
	}
}

func TestPreprocessingKeysSurviveTheJourneyToWorkers(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 8)
	digests := map[string]string{}
	for _, setting := range []string{
		"encoder.threshold=0.5", "encoder.threshold=0.3", "encoder.fit=true", "encoder=bsa", "preprocess.bands_hz=none", "preprocess.notch_hz=[20]",
		"preprocess.reference=Cz", "preprocess.channels=[O1, o2, T3]", "preprocess.first_s=5", "preprocess.rate_hz=80",
	} {
		digest := l.run("cohort.yaml", "--set", "task.data."+setting).Digest
		if same := digests[digest]; same != "" {
			t.Errorf("%s gives the results of %s", setting, same)
		}
		digests[digest] = setting
	}
	l.start("run", "cohort.yaml", "--set", "task.data.preprocess.bands_hz=[[1, 70]]").fails(2, "task.data.preprocess.bands_hz: .*half of rate_hz")
	l.start("run", "cohort.yaml", "--set", "task.data.label=grup").fails(2, `no column "grup"; did you mean "group"`)
	l.start("run", "cohort.yaml", "--set", "task.data.classes=[typical, slow]").fails(2, `no recording has the label "slow"`)
	l.start("run", "cohort.yaml", "--set", "task.split.folds=5").fails(2, "use at most 4 folds")
}

func TestACapNumberedInBanksKeepsEveryElectrode(t *testing.T) {
	t.Parallel()
	l, names := emptyLab(t), []string{"EXG1"}
	for i := range 128 {
		names = append(names, fmt.Sprintf("%c%d", 'A'+i/32, 1+i%32))
	}
	l.writeEDF("cap.edf", synthetic.Person{}.Rest(0, names, 100, 4))
	if said := l.start("check", "cap.edf").succeeds(); !strings.Contains(said, "128 channels") {
		t.Errorf("want all 128 channels, and not only C1 to C6:\n%s", said)
	}
}
