package ridge

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// problem is a weighted ridge regression with an unpenalised intercept.
type problem struct {
	x        Rows
	training []int
	// groups has an entry for each training row, which gives it its weight. The rows' weights average 1.
	groups       []int
	groupWeights []float64
	// targets holds, for each output, a value for each training row.
	targets      [][]float64
	penalty      float64
	leavesOneOut bool

	// centre is the weighted mean of each feature. scale is 1 over its deviation, or 0.
	centre, scale []float64
	// roots are the square roots of the rows' weights.
	roots  []float64
	lambda float64
}

// suitsFloat32 reports whether the condition number, about rows/penalty at worst, leaves enough digits.
func suitsFloat32(rows int, penalty float64) bool { return float64(rows) <= 1e4*penalty }

// fit returns the model and, if asked, the scores of each training row when it is left out.
func (p *problem) fit() (model *Model, heldOut [][]float64) {
	model = p.standardise()
	rows := float64(len(p.training))
	centred := make([][]float64, len(p.targets))
	for output, targets := range p.targets {
		var mean float64
		for i, target := range targets {
			mean += float64(p.groupWeights[p.groups[i]] * target)
		}
		mean /= rows
		for i, target := range targets {
			centred[output] = append(centred[output], (target-mean)*p.roots[i])
		}
		model.Intercepts = append(model.Intercepts, mean)
	}

	solver := solve[float64]
	if suitsFloat32(len(p.training), p.penalty) {
		solver = solve[float32]
	}
	found := solver(p, centred)

	model.Weights = found.weights
	for output := range p.targets {
		for j, weight := range model.Weights[output*p.x.Width:][:p.x.Width] {
			model.Intercepts[output] += float64((model.Mean[j] - p.centre[j]) * p.scale[j] * weight)
		}
	}
	for i, unexplained := range found.unexplained {
		// The intercept has a leverage of its own.
		unexplained = max(unexplained-p.groupWeights[p.groups[i]]/rows, 1e-12)
		scores := make([]float64, len(p.targets))
		for output, targets := range p.targets {
			scores[output] = targets[i] - found.residuals[output][i]/p.roots[i]/unexplained
		}
		heldOut = append(heldOut, scores)
	}
	return model, heldOut
}

// standardise measures the training rows. The sum of equal float32 is exact in float64, so a
// constant feature has a deviation of exactly 0.
func (p *problem) standardise() *Model {
	width, rows := p.x.Width, float64(len(p.training))
	mean, deviation := make([]float64, width), make([]float64, width)
	p.centre, p.scale = make([]float64, width), make([]float64, width)
	sums := make([]float64, width)
	for group, weight := range p.groupWeights {
		clear(sums)
		for i, row := range p.training {
			if p.groups[i] == group {
				kernel.AddWidened(sums, p.x.Row(row))
			}
		}
		for j, sum := range sums {
			mean[j] += sum
			p.centre[j] += float64(weight * sum)
		}
	}
	for j := range mean {
		mean[j] /= rows
		p.centre[j] /= rows
	}
	for i, row := range p.training {
		p.roots = append(p.roots, math.Sqrt(p.groupWeights[p.groups[i]]))
		addSquaredDifferences(deviation, p.x.Row(row), mean)
	}
	varying := 0
	for j, squares := range deviation {
		if squares > 0 {
			deviation[j] = max(math.Sqrt(squares/rows), p.x.Noise)
			p.scale[j] = 1 / deviation[j]
			varying++
		}
	}
	p.lambda = max(p.penalty, LeastPenalty) * float64(max(varying, 1))
	return &Model{Mean: mean, Deviation: deviation, Temperature: 1}
}

func addSquaredDifferences(sums []float64, row []float32, mean []float64) {
	sums, mean = sums[:len(row)], mean[:len(row)]
	for j, value := range row {
		difference := float64(value) - mean[j]
		sums[j] += float64(difference * difference)
	}
}

// design returns the training rows centred, scaled and weighted, or the transpose of that.
func design[T float](p *problem, transposed bool) kernel.Matrix[T] {
	rows, width := len(p.training), p.x.Width
	if !transposed {
		z := kernel.NewMatrix[T](rows, width)
		for i := range rows {
			fillRow(z.Row(i)[:width], p, i, 0)
		}
		return z
	}
	z := kernel.NewMatrix[T](width, rows)
	tile := kernel.NewMatrix[T](kernel.Lanes, panel)
	for first := 0; first < width; first += panel {
		columns := min(panel, width-first)
		for top := 0; top < rows; top += tile.Rows {
			height := min(tile.Rows, rows-top)
			for i := range height {
				fillRow(tile.Row(i)[:columns], p, top+i, first)
			}
			transpose(part(z, first, first+columns, top, top+height), part(tile, 0, height, 0, columns))
		}
	}
	return z
}

func fillRow[T float](into []T, p *problem, i, first int) {
	values := p.x.Row(p.training[i])[first:][:len(into)]
	centre, scale, root := p.centre[first:][:len(into)], p.scale[first:][:len(into)], p.roots[i]
	for j, value := range values {
		into[j] = T((float64(value) - centre[j]) * scale[j] * root)
	}
}
