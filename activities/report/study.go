package report

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// study is the findings, indexed. What they lack is looked up as an empty interval.
type study struct {
	*results.Findings
	scores      map[scoreKey]results.Interval
	differences map[differenceKey]*results.Difference
	ed50s       map[scoreKey]results.Interval
	// lesions pairs each variant with each of its damage entries.
	lesions []lesion
}

type scoreKey struct {
	results.Condition
	metric string
}

type differenceKey struct {
	scoreKey
	versus results.Versus
}

// lesion is one damage entry of one variant. It has at least one level.
type lesion struct {
	variant *results.Variant
	results.Damage
}

func newStudy(f *results.Findings) *study {
	s := &study{
		Findings:    f,
		scores:      make(map[scoreKey]results.Interval, len(f.Summary)),
		differences: make(map[differenceKey]*results.Difference, len(f.Differences)),
		ed50s:       make(map[scoreKey]results.Interval, len(f.ED50)),
	}
	for _, row := range f.Summary {
		s.scores[scoreKey{row.Condition, row.Metric}] = row.Interval
	}
	for i, row := range f.Differences {
		s.differences[differenceKey{scoreKey{row.Condition, row.Metric}, row.Versus}] = &f.Differences[i]
	}
	for _, row := range f.ED50 {
		curve := results.Condition{Variant: row.Variant, Damage: row.Damage, Repair: row.Repair}
		s.ed50s[scoreKey{curve, row.Metric}] = row.Interval
	}
	for i := range f.Variants {
		s.lesions = append(s.lesions, lesionsOf(&f.Variants[i])...)
	}
	return s
}

func (s *study) score(c results.Condition, m results.Metric) results.Interval {
	return s.scores[scoreKey{c, m.Name}]
}

func (s *study) difference(c results.Condition, m results.Metric, versus results.Versus) results.Difference {
	if d := s.differences[differenceKey{scoreKey{c, m.Name}, versus}]; d != nil {
		return *d
	}
	return results.Difference{}
}

func (s *study) ed50(l lesion, repair string, m results.Metric) (results.Interval, bool) {
	interval, ok := s.ed50s[scoreKey{l.at(0, repair), m.Name}]
	return interval, ok
}

// variant returns an empty variant for an unknown name.
func (s *study) variant(name string) *results.Variant {
	if i := slices.IndexFunc(s.Variants, func(v results.Variant) bool { return v.Name == name }); i >= 0 {
		return &s.Variants[i]
	}
	return &results.Variant{Name: name}
}

// swept tells whether variants need naming.
func (s *study) swept() bool { return len(s.Variants) > 1 }

// variantLabel is empty for a study's only variant, whose name "main" tells a reader nothing.
func (s *study) variantLabel(v *results.Variant) string {
	if s.swept() {
		return v.Name
	}
	return ""
}

func lesionsOf(v *results.Variant) []lesion {
	var lesions []lesion
	for _, damage := range v.Damage {
		if len(damage.Levels) > 0 {
			lesions = append(lesions, lesion{v, damage})
		}
	}
	return lesions
}

func (l lesion) at(level float64, repair string) results.Condition {
	return results.Condition{Variant: l.variant.Name, Damage: l.Name, Level: level, Repair: repair}
}

func (l lesion) severest() float64 { return l.Levels[len(l.Levels)-1] }

func healthy(v *results.Variant, repair string) results.Condition {
	return results.Condition{Variant: v.Name, Damage: results.None, Repair: repair}
}

// treatments lists no repair, then the variant's repairs.
func treatments(v *results.Variant) []string {
	names := []string{results.None}
	for _, repair := range v.Repairs {
		names = append(names, repair.Name)
	}
	return names
}

// conditions lists a variant's conditions, each treatment from healthy to the most severe.
func conditions(v *results.Variant) []results.Condition {
	var all []results.Condition
	for _, repair := range treatments(v) {
		all = append(all, healthy(v, repair))
		for _, l := range lesionsOf(v) {
			for _, level := range l.Levels {
				all = append(all, l.at(level, repair))
			}
		}
	}
	return all
}

// outcomes lists the metrics that are about the memory, the headline first.
func outcomes(v *results.Variant) []results.Metric {
	var metrics []results.Metric
	for _, m := range v.Metrics {
		switch {
		case m.Headline:
			metrics = slices.Insert(metrics, 0, m)
		case !m.Diagnostic:
			metrics = append(metrics, m)
		}
	}
	return metrics
}

func headline(v *results.Variant) results.Metric {
	if metrics := outcomes(v); len(metrics) > 0 {
		return metrics[0]
	}
	return results.Metric{}
}

// metricOf returns a bare metric for a name that the variant lacks.
func metricOf(v *results.Variant, name string) results.Metric {
	if i := slices.IndexFunc(v.Metrics, func(m results.Metric) bool { return m.Name == name }); i >= 0 {
		return v.Metrics[i]
	}
	return results.Metric{Name: name, Label: name}
}

// groupBy gathers the items that share a key, in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		place, seen := places[k]
		if !seen {
			place, places[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}
