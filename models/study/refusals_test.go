package study_test

import (
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
)

func TestWhatCannotWorkIsRefused(t *testing.T) {
	for _, c := range []struct{ sets, message string }{
		{"damage={kind: prune, levels: 0.5, until_error: 0.5}", "until_error: does not apply to kind prune"},
		{"damage={kind: scramble, levels: auto, until_error: 0.5}", "does not go with until_error"},
		{"damage={kind: scramble, levels: 0.5, until_error: 1}", "until_error: 1 is out of range"},
		{"damage={kind: scramble, levels: 0.5, onset: 3}", "onset: does not apply"},
		{"damage={kind: ageing, levels: 0.1}", "ageing needs steps or until_error"},
		{"damage={kind: ageing, levels: 0, steps: 9}", "ageing does nothing at level 0"},
		{"damage={kind: ageing, levels: 0.1, onset: 9, steps: 9}", "onset: the disease cannot have an effect"},
		{"damage={kind: randomise, levels: 0.5}", "not a whole number of weights"},
		{"damage={kind: randomise, levels: 631}", "at most 630, the number of synapses"},
		{"damage={kind: sensitivity, levels: 0.5}", "set model.temperature"},
		{"damage={kind: decay, levels: auto}", "decay cannot have an effect"},
		{"damage.0.with={kind: decay, levels: 0.5}", "decay cannot have an effect"},
		{"damage.0.with={kind: prune, levels: 0.5}", "prune is already part of this entry"},
		{"damage.0.with={kind: scramble, levels: [0.1, 0.2, 0.3]}", "give one level, or one for each"},
		{"damage.0.with={kind: scramble, levels: auto}", "give one level, or one for each"},
		{"damage.0.with={kind: scramble, levels: 0.1, steps: 3}", "belong to the entry above"},
		{"damage.0.with={kind: scramble, levels: 0.1, name: x}", "belong to the entry above"},
		{"damage.0.with={kind: scramble, levels: 0.1, until_error: 0.5}", "belong to the entry above"},

		{"repair=compensate", "compensation cannot have an effect"},
		{"repair=compensate; model.threshold=0.1; damage.0.kind=scramble", "it needs prune, neuron-loss or decay"},
		{"repair={kind: slow, pace: 0.5}", "damage that runs for more than 0 steps"},
		{"repair={kind: slow, pace: 0, from: 5}; damage={kind: scramble, levels: 0.5, steps: 5}", "more than 5 steps"},
		{"repair={kind: slow}", "pace is missing"},
		{"repair={kind: retrain, frozen: true}", "it needs randomise"},
		{"repair={kind: retrain, frozen: true}; damage=[]", "it needs randomise"},
		{"repair={kind: retrain, frozen: true}; damage={kind: scramble, levels: 0.5, until_error: 0.5, with: {kind: randomise, levels: 3}}", "without until_error"},
		{"repair=retrain; damage={kind: scramble, levels: 0.5, until_error: 0.5}", "it needs damage without until_error"},
		{"repair={kind: retrain, rule: oja}", `"oja" is not one of`},
		{"repair={kind: retrain, rule: storkey, epochs: 3}", "learns in one pass"},
		{"repair={kind: rehearse, memories: [z]}", `no stored pattern has the label "z"`},
		{"repair={kind: rehearse, memories: [a, b, c, d, e]}", "must include some of each"},
		{"repair={kind: limit-load, keep: 5}", "below 5, the number of patterns stored"},
		{"repair={kind: protect, share: 0.0001}", "protects none of the 630 synapses"},
		{"repair={kind: protect, share: 0.1, elements: neurons}", "it needs neuron-loss"},
		{"repair={kind: protect, share: 0.1}; damage.0.kind=neuron-loss", "set elements: neurons"},

		{"attribution={methods: [shapley, shapley]}", "shapley is given twice"},
		{"attribution={methods: shapley}; task.patterns={random: 5, size: 900}", "hours for each replicate"},
		{"attribution={methods: saliency}; task.patterns={random: 5, size: 2000}", "more than the limit of 5000000 values"},
		{"rank=0.9", "nothing to rank without a sweep"},
	} {
		_, err := letters.With(strings.Split(c.sets, "; ")...).TryPlan()
		expect.Refused(t, err, c.message)
	}
}
