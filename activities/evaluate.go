package activities

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// DamageAndEvaluate scores one block of replicates in those of its conditions that the store lacks.
func (a *Activities) DamageAndEvaluate(ctx context.Context, block Block) (Done, error) {
	return a.run(ctx, block, func(block Block) (bool, error) {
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
	var wanting []int
	for i, found := range starts {
		if missing := found.missing(); missing.Len() > 0 {
			jobs, wanting = append(jobs, trial.Job{Condition: evaluation.Conditions[i].Condition, From: missing.First}), append(wanting, i)
		}
	}
	if len(jobs) == 0 {
		return rests, false, nil
	}
	return rests, true, a.withMemory(ctx, evaluation.Bytes(), func() error {
		if arm := evaluation.Arm; arm.Candidate { // its networks are never needed again, so they are not stored
			outcomes, err := trial.Attempt(ctx, arm.Built, arm.Seed, evaluation.Replicates, jobs)
			for j, outcome := range outcomes {
				rests[wanting[j]].records = outcome.Records
			}
			return fromModel(err)
		}
		healthy, err := a.library.healthy(ctx, evaluation.Arm, evaluation.Replicates)
		if err != nil {
			return err
		}
		// A long block saves the replicates it has so far as shorter pieces, which a retry builds on.
		saving := newPacer(30 * time.Second)
		healthy.AfterBatch = func(end int, outcomes []trial.Outcome) error {
			return saving.whenDue(func() error {
				for j, i := range wanting {
					if end <= jobs[j].From || end == evaluation.Replicates.End {
						continue
					}
					shorter, partial := starts[i], outcomes[j]
					shorter.piece.Replicates.End, partial.Records = end, partial.Records.Slice(0, end-jobs[j].From)
					run, err := runOf(partial)
					if err != nil {
						return err
					}
					if err := a.library.finish(ctx, shorter, run); err != nil {
						return err
					}
				}
				return nil
			})
		}
		outcomes, err := trial.Run(ctx, healthy, jobs)
		for j := 0; j < len(outcomes) && err == nil; j++ {
			rests[wanting[j]], err = runOf(outcomes[j])
		}
		return saving.explain(evaluation.Arm.Blame(err))
	})
}

func runOf(outcome trial.Outcome) (run storedRun, err error) {
	run.records = outcome.Records
	if len(outcome.Exhibit) > 0 || outcome.Scene != nil {
		if run.appendix, err = json.Marshal(outcome.Examples); err != nil {
			err = fromModel(fmt.Errorf("the model's activity cannot be stored: %w", err))
		}
	}
	return run, err
}

// healthy returns the trained replicates of one of an arm's blocks.
func (l *Library) healthy(ctx context.Context, arm *study.Arm, replicates family.Span) (trial.Healthy, error) {
	checkpoints, err := l.needPiece(ctx, arm.Checkpoints(replicates))
	return trial.Healthy{Model: arm.Built, Seed: arm.Seed, Replicates: replicates, Checkpoints: checkpoints.records}, err
}
