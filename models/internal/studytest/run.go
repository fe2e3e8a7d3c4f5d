package studytest

import (
	"fmt"
	"testing"

	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Run returns the findings of the study.
func (s Study) Run(t testing.TB) *results.Findings {
	t.Helper()
	return s.Tabulate(t).Findings
}

// Output is a finished study's findings, with its last plan and the rows of its large tables.
type Output struct {
	*results.Findings
	Plan        *study.Plan
	Series      []results.Series
	Traces      []results.Trace
	Predictions []results.Predictions
	// Attributed has every replicate's attributions, where the findings have the first's or the mean.
	Attributed []results.Attribution
}

// Tabulate runs the study round by round, as the workflow does, and analyses the last.
func (s Study) Tabulate(t testing.TB) *Output {
	t.Helper()
	parsed, err := s.Parse()
	expect.Must(t, err)
	prepared, err := s.prepare(parsed)
	expect.Must(t, err)
	stored := memory{map[string]trial.Healthy{}, map[string]trial.Outcome{}}
	var plan *study.Plan
	rounds := analysis.NewRounds(parsed, prepared)
	for finished, last := 0, false; !last; finished++ {
		plan, last, err = rounds.Next(finished, stored.load)
		expect.Must(t, err)
		for _, block := range plan.Evaluations {
			stored.evaluate(t, block)
		}
	}
	output := tabulate(t, plan, stored.load)
	for _, block := range plan.Attributions {
		healthy := stored.healthy(t, block.Arm, block.Within)
		healthy.Replicates.End = block.Piece.Replicates.End
		records, err := trial.Attribute(t.Context(), healthy, block.Piece.Replicates.First, block.Request)
		expect.Must(t, err)
		output.Attributed = append(output.Attributed, analysis.Attributions(block, records)...)
	}
	output.Attributions = analysis.ShownAttributions(output.Attributed)
	return output
}

// memory stands in for the store, under the same keys.
type memory struct {
	trained  map[string]trial.Healthy
	outcomes map[string]trial.Outcome
}

func (m memory) healthy(t testing.TB, arm *study.Arm, replicates family.Span) trial.Healthy {
	t.Helper()
	key := arm.Checkpoints(replicates).Key()
	if _, found := m.trained[key]; !found {
		m.trained[key] = Train(t, arm, replicates)
	}
	return trial.Healthy{Model: arm.Built, Seed: arm.Seed, Replicates: replicates, Checkpoints: m.trained[key].Checkpoints}
}

func (m memory) evaluate(t testing.TB, block study.Evaluation) {
	t.Helper()
	var jobs []trial.Job
	var keys []string
	for i, piece := range block.Trials() {
		if _, found := m.outcomes[piece.Key()]; !found {
			jobs, keys = append(jobs, trial.Job{Condition: block.Conditions[i].Condition, From: block.Replicates.First}), append(keys, piece.Key())
		}
	}
	var outcomes []trial.Outcome
	var err error
	if block.Arm.Candidate {
		outcomes, err = trial.Attempt(t.Context(), block.Arm.Built, block.Arm.Seed, block.Replicates, jobs)
	} else {
		outcomes, err = trial.Run(t.Context(), m.healthy(t, block.Arm, block.Replicates), jobs)
	}
	expect.Must(t, err)
	for i, key := range keys {
		m.outcomes[key] = outcomes[i]
	}
}

func (m memory) load(arm *study.Arm, condition *study.Condition) (trial.Trials, error) {
	trials := trial.NewTrials(&condition.Shape, arm.Replicates)
	for _, span := range arm.Spans() {
		outcome, found := m.outcomes[condition.Trials(span).Key()]
		if !found {
			return trials, fmt.Errorf("%v is needed before any round has run it", condition.Names)
		}
		if trials.Fill(span.First, outcome.Records); span.First == 0 {
			trials.Examples = outcome.Examples
		}
	}
	return trials, nil
}

// Filler writes a condition's scores into values, by metric and replicate, and returns its exhibit.
type Filler func(arm *study.Arm, condition *study.Condition, values [][]float64) []results.Recall

// Load is an analysis.Loader. Whatever a condition holds beside its metrics is zero.
func (fill Filler) Load(arm *study.Arm, condition *study.Condition) (trial.Trials, error) {
	trials := trial.NewTrials(&condition.Shape, arm.Replicates)
	trials.Fill(0, family.NewRecords(arm.Replicates, 8*condition.Shape.Len()))
	trials.Exhibit = fill(arm, condition, trials.Values)
	return trials, nil
}

// Analyse returns the findings of a plan whose scores come from fill.
func Analyse(t testing.TB, plan *study.Plan, fill Filler) *results.Findings {
	t.Helper()
	return tabulate(t, plan, fill.Load).Findings
}

func tabulate(t testing.TB, plan *study.Plan, load analysis.Loader) *Output {
	t.Helper()
	output := &Output{Plan: plan}
	var err error
	output.Findings, err = analysis.Analyse(plan, load, analysis.Rows{
		Series: appendTo(&output.Series), Trace: appendTo(&output.Traces), Predictions: appendTo(&output.Predictions),
	})
	expect.Must(t, err)
	return output
}

func appendTo[Row any](rows *[]Row) func(Row) error {
	return func(row Row) error {
		*rows = append(*rows, row)
		return nil
	}
}

// Train returns a span of the arm's healthy replicates.
func Train(t testing.TB, arm *study.Arm, replicates family.Span) trial.Healthy {
	t.Helper()
	checkpoints, err := arm.Built.Train(t.Context(), arm.Seed, arm.Checkpoints(replicates).Replicates, family.Snapshots{})
	expect.Must(t, err)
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
	expect.Must(r.t, r.Evaluate(r.t.Context(), lesions, treatment, scores))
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

// Values returns one metric's value in every replicate of each condition, in the order of Means.
func (o *Output) Values(metric string) [][]float64 {
	var values [][]float64
	for _, series := range o.Series {
		if series.Metric == metric {
			values = append(values, series.Values)
		}
	}
	return values
}
