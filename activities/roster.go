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
		if row.Subject, row.Sample = n.Entries[one.Recording].Subject, n.Entries[one.Recording].File; n.ByEvent {
			row.Sample += fmt.Sprintf(" at %.3f s", one.Onset)
		}
	}
}
