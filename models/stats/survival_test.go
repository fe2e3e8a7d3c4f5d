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

// These are the weeks of remission under 6-MP in Freireich et al. (1963), negative if censored.
func TestKaplanMeierOfTheRemissionTimes(t *testing.T) {
	var times []float64
	var censored []bool
	for _, weeks := range []float64{-35, 6, 6, -6, 6, 7, -9, -10, 10, -11, 13, 16, -17, -19, -20, 22, 23, -25, -32, -32, -34} {
		times, censored = append(times, math.Abs(weeks)), append(censored, weeks < 0)
	}
	curve := stats.KaplanMeier(times, censored)
	expect.AllNear(t, "times", curve.Times, []float64{6, 7, 10, 13, 16, 22, 23}, 0)
	for i, want := range [][]float64{
		{0.857, 0.620, 0.952}, {0.807, 0.563, 0.923}, {0.753, 0.503, 0.889}, {0.690, 0.432, 0.849},
		{0.627, 0.368, 0.805}, {0.538, 0.268, 0.747}, {0.448, 0.188, 0.680},
	} {
		expect.AllNear(t, fmt.Sprint("week ", curve.Times[i]), studytest.Numbers(curve.Points[i]), want, 0.0006)
	}
	expect.AllNear(t, "median", studytest.Numbers(curve.Median(len(times))), []float64{23, 13, -1}, 0)
	expect.AllNear(t, "thinned", curve.Thin(4).Times, []float64{6, 10, 16, 23}, 0)
}

func TestMedianOfFewOrEqualTimes(t *testing.T) {
	for _, c := range []struct{ times, want []float64 }{
		{[]float64{4}, []float64{4, -1, -1}},
		// Even the least and greatest of five runs miss the median one time in sixteen.
		{[]float64{1, 2}, []float64{1, -1, -1}},
		{[]float64{1, 2, 3, 4, 5}, []float64{3, -1, -1}},
		{[]float64{1, 2, 3, 4, 5, 6}, []float64{3, 1, 6}},
		{make([]float64, 30), []float64{0, 0, 0}},
	} {
		median := stats.KaplanMeier(c.times, make([]bool, len(c.times))).Median(len(c.times))
		expect.AllNear(t, fmt.Sprint(c.times), studytest.Numbers(median), c.want, 0)
	}
}

func TestIntervalCoversTheMedianDespiteCensoring(t *testing.T) {
	const trials, limit = 1500, 1.2
	rng := rand.New(rand.NewPCG(1, 1))
	// Twenty runs are bounded by the 5th and 15th, whose exact binomial coverage is above 95%.
	for _, c := range []struct {
		n        int
		coverage float64
	}{{20, 0.9734}, {100, 0.95}, {400, 0.95}} {
		n := c.n
		hits := 0
		for _, times := range draw(trials, n, rng.ExpFloat64) {
			censored := make([]bool, n)
			for i, time := range times {
				times[i], censored[i] = min(time, limit), time > limit
			}
			if median := stats.KaplanMeier(times, censored).Median(n); median.Low != nil && *median.Low <= math.Ln2 && (median.High == nil || *median.High >= math.Ln2) {
				hits++
			}
		}
		checkRate(t, fmt.Sprint("coverage of ", n), hits, trials, c.coverage)
	}
}
