package recording

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A channel is recognised by some blocks spread over its length.
const (
	mostProbes  = 8
	leastProbes = 4
)

// likeness notes where the probed blocks peak, which gain, offset and format leave as it is.
type likeness struct {
	samples        int64
	probes, varied int
	peaks          [2 * mostProbes]byte
}

func (l *likeness) consider(index int64, block []float32) {
	blocks := max(1, l.samples/blockSamples)
	probes := min(blocks, mostProbes)
	if int64(l.probes) == probes || index != int64(2*l.probes+1)*blocks/(2*probes) {
		return
	}
	if l.probes++; isVaried(block) {
		l.peaks[2*l.varied] = byte(slices.Index(block, slices.Min(block)))
		l.peaks[2*l.varied+1] = byte(slices.Index(block, slices.Max(block)))
		l.varied++
	}
}

// isVaried tells a measurement from triggers, which seldom step, and from counters and clocks,
// which step by few amounts.
func isVaried(block []float32) bool {
	const leastAmounts = 8
	amounts := make([]float32, 0, leastAmounts)
	var falls, rises int
	for i := 1; i < len(block); i++ {
		step := block[i] - block[i-1]
		if step < 0 {
			falls++
		} else if step > 0 {
			rises++
		} else {
			continue
		}
		if len(amounts) < leastAmounts && !slices.Contains(amounts, step) {
			amounts = append(amounts, step)
		}
		if 4*(falls+rises) > len(block) && falls > 0 && rises > 0 && len(amounts) == leastAmounts {
			return true
		}
	}
	return false
}

// key is not ok unless enough peaks lie inside their blocks: drift puts them at the ends in
// any recording.
func (l *likeness) key() (key uint64, ok bool) {
	const margin = 16
	inside := 0
	for _, peak := range l.peaks[:2*l.varied] {
		if peak >= margin && int(peak) < blockSamples-margin {
			inside++
		}
	}
	return xxhash.Sum64(binary.LittleEndian.AppendUint64(l.peaks[:], uint64(l.samples))), inside >= 2*leastProbes
}

// Fingerprints returns sorted keys, of which two files share at least one if they hold the same
// recording, whatever their headers and the order of their channels. That is certain for equal
// samples, and likely after a change of format, gain or offset if there are 1,024 samples or more.
// Flat, trigger and counter channels give no key.
func (s *Survey) Fingerprints(channels []int) []uint64 {
	var keys []uint64
	for _, i := range channels {
		channel := &s.Channels[i]
		if s.Header.Channels[i].Kind == Trigger || channel.likeness.varied == 0 {
			continue
		}
		keys = append(keys, channel.Digest)
		if key, ok := channel.likeness.key(); ok {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
