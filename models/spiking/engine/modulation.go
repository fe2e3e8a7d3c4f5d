package engine

// Factors multiply the parameters of a group of neurons. All are 1 at baseline.
type Factors struct {
	// Tau scales the membrane's time constant.
	Tau, Threshold float64
	// These scale what a neuron receives. One without receptors takes AMPAR for all its excitation
	// and GABRA for all its inhibition.
	AMPAR, NMDAR, GABRA, GABRB float64
}

// Modulator changes neurons' parameters on a slower clock.
type Modulator interface {
	// Groups returns each neuron's group, or nil if all are in one, and the number of groups.
	Groups() (of []uint16, count int)
	// Every returns the number of steps between updates.
	Every() int
	// Reset starts a sample, and writes each group's factors.
	Reset(factors []Factors)
	// Update is told each group's spikes per neuron and step since the last call, and writes its factors.
	Update(rates []float64, factors []Factors)
}
