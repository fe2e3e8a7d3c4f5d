package analysis

import (
	"math"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/trial"
)

// measured is a condition's trials, with a sample and any censoring for each metric.
type measured struct {
	place
	trial.Trials
	censored [][]bool
	samples  []stats.Sample
}

// measure returns a condition of the arm in hand or of one paired with it, or nil if none has these names.
func (a *analysis) measure(names results.Condition) (*measured, error) {
	at, exists := a.places[names]
	if held := a.held[names]; held != nil || !exists || !paired(at.arm, a.arm) {
		return held, nil
	}
	trials, err := a.load(at.arm, at.condition)
	if err != nil {
		return nil, err
	}
	m := &measured{place: at, Trials: trials, censored: make([][]bool, len(trials.Values))}
	for k, metric := range at.condition.Shape.Metrics {
		if metric.Time {
			m.censored[k] = make([]bool, len(m.Values[k]))
			for replicate, value := range m.Values[k] {
				m.Values[k][replicate], m.censored[k][replicate] = math.Abs(value), value < 0
			}
		}
	}
	m.samples = a.resampler.Samples(m.Values)
	// One lesion says nothing of how lesions vary, however many cases it is scored on.
	if at.condition.Shape.Predictions > 0 && (at.condition.Damage == nil || at.arm.Replicates > 1) {
		m.resampleUnits()
	}
	a.held[names] = m
	return m, nil
}

// rescoredReplicates is how many replicates show the effect of resampling units. They share their
// cases, so more would change the interval little and cost in proportion. A large cohort uses as
// many as make up rescoredUnits, which if anything widens its intervals.
const rescoredReplicates, rescoredUnits = 10, 20_000

func (m *measured) rescored() int {
	return min(len(m.Details), rescoredReplicates, 1+rescoredUnits/m.arm.Profile.Cohort.Units())
}

func (m *measured) resampleUnits() {
	profile, shape := &m.arm.Profile, &m.condition.Shape
	var rescorers []stats.Rescorer
	for _, detail := range m.Details[:m.rescored()] {
		rescorers = append(rescorers, profile.Cohort.Rescorer(shape.PredictionsOf(detail)))
	}
	for column, shifts := range stats.ResampleUnits(m.arm.Seed, profile.Cohort.Units(), len(profile.Metrics), rescorers) {
		if metric := profile.Metrics[column]; metric.OverUnits {
			k := shape.Find(metric.Name)
			m.samples[k] = m.samples[k].OverUnits(shifts, metric.Rate || metric.Bounded)
		}
	}
}
