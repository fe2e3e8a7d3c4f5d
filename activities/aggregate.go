package activities

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Aggregate gathers every block's scores into the trials table and the findings.
func (a *Activities) Aggregate(ctx context.Context, block Block) (Tally, error) {
	return run(ctx, func() (bool, error) {
		plan, err := a.library.plan(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		keys := outputsOf(plan)
		if stored, err := a.library.has(ctx, keys.findings, keys.trials); stored || err != nil {
			return false, err
		}
		var table bytes.Buffer
		writer := tables.NewTrialWriter(&table)
		findings, err := analysis.Analyse(plan, func(arm *study.Arm, condition *study.Condition) (analysis.Trials, error) {
			return a.library.loadTrials(ctx, arm, condition)
		}, writer.Write)
		if err != nil {
			return false, err
		}
		if err := writer.Close(); err != nil {
			return false, err
		}
		encoded, err := json.Marshal(findings)
		if err != nil {
			return false, fromModel(err)
		}
		if err := a.library.objects.Save(ctx, keys.trials, table.Bytes()); err != nil {
			return false, err
		}
		return true, a.library.objects.Save(ctx, keys.findings, encoded)
	})
}

func (l *Library) loadTrials(ctx context.Context, arm *study.Arm, condition *study.Condition) (analysis.Trials, error) {
	trials := analysis.Trials{Values: make([][]float64, len(arm.Profile.Metrics))}
	for m := range trials.Values {
		trials.Values[m] = make([]float64, arm.Replicates)
	}
	spans := arm.Spans()
	err := together(len(spans), func(i int) error {
		stored, err := l.needPiece(ctx, condition.Trials(spans[i]))
		if err != nil {
			return err
		}
		for m, values := range trials.Values {
			trial.ReadScores(values[spans[i].First:spans[i].End], stored.records, m)
		}
		if i == 0 && len(stored.appendix) > 0 {
			return json.Unmarshal(stored.appendix, &trials.Exhibit)
		}
		return nil
	})
	return trials, err
}
