package scene_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/scene"
)

func activity(neurons int, steps ...[]uint32) *engine.Activity {
	a := &engine.Activity{Neurons: neurons}
	for _, fired := range steps {
		a.Fired = append(a.Fired, fired...)
		a.Ends = append(a.Ends, uint32(len(a.Fired)))
	}
	return a
}

// small has the synapses 0→1, 0→2, 1→2 and 3→2, and an input into 0.
func small() *scene.Input {
	return &scene.Input{
		SecondsPerStep: 0.5, Space: "talairach",
		Wiring:    &engine.Wiring{Neurons: 4, Inputs: 1, Starts: []uint32{0, 2, 3, 3, 4, 5}, Targets: []uint32{1, 2, 2, 2, 0}},
		Untrained: func() []float32 { return []float32{1, 2, -3, 0.5, 9} },
		Positions: [][3]float32{{0}, {1}, {2}, {3}}, Sites: []int{0, 0}, SiteNames: []string{"Cz", "Cz"},
		Regions: []int{1, 1, -1, 1}, RegionNames: []string{"empty", "cortex"},
		Samples: []*engine.Activity{activity(4, []uint32{0, 1}, []uint32{0}, []uint32{0, 1}, []uint32{0, 1})},
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestActivityWorkedByHand(t *testing.T) {
	s := scene.Build(small())
	equal(t, "raster", s.Raster.Bits, []byte{0b0001_0011, 0b0011_0011})
	equal(t, "population rate", s.Plots[0].Lines[0].Y, []float32{1, 0.5, 1, 1})
	all, cortex := s.Plots[1].Lines[0].Y, s.Plots[1].Lines[1]
	equal(t, "share at 0, below 1.5, at 1.5 and at 2 Hz", []float32{all[0], all[47], all[48], all[64]}, []float32{50, 50, 75, 100})
	equal(t, "region", []any{cortex.Name, cortex.Y[0]}, []any{"cortex", float32(33.33)})
	equal(t, "rates", s.Brain.Rates, results.Field{Peak: 2, Levels: []byte{255, 191, 0, 0}})
	equal(t, "states", s.Brain.States, []results.State{
		{Share: 0.75, Rates: results.Field{Peak: 2, Levels: []byte{255, 255, 0, 0}}},
		{Share: 0.25, Rates: results.Field{Peak: 2, Levels: []byte{255, 0, 0, 0}}},
	})
	equal(t, "sequence", s.Brain.Sequence, []int{0, 1, 0, 0})
	equal(t, "sites", s.Brain.Sites, []results.InputSite{{Name: "Cz"}})
	equal(t, "anatomical, learnt", []bool{s.Brain.Anatomical, s.Brain.Learnt}, []bool{true, false})
	equal(t, "strongest link", s.Brain.Links[0], results.Link{From: [3]float32{1}, To: [3]float32{2}, Value: -3})
	equal(t, "input lost", s.Brain.InputLost, results.Field{})
}

func TestLearningAndLesionWorkedByHand(t *testing.T) {
	in := small()
	in.Learnt, in.Lesioned, in.Lost = []float32{0.5, 3, -3, 2, 9}, func() []float32 { return []float32{0.5, 0, -3, 2, 9} }, []uint32{3}
	b := scene.Build(in).Brain
	equal(t, "learnt", b.Learnt, true)
	equal(t, "surviving changes", b.Links, []results.Link{{To: [3]float32{1}, Value: -0.5}})
	equal(t, "lost", b.Lost, []int{3})
	equal(t, "input lost", b.InputLost, results.Field{Peak: 5.0 / 8, Levels: []byte{0, 0, 255, 0}})
}

func TestSilenceHasNoStatesAndNoStepsHaveNoScene(t *testing.T) {
	in := small()
	in.Samples = []*engine.Activity{activity(4, nil, nil)}
	s := scene.Build(in)
	if _, err := json.Marshal(s); err != nil || s.Brain.States != nil {
		t.Errorf("got states %v and error %v", s.Brain.States, err)
	}
	in.Samples[0] = activity(4)
	equal(t, "scene", scene.Build(in), (*results.Scene)(nil))
}

func TestProbes(t *testing.T) {
	equal(t, "active", scene.Probes(activity(6, []uint32{1, 2, 4}, []uint32{2, 4}, []uint32{4})), []int{4, 2, 1})
	equal(t, "tied", scene.Probes(activity(6, []uint32{1, 2, 3})), []int{1, 2, 3})
	equal(t, "nearly silent", scene.Probes(activity(5, []uint32{0})), []int{0, 2, 4})
	equal(t, "one neuron", scene.Probes(activity(1, nil)), []int{0})
}

func TestLargeNetworkIsSampledAndItsPlantedStatesAreFound(t *testing.T) {
	const side, neurons, steps = 115, 115 * 115 * 115, 2000
	random := rand.New(rand.NewPCG(1, 2))
	wiring := &engine.Wiring{Neurons: neurons, Starts: []uint32{0}}
	in := &scene.Input{Wiring: wiring, Untrained: func() []float32 { return wiring.Weights }, Probes: []int{0, 1, 2}, Traces: make([][]float32, 3)}
	for i := range neurons {
		in.Positions = append(in.Positions, [3]float32{float32(i % side), float32(i / side % side), float32(i / side / side)})
		wiring.Starts, wiring.Targets = append(wiring.Starts, uint32(i+1)), append(wiring.Targets, uint32((i+1)%neurons))
		wiring.Weights = append(wiring.Weights, float32(i%9000))
	}
	// Each quarter of the network takes its turn, twice over, for 100 or 300 steps.
	turns := []int{0, 0, 0, 1, 2, 2, 2, 3, 3, 3}
	fired := make([][]uint32, steps)
	for step := range fired {
		for range 3000 {
			fired[step] = append(fired[step], uint32(turns[step/100%10]*(neurons/4)+random.IntN(neurons/4)))
		}
		for i := range in.Traces {
			in.Traces[i] = append(in.Traces[i], random.Float32())
		}
	}
	in.Samples = []*engine.Activity{activity(neurons, fired...)}
	s := scene.Build(in)
	if encoded, err := json.Marshal(s); err != nil || len(encoded) > 160_000 {
		t.Errorf("the scene takes %d bytes: %v", len(encoded), err)
	}
	if !strings.Contains(s.Raster.Caption, "200 of the 1520875 neurons") || !strings.Contains(s.Raster.Caption, "first 1000 of 2000") {
		t.Errorf("the caption is %q", s.Raster.Caption)
	}
	for f, state := range s.Brain.Sequence {
		equal(t, "first frame in the same state", slices.Index(s.Brain.Sequence, state), slices.Index(turns, turns[f%10]))
	}
	equal(t, "frames, links and the weakest link", []any{len(s.Brain.Sequence), len(s.Brain.Links), s.Brain.Links[149].Value}, []any{20, 150, float32(8999)})
	var octants [8]int
	for _, p := range s.Brain.Positions {
		octants[int(p[0]*2/side)+2*int(p[1]*2/side)+4*int(p[2]*2/side)]++
	}
	if slices.Min(octants[:]) < 150 {
		t.Errorf("the sample is uneven: %v", octants)
	}
}
