package trial

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/attribution"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
)

// bench holds one batch of replicates at a time. Its slices have an item for each network.
type bench struct {
	Healthy
	profile  family.Profile
	networks family.Networks
	batch    family.Span

	// courses follow entry; started says that they are on this batch, and last is the condition
	// that the networks were last in.
	entry   *damage.Entry
	courses []*damage.Course
	started bool
	last    Condition

	// protected is what the protect entry in protection spares in this batch.
	protection *repair.Entry
	protected  [][]bool
	menders    []repair.Mender

	// lesions are nil for a replicate that is finished, and treated is what the family is given.
	none             *damage.Lesion
	lesions, treated []*damage.Lesion
	scores           []float64
}

func newBench(healthy Healthy) *bench {
	b := &bench{Healthy: healthy, profile: healthy.Model.Profile(), networks: healthy.Model.Open(healthy.Seed), none: damage.None()}
	count := b.profile.Batch * b.profile.Networks
	b.lesions, b.treated, b.menders = make([]*damage.Lesion, count), make([]*damage.Lesion, count), make([]repair.Mender, count)
	b.scores = make([]float64, b.profile.Batch*len(b.profile.Metrics))
	return b
}

// task is a job with the place for its outcome.
type task struct {
	Job
	shape   Shape
	outcome *Outcome
}

func (b *bench) newTask(job Job, outcome *Outcome) task {
	t := task{job, ShapeOf(&b.profile, job.Condition), outcome}
	outcome.Records = family.NewRecords(b.Replicates.End-job.From, 8*t.shape.Len())
	return t
}

// load turns to the batch that begins with this replicate.
func (b *bench) load(first int) {
	b.batch = family.Span{First: first, End: min(first+b.profile.Batch, b.Replicates.End)}
	checkpoints := b.Checkpoints
	if !b.profile.SameWhenHealthy {
		checkpoints = checkpoints.Slice(first-b.Replicates.First, b.batch.End-b.Replicates.First)
	}
	b.networks.Load(b.batch, checkpoints)
	b.lesions, b.started, b.protection = b.lesions[:b.batch.Len()*b.profile.Networks], false, nil
}

func (b *bench) subjects() attribution.Subjects {
	return attribution.Subjects{Networks: b.networks, Profile: &b.profile, Seed: b.Seed, Replicates: b.batch}
}

func (b *bench) run(ctx context.Context, t *task) (err error) {
	if t.From >= b.batch.End {
		return nil
	}
	if t.Damage != nil && t.Repair.Is(repair.Protect) && t.Repair != b.protection {
		if b.protected, err = attribution.Protected(ctx, b.subjects(), t.Repair); err != nil {
			return err
		}
		b.protection = t.Repair
	}
	b.begin(t.Condition)
	if t.Damage != nil && t.Damage.IsTimed() {
		err = b.runOverTime(ctx, t)
	} else {
		err = b.evaluate(ctx, t.Condition)
	}
	if err != nil || t.runsToFailure() {
		return err
	}
	for replicate := max(b.batch.First, t.From); replicate < b.batch.End; replicate++ {
		if err := b.record(ctx, t, replicate-b.batch.First, t.outcome.Records.At(replicate-t.From)); err != nil {
			return err
		}
	}
	if b.batch.First == 0 && t.From == 0 {
		t.outcome.Exhibit = b.networks.Exhibit()
		if illustrator, ok := b.networks.(family.Illustrator); ok && t.Repair == nil {
			t.outcome.Scene = illustrator.Scene()
		}
	}
	return nil
}

// begin sets the lesions: whole if the damage happens at once, and otherwise as before its first step.
func (b *bench) begin(c Condition) {
	followsOn := c.Damage == b.last.Damage && c.Repair == b.last.Repair
	if b.last = c; c.Damage == nil {
		for i := range b.lesions {
			b.lesions[i] = b.none
		}
		return
	}
	if c.Damage != b.entry {
		b.entry, b.courses, b.started = c.Damage, nil, false
	}
	for i := range b.lesions {
		if i == len(b.courses) {
			b.courses = append(b.courses, damage.NewCourse(b.entry, b.profile.Layout))
		}
		course := b.courses[i]
		if !b.started {
			source := random.Replicate(b.Seed, b.batch.First+i/b.profile.Networks).Part(i % b.profile.Networks)
			course.Start(damage.Subject{Among: b.networks, Network: i, Source: source})
		} else if !followsOn {
			course.Interrupt()
		}
		if c.Damage.IsTimed() {
			b.lesions[i] = course.Begin(c.Level, c.Repair.Slowing())
		} else {
			b.lesions[i] = course.At(c.Level)
		}
	}
	b.started = true
}

// evaluate treats and scores the replicates that still have lesions.
func (b *bench) evaluate(ctx context.Context, c Condition) error {
	lesions, teaching := b.lesions, c.Repair
	if !teaching.Teaches() {
		teaching = nil
	}
	if c.Damage != nil && (c.Repair.Is(repair.Compensate) || c.Repair.Is(repair.Protect)) {
		lesions = b.treated[:len(lesions)]
		for i, lesion := range b.lesions {
			switch {
			case lesion == nil:
				lesions[i] = nil
			case c.Repair.Is(repair.Compensate):
				lesions[i] = b.menders[i].Compensate(c.Repair, lesion, b.profile.Layout)
			default:
				lesions[i] = b.menders[i].Shield(c.Repair, lesion, b.profile.Layout, b.protected[i])
			}
		}
	}
	scores := b.scores[:b.batch.Len()*len(b.profile.Metrics)]
	if err := b.networks.Evaluate(ctx, lesions, teaching, scores); err != nil {
		return err
	}
	for i, score := range scores {
		if math.IsNaN(score - score) { // also true of infinities
			count := len(b.profile.Metrics)
			return notFinite{fmt.Errorf("the model gave %v for %s in replicate %d", score, b.profile.Metrics[i%count].Name, b.batch.First+i/count)}
		}
	}
	return nil
}

func (b *bench) scoresOf(inBatch int) []float64 {
	return b.scores[inBatch*len(b.profile.Metrics):][:len(b.profile.Metrics)]
}

// record writes all but the traces, from the last evaluation.
func (b *bench) record(ctx context.Context, t *task, inBatch int, record []byte) (err error) {
	scores, shape := b.scoresOf(inBatch), &t.shape
	for m, column := range shape.columns {
		putValue(record, m, scores[column])
	}
	if shape.Learning > 0 {
		putValues(record, shape.Len()-shape.Predictions-shape.Learning, b.networks.(family.Learner).Learning(inBatch))
	}
	if shape.Predictions > 0 {
		predictions := b.networks.(family.Predictor).Predictions(inBatch)
		if t.Damage == nil && t.Repair == nil {
			predictions = slices.Clone(predictions)
			err = b.permute(ctx, b.batch.First+inBatch, predictions)
		}
		putValues(record, shape.Len()-shape.Predictions, predictions)
	}
	return err
}
