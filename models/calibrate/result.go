// Package calibrate inverts a finished study: from a subject's observations it estimates the
// damage that would give them, and how long the subject's networks would last.
//
// Every interval takes its spread from the study's own replicates, so it assumes no shape for
// the decline or for its variation. docs/calibrate.md derives the methods.
package calibrate

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
)

// Caveat goes wherever estimates are shown to people.
const Caveat = "These are parameters of a research model that has not been validated on patients. They are not a diagnosis or a medical prognosis."

// The mechanisms, named as the kinds of damage.
const (
	Scramble = damage.Scramble
	Decay    = damage.Decay
	Ageing   = damage.Ageing
)

// Mechanisms lists the kinds of damage that a decline can be fitted to.
func Mechanisms() []string { return []string{Scramble, Decay, Ageing} }

// The quantities that are estimated.
const (
	Lambda        = "lambda"
	Sigma         = "sigma"
	DecayFactor   = "D"
	ScrambleRate  = "sigma_squared_per_time"
	DecayRate     = "minus_ln_D_per_time"
	Onset         = "onset"
	TimeRemaining = "time_remaining"
	Mechanism     = "mechanism"
)

// Calibration is what a study makes of a table of observations.
type Calibration struct {
	Study   string `json:"study"`
	Variant string `json:"variant"`
	// Basis says, in sentences, which simulations and assumptions the estimates rest on.
	Basis     []string   `json:"basis"`
	Caveat    string     `json:"caveat"`
	Estimates []Estimate `json:"estimates"`
	// Score is the observed column. Fits covers the first subjects whose decline was fitted.
	Score string `json:"-"`
	Fits  []Fit  `json:"-"`
	// InSteps means that times count the model's steps, rather than the observations' own unit.
	InSteps bool `json:"-"`
}

// Estimate is one quantity of one subject, or the reason why there is none. A nil bound beside
// an estimate lies beyond what was simulated.
type Estimate struct {
	Subject  string `json:"subject"`
	Quantity string `json:"quantity"`
	// Assuming is the mechanism under which the estimate holds.
	Assuming string `json:"assuming,omitempty"`
	results.Interval
	// Finding stands in for the interval of the quantity Mechanism.
	Finding string `json:"finding,omitempty"`
	Note    string `json:"note,omitempty"`
	Refused string `json:"refused,omitempty"`
}

// Spell writes the estimate and its bounds for people. D keeps enough digits to differ from 1.
func (e Estimate) Spell() (estimate, bounds string) {
	if e.Estimate == nil {
		return cmp.Or(e.Finding, "refused"), ""
	}
	spell := func(value *float64) string {
		if value == nil {
			return "open"
		}
		size := *value
		if e.Quantity == DecayFactor {
			size = 1 - size
		}
		decimals := 0
		if size > 0 {
			decimals = max(2-int(math.Floor(math.Log10(size))), 0)
		}
		return strconv.FormatFloat(*value, 'f', decimals, 64)
	}
	return spell(e.Estimate), spell(e.Low) + " to " + spell(e.High)
}

// Remarks lists the distinct notes and reasons for refusal, and gives each estimate's number in
// that list, or 0. A cohort repeats a few of them many times.
func (c *Calibration) Remarks() (remarks []string, numbers []int) {
	for _, e := range c.Estimates {
		remark := cmp.Or(e.Refused, e.Note)
		if remark != "" && !slices.Contains(remarks, remark) {
			remarks = append(remarks, remark)
		}
		numbers = append(numbers, slices.Index(remarks, remark)+1)
	}
	return remarks, numbers
}

// Fit sets a subject's visits beside the simulated courses that pass through the last of them.
// Scores are on the scale of the observed column.
type Fit struct {
	Subject, Assuming string
	Visits            []Visit
	Band              []BandPoint
	// Threshold is the score that counts as failure, if failure is defined on this score.
	Threshold *float64
}

// BandPoint is the median and the central 95% of the fitted courses at one time.
type BandPoint struct{ Time, Median, Low, High float64 }

// tail is the chance that an interval misses on one side.
const tail = 0.025

// fewestNetworks is the least that can put a network in each tail.
const fewestNetworks = 40

// span is an estimate with its bounds. One that lies beyond what was simulated is infinite.
type span struct{ estimate, low, high float64 }

// spanOf sorts the draws, and returns their median and central 95%.
func spanOf(draws []float64) span {
	slices.Sort(draws)
	low, high := stats.CentralRange(draws)
	return span{draws[len(draws)/2], low, high}
}

// through maps a span by a function that only rises or only falls.
func (s span) through(f func(float64) float64) span {
	return span{f(s.estimate), min(f(s.low), f(s.high)), max(f(s.low), f(s.high))}
}

func (s span) interval() results.Interval {
	finite := func(value float64) *float64 {
		if math.IsInf(value, 0) {
			return nil
		}
		return &value
	}
	return results.Interval{Estimate: finite(s.estimate), Low: finite(s.low), High: finite(s.high)}
}

// bisect returns where a condition that fails at low and holds at high begins to hold.
func bisect(low, high float64, halvings int, holds func(float64) bool) float64 {
	for range halvings {
		if middle := (low + high) / 2; holds(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return (low + high) / 2
}

func newEstimate(quantity, assuming string, s span, refusal error) Estimate {
	if refusal != nil {
		return Estimate{Quantity: quantity, Assuming: assuming, Refused: refusal.Error()}
	}
	e := Estimate{Quantity: quantity, Assuming: assuming, Interval: s.interval()}
	if e.Low == nil || e.High == nil {
		e.Note = "the interval is open where it runs past what the study can calibrate"
	}
	return e
}
