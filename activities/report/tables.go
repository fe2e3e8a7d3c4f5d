package report

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

func (p *page) writeTables() {
	var summaries, differences []table
	for i := range p.Variants {
		v := &p.Variants[i]
		summaries = append(summaries, p.summaryTable(v))
		differences = append(differences, p.differenceTable(v))
	}
	scoresNote := "Estimates over replicates, with 95% intervals in brackets where the data give them."
	differencesNote := "Each condition minus its control, on the same replicates. Holm’s method corrects p over the differences " +
		"that share a variant, metric and kind of control; those with p below 0.05 are in bold."
	if len(p.Survival) > 0 {
		scoresNote += " Times are Kaplan–Meier medians."
		differencesNote += " Differences of times are of their means, with every run cut off at the limit."
	}
	p.writeGroup("Scores", summaries, scoresNote)
	p.writeGroup("ED50", []table{p.ed50Table()}, ed50Meaning)
	p.writeGroup("Paired differences", differences, differencesNote)
}

func conditionCells(c results.Condition) []cell {
	return []cell{{text: damageText(c.Damage, c.Level)}, {text: brief(c.Repair)}}
}

func (s *study) summaryTable(v *results.Variant) table {
	t := table{title: brief(s.variantLabel(v)), labels: 2, header: []string{"Damage", "Repair"}}
	for _, m := range v.Metrics {
		t.header = append(t.header, unitOf(m).title(brief(m.Label)))
	}
	for _, c := range s.conditions(v) {
		row := conditionCells(c)
		for _, m := range v.Metrics {
			row = append(row, s.scoreCell(c, m))
		}
		t.rows = append(t.rows, row)
	}
	return t.withoutEmptyColumns()
}

func (s *study) scoreCell(c results.Condition, m results.Metric) cell {
	if !s.measured(c, m) {
		return cell{text: missing}
	}
	return unitOf(m).cell(s.score(c, m))
}

func (s *study) differenceTable(v *results.Variant) table {
	t := table{title: brief(s.variantLabel(v)), labels: 3, header: []string{"Damage", "Repair", "Control"}}
	metrics := outcomes(v)
	for _, m := range metrics {
		t.header = append(t.header, unitOf(m).changeTitle(brief(m.Label)), "Holm p")
	}
	type control struct {
		versus          results.Versus
		label, baseline string
	}
	controls := []control{
		{versus: results.VersusUndamaged, label: "undamaged"},
		{versus: results.VersusUntreated, label: "untreated"},
		{versus: results.VersusFirstVariant, label: brief(s.Variants[0].Name)},
		{versus: results.VersusRandom, label: "random protection"},
		{versus: results.VersusChance, label: "chance"},
	}
	for _, name := range v.Against {
		controls = append(controls, control{results.VersusBaseline, brief(name), name})
	}
	all := s.conditions(v)
	for _, control := range controls {
		for _, c := range all {
			var numbers []cell
			compared := false
			for _, m := range metrics {
				d := s.differenceFrom(c, m, control.versus, control.baseline)
				compared = compared || known(d.Estimate)
				change := intervalCell(d.Interval, unitOf(m).signed)
				change.strong = survivesCorrection(d)
				numbers = append(numbers, change, cell{text: pValue(d.PHolm)})
			}
			if compared {
				t.rows = append(t.rows, slices.Concat(conditionCells(c), []cell{{text: control.label}}, numbers))
			}
		}
	}
	return t.withoutEmptyColumns()
}

func survivesCorrection(d results.Difference) bool { return known(d.PHolm) && *d.PHolm < significance }

func (s *study) ed50Table() table {
	t := table{labels: 3, header: []string{"Variant", "Damage", "Repair"}}
	var columns []string
	for _, l := range s.lesions {
		for _, m := range outcomes(l.variant) {
			if _, ok := s.ed50(l, results.None, m); ok && !slices.Contains(columns, m.Name) {
				columns, t.header = append(columns, m.Name), append(t.header, brief(m.Label))
			}
		}
	}
	if len(columns) == 0 {
		return t
	}
	for _, l := range scored(s.lesions) {
		if l.TwoSided {
			continue
		}
		for _, repair := range s.treatmentsOf(l) {
			row := []cell{{text: brief(l.variant.Name)}, {text: brief(l.Name)}, {text: brief(repair)}}
			for _, name := range columns {
				row = append(row, s.ed50Cell(l, repair, metricOf(l.variant, name)))
			}
			t.rows = append(t.rows, row)
		}
	}
	return s.withoutLoneVariant(t)
}

// overviewTables set the headline results side by side, a table for each headline metric.
func (s *study) overviewTables() []table {
	var tables []table
	for _, lesions := range groupBy(scored(s.lesions), func(l lesion) string { return headline(l.variant).Name }) {
		first := headline(lesions[0].variant)
		u := unitOf(first)
		t := table{
			title:  brief(first.Label) + " at the most severe level, without repair",
			labels: 2,
			header: []string{"Variant", "Damage", u.title("Healthy"), u.title("Damaged"), u.changeTitle("Change"), "ED50"},
		}
		for _, l := range lesions {
			for _, level := range l.ends() {
				m, worst := l.lead(), l.at(level, results.None)
				t.rows = append(t.rows, []cell{
					{text: brief(l.variant.Name)},
					{text: damageText(l.Name, level)},
					s.scoreCell(healthy(l.variant, results.None), m),
					s.scoreCell(worst, m),
					intervalCell(s.difference(worst, m, results.VersusUndamaged).Interval, u.signed),
					s.ed50Cell(l, results.None, m),
				})
			}
		}
		tables = append(tables, s.withoutLoneVariant(t.withoutEmptyColumns()))
	}
	return tables
}

// withoutLoneVariant drops a table's first column, the variant, when the study has only one.
func (s *study) withoutLoneVariant(t table) table {
	if s.swept() {
		return t
	}
	t.labels, t.header = t.labels-1, t.header[1:]
	for i, row := range t.rows {
		t.rows[i] = row[1:]
	}
	return t
}
