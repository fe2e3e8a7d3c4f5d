package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// These bounds keep the page small, however many variants and elements there are.
const (
	topElements     = 10
	maxAttributions = 12
	maxTiles        = 1_200_000
)

// attribution is an Attribution with the metric that its values are in.
type attribution struct {
	*results.Attribution
	metric results.Metric
}

func (s *study) attributions() []attribution {
	var all []attribution
	for i, a := range s.Attributions {
		if len(a.Contributions) > 0 && s.isNetwork(a.Variant) {
			all = append(all, attribution{&s.Attributions[i], metricOf(s.variant(a.Variant), a.Metric)})
		}
	}
	return all
}

// isShare tells whether values are shares of the weights rather than changes in performance.
func (a attribution) isShare() bool { return a.Method == "saliency" }

func (a attribution) unit() unit {
	if a.isShare() {
		share := percent
		share.changeSuffix = share.suffix
		return share
	}
	return unitOf(a.metric)
}

// number keeps three digits, since one element among many contributes little. Twelve decimals
// drop the rounding error that a sum of opposite values leaves.
func (a attribution) number(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value*a.unit().factor, 'f', 12, 64), 64)
	if rounded == 0 {
		return "0"
	}
	return significant(rounded, 3)
}

func (a attribution) amount(value float64) string { return a.number(value) + a.unit().changeSuffix }

func (a attribution) valueTitle() string {
	if a.isShare() {
		return a.unit().changeTitle("Share of all absolute weight")
	}
	return a.unit().changeTitle(brief(a.metric.Label) + ": contribution")
}

func (a attribution) title() string { return a.plural() + " by " + brief(a.Method) }

// top lists the largest contributions, equal ones in their own order.
func (a attribution) top(most int) []results.Contribution {
	var top []results.Contribution
	for _, c := range a.Contributions {
		place := len(top)
		for place > 0 && top[place-1].Value < c.Value {
			place--
		}
		top = slices.Insert(top, place, c)
		top = top[:min(len(top), most)]
	}
	return top
}

func (s *study) attributionHighlights() []string {
	var lines []string
	for _, a := range s.attributions() {
		top := a.top(2)
		opening := fmt.Sprintf("Among the first replicate’s %d %s,", len(a.Contributions), a.title())
		if a.ofGroups() {
			opening = fmt.Sprintf("Among the %d %s (%s),", len(a.Contributions), a.title(), brief(a.metric.Label))
		}
		if top[0].Value <= 0 {
			lines = append(lines, opening+" none has a value above zero.")
			continue
		}
		who, amount := brief(top[0].Name), a.amount(top[0].Value)
		if len(top) > 1 && top[1].Value == top[0].Value {
			who += " ties for first"
		} else {
			who += " ranks first"
		}
		if top[0].StandardError > 0 {
			amount = withNote(amount, "standard error "+a.number(top[0].StandardError))
		}
		lines = append(lines, fmt.Sprintf("%s %s, with %s.", opening, who, amount))
	}
	return lines
}

func (a attribution) sumSentences() string {
	sum := 0.0
	for _, c := range a.Contributions {
		sum += c.Value
	}
	text := "The values sum to " + a.amount(sum) + "."
	if a.isShare() {
		return text
	}
	u := a.unit()
	text += fmt.Sprintf(" %s is %s with all of these %s and %s with none, a difference of %s.", brief(a.metric.Label),
		u.score(&a.Intact), a.plural(), u.score(&a.Empty), a.amount(a.Intact-a.Empty))
	if a.Method == "single-lesion" {
		text += " Single lesions need not add up to it, since elements may depend on or stand in for each other."
	}
	return text
}

func (p *page) writeAttributions() {
	all := p.attributions()
	if slices.ContainsFunc(all, attribution.ofGroups) {
		p.writeNote(groupsNote)
	}
	if slices.ContainsFunc(all, func(a attribution) bool { return !a.ofGroups() }) {
		p.writeNote("Synapses and neurons are those of one network, the first replicate. Another replicate learns other weights and has another map.")
	}
	if len(all) > maxAttributions {
		p.writeNote(fmt.Sprintf("To keep the page small, it shows the first %d of %d attributions.", maxAttributions, len(all)))
	}
	tilesLeft := maxTiles
	for _, a := range all[:min(len(all), maxAttributions)] {
		variant := p.variantLabel(p.variant(a.Variant))
		p.Printf("<h3>%s</h3>\n<p>%s %s</p>\n", withNote(capitalised(a.title()), brief(variant)), a.Methods, a.sumSentences())
		if a.ofGroups() {
			p.writeGroupMaps(a, variant)
			continue
		}
		omitted := 0
		p.writeGallery(func() {
			for _, m := range a.maps() {
				if m.Rows > tilesLeft/m.Columns {
					omitted++
					continue
				}
				tilesLeft -= m.Rows * m.Columns
				caption := fmt.Sprintf("%s: %s in %s and %s.", capitalised(brief(m.Title)), a.title(), counted(m.Rows, "row"), counted(m.Columns, "column"))
				if m.Down == "" {
					caption += " They are in order along each row, from the top left."
				}
				if len(m.Tiles) < m.Rows*m.Columns {
					caption += " White places hold no element."
				}
				m.Subtitle = withNote(a.title(), variant)
				p.writeFigure(m.Draw(), caption, "map", variant, a.Method, m.Title)
			}
		})
		if omitted > 0 {
			p.writeNote("To keep the page small, it leaves out " + counted(omitted, "map") + " here.")
		}
		p.writeGroup("", []table{a.table(topElements)})
	}
}

// maps has one for each sheet, all on the same scale.
func (a attribution) maps() []figure.HeatMap {
	scale := figure.Axis{Label: a.valueTitle()}
	for _, c := range a.Contributions {
		scale.From, scale.To = min(scale.From, c.Value), max(scale.To, c.Value)
	}
	if scale.From > -1e-9*scale.To {
		scale.From = 0 // a rounding error is no reason for a second colour
	}
	var maps []figure.HeatMap
	for _, sheet := range groupBy(a.Contributions, func(c results.Contribution) string { return c.Sheet }) {
		m := figure.HeatMap{Title: cmp.Or(sheet[0].Sheet, a.Elements), Scale: scale, Format: a.number, Tiles: make([]figure.Tile, len(sheet))}
		if a.Elements == repair.Synapses {
			m.Down, m.Across = "Receiver", "Sender"
		}
		for i, c := range sheet {
			m.Rows, m.Columns = max(m.Rows, c.Row+1), max(m.Columns, c.Column+1)
			m.Tiles[i] = figure.Tile{Name: c.Name, Row: c.Row, Column: c.Column, Value: c.Value}
		}
		maps = append(maps, m)
	}
	return maps
}

func (a attribution) table(rows int) table {
	top := a.top(rows)
	t := table{
		title:  fmt.Sprintf("The top %d of %d", len(top), len(a.Contributions)),
		labels: 1, header: []string{"Element", a.valueTitle(), "Standard error"},
	}
	sampled := slices.ContainsFunc(a.Contributions, func(c results.Contribution) bool { return c.StandardError > 0 })
	for _, c := range top {
		row := []cell{{text: brief(c.Name)}, {text: a.number(c.Value)}, {text: missing}}
		if sampled {
			row[2].text = a.number(c.StandardError)
		}
		t.rows = append(t.rows, row)
	}
	if a.ofGroups() && len(top) == len(a.Contributions) {
		t.title = "All " + a.plural()
	}
	if !sampled {
		t.footnote = "No value has a sampling error."
	}
	return t.withoutEmptyColumns()
}
