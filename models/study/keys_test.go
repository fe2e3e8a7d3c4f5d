package study_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/hopfield"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/study"
)

func twoRows(last float64) *dataset.Table {
	return studytest.Table([]string{"a", "b"}, []float64{-1, -1, 3, 3, 3, 1}, []float64{3, -1, 3, -1, 1, last})
}

var (
	randomPatterns = studytest.Study{Text: `
replicates: 10
model: {kind: hopfield, threshold: 0.1}
task: {patterns: {random: 4, size: 20}, match: overlap}
damage: [{kind: prune, levels: 0.5}]
repair: [{kind: retrain}]`}
	scrambled  = randomPatterns.With("damage.0.kind=scramble")
	timed      = scrambled.With("damage.0.steps=20", "repair=[{kind: slow, pace: 0.5}]")
	aged       = timed.With("damage.0.kind=ageing")
	combined   = timed.With("damage.0.with=[{kind: prune, levels: 0.2}, {kind: ageing, levels: 0.1}]")
	protected  = randomPatterns.With("repair=[{kind: protect, share: 0.2, by: random}]")
	attributed = randomPatterns.With("attribution.methods=shapley")
	fromTables = studytest.Study{
		Text:   randomPatterns.Text,
		Set:    []string{"task.patterns={file: first, on_from: 2}", "task.cues={file: first, on_from: 2}"},
		Tables: map[string]*dataset.Table{"first": twoRows(3), "copy": twoRows(3), "other": twoRows(-1)},
	}
	placed = studytest.Study{Text: `
replicates: 4
model: {kind: probe, placed: true}
task: {}
damage:
  - kind: prune
    levels: 0.5
    sphere: {centre: [0, 0, 0], radius: 3}
    with: [{kind: neuron-loss, levels: 0.5, sphere: {centre: [0, 0, 0], radius: 3}}]
repair: [{kind: retrain}]`}
	clamped      = placed.With("damage=[{kind: knock-out, gene: a, levels: 1, with: [{kind: knock-out, gene: b, levels: 1}]}]")
	fromPictures = fromTables.With("task.patterns={folder: first, on_from: 2, width: 3, height: 2}", "task.cues={folder: first}")
)

// reach is how much of a study's stored work a change makes stale.
type reach int

const (
	nothing reach = iota
	attributions
	treatedTrials
	damagedTrials
	allTrials
	everything
)

// changes holds every key of a study file.
var changes = []struct {
	base  studytest.Study
	set   string
	reach reach
}{
	{randomPatterns, "$schema=elsewhere.json", nothing},
	{randomPatterns, "name=other", nothing},
	{randomPatterns, "description=Other words.", nothing},
	{randomPatterns, "sweep.seed=[1]", nothing},
	{randomPatterns, "seed=0", everything},
	{randomPatterns, "seed=18446744073709551615", everything},
	{randomPatterns, "replicates=11", everything},

	{randomPatterns, "model.kind=HOPFIELD", nothing},
	{randomPatterns, "model.rule=hebb", nothing},
	{randomPatterns, "model.rule=storkey", everything},
	{randomPatterns, "model.diagonal=false", nothing},
	{randomPatterns, "model.diagonal=true", allTrials},
	{randomPatterns, "model.update=sync", allTrials},
	{randomPatterns, "model.threshold=1e-1", nothing},
	{randomPatterns, "model.threshold=0", allTrials},
	{randomPatterns, "model.temperature=-0.0", nothing},
	{randomPatterns, "model.temperature=1e-7", allTrials},
	{randomPatterns, "model.sweeps=1", allTrials},

	{randomPatterns, "task.kind=recall", nothing},
	{randomPatterns, "task.match=nearest", allTrials},
	{randomPatterns, "task.min_overlap=0.9", nothing},
	{randomPatterns, "task.min_overlap=0.8", allTrials},
	{randomPatterns, "task.stored=[]", nothing},
	{randomPatterns, "task.stored=[2, 4]", allTrials},
	{randomPatterns.With("task.stored=[2, 4]"), "task.stored=[4, 2, 2]", nothing},
	{randomPatterns, "task.patterns.random=5", everything},
	{randomPatterns, "task.patterns.size=21", everything},
	{randomPatterns.With("task.patterns=letters"), "task.patterns.built_in=letters", nothing},
	{randomPatterns, "task.cues.count=7", allTrials},
	{randomPatterns, "task.cues.flip=0.1", nothing},
	{randomPatterns, "task.cues.flip=0", allTrials},
	{randomPatterns, "task.cues.pixels=[]", nothing},
	{randomPatterns, "task.cues.pixels=[0]", allTrials},

	{fromTables, "task.patterns.file=copy", nothing},
	{fromTables, "task.patterns.file=other", everything},
	{fromTables, "task.patterns.on_from=0", everything},
	{fromTables, "task.patterns.label=label", everything},
	{fromTables, "task.patterns.decimal=comma", everything},
	{fromTables, "task.patterns.header=false", everything},
	{fromTables, "task.cues.file=copy", nothing},
	{fromTables, "task.cues.file=other", allTrials},
	{fromTables, "task.cues.on_from=0", allTrials},
	{fromTables, "task.cues.label=label", allTrials},
	{fromTables, "task.cues.decimal=comma", allTrials},
	{fromTables, "task.cues.header=false", allTrials},
	{fromPictures, "task.patterns.folder=copy", nothing},
	{fromPictures, "task.patterns.folder=other", everything},
	{fromPictures, "task.patterns.width=4", everything},
	{fromPictures, "task.patterns.height=4", everything},
	{fromPictures, "task.cues.folder=copy", nothing},
	{fromPictures, "task.cues.folder=other", allTrials},

	{randomPatterns, `damage.0.name="null"`, nothing},
	{randomPatterns, `damage.0.name="σ <🧠> \"\N\x7f\uffff"`, nothing},
	{randomPatterns, "damage.0.order=random", nothing},
	{randomPatterns, "damage.0.order=weakest", damagedTrials},
	{randomPatterns, "damage.0.directed=true", damagedTrials},
	{randomPatterns, "damage.0.kind=neuron-loss", damagedTrials},
	{randomPatterns, "damage.0.levels=0.51", damagedTrials},
	{scrambled, "damage.0.steps=1", nothing},
	{scrambled, "damage.0.steps=2", damagedTrials},
	{timed, "damage.0.until_error=0.5", damagedTrials},
	{timed.With("damage.0.until_error=0.5"), "damage.0.until_error=0.4", damagedTrials},
	{timed.With("damage.0.until_error=0.5", "damage.0.steps="), "damage.0.steps=10000", nothing},
	{aged, "damage.0.sigma=0.1", damagedTrials},
	{aged, "damage.0.growth=0.01", damagedTrials},
	{aged, "damage.0.onset=5", damagedTrials},
	{timed, "damage.0.with={kind: prune, levels: 0.2}", damagedTrials},
	{combined, "damage.0.with.0.kind=neuron-loss", damagedTrials},
	{combined, "damage.0.with.0.levels=0.3", damagedTrials},
	{combined, "damage.0.with.0.order=random", nothing},
	{combined, "damage.0.with.0.order=weakest", damagedTrials},
	{combined, "damage.0.with.0.directed=true", damagedTrials},
	{combined, "damage.0.with.1.sigma=0.1", damagedTrials},
	{combined, "damage.0.with.1.growth=0.01", damagedTrials},
	{combined, "damage.0.with.1.onset=5", damagedTrials},
	{placed, "damage.0.sphere.centre=[1, 0, 0]", damagedTrials},
	{placed, "damage.0.sphere.radius=4", damagedTrials},
	{placed, "damage.0.hemisphere=left", damagedTrials},
	{placed, "damage.0.regions=[odd]", damagedTrials},
	{placed, "damage.0.only=inhibitory", damagedTrials},
	{clamped, "damage.0.gene=c", damagedTrials},
	{placed, "damage.0.with.0.sphere.centre=[1, 0, 0]", damagedTrials},
	{placed, "damage.0.with.0.sphere.radius=4", damagedTrials},
	{placed, "damage.0.with.0.hemisphere=left", damagedTrials},
	{placed, "damage.0.with.0.regions=[odd]", damagedTrials},
	{placed, "damage.0.with.0.only=inhibitory", damagedTrials},
	{clamped, "damage.0.with.0.gene=c", damagedTrials},

	{randomPatterns, "repair.0.kind=Retrain", nothing},
	{randomPatterns, "repair.0.name=mine", nothing},
	{randomPatterns, "repair.0.epochs=5", treatedTrials},
	{randomPatterns, "repair.0.kind=rehearse", treatedTrials},
	{randomPatterns, "repair.0.rule=storkey", treatedTrials},
	{randomPatterns.With("repair.0.rule=storkey"), "repair.0.rule=Storkey", nothing},
	{randomPatterns.With("damage={kind: randomise, levels: 9}"), "repair.0.frozen=true", treatedTrials},
	{randomPatterns.With("repair.0.kind=rehearse"), "repair.0.memories=[1]", treatedTrials},
	{randomPatterns.With("repair=[{kind: limit-load, keep: 2}]"), "repair.0.keep=3", treatedTrials},
	{randomPatterns.With("repair.0.kind=compensate"), "repair.0.strength=0.5", treatedTrials},
	{protected, "repair.0.share=0.3", treatedTrials},
	{protected, "repair.0.by=Random", nothing},
	{protected, "repair.0.elements=synapses", nothing},
	{protected.With("damage.0.with={kind: neuron-loss, levels: 0.2}"), "repair.0.elements=neurons", treatedTrials},
	{timed, "repair.0.from=3", treatedTrials},
	{timed, "repair.0.pace=0", treatedTrials},

	{randomPatterns, "attribution=saliency", attributions},
	{attributed, "attribution.methods=single-lesion", attributions},
	{attributed, "attribution.elements=synapses", nothing},
	{attributed, "attribution.elements=neurons", attributions},
	{attributed, "attribution.orders=200", nothing},
	{attributed, "attribution.orders=50", attributions},
	{attributed, "attribution.replicates=10", nothing},
	{attributed, "attribution.replicates=3", attributions},
	{attributed, "damage.0.levels=0.51", damagedTrials},
	{attributed, "model.sweeps=1", allTrials},
	{randomPatterns.With("sweep.seed=[1, 2]"), "rank.healthy_above=0.5", nothing},
}

// keysOf lists the keys of checkpoints, trials and attributions, in the order of the blocks.
func keysOf(plan *study.Plan) []string {
	var keys []string
	for _, training := range plan.Trainings {
		keys = append(keys, training.Checkpoints.Key())
	}
	for _, evaluation := range plan.Evaluations {
		for _, piece := range evaluation.Trials() {
			keys = append(keys, piece.Key())
		}
	}
	for _, block := range plan.Attributions {
		keys = append(keys, block.Piece.Key())
	}
	return keys
}

func TestKeysChangeWithWhatMattersAndNothingElse(t *testing.T) {
	// The order is: checkpoints, healthy, damaged, treated, damaged and treated, and any attribution.
	stale := map[reach][]bool{
		attributions:  {false, false, false, false, false, true},
		treatedTrials: {false, false, false, true, true, false},
		damagedTrials: {false, false, true, false, true, false},
		allTrials:     {false, true, true, true, true, true},
		everything:    {true, true, true, true, true, true},
	}
	for _, c := range changes {
		before := keysOf(c.base.Plan(t))
		var got []bool
		for _, key := range keysOf(c.base.With(c.set).Plan(t)) {
			got = append(got, !slices.Contains(before, key))
		}
		want := stale[c.reach]
		if c.reach == nothing {
			want = make([]bool, len(before))
		} else if len(c.base.With(c.set).Plan(t).Attributions) == 0 {
			want = want[:5]
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s changes the keys %v, want %v", c.set, got, want)
		}
	}
}

func TestEveryKeyIsAmongTheChanges(t *testing.T) {
	missing := map[string]bool{}
	var collect func(path string, schema any)
	collect = func(path string, schema any) {
		if list, isList := schema.([]any); isList {
			for _, item := range list {
				collect(path, item)
			}
		}
		object, _ := schema.(map[string]any)
		properties, _ := object["properties"].(map[string]any)
		for key, property := range properties {
			missing[path+key+"."] = true
			collect(path+key+".", property)
		}
		for _, keyword := range []string{"allOf", "anyOf", "then"} {
			if object[keyword] != nil {
				collect(path, object[keyword])
			}
		}
	}
	var schema any
	expect.Must(t, json.Unmarshal(encode(t, study.Schema([]family.Family{hopfield.Family})), &schema))
	collect("", schema)
	if !missing["task.cues.flip."] || !missing["damage.levels."] {
		t.Fatalf("the walk over the schema found only %v", missing)
	}
	for _, refused := range []string{"name", "steps", "until_error"} {
		delete(missing, "damage.with."+refused+".")
	}
	// A search stores nothing under keys of its own: it only chooses the values of the others.
	maps.DeleteFunc(missing, func(path string, _ bool) bool { return strings.HasPrefix(path, "search.") })
	for _, c := range changes {
		key, _, _ := strings.Cut(strings.NewReplacer(".0.", ".", ".1.", ".").Replace(c.set), "=")
		maps.DeleteFunc(missing, func(path string, _ bool) bool { return strings.HasPrefix(key+".", path) })
	}
	if len(missing) > 0 {
		t.Errorf("add these keys to changes, with their effect on stored work: %v", slices.Sorted(maps.Keys(missing)))
	}
}

func TestKeysIgnoreHowTheFileIsWritten(t *testing.T) {
	rewritten := studytest.Study{Text: `# The same study.
repair: retrain
damage: {levels: [.50], kind: prune} # a comment
task:
  match: Overlap
  patterns: {size: 2_0, random: 4}
model: {"threshold": 0.10, "kind": "hopfield"}
replicates: 1e1`}
	if got, want := rewritten.Plan(t), randomPatterns.Plan(t); !slices.Equal(keysOf(got), keysOf(want)) || got.Identity() != want.Identity() {
		t.Error("the keys differ")
	}
}

func TestReportsAreKeyedByNamesToo(t *testing.T) {
	for _, set := range []string{"name=other", "description=other", "damage.0.name=other", "repair.0.name=other", "replicates=11", "model.sweeps=3"} {
		if randomPatterns.With(set).Plan(t).Identity() == randomPatterns.Plan(t).Identity() {
			t.Errorf("%s would reuse the old report", set)
		}
	}
}
