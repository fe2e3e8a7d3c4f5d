package cohort

import (
	"context"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
)

// meter turns the samples of a case into numbers.
type meter interface {
	add(sample *prepare.Sample) error
	// finish appends the numbers, and is then ready for the next case.
	finish(row []float32) ([]float32, error)
}

// measure passes on a record for each case of the signal: its numbers, as little-endian float32.
func (j *Job) measure(ctx context.Context, signal recording.Reader, emit func(record []byte) error) (*Prepared, error) {
	prepared := &Prepared{Rate: signal.Header().Channels[0].Rate}
	var m meter = &binMeter{width: 1}
	cut := prepare.Cut
	switch j.Measure {
	case Spectra:
		m, cut = newPowerMeter(prepared.Rate, len(signal.Header().Channels)), prepare.CutUnfiltered
	case Waveform:
		width, _ := waveformBins(&j.Settings)
		m = &binMeter{width: width}
	}
	var row []float32
	var record []byte
	endCase := func() (err error) {
		if row, err = m.finish(row[:0]); err != nil {
			return err
		}
		record = recording.AppendFloats(record[:0], row)
		return emit(record)
	}
	var err error
	prepared.Tally, err = cut(ctx, signal, &j.Job, func(sample *prepare.Sample) error {
		prepared.Places = append(prepared.Places, Place{sample.Onset, sample.Stretch, sample.Class})
		prepared.Longest = max(prepared.Longest, len(sample.Signals[0]))
		if err := m.add(sample); err != nil || len(j.Events) == 0 {
			return err
		}
		return endCase()
	})
	if err == nil && len(j.Events) == 0 && len(prepared.Places) > 0 {
		err = endCase()
	}
	return prepared, err
}

// waveformBins returns how many values last about 30 ms, and how many such bins cover an epoch.
func waveformBins(s *prepare.Settings) (width, count int) {
	width = max(1, int(math.Round(0.03*s.Rate)))
	return width, (s.Length() + width - 1) / width
}

// binMeter averages each signal within bins of time, and over samples.
type binMeter struct {
	width   int
	sums    []float64
	samples float64
}

func (b *binMeter) add(sample *prepare.Sample) error {
	at := 0
	for _, values := range sample.Signals {
		for bin := range slices.Chunk(values, b.width) {
			if at == len(b.sums) {
				b.sums = append(b.sums, 0)
			}
			b.sums[at] += sumOf(bin) / float64(len(bin))
			at++
		}
	}
	b.samples++
	return nil
}

func (b *binMeter) finish(row []float32) ([]float32, error) {
	for _, sum := range b.sums {
		row = append(row, float32(sum/b.samples))
	}
	b.sums, b.samples = b.sums[:0], 0
	return row, nil
}
