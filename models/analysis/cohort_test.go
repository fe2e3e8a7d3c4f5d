package analysis_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

const cases = 400

// cohort's predictions are 1 for a case that is right and 0 for one that is wrong.
type cohort struct{}

func (cohort) ScoredClasses() []string                  { return nil }
func (cohort) Units() int                               { return cases }
func (cohort) Width() int                               { return cases }
func (cohort) Table(int, []float64) results.Predictions { return results.Predictions{} }

func (cohort) Review(_ uint64, replicates [][]float64, _ int) results.Review {
	return results.Review{Cases: len(replicates)}
}

func (cohort) Rescorer(predictions []float64) func([]float32, []float64) {
	return func(counts []float32, scores []float64) {
		scores[0] = 0
		for unit, count := range counts {
			scores[0] += float64(count) * predictions[unit] / cases
		}
	}
}

// analyseCohort returns the findings and the number of tables of predictions.
func analyseCohort(t *testing.T, replicates int) (*results.Findings, int) {
	t.Helper()
	plan := probe.With("replicates="+strconv.Itoa(replicates), "damage={kind: prune, levels: 0.5}", "repair=[]").Plan(t)
	arm := plan.Arms[0]
	arm.Profile.Cohort, arm.Profile.Metrics[0].OverUnits = cohort{}, true
	for i := range arm.Conditions {
		arm.Conditions[i].Shape = trial.ShapeOf(&arm.Profile, arm.Conditions[i].Condition)
	}
	// Every replicate gets the same 80% of the cases right in health, and 60% after damage.
	load := func(_ *study.Arm, condition *study.Condition) (trial.Trials, error) {
		trials, right := trial.NewTrials(&condition.Shape, replicates), 320-int(160*condition.Level)
		for replicate := range trials.Details {
			trials.Values[0][replicate] = float64(right) / cases
			trials.Details[replicate] = append(slices.Repeat([]float64{1}, right), make([]float64, cases-right)...)
		}
		return trials, nil
	}
	tables := 0
	findings, err := analysis.Analyse(plan, load, analysis.Rows{
		Series:      func(results.Series) error { return nil },
		Predictions: func(results.Predictions) error { tables++; return nil },
	})
	expect.Must(t, err)
	return findings, tables
}

func TestOneLesionOfACohortHasNoBounds(t *testing.T) {
	findings, _ := analyseCohort(t, 1)
	if healthy := findings.Summary[0]; healthy.Low == nil {
		t.Error("the healthy score has no bounds over its cases")
	}
	loss := findings.Differences[1]
	expect.Near(t, "the loss", *loss.Estimate, -0.2, 1e-12)
	if loss.Low != nil || loss.P != nil || findings.ED50[0].Low != nil {
		t.Errorf("one lesion gave bounds or a test: %+v, %+v", loss, findings.ED50[0])
	}
}

func TestCohortIsResampledByItsCases(t *testing.T) {
	findings, tables := analyseCohort(t, 3)
	margin, difference := 1.96*math.Sqrt(0.8*0.2/cases), findings.Differences[1]
	expect.AllNear(t, "healthy", studytest.Numbers(findings.Summary[0].Interval), []float64{0.8, 0.8 - margin, 0.8 + margin}, 0.005)
	expect.AllNear(t, "the loss", studytest.Numbers(difference.Interval), []float64{-0.2, -0.2 - margin, -0.2 + margin}, 0.005)
	if gain := findings.Differences[0]; gain.Versus != results.VersusChance || *gain.PHolm != 2.0/2001 {
		t.Errorf("the first difference is %+v, want one from chance with the least p", gain)
	}
	expect.AllNear(t, "above chance", studytest.Numbers(findings.Differences[0].Interval), []float64{0.6, 0.6 - margin, 0.6 + margin}, 0.005)
	if len(findings.Reviews) != 1 || findings.Reviews[0].Cases != 3 {
		t.Errorf("the reviews are %+v, want one of the three healthy replicates", findings.Reviews)
	}
	if tables != 3 {
		t.Errorf("%d tables of predictions, want one for each healthy replicate", tables)
	}
}
