package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
)

// MostPictured is the number of subjects that get a Fit.
const MostPictured = 24

// Options are what the user knows beyond the table. Zero stands for not stated.
type Options struct {
	Variant, Mechanism string
	// Noise is the standard deviation of the error in measuring a score.
	Noise float64
	// Threshold is the error that counts as failure.
	Threshold float64
	// StepsPerUnit is the number of the model's steps in one unit of the observed times.
	StepsPerUnit float64
}

// Calibrator gathers the rows of a study's results that bear on some observations.
type Calibrator struct {
	name         string
	variant      *study.Variant
	observations *Observations
	options      Options
	lambdas      map[string]float64
	learners     []learners
	runs         []*runs
}

// New prepares to be given the study's series, if NeedsSeries, and traces, if NeedsTraces.
func New(s *study.Study, observations *Observations, options Options) (*Calibrator, error) {
	if observations.InSteps && options.StepsPerUnit != 0 {
		return nil, errors.New("the observations already count steps, so --steps-per-unit does not apply")
	}
	variant, err := chooseVariant(s, options.Variant)
	if err != nil {
		return nil, err
	}
	return &Calibrator{name: s.Name, variant: variant, observations: observations, options: options, lambdas: sensitivitySweep(s, variant)}, nil
}

func (s *Subject) declines() bool { return len(s.Visits) > 0 || s.FailureTime > 0 }
func (s *Subject) learns() bool   { return s.LearningTime > 0 || s.ReferenceTime > 0 }

// NeedsSeries reports whether any subject has a learning time.
func (c *Calibrator) NeedsSeries() bool {
	return slices.ContainsFunc(c.observations.Subjects, (*Subject).learns)
}

// NeedsTraces reports whether any subject has a decline, and the study has one to set beside it.
func (c *Calibrator) NeedsTraces() bool {
	return slices.ContainsFunc(c.observations.Subjects, (*Subject).declines) &&
		slices.ContainsFunc(Mechanisms(), func(kind string) bool { return len(c.entriesOf(kind)) > 0 })
}

// AddSeries keeps the series if it is the healthy learning time at some λ.
func (c *Calibrator) AddSeries(series results.Series) {
	lambda := c.lambdas[series.Variant]
	if lambda == 0 || series.Metric != "epochs" || series.Damage != results.None || series.Repair != results.None {
		return
	}
	epochs := slices.Clone(series.Values)
	for i, censored := range series.Censored {
		if censored {
			epochs[i] = math.Inf(1)
		}
	}
	c.learners = append(c.learners, learners{lambda, epochs})
}

// AddTrace keeps the trace if it follows an untreated network through a mechanism.
func (c *Calibrator) AddTrace(trace results.Trace) {
	if trace.Variant != c.variant.Name || trace.Repair != results.None || trace.Damage == results.None || trace.Replicate >= mostNetworks {
		return
	}
	if i := slices.IndexFunc(c.runs, func(r *runs) bool { return r.entry.Name == trace.Damage && r.level == trace.Level }); i >= 0 {
		c.runs[i].traces[trace.Metric] = append(c.runs[i].traces[trace.Metric], trace)
		return
	}
	for _, kind := range Mechanisms() {
		for _, entry := range c.entriesOf(kind) {
			if entry.Name == trace.Damage {
				c.runs = append(c.runs, &runs{&entry, trace.Level, map[string][]results.Trace{trace.Metric: {trace}}})
			}
		}
	}
}

func (c *Calibrator) stepsPerUnit() float64 {
	if c.observations.InSteps {
		return 1
	}
	return c.options.StepsPerUnit
}

// Calibrate estimates all that it can for each subject, and says why not for the rest.
func (c *Calibrator) Calibrate() *Calibration {
	calibration := &Calibration{Study: c.name, Variant: c.variant.Name, Basis: []string{}, Caveat: Caveat, Score: c.observations.Score, InSteps: c.observations.InSteps}
	subjects := c.observations.Subjects
	var mechanisms []*mechanism
	if slices.ContainsFunc(subjects, (*Subject).declines) {
		var basis []string
		if mechanisms, basis = c.mechanisms(); len(basis) > 0 {
			calibration.Basis = append(basis, c.describeObservations())
		}
	}
	curve, noCurve := c.ratioCurve()
	if noCurve == nil {
		calibration.Basis = append(calibration.Basis, fmt.Sprintf(
			"λ is taken to lie between %.3g and %.3g, where a higher λ learns faster. The subject and the reference person, whose λ is %g, are each one draw from %d networks.",
			math.Exp(curve.logLambdas[0]), math.Exp(last(curve.logLambdas)), c.lambdas[c.variant.Name], len(c.learners[0].epochs)))
	}
	estimates, fits := make([][]Estimate, len(subjects)), make([][]Fit, len(subjects))
	var workers sync.WaitGroup
	for first, stride := 0, runtime.GOMAXPROCS(0); first < stride; first++ {
		workers.Go(func() {
			for i := first; i < len(subjects); i += stride {
				subject := subjects[i]
				if subject.declines() {
					estimates[i], fits[i] = c.explainDecline(subject, mechanisms, i < MostPictured)
				}
				if subject.learns() {
					estimates[i] = append(estimates[i], explainLearning(subject, curve, noCurve))
				}
				if len(estimates[i]) == 0 {
					estimates[i] = []Estimate{newEstimate(Mechanism, "", span{}, errNoObservation)}
				}
				for j := range estimates[i] {
					estimates[i][j].Subject = subject.Name
				}
			}
		})
	}
	workers.Wait()
	calibration.Estimates, calibration.Fits = slices.Concat(estimates...), slices.Concat(fits...)
	return calibration
}

func (c *Calibrator) describeObservations() string {
	noise := "Scores are taken as exact."
	if c.options.Noise > 0 {
		noise = fmt.Sprintf("Scores are measured with a standard deviation of %g.", c.options.Noise)
	}
	return noise + " Times count from the start of the damage, and time remaining from the last visit. A steady rate is optimistic if the disease worsens."
}

func (c *Calibrator) ratioCurve() (*ratioCurve, error) {
	slices.SortFunc(c.learners, func(a, b learners) int { return cmp.Compare(a.lambda, b.lambda) })
	reference := slices.IndexFunc(c.learners, func(l learners) bool { return l.lambda == c.lambdas[c.variant.Name] })
	if len(c.learners) < 2 || reference < 0 {
		return nil, errors.New("the study has no learning times at several λ; with a feedforward model, add sweep: {model.sensitivity: [0.5, 0.7, 1, 1.4, 2]}")
	}
	if count := len(c.learners[reference].epochs); count < fewestNetworks {
		return nil, tooFewReplicates(count)
	}
	return newRatioCurve(c.learners, reference)
}

func explainLearning(subject *Subject, curve *ratioCurve, refusal error) Estimate {
	var lambda span
	if subject.LearningTime == 0 || subject.ReferenceTime == 0 {
		refusal = errOneTime
	} else if refusal == nil {
		lambda, refusal = curve.lambda(subject.LearningTime / subject.ReferenceTime)
	}
	return newEstimate(Lambda, "", lambda, refusal)
}

func (c *Calibrator) explainDecline(subject *Subject, mechanisms []*mechanism, pictured bool) (estimates []Estimate, pictures []Fit) {
	h := history{failure: subject.FailureTime}
	for _, visit := range subject.Visits {
		h.visits = append(h.visits, Visit{visit.Time, asError(c.observations.Score, visit.Score)})
	}
	var fits []*fitted
	for _, m := range mechanisms {
		f := m.fit(h, c.stepsPerUnit())
		if estimates = append(estimates, f.estimates...); m.unusable == nil {
			fits = append(fits, f)
		}
		if pictured && f.courses != nil && len(h.visits) > 0 {
			pictures = append(pictures, f.picture(subject, c.observations.Score))
		}
	}
	if len(fits) > 1 {
		estimates = append(estimates, compareMechanisms(h, fits))
	}
	return estimates, pictures
}
