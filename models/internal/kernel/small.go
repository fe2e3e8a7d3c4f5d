package kernel

import "bytes"

// SmallBatch is the most retrievals that Small settles at once.
const SmallBatch = 16

// CanSettleSmall reports whether Small may be used. Its portable twin is Sweep.
func CanSettleSmall() bool { return active == avx512 && hasBytePermutes }

// Small runs the first sweeps of several retrievals in a network of at most 64 neurons.
type Small struct {
	orders []byte
	slots  []int16
}

// paddingOrder fills the positions past a network's last neuron with one that is always stable.
var paddingOrder = bytes.Repeat([]byte{WordLength - 1}, WordLength)

// Reset forgets the sweeps.
func (s *Small) Reset() { s.orders = s.orders[:0] }

// Sweeps returns the number of sweeps added.
func (s *Small) Sweeps() int { return len(s.orders) / WordLength }

// AddSweep appends a sweep that visits the neurons in this order.
func (s *Small) AddSweep(order []uint32) {
	s.orders = append(s.orders, paddingOrder...)
	positions := s.orders[len(s.orders)-WordLength:][:len(order)]
	for position, neuron := range order {
		positions[position] = byte(neuron)
	}
}

// Settle applies Sweep to each state with each order, and returns a bit for every state that is
// still unstable. The fields of state k are derived from those of known[nearest[k]], which are
// that row of knownFields. Both matrices have 64 columns, and padding neurons must be stable.
func (s *Small) Settle(states []uint64, nearest []int, known []uint64, knownFields, steps Matrix[int16]) (unsettled uint64) {
	const slotLength = 3 * lineBytes / 2
	if s.slots == nil {
		s.slots = Make[int16](SmallBatch * slotLength)
	}
	if len(states) > SmallBatch || len(nearest) != len(states) || steps.Stride != WordLength || knownFields.Stride != WordLength {
		panic("kernel: not a small batch of a small network")
	}
	return settleSmallVector(s, states, nearest, known, knownFields.Values, steps.Values)
}
