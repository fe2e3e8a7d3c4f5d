package cube

import (
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// links are a user's synapses, grouped and ordered as in engine.Wiring.
type links struct {
	starts, targets []uint32
	weights         []float32
	delays          []uint8
	inhibitory      []bool
}

func (l *links) hasDelays() bool { return l != nil && l.delays != nil }

func (l *links) appendTo(w *engine.Wiring) {
	for _, start := range l.starts[1:] {
		w.Starts = append(w.Starts, uint32(len(w.Targets))+start)
	}
	w.Targets, w.Weights, w.Delays = append(w.Targets, l.targets...), append(w.Weights, l.weights...), append(w.Delays, l.delays...)
	for w.Delays != nil && len(w.Delays) < len(w.Targets) {
		w.Delays = append(w.Delays, 1)
	}
}

// rows are synapses as a table or an exported file lists them. The delays may be nil.
type rows[T float32 | float64] struct {
	// source is what the first column is called.
	source                   string
	pre, post, weight, delay []T
	errorf                   func(row int, format string, arguments ...any) error
}

func readRows(table *dataset.Table, source string) (r rows[float64], err error) {
	found, err := columns(table, []string{source, "post", "weight"}, "delay")
	if err != nil {
		return r, err
	}
	for _, column := range table.Columns {
		if found[3] == nil && strings.Contains(strings.ToLower(column.Name), "delay") {
			return r, table.Errorf(0, "column %q would be ignored; name it delay, and give it in steps", column.Name)
		}
	}
	values, err := numbers(table, found...)
	if err != nil {
		return r, err
	}
	return rows[float64]{source, values[0], values[1], values[2], values[3], table.Errorf}, nil
}

func (r *rows[T]) check(sources, neurons int) error {
	for row, pre := range r.pre {
		switch {
		case !isWhole(float64(pre), 0, sources-1):
			return r.errorf(row, "%s is %v, but must be a whole number from 0 to %d", r.source, settings.Number(float64(pre)), sources-1)
		case !isWhole(float64(r.post[row]), 0, neurons-1):
			return r.errorf(row, "post is %v, but must be a whole number from 0 to %d", settings.Number(float64(r.post[row])), neurons-1)
		case !(math.Abs(float64(r.weight[row])) <= largest):
			return r.errorf(row, "weight is %v, but must be a number of at most %g in size", r.weight[row], largest)
		case r.delay != nil && !isWhole(float64(r.delay[row]), 1, MaxDelay):
			return r.errorf(row, "delay is %v, but must be a whole number of steps from 1 to %d", r.delay[row], MaxDelay)
		}
	}
	return nil
}

func (r *rows[T]) group(sources, neurons int) (*links, error) {
	if err := r.check(sources, neurons); err != nil {
		return nil, err
	}
	l := &links{starts: make([]uint32, sources+1), targets: make([]uint32, len(r.pre)), weights: make([]float32, len(r.pre))}
	if slices.ContainsFunc(r.delay, func(delay T) bool { return delay > 1 }) {
		l.delays = make([]uint8, len(r.pre))
	}
	ordered, last := true, -1
	for row, pre := range r.pre {
		l.starts[int(pre)+1]++
		link := int(pre)*neurons + int(r.post[row])
		ordered, last = ordered && link > last, link
	}
	for source := range sources {
		l.starts[source+1] += l.starts[source]
	}
	if ordered { // as programs write them
		for row := range r.pre {
			r.put(l, row, row)
		}
		return l, nil
	}
	next := slices.Clone(l.starts)
	for row, pre := range r.pre {
		l.targets[next[int(pre)]] = uint32(row) // until its source's rows are sorted
		next[int(pre)]++
	}
	var keys []uint64
	for source := range sources {
		keys = keys[:0]
		for _, row := range l.targets[l.starts[source]:l.starts[source+1]] {
			keys = append(keys, uint64(r.post[row])<<32|uint64(row))
		}
		slices.Sort(keys)
		for i, key := range keys {
			at, row := int(l.starts[source])+i, int(uint32(key))
			if i > 0 && key>>32 == keys[i-1]>>32 {
				return nil, r.errorf(row, "the link from %s %d to post %d is given twice", r.source, source, key>>32)
			}
			r.put(l, at, row)
		}
	}
	return l, nil
}

func (r *rows[T]) put(l *links, at, row int) {
	l.targets[at], l.weights[at] = uint32(r.post[row]), float32(r.weight[row])
	if l.delays != nil {
		l.delays[at] = uint8(r.delay[row])
	}
}

// network groups links between neurons. A neuron inhibits if it is marked or its weights are negative.
func (r *rows[T]) network(neurons int, marked []float32) (*links, error) {
	l, err := r.group(neurons, neurons)
	if err != nil {
		return nil, err
	}
	l.inhibitory = make([]bool, neurons)
	for neuron, mark := range marked {
		l.inhibitory[neuron] = mark != 0
	}
	for row, weight := range r.weight {
		if weight < 0 {
			l.inhibitory[int(r.pre[row])] = true
		}
	}
	for row, weight := range r.weight {
		if weight > 0 && l.inhibitory[int(r.pre[row])] {
			return nil, r.errorf(row, "this weight is positive, but neuron %d inhibits elsewhere; all of a neuron's weights must have one sign", int(r.pre[row]))
		}
	}
	return l, nil
}

func (c *Cube) readNetwork(s *Settings, table *dataset.Table) (err error) {
	switch {
	case table == nil:
		return nil
	case len(table.Arrays) > 0:
		err = c.readExport(s, table)
	case table.Rows() == 0:
		return settings.Problemf(keySynapses, "%s lists no synapses", s.Synapses)
	default:
		err = c.readTable(s, table)
	}
	if err == nil {
		c.Synapses += len(c.ownLinks.targets)
	}
	return err
}

// settleNeurons requires that the cube, the study and the file agree, where they give a count.
func (c *Cube) settleNeurons(s *Settings, inFile int) error {
	switch {
	case c.Neurons > 0 && s.Neurons > 0 && c.Neurons != s.Neurons:
		return settings.Problemf("model.neurons", "is %d, but the cube has %d", s.Neurons, c.Neurons)
	case inFile > MaxNeurons:
		return settings.Problemf(keySynapses, "%s has %d neurons, more than the limit of %d", s.Synapses, inFile, MaxNeurons)
	}
	if c.Neurons = max(c.Neurons, s.Neurons); c.Neurons > 0 && inFile > 0 && inFile != c.Neurons {
		return settings.Problemf(keySynapses, "%s has %d neurons, but the study has %d", s.Synapses, inFile, c.Neurons)
	}
	if c.Neurons = max(c.Neurons, inFile); c.Neurons == 0 {
		return settings.Problemf(keySynapses, "say how many neurons there are, with neurons or cube")
	}
	return nil
}

func (c *Cube) readTable(s *Settings, table *dataset.Table) error {
	if err := c.settleNeurons(s, 0); err != nil {
		return err
	}
	r, err := readRows(table, "pre")
	if err == nil {
		c.ownLinks, err = r.network(c.Neurons, nil)
	}
	return err
}

func (c *Cube) readInputs(table *dataset.Table) error {
	r, err := readRows(table, "channel")
	if err != nil {
		return err
	}
	if c.Inputs == 0 {
		c.Inputs = int(min(max(slices.Max(r.pre), 0)+1, MaxInputs))
	}
	c.Synapses += len(r.pre)
	c.ownInputs, err = r.group(c.Inputs, c.Neurons)
	return err
}
