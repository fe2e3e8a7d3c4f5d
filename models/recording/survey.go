package recording

import (
	"math"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// blockSamples is the length of the runs that a channel is judged by. They count from its first
// sample, so nothing depends on how a reader divides its visits.
const blockSamples = 256

// Survey is what one pass through a recording shows. It keeps nothing of its reader alive.
type Survey struct {
	Header   *Header
	Channels []ChannelSurvey
}

// ChannelSurvey describes one channel. Its numbers leave out non-finite samples, and are 0 if
// there are no others.
type ChannelSurvey struct {
	Samples, NonFinite    int64
	Sum, SumAbs, Min, Max float64
	// Spread is the median range of 256 samples that vary, to within an eighth. Unlike a standard
	// deviation it ignores drift and artefacts.
	Spread float64
	// Flat counts the samples in runs of 256 that do not vary.
	Flat int64
	// Held counts the samples of a voltage that stay at Min or Max for another step.
	Held int64
	// Digest is the xxHash64 of the samples as little-endian float32.
	Digest uint64

	likeness likeness
}

// SurveyOf reads every channel once.
func SurveyOf(reader Reader) (*Survey, error) { return surveySignals(reader, true) }

// Measure is SurveyOf without the digests, which are a fifth of the work.
func Measure(reader Reader) (*Survey, error) { return surveySignals(reader, false) }

func surveySignals(reader Reader, digests bool) (*Survey, error) {
	header := reader.Header()
	surveyors := make([]surveyor, len(header.Channels))
	for i, channel := range header.Channels {
		surveyors[i] = surveyor{tally: newTally(), isVoltage: channel.Kind == Voltage}
		surveyors[i].likeness.samples = channel.Samples
	}
	if len(surveyors) > 0 {
		err := reader.Scan(header.All(), func(_ int, samples [][]float32) error {
			for i, run := range samples {
				if surveyors[i].add(run); digests {
					_, _ = surveyors[i].digest.Write(bytesOf(run)) // a hash cannot fail
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	survey := &Survey{Header: header.detached(), Channels: make([]ChannelSurvey, len(surveyors))}
	for i := range surveyors {
		survey.Channels[i] = surveyors[i].finish()
	}
	return survey, nil
}

// tally is what the surveys of channels and images have in common.
type tally struct {
	totals        kernel.Totals
	digest        *xxhash.Digest
	low, high     float32
	count, finite int64
}

func newTally() tally {
	return tally{digest: xxhash.New(), low: float32(math.Inf(1)), high: float32(math.Inf(-1))}
}

func (t *tally) measure(values []float32) kernel.Extent {
	e := t.totals.Add(values)
	t.low, t.high = min(t.low, e.Low), max(t.high, e.High)
	t.count, t.finite = t.count+int64(len(values)), t.finite+int64(e.Finite)
	return e
}

func (t *tally) limits() (low, high float64) {
	if t.finite == 0 {
		return 0, 0
	}
	return float64(t.low), float64(t.high)
}

func bytesOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

// rangeShift leaves a float32 its exponent and two more bits.
const rangeShift = 21

// surveyor follows one channel.
type surveyor struct {
	tally
	isVoltage               bool
	pending                 []float32 // the start of a block
	flat, heldLow, heldHigh int64
	ranges                  [1 << (31 - rangeShift)]uint32 // how many blocks have each range
	likeness                likeness
}

func (s *surveyor) add(run []float32) {
	if len(s.pending) > 0 {
		taken := min(len(run), blockSamples-len(s.pending))
		if s.pending, run = append(s.pending, run[:taken]...), run[taken:]; len(s.pending) < blockSamples {
			return
		}
		s.addBlock(s.pending)
	}
	for ; len(run) >= blockSamples; run = run[blockSamples:] {
		s.addBlock(run[:blockSamples])
	}
	s.pending = append(s.pending[:0], run...)
}

func (s *surveyor) addBlock(block []float32) {
	s.likeness.consider(s.count/blockSamples, block)
	low, high := s.low, s.high
	e := s.measure(block)
	if e.Low < e.High {
		s.ranges[math.Float32bits(min(e.High-e.Low, math.MaxFloat32))>>rangeShift]++
	} else if e.Finite == blockSamples {
		s.flat += blockSamples
	}
	if e.Low < low {
		s.heldLow = 0
	}
	if e.High > high {
		s.heldHigh = 0
	}
	if s.isVoltage && e.Low <= low {
		s.heldLow += heldAt(e.Low, block)
	}
	if s.isVoltage && e.High >= high {
		s.heldHigh += heldAt(e.High, block)
	}
}

func heldAt(level float32, block []float32) (held int64) {
	for i := 1; i < len(block); i++ {
		if block[i] == level && block[i-1] == level {
			held++
		}
	}
	return held
}

func (s *surveyor) finish() ChannelSurvey {
	if len(s.pending) > 0 {
		s.addBlock(s.pending)
	}
	c := ChannelSurvey{
		Samples: s.count, NonFinite: s.count - s.finite, Spread: s.medianRange(),
		Flat: s.flat, Held: s.heldLow + s.heldHigh, Digest: s.digest.Sum64(), likeness: s.likeness,
	}
	c.Sum, c.SumAbs = s.totals.Sums()
	c.Min, c.Max = s.limits()
	return c
}

func (s *surveyor) medianRange() float64 {
	var blocks, below int64
	for _, count := range s.ranges {
		blocks += int64(count)
	}
	for bin, count := range s.ranges {
		if below += int64(count); 2*below > blocks {
			return float64(math.Float32frombits(uint32(bin)<<rangeShift | 1<<(rangeShift-1)))
		}
	}
	return 0
}
