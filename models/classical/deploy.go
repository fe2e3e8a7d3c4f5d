package classical

import (
	"context"
	"encoding/json"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/ridge"
)

// TrainFinal fits everyone. Its state is a Fitted.
func (d *design) TrainFinal(_ context.Context, built family.Model, _ uint64, _ []byte) (*family.Final, error) {
	m := built.(*model)
	fitted, features := m.fit(m.cases, m.cases.Everyone(), nil)
	return &family.Final{State: fitted, Features: features, Names: m.names, UsesCovariates: fitted.Adjustment != nil || d.method.Features == covariateFeatures}, nil
}

// Restore returns the scorer of a Fitted.
func (d *design) Restore(saved []byte, _ []*dataset.Table, _ uint64) (family.Scorer, error) {
	fitted := &Fitted{}
	return func(_ context.Context, cases *classify.Cases, outputs []float64) (x ridge.Rows, _ error) {
		if d.method.Features == covariateFeatures {
			cases.KeepOnlyCovariates()
		}
		if fitted.Standardiser != nil {
			x = classify.Standardise(cases.Features, *fitted.Standardiser)
		} else {
			x = cases.Vectors(nil)
		}
		for row := range cases.Rows() {
			fitted.Predict(x.Row(row), cases.Covariates, row, outputs[row*cases.Outputs():][:cases.Outputs()])
		}
		return x, nil
	}, json.Unmarshal(saved, fitted)
}
