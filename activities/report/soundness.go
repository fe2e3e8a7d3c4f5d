package report

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// unsoundness says where a variant's simulation left the range in which its results mean something:
// when healthy or, failing that, under which conditions.
func (s *study) unsoundness(v *results.Variant) []string {
	var lines []string
	for _, m := range v.Metrics {
		if m.Sound == nil {
			continue
		}
		start, conditions := healthy(v, results.None), s.conditions(v)
		whenHealthy := s.fault(start, m)
		if whenHealthy != "" {
			value := significant(*s.score(start, m).Estimate*unitOf(m).factor, 3) + unitOf(m).suffix
			lines = append(lines, fmt.Sprintf("Even when healthy, %s (%s: %s), so its other results mean little.", whenHealthy, brief(m.Label), value))
		}
		for _, same := range groupBy(conditions, func(c results.Condition) string { return s.fault(c, m) }) {
			if fault := s.fault(same[0], m); fault != "" && fault != whenHealthy {
				lines = append(lines, fmt.Sprintf("In %d of %s %s: %s.", len(same), counted(len(conditions), "condition"), fault, someConditions(same)))
			}
		}
	}
	return lines
}

// fault is empty for a sound condition.
func (s *study) fault(c results.Condition, m results.Metric) string {
	switch estimate := s.score(c, m).Estimate; {
	case known(estimate) && *estimate < m.Sound.Low:
		return m.Sound.Below
	case known(estimate) && *estimate > m.Sound.High:
		return m.Sound.Above
	}
	return ""
}

func someConditions(conditions []results.Condition) string {
	const named = 4
	var names []string
	for _, c := range conditions[:min(len(conditions), named)] {
		name := damageText(c.Damage, c.Level)
		if c.Repair != results.None {
			name += " with " + brief(c.Repair)
		}
		names = append(names, name)
	}
	if rest := len(conditions) - named; rest > 0 {
		names = append(names, fmt.Sprintf("%d more", rest))
	}
	return listed(names)
}

// warnings open the findings, those about healthy networks before any other variant's.
func (s *study) warnings() []highlight {
	var grave, others []highlight
	for _, v := range s.networks {
		list := &others
		if slices.ContainsFunc(v.Metrics, func(m results.Metric) bool { return m.Sound != nil && s.fault(healthy(v, results.None), m) != "" }) {
			list = &grave
		}
		for _, text := range s.unsoundness(v) {
			*list = append(*list, highlight{s.variantLabel(v), text})
		}
	}
	all := append(grave, others...)
	if left := len(all) - maxHighlights; left > 1 {
		all = append(all[:maxHighlights], highlight{text: fmt.Sprintf("There are %d more such warnings; the report’s tables hold the values.", left)})
	}
	return all
}
