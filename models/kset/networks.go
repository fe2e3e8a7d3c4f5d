package kset

import (
	"cmp"
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// workspace holds one replicate, whose networks take turns in one brain.
type workspace struct {
	*model
	seed   uint64
	record []byte
	brain  *brain
	// openErr waits for Evaluate, which can return it.
	openErr   error
	isHealthy bool
	// lesioned holds each network's last weights.
	lesioned [][]float64
}

func (m *model) Open(seed uint64) family.Networks {
	w := &workspace{model: m, seed: seed, lesioned: make([][]float64, m.exam.networks())}
	w.brain, w.openErr = m.newBrain()
	return w
}

func (w *workspace) Load(replicates family.Span, checkpoints family.Records) {
	w.record, w.brain.replicate, w.brain.reference = checkpoints.At(0), random.Replicate(w.seed, replicates.First), nil
}

func (w *workspace) Weights(network int) []float32 {
	healthy, _ := w.split(w.record, network)
	weights := make([]float32, len(w.exposed))
	for synapse, link := range w.exposed {
		weights[synapse] = float32(healthy[link])
	}
	return weights
}

func (w *workspace) Evaluate(ctx context.Context, lesions []*damage.Lesion, treatment *repair.Entry, scores []float64) error {
	if w.openErr != nil || lesions[0] == nil {
		return w.openErr
	}
	b, own := w.brain, len(w.exam.metrics())
	for network, lesion := range lesions {
		healthy, baseline := w.split(w.record, network)
		if w.isHealthy = lesion.IsHarmless() && treatment == nil; !w.isHealthy && w.task.Kind == responseTask && b.reference == nil {
			b.injure(healthy, nil)
			shown, err := b.show(ctx, false)
			if err != nil {
				return err
			}
			b.reference = amplitudesOf(shown.steady()[:len(w.outputs)])
		}
		b.injure(healthy, lesion)
		if treatment != nil {
			if err := w.treat(ctx, network, lesion, treatment); err != nil {
				return err
			}
		}
		if network == len(lesions)-1 {
			if err := b.scoreRhythm(ctx, scores[own:]); err != nil {
				return err
			}
		}
		if err := w.exam.score(ctx, b, network, baseline, scores[:own]); err != nil {
			return err
		}
		w.lesioned[network] = append(w.lesioned[network][:0], b.weights...)
		copy(w.lesioned[network], b.last.learnt)
		for i, link := range w.circuit.Links {
			if len(b.lost) > 0 && (b.isLost[link.From] || b.isLost[link.To]) {
				w.lesioned[network][i] = 0
			}
		}
	}
	return nil
}

// relearning returns the rule of a treatment.
func (m *model) relearning(treatment *repair.Entry) learningSettings {
	l := m.network.Learning
	if treatment.Rule != "" && treatment.Rule != l.Rule {
		l = learningSettings{Rule: treatment.Rule, Links: l.Links, Cap: l.Cap, Passes: l.Passes}
	}
	l.Passes = cmp.Or(treatment.Epochs, l.Passes)
	return l.sized(m.exam.cellsPerPattern())
}

func (w *workspace) treat(ctx context.Context, network int, lesion *damage.Lesion, treatment *repair.Entry) error {
	mask := slices.Clone(w.brain.surviving)
	for i := 0; treatment.Frozen && i < len(lesion.Redrawn); i++ {
		mask[w.exposed[lesion.Redrawn[i]]] = false
	}
	patterns := slices.DeleteFunc(slices.Clone(w.exam.lessons(w.brain.replicate, network)), func(p pattern) bool {
		return len(treatment.Memories) > 0 && !slices.Contains(treatment.Memories, p.label)
	})
	return w.brain.teach(ctx, w.relearning(treatment), mask, patterns)
}

func (w *workspace) Predictions(int) []float64 { return w.brain.predictions }

func (*workspace) Exhibit() []results.Recall { return nil }

// Export lists every link, with cells by their numbers.
func (w *workspace) Export(network int) []dataset.Array {
	arrays := []dataset.Array{{Name: "pre"}, {Name: "post"}, {Name: "weight"}, {Name: "delay_ms"}}
	for i, link := range w.circuit.Links {
		for k, value := range []float64{float64(link.From), float64(link.To), w.lesioned[network][i], link.DelayMS} {
			arrays[k].Shape, arrays[k].Values = []int{len(w.circuit.Links)}, append(arrays[k].Values, float32(value))
		}
	}
	return arrays
}
