package tables

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lesionlab/lesionlab/infra/files"
)

// A table that describes other files is small, and each of its cells takes memory of its own.
const (
	maxVerbatimBytes   = 256 << 20
	maxVerbatimCells   = 20_000_000
	maxVerbatimColumns = 10_000
)

// Verbatim is a table whose cells are trimmed, and otherwise as written.
type Verbatim struct {
	// Names is nil for a table without a header.
	Names     []string
	Rows      []VerbatimRow
	separator byte
}

// VerbatimRow has a cell for each column, even if the file's row has too many or too few.
type VerbatimRow struct {
	Cells []string
	// Place is "path:line". Fault says why the cells may be in the wrong columns, or is "".
	Place, Fault string
}

// ReadVerbatim takes for the header the row that holds most of these names, in any letter case.
// If none holds any, the table has no header. It may have no rows.
func ReadVerbatim(path files.Path, names ...string) (*Verbatim, error) {
	if info, err := path.Stat(); err == nil && info.Size() > maxVerbatimBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB for such a table", path, maxVerbatimBytes>>20)
	}
	text, err := loadText(path)
	if err != nil {
		return nil, locate(path.String(), err)
	}
	table, err := parseVerbatim(path.String(), text, names)
	if err != nil {
		return nil, locate(path.String(), err)
	}
	return table, nil
}

func parseVerbatim(path, text string, names []string) (*Verbatim, error) {
	l, err := findLayout(text, ReadOptions{Text: names, Header: new(len(names) > 0)})
	if err != nil { // most tables have all the names, and are spared a second look
		names = namesInHeader(text, names)
		l, err = findLayout(text, ReadOptions{Text: names, Header: new(len(names) > 0)})
	}
	if err != nil {
		return nil, err
	}
	// Unnamed columns before the first name are a row index or a margin.
	first, end := max(0, slices.IndexFunc(l.names, func(name string) bool { return name != "" })), extent(l.names)
	if end > maxVerbatimColumns {
		return nil, fmt.Errorf("the table passes the limit of %d columns", maxVerbatimColumns)
	}
	table := &Verbatim{separator: l.body.separator}
	if l.headerLine > 0 {
		table.Names = l.names[first:end]
	}
	rows := l.body
	for rows.next() {
		if (len(table.Rows)+1)*end > maxVerbatimCells {
			return nil, errorAt(rows.line, "the table passes the limit of %d cells", maxVerbatimCells)
		}
		row := VerbatimRow{Cells: make([]string, end-first), Place: place(path, rows.line)}
		if extent(rows.cells) > end || len(rows.cells) < end {
			row.Fault = l.ragged(rowShape{rows.line, len(rows.cells)}, end).Error()
		}
		for i := first; i < min(end, len(rows.cells)); i++ {
			if row.Cells[i-first] = rows.cells[i]; l.names[i] == "" && rows.cells[i] != "" {
				return nil, errorAt(l.headerLine, "column %d has values but no name; name or delete it", i+1)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table, rows.err
}

func namesInHeader(text string, names []string) []string {
	s := bestSample(text, names)
	header, found := s.rowNaming(names)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return found == 0 || findName(s.rows[header].names(), name) < 0
	})
}

// NamesInHeader returns those of the names that a table's header holds. It reads only the start
// of the file, and returns none for a file that is no table or cannot be read.
func NamesInHeader(path files.Path, names ...string) []string {
	file, err := path.Open()
	if err != nil {
		return nil
	}
	defer file.Close()
	start, err := io.ReadAll(transform.NewReader(io.LimitReader(file, sampleBytes/2), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil
	}
	return namesInHeader(string(start), names)
}

// Find returns the index of the column with the first of these names that any has, or -1.
// Failing an exact match, it goes by [SameName].
func (v *Verbatim) Find(names ...string) int {
	for _, name := range names {
		if index := findName(v.Names, name); index >= 0 {
			return index
		}
		if index := slices.IndexFunc(v.Names, func(other string) bool { return SameName(other, name) }); index >= 0 {
			return index
		}
	}
	return -1
}

var namePunctuation = strings.NewReplacer(" ", "", "_", "", "-", "", ".", "", "(", "", ")", "", "[", "", "]", "")

// SameName reports whether two names of columns differ at most as "rate_hz" and "Rate (Hz)" do.
func SameName(a, b string) bool {
	return strings.EqualFold(namePunctuation.Replace(a), namePunctuation.Replace(b))
}

// Cell returns the cell of a column, and "" for column -1.
func (r VerbatimRow) Cell(column int) string {
	if column < 0 {
		return ""
	}
	return r.Cells[column]
}

// Text returns the cell as [Read] would in a column of text, with "" for a missing value.
func (r VerbatimRow) Text(column int) string {
	if isMissingText(r.Cell(column)) {
		return ""
	}
	return cleanText(r.Cell(column))
}

// Numbers returns what reads the number in a column of a row, which is NaN if it is missing.
func (v *Verbatim) Numbers(column int) func(VerbatimRow) (float64, error) {
	var has [cellKinds]bool
	for _, row := range v.Rows {
		has[classify(row.Cell(column))] = true
	}
	point := has[pointNumber] || !has[commaNumber] && v.separator != ';'
	comma := has[commaNumber] || !has[pointNumber] && v.separator == ';'
	return func(row VerbatimRow) (float64, error) {
		cell, decimal, fault := row.Cell(column), byte('.'), "is not a finite number"
		kind := classify(cell)
		if kind == commaNumber || kind == eitherComma {
			decimal = ','
		}
		if kind == blankCell {
			return math.NaN(), nil
		} else if kind == eitherPoint && (comma || !point) || kind == eitherComma && (point || !comma) {
			fault = "could have decimals or thousands; write it without a thousands mark, or with a fourth decimal"
		} else if value, ok := numberValue(cell, decimal); ok && kind != word && kind != infinity {
			return value, nil
		}
		return 0, fmt.Errorf("%s %s", foundCell{text: cell, column: v.Names[column]}, fault)
	}
}
