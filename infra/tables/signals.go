package tables

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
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
	// lines, if set, stands in for Places, which cost more to spell than a row does to read.
	lines []int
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
func (s *Signals) Line(row int) string {
	if s.lines != nil {
		return fmt.Sprint("line ", s.lines[row])
	}
	return "line " + strings.TrimPrefix(s.Places[row], ":")
}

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
	signals := decodeRegular(l, decimal)
	if signals == nil {
		if signals, err = decodeSignals(l, decimal); err != nil {
			return nil, err
		}
	}
	signals.Comments = comments
	return signals, nil
}

func decodeSignals(l *layout, stated byte) (*Signals, error) {
	survey, decimal, err := surveySignals(l, stated)
	if err != nil {
		return nil, err
	}
	table, err := survey.decode("", decimal)
	return &Signals{Table: table, HasHeader: l.headerLine > 0}, err
}

func surveySignals(l *layout, stated byte) (s *survey, decimal byte, err error) {
	if s, err = surveyRows(l); err != nil {
		return nil, 0, err
	}
	s.columns = slices.DeleteFunc(s.columns, func(c columnSurvey) bool { return strings.HasPrefix(c.name, spareMark) })
	decimal, err = s.decimalMark(stated)
	return s, decimal, err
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
