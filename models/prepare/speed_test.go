package prepare

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/lesionlab/lesionlab/models/recording"
)

// looped is a recording of any length that repeats a block of noise.
type looped struct {
	*recording.Memory
	block [][]float32
}

func newLooped(channels int, rate, seconds float64) looped {
	r := rand.New(rand.NewPCG(1, 2))
	l := looped{Memory: record(rate, channels, nil, recording.Stretch{Seconds: seconds})}
	for range channels {
		run := make([]float32, min(max(4, 1<<18/channels), int(rate*seconds)))
		for i := range run {
			run[i] = float32(r.NormFloat64())
		}
		l.block = append(l.block, run)
	}
	return l
}

func (l looped) Scan(channels []int, visit recording.Visit) error {
	runs := make([][]float32, len(channels))
	for left := int(l.Head.Channels[0].Samples); left > 0; left -= len(runs[0]) {
		for i, channel := range channels {
			runs[i] = append(runs[i][:0], l.block[channel][:min(left, len(l.block[0]))]...)
		}
		if err := visit(0, runs); err != nil {
			return err
		}
	}
	return nil
}

func TestMemoryDoesNotGrowWithLength(t *testing.T) {
	allocated := func(seconds float64) uint64 {
		var before, after runtime.MemStats
		job := resolved(t, Job{Settings: Settings{Notch: []float64{50}}}, 2)
		reader := conform(t, newLooped(2, 128, seconds), job)
		runtime.ReadMemStats(&before)
		if _, err := Cut(t.Context(), reader, job, func(*Sample) error { return nil }); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if short, long := allocated(1200), allocated(12000); long > short+short/4 {
		t.Errorf("allocated %d bytes, and %d for ten times the length", short, long)
	}
}

// BenchmarkPrepare conforms a recording and then cuts one of the conformed size, as if it had been stored.
func BenchmarkPrepare(b *testing.B) {
	for _, c := range []struct {
		name          string
		channels      int
		rate, seconds float64
		job           Job
	}{
		{"HourOneBand", 64, 500, 3600, Job{Settings: Settings{Bands: [][]float64{{1, 30}}}}},
		{"HourFourBands", 64, 500, 3600, Job{}},
		{"HourNotched", 64, 500, 3600, Job{Settings: Settings{Notch: []float64{50}}}},
		{"HourOddRate", 64, 499.98, 3600, Job{}},
		{"Tiny", 14, 128, 1, Job{}},
		{"Voxels", 100_000, 0.5, 400, Job{Cutting: Volumes}},
	} {
		b.Run(c.name, func(b *testing.B) {
			job, raw := resolved(b, c.job, c.channels), newLooped(c.channels, c.rate, c.seconds)
			stored := newLooped(c.channels, conform(b, raw, job).Header().Channels[0].Rate, c.seconds)
			for b.Loop() {
				if err := conform(b, raw, job).Scan(raw.Head.All(), func(int, [][]float32) error { return nil }); err != nil {
					b.Fatal(err)
				}
				if _, err := Cut(b.Context(), stored, job, func(*Sample) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
