package classify

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/ridge"
)

func (c *Cases) addCovariate(table *dataset.Table, column dataset.Column) (err error) {
	alone := &Cases{Classes: c.Classes}
	if column.IsText() {
		err = alone.addCategory(table, column, true)
	} else {
		err = alone.addNumbers(table, column, true)
	}
	c.Covariates = append(c.Covariates, alone.Features...)
	return err
}

// KeepOnlyCovariates makes the covariates the features, and so does not regress them out.
func (c *Cases) KeepOnlyCovariates() {
	data := *c.data
	data.RegressOut, data.Use = false, data.Covariates
	c.data, c.Features, c.constant, c.onlyCovariates = &data, c.Covariates, nil, true
}

// Standardises reports whether Vectors come from Features, rather than from a cohort's recordings.
func (c *Cases) Standardises() bool { return c.Recorded == nil || c.onlyCovariates }

// Adjustment takes the linear effect of covariates out of features. A nil one leaves them as they are.
type Adjustment struct {
	Standardiser Standardiser
	// Slopes has a row for each covariate, and a column for each feature.
	Slopes [][]float64
}

// Adjustment fits the effect to the training rows by least squares, if the study regresses it out.
func (c *Cases) Adjustment(x ridge.Rows, training []int) *Adjustment {
	if !c.data.RegressOut {
		return nil
	}
	a := &Adjustment{Standardiser: standardiserOf(c.Covariates, training)}
	z := Standardise(c.Covariates, a.Standardiser)
	for range z.Width {
		a.Slopes = append(a.Slopes, make([]float64, x.Width))
	}
	for _, direction := range orthonormal(z, training) {
		along := make([]float64, x.Width)
		for i, row := range training {
			for feature, value := range x.Row(row) {
				along[feature] += float64(direction.values[i] * (float64(value) - float64(x.Row(training[0])[feature])))
			}
		}
		for covariate, weight := range direction.recipe {
			for feature, slope := range along {
				a.Slopes[covariate][feature] += float64(weight * slope)
			}
		}
	}
	return a
}

// direction is a combination of covariates, with its value in each training row.
type direction struct{ recipe, values []float64 }

// orthonormal spans the centred covariates, leaving out any that earlier ones already explain, as
// the last level of a category always is.
func orthonormal(z ridge.Rows, training []int) (basis []direction) {
	dot := func(a, b []float64) (sum float64) {
		for i := range a {
			sum += float64(a[i] * b[i])
		}
		return sum
	}
	addScaled := func(to, from []float64, factor float64) {
		for i := range to {
			to[i] += float64(factor * from[i])
		}
	}
	for covariate := range z.Width {
		d := direction{make([]float64, z.Width), make([]float64, len(training))}
		d.recipe[covariate] = 1
		for i, row := range training {
			d.values[i] = float64(z.Row(row)[covariate])
		}
		whole := dot(d.values, d.values)
		for _, earlier := range basis {
			shared := dot(d.values, earlier.values)
			addScaled(d.values, earlier.values, -shared)
			addScaled(d.recipe, earlier.recipe, -shared)
		}
		if left := dot(d.values, d.values); left > 1e-8*whole {
			addScaled(d.values, d.values, 1/math.Sqrt(left)-1)
			addScaled(d.recipe, d.recipe, 1/math.Sqrt(left)-1)
			basis = append(basis, d)
		}
	}
	return basis
}

// Row returns one case's adjusted features.
func (a *Adjustment) Row(features []float32, covariates []Feature, row int) []float32 {
	if a == nil {
		return features
	}
	features = slices.Clone(features)
	for i, slopes := range a.Slopes {
		z := float64(a.Standardiser.Apply(i, covariates[i].Values[row]))
		for feature, slope := range slopes {
			features[feature] -= float32(z * slope)
		}
	}
	return features
}

// Rows returns every case's adjusted features.
func (a *Adjustment) Rows(x ridge.Rows, covariates []Feature) ridge.Rows {
	if a == nil {
		return x
	}
	adjusted := ridge.Rows{Width: x.Width, Values: make([]float32, 0, len(x.Values)), Noise: x.Noise}
	for row := range len(x.Values) / x.Width {
		adjusted.Values = append(adjusted.Values, a.Row(x.Row(row), covariates, row)...)
	}
	return adjusted
}
