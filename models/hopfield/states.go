package hopfield

import (
	"math/bits"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// state has one bit for each neuron: set for +1, clear for −1.
type state []uint64

func (s state) bit(neuron int) int { return int(s[neuron>>6] >> (neuron & 63) & 1) }

func (s state) flip(neuron int) { s[neuron>>6] ^= 1 << (neuron & 63) }

// distance counts the neurons, among those set in among, on which two states differ.
func (s state) distance(other, among state) int {
	count := 0
	for w, word := range s {
		count += bits.OnesCount64((word ^ other[w]) & among[w])
	}
	return count
}

// count returns the number of neurons that are on.
func (s state) count() int {
	count := 0
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// fill sets the first n bits and clears the rest.
func (s state) fill(n int) {
	for w := range s {
		s[w] = 1<<min(n-w*kernel.WordLength, kernel.WordLength) - 1
	}
}

// states is a list of states of one length.
type states struct {
	words int
	bits  []uint64
}

func wordsFor(neurons int) int { return (neurons + kernel.WordLength - 1) / kernel.WordLength }

func newStates(count, neurons int) states {
	return states{wordsFor(neurons), make([]uint64, count*wordsFor(neurons))}
}

func (s states) at(i int) state { return s.bits[i*s.words:][:s.words] }

// statesOf packs the rows of a prepared table, whose first column is the label.
func statesOf(table *dataset.Table) states {
	packed := newStates(table.Rows(), len(table.Columns)-1)
	for neuron, column := range table.Columns[1:] {
		for row, value := range column.Numbers {
			if value > 0 {
				packed.at(row).flip(neuron)
			}
		}
	}
	return packed
}

// spread writes the first count states as rows of numbers.
func spread[T kernel.Number](dst kernel.Matrix[T], source states, count, neurons int, off, on T) {
	values := [2]T{off, on}
	for row := range count {
		bits, numbers := source.at(row), dst.Row(row)[:neurons]
		for neuron := range numbers {
			numbers[neuron] = values[bits.bit(neuron)&1]
		}
	}
}
