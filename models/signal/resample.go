package signal

import (
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// MaxRatio bounds the factor by which a Resampler changes the rate, either way.
const MaxRatio = 10_000

// Resampled returns how many samples a Resampler makes of a stretch: those that lie before its end.
func Resampled(samples int64, from, to float64) int64 {
	return int64(math.Ceil(float64(samples) * to / from * (1 - 1e-13)))
}

// Resampler is a Stream that changes the rate as scipy.signal.resample_poly does with
// padtype="antireflect", except that it passes a constant exactly. Output n lies at n/to seconds,
// whatever the ratio.
type Resampler struct {
	from, to float64
	filter   *polyphase
	emit     Emit

	// input holds samples less their channel's first, so that an offset costs no precision. Its
	// first column is sample origin of the stretch, and is negative at the start.
	input, output          backlog
	offsets                []float32
	origin, received, made int
	signals                [][]float32
}

// NewResampler returns a stream for that many channels, with rates in Hz.
func NewResampler(from, to float64, channels int, emit Emit) (*Resampler, error) {
	if possible := from > 0 && from/to <= MaxRatio && to > 0 && to/from <= MaxRatio; !possible {
		return nil, fmt.Errorf("cannot resample from %g Hz to %g Hz: the limit is a factor of %d", from, to, MaxRatio)
	}
	r := &Resampler{from: from, to: to, filter: newPolyphase(from, to), emit: emit, offsets: make([]float32, channels)}
	r.input.Rows, r.output.Rows = channels, channels
	return r, nil
}

// Write implements Stream.
func (r *Resampler) Write(samples [][]float32) error {
	if r.received == 0 && len(samples[0]) > 0 {
		r.origin = -r.filter.reach
		r.input.resize(r.filter.reach)
		for i, run := range samples {
			r.offsets[i] = run[0]
		}
	}
	// Batches stay in the second-level cache, on the way in and on the way out.
	batch := int(math.Ceil(1024 * min(1, r.filter.step)))
	for done := 0; done < len(samples[0]); done += batch {
		held, count := r.input.Columns, min(batch, len(samples[0])-done)
		r.input.resize(held + count)
		for i, run := range samples {
			kernel.AddConstant(r.input.Row(i)[held:], run[done:done+count], -r.offsets[i])
		}
		r.received += count
		ready := r.made
		for _, end := r.filter.span(ready); end <= r.received; _, end = r.filter.span(ready) {
			ready += lanes
		}
		if err := r.flush(ready); err != nil {
			return err
		}
	}
	return nil
}

// End implements Stream.
func (r *Resampler) End() error {
	if r.received == 0 {
		return nil
	}
	total, last := int(Resampled(int64(r.received), r.from, r.to)), r.input.Columns-1
	_, end := r.filter.span(total)
	r.input.resize(max(end, r.received+r.filter.reach) - r.origin)
	for i := range r.input.Rows {
		row := r.input.Row(i)
		clear(row[last+1:])
		for k := 1; k <= r.filter.reach && r.received > 1; k++ {
			// In a very short stretch, each end reflects the other's reflection.
			if r.made == 0 {
				row[r.filter.reach-k] = -row[r.filter.reach+k]
			}
			row[last+k] = float32(2*row[last]) - row[last-k]
		}
	}
	err := r.flush(total)
	r.input.Columns, r.received, r.made = 0, 0, 0
	return err
}

// flush emits the outputs before end.
func (r *Resampler) flush(end int) error {
	count, channels := end-r.made, r.input.Rows
	if count <= 0 {
		return nil
	}
	r.output.Columns = 0
	r.output.resize(kernel.Pad[float32](count))
	for i := range channels {
		clear(r.output.Row(i))
		for k := 1; r.made == 0 && k <= r.filter.reach; k++ {
			r.input.Row(i)[r.filter.reach-k] = -r.input.Row(i)[r.filter.reach+k]
		}
	}
	for done := 0; done < count; done += lanes {
		first, _ := r.filter.span(r.made + done)
		tile := r.filter.tile(r.made + done)
		kernel.MulAdd(part(r.output.Matrix, 0, channels, done, lanes), part(r.input.Matrix, 0, channels, first-r.origin, tile.Rows), tile)
	}
	needed, _ := r.filter.span(end)
	r.input.drop(needed - r.origin)
	r.origin, r.made, r.signals = needed, end, r.output.rows(r.signals, count)
	for i, run := range r.signals {
		kernel.AddConstant(run, run, r.offsets[i])
	}
	return r.emit(r.signals)
}
