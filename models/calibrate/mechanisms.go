package calibrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
)

// entriesToAdd completes "add … to its damage".
var entriesToAdd = map[string]string{
	Scramble: "{kind: scramble, levels: [0.05], until_error: 0.5}",
	Decay:    "{kind: decay, levels: [0.995], until_error: 0.25}",
	Ageing:   "{kind: ageing, sigma: 0.02, growth: 0.0002, onset: 100, levels: [0.002], until_error: 0.5}",
}

// entriesOf lists the entries that run one kind of damage, and no other, over time.
func (c *Calibrator) entriesOf(kind string) []damage.Entry {
	return slices.DeleteFunc(slices.Clone(c.variant.Damage), func(e damage.Entry) bool {
		return e.Kind != kind || !e.IsTimed() || len(e.With) > 0
	})
}

// mechanisms prepares those that were asked for, or else all that the study has.
func (c *Calibrator) mechanisms() (prepared []*mechanism, basis []string) {
	names := slices.DeleteFunc(Mechanisms(), func(name string) bool { return len(c.entriesOf(name)) == 0 })
	if c.options.Mechanism != "" {
		names = []string{c.options.Mechanism}
	} else if len(names) == 0 {
		names = []string{Scramble, Decay}
	}
	for _, name := range names {
		m := &mechanism{name: name}
		sentence, err := c.prepare(m)
		if m.unusable = err; err == nil {
			basis = append(basis, sentence)
		}
		prepared = append(prepared, m)
	}
	return prepared, basis
}

// prepare gives the mechanism its library, and returns a sentence on where that came from.
func (c *Calibrator) prepare(m *mechanism) (string, error) {
	entries := c.entriesOf(m.name)
	if len(entries) == 0 {
		return "", fmt.Errorf("the study has no %s over time; add %s to its damage", m.name, entriesToAdd[m.name])
	}
	threshold, failure := c.options.Threshold, "no threshold of failure is set"
	for _, entry := range entries {
		threshold = cmp.Or(threshold, entry.UntilError)
	}
	if threshold == 0 {
		threshold, m.noFailure = math.Inf(1), errNoThreshold
	} else {
		failure = fmt.Sprintf("failure is an error above %g", threshold)
	}
	best, err := c.bestRuns(m.name, threshold)
	if err != nil {
		return "", err
	}
	observed := cmp.Or(c.observations.Score, errorMetric)
	metric := best.metricFor(observed)
	if metric == "" {
		return "", fmt.Errorf("the study's networks have no %s; give the observations as %s", observed, best.metricFor(errorMetric))
	}
	paths := best.paths(metric, threshold)
	if len(paths) < fewestNetworks {
		return "", tooFewReplicates(len(paths))
	}
	if metric != best.metricFor(errorMetric) {
		threshold = math.Inf(1)
	}
	m.library = newLibrary(paths, threshold, ceilingOf(best, metric, paths), c.options.Noise)
	sentence := fmt.Sprintf("For %s, the %s of %d networks under %s at level %g is re-timed by dose; %s.", m.name, metric, len(paths), best.entry.Name, best.level, failure)
	if m.name != Ageing {
		return sentence, nil
	}
	if c.stepsPerUnit() == 0 {
		return "", errAgeingStep
	}
	m.ageing = ageingSchedule(entries[0].Sigma, entries[0].Growth, c.stepsPerUnit())
	return sentence + fmt.Sprintf(" Before onset, σ at step t is %g + %g·t.", entries[0].Sigma, entries[0].Growth), nil
}

func tooFewReplicates(count int) error {
	return fmt.Errorf("too few replicates: %d networks start healthy, and a 95%% interval takes %d; set replicates: 400", count, fewestNetworks)
}

// bestRuns chooses one condition: the levels of a replicate share their draws, so more add little.
// Scrambling and ageing differ only in timing, and serve each other.
func (c *Calibrator) bestRuns(mechanism string, threshold float64) (*runs, error) {
	var candidates []*runs
	furthest := 0.0
	for _, r := range c.runs {
		dose, stopsEarly := r.doseAt(float64(r.entry.Steps)), r.entry.UntilError > 0 && r.entry.UntilError < threshold
		if (r.entry.Kind == Decay) == (mechanism == Decay) && dose > 0 && !math.IsInf(dose, 1) && !stopsEarly && r.metricFor(errorMetric) != "" {
			candidates, furthest = append(candidates, r), max(furthest, r.finalError())
		}
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("no run of %s was followed as far as the threshold; raise until_error, or lower --threshold", mechanism)
	}
	if math.IsInf(threshold, 1) {
		threshold = 0.8 * furthest // most of the decline, short of its plateau
	}
	return slices.MaxFunc(candidates, func(a, b *runs) int {
		shareA, samplesA := a.worth(threshold)
		shareB, samplesB := b.worth(threshold)
		return cmp.Or(cmp.Compare(shareA, shareB), cmp.Compare(samplesA, samplesB))
	}), nil
}

// ceilingOf returns the score at which runs were stopped, which for another metric than the one
// that stopped them is the median.
func ceilingOf(r *runs, metric string, paths []path) float64 {
	var finals []float64
	for _, p := range paths {
		if p.stopped {
			finals = append(finals, last(p.scores))
		}
	}
	switch {
	case len(finals) == 0:
		return 1
	case metric == r.metricFor(errorMetric):
		return r.entry.UntilError
	}
	return spanOf(finals).estimate
}
