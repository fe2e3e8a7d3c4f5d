// Package trial puts healthy replicates through conditions. It is the same for every family.
package trial

import (
	"context"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
)

// Revision enters the keys of trials and attributions. Raise it whenever this package, damage,
// repair or attribution changes a number.
const Revision = 2

// Condition is what happens to a network. Damage and Repair are nil for none.
type Condition struct {
	Damage *damage.Entry
	Level  float64
	Repair *repair.Entry
}

func (c Condition) runsToFailure() bool { return c.Damage != nil && c.Damage.UntilError > 0 }

// isFollowed reports whether the network is scored as time passes. One that is taught again
// afterwards is scored only then.
func (c Condition) isFollowed() bool {
	return c.Damage != nil && c.Damage.IsTimed() && !c.Repair.Is(repair.Retrain) && !c.Repair.Is(repair.Rehearse)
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
	// AfterBatch, if set, learns that the outcomes are complete for the replicates before end.
	AfterBatch func(end int, outcomes []Outcome) error
}

// Run returns the outcome of each job, from its first replicate to the end of the span. Jobs are
// quickest in the order of damage entry, repair and then level; the results do not depend on it.
func Run(ctx context.Context, healthy Healthy, jobs []Job) ([]Outcome, error) {
	b := newBench(healthy)
	tasks, outcomes := make([]task, len(jobs)), make([]Outcome, len(jobs))
	first := healthy.Replicates.End
	for j, job := range jobs {
		tasks[j] = b.newTask(job, &outcomes[j])
		first = min(first, job.From)
	}
	for ; first < healthy.Replicates.End; first += b.profile.Batch {
		b.load(first)
		for j := range tasks {
			if err := b.run(ctx, &tasks[j]); err != nil {
				return nil, err
			}
		}
		if healthy.AfterBatch != nil {
			if err := healthy.AfterBatch(b.batch.End, outcomes); err != nil {
				return nil, err
			}
		}
	}
	return outcomes, nil
}

// Export returns the weights of one network of the span's only replicate, as a condition leaves them.
func Export(ctx context.Context, healthy Healthy, condition Condition, network int) ([]dataset.Array, error) {
	networks, err := Undergo(ctx, healthy, condition)
	if err != nil {
		return nil, err
	}
	return networks.Export(network), nil
}

// Undergo returns the networks of the span's only replicate, evaluated in a condition.
func Undergo(ctx context.Context, healthy Healthy, condition Condition) (family.Networks, error) {
	b := newBench(healthy)
	task := b.newTask(Job{condition, healthy.Replicates.First}, &Outcome{})
	b.load(healthy.Replicates.First)
	return b.networks, b.run(ctx, &task)
}
