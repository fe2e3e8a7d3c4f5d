package activities

import (
	"bytes"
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
	return a.run(ctx, func() (bool, error) {
		plan, err := a.library.plan(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		keys := outputsOf(plan)
		if stored, err := a.library.has(ctx, keys.aggregated()...); stored || err != nil {
			return false, err
		}
		findings, files, err := a.library.aggregate(ctx, plan)
		if err != nil {
			return false, err
		}
		for file, key := range keys.tables {
			if err := a.library.objects.Save(ctx, key, files[file].Bytes()); err != nil {
				return false, err
			}
		}
		encoded, err := json.Marshal(findings)
		if err != nil {
			return false, fromModel(err)
		}
		return true, a.library.objects.Save(ctx, keys.findings, encoded)
	})
}

func (l *Library) aggregate(ctx context.Context, plan *study.Plan) (*results.Findings, map[string]*bytes.Buffer, error) {
	files := map[string]*bytes.Buffer{TrialsFile: {}, CurvesFile: {}, PredictionsFile: {}, attributionFile: {}}
	trials, curves := tables.NewTrialWriter(files[TrialsFile]), tables.NewCurveWriter(files[CurvesFile])
	var predictions []results.Predictions
	findings, err := analysis.Analyse(plan, l.loader(ctx), analysis.Rows{
		Series: trials.Write, Trace: curves.Write,
		Predictions: func(replicate results.Predictions) error {
			predictions = append(predictions, replicate)
			return nil
		},
	})
	if err != nil {
		return nil, nil, err
	}
	names, err := l.rosters(ctx, plan, findings)
	if err != nil {
		return nil, nil, err
	}
	for i := range predictions {
		names.name(&predictions[i])
	}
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
	return findings, files, errors.Join(trials.Close(), curves.Close(),
		tables.WritePredictionsCSV(files[PredictionsFile], predictions), tables.WriteAttributionCSV(files[attributionFile], attributions))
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
