package activities

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/study"
)

// The names of the stages' activities.
const (
	PrepareInputs     = "PrepareInputs"
	TrainHealthy      = "TrainHealthy"
	DamageAndEvaluate = "DamageAndEvaluate"
	Aggregate         = "Aggregate"
	WriteReport       = "WriteReport"
)

// Round asks for the work that follows a number of finished rounds.
type Round struct {
	Plan   string
	Number int
}

// Stage is an activity with the number of blocks it has to run.
type Stage struct {
	Activity string `json:"stage"`
	Blocks   int    `json:"blocks"`
}

// Work is one round's stages, each of which needs the one before it to have finished.
type Work struct {
	Plan   string
	Stages []Stage
	Last   bool
}

// Plan says what to do next. Inputs take a round of their own, because their sizes decide how
// the rest is divided.
func (a *Activities) Plan(ctx context.Context, round Round) (Work, error) {
	defer keepAlive(ctx)()
	opened, err := a.library.open(ctx, round.Plan)
	if err != nil {
		return Work{}, classify(err)
	}
	if inputs := len(opened.Preparations()); round.Number == 0 && inputs > 0 {
		return Work{Plan: round.Plan, Stages: []Stage{{PrepareInputs, inputs}}}, nil
	}
	plan, err := a.library.plan(ctx, round.Plan)
	if err != nil {
		return Work{}, classify(err)
	}
	return Work{Plan: round.Plan, Stages: stagesOf(plan), Last: true}, nil
}

func stagesOf(plan *study.Plan) []Stage {
	return []Stage{{TrainHealthy, len(plan.Trainings)}, {DamageAndEvaluate, len(plan.Evaluations)}, {Aggregate, 1}, {WriteReport, 1}}
}

// Standing is how much of a stage the store already holds.
type Standing struct {
	Stage
	Stored int `json:"stored"`
}

// Survey counts the blocks of each stage that a run would reuse. It changes nothing.
func (l *Library) Survey(ctx context.Context, plan *study.Plan) ([]Standing, error) {
	hasPieces := func(pieces ...study.Piece) (bool, error) {
		for _, piece := range pieces {
			if found, err := l.findStart(ctx, piece); err != nil || found.missing().Len() > 0 {
				return false, err
			}
		}
		return true, nil
	}
	preparations, outputs := plan.Preparations(), outputsOf(plan)
	isStored := map[string]func(block int) (bool, error){
		PrepareInputs:     func(block int) (bool, error) { return l.has(ctx, preparations[block].Key) },
		TrainHealthy:      func(block int) (bool, error) { return hasPieces(plan.Trainings[block].Checkpoints) },
		DamageAndEvaluate: func(block int) (bool, error) { return hasPieces(plan.Evaluations[block].Trials()...) },
		Aggregate:         func(int) (bool, error) { return l.has(ctx, outputs.findings, outputs.trials) },
		WriteReport:       func(int) (bool, error) { return l.has(ctx, outputs.report) },
	}
	var standings []Standing
	for _, stage := range slices.Insert(stagesOf(plan), 0, Stage{PrepareInputs, len(preparations)}) {
		standing := Standing{Stage: stage}
		for block := range stage.Blocks {
			if stored, err := isStored[stage.Activity](block); err != nil {
				return nil, err
			} else if stored {
				standing.Stored++
			}
		}
		standings = append(standings, standing)
	}
	return standings, nil
}
