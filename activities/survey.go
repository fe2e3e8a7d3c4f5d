package activities

import (
	"context"
	"maps"
	"slices"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/study"
)

// Standing is how much of a stage the store already holds.
type Standing struct {
	Stage
	Stored int `json:"stored"`
	// Why lists what may have caused the other blocks.
	Why []string `json:"why,omitempty"`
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
	prepared = maps.Clone(prepared)
	encoding, err := l.surveyCohorts(ctx, s, prepared)
	if err != nil {
		return Outlook{}, err
	}
	// The stored trials may be longer than this study's, and only a run would cut them to size.
	load := loaderOf(func(piece study.Piece) (storedRun, error) {
		found, err := l.findStart(ctx, piece)
		return found.storedRun, err
	})
	rounds := analysis.NewRounds(s, prepared)
	for finished := 0; ; finished++ {
		plan, last, err := rounds.Next(finished, load)
		if err != nil {
			return Outlook{}, err
		}
		standings, err := l.standings(ctx, plan, last)
		if err != nil || last || slices.ContainsFunc(standings, func(s Standing) bool { return s.Stored < s.Blocks }) {
			outlook := Outlook{plan, append(encoding, standings...), last}
			if err == nil {
				err = l.explain(ctx, s, outlook.Stages)
			}
			return outlook, err
		}
	}
}

// surveyCohorts also puts each cohort that is already prepared in place of the foreseen one.
func (l *Library) surveyCohorts(ctx context.Context, s *study.Study, prepared map[string]*dataset.Table) ([]Standing, error) {
	standing, counted := Standing{Stage: Stage{Activity: EncodeRecordings}}, map[Stage]bool{}
	preparations := s.Preparations()
	for _, preparation := range preparations {
		c := prepared[preparation.Key].Cohort
		if c == nil {
			continue
		}
		if table, err := l.needTable(ctx, preparation.Key); err == nil {
			prepared[preparation.Key] = table
		} else if !store.Lacking(err) {
			return nil, err
		}
		forms := formsOf(preparations, preparation.From)
		stage := EncodingStage(preparation.From, c, forms...)
		if counted[stage] {
			continue
		}
		counted[stage], standing.Blocks = true, standing.Blocks+stage.Blocks
		lacks := make([]bool, len(c.Recordings))
		err := together(len(lacks), func(i int) error {
			jobs, err := l.jobsLeft(ctx, c, i, forms)
			lacks[i] = len(jobs) > 0
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, span := range study.RecordingBlocks(c) {
			if !slices.Contains(lacks[span.First:span.End], true) {
				standing.Stored++
			}
		}
	}
	if standing.Blocks == 0 {
		return nil, nil
	}
	return []Standing{standing}, nil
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
		TrainFinal:        func(block int) (bool, error) { return l.has(ctx, finalKey(plan.Finals()[block])) },
		Aggregate:         func(int) (bool, error) { return l.has(ctx, outputs.aggregated()...) },
		WriteReport:       func(int) (bool, error) { return l.has(ctx, outputs.report) },
	}
	var standings []Standing
	for _, stage := range slices.Insert(stagesOf(plan, last), 0, Stage{Activity: PrepareInputs, Blocks: len(preparations)}) {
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
