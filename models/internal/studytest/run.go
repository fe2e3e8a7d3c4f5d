package studytest

import (
	"testing"

	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Run puts every block of the study's plan through training and evaluation, and analyses them.
func (s Study) Run(t testing.TB) *results.Findings {
	t.Helper()
	plan := s.Plan(t)
	checkpoints := map[string]family.Records{}
	for _, training := range plan.Trainings {
		checkpoints[training.Checkpoints.Key()] = Train(t, training.Arm, training.Checkpoints.Replicates).Checkpoints
	}
	outcomes := map[string]trial.Outcome{}
	for _, block := range plan.Evaluations {
		var jobs []trial.Job
		for _, condition := range block.Conditions {
			jobs = append(jobs, trial.Job{Condition: condition.Condition, From: block.Replicates.First})
		}
		healthy := trial.Healthy{
			Model: block.Arm.Built, Seed: block.Arm.Seed, Replicates: block.Replicates,
			Checkpoints: checkpoints[block.Arm.Checkpoints(block.Replicates).Key()],
		}
		ran, err := trial.Run(t.Context(), healthy, jobs)
		Must(t, err)
		for i, piece := range block.Trials() {
			outcomes[piece.Key()] = ran[i]
		}
	}
	return Analyse(t, plan, func(arm *study.Arm, condition *study.Condition, values [][]float64) []results.Recall {
		for _, span := range arm.Spans() {
			for m := range values {
				trial.ReadScores(values[m][span.First:span.End], outcomes[condition.Trials(span).Key()].Records, m)
			}
		}
		return outcomes[condition.Trials(arm.Spans()[0]).Key()].Exhibit
	})
}

// Filler writes a condition's scores into values, by metric and replicate, and returns its exhibit.
type Filler func(arm *study.Arm, condition *study.Condition, values [][]float64) []results.Recall

// Analyse returns the findings of a plan whose scores come from fill.
func Analyse(t testing.TB, plan *study.Plan, fill Filler) *results.Findings {
	t.Helper()
	load := func(arm *study.Arm, condition *study.Condition) (analysis.Trials, error) {
		values := make([][]float64, len(arm.Profile.Metrics))
		for m := range values {
			values[m] = make([]float64, arm.Replicates)
		}
		return analysis.Trials{Values: values, Exhibit: fill(arm, condition, values)}, nil
	}
	findings, err := analysis.Analyse(plan, load, func(results.Series) error { return nil })
	Must(t, err)
	return findings
}

// Train returns a span of the arm's healthy replicates.
func Train(t testing.TB, arm *study.Arm, replicates family.Span) trial.Healthy {
	t.Helper()
	checkpoints, err := arm.Built.Train(t.Context(), arm.Seed, arm.Checkpoints(replicates).Replicates)
	Must(t, err)
	return trial.Healthy{Model: arm.Built, Seed: arm.Seed, Replicates: replicates, Checkpoints: checkpoints}
}

// Replicate is one healthy replicate, open for lesions that no study file can describe.
type Replicate struct {
	family.Networks
	t       testing.TB
	profile family.Profile
}

// Open trains and loads one of the arm's replicates.
func Open(t testing.TB, arm *study.Arm, replicate int) Replicate {
	t.Helper()
	span, networks := family.Span{First: replicate, End: replicate + 1}, arm.Built.Open(arm.Seed)
	networks.Load(span, Train(t, arm, span).Checkpoints)
	return Replicate{networks, t, arm.Profile}
}

// Score gives each of the replicate's networks the lesion and any treatment, and returns the
// metrics by name.
func (r Replicate) Score(lesion *damage.Lesion, treatment *repair.Entry) map[string]float64 {
	r.t.Helper()
	lesions, scores := make([]*damage.Lesion, r.profile.Networks), make([]float64, len(r.profile.Metrics))
	for i := range lesions {
		lesions[i] = lesion
	}
	Must(r.t, r.Evaluate(r.t.Context(), lesions, treatment, scores))
	named := map[string]float64{}
	for m, metric := range r.profile.Metrics {
		named[metric.Name] = scores[m]
	}
	return named
}

// Means returns one metric's estimate in each condition, in the order of the results: by variant,
// then healthy before each damage and level, then untreated before each repair.
func Means(findings *results.Findings, metric string) []float64 {
	var means []float64
	for _, row := range findings.Summary {
		if row.Metric == metric {
			means = append(means, *row.Estimate)
		}
	}
	return means
}
