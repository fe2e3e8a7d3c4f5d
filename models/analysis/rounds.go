package analysis

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/study"
)

// Next returns the plan that follows a number of finished rounds, and whether it is the last.
//
// Two rounds of probes precede a study with automatic levels, and a ranked study is followed by
// one that adds fresh replicates of its best variants. Nothing is remembered between calls: each
// decision is made again from the stored trials, and so comes out the same after a crash.
func Next(s *study.Study, prepared map[string]*dataset.Table, finished int, load Loader) (plan *study.Plan, last bool, err error) {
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

// freshSeedOffset puts a confirmation's seed far from any that a person would choose.
const freshSeedOffset = 1_000_000_007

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
		fresh.Seed, fresh.Attribution = fresh.Seed+freshSeedOffset, nil
		confirming.Variants = append(confirming.Variants, &fresh)
	}
	return &confirming, nil
}
