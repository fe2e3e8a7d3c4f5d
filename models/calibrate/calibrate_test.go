package calibrate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
)

// coverage returns the share of a quantity's intervals that hold the truth, among at least 300.
func coverage(t *testing.T, c *Calibration, quantity string, truth func(subject string) float64) float64 {
	t.Helper()
	var answered, covered float64
	for _, e := range c.Estimates {
		if e.Quantity == quantity && e.Refused == "" {
			answered++
			if value := truth(e.Subject); *cmp.Or(e.Low, &value) <= value && value <= *cmp.Or(e.High, &value) {
				covered++
			}
		}
	}
	if answered < 300 {
		t.Fatalf("only %g subjects have %s", answered, quantity)
	}
	t.Logf("%s: %.1f%% of %g", quantity, 100*covered/answered, answered)
	return covered / answered
}

func wantNominal(t *testing.T, c *Calibration, quantity string, truth func(subject string) float64) {
	t.Helper()
	if share := coverage(t, c, quantity, truth); share < 0.90 || share > 0.99 {
		t.Errorf("%s is covered in %.1f%% of subjects", quantity, 100*share)
	}
}

func always(value float64) func(string) float64 { return func(string) float64 { return value } }

func TestIntervalsCoverHiddenDamage(t *testing.T) {
	lateOnset, unstopped := ageingEntry, scrambleEntry
	lateOnset.Onset, unstopped.UntilError, unstopped.Steps = 130, 0, 2500
	for name, test := range map[string]struct {
		simulated, hidden damage.Entry
		level             float64
		until, visits     int
		options           Options
		quantity          string
		truth             float64
	}{
		"one visit":         {scrambleEntry, scrambleEntry, 0.09, 90, 1, Options{}, Sigma, 0.09},
		"correlated visits": {scrambleEntry, scrambleEntry, 0.09, 90, 45, Options{}, Sigma, 0.09},
		"failures":          {scrambleEntry, scrambleEntry, 0.09, 5000, 0, Options{}, Sigma, 0.09},
		"unstopped runs":    {unstopped, scrambleEntry, 0.09, 90, 6, Options{Threshold: 0.4}, Sigma, 0.09},
		"decay":             {decayEntry, decayEntry, 0.992, 90, 6, Options{}, DecayFactor, 0.992},
		"noisy decay":       {decayEntry, decayEntry, 0.992, 90, 6, Options{Noise: 0.03}, DecayFactor, 0.992},
		"onset":             {ageingEntry, lateOnset, 0.003, 190, 19, Options{}, Onset, 130},
	} {
		t.Run(name, func(t *testing.T) {
			cohort, left := toyCohort(600, test.hidden, test.level, test.until, test.visits, test.options.Noise)
			c := toyCalibration(t, 600, []damage.Entry{test.simulated}, cohort, test.options).Calibrate()
			wantNominal(t, c, test.quantity, always(test.truth))
			if test.visits > 0 {
				wantNominal(t, c, TimeRemaining, func(subject string) float64 { return left[subject] })
			}
		})
	}
}

func TestUnstatedNoiseLosesCoverage(t *testing.T) {
	cohort, _ := toyCohort(400, decayEntry, 0.992, 110, 1, 0.06)
	c := toyCalibration(t, 400, []damage.Entry{decayEntry}, cohort, Options{}).Calibrate()
	if share := coverage(t, c, DecayFactor, always(0.992)); share > 0.85 {
		t.Errorf("coverage is %g without --noise, so the intervals are wider than the networks' spread", share)
	}
}

func find(t *testing.T, c *Calibration, subject, quantity string) Estimate {
	t.Helper()
	for _, e := range c.Estimates {
		if e.Subject == subject && e.Quantity == quantity {
			return e
		}
	}
	t.Fatalf("%s has no %s in %+v", subject, quantity, c.Estimates)
	return Estimate{}
}

func TestRefusalsGiveTheirReason(t *testing.T) {
	brief, endless := scrambleEntry, scrambleEntry
	brief.Steps, endless.UntilError, endless.Steps = 30, 0, 800
	scramble, ageing := []damage.Entry{scrambleEntry}, []damage.Entry{ageingEntry}
	declining := Subject{Visits: []Visit{{20, 0.05}, {40, 0.15}}}
	for _, test := range []struct {
		entries          []damage.Entry
		replicates       int
		subject          Subject
		quantity, reason string
	}{
		{scramble, 100, Subject{Visits: []Visit{{10, 0.007}, {50, 0.008}}}, Sigma, "no decline yet"},
		{scramble, 100, Subject{Visits: []Visit{{0, 0.05}, {50, 0.051}}}, Sigma, "no decline yet"},
		{scramble, 100, Subject{Visits: []Visit{{0, 0.2}}}, TimeRemaining, "no decline yet"},
		{scramble, 100, Subject{Visits: []Visit{{10, 0.45}}}, Sigma, "beyond what was simulated"},
		{scramble, 100, Subject{Visits: []Visit{{10, 0.1}, {20, 0.45}}}, TimeRemaining, "already been reached"},
		{[]damage.Entry{brief}, 100, Subject{Visits: []Visit{{10, 0.3}}}, Sigma, "beyond what was simulated"},
		{[]damage.Entry{brief}, 100, Subject{FailureTime: 10}, Sigma, "raise the entry's steps"},
		{[]damage.Entry{endless}, 100, declining, TimeRemaining, "add until_error"},
		{[]damage.Entry{scrambleEntry, decayEntry}, 100, Subject{Visits: []Visit{{0, 0.01}, {40, 0.15}}}, Mechanism, "not separable from one observation"},
		{ageing, 100, declining, Onset, "too few observations"},
		{ageing, 100, Subject{Visits: []Visit{{25, 0.01}, {50, 0.02}, {75, 0.03}, {100, 0.035}}}, Onset, "ageing without disease"},
		{scramble, 20, declining, Sigma, "too few replicates"},
		{nil, 100, declining, DecayFactor, "add {kind: decay"},
		{nil, 100, Subject{LearningTime: 2, ReferenceTime: 1}, Lambda, "add sweep"},
		{nil, 100, Subject{LearningTime: 2}, Lambda, "both"},
		{nil, 100, Subject{}, Mechanism, "nothing was observed"},
	} {
		c := toyCalibration(t, test.replicates, test.entries, inSteps(&test.subject), Options{}).Calibrate()
		if e := find(t, c, "", test.quantity); !strings.Contains(e.Refused, test.reason) || e.Interval != (results.Interval{}) {
			t.Errorf("%+v: got %+v, want it refused with %q", test.subject, e, test.reason)
		}
	}
}

func TestTheUnitOfTimeOnlyRescales(t *testing.T) {
	run := func(unit float64, steps bool, options Options) *Calibration {
		o := inSteps(&Subject{Visits: []Visit{{60 / unit, 0.02}, {120 / unit, 0.04}, {150 / unit, 0.1}, {180 / unit, 0.3}}})
		o.InSteps = steps
		return toyCalibration(t, 100, []damage.Entry{scrambleEntry, ageingEntry}, o, options).Calibrate()
	}
	steps, years, unknown := run(1, true, Options{}), run(12, false, Options{StepsPerUnit: 12}), run(12, false, Options{})
	for quantity, factor := range map[string]float64{Sigma: 1, Onset: 12, TimeRemaining: 12} {
		if got, want := *find(t, years, "", quantity).Estimate*factor, *find(t, steps, "", quantity).Estimate; math.Abs(got/want-1) > 1e-6 {
			t.Errorf("%s is %g from years and %g from steps", quantity, got, want)
		}
	}
	sigma := *find(t, steps, "", Sigma).Estimate
	if rate := *find(t, unknown, "", ScrambleRate).Estimate; math.Abs(rate/(12*sigma*sigma)-1) > 1e-6 {
		t.Errorf("the rate is %g a year, but σ is %g", rate, sigma)
	}
	if find(t, unknown, "", Sigma).Refused != errUnknownStep.Error() || find(t, unknown, "", Onset).Refused != errAgeingStep.Error() {
		t.Errorf("σ or onset was given without the length of a step: %+v", unknown.Estimates)
	}
}

func TestASubjectDoesNotDependOnTheOthers(t *testing.T) {
	cohort, _ := toyCohort(30, scrambleEntry, 0.09, 90, 6, 0.01)
	entries, options := []damage.Entry{scrambleEntry, decayEntry, ageingEntry}, Options{Noise: 0.01}
	all := toyCalibration(t, 100, entries, cohort, options).Calibrate().Estimates
	alone := toyCalibration(t, 100, entries, inSteps(last(cohort.Subjects)), options).Calibrate().Estimates
	if !reflect.DeepEqual(all[len(all)-len(alone):], alone) {
		t.Errorf("alone the last subject has %+v", alone)
	}
}

func TestShapeSinglesOutScramblingButNeverTheWrongMechanism(t *testing.T) {
	cohort, _ := toyCohort(200, scrambleEntry, 0.09, 90, 9, 0)
	findings := map[string]int{}
	for _, e := range toyCalibration(t, 400, []damage.Entry{scrambleEntry, decayEntry}, cohort, Options{}).Calibrate().Estimates {
		findings[e.Finding]++
	}
	if findings[Scramble] < 150 || findings[Decay] > 2 {
		t.Errorf("findings among 200 scrambled subjects: %v", findings)
	}
}

func TestTheFinestRunsThatReachFailureAreUsed(t *testing.T) {
	entry := scrambleEntry
	entry.Levels, entry.Steps = []float64{0.01, 0.1, 0.3}, 1000
	c := toyCalibration(t, 50, []damage.Entry{entry}, inSteps(&Subject{FailureTime: 9}), Options{}).Calibrate()
	if !strings.Contains(c.Basis[0], "at level 0.1 ") {
		t.Error(c.Basis[0])
	}
}

func TestAgeingDoseIsTheSumOverSteps(t *testing.T) {
	r, sum := runs{entry: &ageingEntry, level: 0.002}, 0.0
	for step := 1.0; step <= 200; step++ {
		sum += math.Pow(0.02+0.0001*step+0.002*max(step-100, 0), 2)
	}
	if dose := r.doseAt(200); math.Abs(dose/sum-1) > 1e-4 {
		t.Errorf("the dose is %g, and the sum %g", dose, sum)
	}
	s := ageingSchedule(0.02, 0.0001, 1).reaching(sum, 200, 99.5)
	if time := s.timeOf(sum, 20); math.Abs(s.slope/0.002-1) > 1e-4 || math.Abs(time-200) > 1e-3 {
		t.Errorf("inverting gives slope %g and time %g", s.slope, time)
	}
}

// toyEpochs falls as λ⁻² up to 2, and rises beyond.
func toyEpochs(draw *rand.Rand, lambda float64) float64 {
	return 400 * math.Pow(min(lambda, 4/lambda), -2) * math.Exp(0.25*draw.NormFloat64())
}

func TestLambdaComesFromTheMonotoneRange(t *testing.T) {
	draw, sweep := rand.New(rand.NewPCG(3, 3)), &study.Study{}
	lambdas := []float64{4, 2, 1, 0.5, 0.25}
	for _, lambda := range lambdas {
		sweep.Variants = append(sweep.Variants, &study.Variant{Role: study.Role{Name: fmt.Sprint(lambda)}, Settings: study.Settings{Model: map[string]any{"sensitivity": lambda}}})
	}
	cohort := &Observations{}
	for name, ratio := range map[string]float64{"half": 2, "slow": 30, "fast": 0.2, "edge": 0.3} {
		cohort.Subjects = append(cohort.Subjects, &Subject{Name: name, LearningTime: ratio, ReferenceTime: 1})
	}
	for range 600 {
		cohort.Subjects = append(cohort.Subjects, &Subject{LearningTime: toyEpochs(draw, 0.8), ReferenceTime: toyEpochs(draw, 1)})
	}
	calibrator, err := New(sweep, cohort, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, lambda := range lambdas {
		series := results.Series{Condition: results.Condition{Variant: fmt.Sprint(lambda), Damage: results.None, Repair: results.None}, Metric: "epochs"}
		for range 600 {
			epochs := toyEpochs(draw, lambda)
			series.Values, series.Censored = append(series.Values, min(epochs, 9000)), append(series.Censored, epochs > 9000)
		}
		calibrator.AddSeries(series)
	}
	c := calibrator.Calibrate()
	wantNominal(t, c, Lambda, always(0.8))
	// Two draws put log λ within ±1.96 × 0.25√2 / 2.
	if e := find(t, c, "half", Lambda); math.Abs(*e.Estimate-math.Sqrt(0.5)) > 0.02 || math.Abs(math.Log(*e.High / *e.Low)-0.693) > 0.05 {
		t.Error(e.Spell())
	}
	if e := find(t, c, "edge", Lambda); e.Low == nil || e.High != nil || e.Note == "" {
		t.Errorf("near the end of the range the interval is %+v, want it open above", e)
	}
	for _, name := range []string{"slow", "fast"} {
		if e := find(t, c, name, Lambda); !strings.Contains(e.Refused, "outside the monotone range") {
			t.Errorf("got %+v", e)
		}
	}

	sweep.Variants = sweep.Variants[:2]
	if _, err := New(sweep, cohort, Options{}); err == nil || !strings.Contains(err.Error(), "--variant") {
		t.Errorf("with no variant at λ = 1: %v", err)
	}
}

func BenchmarkCalibrate300Subjects(b *testing.B) {
	cohort, _ := toyCohort(300, ageingEntry, 0.002, 170, 10, 0)
	c := toyCalibration(b, 400, []damage.Entry{scrambleEntry, decayEntry, ageingEntry}, cohort, Options{})
	for b.Loop() {
		c.Calibrate()
	}
}
