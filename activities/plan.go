package activities

import (
	"context"
	"runtime"
	"slices"

	"github.com/lesionlab/lesionlab/infra/store/claims"
	"github.com/lesionlab/lesionlab/models/study"
)

// The names of the stages' activities.
const (
	EncodeRecordings  = "EncodeRecordings"
	PrepareInputs     = "PrepareInputs"
	TrainHealthy      = "TrainHealthy"
	DamageAndEvaluate = "DamageAndEvaluate"
	Attribute         = "Attribute"
	TrainFinal        = "TrainFinal"
	Aggregate         = "Aggregate"
	WriteReport       = "WriteReport"
)

// Round asks for the work that follows a number of finished rounds of a submitted plan.
type Round struct {
	Run, Plan string
	Number    int
}

// Stage is an activity with the number of blocks it has to run.
type Stage struct {
	Activity string `json:"stage"`
	Blocks   int    `json:"blocks"`
	// Plan, if set, is what its blocks belong to in place of the round's plan.
	Plan string `json:"plan,omitempty"`
}

// Work is one round's stages, each of which needs the one before it to have finished.
type Work struct {
	Plan   string
	Stages []Stage
	Last   bool
	Window int
}

// Plan says what to do next. Inputs take a round of their own, because their sizes decide how
// the rest is divided. Where results decide further work, each round is stored as its own plan.
func (a *Activities) Plan(ctx context.Context, round Round) (work Work, err error) {
	err = attempt(ctx, func() (err error) {
		work, err = a.library.next(ctx, round)
		return err
	})
	work.Window = a.host.Window()
	return work, err
}

func (l *Library) next(ctx context.Context, round Round) (Work, error) {
	opened, err := l.open(ctx, round.Plan)
	if err != nil {
		return Work{}, err
	}
	if inputs := len(opened.Preparations()); inputs > 0 {
		if round.Number--; round.Number < 0 {
			stages, err := l.encodingStages(ctx, round.Run, opened.Study)
			return Work{Plan: round.Plan, Stages: append(stages, Stage{Activity: PrepareInputs, Blocks: inputs})}, err
		}
	}
	if _, err := l.plan(ctx, round.Plan); err != nil {
		return Work{}, err
	}
	plan, last, err := opened.rounds.Next(round.Number, l.loader(ctx))
	if err != nil {
		return Work{}, err
	}
	work := Work{Plan: round.Plan, Stages: stagesOf(plan, last), Last: last}
	var content []byte
	if plan.Study != opened.Study {
		if work.Plan, content, err = submissionOf(plan.Study, runtime.GOARCH); err != nil {
			return Work{}, fromModel(err)
		}
	}
	err = claims.Claim(ctx, l.objects, round.Run, append(keysOf(plan, last), work.Plan), nil)
	if err == nil && content != nil {
		err = l.ensure(ctx, work.Plan, content)
	}
	return work, err
}

// encodingStages returns a stage for each of a study's cohorts.
func (l *Library) encodingStages(ctx context.Context, run string, s *study.Study) ([]Stage, error) {
	var stages []Stage
	preparations := s.Preparations()
	for _, preparation := range preparations {
		if preparation.Recipe.Form == "" {
			continue
		}
		c, err := l.cohort(ctx, preparation.From)
		if err != nil {
			return nil, err
		}
		forms := formsOf(preparations, preparation.From)
		if stage := EncodingStage(preparation.From, c, forms...); !slices.Contains(stages, stage) {
			// A starter of another architecture has claimed other keys.
			if err := claims.Claim(ctx, l.objects, run, recordingKeys(c, forms), nil); err != nil {
				return nil, err
			}
			stages = append(stages, stage)
		}
	}
	return stages, nil
}

// formsOf returns those that a study takes the cohort under a key in.
func formsOf(preparations []study.Preparation, key string) (forms []string) {
	for _, preparation := range preparations {
		if preparation.From == key {
			forms = append(forms, preparation.Recipe.Form)
		}
	}
	return forms
}

func stagesOf(plan *study.Plan, last bool) []Stage {
	stages := []Stage{{Activity: TrainHealthy, Blocks: len(plan.Trainings)}, {Activity: DamageAndEvaluate, Blocks: len(plan.Evaluations)}}
	if !last {
		return stages
	}
	if len(plan.Attributions) > 0 {
		stages = append(stages, Stage{Activity: Attribute, Blocks: len(plan.Attributions)})
	}
	if finals := len(plan.Finals()); finals > 0 {
		stages = append(stages, Stage{Activity: TrainFinal, Blocks: finals})
	}
	return append(stages, Stage{Activity: Aggregate, Blocks: 1}, Stage{Activity: WriteReport, Blocks: 1})
}
