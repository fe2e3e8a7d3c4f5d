package feedforward

import (
	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
)

// material is a task's cases.
type material struct {
	inputNames []string
	classes    classify.Levels
	// tests is the number of cases that a replicate is scored on.
	tests int
	// variance is the mean squared error of always answering the mean target. Only patterns have it.
	variance float64
	methods  string
	// draw returns a replicate's share for each of its networks. It is quick.
	draw func(replicate random.Source) []share
}

// share is one network's part of the material, made on demand.
type share struct {
	training, test func() examples
	// heldOut marks the rows that training lacks. It is nil unless the test has both kinds.
	heldOut []bool
	// standardiser returns what was applied to the inputs, or nil.
	standardiser func() *classify.Standardiser
}

// examples are cases as a network sees them.
type examples struct {
	inputs kernel.Grid
	// rows says where in the task's table each case came from.
	rows, classes []int
}

// examplesOf encodes rows of the task's table.
func (t *material) examplesOf(rows []int, encode func(dst []float32, row int)) examples {
	e := examples{kernel.NewGrid(len(rows), len(t.inputNames), 1), rows, make([]int, len(rows))}
	for i, row := range rows {
		encode(e.inputs.Row(i)[:e.inputs.Columns], row)
		e.classes[i] = t.classes.Of[row]
	}
	return e
}

// targets are 1 at the output of each case's class. A single output stands for the second class.
func (e examples) targets(outputs int) kernel.Grid {
	targets := kernel.NewGrid(len(e.classes), outputs, 1)
	for i, class := range e.classes {
		if outputs == 1 {
			targets.Row(i)[0] = float32(class)
		} else {
			targets.Row(i)[class] = 1
		}
	}
	return targets
}

// only returns the cases whose rows are chosen.
func (e examples) only(chosen []bool) examples {
	kept := examples{inputs: kernel.NewGrid(len(e.rows), e.inputs.Columns, 1)}
	for i, row := range e.rows {
		if chosen[row] {
			copy(kept.inputs.Row(len(kept.rows)), e.inputs.Row(i))
			kept.rows, kept.classes = append(kept.rows, row), append(kept.classes, e.classes[i])
		}
	}
	kept.inputs = kept.inputs.Slice(0, len(kept.rows))
	return kept
}
