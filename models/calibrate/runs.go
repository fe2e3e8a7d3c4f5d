package calibrate

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/results"
)

// mostNetworks bounds the work for each subject. More would move a bound by about 1% of its width.
const mostNetworks = 1000

// runs is the traces of one untreated condition, by metric and then replicate.
type runs struct {
	entry  *damage.Entry
	level  float64
	traces map[string][]results.Trace
}

// doseAt returns the dose after a number of steps.
func (r *runs) doseAt(step float64) float64 {
	switch e := r.entry; e.Kind {
	case Decay:
		return -step * math.Log(r.level)
	case Ageing:
		s := ageingSchedule(e.Sigma, e.Growth, 1)
		s.onset, s.slope = float64(e.Onset)-0.5, r.level
		return s.dose(step)
	default:
		return step * r.level * r.level
	}
}

// metricFor returns the traced metric that stands for an observed one, or "".
func (r *runs) metricFor(observed string) string {
	standIns := map[string][]string{errorMetric: {"response", "accuracy"}, "accuracy": {"response"}, "response": {"accuracy"}}
	for _, metric := range append([]string{observed}, standIns[observed]...) {
		if len(r.traces[metric]) > 0 {
			return metric
		}
	}
	return ""
}

// passing returns the first sample at which a trace's error is above a threshold, or -1.
func passing(trace results.Trace, threshold float64) int {
	const rounding = 1e-12 // 1 − 0.7 does not pass 0.3
	return slices.IndexFunc(trace.Values, func(value float64) bool { return asError(trace.Metric, value) > threshold+rounding })
}

// worth rates the runs as a library: above all by the share of them that reach the error, and
// then by how finely they sample the way there.
func (r *runs) worth(reaching float64) (share, samples float64) {
	traces := r.traces[r.metricFor(errorMetric)]
	count := 0
	for _, trace := range traces {
		if at := passing(trace, reaching); at >= 0 {
			count++
			samples += float64(at) / float64(len(traces))
		}
	}
	return min(float64(count)/float64(len(traces)), 1-tail), samples
}

// finalError returns the median error at the end of the runs.
func (r *runs) finalError() float64 {
	var finals []float64
	for _, trace := range r.traces[r.metricFor(errorMetric)] {
		finals = append(finals, asError(trace.Metric, last(trace.Values)))
	}
	return spanOf(finals).estimate
}

// paths re-times the traces of a metric by dose. It leaves out networks that had failed before any
// damage, as no subject had.
func (r *runs) paths(metric string, threshold float64) []path {
	var paths []path
	judged := r.traces[r.metricFor(errorMetric)]
	for i, trace := range r.traces[metric][:min(len(judged), len(r.traces[metric]))] {
		failed := passing(judged[i], threshold)
		if failed == 0 || len(trace.Steps) < 2 {
			continue
		}
		p := path{failure: r.failureDose(judged[i], failed, threshold)}
		p.stopped = r.entry.UntilError > 0 && passing(judged[i], r.entry.UntilError) >= 0
		for j, step := range trace.Steps {
			p.doses, p.scores = append(p.doses, r.doseAt(float64(step))), append(p.scores, asError(metric, trace.Values[j]))
		}
		if p.doses[1] > 0 {
			paths = append(paths, p)
		}
	}
	return paths
}

func (r *runs) failureDose(trace results.Trace, failed int, threshold float64) float64 {
	if failed < 0 {
		return math.Inf(1)
	}
	step := float64(trace.Steps[failed])
	if threshold == r.entry.UntilError {
		return r.doseAt(step - 0.5) // it was checked at every step, and failed during this one
	}
	before, after := asError(trace.Metric, trace.Values[failed-1]), asError(trace.Metric, trace.Values[failed])
	return r.doseAt(step - (step-float64(trace.Steps[failed-1]))*(after-threshold)/(after-before))
}
