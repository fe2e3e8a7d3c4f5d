package calibrate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
)

var (
	scrambleEntry = damage.Entry{Kind: Scramble, Name: Scramble, Levels: []float64{0.06}, Steps: 5000, UntilError: 0.4}
	decayEntry    = damage.Entry{Kind: Decay, Name: Decay, Levels: []float64{0.995}, Steps: 5000, UntilError: 0.4}
	ageingEntry   = damage.Entry{Kind: Ageing, Name: Ageing, Levels: []float64{0.002}, Sigma: 0.02, Growth: 0.0001, Onset: 100, Steps: 5000, UntilError: 0.4}
)

// toyErrors follows a toy network, whose error grows as a few weights drift or all of them fade.
// Networks differ in how fragile they are, and in how abruptly they fade.
func toyErrors(draw *rand.Rand, e damage.Entry, level float64) []float64 {
	fragility, drift := math.Exp(0.15*draw.NormFloat64()), make([]float64, 8)
	abruptness := 3 * math.Exp(0.3*draw.NormFloat64())
	errors := []float64{0.005 + 0.005*draw.Float64()}
	for step := 1; step <= e.Steps && (e.UntilError == 0 || last(errors) <= e.UntilError); step++ {
		sigma, harm := level, 0.0
		if e.Kind == Ageing {
			sigma = e.Sigma + e.Growth*float64(step) + level*float64(max(step-e.Onset, 0))
		}
		for i := range drift {
			drift[i] += sigma * draw.NormFloat64()
			harm += drift[i] * drift[i] / float64(len(drift))
		}
		if e.Kind == Decay {
			harm = math.Pow(-float64(step)*math.Log(level), abruptness)
		}
		errors = append(errors, 0.5-(0.5-errors[0])*math.Exp(-fragility*harm))
	}
	return errors
}

func toyStudy(entries ...damage.Entry) *study.Study {
	return &study.Study{Name: "toy", Variants: []*study.Variant{{Role: study.Role{Name: "main"}, Settings: study.Settings{Damage: entries}}}}
}

// toyCalibration simulates the entries, and calibrates subjects whose visits are errors at steps.
func toyCalibration(t testing.TB, replicates int, entries []damage.Entry, observations *Observations, options Options) *Calibrator {
	t.Helper()
	c, err := New(toyStudy(entries...), observations, options)
	if err != nil {
		t.Fatal(err)
	}
	draw := rand.New(rand.NewPCG(1, 1))
	for _, e := range entries {
		for _, level := range e.Levels {
			for replicate := range replicates {
				trace := results.Trace{Replicate: replicate, Metric: errorMetric, Values: toyErrors(draw, e, level)}
				trace.Condition = results.Condition{Variant: "main", Damage: e.Name, Level: level, Repair: results.None}
				for step := range trace.Values {
					trace.Steps = append(trace.Steps, step)
				}
				c.AddTrace(trace)
			}
		}
	}
	return c
}

func inSteps(subjects ...*Subject) *Observations {
	return &Observations{Score: errorMetric, InSteps: true, Subjects: subjects}
}

// toyCohort visits fresh networks up to a step, and returns the time that each survivor has left.
func toyCohort(count int, e damage.Entry, level float64, until, visits int, noise float64) (*Observations, map[string]float64) {
	cohort, left, draw := inSteps(), map[string]float64{}, rand.New(rand.NewPCG(2, 2))
	for i := range count {
		subject, errors := &Subject{Name: fmt.Sprint(i)}, toyErrors(draw, e, level)
		for visit := 1; visit <= visits && visit*until/visits < len(errors)-1; visit++ {
			step := visit * until / visits
			subject.Visits = append(subject.Visits, Visit{float64(step), max(errors[step]+noise*draw.NormFloat64(), 0)})
		}
		if failure := len(errors) - 1; failure <= until {
			subject.FailureTime = float64(failure)
		} else {
			left[subject.Name] = float64(failure - until)
		}
		cohort.Subjects = append(cohort.Subjects, subject)
	}
	return cohort, left
}
