package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/stats"
)

func TestED50OfCurvesWithoutNoise(t *testing.T) {
	up, down := []float64{0, 0.2, 0.4, 0.8}, []float64{1, 0.9, 0.5, 0.1}
	const none = -1
	for name, c := range map[string]struct {
		levels, means []float64
		chance, want  float64
	}{
		"interpolated":       {up, []float64{1, 0.9, 0.6, 0.2}, 0, 0.5},
		"levels run down":    {down, []float64{1, 0.9, 0.6, 0.2}, 0, 0.4},
		"half-way to chance": {up, []float64{0.9, 0.8, 0.6, 0.5}, 0.5, 0.3},
		"on the last level":  {up, []float64{1, 1, 1, 0.5}, 0, 0.8},
		"first of two falls": {up, []float64{1, 0, 1, 0}, 0, 0.1},
		"after a rise":       {up, []float64{0.5, 0.75, 0, 0}, 0, 1.0 / 3},
		"not reached":        {up, []float64{1, 0.9, 0.8, 0.51}, 0, none},
		"not reached, down":  {down, []float64{1, 0.9, 0.8, 0.51}, 0, none},
		"healthy at chance":  {up, []float64{0.5, 0.4, 0.2, 0}, 0.5, none},
	} {
		var series [][]float64
		for _, mean := range c.means {
			series = append(series, []float64{mean, mean, mean})
		}
		got := stats.ED50(c.levels, stats.NewResampler(1, 3).Samples(series), c.chance)
		expect.AllNear(t, name, studytest.Numbers(got), []float64{c.want, c.want, c.want}, 1e-12)
	}
}

func TestED50LeavesOpenTheBoundThatLiesBeyondTheLevels(t *testing.T) {
	curve := stats.NewResampler(1, 100).Samples([][]float64{ones(100, 100), ones(48, 100)})
	if up := stats.ED50([]float64{0, 1}, curve, 0); up.Estimate == nil || up.Low == nil || up.High != nil {
		t.Errorf("rising levels give %v", studytest.Numbers(up))
	}
	if down := stats.ED50([]float64{1, 0}, curve, 0); down.Estimate == nil || down.Low != nil || down.High == nil {
		t.Errorf("falling levels give %v", studytest.Numbers(down))
	}
	single := stats.ED50([]float64{0, 1}, stats.NewResampler(1, 1).Samples([][]float64{{1}, {0}}), 0)
	expect.AllNear(t, "one replicate", studytest.Numbers(single), []float64{0.5, -1, -1}, 0)
}

// Each replicate fails at its own uniform level, as under nested damage, so ED50 is the median of
// those levels: 0.5, with a standard error of 0.5/√n.
func TestED50IntervalsCoverTheTruth(t *testing.T) {
	const trials = 600
	levels, rng := []float64{0, 0.25, 0.5, 0.75, 1}, rand.New(rand.NewPCG(6, 6))
	for _, n := range []int{400, stats.MostBootstrapped + 251} { // the second pools unequal groups
		resampler, hits, width := stats.NewResampler(1, n), 0, 0.0
		for _, failures := range draw(trials, n, rng.Float64) {
			series := make([][]float64, len(levels))
			for l, level := range levels {
				series[l] = make([]float64, n)
				for i, failure := range failures {
					if failure >= level {
						series[l][i] = 1
					}
				}
			}
			interval := stats.ED50(levels, resampler.Samples(series), 0)
			if width += (*interval.High - *interval.Low) / trials; covers(interval, 0.5) {
				hits++
			}
		}
		checkRate(t, fmt.Sprint("coverage of ", n), hits, trials, 0.95)
		// A surplus of survivors at 0.5 also steepens the next segment, by the factor 1 + spread.
		spread := 1.96 / math.Sqrt(float64(n))
		want := spread / (1 + spread)
		expect.Near(t, "mean width", width, want, 0.05*want)
	}
}
