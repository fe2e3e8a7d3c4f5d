// Package classical is the family of methods that a network has to beat: ridge regression, logistic
// regression and boosted stumps, on a table's columns or on plain features of recordings.
package classical

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Family registers classical methods.
var Family = family.Family{Kind: "classical", Revision: 2, New: func() family.Design { return &design{} }}

const (
	ridgeLearner    = "ridge"
	logisticLearner = "logistic"
	stumpsLearner   = "stumps"

	covariateFeatures = "covariates"
)

type methodSettings struct {
	Kind     string  `json:"kind" required:"yes" oneof:"classical" help:"The model family."`
	Features string  `json:"features,omitempty" oneof:"spectra band-power waveform voxels spike-counts covariates" help:"What the model sees. By default a table's columns, spectra for resting EEG, the waveform for evoked EEG, and voxels for fMRI."`
	Learner  string  `json:"learner,omitempty" oneof:"ridge logistic stumps" help:"Ridge regression, logistic regression or gradient-boosted stumps. By default ridge."`
	Penalty  float64 `json:"penalty,omitempty" min:"0.000001" max:"1000000" help:"The ridge penalty for each feature that varies. By default 1."`
}

type taskSettings struct {
	Kind  string          `json:"kind" required:"yes" oneof:"classify" help:"What the model is asked to do."`
	Data  *classify.Data  `json:"data,omitempty" required:"yes" help:"The table of cases, or the cohort of recordings."`
	Split *classify.Split `json:"split,omitempty" help:"How cases are divided into folds."`
}

type design struct {
	method methodSettings
	task   taskSettings
}

func (d *design) Sections() (model, task any) { return &d.method, &d.task }

func (d *design) Resolve() error {
	m, data := &d.method, d.task.Data
	d.task.Split = cmp.Or(d.task.Split, &classify.Split{})
	if err := classify.Resolve(data, d.task.Split, false); err != nil {
		return settings.Under("task", err)
	}
	if m.Learner = cmp.Or(m.Learner, ridgeLearner); m.Learner == ridgeLearner {
		m.Penalty = cmp.Or(m.Penalty, 1)
	}
	switch {
	case m.Learner != ridgeLearner && m.Penalty != 0:
		return settings.Problemf("model.penalty", "applies only to the learner ridge")
	case m.Learner == logisticLearner && data.Target != "":
		return settings.Problemf("model.learner", "logistic needs classes; to predict a target, use ridge or stumps")
	case m.Features == covariateFeatures && len(data.Covariates) == 0:
		return settings.Problemf("model.features", "covariates needs task.data.covariates, such as [age, sex]")
	case m.Features != covariateFeatures && m.Features != "" && data.Table != "":
		return settings.Problemf("model.features", "%s needs a cohort of recordings; a table's features are its columns", m.Features)
	}
	return nil
}

func (d *design) Inputs() []dataset.Input {
	form := d.method.Features
	if form == "" || form == covariateFeatures { // the recordings still decide which cases there are
		form = cohort.Classical
	}
	return []dataset.Input{d.task.Data.Input(*d.task.Split, form)}
}

// Baselines leaves out the one that is this very model.
func (d *design) Baselines() []family.Baseline {
	m, data := d.method, d.task.Data
	isDefault := cmp.Or(m.Penalty, 1) == 1
	return slices.DeleteFunc(Baselines(data), func(b family.Baseline) bool {
		if data.Table != "" && m.Features == "" {
			return b.Name == m.Learner && isDefault
		}
		if b.Name == stumpsLearner {
			return m.Learner == stumpsLearner && cmp.Or(m.Features, b.Form) == b.Form
		}
		isUsual := m.Features == "" && b.Form == b.Name
		return m.Learner == ridgeLearner && isDefault && (b.Name == m.Features || isUsual)
	})
}

// Baselines returns the methods to set beside any model of these data, the most important first.
// Those given come before the covariates.
func Baselines(data *classify.Data, others ...family.Baseline) (baselines []family.Baseline) {
	switch {
	case data.Cohort != "":
		for _, form := range []string{cohort.Spectra, cohort.BandPower, cohort.Waveform, cohort.Voxels} {
			baselines = append(baselines, family.Baseline{Name: form, Model: "{kind: classical, features: " + form + "}", Form: cohort.SourceOf(form)})
		}
		baselines = append(baselines, family.Baseline{Name: stumpsLearner, Model: "{kind: classical, features: waveform, learner: stumps}", Form: cohort.Waveform})
	case data.Target != "":
		baselines = []family.Baseline{{Name: ridgeLearner, Model: "{kind: classical}"}}
	case !slices.ContainsFunc(others, func(b family.Baseline) bool { return b.Name == logisticLearner }):
		baselines = []family.Baseline{{Name: logisticLearner, Model: "{kind: classical, learner: logistic}"}}
	}
	if baselines = append(baselines, others...); len(data.Covariates) > 0 {
		baselines = append(baselines, family.Baseline{Name: covariateFeatures, Model: "{kind: classical, features: covariates}"})
	}
	return baselines
}
