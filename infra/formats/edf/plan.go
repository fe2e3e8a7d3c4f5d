package edf

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/lesionlab/lesionlab/models/recording"
)

// recordPlan says how a recording is cut into records.
type recordPlan struct {
	seconds float64
	// samples is each channel's number in one record.
	samples []int
	onsets  []float64
}

// planRecords chooses the longest records of up to a second, or else the shortest, that state
// every rate exactly and leave no stretch with a remainder.
func planRecords(r *recording.Memory) (plan recordPlan, err error) {
	if len(r.Head.Channels) == 0 {
		return recordPlan{onsets: []float64{0}}, nil
	}
	rate, common := r.Head.Channels[0].Rate, 0
	for _, stretch := range r.Head.Stretches {
		common = greatestCommonDivisor(common, int(stretch.Samples(rate)))
	}
	for count := 1; count <= common && (plan.samples == nil || float64(count) <= rate); count++ {
		if common%count != 0 {
			continue
		}
		seconds := asWritten(float64(count) / rate)
		if samples, ok := samplesPerRecord(r.Head.Channels, seconds); ok && samples[0] == count {
			plan.seconds, plan.samples = seconds, samples
		}
	}
	if plan.samples == nil {
		return plan, errors.New("EDF cannot state this length at this sampling rate; cut each stretch to whole seconds, at a whole number of Hz")
	}
	for _, stretch := range r.Head.Stretches {
		for record := range int(stretch.Samples(rate)) / plan.samples[0] {
			plan.onsets = append(plan.onsets, stretch.Onset+float64(float64(record)*plan.seconds))
		}
	}
	for i, count := range plan.samples {
		if want := count * len(plan.onsets); len(r.Samples[i]) != want {
			return plan, fmt.Errorf("channel %q has %d samples, but its rate and the stretches make %d", r.Head.Channels[i].Name, len(r.Samples[i]), want)
		}
	}
	return plan, nil
}

func samplesPerRecord(channels []recording.Channel, seconds float64) (samples []int, ok bool) {
	for _, channel := range channels {
		exact := float64(channel.Rate * seconds)
		if !(exact > 0.5 && math.Abs(exact-math.Round(exact)) <= 1e-9*exact) {
			return nil, false
		}
		samples = append(samples, int(math.Round(exact)))
	}
	return samples, true
}

func greatestCommonDivisor(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// scale holds the values of the least and the greatest 16-bit number.
type scale struct{ low, high float64 }

// scaleOf leaves a margin around the samples, so that none looks clipped. It keeps codes exact.
func scaleOf(samples []float32, kind recording.Kind) (scale, error) {
	least, most, codes := samples[0], samples[0], kind != recording.Voltage
	for _, sample := range samples {
		least, most, codes = min(least, sample), max(most, sample), codes && sample == float32(int32(sample))
	}
	low, high := float64(least), float64(most)
	switch {
	case !(low > -9e6 && high < 9e6):
		return scale{}, errors.New("EDF cannot hold samples that are not numbers or lie beyond ±9,000,000")
	case codes && low > math.MinInt16 && high < math.MaxInt16:
		return scale{math.MinInt16, math.MaxInt16}, nil
	case codes && high-low <= math.MaxUint16:
		return scale{low, low + math.MaxUint16}, nil
	}
	for margin := max((high-low)/100, 1e-6); ; margin *= 2 {
		if s := (scale{asWritten(low - margin), asWritten(high + margin)}); s.low < low && high < s.high {
			return s, nil
		}
	}
}

// formatNumber gives as many decimals as fit a field of eight characters.
func formatNumber(value float64) string {
	for decimals := 6; decimals > 0; decimals-- {
		if text := strconv.FormatFloat(value, 'f', decimals, 64); len(text) <= 8 {
			return trimZeros(text)
		}
	}
	return strconv.FormatFloat(value, 'f', 0, 64)
}

func asWritten(value float64) float64 {
	written, _ := strconv.ParseFloat(formatNumber(value), 64) // it was just formatted
	return written
}
