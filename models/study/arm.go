package study

import (
	"cmp"
	"fmt"
	"math/bits"
	"runtime"
	"slices"

	"github.com/lesionlab/lesionlab/models/attribution"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Arm is a variant with its data: a model, and the conditions to put it through.
type Arm struct {
	*Variant
	Built       family.Model
	Profile     family.Profile
	Description results.Variant
	// Recorded is the cohort among its inputs, if there is one.
	Recorded *cohort.Cohort
	// Conditions are in the order of the results: healthy first, then by damage, level and repair.
	Conditions []Condition
	// Width is the number of replicates in a block.
	Width int
	// Parts are those of a composite, by outer fold.
	Parts []*Arm

	trainingIdentity, evaluationIdentity string
}

// Condition is a condition of an arm, with its names in the results.
type Condition struct {
	trial.Condition
	Names    results.Condition
	Shape    trial.Shape
	identity string
}

func newArm(v *Variant, inputs []*dataset.Table) (*Arm, error) {
	model, err := v.Design.Build(inputs)
	if err != nil {
		return nil, err
	}
	var recorded *cohort.Cohort
	for _, input := range inputs {
		recorded = cmp.Or(recorded, input.Cohort)
	}
	return armOf(v, model, recorded)
}

func armOf(v *Variant, model family.Model, recorded *cohort.Cohort) (*Arm, error) {
	a := &Arm{Variant: v, Built: model, Profile: model.Profile(), Recorded: recorded}
	if err := a.Profile.Check(); err != nil {
		return nil, fmt.Errorf("the family %s is at fault: %w", v.Family.Kind, err)
	}
	// A block has about ten conditions, each of which should take about a tenth of a second.
	a.Width = max(fitting(0.1, a.Profile.Seconds+a.Profile.TrainingSeconds*float64(1+family.Retrainings(a.Built))/4), a.Profile.Batch)
	if err := a.describe(); err != nil {
		return nil, err
	}
	if err := a.checkAttribution(); err != nil {
		return nil, settings.Under("attribution", err)
	}
	if conditions := a.mostConditions(); conditions > maxConditions {
		return nil, settings.Problemf("damage", "%d conditions is more than the limit of %d for a variant", conditions, maxConditions)
	}
	a.identify(nil)
	return a, nil
}

// fitting returns the power of two of replicates that fit in a time. It depends on the model and
// task alone, so that adding a level moves no block's bounds.
func fitting(seconds, secondsEach float64) int {
	const widest = 1 << 15
	return 1 << (bits.Len(uint(min(max(seconds/secondsEach, 1), widest))) - 1)
}

func (a *Arm) describe() error {
	a.Description = results.Variant{
		Name: a.Name, Baseline: a.Baseline, Confirms: a.Confirms, Seed: a.Seed, Replicates: a.Replicates, Methods: a.Profile.Methods,
	}
	for i := range a.Damage {
		if err := a.Damage[i].Check(a.Profile.Layout); err != nil {
			return settings.Under(settings.Item("damage", i), err)
		}
		a.Description.Damage = append(a.Description.Damage, a.Damage[i].Describe())
	}
	for i := range a.Repair {
		methods, err := a.describeRepair(&a.Repair[i])
		if err != nil {
			return settings.Under(settings.Item("repair", i), err)
		}
		a.Description.Repairs = append(a.Description.Repairs, results.Repair{Name: a.Repair[i].Name, Methods: methods})
	}
	return nil
}

func (a *Arm) describeRepair(entry *repair.Entry) (string, error) {
	// Teaching also changes a healthy network, so it is worth running with no damage at all.
	actsOnSome := slices.ContainsFunc(a.Damage, func(d damage.Entry) bool { return entry.ActsOn(&d) })
	if !actsOnSome && (len(a.Damage) > 0 || !entry.Teaches() || entry.Frozen) {
		return "", settings.Problemf("", "%s cannot have an effect: it needs %s", entry.Kind, entry.Needs())
	}
	if entry.Teaches() {
		return a.Built.DescribeRepair(entry)
	}
	if entry.Is(repair.Protect) && entry.By != repair.AtRandom {
		if a.Profile.Cohort != nil && entry.By != attribution.Saliency {
			return "", settings.Problemf("by", "%s would choose what to protect from the held-out cases that then score it; use saliency", entry.By)
		}
		if err := attribution.NewRequest(entry.By, entry.Elements, 0).Check(&a.Profile); err != nil {
			return "", err
		}
	}
	return entry.Describe(a.Profile.Layout)
}

func (a *Arm) mostConditions() int {
	levels := 1
	for _, entry := range a.Damage {
		levels += len(entry.Levels)
	}
	return levels * (1 + len(a.Repair))
}

// TrialRows returns the number of rows that the arm adds to the tables of trials and curves, at most.
func (a *Arm) TrialRows() (rows int64) {
	for i := range a.Conditions {
		shape := &a.Conditions[i].Shape
		rows += int64(shape.Len()-shape.Predictions) * int64(a.Replicates)
	}
	return rows
}

// identify lists the conditions, and hashes all that determines training and each of them, which
// for a composite includes its parts.
func (a *Arm) identify(parts []string) {
	var trainingInputs, allInputs []string
	inputs := a.Design.Inputs()
	for i, preparation := range a.Preparations() {
		if allInputs = append(allInputs, preparation.Key); inputs[i].Trains {
			trainingInputs = append(trainingInputs, preparation.Key)
		}
	}
	a.trainingIdentity = hash(runtime.GOARCH, a.Family.Kind, a.Family.Revision, a.Seed,
		settings.TrainingIdentity(a.Model), settings.TrainingIdentity(a.Task), trainingInputs)
	a.evaluationIdentity = hash(a.trainingIdentity, trial.Revision, settings.Identity(a.Model), settings.Identity(a.Task), allInputs)
	if a.Candidate || a.Composite { // a failed candidate's trials must never be taken for a study's
		a.evaluationIdentity = hash(a.evaluationIdentity, a.Candidate, parts)
	}

	treatments := []*repair.Entry{nil}
	for i := range a.Repair {
		treatments = append(treatments, &a.Repair[i])
	}
	add := func(damaged trial.Condition, damageName string, damageIdentity any) {
		for _, treatment := range treatments {
			if treatment != nil && damaged.Damage != nil && !treatment.ActsOn(damaged.Damage) {
				continue
			}
			condition := Condition{Condition: damaged, Names: results.Condition{Variant: a.Name, Damage: damageName, Level: damaged.Level, Repair: results.None}}
			var repairIdentity any
			if condition.Repair = treatment; treatment != nil {
				condition.Names.Repair, repairIdentity = treatment.Name, treatment.Identity()
			}
			condition.identity = hash(a.evaluationIdentity, damageIdentity, repairIdentity)
			condition.Shape = trial.ShapeOf(&a.Profile, condition.Condition)
			a.Conditions = append(a.Conditions, condition)
		}
	}
	add(trial.Condition{}, results.None, nil)
	for i := range a.Damage {
		entry := &a.Damage[i]
		for _, level := range entry.Levels {
			add(trial.Condition{Damage: entry, Level: level}, entry.Name, entry.Identity(level))
		}
	}
	for _, metric := range append(slices.Clip(a.Profile.Metrics), trial.Tau) {
		if slices.ContainsFunc(a.Conditions, func(c Condition) bool { return c.Shape.Find(metric.Name) >= 0 }) {
			a.Description.Metrics = append(a.Description.Metrics, metric)
		}
	}
}

// SharesCohort reports whether two arms that classify cases classify the same ones.
func (a *Arm) SharesCohort(other *Arm) bool {
	shared := slices.ContainsFunc(a.Inputs, func(digest string) bool { return slices.Contains(other.Inputs, digest) })
	return a == other || shared && a.Profile.Cohort.Units() == other.Profile.Cohort.Units()
}

// Spans returns the replicates of each block, aligned from zero.
func (a *Arm) Spans() []family.Span { return spans(a.Replicates, a.Width) }

func spans(count, width int) []family.Span {
	var spans []family.Span
	for first := 0; first < count; first += width {
		spans = append(spans, family.Span{First: first, End: min(first+width, count)})
	}
	return spans
}

// Checkpoints returns the piece that holds the healthy networks of a block's replicates.
func (a *Arm) Checkpoints(replicates family.Span) Piece {
	if a.Profile.SameWhenHealthy {
		replicates = family.Span{End: 1}
	}
	return newPiece("checkpoints", a.trainingIdentity, replicates)
}

// Trials returns the piece that holds the condition's scores for a block's replicates.
func (c *Condition) Trials(replicates family.Span) Piece {
	return newPiece("trials", c.identity, replicates)
}
