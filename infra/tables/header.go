package tables

import (
	"slices"
	"strconv"
)

// rowRole is what the first row of a table appears to be.
type rowRole int

const (
	dataRow    rowRole = iota
	headerRow          // words above numbers
	wordsRow           // words above words: a header, for want of a sign against it
	unclearRow         // could be either
)

// findStart returns the table's first row, below any titles, and whether it is a header.
func (s sample) findStart(options ReadOptions) (start int, isHeader bool, err error) {
	mayHaveHeader := options.Header == nil || *options.Header
	if start, found := s.rowNaming(options.Text); found > 0 && mayHaveHeader {
		return start, true, s.checkTitles(start)
	}
	start = s.firstFullRow()
	role := s.role(start)
	if role == dataRow || role == unclearRow || !mayHaveHeader {
		// With no header to mark the table's top, only what cannot be data may be skipped.
		start = s.firstPossibleData(start)
		role = s.role(start)
	} else if role == wordsRow && start > 0 {
		// In a table of words alone, a header of the wrong length must not pass for a title.
		if above := s.rows[start-1]; !above.comment && above.words > 1 && above.line+1 == s.rows[start].line {
			start--
		}
	}
	switch {
	case !mayHaveHeader:
		return start, false, nil
	case role == dataRow && start > 0 && s.isCommentedHeader(start-1):
		return start - 1, true, nil
	case role == dataRow && options.Header == nil:
		return start, false, nil
	case role == unclearRow && options.Header == nil && len(options.Text) == 0:
		return 0, false, errorAt(s.rows[start].line,
			"this row, beginning %s, could be column names or data; set `header: true` or `header: false`",
			quote(s.rows[start].cells[0]))
	}
	return start, true, s.checkTitles(start)
}

// firstFullRow skips the rows that are too short, long or sparse to belong to the table.
func (s sample) firstFullRow() int {
	used, end := s.usedColumns()
	first := slices.IndexFunc(s.rows, func(row sampleRow) bool {
		fits := len(row.cells) >= end && extent(row.cells) <= s.width
		return !row.comment && fits && (2*row.filled > used || row.cells[0] == "" && row.filled == used-1)
	})
	if first < 0 {
		return slices.IndexFunc(s.rows, sampleRow.isContent)
	}
	// Group names leave gaps that the header below them does not, and a title that happens to
	// fit is followed by an empty line.
	for ; first+2 < len(s.rows); first++ {
		row, next := s.rows[first], s.rows[first+1]
		yields := next.filled > row.filled || next.filled == row.filled && next.line > row.line+1
		if !yields || next.numbers > 0 || s.role(first+1) != headerRow {
			break
		}
	}
	return first
}

// firstPossibleData returns the first row that is not plainly a title, looking no further than limit.
func (s sample) firstPossibleData(limit int) int {
	numeric := s.numericColumns(limit)
	for i, row := range s.rows[:limit] {
		if row.comment {
			continue
		}
		setApart := s.rows[limit].line-row.line > limit-i
		// Above two columns, a lone word may head one column of numbers with decimal commas.
		aboveNumbers := s.width > 2 && numeric[0]
		isTitle := row.words == 1 && row.filled == 1 && (setApart || aboveNumbers) ||
			s.separator == ' ' && row.words > row.numbers && setApart
		if !isTitle {
			return i
		}
	}
	return limit
}

// role compares a row with the numbers below it.
func (s sample) role(index int) rowRole {
	row := s.rows[index]
	switch {
	case row.cells[0] == "" && countsUp(row.cells[1:], 2) && s.isNumbered(index+1):
		return headerRow // pandas, with neither rows nor columns named
	case countsUp(row.cells, 4) || row.words == 1 && countsUp(row.cells[1:], 4):
		return unclearRow
	}
	var numbers, words int
	numeric := s.numericColumns(index + 1)
	for i, cell := range row.cells[:min(len(row.cells), s.width)] {
		if kind := classify(cell); kind.isNumber() {
			numbers++
		} else if kind == word && numeric[i] {
			words++
		}
	}
	switch {
	case words > numbers:
		return headerRow
	case words > 0:
		return unclearRow
	case numbers == 0 && row.cells[0] == "" && s.isNumbered(index+1):
		return headerRow // the only numbers are a row index
	case numbers > 0 || row.words == 0 || slices.Contains(numeric, true):
		return dataRow
	case len(row.cells) == 1 && s.width > 1:
		return dataRow // a label that lost its values
	}
	return wordsRow
}

func (s sample) isCommentedHeader(index int) bool {
	row := s.rows[index]
	return row.comment && row.numbers == 0 && extent(row.names()) == s.width
}

// isNumbered reports whether the rows from the given one on begin with their row numbers.
func (s sample) isNumbered(from int) bool {
	var firsts []string
	for _, row := range s.rows[from:] {
		firsts = append(firsts, row.cells[0])
	}
	return countsUp(firsts, 1)
}

// countsUp reports whether there are enough cells and they run 0, 1, 2… or 1, 2, 3….
func countsUp(cells []string, enough int) bool {
	if len(cells) < enough || cells[0] != "0" && cells[0] != "1" {
		return false
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(i+int(cells[0][0]-'0')) {
			return false
		}
	}
	return true
}

// checkTitles refuses to skip rows of numbers on the way to the header.
func (s sample) checkTitles(header int) error {
	for _, row := range s.rows[:header] {
		if !row.comment && row.numbers > row.words && row.filled > 1 {
			return errorAt(row.line, "this row of numbers stands above the header on line %d; move or delete it", s.rows[header].line)
		}
	}
	return nil
}
