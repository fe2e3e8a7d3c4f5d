// Package analysis turns a study's trials into its findings.
package analysis

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/study"
)

// Revision enters the keys of tables and reports. Raise it whenever findings change.
const Revision = 1

// Trials is what one condition gave.
type Trials struct {
	// Values holds each metric's value in every replicate.
	Values  [][]float64
	Exhibit []results.Recall
}

// Loader returns the trials of one condition.
type Loader func(*study.Arm, *study.Condition) (Trials, error)

// Analyse passes every series to emit, in the order of the trials table, and returns the
// findings. It holds only a few conditions at a time.
func Analyse(plan *study.Plan, load Loader, emit func(results.Series) error) (*results.Findings, error) {
	a := &analysis{load: load, emit: emit, digest: results.NewDigest(), first: plan.Arms[0], firstConditions: map[results.Condition]*study.Condition{}}
	a.findings = &results.Findings{Name: plan.Name, Description: plan.Description, Statistics: describeStatistics(plan)}
	for i := range a.first.Conditions {
		a.firstConditions[a.first.Conditions[i].Names] = &a.first.Conditions[i]
	}
	for _, arm := range plan.Arms {
		if err := a.addArm(arm); err != nil {
			return nil, err
		}
	}
	correct(a.findings.Differences)
	a.findings.Digest = a.digest.String()
	return a.findings, nil
}

type analysis struct {
	load     Loader
	emit     func(results.Series) error
	digest   *results.Digest
	findings *results.Findings

	first           *study.Arm
	firstConditions map[results.Condition]*study.Condition

	// The rest belongs to the arm in hand.
	arm       *study.Arm
	resampler *stats.Resampler
	undamaged map[string][][]float64 // by repair
	untreated [][]float64            // at the level in hand
	samples   map[results.Condition][]stats.Sample
}

func (a *analysis) addArm(arm *study.Arm) error {
	if a.arm == nil || a.arm.Replicates != arm.Replicates || a.arm.Seed != arm.Seed {
		a.resampler = stats.NewResampler(arm.Seed, arm.Replicates)
	}
	a.arm, a.undamaged, a.samples = arm, map[string][][]float64{}, map[results.Condition][]stats.Sample{}
	a.findings.Variants = append(a.findings.Variants, arm.Description)
	for i := range arm.Conditions {
		if err := a.addCondition(&arm.Conditions[i]); err != nil {
			return err
		}
	}
	a.addED50s()
	return nil
}

func (a *analysis) addCondition(condition *study.Condition) error {
	trials, err := a.load(a.arm, condition)
	if err != nil {
		return err
	}
	names, samples := condition.Names, a.resampler.Samples(trials.Values)
	a.samples[names] = samples
	for m, metric := range a.arm.Profile.Metrics {
		series := results.Series{Condition: names, Metric: metric.Name, Values: trials.Values[m]}
		a.digest.Add(series)
		if err := a.emit(series); err != nil {
			return err
		}
		interval := samples[m].Interval()
		if metric.Binary {
			interval = samples[m].Wilson()
		}
		a.findings.Summary = append(a.findings.Summary, results.Summary{Condition: names, Metric: metric.Name, N: samples[m].N, Interval: interval})
		a.addPublished(condition, series, interval)
	}
	if len(trials.Exhibit) > 0 {
		a.findings.Exhibits = append(a.findings.Exhibits, results.Exhibit{Condition: names, Recalls: trials.Exhibit})
	}
	return a.addDifferences(condition, trials.Values)
}

func (a *analysis) addED50s() {
	repairs := []string{results.None}
	for _, treatment := range a.arm.Repair {
		repairs = append(repairs, treatment.Name)
	}
	for _, damage := range a.arm.Description.Damage {
		for _, repair := range repairs {
			points := [][]stats.Sample{a.samples[results.Condition{Variant: a.arm.Name, Damage: results.None, Repair: repair}]}
			for _, level := range damage.Levels {
				points = append(points, a.samples[results.Condition{Variant: a.arm.Name, Damage: damage.Name, Level: level, Repair: repair}])
			}
			for m, metric := range a.arm.Profile.Metrics {
				if metric.Chance == nil {
					continue
				}
				curve := make([]stats.Sample, len(points))
				for i, point := range points {
					curve[i] = point[m]
				}
				a.findings.ED50 = append(a.findings.ED50, results.ED50{
					Variant: a.arm.Name, Damage: damage.Name, Repair: repair, Metric: metric.Name, Chance: *metric.Chance,
					Interval: stats.ED50(append([]float64{damage.Harmless}, damage.Levels...), curve, *metric.Chance),
				})
			}
		}
	}
}

// addPublished sets a series beside each published figure for the same untreated condition.
func (a *analysis) addPublished(condition *study.Condition, series results.Series, ours results.Interval) {
	kind := results.None
	if condition.Damage != nil {
		kind = condition.Damage.Kind
	}
	for _, figure := range a.arm.Profile.Published {
		same := figure.Damage == kind && figure.Level == series.Level && figure.Metric == series.Metric
		if !same || condition.Repair != nil || condition.Damage != nil && !condition.Damage.IsPlain() {
			continue
		}
		low, high := stats.CentralRange(series.Values)
		a.findings.Published = append(a.findings.Published, results.Comparison{
			Published: figure, Variant: a.arm.Name, Ours: ours,
			RunLow: low, RunHigh: high, Reproduced: low <= figure.Value && figure.Value <= high,
		})
	}
}

func describeStatistics(plan *study.Plan) string {
	some := func(holds func(*study.Arm) bool) bool { return slices.ContainsFunc(plan.Arms, holds) }
	text := "A replicate is an independently drawn network and lesion. Its patterns, cues, lesions and update orders are the same in every condition, so differences are paired by replicate."
	if some(func(arm *study.Arm) bool { return arm.Replicates == 1 }) {
		text += " A single replicate gives no interval or test."
	}
	if some(func(arm *study.Arm) bool { return arm.Replicates > 1 && arm.Replicates <= stats.MostBootstrapped }) {
		text += fmt.Sprintf(" Intervals are 95%% percentile intervals from %d bootstrap resamples of whole replicates, and p-values come from as many random sign flips.", stats.Resamples)
	}
	if some(func(arm *study.Arm) bool { return arm.Replicates > stats.MostBootstrapped }) {
		text += fmt.Sprintf(" With more than %d replicates, intervals are 95%% t intervals and the sign-flip test uses its normal limit.", stats.MostBootstrapped)
	}
	if some(func(arm *study.Arm) bool {
		return slices.ContainsFunc(arm.Profile.Metrics, func(metric results.Metric) bool { return metric.Binary })
	}) {
		text += " Metrics with one yes-or-no outcome in each replicate have Wilson intervals."
	}
	return text + " Holm's correction runs over the differences that share a variant, a metric and a kind of control." +
		" ED50 is the level at which the mean first falls half-way from its undamaged value to chance, interpolated linearly and bootstrapped, and never extrapolated."
}
