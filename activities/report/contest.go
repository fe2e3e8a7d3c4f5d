package report

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

const (
	significance = 0.05
	// fewestShuffles is how many a permutation test needs for p to reach 0.05.
	fewestShuffles = 19
	// Resampling fewer than fewestUnits decides nothing: all five favour one side by luck once in 16 times.
	fewestUnits = 6
)

// standing is how a healthy classifier's headline score compares with a rival's.
type standing int

const (
	undecided standing = iota
	better
	worse
)

func (s standing) String() string { return [...]string{"not shown to differ", "better", "worse"}[s] }

// contest sets a classifier against chance or a baseline. Its difference is empty if they did not pair.
type contest struct {
	rival      string
	score      *float64
	difference results.Difference
	standing   standing
}

// review is nil for a variant that does not classify cases.
func (s *study) review(v *results.Variant) *results.Review {
	if i := slices.IndexFunc(s.Reviews, func(r results.Review) bool { return r.Variant == v.Name }); i >= 0 {
		return &s.Reviews[i]
	}
	return nil
}

// classifiers lists the networks that have a review.
func (s *study) classifiers() []*results.Variant {
	return slices.DeleteFunc(slices.Clone(s.networks), func(v *results.Variant) bool { return s.review(v) == nil })
}

// contests has chance first, and then each baseline.
func (s *study) contests(v *results.Variant) []contest {
	m, start := headline(v), healthy(v, results.None)
	all := []contest{{rival: "chance", score: m.Chance, difference: s.difference(start, m, results.VersusChance)}}
	for _, name := range v.Against {
		if name == results.UntunedBaseline { // it is the same model, and the search's verdict gives that difference
			continue
		}
		all = append(all, contest{
			rival: brief(name), score: s.score(healthy(s.variant(name), results.None), m).Estimate,
			difference: s.differenceFrom(start, m, results.VersusBaseline, name),
		})
	}
	review := s.review(v)
	// Resampling leaves out the luck of fitting, so a permutation test has the last word on chance.
	isPermuted := review.Permutation != nil && review.Permutation.Shuffles >= fewestShuffles
	for i, c := range all {
		switch sign := direction(c.difference.Interval); {
		case !survivesCorrection(c.difference):
		case i == 0 && sign > 0 && isPermuted:
			if review.Permutation.P <= significance {
				all[i].standing = better
			}
		case review.Units >= fewestUnits:
			all[i].standing = [...]standing{worse, undecided, better}[1+sign]
		}
	}
	return all
}

func rivalsWhere(contests []contest, wanted standing) []string {
	var names []string
	for _, c := range contests {
		if c.standing == wanted {
			names = append(names, c.rival)
		}
	}
	return names
}

func (c contest) sentence(u unit) string {
	opening, d := "Against "+withNote(c.rival, u.score(c.score)), c.difference
	if !known(d.Estimate) {
		return opening + " there is no paired difference, since the two were not scored on the same cases."
	}
	evidence := ""
	if bounded(d.Interval) {
		evidence = fmt.Sprintf("95%% interval %s; Holm p %s", bounds(d.Interval, u.signed), pValue(d.PHolm))
	}
	return fmt.Sprintf("%s it is %s: %s.", opening, c.standing, withNote(u.signed(*d.Estimate)+u.changeSuffix, evidence))
}

func (s *study) permutationSentence(test *results.Permutation, u unit) string {
	if test == nil && s.Search != nil {
		return "No permutation test was run, since each shuffle would have to repeat the search."
	} else if test == nil {
		return "No permutation test was run; task.split.permutations asks for one."
	}
	text := fmt.Sprintf("With labels shuffled, %d of %s scored as high (p %s; 95th percentile %s).",
		test.AsHigh, counted(test.Shuffles, "refitted validation"), pValue(&test.P), u.score(&test.Percentile95))
	if test.Shuffles < fewestShuffles {
		text += " That is too few for p to reach 0.05; raise task.split.permutations."
	}
	return text
}

// strongestBaseline returns the variant's baseline with the highest headline score, or nil.
func (s *study) strongestBaseline(v *results.Variant) *results.Variant {
	var starts []results.Condition
	for _, name := range v.Against {
		starts = append(starts, healthy(s.variant(name), results.None))
	}
	return s.highest(starts, headline(v))
}

// highest returns the variant of the condition that scores highest, or nil if none has a score.
func (s *study) highest(conditions []results.Condition, m results.Metric) *results.Variant {
	if rows := s.ranked(conditions, m); len(rows) > 0 {
		return s.variant(rows[len(rows)-1].Variant)
	}
	return nil
}
