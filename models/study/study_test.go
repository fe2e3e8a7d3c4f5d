package study_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
)

var letters = studytest.Study{Text: `replicates: 10
model:
  kind: hopfield
task:
  patterns: letters
damage:
  - kind: prune
    levels: [0.1, 0.5]
`}

func edited(old, replacement string) studytest.Study {
	return studytest.Study{Text: strings.Replace(letters.Text, old, replacement, 1)}
}

func extended(lines string) studytest.Study { return studytest.Study{Text: letters.Text + lines} }

func encode(t testing.TB, value any) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	expect.Must(t, err)
	return encoded
}

func TestDefaultsAreFilledIn(t *testing.T) {
	parsed, err := studytest.Study{Text: "{model: {kind: Hopfield}, task: {patterns: letters}, repair: retrain}"}.Parse()
	expect.Must(t, err)
	const want = `{"name":"study","variants":[{"name":"main","settings":{"seed":1,"replicates":100,` +
		`"model":{"kind":"hopfield","rule":"hebb","update":"async","threshold":0,"temperature":0,"sweeps":100},` +
		`"task":{"kind":"recall","patterns":{"built_in":"letters"},"cues":{"pixels":[2,4,6]},"match":"exact"},` +
		`"repair":[{"kind":"retrain","name":"retrain"}]}}]}`
	if got := string(encode(t, parsed)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMistakesSayWhereTheyAre(t *testing.T) {
	many := "[1"
	for i := 2; i <= 50; i++ {
		many += fmt.Sprint(",", i)
	}
	many += "]"
	for want, s := range map[string]studytest.Study{
		`study.yaml:1: replicats: unknown key; did you mean "replicates"?`:           edited("replicates", "replicats"),
		`study.yaml:3: model.kind: "hopfeld" is not one of hopfield`:                 edited("hopfield", "hopfeld"),
		"study.yaml:2: model: the key kind is missing":                               edited("kind: hopfield", "rule: hebb"),
		"study.yaml:1: the key task is missing":                                      edited("task:\n  patterns: letters\n", ""),
		"study.yaml:4: task: the key patterns is missing":                            edited("patterns: letters", "match: exact"),
		"study.yaml:6: task.stored: 9 is out of range: it must be at most 5":         edited("letters", "letters\n  stored: 9"),
		"study.yaml:8: damage.0.levels.1: 30 is out of range":                        edited("0.5", "30"),
		"study.yaml:8: damage.0.levels.0: 30 is out of range":                        edited("[0.1, 0.5]", "30"),
		"study.yaml:8: damage.0.levels: 0.1 is given twice":                          edited("0.5", "0.1"),
		"study.yaml:8: damage.0.levels: prune does nothing":                          edited("0.1, 0.5", "0"),
		"study.yaml:8: damage.0.levels: give at least one value":                     edited("0.1, 0.5", ""),
		"study.yaml:7: damage.0.kind: decay cannot have an effect":                   edited("prune", "decay"),
		"study.yaml:9: damage.0.steps: does not apply to kind prune":                 extended("    steps: 2"),
		`study.yaml:7: damage.0: the name "none" is kept for the control`:            extended("    name: none"),
		`study.yaml:9: damage.1: an earlier entry is also called "prune"`:            extended("  - {kind: prune, levels: 0.9}"),
		`study.yaml:9: repair.1: an earlier entry is also called "retrain"`:          extended("repair: [retrain, retrain]"),
		`study.yaml:10: model.rul: unknown key; did you mean "rule"?`:                extended("sweep:\n  model.rul: [hebb]"),
		`study.yaml:12: model.rule: "oja" is not one of`:                             extended("sweep:\n  model.rule:\n    - hebb\n    - oja"),
		"(in variant task.stored=6)":                                                 extended("sweep: {task.stored: [5, 6]}"),
		`study.yaml:9: sweep.name: "name" is not one of model, task`:                 extended("sweep: {name: [a, b]}"),
		"study.yaml:9: sweep.seed: give at least one value":                          extended("sweep: {seed: []}"),
		"study.yaml:9: sweep.seed: 1 is given twice":                                 extended("sweep: {seed: [1, 1]}"),
		"study.yaml:10: sweep.damage[0].levels: given twice":                         extended("sweep:\n  damage.0.levels: 0.1\n  damage[0].levels: 0.2"),
		"study.yaml:9: sweep: expected keys and values, found a list":                extended("sweep: [seed]"),
		`study.yaml:10: sweep.damage.3.levels: "3" is not an item of this list`:      extended("sweep:\n  damage.3.levels: 0.1"),
		"sweep.replicates: the sweep makes more than the limit of 2000 variants":     extended("sweep: {seed: " + many + ", replicates: " + many + "}"),
		`--set model.rul: unknown key; did you mean "rule"?`:                         letters.With("model.rul=hebb"),
		"--set damage.0.levels.0: 2 is out of range":                                 letters.With("damage.0.levels=[2]"),
		`--set damage.1.levels: "1" is not an item of this list`:                     letters.With("damage.1.levels=0.2"),
		"--set seed: expected key.path=value":                                        letters.With("seed"),
		"--set =1: expected key.path=value":                                          letters.With("=1"),
		"--set seed: yaml:":                                                          letters.With("seed=[1"),
		"--set replicates: the study would give 560000000 rows of trials and curves": letters.With("replicates=1e7", "repair=retrain", "damage.0.levels=[.1,.2,.3,.4,.5,.6]"),
		"the study needs more than the limit of 1000000 blocks":                      letters.With("replicates=2e6", "task.patterns={random: 2, size: 20000}"),
	} {
		_, err := s.TryPlan()
		expect.Refused(t, err, want)
	}
}

func TestSetEqualsEditingTheFile(t *testing.T) {
	for _, c := range [][2]studytest.Study{
		{letters.With("replicates=3", " replicates = 7"), edited("10", "7")},
		{letters.With("replicates="), edited("replicates: 10", "")},
		{letters.With("damage[0].levels.1=0.6"), edited("0.5", "0.6")},
		{letters.With("task.cues.flip=0"), edited("letters", "letters\n  cues: {flip: 0}")},
		{letters.With("name=a=b"), extended("name: a=b")},
		{letters.With("sweep.model.rule=[hebb, storkey]"), extended("sweep: {model.rule: [hebb, storkey]}")},
		{extended("sweep: {model.rule: [hebb]}").With("sweep.model.rule=storkey"), extended("sweep: {model.rule: storkey}")},
		{extended("sweep: {replicates: [1, 2], seed: [3, 4]}").With("replicates=10"), extended("sweep: {seed: [3, 4]}")},
	} {
		if got, want := string(encode(t, c[0].Plan(t).Study)), string(encode(t, c[1].Plan(t).Study)); got != want {
			t.Errorf("%q gives\n%s, want\n%s", c[0].Set, got, want)
		}
	}
}

func TestSweepCrossesItsKeysWithTheLastFastest(t *testing.T) {
	var got []string
	for _, arm := range extended("sweep:\n  seed: [7, 8]\n  damage.0.levels: [0.3, [0.2, 0.4]]\n  repair: {kind: retrain}").Plan(t).Arms {
		got = append(got, fmt.Sprint(arm.Name, " ", arm.Seed, " ", arm.Damage[0].Levels, " ", len(arm.Repair)))
	}
	want := []string{
		"seed=7,damage.0.levels=0.3,repair={kind:retrain} 7 [0.3] 1", "seed=7,damage.0.levels=[0.2,0.4],repair={kind:retrain} 7 [0.2 0.4] 1",
		"seed=8,damage.0.levels=0.3,repair={kind:retrain} 8 [0.3] 1", "seed=8,damage.0.levels=[0.2,0.4],repair={kind:retrain} 8 [0.2 0.4] 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
