package engine

import (
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
)

// post carries the spikes that cannot be added straight to the potentials.
type post struct {
	// ring has a slot for each step up to the longest delay, which is depth. A slot holds what each
	// neuron will receive: one sum or, if bySign is 1, its excitation and then its inhibition.
	ring         []int32
	depth, width int
	bySign       uint32
	terminals    []terminal
}

// terminal is a source's short-term state just after its last spike. The zero value is at rest.
type terminal struct {
	release, spent float64
	last           int
}

func (e *Engine) resetPost(bySign bool) {
	p := &e.post
	if p.bySign = 0; bySign {
		p.bySign = 1
	}
	p.width = e.wiring.Neurons << p.bySign
	p.ring = zeroed(p.ring, p.depth*p.width+kernel.BundleSize)
	if e.config.ShortTerm != nil {
		p.terminals = zeroed(p.terminals, e.wiring.Neurons+e.wiring.Inputs)
	}
}

func (p *post) slot(step int) []int32 { return p.ring[step%p.depth*p.width:][:p.width] }

// collect moves what arrives at a step into the potentials.
func (p *post) collect(step int, potentials []int32) {
	arriving := p.slot(step)
	whole := len(arriving) &^ (kernel.WordLength - 1)
	if whole > 0 {
		kernel.AddRow(potentials[:whole], arriving[:whole], 1)
	}
	for neuron := whole; neuron < len(arriving); neuron++ {
		potentials[neuron] += arriving[neuron]
	}
	clear(arriving)
}

// passing returns the probability that a spike crosses a synapse. One draw serves for both p_c and
// p_s, as nothing depends on which of them stopped it.
func (e *Engine) passing() float64 { return orOne(e.config.Neuron.PC) * orOne(e.config.Neuron.PS) }

func (e *Engine) send(step int, sources []uint32, stream *random.Stream) {
	const efficacyBits = 20
	p, w, passing := &e.post, e.wiring, e.passing()
	now := step % p.depth
	for _, source := range sources {
		efficacy := int64(1) << efficacyBits
		if e.config.ShortTerm != nil {
			efficacy = int64(float64(e.spend(&p.terminals[source], step)*(1<<efficacyBits)) + 0.5)
		}
		from, to, fine := w.Starts[source], w.Starts[source+1], e.fineBits(int(source))&31
		targets, half := w.Targets[from:to], int32(1)<<fine>>1
		for i, weight := range e.weights[from:to] {
			if weight = (weight + half) >> fine; weight == 0 || passing < 1 && stream.Float64() >= passing {
				continue
			}
			slot := 0
			if p.depth > 1 {
				slot = now + int(w.Delays[int(from)+i]) - p.depth
				slot += slot >> 63 & p.depth
			}
			place := targets[i]<<(p.bySign&1) | uint32(weight)>>31&p.bySign
			p.ring[slot*p.width+int(place)] += int32((int64(weight)*efficacy + 1<<(efficacyBits-1)) >> efficacyBits)
		}
	}
}

// spend returns the strength of a spike relative to one from rest, by Tsodyks and Markram's model.
func (e *Engine) spend(t *terminal, step int) float64 {
	s, elapsed := e.config.ShortTerm, float64(step-t.last)*e.config.Neuron.StepMS
	left := func(tau float64) float64 {
		if elapsed >= 700*tau {
			return 0
		}
		return kernel.Exp(-elapsed / tau)
	}
	release := s.Release + float64(t.release*left(*s.FacilitationMS)*(1-s.Release))
	spent := float64(t.spent * left(*s.DepressionMS))
	used := float64(release * (1 - spent))
	*t = terminal{release, spent + used, step}
	return used / s.Release
}
