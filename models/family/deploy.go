package family

import (
	"context"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/ridge"
)

// Deployer is a Design whose classifiers can be saved, and applied to new cases.
type Deployer interface {
	// TrainFinal trains replicate 0 of a model that this design built on Cases.Everyone. The
	// checkpoint is that replicate's, or nil if there is none at hand.
	TrainFinal(ctx context.Context, built Model, seed uint64, checkpoint []byte) (*Final, error)
	// Restore takes up the JSON of a Final's State. The inputs are those of Build, with nil for the cases.
	Restore(state []byte, inputs []*dataset.Table, seed uint64) (Scorer, error)
}

// Final is a model that was trained on everyone.
type Final struct {
	// State holds all that was fitted, in finite numbers, and names nobody.
	State any
	// Features are what the classifier sees of every case, and Names names their columns.
	Features ridge.Rows
	Names    []string
	// UsesCovariates says that new cases need them.
	UsesCovariates bool
}

// Scorer writes each case's Outputs, one after another, and returns their features as Final has
// them. It serves one goroutine.
type Scorer func(ctx context.Context, cases *classify.Cases, outputs []float64) (ridge.Rows, error)
