package feedforward_test

import (
	"encoding/json"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/study"
)

func TestHiddenLayersAreAsWrittenAndSurviveSaving(t *testing.T) {
	for set, synapses := range map[string]int{
		"model.rule=backprop": 72, "model.hidden=[]": 5, "model.hidden=3": 18, "model.hidden=[3, 2]": 23, "model.rule=perceptron": 5,
		"model={kind: feedforward, rule: delta, hidden: []}": 5, "sweep={model.hidden: [[], [4]]}": 5,
	} {
		s := fiveBits.With(set)
		parsed, err := s.Parse()
		expect.Must(t, err)
		saved, err := json.Marshal(parsed)
		expect.Must(t, err)
		again, err := study.Restore(saved, studytest.Families)
		expect.Must(t, err)
		for _, version := range []*study.Study{parsed, again} {
			plan, err := s.Bind(version)
			expect.Must(t, err)
			if got := plan.Arms[0].Profile.Layout.Synapses; got != synapses {
				t.Errorf("%s gives %d synapses, want %d", set, got, synapses)
			}
		}
	}
	_, err := fiveBits.With("model.hidden=[]", "model.unit=[2]").TryPlan()
	expect.Refused(t, err, "model.unit", "only to hidden layers")
}
