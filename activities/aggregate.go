package activities

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Aggregate gathers every block's scores into the large tables and the findings.
func (a *Activities) Aggregate(ctx context.Context, block Block) (Done, error) {
	return a.run(ctx, block, func(block Block) (bool, error) {
		plan, err := a.library.plan(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		keys := outputsOf(plan)
		if stored, err := a.library.has(ctx, keys.aggregated()...); stored || err != nil {
			return false, err
		}
		return true, a.withMemory(ctx, tablesBytes(plan)+findingsBytes(plan), func() error {
			findings, files, err := a.library.aggregate(ctx, plan)
			if err != nil {
				return err
			}
			for file, key := range keys.tables {
				if err := a.library.objects.Save(ctx, key, *files[file]...); err != nil {
					return err
				}
			}
			return a.library.saveJSON(ctx, keys.findings, findings)
		})
	})
}

// findingsBytes is roughly the memory that it takes to make a plan's findings, or its report.
func findingsBytes(plan *study.Plan) (bytes int64) {
	const perSeries = 4 << 10
	for _, arm := range plan.Arms {
		bytes += perSeries * int64(len(arm.Conditions)*len(arm.Description.Metrics))
	}
	return bytes
}

// tablesBytes is roughly the most memory that a plan's large tables need.
func tablesBytes(plan *study.Plan) (bytes int64) {
	const perTrialRow, perPredictedValue = 8, 50
	for _, arm := range plan.Arms {
		bytes += perTrialRow * arm.TrialRows()
		if cases := arm.Profile.Cohort; cases != nil {
			bytes += perPredictedValue * int64(cases.Width()) * int64(arm.Replicates)
		}
	}
	return bytes
}

// chunks holds a large file. Unlike a buffer that doubles, it never needs much more than the file's size.
type chunks [][]byte

func (c *chunks) Write(content []byte) (int, error) {
	const chunkBytes = 1 << 20
	if len(*c) == 0 || len((*c)[len(*c)-1])+len(content) > chunkBytes {
		*c = append(*c, make([]byte, 0, max(len(content), chunkBytes)))
	}
	last := &(*c)[len(*c)-1]
	*last = append(*last, content...)
	return len(content), nil
}

func (l *Library) aggregate(ctx context.Context, plan *study.Plan) (*results.Findings, map[string]*chunks, error) {
	names, accounts, err := l.rosters(ctx, plan)
	if err != nil {
		return nil, nil, err
	}
	var classes []string
	for _, arm := range plan.Arms {
		if cases := arm.Profile.Cohort; cases != nil {
			classes = append(classes, cases.ScoredClasses()...)
		}
	}
	files := map[string]*chunks{TrialsFile: {}, CurvesFile: {}, PredictionsFile: {}, attributionFile: {}}
	trials, curves := tables.NewTrialWriter(files[TrialsFile]), tables.NewCurveWriter(files[CurvesFile])
	predictions := tables.NewPredictionWriter(files[PredictionsFile], classes)
	findings, err := analysis.Analyse(plan, l.loader(ctx), analysis.Rows{
		Series: trials.Write, Trace: curves.Write,
		Predictions: func(replicate results.Predictions) error {
			names.name(&replicate)
			return predictions.Write(replicate)
		},
	})
	if err != nil {
		return nil, nil, err
	}
	findings.Cohorts = accounts
	names.nameNeighbours(findings.Reviews)
	var attributions []results.Attribution
	for _, block := range plan.Attributions {
		stored, err := l.needPiece(ctx, block.Piece)
		if err != nil {
			return nil, nil, err
		}
		attributions = append(attributions, analysis.Attributions(block, stored.records)...)
	}
	findings.Attributions = analysis.ShownAttributions(attributions)
	return findings, files, errors.Join(trials.Close(), curves.Close(), predictions.Close(), tables.WriteAttributionCSV(files[attributionFile], attributions))
}

func (l *Library) loader(ctx context.Context) analysis.Loader {
	return loaderOf(func(piece study.Piece) (storedRun, error) { return l.needPiece(ctx, piece) })
}

// loaderOf joins the pieces of a condition.
func loaderOf(read func(study.Piece) (storedRun, error)) analysis.Loader {
	return func(arm *study.Arm, condition *study.Condition) (trial.Trials, error) {
		trials, spans := trial.NewTrials(&condition.Shape, arm.Replicates), arm.Spans()
		err := together(len(spans), func(i int) error {
			stored, err := read(condition.Trials(spans[i]))
			if err != nil {
				return err
			}
			if trials.Fill(spans[i].First, stored.records); i == 0 && len(stored.appendix) > 0 {
				return json.Unmarshal(stored.appendix, &trials.Examples)
			}
			return nil
		})
		return trials, err
	}
}
