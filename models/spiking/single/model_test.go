package single

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
)

type design interface {
	Resolve() error
	Build() (family.Model, error)
}

func build(t *testing.T, d design) family.Model {
	t.Helper()
	expect.Must(t, d.Resolve())
	model, err := d.Build()
	expect.Must(t, err)
	return model
}

func load(t *testing.T, model family.Model, run int) *replicate {
	t.Helper()
	replicates, networks := family.Span{First: run, End: run + 1}, model.Open(1)
	checkpoints, err := model.Train(t.Context(), 1, replicates, family.Snapshots{})
	expect.Must(t, err)
	networks.Load(replicates, checkpoints)
	return networks.(*replicate)
}

func evaluate(t *testing.T, r *replicate, lesion *damage.Lesion, treatment *repair.Entry) []float64 {
	t.Helper()
	scores := make([]float64, len(r.model.Profile().Metrics))
	expect.Must(t, r.Evaluate(t.Context(), []*damage.Lesion{lesion}, treatment, scores))
	return scores
}

func quickDesigns() []design {
	return []design{&GenerateSettings{}, &DetectSettings{Inputs: 200, Seconds: 1, TestSeconds: 2}}
}

func cutEvery(nth, inputs int) *damage.Lesion {
	lesion := damage.None()
	for synapse := 0; synapse < inputs; synapse += nth {
		lesion.Cut = append(lesion.Cut, uint32(synapse))
	}
	return lesion
}

func TestEveryPartOfALesionActsAndLasts(t *testing.T) {
	for _, d := range quickDesigns() {
		r := load(t, build(t, d), 0)
		lesion := &damage.Lesion{
			Cut: []uint32{0}, Lost: []uint32{1}, Redrawn: []uint32{1, 2}, Draws: []float64{0.2, 0.4},
			Scale: 0.5, Boost: 1.5, Factors: slices.Repeat([]float64{2}, 200),
		}
		untrained := startingWeight
		if _, generates := d.(*GenerateSettings); generates {
			untrained = 0.4 * 25
		}
		want := []float64{0, 0, 1.5 * untrained, 1.5 * r.healthy.weights[3]}
		healthy := evaluate(t, r, damage.None(), nil)
		evaluate(t, r, lesion, nil)
		expect.AllNear(t, "damaged", r.evaluated.weights[:4], want, 1e-12)
		evaluate(t, r, lesion, &repair.Entry{Kind: repair.Retrain, Frozen: true})
		expect.AllNear(t, "held during retraining", r.evaluated.weights[:3], want[:3], 1e-12)
		evaluate(t, r, lesion, &repair.Entry{Kind: repair.Rehearse})
		if got := r.Export(0)[0].Values; got[0] != 0 || got[1] != 0 || got[2] == float32(want[2]) {
			t.Errorf("%T: after rehearsal the weights begin %v, want two removed and one relearnt", d, got[:3])
		}
		expect.AllNear(t, "healthy again", evaluate(t, r, damage.None(), nil), healthy, 0)
	}
}

func TestRetrainingMakesUpMostOfTheTimingThatPruningCosts(t *testing.T) {
	for _, c := range []struct {
		design
		lesion *damage.Lesion
		metric int
	}{
		{&GenerateSettings{Inputs: 400}, cutEvery(10, 400), timingMetric},
		// This lesion is mild, because STDP cannot act in a neuron that has fallen silent.
		{&DetectSettings{Seconds: 60, TestSeconds: 10}, cutEvery(16, 2000), latencyMetric},
	} {
		r := load(t, build(t, c.design), 0)
		healthy, pruned := evaluate(t, r, damage.None(), nil)[c.metric], evaluate(t, r, c.lesion, nil)[c.metric]
		retrained := evaluate(t, r, c.lesion, &repair.Entry{Kind: repair.Retrain})[c.metric]
		if pruned <= healthy || retrained >= (healthy+pruned)/2 {
			t.Errorf("%T: %g ms when healthy, %g when pruned and %g when retrained", c.design, healthy, pruned, retrained)
		}
	}
}

func TestASilentNeuronNeverMeetsTheCriterion(t *testing.T) {
	r := load(t, build(t, &GenerateSettings{}), 0)
	expect.AllNear(t, "scores", evaluate(t, r, cutEvery(1, 200), &repair.Entry{Kind: repair.Retrain, Epochs: 7}), []float64{0, 200, -7}, 0)
}

func TestAReplicateIsTheSameInAnySpan(t *testing.T) {
	for _, d := range quickDesigns() {
		model := build(t, d)
		checkpoints, err := model.Train(t.Context(), 1, family.Span{First: 2, End: 4}, family.Snapshots{})
		expect.Must(t, err)
		if alone := load(t, model, 3).healthy; !reflect.DeepEqual(alone, restore(checkpoints.At(1))) || reflect.DeepEqual(alone, restore(checkpoints.At(0))) {
			t.Errorf("%T: replicate 3 depends on its span, or equals replicate 2", d)
		}
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := model.Train(cancelled, 1, family.Span{End: 1}, family.Snapshots{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%T: cancelled training returned %v", d, err)
		}
	}
}

func TestSceneShowsTheLastEvaluation(t *testing.T) {
	for _, d := range quickDesigns() {
		r := load(t, build(t, d), 0)
		peak := func(lesion *damage.Lesion) float32 {
			evaluate(t, r, lesion, nil)
			scene := r.Scene()
			if _, err := json.Marshal(scene); err != nil || slices.Max(scene.Raster.Bits) == 0 {
				t.Errorf("%T: the scene has no spikes, or cannot be stored: %v", d, err)
			}
			return slices.Max(scene.Plots[0].Lines[0].Y)
		}
		if healthy, cut := peak(damage.None()), peak(cutEvery(1, 200)); healthy < 20 || cut != 0 {
			t.Errorf("%T: the potential peaks at %g when healthy and %g with no synapse", d, healthy, cut)
		}
	}
}

func TestEachInputOfTheGeneratorFiresOnce(t *testing.T) {
	s := &GenerateSettings{}
	expect.Must(t, s.Resolve())
	expect.AllNear(t, "targets", s.Targets, []float64{33, 66, 99, 132, 165}, 0)
	inputs := make([]uint32, 200)
	random.Ascending(inputs)
	if fired := s.open(0).(*generator).lesson.Pattern.Fired; !slices.Equal(slices.Sorted(slices.Values(fired)), inputs) {
		t.Errorf("fired: %v", fired)
	}
}

func TestRefusals(t *testing.T) {
	for phrase, d := range map[string]design{
		"not within the pattern's 200 ms": &GenerateSettings{Targets: []float64{199.99}},
		"more than 3 ms after":            &GenerateSettings{Targets: []float64{50, 52}},
		"a score needs at least 10":       &DetectSettings{TestSeconds: 1},
		"give at most 40":                 &DetectSettings{Inputs: 100_000},
	} {
		expect.Refused(t, d.Resolve(), phrase)
	}
	model := build(t, &DetectSettings{})
	for phrase, entry := range map[string]*repair.Entry{
		"try retrain":        {Kind: repair.LimitLoad},
		"leave rule out":     {Kind: repair.Retrain, Rule: "delta"},
		"leave memories out": {Kind: repair.Rehearse, Memories: []string{"1"}},
		"a second of input":  {Kind: repair.Retrain, Epochs: 1_000_000},
	} {
		_, err := model.DescribeRepair(entry)
		expect.Refused(t, err, phrase)
	}
}

func TestScenesStaySmall(t *testing.T) {
	for _, d := range []design{&GenerateSettings{Inputs: 50_000, Milliseconds: 5000, Epochs: 1}, &DetectSettings{Inputs: 20_000, Seconds: 1, TestSeconds: 2}} {
		var illustrator family.Illustrator = load(t, build(t, d), 0)
		if text, err := json.Marshal(illustrator.Scene()); err != nil || len(text) > 150_000 {
			t.Errorf("%T: the scene takes %d bytes, error %v", d, len(text), err)
		}
	}
}
