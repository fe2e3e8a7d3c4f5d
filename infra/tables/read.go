// Package tables reads users' text tables and writes a study's results as Parquet and CSV.
package tables

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/dataset"
)

// The limits lie far above real use and keep a wrong file from exhausting memory.
const (
	maxFileBytes = 2 << 30
	maxColumns   = 1_000_000
	maxRows      = 20_000_000
	maxCells     = 500_000_000
)

// ReadOptions says what the caller knows about a table. The zero value detects everything.
type ReadOptions struct {
	// Text names the columns to keep as text even if they hold numbers, in any letter case.
	// Each must exist. The names also help to find the header.
	Text []string
	// Decimal is "point", "comma", or "" to tell from the numbers.
	Decimal string
	// Header says whether the columns have names. Nil tells from the first rows.
	Header *bool
	// RowNames keeps an unnamed first column, as "row", rather than drop it as an index.
	RowNames bool
}

// Read decodes a text table as spreadsheets, scripts and people save them. Where a file could
// be read in two ways it does not guess. Errors have the form "path:line: cause".
func Read(path string, options ReadOptions) (*dataset.Table, error) {
	return ReadFrom(files.Local(path), options)
}

// ReadFrom is [Read] for a table that may lie elsewhere than on this machine.
func ReadFrom(path files.Path, options ReadOptions) (*dataset.Table, error) {
	text, err := loadText(path)
	if err != nil {
		return nil, locate(path.String(), err)
	}
	table, err := parse(path.String(), text, options)
	if err != nil {
		return nil, locate(path.String(), err)
	}
	return table, nil
}

func parse(path, text string, options ReadOptions) (*dataset.Table, error) {
	decimal, known := map[string]byte{"": 0, "point": '.', "comma": ','}[options.Decimal]
	if !known {
		return nil, fmt.Errorf("decimal is %q, but must be point or comma", options.Decimal)
	}
	layout, err := findLayout(text, options)
	if err != nil {
		return nil, err
	}
	if options.RowNames && layout.names[0] == "" {
		layout.names[0] = "row"
	}
	table, err := decodeRows(layout, decimal)
	if err != nil {
		return nil, err
	}
	table.File = path
	return table, nil
}

func decodeRows(l *layout, stated byte) (*dataset.Table, error) {
	if table := decodeRegular(l, stated); table != nil {
		return table, nil
	}
	return decodeSurveyed(l, stated)
}

// decodeSurveyed passes over the rows twice. The first pass settles what each column holds, so that
// the second allocates exactly the result and never has to revise a value.
func decodeSurveyed(l *layout, stated byte) (*dataset.Table, error) {
	s, decimal, err := surveyColumns(l, stated)
	if err != nil {
		return nil, err
	}
	return s.decode(decimal)
}

func surveyColumns(l *layout, stated byte) (s *survey, decimal byte, err error) {
	if s, err = surveyRows(l); err != nil {
		return nil, 0, err
	}
	s.columns = slices.DeleteFunc(s.columns, func(c columnSurvey) bool { return strings.HasPrefix(c.name, spareMark) })
	decimal, err = s.decimalMark(stated)
	return s, decimal, err
}

// lineError is a fault on one line of a file.
type lineError struct {
	line  int
	cause string
}

func (e *lineError) Error() string { return e.cause }

func errorAt(line int, format string, arguments ...any) error {
	return &lineError{line, fmt.Sprintf(format, arguments...)}
}

func locate(path string, err error) error {
	if fault, ok := errors.AsType[*lineError](err); ok {
		path = place(path, fault.line)
	}
	return fmt.Errorf("%s: %w", path, err)
}

func place(path string, line int) string { return path + ":" + strconv.Itoa(line) }

// quote shows a cell in a message, cut to a readable length.
func quote(cell string) string {
	const longest = 40
	if short := fmt.Sprintf("%.*s", longest, cell); short != cell {
		cell = short + "…"
	}
	return strconv.Quote(cell)
}
