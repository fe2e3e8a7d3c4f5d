package feedforward_test

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/feedforward"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/repair"
)

var noSnapshots family.Snapshots

// everyWayToLearn covers each rule, response and loss, with whole, chunked and shuffled steps.
var everyWayToLearn = []studytest.Study{
	fiveBits,
	fiveBits.With("task.bits=9", "model.hidden=[17, 3]", "model.activation=tanh", "model.rate=0.01"),
	fiveBits.With("task.bits=7", "task.train_fraction=0.7", "model.batch=40", "model.unit=[2]", "model.hidden=[4]", "model.criterion=0.49"),
	fiveBits.With("model.rule=perceptron", "task.train_fraction=0.5"),
	fiveBits.With("model.rule=hebb", "model.sensitivity=1.5"),
	letters.With("model.activation=relu", "model.batch=2", "task.train_fraction=0.8"),
	letters.With("model.rule=delta", "model.output=logistic"),
	letters.With("model.rule=perceptron"),
}

func TestAReplicateIsTheSameInAnyLaneBatchOrAlone(t *testing.T) {
	lesionOf := func(replicate int) *damage.Lesion {
		if replicate%5 == 4 {
			return nil
		}
		return lesionWith(func(l *damage.Lesion) {
			l.Cut, l.Sensitivity = []uint32{uint32(replicate % 5)}, 1+float64(replicate)/20
		})
	}
	const replicates = 19
	for _, s := range everyWayToLearn {
		arm := s.With("model.epochs=12").Arm(t)
		if arm.Profile.Batch == 1 {
			t.Fatalf("%v does not run in lanes", s.Set)
		}
		run := func(model family.Model, width int) (checkpoints []byte, scores [][][]float64) {
			networks := model.Open(arm.Seed)
			scores = make([][][]float64, replicates)
			for first := 0; first < replicates; first += width {
				span := family.Span{First: first, End: min(first+width, replicates)}
				records, err := model.Train(t.Context(), arm.Seed, span, noSnapshots)
				expect.Must(t, err)
				checkpoints = append(checkpoints, records.Data...)
				networks.Load(span, records)
				var lesions []*damage.Lesion
				for replicate := span.First; replicate < span.End; replicate++ {
					lesions = append(lesions, lesionOf(replicate))
				}
				for _, treatment := range []*repair.Entry{{Kind: repair.Retrain}, {Kind: repair.Rehearse, Memories: []string{"1", "4"}}, nil} {
					for i, row := range (loaded{networks, t, span.Len(), len(arm.Profile.Metrics)}).scores(treatment, lesions...) {
						scores[first+i] = append(scores[first+i], row)
					}
				}
			}
			return checkpoints, scores
		}
		alone := feedforward.WithoutLanes(arm.Built)
		wantCheckpoints, wantScores := run(alone, 1)
		for _, width := range []int{1, 7, arm.Profile.Batch} {
			if checkpoints, scores := run(arm.Built, width); !bytes.Equal(checkpoints, wantCheckpoints) || !reflect.DeepEqual(scores, wantScores) {
				t.Errorf("%v: batches of %d differ from single networks", s.Set, width)
			}
		}
		for _, model := range []family.Model{arm.Built, alone} {
			whole, err := model.Train(t.Context(), arm.Seed, family.Span{End: replicates}, noSnapshots)
			if err != nil || !bytes.Equal(whole.Data, wantCheckpoints) {
				t.Errorf("%v: training one block differs from training each replicate (error %v)", s.Set, err)
			}
		}
	}
}

func TestTrainingResumesToTheSameBits(t *testing.T) {
	for _, c := range []struct {
		study      studytest.Study
		replicates int
	}{
		{fiveBits.With("model.epochs=800"), 18},
		{fiveBits.With("model.epochs=400", "model.batch=5", "task.bits=6", "task.train_fraction=0.75"), 18},
		{fiveBits.With("model.epochs=250", "model.rule=perceptron", "task.bits=9"), 2},
		{letters.With("model.epochs=100", "model.hidden=[100]", "model.batch=2"), 2},
	} {
		arm, span := c.study.Arm(t), family.Span{First: 3, End: 3 + c.replicates}
		var kept [][]byte
		want, err := arm.Built.Train(t.Context(), arm.Seed, span, family.Snapshots{Keep: func(snapshot func() []byte) error {
			kept = append(kept, snapshot())
			return nil
		}})
		expect.Must(t, err)
		if packs := (c.replicates-1)/arm.Profile.Batch + 1; len(kept) <= packs {
			t.Fatalf("%v: no snapshot was offered part of the way through a network", c.study.Set)
		}
		for i, last := range kept {
			got, err := arm.Built.Train(t.Context(), arm.Seed, span, family.Snapshots{Last: last})
			if err != nil || !bytes.Equal(got.Data, want.Data) {
				t.Errorf("%v: resuming from snapshot %d gives other networks (error %v)", c.study.Set, i, err)
			}
		}
		for _, misfit := range [][]byte{kept[1][:len(kept[1])-1], append(slices.Clone(kept[1]), 0)} {
			_, err = arm.Built.Train(t.Context(), arm.Seed, span, family.Snapshots{Last: misfit})
			expect.Refused(t, err, "does not fit")
		}
	}
}

func TestTrainingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	arm := fiveBits.Arm(t)
	_, err := arm.Built.Train(ctx, arm.Seed, family.Span{End: 1}, family.Snapshots{Keep: func(func() []byte) error {
		cancel()
		return nil
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, want a cancellation", err)
	}
}

func TestOnlySettingsOfTrainingMakeCheckpointsStale(t *testing.T) {
	before := letters.Plan(t)
	for set, trains := range map[string]bool{
		"task.copies=10000": false, "task.flip=0.2": false,
		"task.train_fraction=0.8": true, "model.hidden=[11]": true, "model.unit=[2]": true, "model.activation=tanh": true,
		"model.output=logistic": true, "model.rule=delta": true, "model.rate=0.01": true, "model.epochs=7": true,
		"model.batch=2": true, "model.sensitivity=2": true, "model.criterion=0.1": true,
	} {
		after := letters.With(set).Plan(t)
		if stale := after.Trainings[0].Checkpoints.Key() != before.Trainings[0].Checkpoints.Key(); stale != trains {
			t.Errorf("%s: checkpoints are stale: %t, want %t", set, stale, trains)
		}
		if after.Evaluations[0].Trials()[0].Key() == before.Evaluations[0].Trials()[0].Key() {
			t.Errorf("%s would reuse the old trials", set)
		}
		if !trains && after.Arms[0].Profile.Batch != before.Arms[0].Profile.Batch {
			t.Errorf("%s changes the lanes, which snapshots of training depend on", set)
		}
	}
}
