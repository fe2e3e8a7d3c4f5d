package feedforward_test

import (
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/feedforward"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/study"
)

var (
	fiveBits = studytest.Study{Text: "{seed: 1, replicates: 16, model: {kind: feedforward}, task: {kind: parity}}"}
	letters  = fiveBits.With("task.kind=characters")
)

// The places of the metrics that every task of patterns has.
const accuracyAt, errorAt, nsseAt = 0, 1, 2

// loaded is a batch of replicates, open for lesions that no study file can describe.
type loaded struct {
	family.Networks
	t                   *testing.T
	replicates, metrics int
}

func trained(t *testing.T, arm *study.Arm, replicates family.Span) loaded {
	t.Helper()
	return restored(t, arm, replicates, studytest.Train(t, arm, replicates).Checkpoints)
}

func restored(t *testing.T, arm *study.Arm, replicates family.Span, checkpoints family.Records) loaded {
	networks := arm.Built.Open(arm.Seed)
	networks.Load(replicates, checkpoints)
	return loaded{networks, t, replicates.Len(), len(arm.Profile.Metrics)}
}

func firstReplicate(t *testing.T, s studytest.Study) loaded {
	t.Helper()
	return trained(t, s.Arm(t), family.Span{End: 1})
}

// scores gives each replicate its lesion and returns its metrics.
func (l loaded) scores(treatment *repair.Entry, lesions ...*damage.Lesion) [][]float64 {
	l.t.Helper()
	scores := make([]float64, l.replicates*l.metrics)
	expect.Must(l.t, l.Evaluate(l.t.Context(), lesions, treatment, scores))
	return slices.Collect(slices.Chunk(scores, l.metrics))
}

// after returns the parameters that a lesion and treatment leave of a batch's only network.
func (l loaded) after(treatment *repair.Entry, lesion *damage.Lesion) []float32 {
	l.t.Helper()
	l.scores(treatment, lesion)
	return slices.Clone(feedforward.LatestParameters(l.Networks, 0))
}

func lesionWith(change func(*damage.Lesion)) *damage.Lesion {
	lesion := damage.None()
	change(lesion)
	return lesion
}

func widened(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	return wide
}
