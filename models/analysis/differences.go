package analysis

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/study"
)

// control names a condition that another is compared with.
type control struct {
	versus results.Versus
	names  results.Condition
}

func (a *analysis) controlsOf(condition *study.Condition) []control {
	var controls []control
	add := func(versus results.Versus, change func(*results.Condition)) {
		names := condition.Names
		if change(&names); names != condition.Names {
			controls = append(controls, control{versus, names})
		}
	}
	add(results.VersusUndamaged, func(c *results.Condition) { c.Damage, c.Level = results.None, 0 })
	add(results.VersusUntreated, func(c *results.Condition) { c.Repair = results.None })
	if random := condition.Repair.RandomControl(); random != nil && condition.Damage != nil {
		twin := slices.IndexFunc(a.arm.Repair, func(entry repair.Entry) bool { return entry.Protects(random) })
		add(results.VersusRandom, func(c *results.Condition) { c.Repair = a.arm.Repair[twin].Name })
	}
	if !a.arm.Baseline {
		add(results.VersusFirstVariant, func(c *results.Condition) { c.Variant = a.plan.Arms[0].Name })
		for _, baseline := range a.arm.Against {
			add(results.VersusBaseline, func(c *results.Condition) { c.Variant = baseline })
		}
	}
	return controls
}

// addDifferences compares a condition with each of its controls that exists, on the metrics they share.
func (a *analysis) addDifferences(m *measured) error {
	var rows []results.Difference
	var series, controls [][]float64
	var byReplicate []int
	for _, c := range a.controlsOf(m.condition) {
		other, err := a.measure(c.names)
		if err != nil {
			return err
		} else if other == nil {
			continue
		}
		for k, metric := range m.condition.Shape.Metrics {
			j := other.condition.Shape.Find(metric.Name)
			// The epochs of retraining a healthy network do not compare with those of its first training.
			isRetraining := c.versus == results.VersusUntreated && m.condition.Damage == nil
			if j < 0 || metric.Diagnostic || metric.Time && (c.versus == results.VersusBaseline || isRetraining) {
				continue
			}
			row := results.Difference{Condition: m.condition.Names, Metric: metric.Name, Versus: c.versus, N: a.arm.Replicates}
			if c.versus == results.VersusBaseline {
				row.Baseline = c.names.Variant
			}
			switch ours, theirs := m.samples[k], other.samples[j]; {
			case !ours.IsOverUnits() && (!theirs.IsOverUnits() || m.arm == other.arm):
				series, controls, byReplicate = append(series, m.Values[k]), append(controls, other.Values[j]), append(byReplicate, len(rows))
			case ours.IsOverUnits() && theirs.IsOverUnits() && m.arm.SharesCohort(other.arm):
				difference := ours.Minus(theirs)
				row.Interval, row.P = difference.Interval(), difference.P()
			default:
				continue // different cases do not pair
			}
			rows = append(rows, row)
		}
	}
	for i, sample := range a.resampler.Differences(series, controls) {
		rows[byReplicate[i]].Interval, rows[byReplicate[i]].P = sample.Interval(), sample.P()
	}
	for _, row := range rows {
		if shape := &m.condition.Shape; row.Low != nil && shape.Metrics[shape.Find(row.Metric)].Rate {
			most := max(1, math.Abs(*row.Estimate)) // two shares differ by at most 1
			*row.Low, *row.High = max(*row.Low, -most), min(*row.High, most)
		}
	}
	a.findings.Differences = append(a.findings.Differences, rows...)
	return nil
}

// addChance compares a healthy classifier with chance. Its refitted scores are the same ones.
func (a *analysis) addChance(m *measured) {
	for k, metric := range m.condition.Shape.Metrics {
		if !m.isReviewed() || !metric.OverUnits || metric.Chance == nil || metric.Refits != "" {
			continue
		}
		chance := a.resampler.Samples([][]float64{slices.Repeat([]float64{*metric.Chance}, a.arm.Replicates)})[0]
		difference := m.samples[k].Minus(chance)
		a.findings.Differences = append(a.findings.Differences, results.Difference{
			Condition: m.condition.Names, Metric: metric.Name, Versus: results.VersusChance, N: a.arm.Replicates,
			Interval: difference.Interval(), P: difference.P(),
		})
	}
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
