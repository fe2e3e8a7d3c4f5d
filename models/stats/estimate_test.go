package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
)

func sample(values []float64) stats.Sample {
	return stats.NewResampler(1, len(values)).Samples([][]float64{values})[0]
}

// against returns the differences of each series from a control of zeros.
func against(series ...[]float64) []stats.Sample {
	n := len(series[0])
	return stats.NewResampler(1, n).Differences(series, slices.Repeat([][]float64{make([]float64, n)}, len(series)))
}

func draw(count, n int, value func() float64) [][]float64 {
	series := make([][]float64, count)
	for i := range series {
		series[i] = make([]float64, n)
		for j := range n {
			series[i][j] = value()
		}
	}
	return series
}

func ones(count, n int) []float64 {
	return append(slices.Repeat([]float64{1}, count), make([]float64, n-count)...)
}

// checkRate allows a simulated share four standard errors.
func checkRate(t *testing.T, what string, hits, trials int, want float64) {
	t.Helper()
	expect.Near(t, what, float64(hits)/float64(trials), want, 4*math.Sqrt(want*(1-want)/float64(trials)))
}

func covers(interval results.Interval, truth float64) bool {
	return *interval.Low <= truth && truth <= *interval.High
}

func TestIntervalsCoverTheMean(t *testing.T) {
	const trials = 1500
	rng := rand.New(rand.NewPCG(1, 1))
	share := func() float64 { return float64(rng.IntN(4)*rng.IntN(2)) / 3 } // skewed, with mean 1/4
	for _, n := range []int{100, stats.MostBootstrapped, stats.MostBootstrapped + 1} {
		hits := 0
		for _, s := range stats.NewResampler(1, n).Samples(draw(trials, n, share)) {
			if covers(s.Interval(), 0.25) {
				hits++
			}
		}
		checkRate(t, fmt.Sprint("coverage of ", n), hits, trials, 0.95)
	}
}

func TestTInterval(t *testing.T) {
	values := append(slices.Repeat([]float64{1e6 + 1, 1e6 - 1}, 1250), 1e6) // a variance of exactly 1
	margin := 1.960913 / math.Sqrt(2501)                                    // t with 2,500 degrees of freedom
	expect.AllNear(t, "interval", studytest.Numbers(sample(values).Interval()), []float64{1e6, 1e6 - margin, 1e6 + margin}, 1e-7)
	expect.Near(t, "lower bound of a rare event", *sample(ones(1, 3000)).RateInterval().Low, 0, 0)
}

// The values are those of Newcombe (1998), Statistics in Medicine 17, 857.
func TestWilsonInterval(t *testing.T) {
	for _, c := range []struct {
		count, n  int
		low, high float64
	}{{81, 263, 0.2553, 0.3662}, {15, 148, 0.0624, 0.1605}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}, {20, 20, 0.8389, 1}} {
		want := []float64{float64(c.count) / float64(c.n), c.low, c.high}
		expect.AllNear(t, fmt.Sprint(c.count, " of ", c.n), studytest.Numbers(sample(ones(c.count, c.n)).Wilson()), want, 0.00005)
	}
}

func TestSamplesWithoutSpread(t *testing.T) {
	for _, n := range []int{2, 77, 3000} {
		expect.AllNear(t, "equal values", studytest.Numbers(sample(slices.Repeat([]float64{0.1}, n)).Interval()), []float64{0.1, 0.1, 0.1}, 0)
		expect.Near(t, "p of no difference", *against(make([]float64, n))[0].P(), 1, 0)
	}
	single := against([]float64{1})[0]
	expect.AllNear(t, "one replicate", append(studytest.Numbers(single.Interval()), studytest.Numbers(single.Wilson())...), []float64{1, -1, -1, 1, -1, -1}, 0)
	if single.P() != nil {
		t.Error("one replicate has a p-value")
	}
}

func TestDifferencesArePaired(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, n := range []int{40, 2500} {
		control := draw(1, n, rng.NormFloat64)[0]
		shifted := make([]float64, n)
		for i, value := range control {
			shifted[i] = value - 0.01
		}
		differences := stats.NewResampler(1, n).Differences([][]float64{shifted, control}, [][]float64{control, shifted})
		expect.AllNear(t, "down", studytest.Numbers(differences[0].Interval()), []float64{-0.01, -0.01, -0.01}, 1e-9)
		expect.AllNear(t, "up", studytest.Numbers(differences[1].Interval()), []float64{0.01, 0.01, 0.01}, 1e-9)
		if p := *differences[0].P(); p <= 0 && n <= stats.MostBootstrapped || p > 1.0/stats.Resamples {
			t.Errorf("%d replicates that all fall give p = %g", n, p)
		}
	}
}

func TestSignFlipsAgreeWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, n := range []int{2, 3, 6, 12} {
		// Fifteenths tie often, and are not exact in binary.
		series := draw(8, n, func() float64 { return float64(rng.IntN(7)-2) / 15 })
		for i, s := range against(series...) {
			observed, exact := math.Abs(stat.Mean(series[i], nil)*float64(n)), 0.0
			for signs := range 1 << n {
				sum := 0.0
				for j, value := range series[i] {
					sum += value * float64(signs>>j&1*2-1)
				}
				if math.Abs(sum) > observed-1e-9 {
					exact += 1 / float64(int(1)<<n)
				}
			}
			expect.Near(t, fmt.Sprintf("p of %.2f", series[i]), *s.P(), exact, 4*math.Sqrt(exact*(1-exact)/stats.Resamples)+1.0/stats.Resamples)
		}
	}
}

func TestSignFlipsOfManyReplicatesAreNormal(t *testing.T) {
	// 1,300 rises and 1,200 falls sum to twice the standard deviation of a flipped sum.
	values := append(slices.Repeat([]float64{0.2}, 1300), slices.Repeat([]float64{-0.2}, 1200)...)
	expect.Near(t, "p", *against(values)[0].P(), 0.0455003, 1e-6)
}

func TestSignFlipsRejectOneTrueNullInTwenty(t *testing.T) {
	const trials = 1500
	rng := rand.New(rand.NewPCG(4, 4))
	for _, n := range []int{30, stats.MostBootstrapped + 1} {
		hits := 0
		for _, s := range against(draw(trials, n, rng.NormFloat64)...) {
			if *s.P() <= 0.05 {
				hits++
			}
		}
		checkRate(t, fmt.Sprint("rejections with ", n), hits, trials, 0.05)
	}
}

func TestHolm(t *testing.T) {
	for _, c := range [][2][]float64{
		{{0.01, 0.04, 0.03, 0.005}, {0.03, 0.06, 0.06, 0.02}},
		{{0.02, 0.02, 0.02}, {0.06, 0.06, 0.06}},
		{{0.9, 0.6}, {1, 1}},
		{{0.3}, {0.3}},
		{{}, {}},
	} {
		expect.AllNear(t, fmt.Sprint(c[0]), stats.Holm(c[0]), c[1], 1e-15)
	}
}

func TestCentralRange(t *testing.T) {
	var values []float64
	for _, value := range rand.New(rand.NewPCG(5, 5)).Perm(201) {
		values = append(values, float64(value))
	}
	if low, high := stats.CentralRange(values); low != 5 || high != 195 || slices.IsSorted(values) {
		t.Errorf("got %g to %g, want 5 to 195 and the values left in place", low, high)
	}
}
