package signal

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

const lanes = kernel.Lanes

// ZeroPhase is a Stream that runs each of several filters forward and backward over each channel,
// as scipy.signal.sosfiltfilt does. A stretch too short for that padding gets as much as it can
// fill. It emits every filter's output for the first channel, then for the second, and so on.
//
// A long stretch is done in pieces of a fixed length. The forward pass carries on from piece to
// piece, and the backward pass starts the filter's Memory beyond the piece's end.
type ZeroPhase struct {
	filters []Filter
	emit    Emit
	// memories are those of the filters, and ahead is enough for each one's memory and padding.
	memories     []int
	piece, ahead int

	input, output backlog
	begun         bool
	// forward holds the delays of each filter for each group of channels.
	forward [][]kernel.Delays
	spare   []kernel.Delays

	frames, filtered, edge []float32
	signals                [][]float32
}

// NewZeroPhase returns a stream for that many channels.
func NewZeroPhase(filters []Filter, channels int, emit Emit) (*ZeroPhase, error) {
	z := &ZeroPhase{filters: filters, emit: emit}
	z.input.Rows, z.output.Rows = channels, channels*len(filters)
	for _, filter := range filters {
		memory := filter.Memory()
		if memory > MaxMemory {
			return nil, fmt.Errorf("a filter would ring for more than %d samples: widen its band or raise its frequency", MaxMemory)
		}
		z.memories, z.ahead = append(z.memories, memory), max(z.ahead, memory, filter.padding()+1)
	}
	// Looking ahead then adds an eighth to the work, unless that would take much memory.
	z.piece = kernel.Pad[float32](max(1<<11, z.ahead, min(8*z.ahead, 1<<14)))
	for first := 0; first < channels; first += lanes {
		for _, filter := range filters {
			z.forward = append(z.forward, make([]kernel.Delays, len(filter)))
		}
	}
	return z, nil
}

// Write implements Stream.
func (z *ZeroPhase) Write(samples [][]float32) error {
	for done := 0; done < len(samples[0]); {
		if z.input.Columns == z.piece+z.ahead {
			if err := z.flush(z.piece); err != nil {
				return err
			}
		}
		held := z.input.Columns
		count := min(len(samples[0])-done, z.piece+z.ahead-held)
		z.input.resize(held + count)
		for i, run := range samples {
			copy(z.input.Row(i)[held:], run[done:])
		}
		done += count
	}
	return nil
}

// End implements Stream.
func (z *ZeroPhase) End() error {
	if z.input.Columns == 0 {
		return nil
	}
	err := z.flush(z.input.Columns)
	z.begun = false
	return err
}

// flush emits that many samples. If they are all that it holds, they end the stretch.
func (z *ZeroPhase) flush(count int) error {
	held, bands := z.input.Columns, len(z.filters)
	z.frames, z.filtered = sized(z.frames, held*lanes), sized(z.filtered, held*lanes)
	z.output.Columns = 0
	z.output.resize(count)
	for first := 0; first < z.input.Rows; first += lanes {
		channels := min(lanes, z.input.Rows-first)
		kernel.Transpose(asFrames(z.frames, held, channels), part(z.input.Matrix, first, channels, 0, held))
		for band := range z.filters {
			z.filter(band, z.forward[first/lanes*bands+band], count)
			rows := part(z.output.Matrix, first*bands+band, channels, 0, count)
			rows.Stride *= bands
			kernel.Transpose(rows, asFrames(z.filtered, count, channels))
		}
	}
	z.input.drop(count)
	z.begun, z.signals = true, z.output.rows(z.signals, count)
	return z.emit(z.signals)
}

// filter takes count frames through one filter, both ways.
func (z *ZeroPhase) filter(band int, forward []kernel.Delays, count int) {
	filter, held := z.filters[band], len(z.frames)/lanes
	padding := min(filter.padding(), held-1)
	if !z.begun {
		z.reflect(0, 1, padding)
		filter.settle(forward, z.edge[padding*lanes:])
		kernel.Cascade(z.edge[lanes:], z.edge[lanes:], filter, forward, true)
	}
	kernel.Cascade(z.filtered, z.frames[:count*lanes], filter, forward, false)
	z.spare = append(z.spare[:0], forward...)
	var beyond, last []float32
	if count == held {
		z.reflect(held-1, -1, padding)
		copy(z.edge, z.filtered[(held-1)*lanes:])
		beyond, last = z.edge[lanes:], z.edge[padding*lanes:]
		kernel.Cascade(beyond, beyond, filter, z.spare, false)
	} else {
		forgetTraces(forward)
		end := (count + z.memories[band]) * lanes
		beyond, last = z.filtered[count*lanes:end], z.filtered[end-lanes:]
		kernel.Cascade(beyond, z.frames[count*lanes:end], filter, z.spare, false)
	}
	filter.settle(z.spare, last)
	kernel.Cascade(beyond, beyond, filter, z.spare, true)
	kernel.Cascade(z.filtered, z.filtered[:count*lanes], filter, z.spare, true)
}

// forgetTraces lets a channel that has gone flat come to rest. It would otherwise circle for ever
// among subnormal numbers, which are slow on many processors.
func forgetTraces(delays []kernel.Delays) {
	for i := range delays {
		for lane := range lanes {
			if first, second := &delays[i][0][lane], &delays[i][1][lane]; math.Abs(*first)+math.Abs(*second) < 1e-100 {
				*first, *second = 0, 0
			}
		}
	}
}

// reflect fills edge with the frame at an end and then the odd extension beyond it, outwards.
func (z *ZeroPhase) reflect(end, inward, padding int) {
	z.edge = sized(z.edge, (padding+1)*lanes)
	for i := range z.edge {
		pivot := end*lanes + i%lanes
		z.edge[i] = float32(2*z.frames[pivot]) - z.frames[pivot+i/lanes*inward*lanes]
	}
}

func asFrames(values []float32, frames, channels int) kernel.Matrix[float32] {
	return kernel.Matrix[float32]{Values: values, Rows: frames, Columns: channels, Stride: lanes}
}

func sized(values []float32, n int) []float32 { return slices.Grow(values[:0], n)[:n] }
