package classify

import (
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// A replicate's predictions hold, for each row, its fold and then its outputs, or zeros if it is
// not scored. The scores of the permutation test follow.

// Width returns the length of one replicate's predictions.
func (c *Cases) Width() int { return c.Rows()*(1+c.Outputs()) + c.permutations }

// Predict notes the fold that held a row out, and returns the place for its outputs.
func (c *Cases) Predict(predictions []float64, row, fold int) []float64 {
	place, outputs := c.prediction(predictions, row)
	*place = float64(c.firstFold + fold)
	return outputs
}

func (c *Cases) prediction(predictions []float64, row int) (fold *float64, outputs []float64) {
	width := 1 + c.Outputs()
	return &predictions[row*width], predictions[row*width+1:][:width-1]
}

// Table returns predictions as rows. A sample is a row number, from 1.
func (c *Cases) Table(replicate int, predictions []float64) results.Predictions {
	table := results.Predictions{Replicate: replicate, Classes: c.ScoredClasses()}
	for _, row := range c.scored() {
		fold, outputs := c.prediction(predictions, row)
		p := results.Prediction{Case: row, Subject: c.units.Names[c.units.Of[row]], Sample: strconv.Itoa(row + 1), Fold: int(*fold)}
		if c.Targets != nil {
			p.Label, p.Predicted = settings.Number(c.Targets[row]), settings.Number(outputs[0])
		} else {
			p.Label, p.Predicted, p.Scores = table.Classes[c.Classes.Of[row]], table.Classes[Likeliest(outputs)], slices.Clone(outputs)
		}
		table.Rows = append(table.Rows, p)
	}
	return table
}

// ScoredClasses implements family.Cohort.
func (c *Cases) ScoredClasses() []string {
	if c.Targets != nil {
		return nil
	}
	return c.Classes.Names
}

// Likeliest returns the class with the highest probability, and the first of any that tie.
func Likeliest(probabilities []float64) int {
	best := 0
	for class, p := range probabilities {
		if p > probabilities[best] {
			best = class
		}
	}
	return best
}

// Judge scores one prediction: 1 or 0 for being right, the probability denied to the true class,
// and half the summed squared error. With two classes the last two are |y-o| and (y-o)².
func Judge(probabilities []float64, class int) (right, miss, squared float64) {
	for other, p := range probabilities {
		if other == class {
			p = 1 - p
		}
		squared += float64(p * p)
	}
	if Likeliest(probabilities) == class {
		right = 1
	}
	return right, 1 - probabilities[class], squared / 2
}
