package cube

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

var (
	forInhibition = random.For("cube inhibition")
	forLocal      = random.For("cube local links")
	forInputs     = random.For("cube input links")
	forTracts     = random.For("cube long-range links")
)

// Without positions, an input line has as many candidates as it would have in the middle of a
// default cube, all at their typical distance.
const (
	placelessCandidates = 80
	placelessDistance   = 2
)

// quota is a number of links to choose among a number of candidates.
type quota struct{ links, candidates int }

// count settles how many links there are of each sort.
func (c *Cube) count() error {
	var found []neighbour
	tally := func(q *quota, sources int, neuronOf func(int) int) {
		for source := 0; source < sources && c.Synapses <= MaxSynapses && q.candidates <= maxCandidates; source++ {
			switch {
			case c.Positions == nil:
				q.candidates += min(c.Neurons, placelessCandidates)
			case c.lattice != nil:
				q.candidates += c.lattice.countNeighbours(neuronOf(source))
			default:
				found = c.tree.within(neuronOf(source), c.rule.Radius*tolerance, c.Spacing, found)
				q.candidates += len(found)
			}
			links := settings.Count(*c.rule.Probability, q.candidates)
			c.Synapses, q.links, c.Random = c.Synapses+links-q.links, links, true
		}
	}
	if c.ownLinks == nil {
		tally(&c.local, c.Neurons, func(neuron int) int { return neuron })
	}
	if c.ownInputs == nil {
		tally(&c.input, c.Inputs, c.siteOf)
	}
	if c.Synapses > MaxSynapses || max(c.local.candidates, c.input.candidates) > maxCandidates {
		return settings.Problemf("model.wiring", "this is past the limit of %d synapses among %d pairs within the radius; use a smaller radius or fewer neurons", MaxSynapses, maxCandidates)
	}
	return nil
}

func (c *Cube) checkDelays() error {
	if c.rule.Speed == 0 {
		return nil
	}
	if c.Positions == nil {
		return settings.Problemf("model.wiring.speed", "needs distances, but the neurons have no positions; give cube too")
	}
	longest := c.rule.Radius * tolerance
	if bounds := c.tree.bounds(); c.tracts != nil {
		longest = max(longest, math.Sqrt(square(minus(bounds.high, bounds.low)))/c.Spacing)
	}
	if longest/c.rule.Speed > MaxDelay {
		return settings.Problemf("model.wiring.speed", "a link of %.3g spacings would take more than the limit of %d steps", longest, MaxDelay)
	}
	return nil
}

// Wire draws the network of one replicate. The caller owns the result.
func (c *Cube) Wire(source random.Source) *engine.Wiring {
	w := &engine.Wiring{
		Neurons: c.Neurons, Inputs: c.Inputs, Inhibitory: make([]bool, c.Neurons), Starts: make([]uint32, c.Neurons+c.Inputs+1),
		Targets: kernel.Make[uint32](c.Synapses), Weights: kernel.Make[float32](c.Synapses),
	}
	if c.Neurons == 0 {
		return w
	}
	if c.rule.Speed > 0 || c.ownLinks.hasDelays() || c.ownInputs.hasDelays() {
		w.Delays = make([]uint8, c.Synapses)
	}
	c.Rewire(*w, source, w.Weights)
	return w
}

// Rewire draws again the weights of a wiring from this source. It rewrites the rest with the same values.
func (c *Cube) Rewire(w engine.Wiring, source random.Source, weights []float32) {
	w.Starts, w.Targets, w.Weights, w.Delays = w.Starts[:1], w.Targets[:0], weights[:0], w.Delays[:0]
	if c.ownLinks != nil {
		c.ownLinks.appendTo(&w)
		copy(w.Inhibitory, c.ownLinks.inhibitory)
	} else {
		c.wireNeurons(&w, source)
	}
	if c.ownInputs != nil {
		c.ownInputs.appendTo(&w)
	} else {
		c.wireInputs(&w, source)
	}
}

func (c *Cube) wireNeurons(w *engine.Wiring, source random.Source) {
	signs, left := source.Stream(forInhibition), settings.Count(*c.rule.Inhibitory, c.Neurons)
	local := drawer{source.Stream(forLocal), c.local, c.rule.Speed}
	far := drawer{stream: source.Stream(forTracts), speed: c.rule.Speed}
	pairs := c.drawTracts(&far.stream)
	var found []neighbour
	for neuron := range c.Neurons {
		sign := 1.0
		if signs.Below(c.Neurons-neuron) < left {
			w.Inhibitory[neuron], sign = true, -1
			left--
		}
		found = c.neighbours(neuron, found)
		chosen := local.choose(found)
		for ; len(pairs) > 0 && int(pairs[0]>>32) == neuron; pairs = pairs[1:] {
			target, before := uint32(pairs[0]), 0
			for before < len(chosen) && chosen[before].neuron < target {
				before++
			}
			local.link(w, chosen[:before], sign**c.rule.Gain)
			chosen = chosen[before:]
			distance := c.distance(neuron, int(target)) // it sets the delay, but does not weaken the link
			far.link(w, []neighbour{{target, float32(distance)}}, sign*c.tracts.gain*distance)
		}
		local.link(w, chosen, sign**c.rule.Gain)
		w.Starts = append(w.Starts, uint32(len(w.Targets)))
	}
}

func (c *Cube) wireInputs(w *engine.Wiring, source random.Source) {
	inputs := drawer{source.Stream(forInputs), c.input, c.rule.Speed}
	var found []neighbour
	for line := range c.Inputs {
		if c.Positions != nil {
			found = c.neighbours(c.siteOf(line), found)
		} else {
			found = found[:0]
			for part, parts := 0, min(c.Neurons, placelessCandidates); part < parts; part++ {
				first, end := part*c.Neurons/parts, (part+1)*c.Neurons/parts
				found = append(found, neighbour{uint32(first + inputs.stream.Below(end-first)), placelessDistance})
			}
		}
		inputs.link(w, inputs.choose(found), *c.rule.InputGain)
		w.Starts = append(w.Starts, uint32(len(w.Targets)))
	}
}

// distance is in spacings.
func (c *Cube) distance(a, b int) float64 {
	return math.Sqrt(square(minus(widen(c.Positions[a]), widen(c.Positions[b])))) / c.Spacing
}

// drawer makes links of one sort.
type drawer struct {
	stream random.Stream
	left   quota
	speed  float64
}

// choose keeps some of the next candidates, in place. It is selection sampling: the quota is met
// exactly, and every subset is as likely as any other.
func (d *drawer) choose(candidates []neighbour) []neighbour {
	stream, left, kept := d.stream, d.left, 0
	for _, candidate := range candidates {
		candidates[kept] = candidate
		kept += int(uint64(stream.Below(left.candidates)-left.links+kept) >> 63) // a branch would be a coin toss
		left.candidates--
	}
	d.stream, d.left = stream, quota{left.links - kept, left.candidates}
	return candidates[:kept]
}

// link adds synapses of weight gain × U(0, 1] / distance.
func (d *drawer) link(w *engine.Wiring, to []neighbour, gain float64) {
	first := len(w.Targets)
	w.Targets, w.Weights = w.Targets[:first+len(to)], w.Weights[:first+len(to)]
	stream, unit, targets, weights := d.stream, float32(gain/(1<<24)), w.Targets[first:], w.Weights[first:]
	for i, other := range to {
		targets[i], weights[i] = other.neuron, unit*float32(int32(stream.Uint64()>>40)+1)/other.distance
	}
	d.stream = stream
	if w.Delays == nil {
		return
	}
	for _, other := range to {
		steps := 1.0
		if d.speed > 0 {
			steps = min(math.Ceil(float64(other.distance)/tolerance/d.speed), MaxDelay)
		}
		w.Delays = append(w.Delays, uint8(steps))
	}
}
