package feedforward

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
)

var forWeights = random.For("initial weights")

// record is what training leaves of one network. Its fields lie in a run of float32, which is
// the network's checkpoint.
type record struct {
	// reached is the first epoch that met the criterion, or minus the limit.
	reached *float32
	// leastError is that of the perceptron's best weights, which parameters then holds.
	leastError        *float32
	curve, parameters []float32
}

func (m *model) recordLength() int { return 2 + len(m.healthy.curve) + m.parameters }

func (m *model) recordAt(records []float32, network int) record {
	values, points := records[network*m.recordLength():][:m.recordLength()], len(m.healthy.curve)
	return record{&values[0], &values[1], values[2:][:points], values[2+points:]}
}

func (r record) restart(epochs int) { *r.reached, *r.leastError = -float32(epochs), math.MaxFloat32 }

// untrained returns the quantile of a layer's initial distribution, times the sensitivity.
func (m *model) untrained(l *layer, quantile float64) float32 {
	limit := 1.0
	if m.task.Kind != parityTask {
		limit = l.glorotLimit()
	}
	return float32((2*quantile-1)*limit) * float32(m.network.Sensitivity)
}

func (m *model) initialise(parameters []float32, source random.Source) {
	switch {
	case m.network.imported():
		for i, value := range m.given.parameters {
			parameters[i] = value * float32(m.network.Sensitivity)
		}
	case m.network.Rule == regression:
		clear(parameters)
	default:
		stream := source.Stream(forWeights)
		for depth := range m.layers {
			l := &m.layers[depth]
			for _, values := range [][]float32{l.weights(parameters), l.biases(parameters)} {
				for i := range values {
					values[i] = m.untrained(l, stream.Float64())
				}
			}
		}
	}
}

// snapshot is training part of the way through a span.
type snapshot struct {
	// place is the first network of the pack in training, and its next epoch.
	place            [2]int64
	records, weights []float32
}

func (s *snapshot) parts() []any { return []any{s.place[:], s.records, s.weights} }

func (s *snapshot) encode() []byte {
	var encoded []byte
	for _, part := range s.parts() {
		encoded, _ = binary.Append(encoded, binary.LittleEndian, part) // slices of numbers cannot fail
	}
	return encoded
}

func (s *snapshot) decode(encoded []byte) error {
	for _, part := range s.parts() {
		size, err := binary.Decode(encoded, binary.LittleEndian, part)
		if err != nil {
			return errSnapshot
		}
		encoded = encoded[size:]
	}
	if len(encoded) > 0 {
		return errSnapshot
	}
	return nil
}

var errSnapshot = errors.New("the snapshot of training does not fit these networks")

func (m *model) Train(ctx context.Context, seed uint64, replicates family.Span, snapshots family.Snapshots) (family.Records, error) {
	records := make([]float32, replicates.Len()*m.networks*m.recordLength())
	if m.network.imported() {
		for network := range replicates.Len() * m.networks {
			r := m.recordAt(records, network)
			r.restart(m.healthy.epochs)
			m.initialise(r.parameters, 0)
		}
	} else if err := m.train(ctx, seed, replicates, records, snapshots); err != nil {
		return family.Records{}, err
	}
	data, err := binary.Append(nil, binary.LittleEndian, records)
	return family.Records{Size: 4 * m.networks * m.recordLength(), Data: data}, err
}

func (m *model) train(ctx context.Context, seed uint64, replicates family.Span, records []float32, snapshots family.Snapshots) error {
	t := m.newTeacher()
	resumed := snapshot{records: records, weights: make([]float32, len(t.weights.values))}
	if snapshots.Last != nil {
		if err := resumed.decode(snapshots.Last); err != nil {
			return err
		}
	}
	plastic, total := slices.Repeat([]float32{1}, m.parameters), replicates.Len()*m.networks
	for first, from := int(resumed.place[0]), int(resumed.place[1]); first < total; first, from = first+m.lanes, 0 {
		lessons := make([]lesson, min(m.lanes, total-first))
		for lane := range lessons {
			replicate, part := random.Replicate(seed, replicates.First+(first+lane)/m.networks), (first+lane)%m.networks
			l := lesson{m.recordAt(records, first+lane), m.material.draw(replicate)[part].training(), replicate.Part(part), m.network.Sensitivity, plastic}
			if lessons[lane] = l; from == 0 {
				l.restart(m.healthy.epochs)
				m.initialise(l.parameters, l.source)
			}
		}
		if t.begin(m.healthy, lessons); from > 0 {
			copy(t.weights.values, resumed.weights)
		}
		err := t.teach(from, func(epoch int) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return snapshots.Offer((&snapshot{[2]int64{int64(first), int64(epoch)}, records, t.weights.values}).encode)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
