package span

import (
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// byTicks returns the same spikes in steps of one tick, which take no short cut.
func byTicks(pattern Pattern) Pattern {
	fine := &engine.Activity{Neurons: pattern.Neurons, Fired: pattern.Fired}
	for _, end := range pattern.Ends {
		fine.Ends = append(fine.Ends, slices.Repeat([]uint32{end}, pattern.TicksPerStep)...)
	}
	return Pattern{fine, 1}
}

// Large weights of both signs make the potential cross the threshold and fall back within a step.
func TestLeapsMissNoSpike(t *testing.T) {
	spikes := 0
	for run := range 400 {
		stream := streamOf(run)
		pattern, neuron := Pattern{activityOf(randomTrains(100, 3, 300, &stream), 300), TicksPerMillisecond}, Neuron{}
		for range pattern.Neurons {
			neuron.Weights = append(neuron.Weights, 5+float64(run*run)/50*(stream.Float64()-0.5))
		}
		want := slices.Clone(neuron.Respond(byTicks(pattern), nil))
		if got := neuron.Respond(pattern, nil); !slices.Equal(got, want) {
			t.Fatalf("run %d fired at %v, want %v", run, got, want)
		}
		spikes += len(want)
	}
	if spikes < 1000 {
		t.Errorf("%d spikes are too few to tell", spikes)
	}
}

func TestTrainingEqualsThePlainRule(t *testing.T) {
	for mode, group := range map[string]int{"batch": 6, "incremental": 1} {
		for _, inputs := range []int{300, absent + 1} {
			s, stream := Settings{Mode: mode, Epochs: 30, Targets: []float64{0.33, 0.8}}, streamOf(0)
			expect.Must(t, s.Resolve())
			var patterns []Pattern
			for i := range 6 {
				trains := append(make([][]int, inputs-300), randomTrains(300, 4, 97+i, &stream)...)
				patterns = append(patterns, Pattern{activityOf(trains, 97+i), TicksPerMillisecond})
			}
			c, plain := Restore(&s, nil), Neuron{}
			got := c.train(&s, patterns, new(stream))
			weightScale, rateScale := Scales(patterns)
			for range inputs {
				plain.Weights = append(plain.Weights, StartingWeight*weightScale*stream.Float64())
			}
			for range s.Epochs {
				for i, pattern := range patterns {
					fine := byTicks(pattern)
					if plain.Note(fine, c.desired(fine), plain.Respond(fine, nil)); (i+1)%group == 0 {
						plain.Learn(s.Rate * rateScale / float64(group))
					}
				}
			}
			expect.AllNear(t, mode+" weights", got[inputs-300:], plain.Weights[inputs-300:], 1e-10)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	var s Settings
	if err := s.Resolve(); err != nil {
		b.Fatal(err)
	}
	stream, samples := streamOf(0), make([]*engine.Activity, 48)
	for i := range samples {
		samples[i] = activityOf(randomTrains(1524, 18, 400, &stream), 400)
	}
	for b.Loop() {
		Fit(&s, samples, make([]int, len(samples)), 1, stream)
	}
}
