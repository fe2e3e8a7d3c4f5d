package analysis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/study"
)

const (
	// Probes always have this many replicates, or fewer for a cohort, so that adding replicates
	// to a study does not move its levels.
	probeReplicates, cohortProbeReplicates = 32, 3
	probeLevels, finalLevels               = 13, 9
	// The collapse runs from where this share of the whole fall has happened to where this is left.
	collapseMargin = 0.05
	// leastFall is the least that counts as a collapse.
	leastFall = 0.05
)

// entryName identifies an automatic entry. Variants share its levels, so their curves compare.
type entryName struct{ kind, name string }

func nameOf(entry *damage.Entry) entryName { return entryName{entry.Kind, entry.Name} }

// search narrows each automatic entry's levels down to the range in which performance collapses.
type search struct {
	plan   *study.Plan
	levels map[entryName]damage.Levels
}

func newSearch(plan *study.Plan) *search {
	s := &search{plan, map[entryName]damage.Levels{}}
	var layouts []damage.Layout
	for _, arm := range plan.Arms {
		if !arm.Baseline {
			layouts = append(layouts, arm.Profile.Layout)
		}
	}
	s.choose(func(entry *damage.Entry) damage.Levels { return entry.Ladder(layouts) })
	return s
}

// choose gives each automatic entry those of the proposed levels that all its variants admit.
func (s *search) choose(propose func(*damage.Entry) damage.Levels) {
	chosen := map[entryName]damage.Levels{}
	for _, arm := range s.plan.Arms {
		for i := range arm.Damage {
			entry := &arm.Damage[i]
			if len(entry.Levels) > 0 {
				continue
			}
			levels, seen := chosen[nameOf(entry)]
			if !seen {
				levels = propose(entry)
			}
			chosen[nameOf(entry)] = slices.DeleteFunc(levels, func(level float64) bool { return !entry.Admits(level, arm.Profile.Layout) })
		}
	}
	s.levels = chosen
}

// resolved returns the study with the present levels in place of auto.
func (s *search) resolved() *study.Study {
	resolved := *s.plan.Study
	resolved.Variants = nil
	for _, arm := range s.plan.Arms {
		variant := *arm.Variant
		variant.Damage = slices.Clone(variant.Damage)
		for i := range variant.Damage {
			if entry := &variant.Damage[i]; len(entry.Levels) == 0 {
				entry.Levels = s.levels[nameOf(entry)]
			}
		}
		resolved.Variants = append(resolved.Variants, &variant)
	}
	return &resolved
}

// probes returns a small study of just the automatic entries, at their present levels.
func (s *search) probes() *study.Study {
	probes := &study.Study{Name: s.plan.Name}
	for v, variant := range s.resolved().Variants {
		arm, all := s.plan.Arms[v], variant.Damage
		variant.Damage, variant.Repair, variant.Attribution, variant.Replicates = nil, nil, nil, probeReplicates
		if arm.Profile.Cohort != nil {
			variant.Replicates = cohortProbeReplicates
		}
		for i, entry := range all {
			if len(arm.Damage[i].Levels) == 0 {
				variant.Damage = append(variant.Damage, entry)
			}
		}
		if len(variant.Damage) > 0 {
			probes.Variants = append(probes.Variants, variant)
		}
	}
	return probes
}

// bracket is a range of levels, by their places in a curve that starts at the harmless one.
type bracket struct{ mild, severe int }

// narrow spreads count levels over the range that covers every variant's collapse. An entry that
// collapses nowhere keeps its whole range, so that the results show as much.
func (s *search) narrow(probes *study.Plan, count int, load Loader) error {
	brackets := map[entryName]*bracket{}
	for _, arm := range probes.Arms {
		var healthy float64
		curves := map[entryName][]float64{}
		for i := range arm.Conditions {
			values, err := loadHeadline(arm, &arm.Conditions[i], load)
			if err != nil {
				return err
			}
			if entry, mean := arm.Conditions[i].Damage, stat.Mean(values, nil); entry == nil {
				healthy = mean
			} else {
				// Rounding keeps the choice of levels from turning on the order of a sum.
				curves[nameOf(entry)] = append(curves[nameOf(entry)], math.Round((healthy-mean)*1e9)/1e9)
			}
		}
		for name, falls := range curves {
			if found := collapse(falls); found != nil {
				covered := cmp.Or(brackets[name], found)
				brackets[name] = &bracket{min(covered.mild, found.mild), max(covered.severe, found.severe)}
			}
		}
	}
	s.choose(func(entry *damage.Entry) damage.Levels {
		levels := append([]float64{entry.Describe().Harmless}, s.levels[nameOf(entry)]...)
		covered := cmp.Or(brackets[nameOf(entry)], &bracket{0, len(levels) - 1})
		return entry.Between(levels[covered.mild], levels[covered.severe], count)
	})
	return nil
}

// collapse returns where a curve of falls from healthy collapses, or nil if it does not.
func collapse(falls []float64) *bracket {
	whole := slices.Max(falls)
	if whole < leastFall {
		return nil
	}
	return &bracket{
		mild:   slices.IndexFunc(falls, func(fall float64) bool { return fall > collapseMargin*whole }),
		severe: slices.IndexFunc(falls, func(fall float64) bool { return fall >= (1-collapseMargin)*whole }) + 1,
	}
}
