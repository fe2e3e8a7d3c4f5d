package activities

import (
	"context"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
)

// rosters holds the names behind each variant's cohort. Only outputs are given them.
type rosters map[string]named

type named struct {
	*cohort.Cohort
	*cohort.Roster
}

// rosters also returns accounts of whom each cohort left out.
func (l *Library) rosters(ctx context.Context, plan *study.Plan) (all rosters, accounts []results.Cohort, err error) {
	all, loaded := rosters{}, map[string]*cohort.Roster{}
	for _, arm := range plan.Arms {
		if arm.Recorded == nil {
			continue
		}
		if loaded[arm.Roster] == nil {
			loaded[arm.Roster] = &cohort.Roster{}
			if err := l.needJSON(ctx, study.InputKey(arm.Roster), loaded[arm.Roster]); err != nil {
				return nil, nil, err
			}
		}
		all[arm.Name] = named{arm.Recorded, loaded[arm.Roster]}
		account := loaded[arm.Roster].Account(arm.Recorded)
		if !slices.ContainsFunc(accounts, account.SameAs) {
			account.Variant = arm.Name
			accounts = append(accounts, account)
		}
	}
	return all, accounts, nil
}

// name replaces the numbers that stand for subjects and cases.
func (r rosters) name(predictions *results.Predictions) {
	n, isRecorded := r[predictions.Variant]
	for i := 0; isRecorded && i < len(predictions.Rows); i++ {
		one, row := n.Cases[predictions.Rows[i].Case], &predictions.Rows[i]
		row.Subject, row.Sample = n.Entries[one.Recording].Subject, SampleName(n.Cohort, n.Entries[one.Recording], one)
	}
}

// nameNeighbours replaces the numbers that stand for subjects.
func (r rosters) nameNeighbours(reviews []results.Review) {
	for _, review := range reviews {
		n, isRecorded := r[review.Variant]
		name := func(person *results.Person) { person.Subject = n.Entries[n.Cases[person.Case].Recording].Subject }
		for i := 0; isRecorded && i < len(review.Neighbourhoods); i++ {
			neighbourhood := &review.Neighbourhoods[i]
			name(&neighbourhood.Person)
			for j := range neighbourhood.Neighbours {
				name(&neighbourhood.Neighbours[j])
			}
		}
	}
}

// SampleName is what outputs call a case: its recording's file, and the time of any event.
func SampleName(c *cohort.Cohort, recording cohort.Entry, one cohort.Case) string {
	if c.ByEvent {
		return fmt.Sprintf("%s at %.3f s", recording.File, one.Onset)
	}
	return recording.File
}

// Reveal names the recordings that a worker's failure speaks of, as far as the store allows.
func (l *Library) Reveal(ctx context.Context, run *Run, message string) string {
	_, s, err := l.restore(ctx, run.Plan)
	if err != nil {
		return message
	}
	seen := map[string]bool{"": true}
	for _, variant := range s.Variants {
		var roster cohort.Roster
		if seen[variant.Roster] || l.loadJSON(ctx, study.InputKey(variant.Roster), &roster) != nil {
			continue
		}
		seen[variant.Roster] = true
		for _, input := range variant.Inputs {
			if table, err := l.needTable(ctx, study.InputKey(input)); err == nil && table.Cohort != nil {
				message = roster.Reveal(table.Cohort, message)
			}
		}
	}
	return message
}
