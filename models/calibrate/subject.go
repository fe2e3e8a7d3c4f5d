package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// misfit is the p-value at which a mechanism is said not to give the observed shape.
const misfit = 0.01

// mechanism is a kind of damage with its simulations, or the reason why they cannot be used.
type mechanism struct {
	name string
	*library
	unusable error
	// noFailure is why failure times mean nothing here, if they do not.
	noFailure error
	// ageing is the schedule without disease.
	ageing schedule
}

// history is a subject's decline, with scores as errors.
type history struct {
	visits  []Visit
	failure float64
}

// fitted is what one mechanism makes of a history.
type fitted struct {
	*mechanism
	estimates []Estimate
	// courses lead to where the subject was at the time now. The visits before it are earlier.
	courses []course
	now     float64
	earlier []Visit
	failed  bool
	left    span
	// shapeP is 0 if the shape could not be tested.
	shapeP float64
}

func (m *mechanism) fit(h history, stepsPerUnit float64) *fitted {
	f := &fitted{mechanism: m}
	refusal := m.unusable
	if h.failure > 0 {
		refusal = cmp.Or(refusal, m.noFailure)
	} else if refusal == nil && m.staysAtBaseline(h.visits) {
		refusal = errNoDecline
	}
	switch {
	case refusal != nil:
		quantity := map[string]string{Scramble: Sigma, Decay: DecayFactor, Ageing: Onset}[m.name]
		f.add(quantity, span{}, refusal)
	case m.name == Ageing:
		refusal = f.fitOnset(h)
	default:
		f.fitRate(h, stepsPerUnit)
		var states []state
		if states, refusal = f.locate(h); refusal == nil {
			f.courses = steadyCourses(states, f.now)
		}
	}
	if f.failed {
		refusal = errFailed
	}
	if refusal = cmp.Or(refusal, m.noFailure); refusal == nil {
		f.left, refusal = m.remaining(f.courses, f.now, stepsPerUnit)
	}
	if h.failure == 0 {
		f.add(TimeRemaining, f.left, refusal)
	}
	f.testShape()
	return f
}

func (f *fitted) add(quantity string, s span, refusal error) {
	f.estimates = append(f.estimates, newEstimate(quantity, f.name, s, refusal))
}

func (f *fitted) fitRate(h history, stepsPerUnit float64) {
	var rate span
	var refusal error
	if h.failure > 0 {
		rate, refusal = f.rateFromFailure(h.failure, stepsPerUnit)
	} else {
		rate, refusal = f.rateFromDecline(h.visits)
	}
	perTime, perStep, level := ScrambleRate, Sigma, math.Sqrt
	if f.name == Decay {
		perTime, perStep, level = DecayRate, DecayFactor, func(dose float64) float64 { return math.Exp(-dose) }
	}
	if stepsPerUnit == 0 {
		f.add(perTime, rate, refusal)
		refusal = cmp.Or(refusal, errUnknownStep)
	}
	f.add(perStep, rate.through(func(rate float64) float64 { return level(rate / stepsPerUnit) }), refusal)
}

// locate finds the subject's last known state among the networks: its failure, or else its last
// visit before any that the simulations do not follow.
func (f *fitted) locate(h history) ([]state, error) {
	known := h.visits
	if past := slices.IndexFunc(known, func(v Visit) bool {
		return v.Score > f.threshold || v.Score >= f.ceiling || h.failure > 0 && v.Time >= h.failure
	}); past >= 0 {
		known, f.failed = known[:past], known[past].Score >= f.threshold
		if h.failure == 0 && (past == 0 || !f.failed) {
			return nil, errBeyond
		}
	}
	if h.failure > 0 {
		f.now, f.earlier = h.failure, known
		return f.failing()
	}
	f.now, f.earlier = last(known).Time, known[:len(known)-1]
	return f.matching(last(known))
}

// fitOnset returns why there are no courses, if there are none.
func (f *fitted) fitOnset(h history) error {
	states, refusal := f.locate(h)
	diseased := slices.DeleteFunc(slices.Clone(states), func(s state) bool { return s.dose <= f.ageing.dose(f.now) })
	switch {
	case len(afterStart(f.earlier))+1 < fewestOnsetVisits:
		refusal = errFewVisits
	case refusal == nil && float64(len(diseased)) < (1-tail)*float64(len(states)):
		refusal = errNormalAgeing
	}
	if refusal != nil {
		f.add(Onset, span{}, refusal)
		return refusal
	}
	f.courses = f.diseasedCourses(f.ageing, diseased, f.earlier, f.now)
	onset, refusal := onsetOf(f.courses, f.now)
	f.add(Onset, onset, refusal)
	if errors.Is(refusal, errNoOnsetFits) {
		f.courses = nil
		return refusal
	}
	return nil
}

func (f *fitted) testShape() {
	if f.courses == nil || len(afterStart(f.earlier)) == 0 {
		return
	}
	if f.shapeP = f.library.shapeP(f.courses, f.earlier); f.shapeP > misfit {
		return
	}
	for i, e := range f.estimates {
		if e.Refused == "" {
			f.estimates[i].Note = strings.TrimSuffix("doubtful: the visits do not follow this mechanism's shape, or are noisier than --noise says; "+e.Note, "; ")
		}
	}
}

// compareMechanisms names a mechanism only if the shape of the decline rules out all the others.
func compareMechanisms(h history, fits []*fitted) Estimate {
	var open []string
	tested := false
	for _, f := range fits {
		if f.shapeP == 0 || f.shapeP > misfit {
			open, tested = append(open, f.name), f.shapeP > 0
		}
	}
	var refusal error
	switch observations := len(afterStart(h.visits)); {
	case observations == 0 || observations == 1 && h.failure == 0:
		refusal = errOneObservation
	case len(open) == 0:
		refusal = errors.New("none of the study's mechanisms gives a decline of this shape; if the scores are noisy, give --noise")
	case len(open) > 1 || !tested:
		refusal = fmt.Errorf("the visits neither rule out nor single out: %s", strings.Join(open, ", "))
	default:
		return Estimate{Quantity: Mechanism, Finding: open[0], Note: "the shape of the decline rules out the study's other mechanisms, but none that it did not simulate"}
	}
	return newEstimate(Mechanism, "", span{}, refusal)
}

// picture extends the band to the likely end of the time remaining, but keeps the visits legible.
func (f *fitted) picture(subject *Subject, metric string) Fit {
	horizon := max(last(subject.Visits).Time, f.now+min(f.left.high, 2*f.now))
	fit := Fit{Subject: subject.Name, Assuming: f.name, Visits: subject.Visits, Band: f.band(f.courses, f.now, horizon, metric)}
	if !math.IsInf(f.threshold, 1) {
		fit.Threshold = new(asError(metric, f.threshold))
	}
	return fit
}
