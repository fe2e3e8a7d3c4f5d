package classify

import (
	"strconv"

	"github.com/lesionlab/lesionlab/models/results"
)

// A replicate's predictions hold, for each row, its fold and then a probability for each class.

// Units returns the number of subjects, or of groups or rows where there are none.
func (c *Cases) Units() int { return len(c.units.Names) }

// Width returns the length of one replicate's predictions.
func (c *Cases) Width() int { return c.Rows() * (1 + len(c.Classes.Names)) }

// Predict notes the fold that held a row out, and returns the place for its probabilities.
func (c *Cases) Predict(predictions []float64, row, fold int) []float64 {
	place, probabilities := c.prediction(predictions, row)
	*place = float64(fold)
	return probabilities
}

func (c *Cases) prediction(predictions []float64, row int) (fold *float64, probabilities []float64) {
	width := 1 + len(c.Classes.Names)
	return &predictions[row*width], predictions[row*width+1:][:width-1]
}

// Table returns predictions as rows. A sample is a row number, from 1.
func (c *Cases) Table(replicate int, predictions []float64) results.Predictions {
	table := results.Predictions{Replicate: replicate, Classes: c.Classes.Names}
	for row, class := range c.Classes.Of {
		fold, probabilities := c.prediction(predictions, row)
		table.Rows = append(table.Rows, results.Prediction{
			Subject: c.units.Names[c.units.Of[row]], Sample: strconv.Itoa(row + 1), Fold: int(*fold),
			Label: c.Classes.Names[class], Predicted: c.Classes.Names[Likeliest(probabilities)],
			Scores: append([]float64(nil), probabilities...),
		})
	}
	return table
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
