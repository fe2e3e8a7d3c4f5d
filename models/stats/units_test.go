package stats_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/stats"
)

// overUnits returns the sample of one replicate that scores each unit 0 or 1.
func overUnits(correct []float64) stats.Sample {
	shifts := stats.ResampleUnits(1, len(correct), 1, []stats.Rescorer{func(counts []float32, scores []float64) {
		scores[0] = 0
		for unit, count := range counts {
			scores[0] += float64(count) * correct[unit] / float64(len(correct))
		}
	}})
	return sample([]float64{stat.Mean(correct, nil)}).OverUnits(shifts[0], true)
}

func TestIntervalOverUnitsIsBinomial(t *testing.T) {
	margin := 1.96 * math.Sqrt(0.8*0.2/400)
	expect.AllNear(t, "320 of 400", studytest.Numbers(overUnits(ones(320, 400)).Interval()), []float64{0.8, 0.8 - margin, 0.8 + margin}, 0.005)
}

func TestDifferenceOverUnitsIsPaired(t *testing.T) {
	control := overUnits(ones(200, 400))
	same := control.Minus(control)
	expect.AllNear(t, "no difference", append(studytest.Numbers(same.Interval()), *same.P()), []float64{0, 0, 0, 1}, 0)

	// Only the 20 units that change contribute to the spread.
	better, margin := overUnits(ones(220, 400)).Minus(control), 1.96*math.Sqrt(0.05*0.95/400)
	expect.AllNear(t, "20 more", studytest.Numbers(better.Interval()), []float64{0.05, 0.05 - margin, 0.05 + margin}, 0.005)
	expect.Near(t, "its p-value", *better.P(), 2.0/(stats.Resamples+1), 0)
}

func TestResampleThatLeavesAMetricUndefinedIsDrawnAgain(t *testing.T) {
	shifts := stats.ResampleUnits(1, 10, 2, []stats.Rescorer{func(counts []float32, scores []float64) {
		if scores[0], scores[1] = float64(counts[0]), 0; counts[0] == 0 {
			scores[1] = math.NaN()
		}
	}})
	if least, most := slices.Min(shifts[0]), slices.Max(shifts[0]); least != 0 || most == 0 || len(shifts[0]) != stats.Resamples {
		t.Errorf("unit 0 occurs from %g to %g times in %d resamples", least+1, most+1, len(shifts[0]))
	}
}
