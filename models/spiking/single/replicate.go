package single

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// replicate is a batch of one.
type replicate struct {
	model              *model
	seed               uint64
	subject            subject
	healthy, evaluated cell
}

func (r *replicate) Load(replicates family.Span, checkpoints family.Records) {
	r.subject = r.model.open(random.Replicate(r.seed, replicates.First))
	r.healthy = restore(checkpoints.At(0))
	r.evaluated = r.healthy
}

func (r *replicate) Weights(int) []float32 { return narrowed(r.healthy.weights) }

func (r *replicate) Evaluate(ctx context.Context, lesions []*damage.Lesion, treatment *repair.Entry, scores []float64) error {
	lesion := lesions[0]
	if lesion == nil {
		return nil
	}
	r.evaluated = r.damaged(lesion)
	if treatment != nil {
		if treatment.Frozen {
			r.evaluated.fixed = append(r.evaluated.fixed, lesion.Redrawn...)
		}
		if err := r.subject.retrain(ctx, &r.evaluated, treatment.Epochs); err != nil {
			return err
		}
	}
	r.subject.score(&r.evaluated, scores)
	return ctx.Err()
}

func (r *replicate) damaged(lesion *damage.Lesion) cell {
	c := cell{weights: slices.Clone(r.healthy.weights), fixed: slices.Concat(lesion.Cut, lesion.Lost), epochs: r.healthy.epochs}
	for i, synapse := range lesion.Redrawn {
		c.weights[synapse] = r.subject.untrained(lesion.Draws[i])
	}
	for i := range c.weights {
		c.weights[i] *= lesion.Scale * lesion.Boost
	}
	for i, factor := range lesion.Factors {
		c.weights[i] *= factor
	}
	for _, synapse := range c.fixed {
		c.weights[synapse] = 0
	}
	return c
}

func (*replicate) Exhibit() []results.Recall { return nil }

// Scene shows the last evaluation.
func (r *replicate) Scene() *results.Scene { return r.subject.scene(&r.evaluated) }

func (r *replicate) Export(int) []dataset.Array {
	return []dataset.Array{{Name: "weight", Shape: []int{1, r.model.inputs}, Values: narrowed(r.evaluated.weights)}}
}

func narrowed(values []float64) []float32 {
	narrow := make([]float32, len(values))
	for i, value := range values {
		narrow[i] = float32(value)
	}
	return narrow
}
