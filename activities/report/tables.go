package report

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// fewestToTest is where the least p of a sign-flip test, 2/2ⁿ, falls below 0.05.
const fewestToTest = 6

func (p *page) writeTables() {
	var summaries, differences []table
	for _, alike := range p.tableGroups() {
		for _, timed := range []bool{false, true} {
			summaries = append(summaries, p.summaryTable(alike, timed))
			differences = append(differences, p.differenceTable(alike, timed))
		}
	}
	scoresNote := "Estimates over replicates, with 95% intervals in brackets where the data give them."
	differencesNote := "Each condition minus its control, on the same replicates. Holm’s method corrects p over the differences " +
		"that share a variant, metric and kind of control; those with p below 0.05 are in bold."
	if len(p.Survival) > 0 {
		scoresNote += " Times are Kaplan–Meier medians."
		differencesNote += " Differences of times are of their means, with every run cut off at the limit."
	}
	if slices.ContainsFunc(p.networks, func(v *results.Variant) bool {
		return 1 < v.Replicates && v.Replicates < fewestToTest && !headline(v).OverUnits
	}) {
		differencesNote += fmt.Sprintf(" With fewer than %d replicates, even the clearest difference cannot reach a p below 0.05.", fewestToTest)
	}
	p.writeGroup("Scores", summaries, scoresNote)
	p.writeGroup("ED50", []table{p.ed50Table()}, ed50Meaning)
	p.writeGroup("Paired differences", differences, differencesNote)
}

func conditionCells(c results.Condition) []cell {
	return []cell{{text: damageText(c.Damage, c.Level)}, {text: brief(c.Repair)}}
}

// tableGroups gives each variant tables of its own, except that those with a single condition and
// the same metrics share theirs.
func (s *study) tableGroups() [][]*results.Variant {
	var variants []*results.Variant
	for i := range s.Variants {
		variants = append(variants, &s.Variants[i])
	}
	return groupBy(variants, func(v *results.Variant) string {
		if len(s.conditions(v)) > 1 {
			return v.Name
		}
		columns := fmt.Sprintln(v.Baseline)
		for _, m := range v.Metrics {
			columns += fmt.Sprintln(m.Name, m.Headline, unitOf(m).title(m.Label))
		}
		return columns
	})
}

// tabulated lists a variant's conditions that ran until failure, or the others. They share no metric.
func (s *study) tabulated(v *results.Variant, timed bool) []results.Condition {
	return slices.DeleteFunc(s.conditions(v), func(c results.Condition) bool { return s.measured(c, metricOf(v, results.Tau)) != timed })
}

// tabulatedOutcomes leaves out the refitted scores of a healthy network alone, which repeat the frozen ones.
func (s *study) tabulatedOutcomes(v *results.Variant) []results.Metric {
	alone := len(s.conditions(v)) == 1
	return slices.DeleteFunc(outcomes(v), func(m results.Metric) bool { return alone && m.Refits != "" })
}

// titled finishes a table of these variants, whose first column names them.
func (s *study) titled(t table, alike []*results.Variant, timed bool) table {
	switch {
	case len(alike) == 1:
		t = t.withoutColumn(0)
		t.title = brief(s.variantLabel(alike[0]))
	case alike[0].Baseline:
		t.title = "Baselines"
	}
	if timed {
		t.title = withNote("Until failure", t.title)
	} else if lesions := lesionsOf(alike[0]); len(lesions) > 0 && len(scored(lesions)) == 0 {
		t.title = withNote("Undamaged", t.title)
	}
	return t.withoutEmptyColumns().withoutIdleLabels()
}

func (s *study) summaryTable(alike []*results.Variant, timed bool) table {
	t := table{labels: 3, header: []string{"Variant", "Damage", "Repair"}}
	metrics := s.tabulatedOutcomes(alike[0])
	for _, m := range alike[0].Metrics {
		if m.Diagnostic && !m.Headline {
			metrics = append(metrics, m)
		}
	}
	for _, m := range metrics {
		t.header = append(t.header, unitOf(m).title(brief(m.Label)))
	}
	for _, v := range alike {
		for _, c := range s.tabulated(v, timed) {
			row := append([]cell{{text: brief(v.Name)}}, conditionCells(c)...)
			for _, m := range metrics {
				row = append(row, s.scoreCell(c, m))
			}
			t.rows = append(t.rows, row)
		}
	}
	return s.titled(t, alike, timed)
}

func (s *study) scoreCell(c results.Condition, m results.Metric) cell {
	if !s.measured(c, m) {
		return cell{text: missing}
	}
	return unitOf(m).cell(s.score(c, m))
}

func (s *study) differenceTable(alike []*results.Variant, timed bool) table {
	t := table{labels: 4, header: []string{"Variant", "Damage", "Repair", "Control"}}
	metrics := s.tabulatedOutcomes(alike[0])
	for _, m := range metrics {
		t.header = append(t.header, unitOf(m).changeTitle(brief(m.Label)), "Holm p")
	}
	for _, v := range alike {
		t.rows = append(t.rows, s.differenceRows(v, s.tabulated(v, timed), metrics)...)
	}
	return s.titled(t, alike, timed)
}

func (s *study) differenceRows(v *results.Variant, all []results.Condition, metrics []results.Metric) (rows [][]cell) {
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
				rows = append(rows, slices.Concat([]cell{{text: brief(v.Name)}}, conditionCells(c), []cell{{text: control.label}}, numbers))
			}
		}
	}
	return rows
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
	return s.withoutLoneVariant(t).withoutIdleLabels()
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
	return t.withoutColumn(0)
}
