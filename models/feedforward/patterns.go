package feedforward

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

var forTrainingSet, forNoise = random.For("training set"), random.For("noise")

const maxTestValues = 500_000_000

// parityTable returns every pattern of so many bits, as a prepared table.
func parityTable(size int) *dataset.Table {
	table := &dataset.Table{Columns: make([]dataset.Column, 1+size)}
	for row := range uint(1) << size {
		table.Columns[0].Text = append(table.Columns[0].Text, [...]string{"even", "odd"}[bits.OnesCount(row)%2])
		for bit := range size {
			table.Columns[1+bit].Numbers = append(table.Columns[1+bit].Numbers, float64(row>>bit&1))
		}
	}
	return table
}

// patternMaterial is the tasks parity and characters, on a prepared table. It is tested on
// every pattern, as it is or in noisy copies.
type patternMaterial struct {
	material
	// signs holds the patterns as ±1, row after row.
	signs                  []float32
	trained, copies, flips int
	// given is the standardiser of an imported network, or nil.
	given *classify.Standardiser
}

func newPatternMaterial(table *dataset.Table, task *taskSettings, given *classify.Standardiser) (*material, error) {
	rows, size := table.Rows(), len(table.Columns)-1
	p := &patternMaterial{signs: make([]float32, rows*size), trained: settings.Count(task.TrainFraction, rows), copies: max(task.Copies, 1), given: given}
	if task.Flip != nil {
		p.flips = settings.Count(*task.Flip, size)
	}
	labels := dataset.Column{Name: "label", Text: make([]string, rows)}
	for row, label := range table.Columns[0].Text {
		labels.Text[row] = cmp.Or(label, strconv.Itoa(row+1))
	}
	var err error
	switch p.classes, err = classify.LevelsOf(table, labels); {
	case err != nil:
		return nil, err
	case len(p.classes.Names) < 2:
		return nil, settings.Problemf("task.patterns", "every pattern has the same label, so there is nothing to tell apart")
	case p.trained == 0 || task.TrainFraction < 1 && p.trained == rows:
		return nil, settings.Problemf("task.train_fraction", "%g of %d patterns rounds to %d, but at least one must be trained on and one held out", task.TrainFraction, rows, p.trained)
	case rows*p.copies*size > maxTestValues:
		return nil, settings.Problemf("task.copies", "the test copies would hold more than the limit of %d values", maxTestValues)
	}
	for i, column := range table.Columns[1:] {
		p.inputNames = append(p.inputNames, fmt.Sprintf("input %d", i))
		for row, bit := range column.Numbers {
			p.signs[row*size+i] = float32(2*bit - 1)
		}
	}
	p.tests, p.methods, p.draw = rows*p.copies, p.describe(task), p.drawShare
	p.variance = targetVariance(p.classes)
	return &p.material, nil
}

// targetVariance is halved as in classify.Judge, so that two classes count as a single output.
func targetVariance(classes classify.Levels) (variance float64) {
	counts, rows := make([]float64, len(classes.Names)), float64(len(classes.Of))
	for _, class := range classes.Of {
		counts[class]++
	}
	for _, count := range counts {
		variance += count * (rows - count) / (2 * rows * rows)
	}
	return variance
}

func (p *patternMaterial) drawShare(replicate random.Source) []share {
	order, stream := make([]uint32, len(p.classes.Of)), replicate.Stream(forTrainingSet)
	random.Ascending(order)
	var heldOut []bool
	if p.trained < len(order) {
		stream.Shuffle(order, 0, p.trained)
		heldOut = make([]bool, len(order))
		for _, row := range order[p.trained:] {
			heldOut[row] = true
		}
	}
	var training, test []int
	for row := range order {
		if test = append(test, row); heldOut == nil || !heldOut[row] {
			training = append(training, row)
		}
	}
	return []share{{
		training:     func() examples { return p.noisy(training, 0, replicate) },
		test:         func() examples { return p.noisy(slices.Repeat(test, p.copies), p.flips, replicate) },
		heldOut:      heldOut,
		standardiser: func() *classify.Standardiser { return p.given },
	}}
}

func (p *patternMaterial) noisy(rows []int, flips int, replicate random.Source) examples {
	pixels, stream := make([]uint32, len(p.inputNames)), replicate.Stream(forNoise)
	random.Ascending(pixels)
	return p.examplesOf(rows, func(dst []float32, row int) {
		copy(dst, p.signs[row*len(dst):])
		stream.Shuffle(pixels, 0, flips)
		for _, pixel := range pixels[:flips] {
			dst[pixel] = -dst[pixel]
		}
		if p.given != nil {
			for i, value := range dst {
				dst[i] = p.given.Apply(i, float64(value))
			}
		}
	})
}

func (p *patternMaterial) describe(task *taskSettings) string {
	rows, size := len(p.classes.Of), len(p.inputNames)
	text := fmt.Sprintf("The task was the parity of %d inputs coded as ±1, scored on all %d patterns.", size, rows)
	if task.Kind == charactersTask {
		what := fmt.Sprintf("%d patterns in %d classes", rows, len(p.classes.Names))
		if task.Patterns.BuiltIn != "" {
			what = "the letters a to e"
		}
		text = fmt.Sprintf("The task was to name %s, from %d pixels coded as ±1. The number of test copies of each pattern was %d. Each copy had exactly %d pixels flipped, redrawn for each replicate.",
			what, size, p.copies, p.flips)
	}
	if p.trained < rows {
		text += fmt.Sprintf(" Each replicate was trained on %d of the patterns, drawn at random.", p.trained)
	}
	return text
}
