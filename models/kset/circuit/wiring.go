package circuit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/suggest"
)

// span is a port: the cells of one role within each copy of a component.
type span struct {
	*role
	width int
}

func width(spans []span) (cells int) {
	for _, s := range spans {
		cells += s.width
	}
	return cells
}

// reachable holds ports by name.
type reachable map[string]span

// ports are what a component declares.
type ports struct {
	inputs, outputs, probes []span
	named                   reachable
}

func (r reachable) find(name string, where site) (span, error) {
	found, known := r[name]
	if !known {
		return found, where.problemf("there is no port %.60q%s", name, hint(name, "ports", slices.Sorted(maps.Keys(r))))
	}
	return found, nil
}

// hint follows the refusal of an unknown word.
func hint(word, plural string, choices []string) string {
	const shown = 20
	if nearest := suggest.Nearest(word, choices); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	} else if len(choices) == 0 {
		return "; a component's ports are the inputs, outputs and probes that it declares"
	} else if len(choices) > shown {
		choices = append(choices[:shown:shown], "…")
	}
	return fmt.Sprintf("; the %s here are %s", plural, strings.Join(choices, ", "))
}

func (r reachable) declare(c *Component, where site) (ports, error) {
	declared := ports{named: reachable{}}
	for _, list := range []struct {
		key       string
		terminals []Terminal
		spans     *[]span
	}{{"inputs", c.Inputs, &declared.inputs}, {"outputs", c.Outputs, &declared.outputs}, {"probes", c.Probes, &declared.probes}} {
		listed := map[span]bool{}
		for i, terminal := range list.terminals {
			name, here := cmp.Or(terminal.Name, terminal.At), where.item(list.key, i)
			port, err := r.find(terminal.At, here)
			if err != nil {
				return declared, err
			}
			if other, taken := declared.named[name]; taken && other != port {
				return declared, here.problemf("%s has two ports named %.60s", c.Name, name)
			}
			if listed[port] {
				return declared, here.problemf("%s is among the %s twice", terminal.At, list.key)
			}
			declared.named[name], listed[port] = port, true
			*list.spans = append(*list.spans, port)
		}
	}
	return declared, nil
}

const (
	oneToOne = "one-to-one"
	allToAll = "all-to-all"
	mean     = "mean"
)

// block is the links that one Wiring makes, over all copies of its component.
type block struct {
	from, to        span
	copies          int
	pattern         string
	weight, delayMS float64
	adapts          bool
}

func (b block) size() int {
	switch {
	case b.pattern == oneToOne:
		return b.copies * b.to.width
	case b.pattern == allToAll && b.from == b.to:
		return b.copies * b.to.width * (b.from.width - 1)
	}
	return b.copies * b.to.width * b.from.width
}

// staysWithinAUnit reports whether any of the links would join two cells of one unit.
func (b block) staysWithinAUnit() bool {
	isLateral := b.pattern == allToAll && b.from == b.to && b.from.place.copies == b.from.unit.copies
	return b.from.unit == b.to.unit && !isLateral
}

func (l *layout) addBlock(w Wiring, in scope, copies int, inner reachable, where site) error {
	from, fromErr := inner.find(w.From, where.at("from"))
	to, toErr := inner.find(w.To, where.at("to"))
	weight, weightErr := l.evaluate(in, w.Weight, where.at("weight"))
	delay, delayErr := l.evaluate(in, cmp.Or(w.DelayMS, "0"), where.at("delay_ms"))
	if err := cmp.Or(fromErr, toErr, weightErr, delayErr); err != nil {
		return err
	}
	// Adding 0 turns -0 into 0.
	b := block{from, to, copies, cmp.Or(w.Pattern, oneToOne), weight.value + 0, delay.value + 0, w.Adapts}
	switch {
	case b.pattern == oneToOne && from.width != to.width:
		return where.problemf("one-to-one needs ports of one size, but %s has size %d and %s has size %d; match them, or use the pattern all-to-all or mean",
			w.From, from.width, w.To, to.width)
	case from.cell.Inhibitory && b.weight > 0:
		return settings.Problemf(weight.key, "%s is inhibitory, so the weight from it cannot be positive (%s)", w.From, settings.Number(b.weight))
	case !from.cell.Inhibitory && b.weight < 0:
		return settings.Problemf(weight.key, "%s is excitatory, so the weight from it cannot be negative (%s)", w.From, settings.Number(b.weight))
	case b.delayMS < 0 || b.delayMS > maxDelayMS:
		return settings.OutOfRange(delay.key, b.delayMS, fmt.Sprintf("from 0 to %d ms", maxDelayMS), false)
	case b.adapts && from.cell.Inhibitory != to.cell.Inhibitory:
		return where.at("adapts").problemf("only links between two excitatory or two inhibitory cells adapt, and %s and %s are one of each", w.From, w.To)
	case b.adapts && b.staysWithinAUnit():
		return where.at("adapts").problemf("only links between units adapt, and %s to %s has links within a unit, which is a component made only of cells", w.From, w.To)
	}
	if l.links += b.size(); l.links > maxLinks {
		key := where.key
		if n := in["n"]; where.builtin && n.key != "" {
			key = n.key
		}
		return settings.Problemf(key, "the circuit would have more than the limit of %d links", maxLinks)
	}
	if w.Divide {
		b.weight /= float64(from.width)
	}
	if b.pattern == mean {
		b.weight /= float64(from.width)
	}
	l.blocks = append(l.blocks, b)
	return nil
}
