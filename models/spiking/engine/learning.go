package engine

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// traceBits is the place of the 1 that a spike adds to its neuron's trace.
const traceBits = 16

// learning is the state of STDP.
type learning struct {
	isIndexed, isEligible bool
	// incoming lists each neuron's plastic synapses.
	incoming           kernel.Columns
	startingSums, sums []int64
	factors            []float64
	traces             []int32
	ignored            []uint64
	eligibility        []float32
	decay, most        int32
	// up and down turn a trace into a change of weight.
	up, down int64
}

func (e *Engine) startLearning() {
	l, s, fineScale := &e.learning, e.config.STDP, e.scale*(1<<kernel.FineBits)
	rate := func(change float64) int64 {
		return int64(math.Round(change * fineScale * (1 << (kernel.RateBits - traceBits))))
	}
	l.up, l.down, l.most = rate(*s.Potentiation), rate(*s.Depression), int32(s.MaxWeight*fineScale)
	l.decay = int32(fixedDecay(kernel.Exp(-min(e.config.Neuron.StepMS/s.TauMS, 700))))
	l.traces, l.ignored = zeroed(l.traces, 64*len(e.living)), zeroed(l.ignored, len(e.living))
	e.hasLearnt = true
	if !l.isIndexed {
		e.indexPlastic()
	}
	if s.Kind == Rewarded {
		l.eligibility, l.isEligible = zeroed(l.eligibility, len(e.weights)), true
	}
}

// eachFineRow visits the rows that can learn.
func (e *Engine) eachFineRow(visit func(source int, targets []uint32, weights []int32)) {
	w := e.wiring
	for source := range w.Neurons {
		if from, to := w.Starts[source], w.Starts[source+1]; e.canLearn(source) {
			visit(source, w.Targets[from:to], e.weights[from:to])
		}
	}
}

// indexPlastic takes the present positive weights as the plastic ones, and brings them within bounds.
func (e *Engine) indexPlastic() {
	l, neurons := &e.learning, e.wiring.Neurons
	starts := zeroed(l.incoming.Starts, neurons+2)
	l.startingSums = zeroed(l.startingSums, neurons)
	e.eachFineRow(func(_ int, targets []uint32, weights []int32) {
		for i, target := range targets {
			if weights[i] > 0 {
				weights[i] = min(weights[i], l.most)
				starts[target+2]++
				l.startingSums[target] += int64(weights[i])
			}
		}
	})
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	l.incoming.Resize(int(starts[neurons+1]), e.wiring.Starts)
	e.eachFineRow(func(source int, targets []uint32, weights []int32) {
		for i, target := range targets {
			if weights[i] > 0 {
				l.incoming.Put(starts[target+1], uint32(source), e.wiring.Starts[source]+uint32(i), e.wiring.Starts)
				starts[target+1]++
			}
		}
	})
	l.incoming.Starts, l.isIndexed = starts, true
}

// Borrow lets learning keep its index in memory that has room for the weights, until it is called
// with nil. Learning then takes no memory of its own for each synapse.
func (e *Engine) Borrow(memory []float32) {
	l := &e.learning
	l.incoming.Links, l.isIndexed, l.isEligible = kernel.View[uint32](memory), false, false
}

// learn pairs a step's spikes with the earlier ones. Those among them that are fine can learn, and
// if isDelivering they are added to the potentials too, while their rows are at hand.
func (e *Engine) learn(fired, fine []uint32, stepsLeft int, isDelivering bool) {
	l := &e.learning
	kernel.Leak(l.traces, l.ignored, l.decay, 0, math.MaxInt32)
	switch {
	case l.isEligible && isDelivering:
		e.rows().AddFine(e.potentials, fine)
	case isDelivering:
		e.rows().AddAndDepress(e.potentials, fine, l.traces, l.down)
	case !l.isEligible:
		e.rows().Depress(fine, l.traces, l.down)
	}
	if l.isEligible {
		e.gatherEligibility(fired, fine, stepsLeft)
	} else {
		l.incoming.Potentiate(e.rows(), fired, l.traces, l.up, l.most)
	}
	for _, neuron := range fired {
		l.traces[neuron] += 1 << traceBits
	}
}

// gatherEligibility adds each change as it will have faded by the last step.
func (e *Engine) gatherEligibility(fired, fine []uint32, stepsLeft int) {
	l, w := &e.learning, e.wiring
	left := kernel.Exp(-min(float64(stepsLeft)*e.config.Neuron.StepMS/e.config.STDP.EligibilityMS, 50)) / (1 << kernel.RateBits)
	up, down := float32(left*float64(l.up)), float32(left*float64(l.down))
	for _, source := range fine {
		for synapse := w.Starts[source]; synapse < w.Starts[source+1]; synapse++ {
			l.eligibility[synapse] -= float32(down * float32(l.traces[w.Targets[synapse]]))
		}
	}
	for _, target := range fired {
		for i := l.incoming.Starts[target]; i < l.incoming.Starts[target+1]; i++ {
			source, synapse := l.incoming.At(i, w.Starts)
			l.eligibility[synapse] += float32(up * float32(l.traces[source]))
		}
	}
}

// Reward changes each plastic weight by r times the eligibility that the last Run gathered, which
// it uses up. It does nothing unless that Run learnt with kind reward and r is finite and not 0.
func (e *Engine) Reward(r float64) {
	l := &e.learning
	if !l.isEligible || r == 0 || math.IsNaN(r) || math.IsInf(r, 0) {
		return
	}
	for i := range uint32(len(l.incoming.Links)) {
		_, synapse := l.incoming.At(i, e.wiring.Starts)
		weight := float64(e.weights[synapse]) + float64(r*float64(l.eligibility[synapse]))
		e.weights[synapse] = int32(math.RoundToEven(min(max(weight, 0), float64(l.most))))
	}
	l.isEligible = false
	e.finishLearning()
}

// finishLearning rescales each neuron's plastic weights to their starting sum, if that is asked for.
func (e *Engine) finishLearning() {
	l := &e.learning
	e.hasLearnt = true
	if !*e.config.STDP.Normalise {
		return
	}
	l.sums, l.factors = zeroed(l.sums, e.wiring.Neurons), zeroed(l.factors, e.wiring.Neurons)
	sums, factors, most := l.sums, l.factors, int64(l.most)
	e.eachFineRow(func(_ int, targets []uint32, weights []int32) {
		for i, target := range targets {
			sums[target] += int64(max(weights[i], 0))
		}
	})
	for neuron, sum := range sums {
		factors[neuron] = float64(l.startingSums[neuron]) / float64(max(sum, 1))
	}
	e.eachFineRow(func(_ int, targets []uint32, weights []int32) {
		for i, target := range targets {
			if weights[i] > 0 {
				weights[i] = int32(min(int64(float64(float64(weights[i])*factors[target])+0.5), most))
			}
		}
	})
}
