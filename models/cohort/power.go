package cohort

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/signal"
)

const (
	lowestHertz, highestHertz = 1, 30
	spectrumBins              = highestHertz - lowestHertz
	segmentSeconds            = 2
	// leastPower keeps logarithms finite.
	leastPower = 1e-30
)

// rhythms are delta, theta, alpha and beta.
var rhythms = [][2]int{{1, 4}, {4, 8}, {8, 13}, {13, 30}}

func hertzName(low, high int) string { return fmt.Sprintf("%d-%d Hz", low, high) }

// powerMeter finds each channel's Welch power in bins of 1 Hz. Segments run on from one sample
// into an adjoining one, and a run of samples that is shorter than a segment is one itself.
type powerMeter struct {
	rate    float64
	segment int
	welches map[int]*signal.Welch
	// pending has the current run from the start of its next segment, and measured says whether it has had one.
	pending  [][]float32
	measured bool
	stretch  int
	end      float64

	density, sums []float64
	weight        float64
}

func newPowerMeter(rate float64, channels int) *powerMeter {
	return &powerMeter{
		rate: rate, segment: int(math.Round(segmentSeconds * rate)), welches: map[int]*signal.Welch{},
		pending: make([][]float32, channels), sums: make([]float64, channels*spectrumBins),
	}
}

func (p *powerMeter) add(sample *prepare.Sample) error {
	if sample.Stretch != p.stretch || math.Abs(sample.Onset-p.end)*p.rate > 0.5 {
		if err := p.endRun(); err != nil {
			return err
		}
	}
	p.stretch, p.end = sample.Stretch, sample.Onset+float64(len(sample.Signals[0]))/p.rate
	for channel, values := range sample.Signals {
		p.pending[channel] = append(p.pending[channel], values...)
	}
	if len(p.pending[0]) < p.segment {
		return nil
	}
	hop := p.segment - p.segment/2
	segments := (len(p.pending[0])-p.segment)/hop + 1
	err := p.measure(p.segment, segments)
	p.drop(segments * hop)
	p.measured = true
	return err
}

func (p *powerMeter) endRun() (err error) {
	length := len(p.pending[0])
	if !p.measured && length > 1 {
		err = p.measure(length, 1)
	}
	p.drop(length)
	p.measured = false
	return err
}

func (p *powerMeter) drop(count int) {
	for channel, values := range p.pending {
		p.pending[channel] = slices.Delete(values, 0, count)
	}
}

// measure shares each frequency's power among the bins that it overlaps. A bin starts a quarter of
// a hertz early, so that from whole segments 8-9 Hz takes just the frequencies 8 and 8.5.
func (p *powerMeter) measure(length, segments int) (err error) {
	const lead = 0.5 / segmentSeconds
	w := p.welches[length]
	if w == nil {
		if w, err = signal.NewWelch(p.rate, length, highestHertz+p.rate/float64(length)); err != nil {
			return err
		}
		if len(p.welches) > 8 { // epochs may all differ in length
			clear(p.welches)
		}
		p.welches[length] = w
	}
	p.density = slices.Grow(p.density[:0], len(p.pending)*w.Bins)[:len(p.pending)*w.Bins]
	w.Power(p.density, p.pending)
	weight := float64(length * segments)
	p.weight += weight
	for frequency := range w.Bins {
		low := float64((float64(frequency)-0.5)*w.Resolution) + lead - lowestHertz
		high := low + w.Resolution
		for bin := max(0, int(low)); bin < spectrumBins && float64(bin) < high; bin++ {
			share := weight * (min(high, float64(bin+1)) - max(low, float64(bin)))
			for channel := range p.pending {
				p.sums[channel*spectrumBins+bin] += float64(share * p.density[channel*w.Bins+frequency])
			}
		}
	}
	return nil
}

func (p *powerMeter) finish(row []float32) ([]float32, error) {
	err := p.endRun()
	for _, sum := range p.sums {
		row = append(row, float32(min(sum/max(p.weight, 1), math.MaxFloat32)))
	}
	clear(p.sums)
	p.weight = 0
	return row, err
}

// takeLogs fills a row with the logarithm of each bin's power, or of each rhythm's share. A silent
// channel takes the mean of the others, since its own logarithms would outweigh them all.
func takeLogs(row, power []float32, byRhythm bool) {
	width := len(row) / (len(power) / spectrumBins)
	sums, heard := make([]float64, width), 0.0
	var silent []int
	for channel := range len(row) / width {
		bins := power[channel*spectrumBins:][:spectrumBins]
		total := sumOf(bins)
		if !(total > 0) {
			silent = append(silent, channel)
			continue
		}
		heard++
		for i := range width {
			value := float64(bins[i])
			if byRhythm {
				value = sumOf(bins[rhythms[i][0]-lowestHertz:rhythms[i][1]-lowestHertz]) / total
			}
			value = kernel.Log(max(value, leastPower))
			row[channel*width+i], sums[i] = float32(value), sums[i]+value
		}
	}
	for _, channel := range silent {
		for i, sum := range sums {
			row[channel*width+i] = float32(sum / max(heard, 1))
		}
	}
}

func sumOf(values []float32) (sum float64) {
	for _, value := range values {
		sum += float64(value)
	}
	return sum
}
