// Package trial puts healthy replicates through conditions. It is the same for every family.
package trial

import (
	"context"
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
)

// Revision enters the keys of trials. Raise it whenever damage or this package changes a number.
const Revision = 1

// Condition is what happens to a network. Damage and Repair are nil for none.
type Condition struct {
	Damage *damage.Entry
	Level  float64
	Repair *repair.Entry
}

// Job is a condition with the first replicate that it still needs.
type Job struct {
	Condition
	From int
}

// Healthy is a span of trained replicates. A model that is the same whenever it is healthy has
// one checkpoint for them all.
type Healthy struct {
	Model       family.Model
	Seed        uint64
	Replicates  family.Span
	Checkpoints family.Records
}

// Run returns the outcome of each job, from its first replicate to the end of the span. Jobs are
// quickest in the order of damage entry, repair and then level; the results do not depend on it.
func Run(ctx context.Context, healthy Healthy, jobs []Job) ([]Outcome, error) {
	profile := healthy.Model.Profile()
	b := &bench{Healthy: healthy, profile: profile, networks: healthy.Model.Open(healthy.Seed), none: damage.None()}
	b.lesions = make([]*damage.Lesion, profile.Batch*profile.Networks)
	b.scores = make([]float64, profile.Batch*len(profile.Metrics))
	outcomes := make([]Outcome, len(jobs))
	first := healthy.Replicates.End
	for j, job := range jobs {
		outcomes[j].Records = family.NewRecords(healthy.Replicates.End-job.From, 8*len(profile.Metrics))
		first = min(first, job.From)
	}
	for ; first < healthy.Replicates.End; first += profile.Batch {
		b.load(family.Span{First: first, End: min(first+profile.Batch, healthy.Replicates.End)})
		for j := range jobs {
			if err := b.run(ctx, &jobs[j], &outcomes[j]); err != nil {
				return nil, err
			}
		}
	}
	return outcomes, nil
}

// bench holds one batch of replicates at a time.
type bench struct {
	Healthy
	profile  family.Profile
	networks family.Networks
	batch    family.Span

	// courses follow entry, one for each network; started says that they are on this batch.
	entry   *damage.Entry
	courses []*damage.Course
	started bool

	none    *damage.Lesion
	lesions []*damage.Lesion
	scores  []float64
}

func (b *bench) load(batch family.Span) {
	checkpoints := b.Checkpoints
	if !b.profile.SameWhenHealthy {
		checkpoints = checkpoints.Slice(batch.First-b.Replicates.First, batch.End-b.Replicates.First)
	}
	b.networks.Load(batch, checkpoints)
	b.batch, b.started = batch, false
}

func (b *bench) run(ctx context.Context, job *Job, outcome *Outcome) error {
	if job.From >= b.batch.End {
		return nil
	}
	metrics := len(b.profile.Metrics)
	scores := b.scores[:b.batch.Len()*metrics]
	if err := b.networks.Evaluate(ctx, b.lesionsOf(job.Condition), job.Repair, scores); err != nil {
		return err
	}
	for replicate := max(b.batch.First, job.From); replicate < b.batch.End; replicate++ {
		record := outcome.Records.At(replicate - job.From)
		for m, score := range scores[(replicate-b.batch.First)*metrics:][:metrics] {
			if math.IsNaN(score) || math.IsInf(score, 0) {
				return fmt.Errorf("the model gave %v for %s in replicate %d", score, b.profile.Metrics[m].Name, replicate)
			}
			putScore(record, m, score)
		}
	}
	if b.batch.First == 0 && job.From == 0 {
		outcome.Exhibit = b.networks.Exhibit()
	}
	return nil
}

func (b *bench) lesionsOf(condition Condition) []*damage.Lesion {
	lesions := b.lesions[:b.batch.Len()*b.profile.Networks]
	if condition.Damage == nil {
		for i := range lesions {
			lesions[i] = b.none
		}
		b.started = false // the next lesion does not follow on from the last
		return lesions
	}
	if condition.Damage != b.entry {
		b.entry, b.courses, b.started = condition.Damage, nil, false
	}
	for i := range lesions {
		if i == len(b.courses) {
			b.courses = append(b.courses, damage.NewCourse(b.entry, b.profile.Layout))
		}
		if !b.started {
			source := random.Replicate(b.Seed, b.batch.First+i/b.profile.Networks).Part(i % b.profile.Networks)
			b.courses[i].Start(damage.Subject{Among: b.networks, Network: i, Source: source})
		}
		lesions[i] = b.courses[i].At(condition.Level)
	}
	b.started = true
	return lesions
}
