package encode

// Trains holds the spikes of some lines as bits, step by step.
type Trains struct {
	Lines, Steps int
	// Bits has Words words for each step. Line i is bit i%64 of word i/64.
	Bits []uint64
}

// NewTrains returns silent trains.
func NewTrains(lines, steps int) Trains {
	return Trains{lines, steps, make([]uint64, (lines+63)/64*steps)}
}

// Words returns the number of words in a step.
func (t Trains) Words() int { return (t.Lines + 63) / 64 }

// Step returns the words of one step.
func (t Trains) Step(step int) []uint64 { return t.Bits[step*t.Words():][:t.Words()] }

// Set adds a spike.
func (t Trains) Set(step, line int) { t.Bits[step*t.Words()+line/64] |= 1 << (line % 64) }

// Has reports whether a line spikes at a step.
func (t Trains) Has(step, line int) bool { return t.Bits[step*t.Words()+line/64]>>(line%64)&1 != 0 }
