package tables

import (
	"regexp"
	"slices"
	"strings"
)

// The first rows decide a table's layout. Very wide tables get by with fewer.
const (
	sampleRows      = 200
	sampleBytes     = 128 << 10
	leastSampleRows = 12
	mostComments    = 10_000 // beyond these, comments use up the sample
)

// separators are in order of preference: the earlier ones are rarer inside cells.
const separators = "\t;|, "

var excelSeparatorLine = regexp.MustCompile(`^"?(?i:sep)=([\t -!#-~])"?[,;\t ]*(?:\r\n|\r|\n|$)`)

// sample is the start of a file as one separator splits it.
type sample struct {
	separator byte
	rows      []sampleRow
	width     int   // the usual number of cells in a row
	err       error // what cut the sample short
}

type sampleRow struct {
	cells          []string
	line           int
	from, after    scanner // positioned before and after the row
	numbers, words int
	filled         int  // cells that are not empty
	numberBytes    int  // the length of all its numbers
	comment        bool // begins with a # that cannot be part of a value
}

// bestSample splits the start of the text with the separator that explains it best.
func bestSample(text string, names []string) sample {
	if match := excelSeparatorLine.FindStringSubmatch(text[:min(len(text), sampleBytes)]); match != nil {
		return takeSample(scanner{rest: text[len(match[0]):], separator: match[1][0], linesRead: 1})
	}
	var best sample
	var bestMerit []int
	for _, separator := range []byte(separators) {
		candidate := takeSample(scanner{rest: text, separator: separator})
		if candidate.err != nil && len(candidate.rows) == 0 && bestMerit == nil {
			best = candidate
		}
		if merit := candidate.merit(names); slices.Compare(merit, bestMerit) > 0 {
			best, bestMerit = candidate, merit
		}
	}
	if bestMerit == nil && best.err == nil {
		return takeSample(scanner{rest: text, separator: noSeparator})
	}
	return best
}

func takeSample(source scanner) sample {
	s := sample{separator: source.separator}
	size := len(source.rest)
	cellsAtWidth := map[int]int{}
	for counted := 0; counted < sampleRows && (counted < leastSampleRows || size-len(source.rest) < sampleBytes); {
		source.cells = nil // the sample keeps every row
		from := source
		if !source.next() {
			break
		}
		row := newSampleRow(from, source)
		s.rows = append(s.rows, row)
		if !row.comment || len(s.rows) > mostComments {
			counted++
			width := len(row.cells)
			if cellsAtWidth[width] += width; cellsAtWidth[width] >= cellsAtWidth[s.width] {
				s.width = width
			}
		}
	}
	for i := range s.rows {
		row := &s.rows[i]
		row.comment = row.comment || strings.HasPrefix(row.cells[0], "#") && row.filled == 1 && s.width > 1
	}
	s.err = source.err
	return s
}

func newSampleRow(from, after scanner) sampleRow {
	row := sampleRow{cells: after.cells, line: after.line, from: from, after: after}
	row.after.cells = nil
	first := row.cells[0]
	row.comment = strings.HasPrefix(first, "# ") || strings.HasPrefix(first, "##") ||
		first == "#" && (after.separator == ' ' || len(row.cells) == 1)
	for _, cell := range row.cells {
		if cell != "" {
			row.filled++
		}
		if kind := classify(cell); kind.isNumber() {
			row.numbers++
			row.numberBytes += len(cell)
		} else if kind == word {
			row.words++
		}
	}
	return row
}

// merit ranks a separator by criteria in falling order of weight. It is nil for one that does
// not split the rows.
func (s sample) merit(names []string) []int {
	var rows, split, usual, numberBytes int
	for _, row := range s.rows {
		if row.comment {
			continue
		}
		rows, numberBytes = rows+1, numberBytes+row.numberBytes
		// Spaces occur in any text, so they count only where no other separator is left over.
		if len(row.cells) > 1 && (s.separator != ' ' || !slices.ContainsFunc(row.cells, holdsSeparator)) {
			split++
		}
		if len(row.cells) == s.width {
			usual++
		}
	}
	if 4*split <= rows || s.separator == ' ' && 2*split <= rows {
		return nil
	}
	_, named := s.rowNaming(names)
	allUsual := usual / rows
	return []int{named, allUsual, numberBytes, usual}
}

func holdsSeparator(cell string) bool { return strings.ContainsAny(cell, "\t;|,") && isWord(cell) }

// rowNaming returns the fullest of the rows that hold most of the names, and how many it holds.
func (s sample) rowNaming(names []string) (index, found int) {
	for i, row := range s.rows {
		if row.comment && extent(row.names()) != s.width {
			continue
		}
		n := 0
		for _, name := range names {
			if findName(row.names(), name) >= 0 {
				n++
			}
		}
		// A later row must be all words, or it is data that happens to hold a column's name.
		fuller := row.numbers == 0 && (row.filled > s.rows[index].filled+1 || s.rows[index].comment)
		if n > found || n == found && n > 0 && fuller {
			index, found = i, n
		}
	}
	return index, found
}

func (r sampleRow) isContent() bool { return !r.comment }

// names returns the row as a header, without the # that NumPy puts before one.
func (r sampleRow) names() []string {
	if !r.comment {
		return r.cells
	}
	if first := strings.TrimLeft(r.cells[0], "# "); first != "" {
		return append([]string{first}, r.cells[1:]...)
	}
	return r.cells[1:]
}

// numericColumns reports which columns hold mostly numbers from the given row on.
func (s sample) numericColumns(from int) []bool {
	balance := make([]int, s.width)
	for _, row := range s.rows[from:] {
		for i, cell := range row.cells[:min(len(row.cells), s.width)] {
			if kind := classify(cell); kind.isNumber() {
				balance[i] += 2 // one number outweighs one word, which may be the header
			} else if kind == word {
				balance[i]--
			}
		}
	}
	numeric := make([]bool, s.width)
	for i := range numeric {
		numeric[i] = balance[i] > 0
	}
	return numeric
}

// usedColumns returns how many columns of the usual rows hold anything, and where the last ends.
func (s sample) usedColumns() (count, end int) {
	for i := range s.width {
		if slices.ContainsFunc(s.rows, func(row sampleRow) bool { return len(row.cells) == s.width && row.cells[i] != "" }) {
			count, end = count+1, i+1
		}
	}
	return count, end
}
