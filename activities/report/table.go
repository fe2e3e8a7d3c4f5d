package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lesionlab/lesionlab/activities/report/internal/markup"
	"github.com/lesionlab/lesionlab/models/results"
)

// How many rows a group of tables may have before each of them folds.
const (
	maxScreenRows = 30
	maxPrintRows  = 200
)

// maxRows is how many rows of a group of tables the page holds at all.
const maxRows = 5000

// maxLineWidth is about how many characters fit across the page. A wider table has its notes beneath its values.
const maxLineWidth = 135

type table struct {
	title, footnote string
	header          []string
	// labels counts the leading columns that name a row. The others hold numbers.
	labels int
	rows   [][]cell
}

// cell is a value and, in brackets, a note such as its interval.
type cell struct {
	text, note string
	strong     bool
}

func intervalCell(i results.Interval, format func(float64) string) cell {
	if !known(i.Estimate) {
		return cell{text: missing}
	}
	return cell{text: format(*i.Estimate), note: bounds(i, format)}
}

func (u unit) cell(i results.Interval) cell {
	if u.isTime() && !known(i.Estimate) {
		return cell{text: notReached, note: u.bounds(i)}
	}
	// A weak band's power, for one, would read as zero. Anything smaller still is a rounding error.
	if u == plain && known(i.Estimate) && isZero(u.number(*i.Estimate)) && math.Abs(*i.Estimate) > 1e-12 {
		return intervalCell(i, func(value float64) string { return scientific(value, 1) })
	}
	shown := intervalCell(i, u.number)
	shown.note = u.bounds(i)
	return shown
}

// withoutEmptyColumns drops the columns of numbers that no row fills.
func (t table) withoutEmptyColumns() table {
	for column := len(t.header) - 1; column >= t.labels; column-- {
		if slices.ContainsFunc(t.rows, func(row []cell) bool { return row[column].text != missing }) {
			continue
		}
		t = t.withoutColumn(column)
	}
	return t
}

// withoutIdleLabels drops the columns that call every row healthy or untreated, unless no other names the rows.
func (t table) withoutIdleLabels() table {
	for column := t.labels - 1; column >= 0 && t.labels > 1; column-- {
		if !slices.ContainsFunc(t.rows, func(row []cell) bool { return row[column].text != undamagedText && row[column].text != results.None }) {
			t = t.withoutColumn(column)
		}
	}
	return t
}

func (t table) withoutColumn(column int) table {
	if column < t.labels {
		t.labels--
	}
	t.header = slices.Delete(t.header, column, column+1)
	for i, row := range t.rows {
		t.rows[i] = slices.Delete(row, column, column+1)
	}
	return t
}

// width estimates how many characters a row needs, with each note beside its value.
func (t table) width() (characters int) {
	const padding = 3
	for column := range t.header {
		widest := 0
		for _, row := range t.rows {
			widest = max(widest, utf8.RuneCountInString(row[column].text)+utf8.RuneCountInString(row[column].note))
		}
		characters += widest + padding
	}
	return characters
}

// writeGroup writes tables that belong together under one heading, if any has rows.
func (p *page) writeGroup(heading string, tables []table, notes ...string) {
	rows := 0
	for _, t := range tables {
		rows += len(t.rows)
	}
	if rows == 0 {
		return
	}
	if heading != "" {
		p.Printf("<h3>%s</h3>\n", heading)
	}
	for _, note := range notes {
		p.writeNote(note)
	}
	how := unfolded
	switch {
	case rows > maxPrintRows:
		how = foldedInPrintToo
	case rows > maxScreenRows:
		how = foldedOnScreen
	}
	if rows > maxRows {
		p.writeOmission(maxRows, rows, "rows")
	}
	room := maxRows
	for _, t := range tables {
		size := counted(len(t.rows), "row")
		if len(t.rows) > room {
			t.rows, size = t.rows[:room], fmt.Sprintf("%d of %s", room, size)
		}
		if room -= len(t.rows); len(t.rows) == 0 {
			continue
		}
		title := t.title
		if how != unfolded {
			title = withNote(cmp.Or(title, "Table"), size)
		}
		p.fold(how, title, func() { p.writeTable(t) })
	}
}

// breakable lets a narrow page break a variant's name after its commas.
func breakable(text string) any {
	if !strings.Contains(text, "=") {
		return text
	}
	var escaped markup.Buffer
	escaped.Printf("%s", text)
	return markup.Raw(strings.ReplaceAll(string(escaped.Raw()), ",", ",<wbr>"))
}

func (p *page) writeTable(t table) {
	class := func(column int) markup.Raw {
		if column < t.labels {
			return ` class="name"`
		}
		return ""
	}
	var layout markup.Raw
	if t.width() > maxLineWidth {
		layout = ` class="stacked"`
	}
	p.Printf(`<div class="scroll"><table%s><thead><tr>`, layout)
	for column, title := range t.header {
		p.Printf("<th%s>%s</th>", class(column), title)
	}
	p.Printf("</tr></thead><tbody>\n")
	for _, row := range t.rows {
		p.Printf("<tr>")
		for column, c := range row {
			format := "<td%s>%s"
			if c.strong {
				format = "<td%s><b>%s</b>"
			}
			p.Printf(format, class(column), breakable(c.text))
			if c.note != "" {
				p.Printf(" <small>(%s)</small>", c.note)
			}
		}
		p.Printf("\n")
	}
	p.Printf("</tbody></table></div>\n")
	if t.footnote != "" {
		p.writeNote(t.footnote)
	}
}
