package dynamics

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
)

// unevenArray has unequal inputs and lateral weights, so that no two cells move alike.
func unevenArray(t testing.TB, cells int) (*circuit.Circuit, Segment) {
	c, stream, segment := build(t, "kii-array", "gate", cells), seeded(0), Segment{DurationMS: 100}
	for i := range c.Links {
		if !c.Links[i].Internal {
			c.Links[i].Weight *= 0.5 + stream.Float64()
		}
	}
	for range cells {
		segment.Input = append(segment.Input, 0.5+stream.Float64()/2)
	}
	return c, segment
}

func TestAnArrayIsAccurateAtTheStepsThatAreTimed(t *testing.T) {
	c, segment := unevenArray(t, 64)
	for _, method := range []Settings{{Integrator: Extrapolated, StepMS: 0.1}, {Integrator: RK4, StepMS: 1}} {
		exact := play(t, start(t, c, Settings{Integrator: Adaptive, StepMS: method.StepMS}), segment)
		err := rms(play(t, start(t, c, method), segment), exact)
		t.Logf("%v: %.2g", method, err)
		near(t, method.Integrator, err, 0, 5e-3)
	}
}

func BenchmarkArray(b *testing.B) {
	for _, cells := range []int{1, 16, 64} {
		c, segment := unevenArray(b, cells)
		for _, method := range []Settings{{Extrapolated, 0.1, Sync}, {RK4, 1, Sync}, {ZOH, 0.1, Async}, {Adaptive, 0.1, Sync}} {
			b.Run(fmt.Sprintf("%d/%s/%s", cells, method.Integrator, method.Firing), func(b *testing.B) {
				s, outputs := start(b, c, method), outputCells(c)
				for b.Loop() {
					s.Reset(seeded(0))
					if _, err := s.Run(segment, outputs); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/method.stepsIn(segment.DurationMS), "ns/step")
			})
		}
	}
}

// BenchmarkWorkload builds and runs the array of a study by bench/kset.py, which LESIONLAB_WORKLOAD names.
func BenchmarkWorkload(b *testing.B) {
	path := os.Getenv("LESIONLAB_WORKLOAD")
	if path == "" {
		b.Skip("LESIONLAB_WORKLOAD is not set")
	}
	var study struct {
		Model struct {
			Settings
			Circuit, Weights string
			Cells            int
		}
		Task struct {
			Stimulus [1]struct {
				MS    float64
				Input []float64
			}
		}
	}
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &study)
	}
	if err != nil {
		b.Fatal(err)
	}
	model, stimulus := study.Model, study.Task.Stimulus[0]
	for _, weights := range []string{"equal", "unequal"} {
		b.Run(weights, func(b *testing.B) {
			for b.Loop() {
				c := build(b, model.Circuit, model.Weights, model.Cells)
				if weights == "unequal" { // as after learning or pruning
					c.Links[slices.IndexFunc(c.Links, func(link circuit.Link) bool { return !link.Internal })].Weight = 0
				}
				if _, err := start(b, c, model.Settings).Run(Segment{DurationMS: stimulus.MS, Input: stimulus.Input}, outputCells(c)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
