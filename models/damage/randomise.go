package damage

import (
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

var (
	forRandomising = random.For(Randomise)
	forNewValues   = random.For("randomise-values")
)

type randomising struct {
	queue
	values random.Stream
	draws  []float64
}

func newRandomising(_ *Entry, layout Layout) mechanism {
	return &randomising{queue: queue{order: kernel.Make[uint32](layout.Synapses)}}
}

func (r *randomising) start(subject Subject) {
	r.restart(subject.Source.Stream(forRandomising))
	r.values, r.draws = subject.Source.Stream(forNewValues), r.draws[:0]
}

func (r *randomising) begin(level float64, lesion *Lesion) {
	count := int(level)
	for len(r.draws) < count {
		r.draws = append(r.draws, r.values.Float64())
	}
	lesion.Redrawn, lesion.Draws = r.take(count), r.draws[:count]
}

func checkRandomising(e *Entry, layout Layout) error {
	for _, level := range e.Levels {
		if level > float64(layout.Synapses) {
			return settings.OutOfRange("levels", level, "at most "+settings.Number(float64(layout.Synapses))+", the number of synapses", false)
		}
	}
	return nil
}

func describeRandomising(*Entry) string {
	return "Randomising gave a number of synapses, chosen at random, values that owed nothing to learning. Each level of a replicate contains the milder ones."
}
