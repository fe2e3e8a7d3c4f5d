package e2e

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/calibrate"
	"github.com/lesionlab/lesionlab/models/results"
)

// patients is the size of each hidden cohort. Each patient is a network of its own.
const patients = 600

const parityNetworks = `
replicates: 600
model: {kind: feedforward, hidden: [12], rule: backprop, rate: 0.5, epochs: 10001}
task: {kind: parity, bits: 5}
`

// hiddenDamage has other levels and onsets than the example that calibrates it.
const hiddenDamage = `
damage:
  - {kind: scramble, levels: [0.04, 0.07, 0.11, 0.15], until_error: 0.5}
  - {kind: decay, levels: [0.998, 0.993, 0.987, 0.98], until_error: 0.25}
  - {kind: ageing, name: onset-45, sigma: 0.02, growth: 0.0002, onset: 45, levels: [0.0013, 0.003], until_error: 0.5}
  - {kind: ageing, name: onset-85, sigma: 0.02, growth: 0.0002, onset: 85, levels: [0.0013, 0.003], until_error: 0.5}
  - {kind: ageing, name: onset-140, sigma: 0.02, growth: 0.0002, onset: 140, levels: [0.0013, 0.003], until_error: 0.5}
`

func (l lab) writeText(name, text string) string {
	l.must(os.WriteFile(filepath.Join(l.dir, name), []byte(text), 0o666))
	return name
}

func (l lab) readText(path string) string {
	content, err := os.ReadFile(filepath.Join(l.dir, path))
	l.must(err)
	return string(content)
}

func (l lab) calibrate(dir, observations string, flags ...string) []calibrate.Estimate {
	l.Helper()
	var calibration calibrate.Calibration
	l.decode(l.start(append([]string{"calibrate", "--json", dir, l.writeText("observations.csv", observations)}, flags...)...).succeeds(), &calibration)
	return calibration.Estimates
}

// lives returns each patient's error until failure, dealing the conditions of a kind out in turn.
func (l lab) lives(dir, kind string) []results.Trace {
	var conditions [][]results.Trace
	content := []byte(l.readText(filepath.Join(dir, "curves.parquet")))
	l.must(tables.ReadCurves(bytes.NewReader(content), int64(len(content)), func(trace results.Trace) error {
		if trace.Metric == "error" && strings.HasPrefix(trace.Damage, kind) {
			if trace.Replicate == 0 {
				conditions = append(conditions, nil)
			}
			conditions[len(conditions)-1] = append(conditions[len(conditions)-1], trace)
		}
		return nil
	}))
	lives := make([]results.Trace, patients)
	for i := range lives {
		lives[i] = conditions[i%len(conditions)][i]
	}
	return lives
}

// followUp sees each patient about ten times, until a step that is set without a look at their
// scores. It returns the table, and the time that each survivor really had left.
func followUp(lives []results.Trace, noise float64, until func(life results.Trace, share float64) float64) (table string, left map[int]float64) {
	rows, left, draw := []string{"subject,step,error,failure_step"}, map[int]float64{}, rand.New(rand.NewPCG(1, 2))
	for i, life := range lives {
		end, final := until(life, draw.Float64()), len(life.Steps)-1
		due, seen := 0.0, 0
		for j, step := range life.Steps[:final] {
			if float64(step) >= due && float64(step) <= end {
				rows = append(rows, fmt.Sprintf("%d,%d,%.6f,", i, step, min(max(life.Values[j]+noise*draw.NormFloat64(), 0), 1)))
				due, seen = due+end/10, step
			}
		}
		if failure := life.Steps[final]; float64(failure) <= end {
			rows = append(rows, fmt.Sprintf("%d,,,%d", i, failure))
		} else {
			left[i] = float64(failure - seen)
		}
	}
	return strings.Join(rows, "\n"), left
}

func truthOf(lives []results.Trace, of func(results.Trace) float64) map[int]float64 {
	truth := map[int]float64{}
	for i, life := range lives {
		truth[i] = of(life)
	}
	return truth
}

// mostRefused is the share of patients who may go without a quantity. A gentle disease cannot be
// told from ageing, which refuses its onset and the time remaining under it.
var mostRefused = map[string]float64{"sigma": 0.05, "D": 0.05, "lambda": 0.1, "onset": 0.55, "time_remaining": 0.4}

// wantCoverage requires that 200 patients get an interval, that 90–99% of those hold the truth,
// that the estimates rise with the truth, and that the median interval is no wider than widest.
func (l lab) wantCoverage(label string, estimates []calibrate.Estimate, quantity string, truth map[int]float64, width func(low, high float64) float64, widest float64) {
	l.Helper()
	var widths, estimated, hidden []float64
	covered, refusals := 0, map[string]int{}
	for _, e := range estimates {
		patient, err := strconv.Atoi(e.Subject)
		l.must(err)
		value, known := truth[patient]
		if e.Quantity != quantity || !known {
			continue
		}
		if e.Refused != "" {
			refusals[e.Refused]++
			continue
		}
		estimated, hidden = append(estimated, math.Log1p(*e.Estimate)), append(hidden, math.Log1p(value))
		low, high := 0.0, math.Inf(1)
		if e.Low != nil {
			low = *e.Low
		}
		if e.High != nil {
			high = *e.High
		}
		if widths = append(widths, width(low, high)); low <= value && value <= high {
			covered++
		}
	}
	if len(widths) < max(200, int((1-mostRefused[quantity])*float64(len(truth)))) {
		l.Errorf("%s: only %d of %d patients have %s; refused: %v", label, len(widths), len(truth), quantity, refusals)
		return
	}
	slices.Sort(widths)
	coverage, median := float64(covered)/float64(len(widths)), widths[len(widths)/2]
	correlation, leastCorrelation := stat.Correlation(estimated, hidden, nil), 0.4
	if label == "ageing" && quantity == "time_remaining" {
		leastCorrelation = 0 // these patients are all near failure, and differ mostly by chance
	}
	l.Logf("%s: %s covered in %.1f%% of %d, median width %.3g, correlation %.2f; %d refused %v",
		label, quantity, 100*coverage, len(widths), median, correlation, len(truth)-len(widths), refusals)
	if coverage < 0.90 || coverage > 0.99 || median > widest || correlation < leastCorrelation {
		l.Errorf("%s: want %s covered in 90–99%%, correlated with the truth, and a median width of at most %g", label, quantity, widest)
	}
}

func highOverLow(low, high float64) float64 { return high / low }

func TestCalibrationCoversHiddenDamage(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.start("init", "prognosis").succeeds()
	study := l.run("prognosis.yaml").Out
	hidden := l.run(l.writeText("hidden.yaml", "seed: 2"+parityNetworks+hiddenDamage)).Out
	l.must(os.RemoveAll(l.store)) // the results folder must be enough
	level := func(life results.Trace) float64 { return life.Level }
	rateRatio := func(low, high float64) float64 { return math.Log(low) / math.Log(high) }

	// Follow-up ends 40–80% of the way to the typical failure.
	for _, mechanism := range []struct {
		kind, quantity     string
		lifetime           func(level float64) float64
		width              func(low, high float64) float64
		widest, widestLeft float64
	}{
		{"scramble", "sigma", func(sigma float64) float64 { return 1.65 / (sigma * sigma) }, highOverLow, 3, 70},
		{"decay", "D", func(d float64) float64 { return -0.81 / math.Log(d) }, rateRatio, 1.5, 2.5},
	} {
		lives := l.lives(hidden, mechanism.kind)
		for _, noise := range []float64{0, 0.01} {
			table, left := followUp(lives, noise, func(life results.Trace, share float64) float64 {
				return mechanism.lifetime(life.Level) * (0.4 + 0.4*share)
			})
			label := fmt.Sprintf("%s with noise %g", mechanism.kind, noise)
			estimates := l.calibrate(study, table, "--mechanism", mechanism.kind, "--noise", fmt.Sprint(noise))
			l.wantCoverage(label, estimates, mechanism.quantity, truthOf(lives, level), mechanism.width, mechanism.widest)
			l.wantCoverage(label, estimates, "time_remaining", left, highOverLow, mechanism.widestLeft)
		}
		table := "subject,failure_step\n"
		for i, life := range lives {
			table += fmt.Sprintf("%d,%d\n", i, life.Steps[len(life.Steps)-1])
		}
		estimates := l.calibrate(study, table, "--mechanism", mechanism.kind)
		l.wantCoverage(mechanism.kind+" from failure", estimates, mechanism.quantity, truthOf(lives, level), mechanism.width, mechanism.widest)
	}

	lives := l.lives(hidden, "onset")
	onset := func(life results.Trace) float64 {
		step, err := strconv.ParseFloat(strings.TrimPrefix(life.Damage, "onset-"), 64)
		l.must(err)
		return step
	}
	// Follow-up ends when the disease alone has given a dose of 0.3 to 0.6.
	table, left := followUp(lives, 0, func(life results.Trace, share float64) float64 {
		return onset(life) + math.Cbrt(3*(0.3+0.3*share)/(life.Level*life.Level))
	})
	estimates := l.calibrate(study, table, "--mechanism", "ageing")
	steps := func(low, high float64) float64 { return high - low }
	l.wantCoverage("ageing", estimates, "onset", truthOf(lives, onset), steps, 110)
	l.wantCoverage("ageing", estimates, "time_remaining", left, steps, 150)
}

func TestCalibrationCoversHiddenSensitivity(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.start("init", "learning-times").succeeds()
	study := l.run("learning-times.yaml").Out
	lambdas := []float64{0.66, 0.85, 1.15, 1.35}
	epochs := func(name, settings string) (sweep [][]float64) {
		content := []byte(l.readText(filepath.Join(l.run(l.writeText(name, settings+parityNetworks)).Out, "trials.parquet")))
		l.must(tables.ReadTrials(bytes.NewReader(content), int64(len(content)), func(series results.Series) error {
			if series.Metric == "epochs" {
				sweep = append(sweep, series.Values)
			}
			return nil
		}))
		return sweep
	}
	subjects := epochs("subjects.yaml", "seed: 2\nsweep: {model.sensitivity: "+strings.ReplaceAll(fmt.Sprint(lambdas), " ", ", ")+"}")
	references := epochs("references.yaml", "seed: 3")[0]
	table, truth := "subject,learning_time,reference_time\n", map[int]float64{}
	for i := range patients {
		truth[i] = lambdas[i%len(lambdas)]
		table += fmt.Sprintf("%d,%g,%g\n", i, subjects[i%len(lambdas)][i], references[i])
	}
	withinSweep := func(low, high float64) float64 { return min(high, 2) / max(low, 0.4) }
	l.wantCoverage("learning", l.calibrate(study, table), "lambda", truth, withinSweep, 3.5)

	if printed := l.start("calibrate", study, "synthetic-learning-times.csv").succeeds(); !strings.Contains(printed, "outside the monotone range") {
		t.Errorf("the example's slowest learner is not refused:\n%s", printed)
	}
}

const smallMemory = `
replicates: 60
model: {kind: hopfield}
task: {kind: recall, patterns: {random: 4, size: 64}, cues: {count: 40, flip: 0.1}}
damage: [{kind: scramble, levels: [0.2], until_error: 0.5}]
`

func TestCalibrationOfAnotherFamilyIsWrittenOutAndRefusesBySubject(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	study := l.run(l.writeText("memory.yaml", smallMemory)).Out
	visits := l.writeText("visits.csv", "Patient;Time;Response\n007;0;1\n007;12;0,9\n007;24;0,7\n=1+1;12;1\n<b>;12;0,1\n")
	printed := l.start("calibrate", study, visits, "--out", "fit").succeeds()
	table, page := l.readText("fit/calibration.csv"), l.readText("fit/calibration.html")
	for text, wanted := range map[string][]string{
		printed: {"007", "research model", "only the rate per unit of time"},
		table:   {"\n007,sigma_squared_per_time,scramble,0.", "\n007,time_remaining,scramble,", "'=1+1,sigma,scramble,,,,,,no decline yet", "already been reached"},
		page:    {"<svg", "&lt;b&gt;", "not a diagnosis"},
	} {
		for _, want := range wanted {
			if !strings.Contains(text, want) {
				t.Errorf("%q is missing from:\n%s", want, text)
			}
		}
	}
	l.start("calibrate", study, visits, "--out", "fit", "--steps-per-unit", "2").succeeds()
	if !strings.Contains(l.readText("fit/calibration.csv"), "\n007,sigma,scramble,0.") {
		t.Error("a second calibration with --steps-per-unit did not replace the first with σ")
	}

	l.start("calibrate", study, visits, "--out", study).fails(2, "holds the results of another study")
	l.start("calibrate", study, visits, "--noise", "NaN").fails(2, "--noise")
	l.start("calibrate", study, visits, "--mechanism", "scrambel").fails(2, "scramble")
	l.start("calibrate", study, l.writeText("percent.csv", "time,response\n0,1\n5,85\n")).fails(2, "percent.csv:3: .*divide percentages")
	l.start("calibrate", ".", visits).fails(2, "not a results folder")
	l.must(os.Remove(filepath.Join(l.dir, study, "curves.parquet")))
	l.start("calibrate", study, visits).fails(2, "curves.parquet; run the study again")
}
