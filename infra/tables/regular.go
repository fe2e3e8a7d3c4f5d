package tables

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// decodeRegular reads in one pass a table whose rows are all like its first ones, as a program's
// are. It gives up, returning nil, at anything that the two passes might judge otherwise.
func decodeRegular(l *layout, stated byte) *dataset.Table {
	s, decimal := surveyHead(l, stated)
	if s == nil {
		return nil
	}
	text, width := l.body.rest, len(l.names)
	if s.rows = min(lineEnds(text), len(text)/max(1, width-1)) + 1; s.rows > maxRows || s.rows > maxCells/width {
		return nil
	}
	r := regularRows{layout: l, decimal: decimal, known: map[string]string{}, numbers: make([][]float64, width), texts: make([][]string, width)}
	table, row := s.allocate(), 0
	for i, column := range s.columns {
		r.numbers[column.index], r.texts[column.index] = table.Columns[i].Numbers, table.Columns[i].Text
	}
	last := l.body
	for at, line := 0, l.body.linesRead+1; at < len(text); line++ {
		if text[at] != '\r' && text[at] != '\n' {
			last.rest = text[at:]
			if row == s.rows {
				return nil
			}
			if at = r.read(text, at, row); at < 0 {
				return nil
			}
			table.Lines[row] = int32(line)
			row++
		}
		if strings.HasPrefix(text[at:], "\r\n") {
			at++
		}
		at++
	}
	if s.rows, last.cells = row, nil; !last.next() || s.checkFooter(last.cells, 0) != nil || s.checkUnits() != nil {
		return nil
	}
	table.Lines = table.Lines[:s.rows]
	for i := range table.Columns {
		if column := &table.Columns[i]; column.IsText() {
			column.Text = column.Text[:s.rows]
		} else {
			column.Numbers = column.Numbers[:s.rows]
		}
	}
	return table
}

// surveyHead surveys the first rows. The decimal mark is 0 if they leave it open.
func surveyHead(l *layout, stated byte) (*survey, byte) {
	head, rows := *l, l.body
	for n := 0; n < sampleRows && rows.next(); n++ {
	}
	head.body.rest = l.body.rest[:len(l.body.rest)-len(rows.rest)]
	s, decimal, err := surveyColumns(&head, stated)
	if err != nil || l.body.separator == ' ' || l.body.separator == noSeparator {
		return nil, 0
	}
	if stated == 0 && !slices.ContainsFunc([]cellKind{pointNumber, commaNumber, eitherPoint, eitherComma}, s.has) {
		decimal = 0
	}
	s.layout = l
	return s, decimal
}

// regularRows has, for each of the file's columns, a place for its numbers or its texts, or neither.
type regularRows struct {
	*layout
	decimal byte
	numbers [][]float64
	texts   [][]string
	known   map[string]string
}

// read decodes the row that starts at a place, and returns where it ends or -1.
func (r *regularRows) read(text string, at, row int) int {
	separator, filled := r.body.separator, false
	for i, numbers := range r.numbers {
		if i > 0 {
			if at == len(text) || text[at] != separator {
				if i == r.body.sparseWidth-1 && filled {
					return at
				}
				return -1
			}
			at++
		}
		if numbers != nil {
			if value, end := leadingDecimal(text, at, r.decimal); end > at && end < len(text) && (text[end] == separator || text[end] == '\n' || text[end] == '\r') {
				numbers[row], at, filled = value, end, true
				continue
			}
		}
		end := cellEnd(text, at, separator)
		cell := strings.TrimFunc(text[at:end], isPadding)
		if at, filled = end, filled || cell != ""; !r.readCell(cell, i, row) {
			return -1
		}
	}
	if !filled || at < len(text) && text[at] == separator {
		return -1
	}
	return at
}

func (r *regularRows) readCell(cell string, column, row int) (ok bool) {
	switch {
	case strings.HasPrefix(cell, `"`):
		return false
	case r.texts[column] != nil:
		r.texts[column][row] = textValue(cell, r.known)
		return r.keepText[column] || !classify(cell).isNumber() // enough numbers would outvote the words
	case r.numbers[column] == nil: // a spare column, a row index or an empty margin
		return cell == "" || r.keepText[column] || column == 0 && r.headerLine > 0
	}
	switch kind := classify(cell); {
	case kind == blankCell, kind == wholeNumber,
		r.decimal == '.' && (kind == pointNumber || kind == eitherPoint),
		r.decimal == ',' && (kind == commaNumber || kind == eitherComma):
		r.numbers[column][row], ok = numberValue(cell, cmp.Or(r.decimal, '.'))
	}
	return ok
}

// leadingDecimal is shortDecimal for a cell whose end is not yet known. Without a number, end is at.
func leadingDecimal(text string, at int, decimal byte) (value float64, end int) {
	if end = at; end < len(text) && text[end] == ' ' {
		end++
	}
	var sign uint64
	if end < len(text) && text[end] == '-' {
		sign = 1
	}
	end += int(sign)
	first, digits, decimals := end, int64(0), 0
	for ; end < len(text) && text[end]-'0' <= 9; end++ {
		digits = digits*10 + int64(text[end]-'0')
	}
	if end > first && end < len(text) && text[end] == decimal {
		for end++; end < len(text) && text[end]-'0' <= 9; end++ {
			digits, decimals = digits*10+int64(text[end]-'0'), decimals+1
		}
	}
	if end == first || end-first > exactDigits || text[end-1] == decimal {
		return 0, at
	}
	return math.Float64frombits(math.Float64bits(float64(digits)/powersOfTen[decimals]) | sign<<63), end
}

var powersOfTen = [exactDigits]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}
