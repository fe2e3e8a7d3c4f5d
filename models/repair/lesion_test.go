package repair_test

import (
	"reflect"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/repair"
)

var layout = damage.Layout{Synapses: 4, Paired: true, Biases: 1, Neurons: 4}

func TestCompensationMakesUpTheInputLost(t *testing.T) {
	for name, c := range map[string]struct {
		lesion     damage.Lesion
		full, half float64
	}{
		"pruning":      {damage.Lesion{Cut: []uint32{0, 1, 2}, Decayed: 1}, 4, 2.5},
		"one way":      {damage.Lesion{CutOneWay: []uint32{0, 1, 2, 5}, Decayed: 1}, 2, 1.5},
		"all together": {damage.Lesion{Cut: []uint32{0, 1}, Lost: []uint32{0, 1}, Decayed: 0.5}, 8, 4.5},
		"nothing left": {damage.Lesion{Cut: []uint32{0, 1, 2, 3}, Decayed: 1}, 1, 1},
	} {
		var mender repair.Mender
		c.lesion.Boost = 1
		full := mender.Compensate(&repair.Entry{}, &c.lesion, layout).Boost
		half := mender.Compensate(&repair.Entry{Strength: new(0.5)}, &c.lesion, layout).Boost
		expect.AllNear(t, name+": k = 1, k = 0.5, untreated", []float64{full, half, c.lesion.Boost}, []float64{c.full, c.half, 1}, 0)
	}
}

func TestShieldSparesJustTheProtected(t *testing.T) {
	everything := func() *damage.Lesion {
		return &damage.Lesion{
			Cut: []uint32{3, 1, 0}, CutOneWay: []uint32{2, 3, 4, 7}, Lost: []uint32{1, 2}, Redrawn: []uint32{1, 2}, Draws: []float64{0.1, 0.2},
			Scale: 0.5, Factors: []float64{2, 4, 6, 8, 10}, Deepens: true,
		}
	}
	synapses := &damage.Lesion{
		Cut: []uint32{0}, CutOneWay: []uint32{4}, Lost: []uint32{1, 2}, Redrawn: []uint32{2}, Draws: []float64{0.2},
		Scale: 1, Factors: []float64{1, 1, 3, 1, 5},
	}
	neurons := everything()
	neurons.Lost, neurons.Deepens = []uint32{2}, false
	for elements, want := range map[string]*damage.Lesion{repair.Synapses: synapses, repair.Neurons: neurons} {
		lesion := everything()
		got := new(repair.Mender).Shield(&repair.Entry{Elements: elements}, lesion, layout, []bool{false, true, false, true})
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(lesion, everything()) {
			t.Errorf("%s: got %+v, want %+v; the untreated lesion is now %+v", elements, got, want, lesion)
		}
	}
}
