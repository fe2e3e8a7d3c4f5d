package study

import (
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/results"
)

// isReported tells the variants that the results show from those that only serve a search.
func (r *Role) isReported() bool { return r.PartOf == "" && !r.Candidate && !r.Prepares && !r.Deploy }

// isRun reports whether a variant has trials of its own.
func (r *Role) isRun() bool { return !r.Composite && !r.Prepares && !r.Deploy }

// Deployed returns the arm that has a nested search's recommended settings, or nil.
func (p *Plan) Deployed() *Arm {
	if at := slices.IndexFunc(p.Unreported, func(arm *Arm) bool { return arm.Deploy }); at >= 0 {
		return p.Unreported[at]
	}
	return nil
}

// Networks returns the arms that have networks of their own: all but composites, with their parts
// and the recommended settings.
func (p *Plan) Networks() []*Arm {
	return slices.DeleteFunc(slices.Concat(p.Arms, p.Unreported), func(arm *Arm) bool { return arm.Composite || arm.Prepares })
}

// compose makes an arm stand for its parts. It keeps the metrics that its predictions give, and
// those others that can be averaged over the parts.
func (a *Arm) compose(all []*Arm) error {
	var identities []string
	for _, part := range all {
		if part.PartOf == a.Name {
			a.Parts, identities = append(a.Parts, part), append(identities, part.evaluationIdentity)
		}
	}
	a.Profile.LearningEpochs, a.Profile.Published = nil, nil
	a.Profile.Metrics = slices.DeleteFunc(slices.Clone(a.Profile.Metrics), func(metric results.Metric) bool {
		return !metric.OverUnits && (metric.Time || slices.ContainsFunc(a.Parts, func(part *Arm) bool {
			return !slices.ContainsFunc(part.Profile.Metrics, func(own results.Metric) bool { return own.Name == metric.Name })
		}))
	})
	a.Profile.Methods = strings.Replace(a.Profile.Methods, classify.FreshFolds, "Every replicate was the same", 1)
	if !a.Baseline {
		a.Profile.Methods += " Whatever the search varied was set anew in each outer fold, in place of the values given here."
	}
	if err := a.describe(); err != nil {
		return err
	}
	a.Conditions = nil
	a.identify(identities)
	return nil
}
