package tables

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lesionlab/lesionlab/models/suggest"
)

// layout says where a table's data begins and what its columns are called.
type layout struct {
	body       scanner  // positioned at the first data row
	headerLine int      // 0 without a header
	names      []string // "" for a column that the header leaves unnamed
	keepText   []bool
}

func findLayout(text string, options ReadOptions) (*layout, error) {
	s, err := usableSample(text, options.Text)
	if err != nil {
		return nil, err
	}
	start, isHeader, err := s.findStart(options)
	if err != nil {
		return nil, err
	}
	l, err := s.layoutAt(start, isHeader)
	if err != nil {
		return nil, err
	}
	for _, name := range options.Text {
		index := findName(l.names, name)
		if index < 0 {
			return nil, errorAt(s.rows[start].line, "there is no column %s; %s", quote(name), l.adviceOn(name))
		}
		l.keepText[index] = true
	}
	return l, nil
}

func usableSample(text string, names []string) (sample, error) {
	s := bestSample(text, names)
	if s.err == nil && (!slices.ContainsFunc(s.rows, sampleRow.isContent) || strings.TrimLeft(text, separators+"\r\n") == "") {
		return s, errors.New("the table is empty")
	}
	return s, s.err
}

// layoutAt describes the table that starts at a row of the sample.
func (s sample) layoutAt(start int, isHeader bool) (l *layout, err error) {
	first := s.rows[start]
	l = &layout{body: first.from}
	if isHeader {
		l.body, l.headerLine = first.after, first.line
		if l.names, err = s.headerNames(start); err != nil {
			return nil, err
		}
	} else {
		for i := range s.width {
			l.names = append(l.names, fmt.Sprintf("column %d", i+1))
		}
	}
	l.keepText = make([]bool, len(l.names))
	return l, nil
}

func (s sample) headerNames(header int) ([]string, error) {
	row := s.rows[header]
	names := slices.Clone(row.names())
	if len(names) == s.width-1 && s.isNumbered(header+1) && s.separator == ' ' {
		names = slices.Insert(names, 0, "") // R's write.table gives its row numbers no cell in the header
	}
	seen := make(map[string]int, len(names))
	for i, name := range names {
		if name = cleanText(name); strings.HasPrefix(name, "Unnamed: 0") {
			name = "" // a row index that pandas has read back and saved again
		}
		if earlier, repeated := seen[name]; repeated && name != "" {
			return nil, errorAt(row.line, "columns %d and %d are both named %s; rename one", earlier+1, i+1, quote(name))
		}
		names[i], seen[name] = name, i
	}
	return names, nil
}

// cleanText makes equal-looking text equal, and copies it so that the file can be freed.
func cleanText(text string) string { return strings.Clone(norm.NFC.String(text)) }

// findName matches as dataset.Table.Find does: letter case only breaks ties.
func findName(names []string, name string) int {
	name = norm.NFC.String(name)
	if name == "" {
		return -1
	}
	if exact := slices.Index(names, name); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(norm.NFC.String(other), name) })
}

func (l *layout) adviceOn(missing string) string {
	if l.headerLine == 0 {
		return fmt.Sprintf("the table has no header, so its columns are named \"column 1\" to %q", l.names[len(l.names)-1])
	}
	if nearest := suggest.Nearest(missing, l.names); nearest != "" {
		return fmt.Sprintf("did you mean %s?", quote(nearest))
	}
	const atEachEnd = 5 // labels come first or last
	var shown []string
	for i, name := range l.names {
		if i < atEachEnd || i >= len(l.names)-atEachEnd {
			shown = append(shown, quote(name))
		} else if i == atEachEnd {
			shown = append(shown, "…")
		}
	}
	return "the columns are " + strings.Join(shown, ", ")
}
