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
	ran         map[results.Condition]bool
	curves      map[results.Condition][]*results.Curve
	survivals   map[scoreKey]*results.Survival
	// networks are the variants that the study is about: neither baselines nor confirming runs.
	networks, baselines []*results.Variant
	// lesions pairs each network with each of its damage entries.
	lesions []lesion
}

type scoreKey struct {
	results.Condition
	metric string
}

type differenceKey struct {
	scoreKey
	versus   results.Versus
	baseline string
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
		ran:         map[results.Condition]bool{},
		curves:      map[results.Condition][]*results.Curve{},
		survivals:   make(map[scoreKey]*results.Survival, len(f.Survival)),
	}
	for _, row := range f.Summary {
		s.scores[scoreKey{row.Condition, row.Metric}] = row.Interval
		s.ran[row.Condition] = true
	}
	for i, row := range f.Curves {
		s.curves[row.Condition] = append(s.curves[row.Condition], &f.Curves[i])
	}
	for i, row := range f.Survival {
		s.survivals[scoreKey{row.Condition, row.Metric}] = &f.Survival[i]
	}
	for i, row := range f.Differences {
		s.differences[differenceKey{scoreKey{row.Condition, row.Metric}, row.Versus, row.Baseline}] = &f.Differences[i]
	}
	for _, row := range f.ED50 {
		curve := results.Condition{Variant: row.Variant, Damage: row.Damage, Repair: row.Repair}
		s.ed50s[scoreKey{curve, row.Metric}] = row.Interval
	}
	for i := range f.Variants {
		switch v := &f.Variants[i]; {
		case v.Baseline:
			s.baselines = append(s.baselines, v)
		case v.Confirms == "":
			s.networks, s.lesions = append(s.networks, v), append(s.lesions, lesionsOf(v)...)
		}
	}
	return s
}

func (s *study) score(c results.Condition, m results.Metric) results.Interval {
	return s.scores[scoreKey{c, m.Name}]
}

// measured tells a metric that a condition lacks from a median that it did not reach.
func (s *study) measured(c results.Condition, m results.Metric) bool {
	_, ok := s.scores[scoreKey{c, m.Name}]
	return ok
}

// curve is nil when the condition has none.
func (s *study) curve(c results.Condition, metric string) *results.Curve {
	if i := slices.IndexFunc(s.curves[c], func(curve *results.Curve) bool { return curve.Metric == metric }); i >= 0 {
		return s.curves[c][i]
	}
	return nil
}

// survival is nil when the condition has none.
func (s *study) survival(c results.Condition, m results.Metric) *results.Survival {
	return s.survivals[scoreKey{c, m.Name}]
}

func (s *study) difference(c results.Condition, m results.Metric, versus results.Versus) results.Difference {
	return s.differenceFrom(c, m, versus, "")
}

func (s *study) differenceFrom(c results.Condition, m results.Metric, versus results.Versus, baseline string) results.Difference {
	if d := s.differences[differenceKey{scoreKey{c, m.Name}, versus, baseline}]; d != nil {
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
func (s *study) swept() bool { return len(s.networks) > 1 }

func (s *study) isNetwork(name string) bool { return slices.Contains(s.networks, s.variant(name)) }

// variantLabel is empty for a study's only network, whose name "main" tells a reader nothing.
func (s *study) variantLabel(v *results.Variant) string {
	if s.swept() || v.Baseline || v.Confirms != "" {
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

// ends lists the most severe level, on each side of the harmless one.
func (l lesion) ends() []float64 {
	if l.TwoSided && len(l.Levels) > 1 {
		return []float64{l.Levels[0], l.severest()}
	}
	return []float64{l.severest()}
}

// timed tells whether the entry runs until failure, and so has times and no scores.
func (l lesion) timed() bool { return l.UntilError > 0 }

// lead is the metric that findings about the entry are worded in.
func (l lesion) lead() results.Metric {
	if l.timed() {
		return metricOf(l.variant, results.Tau)
	}
	return headline(l.variant)
}

// joinsHealthy tells whether the undamaged network belongs on the entry's curves. It does not where
// the harmless level ran, nor under ageing or combined damage, which do harm even at that level.
func (l lesion) joinsHealthy() bool {
	return !l.timed() && !l.AlwaysHarms && !slices.Contains(l.Levels, l.Harmless)
}

// scored leaves out the entries that run until failure.
func scored(lesions []lesion) []lesion { return slices.DeleteFunc(slices.Clone(lesions), lesion.timed) }

// repairsOf lists the repairs that ran with a damage entry.
func (s *study) repairsOf(l lesion) []string {
	return slices.DeleteFunc(treatments(l.variant)[1:], func(repair string) bool {
		return len(l.Levels) > 0 && !s.ran[l.at(l.severest(), repair)]
	})
}

// treatmentsOf lists no repair, then the repairs that ran with a damage entry.
func (s *study) treatmentsOf(l lesion) []string {
	return slices.Insert(s.repairsOf(l), 0, results.None)
}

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

// conditions lists those of a variant that ran, each treatment from healthy to the most severe.
func (s *study) conditions(v *results.Variant) []results.Condition {
	var all []results.Condition
	for _, repair := range treatments(v) {
		all = append(all, healthy(v, repair))
		for _, l := range lesionsOf(v) {
			for _, level := range l.Levels {
				all = append(all, l.at(level, repair))
			}
		}
	}
	return slices.DeleteFunc(all, func(c results.Condition) bool { return !s.ran[c] })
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
	return results.Metric{Name: name, Label: name, Time: name == results.Tau}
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
