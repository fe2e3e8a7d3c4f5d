// Package analysis turns a study's trials into its findings, and decides the work that depends on them.
package analysis

import (
	"maps"
	"math"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Revision enters the keys of tables and reports. Raise it whenever findings change.
const Revision = 7

// Loader returns the trials of one condition.
type Loader func(*study.Arm, *study.Condition) (trial.Trials, error)

// Rows receives the rows of the large tables, each in its table's order.
type Rows struct {
	Series      func(results.Series) error
	Trace       func(results.Trace) error
	Predictions func(results.Predictions) error
}

// Analyse returns the findings, apart from attributions. It holds only a few conditions at a time.
func Analyse(plan *study.Plan, load Loader, rows Rows) (*results.Findings, error) {
	a := &analysis{plan: plan, load: Composing(load), rows: rows, digest: results.NewDigest(), places: map[results.Condition]place{}}
	a.findings = &results.Findings{Name: plan.Name, Description: plan.Description, Statistics: describeStatistics(plan)}
	for _, arm := range plan.Arms {
		for i := range arm.Conditions {
			a.places[arm.Conditions[i].Names] = place{arm, &arm.Conditions[i]}
		}
	}
	for _, arm := range plan.Arms {
		if err := a.addArm(arm); err != nil {
			return nil, err
		}
	}
	correct(a.findings.Differences)
	a.findings.Digest = a.digest.String()
	var err error
	if plan.Search != nil {
		err = a.addSearch()
	}
	if plan.Rank != nil {
		a.findings.Ranking, err = rank(plan, load)
	}
	return a.findings, err
}

type place struct {
	arm       *study.Arm
	condition *study.Condition
}

type analysis struct {
	plan     *study.Plan
	load     Loader
	rows     Rows
	digest   *results.Digest
	findings *results.Findings
	places   map[results.Condition]place

	// The rest belongs to the arm in hand.
	arm       *study.Arm
	resampler *stats.Resampler
	// held are the undamaged conditions and those at the level in hand, which serve as controls.
	held map[results.Condition]*measured
	// samples are those of the undamaged conditions and of the damage entry in hand.
	samples map[results.Condition][]stats.Sample
}

func (a *analysis) addArm(arm *study.Arm) error {
	if a.arm == nil || !paired(a.arm, arm) {
		a.resampler = stats.NewResampler(arm.Seed, arm.Replicates)
	}
	a.arm, a.held, a.samples = arm, map[results.Condition]*measured{}, map[results.Condition][]stats.Sample{}
	description := arm.Description
	description.Kind, description.Against = arm.Family.Kind, arm.Against
	a.findings.Variants = append(a.findings.Variants, description)
	entry := 0
	for i := range arm.Conditions {
		condition := &arm.Conditions[i]
		if err := a.addCondition(condition); err != nil {
			return err
		}
		if condition.Damage != nil && (i+1 == len(arm.Conditions) || arm.Conditions[i+1].Damage != condition.Damage) {
			for &arm.Damage[entry] != condition.Damage {
				entry++
			}
			a.addED50s(entry)
			maps.DeleteFunc(a.samples, func(names results.Condition, _ []stats.Sample) bool { return names.Damage != results.None })
		}
	}
	return nil
}

// paired reports whether two arms have the same replicates.
func paired(a, b *study.Arm) bool { return a.Seed == b.Seed && a.Replicates == b.Replicates }

func (a *analysis) addCondition(condition *study.Condition) error {
	if condition.Repair == nil {
		for names := range a.held {
			if names.Damage != results.None {
				delete(a.held, names)
			}
		}
	}
	m, err := a.measure(condition.Names)
	if err != nil {
		return err
	}
	a.samples[condition.Names] = m.samples
	for k, metric := range condition.Shape.Metrics {
		series := results.Series{Condition: condition.Names, Metric: metric.Name, Values: m.Values[k], Censored: m.censored[k]}
		a.digest.Add(series)
		if err := a.rows.Series(series); err != nil {
			return err
		}
		interval := a.estimate(series, metric, m.samples[k])
		a.findings.Summary = append(a.findings.Summary, results.Summary{Condition: condition.Names, Metric: metric.Name, N: len(series.Values), Interval: interval})
		a.addPublished(condition, series, interval)
	}
	if len(m.Exhibit) > 0 {
		a.findings.Exhibits = append(a.findings.Exhibits, results.Exhibit{Condition: condition.Names, Recalls: m.Exhibit})
	}
	a.addScene(condition.Names, m.Scene)
	if err := a.addDetails(m); err != nil {
		return err
	}
	a.addChance(m)
	return a.addDifferences(m)
}

func (a *analysis) estimate(series results.Series, metric results.Metric, sample stats.Sample) results.Interval {
	switch {
	case metric.Time:
		return a.addSurvival(series)
	case metric.Binary:
		return sample.Wilson()
	default:
		return intervalOf(sample, metric)
	}
}

func intervalOf(sample stats.Sample, metric results.Metric) results.Interval {
	if metric.Rate || metric.Bounded {
		return sample.RateInterval()
	}
	interval := sample.Interval()
	if metric.Chance != nil && interval.High != nil {
		*interval.High = min(*interval.High, 1)
	}
	if metric.NonNegative && interval.Low != nil {
		*interval.Low = max(*interval.Low, 0)
	}
	return interval
}

// addED50s is for the damage entry with this index.
func (a *analysis) addED50s(d int) {
	repairs := []string{results.None}
	for _, treatment := range a.arm.Repair {
		repairs = append(repairs, treatment.Name)
	}
	damage := a.arm.Description.Damage[d]
	for _, repair := range repairs {
		points := []results.Condition{{Variant: a.arm.Name, Damage: results.None, Repair: repair}}
		for _, level := range damage.Levels {
			points = append(points, results.Condition{Variant: a.arm.Name, Damage: damage.Name, Level: level, Repair: repair})
		}
		if damage.TwoSided || a.samples[points[len(points)-1]] == nil {
			continue
		}
		for _, metric := range a.places[points[len(points)-1]].condition.Shape.Metrics {
			if metric.Chance == nil {
				continue
			}
			curve := make([]stats.Sample, len(points))
			for i, point := range points {
				curve[i] = a.samples[point][a.places[point].condition.Shape.Find(metric.Name)]
			}
			interval := stats.ED50(append([]float64{damage.Harmless}, damage.Levels...), curve, *metric.Chance)
			if damage.AlwaysHarms && !keepWithinLevels(&interval, damage) {
				continue
			}
			a.findings.ED50 = append(a.findings.ED50, results.ED50{
				Variant: a.arm.Name, Damage: damage.Name, Repair: repair, Metric: metric.Name, Chance: *metric.Chance, Interval: interval,
			})
		}
	}
}

// keepWithinLevels is for a curve that does not start from health, of which nothing is known before
// its mildest level. It drops a bound that lies there, and reports false if the estimate does.
func keepWithinLevels(ed50 *results.Interval, damage results.Damage) bool {
	isTooMild := func(level *float64) bool {
		return level != nil && math.Abs(*level-damage.Harmless) < math.Abs(damage.Levels[0]-damage.Harmless)
	}
	for _, bound := range []**float64{&ed50.Low, &ed50.High} {
		if isTooMild(*bound) {
			*bound = nil
		}
	}
	return !isTooMild(ed50.Estimate)
}

// addPublished sets a series beside each published figure for the same untreated condition.
func (a *analysis) addPublished(condition *study.Condition, series results.Series, ours results.Interval) {
	kind := results.None
	if condition.Damage != nil {
		kind = condition.Damage.Kind
	}
	for _, figure := range a.arm.Profile.Published {
		same := figure.Damage == kind && figure.Level == series.Level && figure.Metric == series.Metric
		if !same || condition.Repair != nil || a.arm.Confirms != "" || condition.Damage != nil && !condition.Damage.IsPlain() {
			continue
		}
		low, high := stats.CentralRange(series.Values)
		a.findings.Published = append(a.findings.Published, results.Comparison{
			Published: figure, Variant: a.arm.Name, Ours: ours,
			RunLow: low, RunHigh: high, Reproduced: low <= figure.Value && figure.Value <= high,
		})
	}
}
