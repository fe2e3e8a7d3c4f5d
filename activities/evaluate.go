package activities

import (
	"context"
	"encoding/json"

	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// DamageAndEvaluate scores one block of replicates in those of its conditions that the store lacks.
func (a *Activities) DamageAndEvaluate(ctx context.Context, block Block) (Tally, error) {
	return run(ctx, func() (bool, error) {
		plan, err := a.library.plan(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		evaluation := plan.Evaluations[block.Index]
		pieces := evaluation.Trials()
		starts := make([]start, len(pieces))
		err = together(len(pieces), func(i int) (err error) {
			starts[i], err = a.library.findStart(ctx, pieces[i])
			return err
		})
		if err != nil {
			return false, err
		}
		rests, computed, err := a.computeRests(ctx, evaluation, starts)
		if err != nil {
			return false, err
		}
		return computed, together(len(starts), func(i int) error { return a.library.finish(ctx, starts[i], rests[i]) })
	})
}

// computeRests returns what each condition needs beyond its start, and whether any needed anything.
func (a *Activities) computeRests(ctx context.Context, evaluation study.Evaluation, starts []start) ([]storedRun, bool, error) {
	rests := make([]storedRun, len(starts))
	var jobs []trial.Job
	var wanting []*storedRun
	for i, found := range starts {
		if missing := found.missing(); missing.Len() > 0 {
			jobs, wanting = append(jobs, trial.Job{Condition: evaluation.Conditions[i].Condition, From: missing.First}), append(wanting, &rests[i])
		}
	}
	if len(jobs) == 0 {
		return rests, false, nil
	}
	return rests, true, a.withMemory(ctx, evaluation.Bytes(), func() error {
		arm := evaluation.Arm
		checkpoints, err := a.library.needPiece(ctx, arm.Checkpoints(evaluation.Replicates))
		if err != nil {
			return err
		}
		outcomes, err := trial.Run(ctx, trial.Healthy{Model: arm.Built, Seed: arm.Seed, Replicates: evaluation.Replicates, Checkpoints: checkpoints.records}, jobs)
		if err != nil {
			return fromModel(err)
		}
		for i, outcome := range outcomes {
			if wanting[i].records = outcome.Records; len(outcome.Exhibit) > 0 {
				if wanting[i].appendix, err = json.Marshal(outcome.Exhibit); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
