package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/study"
)

// rank orders the variants of a sweep, and judges the winner on any fresh replicates.
func rank(plan *study.Plan, load Loader) (*results.Ranking, error) {
	metric := plan.Arms[0].Profile.Metrics[plan.Arms[0].Profile.Headline()]
	ranking := &results.Ranking{
		Metric: metric.Name, HealthyAbove: plan.Rank.HealthyAbove,
		Methods: fmt.Sprintf("Variants were ranked by the share of replicates whose undamaged %s was above %g, then by its mean over the untreated damage curves, then by the best repair's mean gain. The first two were run again with another seed.",
			metric.Name, plan.Rank.HealthyAbove),
	}
	for _, arm := range plan.Arms {
		if arm.Baseline {
			continue
		}
		standing, err := standingOf(arm, plan.Rank.HealthyAbove, load)
		if err != nil {
			return nil, err
		}
		if arm.Confirms == "" {
			ranking.Standings = append(ranking.Standings, standing)
		} else {
			standing.Variant = arm.Confirms
			ranking.Fresh = append(ranking.Fresh, standing)
		}
	}
	slices.SortStableFunc(ranking.Standings, betterFirst)
	ranking.Confirmed = len(ranking.Fresh) == 2 && betterFirst(ranking.Fresh[0], ranking.Fresh[1]) <= 0
	return ranking, nil
}

func betterFirst(a, b results.Standing) int {
	higher := func(x, y results.Interval) int {
		lowest := new(math.Inf(-1))
		return cmp.Compare(*cmp.Or(y.Estimate, lowest), *cmp.Or(x.Estimate, lowest))
	}
	return cmp.Or(higher(a.Healthy, b.Healthy), higher(a.Area, b.Area), higher(a.Recovery, b.Recovery))
}

// average is a weighted mean of conditions, kept for each replicate.
type average struct {
	sums   []float64
	weight float64
}

func (a *average) add(values []float64, weight float64) {
	if a.sums == nil {
		a.sums = make([]float64, len(values))
	}
	for i, value := range values {
		a.sums[i] += float64(weight * value)
	}
}

// means is nil if nothing was added.
func (a *average) means() (means []float64) {
	for i := 0; a.weight != 0 && i < len(a.sums); i++ {
		means = append(means, a.sums[i]/a.weight)
	}
	return means
}

func (a *average) interval(resampler *stats.Resampler, metric results.Metric) results.Interval {
	if a.weight == 0 {
		return results.Interval{}
	}
	return intervalOf(resampler.Samples([][]float64{a.means()})[0], metric)
}

// damageCurves sums up an arm's headline metric: when healthy, over its damage, and as each repair raises it.
type damageCurves struct {
	healthy []float64
	area    average
	gains   map[string]*average
}

func curvesOf(arm *study.Arm, load Loader) (damageCurves, error) {
	var area average
	var healthy, untreated []float64
	var previous *study.Condition
	gains := make(map[string]*average)
	for i := range arm.Conditions {
		condition := &arm.Conditions[i]
		if condition.Damage == nil && condition.Repair != nil {
			continue
		}
		values, err := loadHeadline(arm, condition, load)
		switch {
		case err != nil:
			return damageCurves{}, err
		case values == nil:
		case condition.Damage == nil:
			healthy = values
		case condition.Repair != nil:
			gain := cmp.Or(gains[condition.Repair.Name], &average{})
			gain.add(values, 1)
			gain.add(untreated, -1)
			gain.weight++
			gains[condition.Repair.Name] = gain
		default:
			// Each entry's curve counts once, by the trapezoid rule from its harmless level.
			if curve := condition.Damage.Describe(); !curve.TwoSided && curve.Levels[len(curve.Levels)-1] != curve.Harmless {
				from, before := curve.Harmless, healthy
				if previous != nil && previous.Damage == condition.Damage {
					from, before = previous.Level, untreated
				}
				width := (condition.Level - from) / (curve.Levels[len(curve.Levels)-1] - curve.Harmless)
				area.add(before, width/2)
				area.add(values, width/2)
				area.weight += width
			}
			previous, untreated = condition, values
		}
	}
	return damageCurves{healthy, area, gains}, nil
}

func standingOf(arm *study.Arm, healthyAbove float64, load Loader) (results.Standing, error) {
	curves, err := curvesOf(arm, load)
	if err != nil {
		return results.Standing{}, err
	}
	healthy, area, gains := curves.healthy, curves.area, curves.gains
	isHealthy := make([]float64, len(healthy))
	for i, value := range healthy {
		if value > healthyAbove {
			isHealthy[i] = 1
		}
	}
	resampler := stats.NewResampler(arm.Seed, arm.Replicates)
	standing := results.Standing{
		Variant: arm.Name, Healthy: resampler.Samples([][]float64{isHealthy})[0].Wilson(),
		Area: area.interval(resampler, arm.Profile.Metrics[arm.Profile.Headline()]),
	}
	for _, entry := range arm.Repair {
		if gain := gains[entry.Name]; gain != nil {
			if recovery := gain.interval(resampler, results.Metric{}); standing.Recovery.Estimate == nil || *recovery.Estimate > *standing.Recovery.Estimate {
				standing.Recovery = recovery
			}
		}
	}
	return standing, nil
}

// loadHeadline returns each replicate's headline metric, or nil if the condition does not report it.
func loadHeadline(arm *study.Arm, condition *study.Condition, load Loader) ([]float64, error) {
	k := condition.Shape.Find(arm.Profile.Metrics[arm.Profile.Headline()].Name)
	if k < 0 {
		return nil, nil
	}
	trials, err := load(arm, condition)
	if err != nil {
		return nil, err
	}
	return trials.Values[k], nil
}
