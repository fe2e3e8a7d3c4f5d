package study

import (
	"math/bits"
	"runtime"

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
	// Conditions are in the order of the results: healthy first, then by damage, level and repair.
	Conditions []Condition
	// Width is the number of replicates in a block.
	Width int

	trainingIdentity string
}

// Condition is a condition of an arm, with its names in the results.
type Condition struct {
	trial.Condition
	Names    results.Condition
	identity string
}

func newArm(v *Variant, inputs []*dataset.Table) (*Arm, error) {
	model, err := v.Design.Build(inputs)
	if err != nil {
		return nil, err
	}
	a := &Arm{Variant: v, Built: model, Profile: model.Profile()}
	a.Width = blockWidth(a.Profile)
	if err := a.describe(); err != nil {
		return nil, err
	}
	if rows := a.TrialRows(); rows > maxTrialRows {
		return nil, tooManyRows(rows)
	}
	a.identify()
	return a, nil
}

// blockWidth aims at a tenth of a second for each condition, and so about a second for a block.
// It depends on the model and task alone, so that adding a level moves no block's bounds.
func blockWidth(profile family.Profile) int {
	const seconds, widest = 0.1, 1 << 15
	fitting := uint(min(max(seconds/profile.Seconds, 1), widest))
	return max(1<<(bits.Len(fitting)-1), profile.Batch)
}

func (a *Arm) describe() error {
	a.Description = results.Variant{Name: a.Name, Seed: a.Seed, Replicates: a.Replicates, Methods: a.Profile.Methods, Metrics: a.Profile.Metrics}
	for i := range a.Damage {
		if err := a.Damage[i].Check(a.Profile.Layout); err != nil {
			return settings.Under(settings.Item("damage", i), err)
		}
		a.Description.Damage = append(a.Description.Damage, a.Damage[i].Describe())
	}
	for i := range a.Repair {
		methods, err := a.Built.DescribeRepair(&a.Repair[i])
		if err != nil {
			return settings.Under(settings.Item("repair", i), err)
		}
		a.Description.Repairs = append(a.Description.Repairs, results.Repair{Name: a.Repair[i].Name, Methods: methods})
	}
	return nil
}

// TrialRows returns the number of rows that the arm adds to the trials table.
func (a *Arm) TrialRows() int64 {
	levels := 1
	for _, entry := range a.Damage {
		levels += len(entry.Levels)
	}
	return int64(levels) * int64(1+len(a.Repair)) * int64(a.Replicates) * int64(len(a.Profile.Metrics))
}

// identify lists the conditions, and hashes all that determines training and each of them.
func (a *Arm) identify() {
	var trainingInputs, allInputs []string
	inputs := a.Design.Inputs()
	for i, preparation := range a.Preparations() {
		if allInputs = append(allInputs, preparation.Key); inputs[i].Trains {
			trainingInputs = append(trainingInputs, preparation.Key)
		}
	}
	a.trainingIdentity = hash(runtime.GOARCH, a.Family.Kind, a.Family.Revision, a.Seed,
		settings.TrainingIdentity(a.Model), settings.TrainingIdentity(a.Task), trainingInputs)
	evaluation := hash(a.trainingIdentity, trial.Revision, settings.Identity(a.Model), settings.Identity(a.Task), allInputs)

	treatments := []*repair.Entry{nil}
	for i := range a.Repair {
		treatments = append(treatments, &a.Repair[i])
	}
	add := func(damaged trial.Condition, damageName string, damageIdentity any) {
		for _, treatment := range treatments {
			condition := Condition{Condition: damaged, Names: results.Condition{Variant: a.Name, Damage: damageName, Level: damaged.Level, Repair: results.None}}
			var repairIdentity any
			if condition.Repair = treatment; treatment != nil {
				condition.Names.Repair, repairIdentity = treatment.Name, treatment.Identity()
			}
			condition.identity = hash(evaluation, damageIdentity, repairIdentity)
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
}

// Spans returns the replicates of each block, aligned from zero.
func (a *Arm) Spans() []family.Span {
	var spans []family.Span
	for first := 0; first < a.Replicates; first += a.Width {
		spans = append(spans, family.Span{First: first, End: min(first+a.Width, a.Replicates)})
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
