package classical

import (
	"context"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
)

// model is a checked design with its data.
type model struct {
	design
	cases *classify.Cases
	names []string
}

func (d *design) Build(inputs []*dataset.Table) (family.Model, error) {
	if recorded := inputs[0].Cohort; recorded != nil && !recorded.Offers(recorded.Form) {
		return nil, settings.Problemf("model.features", "this cohort has no %s: spectra and band-power need EEG, waveform needs EEG with label: event, and voxels needs fMRI", recorded.Form)
	}
	cases, err := classify.NewCases(inputs[0], d.task.Data, *d.task.Split)
	if err != nil {
		return nil, err
	}
	if d.method.Features == covariateFeatures {
		cases.KeepOnlyCovariates()
	}
	m := &model{design: *d, cases: cases, names: cases.FeatureNames()}
	cases.PlanPermutations(m.fittingSeconds())
	return m, nil
}

func (*model) Train(_ context.Context, _ uint64, replicates family.Span, _ family.Snapshots) (family.Records, error) {
	return family.NewRecords(replicates.Len(), 1), nil
}

func (m *model) Open(seed uint64) family.Networks { return &workspace{model: m, seed: seed} }
