package activities

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
)

// Files that other code reads back from a results folder.
const (
	TrialsFile  = "trials.parquet"
	SummaryFile = "summary.csv"
	ReportFile  = "report.html"
	CurvesFile  = "curves.parquet"

	PredictionsFile = "predictions.csv"
	attributionFile = "attribution.csv"
)

// findingTables are the small tables of a results folder, by file name.
var findingTables = map[string]func(io.Writer, *results.Findings) error{
	SummaryFile:       func(w io.Writer, f *results.Findings) error { return tables.WriteSummaryCSV(w, f.Summary) },
	"summary.parquet": func(w io.Writer, f *results.Findings) error { return tables.WriteSummaryParquet(w, f.Summary) },
	"differences.csv": func(w io.Writer, f *results.Findings) error { return tables.WriteDifferencesCSV(w, f.Differences) },
	"ed50.csv":        func(w io.Writer, f *results.Findings) error { return tables.WriteED50CSV(w, f.ED50) },
}

// tablesOf adds the small tables that only some studies have.
func tablesOf(findings *results.Findings) map[string]func(io.Writer, *results.Findings) error {
	all := maps.Clone(findingTables)
	if len(findings.Survival) > 0 {
		all["survival.csv"] = func(w io.Writer, f *results.Findings) error { return tables.WriteSurvivalCSV(w, f.Survival) }
	}
	if findings.Ranking != nil {
		all["ranking.csv"] = func(w io.Writer, f *results.Findings) error { return tables.WriteRankingCSV(w, f.Ranking) }
	}
	addReviewTables(all, findings.Reviews)
	if findings.Search != nil {
		all["search.csv"] = func(w io.Writer, f *results.Findings) error { return tables.WriteSearchCSV(w, f.Search) }
	}
	return all
}

// addReviewTables adds those that some review has rows for.
func addReviewTables(all map[string]func(io.Writer, *results.Findings) error, reviews []results.Review) {
	add := func(file string, needed bool, write func(io.Writer, []results.Review) error) {
		if needed {
			all[file] = func(w io.Writer, f *results.Findings) error { return write(w, f.Reviews) }
		}
	}
	for _, r := range reviews {
		add("confusion.csv", len(r.Classes) > 0 && len(r.Classes[0].Predicted) > 0, tables.WriteConfusionCSV)
		add("calibration.csv", r.Reliability != nil, tables.WriteReliabilityCSV)
		add("validation.csv", len(r.Classes) > 0 || r.Permutation != nil, tables.WriteValidationCSV)
		add("neighbours.csv", len(r.Neighbourhoods) > 0, tables.WriteNeighboursCSV)
	}
}

// FixedFiles lists the files that every study writes, and the folder of its figures.
func FixedFiles() []string {
	names := []string{TrialsFile, ReportFile, "figures/"}
	for name := range findingTables {
		names = append(names, name)
	}
	return names
}

// outputKeys are where the last two stages leave their work.
type outputKeys struct {
	findings, report string
	// tables holds the key of each large table that the study has, by file name.
	tables map[string]string
}

// aggregated returns the keys that Aggregate writes.
func (k outputKeys) aggregated() []string {
	return append(slices.Sorted(maps.Values(k.tables)), k.findings)
}

func outputsOf(plan *study.Plan) outputKeys {
	base := fmt.Sprintf("%s.%d", study.Key("results", plan.Identity()), analysis.Revision)
	keys := outputKeys{base + ".findings", fmt.Sprintf("%s.report-%d", base, report.Revision), map[string]string{}}
	add := func(file string, needed bool) {
		if needed {
			keys.tables[file] = base + "." + file
		}
	}
	add(TrialsFile, true)
	add(attributionFile, len(plan.Attributions) > 0)
	for _, arm := range plan.Arms {
		add(PredictionsFile, arm.Profile.Cohort != nil)
		add(CurvesFile, slices.ContainsFunc(arm.Conditions, func(c study.Condition) bool { return len(c.Shape.Traced)+c.Shape.Learning > 0 }))
	}
	return keys
}

// Results says where a finished study's outputs are, so that any later version can fetch them.
type Results struct {
	// Plan is that of the last round.
	Plan     string `json:"plan"`
	Findings string `json:"findings"`
	Report   string `json:"report"`
	// Files holds the key of each large table and model, by file name.
	Files map[string]string `json:"files"`
}

func resultsOf(planKey string, plan *study.Plan) *Results {
	keys := outputsOf(plan)
	for _, arm := range plan.Finals() {
		keys.tables[study.ModelFile(arm.Name)] = finalKey(arm)
	}
	return &Results{planKey, keys.findings, keys.report, keys.tables}
}

// Outputs is what a finished study leaves.
type Outputs struct {
	// Study is the study as it finally ran, on these algorithms.
	Study *study.Study
	Algorithms
	Findings results.Findings
	// Files holds the content of the results folder, by slash-separated name.
	Files map[string][]byte
}

// Outputs fetches the results of a finished study.
func (l *Library) Outputs(ctx context.Context, where *Results) (*Outputs, error) {
	submitted, restored, err := l.restore(ctx, where.Plan)
	if err != nil {
		return nil, lost(err)
	}
	outputs := &Outputs{Study: restored.WithoutTrail(), Algorithms: submitted.Algorithms}
	if err := l.needJSON(ctx, where.Findings, &outputs.Findings); err != nil {
		return nil, err
	}
	if err := l.needJSON(ctx, where.Report, &outputs.Files); err != nil {
		return nil, err
	}
	for file, key := range where.Files {
		if outputs.Files[file], err = l.need(ctx, key); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}
