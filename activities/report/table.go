package report

import (
	"cmp"
	"slices"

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
		t.header = slices.Delete(t.header, column, column+1)
		for i, row := range t.rows {
			t.rows[i] = slices.Delete(row, column, column+1)
		}
	}
	return t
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
		t.rows = t.rows[:min(len(t.rows), room)]
		if room -= len(t.rows); len(t.rows) == 0 {
			continue
		}
		title := t.title
		if how != unfolded {
			title = withNote(cmp.Or(title, "Table"), counted(len(t.rows), "row"))
		}
		p.fold(how, title, func() { p.writeTable(t) })
	}
}

func (p *page) writeTable(t table) {
	class := func(column int) markup.Raw {
		if column < t.labels {
			return ` class="name"`
		}
		return ""
	}
	p.Printf(`<div class="scroll"><table><thead><tr>`)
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
			p.Printf(format, class(column), c.text)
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
