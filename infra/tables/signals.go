package tables

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/dataset"
)

// SignalOptions says what the caller knows about a recorder's table.
type SignalOptions struct {
	// Decimal is as in ReadOptions.
	Decimal string
	// Landmark is a name that only a header can hold.
	Landmark string
	// Spare lists the names that several columns may share. Those columns are left out.
	Spare []string
	// IsEvents reports whether a column is to be kept as text. Rows may omit one that comes last.
	IsEvents func(name string) bool
}

// Signals is a table that a recorder wrote.
type Signals struct {
	*dataset.Table
	// Comments are the lines near the top that begin with %.
	Comments  []string
	HasHeader bool
}

var percentComment = regexp.MustCompile(`(?m)(?:^|\r)[ \t,;]*"?(%[^\r\n]*)`)

// ReadSignals is [ReadFrom] for recordings. Its errors and places have the form "line 12", and
// leave the path to the caller.
func ReadSignals(path files.Path, options SignalOptions) (*Signals, error) {
	text, err := loadText(path)
	var signals *Signals
	if err == nil {
		signals, err = parseSignals(text, options)
	}
	if fault, ok := errors.AsType[*lineError](err); ok {
		return nil, fmt.Errorf("line %d: %w", fault.line, err)
	}
	return signals, err
}

// Line returns where a row came from, as "line 12".
func (s *Signals) Line(row int) string { return fmt.Sprint("line ", s.Lines[row]) }

func parseSignals(text string, options SignalOptions) (*Signals, error) {
	decimal, known := map[string]byte{"": 0, "point": '.', "comma": ','}[options.Decimal]
	if !known {
		return nil, fmt.Errorf("decimal is %q, but must be point or comma", options.Decimal)
	}
	text, comments := withoutComments(text)
	l, err := signalLayout(text, options)
	if err != nil {
		return nil, err
	}
	table, err := decodeRows(l, decimal)
	if err != nil {
		return nil, err
	}
	return &Signals{table, comments, l.headerLine > 0}, nil
}

// withoutComments empties the comments' lines, so that the others keep their numbers.
func withoutComments(text string) (rest string, comments []string) {
	const top = 4 << 10
	var kept strings.Builder
	end := 0
	for _, match := range percentComment.FindAllStringSubmatchIndex(text[:min(len(text), top)], -1) {
		kept.WriteString(strings.TrimRight(text[end:match[2]], `"`))
		end = cellEnd(text, match[2], noSeparator)
		comments = append(comments, strings.Clone(text[match[2]:end]))
		kept.WriteByte(' ') // keeps a CR from joining the next LF
	}
	return kept.String() + text[end:], comments
}

// spareMark begins the stand-in names of spare columns. No file can hold it.
const spareMark = "\x00"

func signalLayout(text string, options SignalOptions) (*layout, error) {
	known := ReadOptions{Text: []string{options.Landmark}}
	s, err := usableSample(text, known.Text)
	if err != nil {
		return nil, err
	}
	if _, found := s.rowNaming(known.Text); found == 0 {
		known.Text = nil
	}
	start, isHeader, err := s.findStart(known)
	if fault, ok := errors.AsType[*lineError](err); ok && strings.Contains(fault.cause, "`header: ") {
		cause, _, _ := strings.Cut(fault.cause, "; set `header: ")
		err = errorAt(fault.line, "%s; give each column a name that is not a number", cause)
	}
	if err != nil {
		return nil, err
	}
	for i, name := range s.rows[start].cells {
		if isHeader && findName(options.Spare, name) >= 0 {
			s.rows[start].cells[i] = fmt.Sprint(spareMark, i)
		}
	}
	l, err := s.layoutAt(start, isHeader)
	if err != nil {
		return nil, err
	}
	for i, name := range l.names {
		l.keepText[i] = options.IsEvents(name) || strings.HasPrefix(name, spareMark)
	}
	if width := extent(l.names); width > 1 && options.IsEvents(l.names[width-1]) {
		l.body.sparseWidth = width
	}
	return l, nil
}
