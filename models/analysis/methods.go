package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/study"
)

// describeStatistics mentions only the methods that the plan calls for.
func describeStatistics(plan *study.Plan) string {
	sentences := []string{"A replicate is an independently drawn network and lesion. Its random draws are the same in every condition, so differences are paired by replicate."}
	addIfAny := func(holds func(*study.Arm, results.Metric) bool, format string, arguments ...any) {
		if slices.ContainsFunc(plan.Arms, func(arm *study.Arm) bool {
			return slices.ContainsFunc(arm.Description.Metrics, func(metric results.Metric) bool { return holds(arm, metric) })
		}) {
			sentences = append(sentences, fmt.Sprintf(format, arguments...))
		}
	}
	addIfAny(func(arm *study.Arm, m results.Metric) bool { return !m.OverUnits && arm.Replicates == 1 },
		"A single replicate gives no interval or test over replicates.")
	addIfAny(func(arm *study.Arm, m results.Metric) bool {
		return !m.OverUnits && arm.Replicates > 1 && arm.Replicates <= stats.MostBootstrapped
	}, "Intervals are 95%% percentile intervals from %d bootstrap resamples of whole replicates, widened by Student's t for small samples, and p-values come from as many random sign flips.", stats.Resamples)
	addIfAny(func(arm *study.Arm, m results.Metric) bool {
		return !m.OverUnits && arm.Replicates > stats.MostBootstrapped
	},
		"With more than %d replicates, intervals are 95%% t intervals and the sign-flip test uses its normal limit.", stats.MostBootstrapped)
	addIfAny(func(_ *study.Arm, m results.Metric) bool { return m.OverUnits },
		"Replicates classify the same cases, so the intervals and p-values of classification scores also resample the cases, or their groups: %d times, with the effect measured on up to %d replicates.", stats.Resamples, rescoredReplicates)
	addIfAny(func(_ *study.Arm, m results.Metric) bool { return m.OverUnits },
		"Resampling keeps the fitted models, so it leaves out how they would vary with other training cases. A permutation test refits them under shuffled labels; it sets the mean score against the single scores of all replicates' shuffles, which is conservative.")
	addIfAny(func(_ *study.Arm, m results.Metric) bool { return m.Binary },
		"Metrics with one yes-or-no outcome in each replicate have Wilson intervals.")
	addIfAny(func(_ *study.Arm, m results.Metric) bool { return m.Time },
		"Times are Kaplan–Meier medians, bounded by Greenwood log-log bands; no censored run is dropped, and differences are of mean times cut off at the limit.")
	sentences = append(sentences, "Holm's correction runs over the differences that share a variant, a metric and a kind of control.")
	addIfAny(func(arm *study.Arm, m results.Metric) bool {
		return m.Chance != nil && slices.ContainsFunc(arm.Description.Damage, func(d results.Damage) bool { return d.UntilError == 0 })
	}, "ED50 is the level at which the mean first falls half-way from its undamaged value to chance, interpolated linearly and bootstrapped, and never extrapolated.")
	return strings.Join(sentences, " ")
}
