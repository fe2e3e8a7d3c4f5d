package ridge

import "slices"

// LeastPenalty is what any smaller penalty is raised to, so that every fit has one solution.
const LeastPenalty = 1e-8

// Classifier fits each class against the rest, with targets ±1 and every class weighing the same.
// training lists at least one row, and classes has an entry for every row of x. Features are
// standardised on the training rows, and λ is the penalty times the number that vary there.
func Classifier(x Rows, training []int, classes []int, classCount int, penalty float64) *Model {
	p := problem{x: x, training: training, penalty: penalty, leavesOneOut: true}
	sizes, present := make([]int, classCount), 0
	for _, row := range training {
		p.groups = append(p.groups, classes[row])
		if sizes[classes[row]]++; sizes[classes[row]] == 1 {
			present++
		}
	}
	p.groupWeights = make([]float64, classCount)
	for class, size := range sizes {
		if size > 0 {
			p.groupWeights[class] = float64(len(training)) / float64(present*size)
		}
		targets := make([]float64, len(training))
		for i, group := range p.groups {
			if targets[i] = -1; group == class {
				targets[i] = 1
			}
		}
		p.targets = append(p.targets, targets)
	}
	if classCount == 2 {
		p.targets = p.targets[1:]
	}
	model, heldOut := p.fit()
	if classCount == 2 {
		model.Weights, model.Intercepts = withOpposite(model.Weights), withOpposite(model.Intercepts)
		for i := range heldOut {
			heldOut[i] = withOpposite(heldOut[i])
		}
	}
	model.Temperature = fitTemperature(heldOut, p.groups, sizes)
	return model
}

// Regressor is Classifier for one numeric target, with every row weighing the same.
func Regressor(x Rows, training []int, targets []float64, penalty float64) *Model {
	chosen := make([]float64, len(training))
	for i, row := range training {
		chosen[i] = targets[row]
	}
	p := problem{
		x: x, training: training, penalty: penalty,
		groups: make([]int, len(training)), groupWeights: []float64{1}, targets: [][]float64{chosen},
	}
	model, _ := p.fit()
	return model
}

// Seconds returns roughly how long Classifier takes.
func Seconds(rows, width int) float64 {
	side, depth := float64(min(rows, width)), float64(max(rows, width))
	products := side * side * (depth/2 + side/3)
	if rows > width {
		products += side * side * depth / 2
	}
	return products/2e10 + side*depth*4e-9
}

// Bytes returns the most working memory that Classifier takes.
func Bytes(rows, width int, penalty float64) int64 {
	side, depth := int64(min(rows, width)+16), int64(max(rows, width))
	size := int64(8)
	if suitsFloat32(rows, penalty) {
		size = 4
	}
	return size*side*(depth+2*side) + 64*depth
}

// withOpposite returns the negated values followed by the values.
func withOpposite(values []float64) []float64 {
	both := slices.Concat(values, values)
	for i, value := range values {
		both[i] = -value
	}
	return both
}
