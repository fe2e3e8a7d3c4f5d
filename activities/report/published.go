package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// enoughRuns is how many replicates it takes for one to lie in each 2.5% tail.
const enoughRuns = 40

// publishedModel is one network from the literature beside our variants.
type publishedModel struct {
	name, source string
	// fewRuns marks comparisons that rest on too few replicates to be firm.
	fewRuns bool
	// figures holds, for each published figure, its comparison with each variant.
	figures [][]comparison
	// variants holds the same comparisons, for each variant.
	variants [][]comparison
}

type comparison struct {
	results.Comparison
	metric results.Metric
	// who names the variant in a sentence.
	who string
}

func (s *study) publishedModels() []publishedModel {
	var all []comparison
	for _, c := range s.Published {
		if !known(c.Ours.Estimate) || !s.isNetwork(c.Variant) {
			continue
		}
		v := s.variant(c.Variant)
		all = append(all, comparison{c, metricOf(v, c.Metric), cmp.Or(brief(s.variantLabel(v)), "this study")})
	}
	var models []publishedModel
	for _, same := range groupBy(all, func(c comparison) [2]string { return [2]string{c.Source, c.Model} }) {
		models = append(models, publishedModel{
			name:     same[0].Model,
			source:   same[0].Source,
			fewRuns:  slices.ContainsFunc(same, func(c comparison) bool { return s.variant(c.Variant).Replicates < enoughRuns }),
			figures:  groupBy(same, func(c comparison) results.Published { return c.Published }),
			variants: groupBy(same, func(c comparison) string { return c.Variant }),
		})
	}
	return models
}

func (c comparison) miss() float64 { return *c.Ours.Estimate - c.Value }

func (c comparison) missText() string {
	u := unitOf(c.metric)
	return u.size(c.miss()) + u.changeSuffix
}

func (c comparison) title() string {
	return brief(c.metric.Label) + ", " + damageText(c.Damage, c.Level)
}

// publishedText keeps the digits that the paper gave.
func (c comparison) publishedText() string {
	u := unitOf(c.metric)
	return significant(c.Value*u.factor, 6) + u.suffix
}

func byMiss(a, b comparison) int { return cmp.Compare(math.Abs(a.miss()), math.Abs(b.miss())) }

func reproducing(all []comparison) []comparison {
	return slices.DeleteFunc(slices.Clone(all), func(c comparison) bool { return !c.Reproduced })
}

// names lists a few variants and counts many.
func names(all []comparison) string {
	if len(all) > 3 {
		return counted(len(all), "variant")
	}
	var names []string
	for _, c := range all {
		names = append(names, c.who)
	}
	return listed(names)
}

func (m publishedModel) verdict() string {
	if m.fewRuns {
		return fmt.Sprintf("%s With fewer than %d replicates this test is rough.", m.reproduction(), enoughRuns)
	}
	return m.reproduction()
}

// reproduction says whether any one variant reproduces the whole model. The closest variant is the one
// whose largest miss is smallest, among those compared on the most figures.
func (m publishedModel) reproduction() string {
	figures := counted(len(m.figures), "figure")
	var complete []comparison
	for _, variant := range m.variants {
		if len(reproducing(variant)) == len(m.figures) {
			complete = append(complete, variant[0])
		}
	}
	if len(complete) > 0 {
		return fmt.Sprintf("The published %s (%s) is reproduced by %s.", brief(m.name), figures, names(complete))
	}
	closest := slices.MinFunc(m.variants, func(a, b []comparison) int {
		return cmp.Or(cmp.Compare(len(b), len(a)), byMiss(slices.MaxFunc(a, byMiss), slices.MaxFunc(b, byMiss)))
	})
	worst := slices.MaxFunc(closest, byMiss)
	who := worst.who
	if len(m.variants) > 1 {
		who = "the closest variant, " + who + ","
	}
	matched := "none"
	if n := len(reproducing(closest)); n > 0 {
		matched = fmt.Sprint("only ", n)
	}
	return fmt.Sprintf("The published %s is not reproduced: %s matches %s of its %s and misses by up to %s.",
		brief(m.name), who, matched, figures, worst.missText())
}

// figureVerdict words one published figure, given its comparison with each variant.
func figureVerdict(all []comparison) string {
	opening := withNote(all[0].title(), "published "+all[0].publishedText())
	if matches := reproducing(all); len(matches) > 0 {
		return opening + ": reproduced by " + names(matches) + "."
	}
	closest := slices.MinFunc(all, byMiss)
	side := "higher"
	if closest.miss() < 0 {
		side = "lower"
	}
	who := "Ours"
	if len(all) > 1 {
		who = "The closest, " + closest.who + ","
	}
	return fmt.Sprintf("%s: not reproduced. %s is %s %s, at %s.", opening, who, closest.missText(), side,
		unitOf(closest.metric).score(closest.Ours.Estimate))
}

func (p *page) writePublished() {
	p.writeNote("The published figures are single runs without intervals, so one counts as reproduced when it lies " +
		"within the central 95% of our single replicates. They are shown for comparison only.")
	for _, model := range p.publishedModels() {
		p.Printf("<h3>%s</h3>\n", brief(model.name))
		p.writeNote(model.source)
		p.Printf("<p><b>%s</b></p>\n<ul>\n", model.verdict())
		for _, comparisons := range model.figures {
			p.Printf("<li>%s</li>\n", figureVerdict(comparisons))
		}
		p.Printf("</ul>\n")
		p.writeGroup("", []table{model.table()})
	}
}

func (m publishedModel) table() table {
	t := table{labels: 1, header: []string{"Network"}}
	published := []cell{{text: brief(m.name) + ", published", strong: true}}
	for _, comparisons := range m.figures {
		t.header = append(t.header, comparisons[0].title())
		published = append(published, cell{text: comparisons[0].publishedText(), strong: true})
	}
	t.rows = append(t.rows, published)
	for _, variant := range m.variants {
		row := []cell{{text: variant[0].who}}
		for _, comparisons := range m.figures {
			shown := cell{text: missing}
			if i := slices.IndexFunc(variant, func(c comparison) bool { return c.Published == comparisons[0].Published }); i >= 0 {
				shown = variant[i].cell()
			}
			row = append(row, shown)
		}
		t.rows = append(t.rows, row)
	}
	t.footnote = "✓ reproduced, ✗ not reproduced. In brackets, the central 95% of single replicates."
	return t
}

func (c comparison) cell() cell {
	u := unitOf(c.metric)
	mark := "✗ "
	if c.Reproduced {
		mark = "✓ "
	}
	return cell{text: mark + u.score(c.Ours.Estimate), note: span(u.number(c.RunLow), u.number(c.RunHigh)), strong: c.Reproduced}
}
