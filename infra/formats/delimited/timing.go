package delimited

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/recording"
)

var rateComment = regexp.MustCompile(`(?i)sampl(?:e|ing) rate *[=:] *(\d+(?:\.\d+)?) *hz`)

// window is how many samples a delay in transmission can affect.
const window = 512

// settleTime finds the rate and the stretches.
func (s *sheet) settleTime(rate float64) error {
	if match := rateComment.FindStringSubmatch(strings.Join(s.table.Comments, "\n")); match != nil && rate == 0 {
		if rate, _ = strconv.ParseFloat(match[1], 64); !isRate(rate) {
			return fmt.Errorf("a comment gives a rate of %g Hz; correct it or state the rate", rate)
		}
	}
	times, err := s.readTimes(rate)
	if err != nil {
		return err
	}
	const mostJitter = 0.25 // seconds
	for i := 1; i < len(times); i++ {
		if back := times[i-1] - times[i]; back > mostJitter {
			return fmt.Errorf("%s: the time goes back by %.3g s; split the file there, or delete column %q and state the rate", s.table.Line(s.rows[i]), back, s.clock.Name)
		}
	}
	s.rate, s.starts = rate, []int{0}
	if len(times) > 0 && times[len(times)-1] > 0 {
		s.starts = stretchStarts(times)
		s.chooseRate(measureRate(times, s.starts))
	}
	if s.rate == 0 {
		s.header.Stretches = []recording.Stretch{{}}
		return nil
	}
	end := 0.0
	for i, start := range s.starts {
		stretch := recording.Stretch{Seconds: float64(endOf(s.starts, i, len(s.rows))-start) / s.rate}
		if i > 0 {
			stretch.Onset = max(times[start], end)
		}
		s.header.Stretches, end = append(s.header.Stretches, stretch), stretch.Onset+stretch.Seconds
	}
	return nil
}

func (s *sheet) chooseRate(measured, uncertainty float64) {
	const leastMuseRate, mostUncertainty = 100, 0.02
	switch {
	case s.rate > 0:
		if math.Abs(measured/s.rate-1) > mostUncertainty+uncertainty {
			s.note("the rate is taken as %g Hz, but column %q gives %.4g Hz", s.rate, s.clock.Name, measured)
		}
	case s.header.Format == museFormat && measured < leastMuseRate:
		s.note("the rows are %.2g s apart, so they hold no waveform; record with the interval set to Constant", 1/measured)
	case !isRate(measured) || uncertainty > mostUncertainty:
		s.note("column %q is too coarse or irregular to give the rate", s.clock.Name)
	default:
		s.rate = nominalRate(measured, uncertainty)
	}
}

func endOf(starts []int, stretch, samples int) int {
	if stretch+1 < len(starts) {
		return starts[stretch+1]
	}
	return samples
}

// advances returns the steps in which time moves on, sorted, and whether nearly all steps do.
func advances(times []float64) (steps []float64, steady bool) {
	for i := 1; i < len(times); i++ {
		if step := times[i] - times[i-1]; step > 0 {
			steps = append(steps, step)
		}
	}
	slices.Sort(steps)
	return steps, 100*len(steps) >= 99*(len(times)-1)
}

// typicalStep is the time of one sample, undisturbed by gaps and by samples that arrive in bursts.
func typicalStep(times []float64) float64 {
	if steps, steady := advances(times); steady {
		usual, _ := slices.BinarySearch(steps, 2.5*steps[(len(steps)-1)/2])
		total := 0.0
		for _, step := range steps[:usual] {
			total += step
		}
		return total / float64(usual)
	}
	lag := max(1, min(len(times)/4, 2048))
	var means []float64
	for i := lag; i < len(times); i += 1 + lag/16 {
		means = append(means, (times[i]-times[i-lag])/float64(lag))
	}
	slices.Sort(means)
	return means[len(means)/2]
}

// stretchStarts finds the gaps. After a delay in transmission the timestamps catch up, and after a
// loss they never do.
func stretchStarts(times []float64) []int {
	const leastBurstGap = 0.05 // seconds
	steps, steady := advances(times)
	period, long := typicalStep(times), steps[(len(steps)-1)*9/10]
	tolerance := max(period/2, 2*(long-period))
	if !steady {
		tolerance = max(tolerance, leastBurstGap)
	}
	leastDelay := func(from, to int) float64 {
		least := math.Inf(1)
		for i := from; i < to; i++ {
			least = min(least, times[i]-float64(float64(i)*period))
		}
		return least
	}
	starts := []int{0}
	for i := 1; i < len(times); i++ {
		step := times[i] - times[i-1]
		if step <= 1.25*long || step <= period+tolerance {
			continue
		}
		reach := window
		if steady { // judged nearby, where an error in the period has not added up
			reach = int(min(window/16+2*step/period, window))
		}
		if leastDelay(i, min(i+reach, len(times)))-leastDelay(max(i-reach, starts[len(starts)-1]), i) > tolerance {
			starts = append(starts, i)
		}
	}
	return starts
}

// measureRate takes the rate from whole spans, since single steps are rounded. Its relative
// uncertainty is what the unevenness of the steps near their ends could do to them.
func measureRate(times []float64, starts []int) (rate, uncertainty float64) {
	span, shortest, longest := 0.0, math.Inf(1), 0.0
	for stretch, start := range starts {
		end := endOf(starts, stretch, len(times))
		span += times[end-1] - times[start]
		for i := start + 1; i < end; i++ {
			if step := times[i] - times[i-1]; min(i-start, end-i) <= window || longest == 0 {
				shortest, longest = min(shortest, step), max(longest, step)
			}
		}
	}
	if span <= 0 {
		return 0, math.Inf(1)
	}
	return float64(len(times)-len(starts)) / span, (longest - shortest) * math.Sqrt(float64(len(starts))) / span
}

// nominalRate returns the rate that the device was most likely set to.
func nominalRate(measured, uncertainty float64) float64 {
	const clockError, rounding = 0.002, 1e-6
	usual := []float64{100, 125, 128, 160, 200, 220, 250, 256, 300, 400, 500, 512, 600, 1000, 1024, 2000, 2048, 4000, 4096, 5000}
	off := func(rate float64) float64 { return math.Abs(rate/measured - 1) }
	if nearest := slices.MinFunc(usual, func(a, b float64) int { return cmp.Compare(off(a), off(b)) }); off(nearest) <= clockError+uncertainty {
		return nearest
	}
	for scale := 1.0; ; scale *= 10 {
		if rounded := math.Round(measured*scale) / scale; off(rounded) <= rounding+uncertainty {
			return rounded
		}
	}
}
