package rhythm

import (
	"math"
	"sync"

	"github.com/lesionlab/lesionlab/models/signal"
)

const (
	// segmentSamples is the longest Welch segment: about a second at the usual rate.
	segmentSamples = 1000
	// keptVariance is what averaging leaves of a tone at a fifth of the new rate.
	keptVariance = 0.875
)

// spectrum is the mean power density of some traces, in bins from 0 Hz, and their mean standard deviation.
type spectrum struct {
	density               []float64
	resolution, amplitude float64
}

// spectrumOf first averages samples down to about 1 kHz, or to a higher rate if that loses variance.
func spectrumOf(traces [][]float64, stepMS float64) (s spectrum) {
	if len(traces) == 0 || len(traces[0]) < 2 {
		return s
	}
	for run := max(1, min(int(1/stepMS+1e-9), len(traces[0])/2)); ; run /= 2 {
		averaged, whole, kept := make([][]float32, len(traces)), 0.0, 0.0
		s.amplitude = 0
		for i, trace := range traces {
			var before, after float64
			averaged[i], before, after = average(trace, run)
			whole, kept = whole+before, kept+after
			s.amplitude += math.Sqrt(before) / float64(len(traces))
		}
		if run == 1 || s.amplitude < restingSD || kept >= keptVariance*whole {
			s.estimate(averaged, 1000/(stepMS*float64(run)), run)
			return s
		}
	}
}

// average returns the mean of each run of samples, less the last sample, and the variance before and
// after. It leaves out the first few samples if they do not fill a run.
func average(trace []float64, run int) (means []float32, before, after float64) {
	means = make([]float32, len(trace)/run)
	origin, share := trace[len(trace)-1], 1/float64(run)
	trace = trace[len(trace)%run:]
	var total float64
	for i := range means {
		var sum, squares float64
		for _, value := range trace[i*run:][:run] {
			value -= origin
			sum, squares = sum+value, squares+float64(value*value)
		}
		mean := float64(sum * share)
		means[i], total, before, after = float32(mean), total+mean, before+squares, after+float64(mean*mean)
	}
	count := float64(len(means))
	offset := float64((total / count) * (total / count))
	return means, max(0, before/float64(len(trace))-offset), max(0, after/count-offset)
}

// estimator is kept between calls, since making one costs more than simulating a small circuit.
type estimator struct {
	*signal.Welch
	rate, highest float64
	segment       int
}

var estimators sync.Pool

func (s *spectrum) estimate(signals [][]float32, rate float64, run int) {
	segment, highest := min(len(signals[0]), segmentSamples), rate/4
	if run == 1 {
		highest = rate / 2
	}
	e, _ := estimators.Get().(*estimator)
	if e == nil || e.rate != rate || e.highest != highest || e.segment != segment {
		welch, _ := signal.NewWelch(rate, segment, highest) // it takes any segment of 2 to segmentSamples
		e = &estimator{welch, rate, highest, segment}
	}
	defer estimators.Put(e)
	each := make([]float64, len(signals)*e.Bins)
	e.Power(each, signals)
	s.density, s.resolution = make([]float64, e.Bins), e.Resolution
	for bin := range s.density {
		for i := range signals {
			s.density[bin] += each[i*e.Bins+bin]
		}
		gain := 1.0 // of the averaging
		if angle := math.Pi * float64(bin) / float64(segment); bin > 0 {
			gain = math.Sin(angle) / (float64(run) * math.Sin(angle/float64(run)))
		}
		s.density[bin] /= float64(len(signals)) * gain * gain
	}
}
