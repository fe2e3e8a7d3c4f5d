package activities

import (
	"context"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/store/claims"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/study"
)

// kinds are those of the objects that runs claim.
var kinds = []string{
	"plans", "inputs", "signals", "spikes", "features", "traits", "prepared",
	"checkpoints", "snapshots", "trials", "attributions", "models", "results",
}

// recordingKeys lists all that may be stored of a cohort's recordings.
func recordingKeys(c *cohort.Cohort, forms []string) (keys []string) {
	forms = sourcesOf(c, forms)
	for i, recording := range c.Recordings {
		keys = append(keys, intake.SignalKey(recording.Signal), traitsKey(recording.Signal))
		for _, form := range forms {
			if c.Offers(form) {
				keys = append(keys, productKey(c.JobFor(form, i)))
			}
		}
	}
	return keys
}

// keepRecordings records a run that has no stages, and claims only a cohort's recordings.
func (l *Library) keepRecordings(ctx context.Context, name string, examined *intake.Examined) (leave func(), err error) {
	keys := recordingKeys(examined.Cohort, examined.Forms)
	run := &Run{Name: name, Plan: study.InputKey(cohort.Digest(keys)), Encodes: true}
	if leave, err = l.attend(ctx, run, keys); err != nil {
		return nil, err
	}
	return func() {
		_ = l.End(ctx, run.ID, Outcome{}) // without it the run is listed as interrupted
		leave()
	}, nil
}

// keysOf lists what the stages of one round store.
func keysOf(plan *study.Plan, last bool) (keys []string) {
	for _, training := range plan.Trainings {
		keys = append(keys, training.Checkpoints.Key())
	}
	for _, evaluation := range plan.Evaluations {
		for _, piece := range evaluation.Trials() {
			keys = append(keys, piece.Key())
		}
	}
	if !last {
		return keys
	}
	for _, attribution := range plan.Attributions {
		keys = append(keys, attribution.Piece.Key())
	}
	for _, arm := range plan.Finals() {
		keys = append(keys, finalKey(arm))
	}
	return append(keys, outputsOf(plan).findings) // the other outputs differ only in their suffix
}

// Collect forgets the runs whose IDs choose returns, and removes what no other run needs. No run
// can begin between that call and the end.
func (l *Library) Collect(ctx context.Context, dryRun bool, choose func() ([]string, error)) (claims.Collected, error) {
	return claims.Collect(ctx, l.objects, claims.Collection{Kinds: kinds, DryRun: dryRun, Forget: func() (ids, records []string, err error) {
		ids, err = choose()
		for _, id := range ids {
			records = append(records, outcomeKey(id), runKey(id))
		}
		return ids, records, err
	}})
}
