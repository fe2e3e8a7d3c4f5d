package damage_test

import (
	"reflect"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/expect"
)

type levels = []float64

func TestResolveNamesAndOrders(t *testing.T) {
	for _, c := range [][2]damage.Entry{
		{{Kind: "prune", Levels: levels{0.5, 0, 0.1}}, {Kind: "prune", Name: "prune", Levels: levels{0, 0.1, 0.5}}},
		{{Kind: "decay", Steps: 1, Levels: levels{0.5, 0.9}}, {Kind: "decay", Name: "decay", Levels: levels{0.9, 0.5}}},
		{{Kind: "prune", Name: "mine", Order: "random", Levels: levels{1}}, {Kind: "prune", Name: "mine", Levels: levels{1}}},
		{
			{Kind: "prune", Order: "weakest", Directed: true, Levels: levels{1}},
			{Kind: "prune", Name: "prune(order=weakest,directed=true)", Order: "weakest", Directed: true, Levels: levels{1}},
		},
	} {
		if err := c[0].Resolve(); err != nil || !reflect.DeepEqual(c[0], c[1]) {
			t.Errorf("got %+v, %v, want %+v", c[0], err, c[1])
		}
	}
}

func TestDamageWithoutEffectIsRefused(t *testing.T) {
	usual := damage.Layout{Synapses: 100, Paired: true, Neurons: 10}
	for _, c := range []struct {
		entry   damage.Entry
		layout  damage.Layout
		message string
	}{
		{damage.Entry{Kind: "prune", Levels: levels{0}}, usual, "prune does nothing at level 0"},
		{damage.Entry{Kind: "scramble", Levels: levels{0}}, usual, "scramble does nothing at level 0"},
		{damage.Entry{Kind: "decay", Levels: levels{1}}, usual, "decay does nothing at level 1"},
		{damage.Entry{Kind: "prune", Levels: levels{0.2, 0.5, 0.2}}, usual, "0.2 is given twice"},
		{damage.Entry{Kind: "prune", Levels: levels{0.004, 0.5}}, usual, "0.004 cannot have an effect: it removes none of the 100 synapses"},
		{damage.Entry{Kind: "prune", Directed: true, Levels: levels{0.002}}, usual, "none of the 200 synapses"},
		{damage.Entry{Kind: "neuron-loss", Levels: levels{0.04}}, usual, "none of the 10 neurons; one is a share of 0.1"},
		{damage.Entry{Kind: "neuron-loss", Levels: levels{0.5}}, damage.Layout{Synapses: 5}, "has no neurons that can be removed"},
		{damage.Entry{Kind: "prune", Directed: true, Levels: levels{0.5}}, damage.Layout{Synapses: 5}, "already run one way"},
		{damage.Entry{Kind: "decay", Levels: levels{0.5}}, damage.Layout{ScaleFree: "only signs count"}, "decay cannot have an effect: only signs count"},
		{damage.Entry{Kind: "decay", Levels: levels{0}}, usual, "1 is harmless"},
	} {
		err := c.entry.Resolve()
		if err == nil {
			err = c.entry.Check(c.layout)
		}
		expect.Refused(t, err, c.message)
	}
	halfASynapse := damage.Entry{Kind: "prune", Levels: levels{0, 0.005}}
	expect.Must(t, halfASynapse.Check(usual))
}
