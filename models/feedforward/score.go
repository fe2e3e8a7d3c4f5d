package feedforward

import (
	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// tally sums a replicate's verdicts on its test patterns.
type tally struct{ right, miss, squared, heldOut, heldOutRight float64 }

func (m *model) holdsOut() bool { return m.task.TrainFraction < 1 }

func (m *model) timesLearning() bool { return m.network.Criterion > 0 }

func (m *model) metrics() []results.Metric {
	if m.cohort != nil {
		return m.cohort.Metrics()
	}
	chance := m.material.classes.LargestShare()
	metrics := []results.Metric{
		{Name: "accuracy", Label: "Accuracy", Meaning: "The share of all test cases classified correctly.", Rate: true, Chance: &chance, Headline: true},
		{Name: "error", Label: "Error", NonNegative: true, Meaning: classify.ErrorMeaning},
		{Name: "nsse", Label: "NSSE", NonNegative: true, Meaning: "The sum of squared errors over the sum of squared deviations of the targets from their mean, so that 0 is perfect and 1 is a network that always answers the mean."},
	}
	if m.holdsOut() {
		metrics = append(metrics, results.Metric{
			Name: "held_out_accuracy", Label: "Held-out accuracy", Rate: true, Chance: &chance,
			Meaning: "The share classified correctly of the test cases whose pattern was never trained on.",
		})
	}
	if m.timesLearning() {
		only := []string{repair.Retrain, repair.Rehearse}
		if !m.network.imported() {
			only = append(only, results.None)
		}
		metrics = append(metrics, results.Metric{
			Name: "epochs", Label: "Epochs to criterion", Time: true, Only: only,
			Meaning: "The epochs of training, or of retraining, until the training error first fell below the criterion.",
		})
	}
	return metrics
}

// score writes the metrics of the listed replicates, with their latest parameters.
func (b *batch) score(replicates []int, scores []float64) {
	clear(b.tallies)
	for part := range b.tests {
		b.test(replicates, part)
	}
	count := b.metricCount
	for _, replicate := range replicates {
		row := scores[replicate*count:][:count]
		if b.cohort != nil {
			b.cohort.Score(b.predictions[replicate], row)
			continue
		}
		t, cases := &b.tallies[replicate], float64(b.material.tests)
		row = append(row[:0], t.right/cases, t.miss/cases, t.squared/cases/b.material.variance)
		if b.holdsOut() {
			row = append(row, t.heldOutRight/t.heldOut)
		}
		if b.timesLearning() {
			row[:count][len(row)] = float64(*b.members[replicate].latest.reached)
		}
	}
}

// test runs one network of each listed replicate on its test cases.
func (b *batch) test(replicates []int, part int) {
	for _, replicate := range replicates {
		b.pack.put(&b.pack.weights, replicate, b.members[replicate*b.networks+part].latest.parameters)
	}
	inputs := &b.tests[part]
	for first := 0; first < inputs.Rows; first += b.pack.chunk {
		outputs := b.pack.forward(new(inputs.slice(first, min(first+b.pack.chunk, inputs.Rows))))
		for _, replicate := range replicates {
			member, t := &b.members[replicate*b.networks+part], &b.tallies[replicate]
			for i, row := range member.tested.rows[first:][:outputs.Rows] {
				if b.cohort != nil {
					readProbabilities(b.cohort.Predict(b.predictions[replicate], row, part), outputs, i, replicate)
					continue
				}
				readProbabilities(b.probabilities, outputs, i, replicate)
				right, miss, squared := classify.Judge(b.probabilities, member.tested.classes[first+i])
				t.right, t.miss, t.squared = t.right+right, t.miss+miss, t.squared+squared
				if member.heldOut != nil && member.heldOut[row] {
					t.heldOut, t.heldOutRight = t.heldOut+1, t.heldOutRight+right
				}
			}
		}
	}
}

// readProbabilities scales a case's outputs to sum to 1. A single one stands for the second class.
func readProbabilities(dst []float64, outputs *kernel.Grid, row, lane int) {
	if outputs.Columns == 1 {
		dst[1] = float64(*outputs.At(row, 0, lane))
		dst[0] = 1 - dst[1]
		return
	}
	total := 0.0
	for class := range dst {
		dst[class] = float64(*outputs.At(row, class, lane))
		total += dst[class]
	}
	for class := range dst {
		dst[class] /= total
	}
}
