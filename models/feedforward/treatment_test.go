package feedforward_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/repair"
)

func TestTeachingLeavesRemovedAndFrozenElementsAlone(t *testing.T) {
	lesion := lesionWith(func(l *damage.Lesion) {
		l.Cut, l.Lost, l.Redrawn, l.Draws = []uint32{0, 7, 61}, []uint32{1, 4}, []uint32{7, 9, 20}, []float64{0.9, 0.2, 0.7}
	})
	for _, s := range []studytest.Study{fiveBits, fiveBits.With("model.hidden=[3, 3]", "model.unit=[3]"), letters.With("model.hidden=[40, 6]", "model.batch=2")} {
		s = s.With("model.epochs=50")
		profile, network := s.Arm(t).Profile, firstReplicate(t, s)
		damaged := network.after(nil, lesion)
		for _, treatment := range []*repair.Entry{
			{Kind: repair.Retrain}, {Kind: repair.Retrain, Frozen: true}, {Kind: repair.Retrain, Rule: "delta"}, {Kind: repair.Retrain, Rule: "hebb"},
			{Kind: repair.Rehearse}, {Kind: repair.Rehearse, Memories: []string{"1", "2"}},
		} {
			taught := network.after(treatment, lesion)
			if slices.Equal(taught, damaged) {
				t.Errorf("%v, %+v: nothing was learnt", s.Set, treatment)
			}
			for synapse := range profile.Layout.Synapses {
				from, to := profile.Atlas.Ends(synapse)
				// Synapses inside a two-tier neuron, which have it at both ends, reach nothing once it is silent.
				removed := slices.Contains(lesion.Cut, uint32(synapse)) || from != to && slices.Contains(lesion.Lost, uint32(from))
				if removed != (taught[synapse] == 0) {
					t.Errorf("%v, %+v: synapse %d is %g, and removed is %t", s.Set, treatment, synapse, taught[synapse], removed)
				}
			}
			if stays := treatment.Frozen || treatment.Rule != ""; stays != (taught[9] == damaged[9]) {
				t.Errorf("%v, %+v: a randomised weight went from %g to %g", s.Set, treatment, damaged[9], taught[9])
			}
		}
		if !slices.Equal(network.after(nil, damage.None()), network.Weights(0)) {
			t.Errorf("%v: a treatment outlasted its evaluation", s.Set)
		}
	}
}

func TestCompensationUndoesAnyLengthOfDecay(t *testing.T) {
	s := letters.With("model.epochs=200")
	layout, network := s.Arm(t).Profile.Layout, firstReplicate(t, s)
	for _, left := range []float64{0.5, 1e-20, 1e-60, 1e-101} {
		decayed := lesionWith(func(l *damage.Lesion) { l.Scale, l.Decayed = left, left })
		mended := network.after(nil, new(repair.Mender).Compensate(&repair.Entry{Kind: repair.Compensate}, decayed, layout))
		if !slices.Equal(mended[:layout.Synapses], network.Weights(0)[:layout.Synapses]) {
			t.Errorf("synapses that decayed to %g were not restored", left)
		}
	}
	// Both lengths leave the healthy synapses and no biases, which are not compensated.
	accuracy := func(steps int) []float64 {
		return studytest.Means(s.With(fmt.Sprintf("damage={kind: decay, levels: 0.5, steps: %d}", steps), "repair=compensate").Run(t), "accuracy")
	}
	long := accuracy(5000)
	expect.AllNear(t, "accuracy after 5000 steps and after 100", long, accuracy(100), 0)
	expect.Near(t, "untreated", long[2], 0.2, 1e-12)
	expect.Near(t, "compensated against healthy", long[3], long[0], 0.05)
}

func TestLettersAreLearntAndNoiseCostsAccuracy(t *testing.T) {
	for _, model := range []string{"model.rule=backprop", "model.output=logistic", "model.activation=relu", "model.unit=[3]", "model.rule=delta", "model.rule=perceptron", "model.rule=logistic"} {
		accuracy := studytest.Means(letters.With(model, "sweep={task.flip: [0, 0.1, 0.5]}").Run(t), "accuracy")
		t.Logf("%s: accuracy %.3f", model, accuracy)
		// With exactly half of its pixels flipped, a copy is orthogonal to its own letter but may
		// resemble another, so accuracy can fall below chance.
		if accuracy[0] != 1 || accuracy[1] >= 1 || accuracy[1] < 0.6 || accuracy[2] > 0.24 {
			t.Errorf("%s: want 1 for clean letters, less for noisy ones, and no more than chance for noise", model)
		}
	}
}

func TestNSSEIsOneForTheMeanAnswer(t *testing.T) {
	for name, s := range map[string]studytest.Study{
		"parity":                fiveBits,
		"letters":               letters,
		"two unequal classes":   labelledPatterns(func(row int) int { return min(row%4, 1) }),
		"three unequal classes": labelledPatterns(func(row int) int { return min(row%8, 2) }),
	} {
		// With no synapses left, retraining fits the output biases to the mean target.
		s = s.With("model.epochs=500")
		bare := damage.None()
		for synapse := range s.Arm(t).Profile.Layout.Synapses {
			bare.Cut = append(bare.Cut, uint32(synapse))
		}
		expect.Near(t, name, firstReplicate(t, s).scores(&repair.Entry{Kind: repair.Retrain}, bare)[0][nsseAt], 1, 1e-6)
	}
	// Each of a perceptron's mistakes costs 1, and answering a half costs a quarter.
	row := firstReplicate(t, fiveBits.With("model.rule=perceptron")).scores(nil, damage.None())[0]
	expect.Near(t, "perceptron", row[nsseAt], 4*row[errorAt], 1e-12)
}

func TestOverflowGivesAnErrorOrFiniteScores(t *testing.T) {
	deep := []string{"model.activation=relu", "model.hidden=[8, 8, 8, 8]", "model.epochs=50"}
	arm := letters.With(deep...).With("model.rate=10000").Arm(t)
	_, err := arm.Built.Train(t.Context(), arm.Seed, arm.Spans()[0], noSnapshots)
	expect.Refused(t, err, "model.rate", "diverged", "lower the rate")

	huge := lesionWith(func(l *damage.Lesion) { l.Scale = 1e300 })
	for _, s := range []studytest.Study{fiveBits, letters, letters.With("model.output=logistic")} {
		network := firstReplicate(t, s.With(deep...).With("model.rate=0.01"))
		row := network.scores(nil, huge)[0]
		if !(row[accuracyAt] >= 0 && row[errorAt] <= 1 && row[nsseAt] <= 4) {
			t.Errorf("%v: activity that overflows scores %v", s.Set, row)
		}
		err := network.Evaluate(t.Context(), []*damage.Lesion{huge}, &repair.Entry{Kind: repair.Retrain}, row)
		expect.Refused(t, err, "diverged")
	}
}

func TestASaturatedNetworkIsReportedAsNeverLearning(t *testing.T) {
	findings := fiveBits.With("model.rate=10000", "model.epochs=200").Run(t)
	expect.Near(t, "accuracy", studytest.Means(findings, "accuracy")[0], 0.5, 0.1)
	if epochs := findings.Survival[0]; epochs.N != 16 || epochs.Censored != 16 || epochs.Limit != 200 {
		t.Errorf("got %+v, want all 16 runs censored at 200 epochs", epochs)
	}
}
