package tables

import (
	"fmt"
	"slices"
	"strings"
)

// survey is what one pass over the data rows learns about each column.
type survey struct {
	*layout
	columns []columnSurvey // those that belong in the result
	rows    int
}

type columnSurvey struct {
	index  int // among the file's columns
	name   string
	isText bool
	counts [cellKinds]int32
}

// rowShape is how many cells the row on a line has.
type rowShape struct{ line, cells int }

func surveyRows(l *layout) (*survey, error) {
	s := &survey{layout: l}
	counts := make([][cellKinds]int32, len(l.names))
	narrowest := rowShape{cells: len(l.names)}
	rows := l.body
	var last scanner
	for from := rows; rows.next(); from = rows {
		last = from
		if s.rows++; s.rows > maxRows || s.rows > maxCells/len(l.names) {
			return nil, errorAt(rows.line, "the table passes the limit of %d rows or %d cells", maxRows, maxCells)
		}
		if s.rows == 1 && isUnitsRow(rows.cells) {
			return nil, errorAt(rows.line, "this row holds only dashes, like a row of units; delete it")
		}
		if cells := extent(rows.cells); cells > len(l.names) {
			return nil, l.ragged(rowShape{rows.line, cells}, len(l.names))
		}
		if len(rows.cells) < narrowest.cells {
			narrowest = rowShape{rows.line, len(rows.cells)}
		}
		for i, cell := range rows.cells[:min(len(rows.cells), len(counts))] {
			if _, ok := smallInteger(cell); ok {
				counts[i][wholeNumber]++
			} else {
				counts[i][classify(cell)]++
			}
		}
	}
	if rows.err != nil {
		return nil, rows.err
	}
	if s.rows == 0 {
		return nil, errorAt(l.headerLine, "the table has a header but no rows of data")
	}
	if err := s.chooseColumns(counts); err != nil {
		return nil, err
	}
	last.cells = nil
	last.next()
	if err := s.checkFooter(last.cells, last.line); err != nil {
		return nil, err
	}
	if width := s.columns[len(s.columns)-1].index + 1; narrowest.cells < width {
		return nil, l.ragged(narrowest, width)
	}
	if err := s.checkUnits(); err != nil {
		return nil, err
	}
	return s, s.checkNumericColumns()
}

// isUnitsRow finds the units of unitless columns. Any other unit is a stray word among numbers.
func isUnitsRow(cells []string) bool {
	return len(cells) > 1 && !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, "-–—") != "" })
}

func (l *layout) ragged(row rowShape, width int) error {
	cells := fmt.Sprintf("%d cells", row.cells)
	if row.cells == 1 {
		cells = "1 cell"
	}
	if l.headerLine == 0 {
		return errorAt(row.line, "this row has %s, but the others have %d", cells, width)
	}
	return errorAt(row.line, "this row has %s, but the header on line %d has %d", cells, l.headerLine, width)
}

// chooseColumns leaves out a row index and the empty columns around a table, and settles which
// of the rest are text.
func (s *survey) chooseColumns(counts [][cellKinds]int32) error {
	for i, name := range s.names {
		column := columnSurvey{index: i, name: name, counts: counts[i]}
		column.isText = s.keepText[i] || column.counts[word] > column.numbers()
		if name != "" {
			s.columns = append(s.columns, column)
		} else if len(s.columns) > 0 && !column.isEmpty() {
			return errorAt(s.headerLine, "column %d has values but no name; name or delete it", i+1)
		}
	}
	for s.headerLine == 0 && len(s.columns) > 0 && s.columns[0].isEmpty() {
		s.columns = s.columns[1:]
	}
	for s.headerLine == 0 && len(s.columns) > 0 && s.columns[len(s.columns)-1].isEmpty() {
		s.columns = s.columns[:len(s.columns)-1]
	}
	if len(s.columns) == 0 {
		return errorAt(s.body.linesRead+1, "the table holds no values")
	}
	return nil
}

func (c columnSurvey) numbers() (n int32) {
	for kind := range cellKinds {
		if kind.isNumber() {
			n += c.counts[kind]
		}
	}
	return n
}

func (c columnSurvey) isEmpty() bool { return !c.isText && c.numbers() == 0 }

func (s *survey) checkNumericColumns() error {
	if cell, found := s.firstOf(word); found {
		return errorAt(cell.line, "%s is not a number, unlike most of that column; correct it, or leave it empty if it is missing", cell)
	}
	if cell, found := s.firstOf(infinity); found {
		return errorAt(cell.line, "%s is not a finite number; correct it, or leave it empty if it is missing", cell)
	}
	return nil
}

// foundCell is a cell that a message points to.
type foundCell struct {
	line         int
	text, column string
}

func (c foundCell) String() string { return quote(c.text) + " in column " + quote(c.column) }

// has reports whether a numeric column holds a cell of the kind.
func (s *survey) has(kind cellKind) bool {
	return slices.ContainsFunc(s.columns, func(c columnSurvey) bool { return c.holds(kind) })
}

func (c columnSurvey) holds(kind cellKind) bool { return !c.isText && c.counts[kind] > 0 }

// firstOf finds a cell of the kind in the numeric columns. Reading the rows again for a message
// spares the survey from recording places.
func (s *survey) firstOf(kind cellKind) (foundCell, bool) {
	suspects := slices.DeleteFunc(slices.Clone(s.columns), func(c columnSurvey) bool { return !c.holds(kind) })
	for rows := s.body; len(suspects) > 0 && rows.next(); {
		for _, column := range suspects {
			if cell := rows.cells[column.index]; classify(cell) == kind {
				return foundCell{rows.line, cell, column.name}, true
			}
		}
	}
	return foundCell{}, false
}
