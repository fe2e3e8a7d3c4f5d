package ridge

import "github.com/lesionlab/lesionlab/models/internal/kernel"

// solution is that of the centred and weighted problem.
type solution struct {
	weights []float64
	// residuals holds a value for each output and row, and unexplained 1 less each row's leverage.
	// Only leaving one out needs them.
	residuals   [][]float64
	unexplained []float64
}

// solve takes the dual or the primal form, whichever has the smaller matrix to invert.
func solve[T float](p *problem, targets [][]float64) solution {
	if len(p.training) <= p.x.Width {
		return solveDual(p, design[T](p, true), targets)
	}
	return solvePrimal(p, design[T](p, false), targets)
}

// solveDual has a row of z for each feature: the weights are z·(zᵀz + λ)⁻¹·targets.
func solveDual[T float](p *problem, z kernel.Matrix[T], targets [][]float64) (found solution) {
	rows := len(p.training)
	root := inverseRoot(z, rows, p.lambda)
	for _, values := range targets {
		duals := combineRows(root, applyRows(root, values), rows)
		found.weights = append(found.weights, applyRows(z, duals)...)
		for i := range duals {
			duals[i] *= p.lambda
		}
		found.residuals = append(found.residuals, duals)
	}
	if p.leavesOneOut {
		found.unexplained = make([]float64, rows)
		for k := range rows {
			for i, value := range root.Row(k)[:k+1] {
				found.unexplained[i] += float64(p.lambda * float64(value) * float64(value))
			}
		}
	}
	return found
}

// solvePrimal has a row of z for each case: the weights are (zᵀz + λ)⁻¹·zᵀ·targets.
func solvePrimal[T float](p *problem, z kernel.Matrix[T], targets [][]float64) (found solution) {
	width := p.x.Width
	root := inverseRoot(z, width, p.lambda)
	for _, values := range targets {
		weights := combineRows(root, applyRows(root, combineRows(z, values, width)), width)
		found.weights = append(found.weights, weights...)
		residuals := applyRows(z, weights)
		for i, fitted := range residuals {
			residuals[i] = values[i] - fitted
		}
		found.residuals = append(found.residuals, residuals)
	}
	if p.leavesOneOut {
		found.unexplained = unexplained(z, root)
	}
	return found
}

// unexplained returns 1 - |root·row|² for each row of z.
func unexplained[T float](z, root kernel.Matrix[T]) []float64 {
	width := root.Rows
	upper := kernel.NewMatrix[T](width, width)
	transpose(upper, part(root, 0, width, 0, width))
	shares := make([]float64, 0, z.Rows)
	buffer := kernel.NewMatrix[T](2*band, width)
	for top := 0; top < z.Rows; top += buffer.Rows {
		height := min(buffer.Rows, z.Rows-top)
		clear(buffer.Values)
		for first := 0; first < width; first += panel {
			end := min(first+panel, width)
			kernel.MulAdd(part(buffer, 0, height, first, buffer.Columns),
				part(z, top, top+height, first, end), part(upper, first, end, first, upper.Columns))
		}
		for i := range height {
			shares = append(shares, 1-Dot(buffer.Row(i), buffer.Row(i)))
		}
	}
	return shares
}
