package hopfield

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
)

var forPatterns = random.For("patterns")

// savesTraces reports whether checkpoints hold what the rule learnt, beside the patterns. Hebb
// learns nothing more, and few patterns are quicker to learn again than to read.
func (m *model) savesTraces() bool { return m.network.Rule != hebb && m.patternCount >= 32 }

func (m *model) Train(ctx context.Context, seed uint64, replicates family.Span, _ family.Snapshots) (family.Records, error) {
	learnt := newMemories(m.network.Rule, m.neurons, m.patternCount)
	words := len(learnt.patterns.bits)
	if m.savesTraces() {
		words += m.patternCount * m.neurons
	}
	checkpoints := family.NewRecords(replicates.Len(), 8*words)
	everyNeuron := make(state, learnt.patterns.words)
	everyNeuron.fill(m.neurons)
	for i := range replicates.Len() {
		if err := ctx.Err(); err != nil {
			return family.Records{}, err
		}
		copy(learnt.patterns.bits, m.given.bits)
		if m.randomPatterns() {
			stream := random.Replicate(seed, replicates.First+i).Stream(forPatterns)
			for p := range m.patternCount {
				for w, mask := range everyNeuron {
					learnt.patterns.at(p)[w] = stream.Uint64() & mask
				}
			}
		}
		m.save(learnt, checkpoints.At(i)[:0])
	}
	return checkpoints, nil
}

// save appends to a record that already has room.
func (m *model) save(learnt *memories, record []byte) {
	for _, word := range learnt.patterns.bits {
		record = binary.LittleEndian.AppendUint64(record, word)
	}
	if !m.savesTraces() {
		return
	}
	learnt.forget()
	learnt.learn()
	for p := range m.patternCount {
		for _, value := range learnt.traces.Row(p)[:m.neurons] {
			record = binary.LittleEndian.AppendUint64(record, math.Float64bits(value))
		}
	}
}

func (m *model) restore(learnt *memories, record []byte) {
	next := func() uint64 {
		word := binary.LittleEndian.Uint64(record)
		record = record[8:]
		return word
	}
	for w := range learnt.patterns.bits {
		learnt.patterns.bits[w] = next()
	}
	learnt.forget()
	if !m.savesTraces() {
		return
	}
	traces := reserve(&learnt.traces, m.patternCount, m.neurons)
	for p := range m.patternCount {
		for i := range m.neurons {
			traces.Row(p)[i] = math.Float64frombits(next())
		}
	}
	learnt.hasTraces = true
}
