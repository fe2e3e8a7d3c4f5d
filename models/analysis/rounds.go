package analysis

import (
	"slices"
	"sync"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/study"
)

// Rounds decides the work of one study. It is safe for concurrent use.
type Rounds struct {
	study    *study.Study
	prepared map[string]*dataset.Table
	// tuning spares a search from being replayed from its start in every round.
	replaying sync.Mutex
	tuning    *tuning
}

// NewRounds returns the rounds of a study, given its prepared inputs by key.
func NewRounds(s *study.Study, prepared map[string]*dataset.Table) *Rounds {
	return &Rounds{study: s, prepared: prepared}
}

// Next returns the plan that follows a number of finished rounds, and whether it is the last.
//
// Two rounds of probes precede a study with automatic levels, and a ranked study is followed by
// one that adds fresh replicates of its best variants. A search has a round for each generation.
// Every decision follows from the stored trials alone, and so comes out the same after a crash.
func (r *Rounds) Next(finished int, load Loader) (plan *study.Plan, last bool, err error) {
	s, prepared := r.study, r.prepared
	if s.Search != nil {
		return r.nextOfSearch(finished, load)
	}
	if plan, err = study.NewPlan(s, prepared); err != nil {
		return nil, false, err
	}
	if search := newSearch(plan); len(search.levels) > 0 {
		for _, count := range []int{probeLevels, finalLevels} {
			probes, err := study.NewPlan(search.probes(), prepared)
			if finished--; finished < 0 || err != nil {
				return probes, false, err
			}
			if err := search.narrow(probes, count, load); err != nil {
				return nil, false, err
			}
		}
		if plan, err = study.NewPlan(search.resolved(), prepared); err != nil {
			return nil, false, err
		}
	}
	if plan.Rank == nil || slices.ContainsFunc(plan.Variants, func(v *study.Variant) bool { return v.Confirms != "" }) {
		return plan, true, nil
	}
	if finished == 0 {
		return plan, false, nil
	}
	confirming, err := withConfirmation(plan, load)
	if err != nil {
		return nil, false, err
	}
	plan, err = study.NewPlan(confirming, prepared)
	return plan, true, err
}

func (r *Rounds) nextOfSearch(finished int, load Loader) (plan *study.Plan, last bool, err error) {
	r.replaying.Lock()
	defer r.replaying.Unlock()
	if r.tuning == nil || r.tuning.rounds > finished {
		searcher, err := study.NewSearcher(r.study, r.prepared)
		if err != nil {
			return nil, false, err
		}
		if r.tuning, err = newTuning(searcher); err != nil {
			return nil, false, err
		}
	}
	if err := r.tuning.replay(finished, load); err != nil {
		return nil, false, err
	}
	if len(r.tuning.pending) > 0 {
		plan, err = r.tuning.round()
		return plan, false, err
	}
	final, err := r.tuning.final()
	if err != nil {
		return nil, false, err
	}
	plan, err = study.NewPlan(final, r.prepared)
	return plan, true, err
}

func withConfirmation(plan *study.Plan, load Loader) (*study.Study, error) {
	ranking, err := rank(plan, load)
	if err != nil {
		return nil, err
	}
	confirming := *plan.Study
	confirming.Variants = slices.Clip(plan.Variants)
	for _, standing := range ranking.Standings[:2] {
		fresh := *plan.Variants[slices.IndexFunc(plan.Variants, func(v *study.Variant) bool { return v.Name == standing.Variant })]
		fresh.Role = study.Role{Name: "confirm/" + fresh.Name, Confirms: fresh.Name}
		fresh.Seed, fresh.Attribution = fresh.Seed+study.FreshSeedOffset, nil
		confirming.Variants = append(confirming.Variants, &fresh)
	}
	return &confirming, nil
}
