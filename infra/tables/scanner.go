package tables

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// noSeparator reads each line as one cell. Text that holds this byte is refused earlier.
const noSeparator = 0

// scanner splits text into rows of trimmed cells, skipping rows that hold nothing. Unlike
// encoding/csv it takes bare CR line ends, padding around quotes and runs of spaces as one
// separator, and it does not allocate for each row.
type scanner struct {
	rest      string
	separator byte
	linesRead int
	// sparseWidth, unless 0, is the width of rows that may leave out their last cell.
	sparseWidth int

	cells []string // the current row, overwritten by next
	line  int      // where the current row starts
	err   error
}

func (s *scanner) next() bool {
	for s.rest != "" && s.err == nil {
		s.line = s.linesRead + 1
		s.splitRow()
		if s.err == nil && extent(s.cells) > 0 {
			return true
		}
	}
	return false
}

func (s *scanner) splitRow() {
	text, cells, separator := s.rest, s.cells[:0], s.separator
	at := 0
	for ; ; at++ {
		start := at
		at = cellEnd(text, at, separator)
		cell := text[start:at]
		quoted := false
		if cell != "" && (!isBare(cell[0]) || !isBare(cell[len(cell)-1])) {
			cell = strings.TrimFunc(cell, isPadding)
			if quoted = strings.HasPrefix(cell, `"`); quoted {
				if content, end, ok := s.unquote(text, start); ok {
					cell, at = content, end
				}
			}
		}
		if cell != "" || separator != ' ' || quoted {
			cells = append(cells, cell)
		}
		if len(cells) > maxColumns {
			s.err = errorAt(s.line, "this row has more than the limit of %d columns", maxColumns)
			return
		}
		if at == len(text) || text[at] != separator {
			break
		}
	}
	if s.sparseWidth > 0 && len(cells) == s.sparseWidth-1 {
		cells = append(cells, "")
	}
	if strings.HasPrefix(text[at:], "\r\n") {
		at++
	}
	s.rest, s.cells = text[min(at+1, len(text)):], cells
	s.linesRead++
}

// unquote reads the quoted cell at start and returns where it ends. A cell that merely begins
// with a quotation, such as `"Lost" notes`, is not ok and stands as written.
func (s *scanner) unquote(text string, start int) (content string, end int, ok bool) {
	start += strings.IndexByte(text[start:], '"') + 1
	for end = start; ; end += len(`""`) {
		distance := strings.IndexByte(text[end:], '"')
		if distance < 0 {
			break
		}
		if end += distance; strings.HasPrefix(text[end:], `""`) {
			continue
		}
		content = text[start:end]
		lines := 0
		if strings.ContainsAny(content, "\r\n") {
			lines = lineEnds(content)
		}
		after := end + 1
		end = cellEnd(text, after, s.separator)
		if strings.TrimFunc(text[after:end], isPadding) == "" {
			s.linesRead += lines
			return strings.TrimFunc(strings.ReplaceAll(content, `""`, `"`), isPadding), end, true
		}
		if lines == 0 {
			return "", 0, false
		}
		break
	}
	if s.err == nil {
		s.err = errorAt(s.linesRead+1, "a quotation mark opens a cell here and is never closed")
	}
	return "", 0, false
}

func cellEnd(text string, at int, separator byte) int {
	for at < len(text) && text[at] != separator && text[at] != '\n' && text[at] != '\r' {
		at++
	}
	return at
}

// isBare reports whether a byte is certainly neither padding nor a quotation mark.
func isBare(b byte) bool { return b > '"' && b < utf8.RuneSelf }

func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// extent returns the length of a row without its trailing empty cells.
func extent(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}
