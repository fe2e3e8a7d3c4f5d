package analysis

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/study"
)

// addDifferences compares a condition with each of its controls, which the order of conditions
// has already brought past.
func (a *analysis) addDifferences(condition *study.Condition, values [][]float64) error {
	var rows []results.Difference
	var series, controls [][]float64
	compare := func(versus results.Versus, metrics []results.Metric, control [][]float64) {
		for m, metric := range a.arm.Profile.Metrics {
			if c := slices.IndexFunc(metrics, func(other results.Metric) bool { return other.Name == metric.Name }); c >= 0 && !metric.Diagnostic {
				rows = append(rows, results.Difference{Condition: condition.Names, Metric: metric.Name, Versus: versus, N: a.arm.Replicates})
				series, controls = append(series, values[m]), append(controls, control[c])
			}
		}
	}
	if condition.Damage == nil {
		a.undamaged[condition.Names.Repair] = values
	} else {
		compare(results.VersusUndamaged, a.arm.Profile.Metrics, a.undamaged[condition.Names.Repair])
	}
	if condition.Repair == nil {
		a.untreated = values
	} else {
		compare(results.VersusUntreated, a.arm.Profile.Metrics, a.untreated)
	}
	if counterpart := a.counterpart(condition.Names); counterpart != nil {
		trials, err := a.load(a.first, counterpart)
		if err != nil {
			return err
		}
		compare(results.VersusFirstVariant, a.first.Profile.Metrics, trials.Values)
	}
	for i, sample := range a.resampler.Differences(series, controls) {
		rows[i].Interval, rows[i].P = sample.Interval(), sample.P()
	}
	a.findings.Differences = append(a.findings.Differences, rows...)
	return nil
}

// counterpart returns the first variant's condition of the same names, if their replicates pair.
func (a *analysis) counterpart(names results.Condition) *study.Condition {
	if a.arm == a.first || a.arm.Seed != a.first.Seed || a.arm.Replicates != a.first.Replicates {
		return nil
	}
	names.Variant = a.first.Name
	return a.firstConditions[names]
}

// correct fills in PHolm.
func correct(differences []results.Difference) {
	type group struct {
		variant, metric string
		versus          results.Versus
	}
	groups := map[group][]*results.Difference{}
	for i := range differences {
		if d := &differences[i]; d.P != nil {
			key := group{d.Variant, d.Metric, d.Versus}
			groups[key] = append(groups[key], d)
		}
	}
	for _, members := range groups {
		p := make([]float64, len(members))
		for i, member := range members {
			p[i] = *member.P
		}
		for i, corrected := range stats.Holm(p) {
			members[i].PHolm = &corrected
		}
	}
}
