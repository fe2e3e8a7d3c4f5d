package activities

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/study"
)

// The names of the stages' activities.
const (
	PrepareInputs     = "PrepareInputs"
	TrainHealthy      = "TrainHealthy"
	DamageAndEvaluate = "DamageAndEvaluate"
	Attribute         = "Attribute"
	Aggregate         = "Aggregate"
	WriteReport       = "WriteReport"
)

// Round asks for the work that follows a number of finished rounds of a submitted plan.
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
// the rest is divided. Where results decide further work, each round is stored as its own plan.
func (a *Activities) Plan(ctx context.Context, round Round) (Work, error) {
	defer keepAlive(ctx)()
	work, err := a.library.next(ctx, round)
	return work, classify(err)
}

func (l *Library) next(ctx context.Context, round Round) (Work, error) {
	opened, err := l.open(ctx, round.Plan)
	if err != nil {
		return Work{}, err
	}
	if inputs := len(opened.Preparations()); inputs > 0 {
		if round.Number--; round.Number < 0 {
			return Work{Plan: round.Plan, Stages: []Stage{{PrepareInputs, inputs}}}, nil
		}
	}
	if _, err := l.plan(ctx, round.Plan); err != nil {
		return Work{}, err
	}
	plan, last, err := analysis.Next(opened.Study, opened.prepared, round.Number, l.loader(ctx))
	if err != nil {
		return Work{}, err
	}
	work := Work{Plan: round.Plan, Stages: stagesOf(plan, last), Last: last}
	if plan.Study != opened.Study {
		work.Plan, err = l.Submit(ctx, plan.Study, nil)
	}
	return work, err
}

func stagesOf(plan *study.Plan, last bool) []Stage {
	stages := []Stage{{TrainHealthy, len(plan.Trainings)}, {DamageAndEvaluate, len(plan.Evaluations)}}
	if !last {
		return stages
	}
	if len(plan.Attributions) > 0 {
		stages = append(stages, Stage{Attribute, len(plan.Attributions)})
	}
	return append(stages, Stage{Aggregate, 1}, Stage{WriteReport, 1})
}

// Standing is how much of a stage the store already holds.
type Standing struct {
	Stage
	Stored int `json:"stored"`
}

// Outlook is the first round of a study that still needs work, or else its last.
type Outlook struct {
	Plan   *study.Plan
	Stages []Standing
	// Last is false if the results of this round decide further work.
	Last bool
}

// Survey counts the blocks of each stage that a run would reuse. It changes nothing.
func (l *Library) Survey(ctx context.Context, s *study.Study, prepared map[string]*dataset.Table) (Outlook, error) {
	// The stored trials may be longer than this study's, and only a run would cut them to size.
	load := loaderOf(func(piece study.Piece) (storedRun, error) {
		found, err := l.findStart(ctx, piece)
		return found.storedRun, err
	})
	for finished := 0; ; finished++ {
		plan, last, err := analysis.Next(s, prepared, finished, load)
		if err != nil {
			return Outlook{}, err
		}
		standings, err := l.standings(ctx, plan, last)
		if err != nil || last || slices.ContainsFunc(standings, func(s Standing) bool { return s.Stored < s.Blocks }) {
			return Outlook{plan, standings, last}, err
		}
	}
}

func (l *Library) standings(ctx context.Context, plan *study.Plan, last bool) ([]Standing, error) {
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
		Attribute:         func(block int) (bool, error) { return hasPieces(plan.Attributions[block].Piece) },
		Aggregate:         func(int) (bool, error) { return l.has(ctx, outputs.aggregated()...) },
		WriteReport:       func(int) (bool, error) { return l.has(ctx, outputs.report) },
	}
	var standings []Standing
	for _, stage := range slices.Insert(stagesOf(plan, last), 0, Stage{PrepareInputs, len(preparations)}) {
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
