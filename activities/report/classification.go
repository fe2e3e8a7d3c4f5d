package report

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// maxOpenReviews is how many classifiers show their matrix and figures unfolded, and maxReviews
// how many have them at all. The tables of a results folder hold every one.
const maxOpenReviews, maxReviews = 2, 12

func (p *page) classificationTitle() string {
	if slices.ContainsFunc(p.Reviews, func(r results.Review) bool { return r.Target == "" }) {
		return "Classification"
	}
	return "Prediction"
}

func (p *page) writeClassification() {
	classifiers := p.classifiers()
	var contests []table
	for _, alike := range groupBy(classifiers, func(v *results.Variant) string { return headline(v).Name }) {
		contests = append(contests, p.contestTable(alike))
	}
	p.writeGroup("Against chance and the baselines", contests,
		"Healthy networks minus each rival, on the same held-out cases. “Better” and “worse” need a Holm p below 0.05. "+
			"Where 19 or more shuffles ran, beating chance also needs a permutation p of at most 0.05; every other verdict needs six or more subjects or runs. "+
			"“Not shown to differ” does not mean equal: read the interval.")
	for i, v := range classifiers[:min(len(classifiers), maxReviews)] {
		how := unfolded
		if i >= maxOpenReviews {
			how = foldedOnScreen
		}
		p.fold(how, brief(p.variantLabel(v)), func() {
			p.writeGroup("", []table{confusionTable(p.review(v))})
			p.writeGallery(func() { p.writeReviewFigures(v) })
		})
	}
	if left := len(classifiers) - maxReviews; left > 0 {
		p.writeNote("The CSV files hold the figures of " + counted(left, "more variant") + ".")
	}
	p.writeGroup("Models and baselines", []table{p.reviewTable()})
}

func (s *study) contestTable(variants []*results.Variant) table {
	m := headline(variants[0])
	u := unitOf(m)
	t := table{title: brief(m.Label), labels: 3, header: []string{"Variant", "Against", "Result", u.title("Model"), u.title("Rival"), u.changeTitle("Difference"), "Holm p"}}
	for _, v := range variants {
		own := intervalCell(results.Interval{Estimate: s.score(healthy(v, results.None), m).Estimate}, u.number)
		for _, c := range s.contests(v) {
			t.rows = append(t.rows, []cell{
				{text: brief(v.Name)},
				{text: c.rival},
				{text: c.standing.String(), strong: c.standing != undecided},
				own,
				intervalCell(results.Interval{Estimate: c.score}, u.number),
				intervalCell(c.difference.Interval, u.signed),
				{text: pValue(c.difference.PHolm)},
			})
		}
	}
	return s.withoutLoneVariant(t)
}

// confusionTable has no rows for a number.
func confusionTable(r *results.Review) table {
	t := table{
		title: "Confusion matrix", labels: 1, header: []string{"True class", "Cases"},
		footnote: "Each cell is the mean count over replicates, then its share of the row with a 95% interval over " + r.Unit + "s. " +
			"Sensitivity and specificity are of each class against the rest.",
	}
	for _, class := range r.Classes {
		row := []cell{{text: brief(class.Name)}, {text: decimal(float64(class.Cases), 0)}}
		for i, share := range class.Predicted {
			row = append(row, cell{
				text: decimal(*share.Estimate*float64(class.Cases), 1), strong: r.Classes[i].Name == class.Name,
				note: percent.score(share.Estimate) + ", " + percent.bounds(share),
			})
		}
		if len(class.Predicted) > 0 {
			t.header = append(t.header, "Predicted "+brief(class.Name))
		}
		t.rows = append(t.rows, append(row, percent.cell(class.Sensitivity), percent.cell(class.Specificity)))
	}
	t.header = append(t.header, percent.title("Sensitivity"), percent.title("Specificity"))
	return t
}

// maxClassColumns is the most classes whose sensitivities fit beside each other.
const maxClassColumns = 6

// reviewTable has a row for each classifier and baseline.
func (s *study) reviewTable() table {
	var names []string
	for _, r := range s.Reviews {
		for _, class := range r.Classes {
			if len(names) <= maxClassColumns && !slices.Contains(names, class.Name) {
				names = append(names, class.Name)
			}
		}
	}
	if len(names) > maxClassColumns {
		names = nil
	}
	t := table{labels: 1, header: []string{"Model"}}
	for _, name := range names {
		t.header = append(t.header, percent.title("Sensitivity to "+brief(name)))
	}
	t.header = append(t.header, "Calibration error", "Shuffles", "Their 95th percentile", "Permutation p")
	absent := cell{text: missing}
	for _, v := range slices.Concat(s.networks, s.baselines) {
		r := s.review(v)
		if r == nil {
			continue
		}
		row := append([]cell{{text: brief(cmp.Or(s.variantLabel(v), "network"))}}, slices.Repeat([]cell{absent}, len(t.header)-1)...)
		for _, class := range r.Classes {
			if at := slices.Index(names, class.Name); at >= 0 {
				row[1+at] = percent.cell(class.Sensitivity)
			}
		}
		rest := row[1+len(names):]
		if r.Reliability != nil {
			rest[0] = plain.cell(r.Reliability.Error)
		}
		if rest[1].text = "none"; r.Permutation != nil {
			test := r.Permutation
			rest[1].text, rest[2].text, rest[3].text = decimal(float64(test.Shuffles), 0), unitOf(headline(v)).score(&test.Percentile95), pValue(&test.P)
		}
		t.rows = append(t.rows, row)
	}
	return t.withoutEmptyColumns()
}
