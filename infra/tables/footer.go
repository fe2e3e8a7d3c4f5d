package tables

import (
	"regexp"
	"slices"
	"strings"
)

var summaryLabel = regexp.MustCompile(`^(?i:(grand |sub)?totals?|sum|mean|average|avg|median|sd|std|stdev|summe|gesamt)( ?\(.*\))?:?$`)

// checkFooter refuses a last row of totals or notes, which would otherwise pass for a subject.
func (s *survey) checkFooter(cells []string, line int) error {
	if s.rows < 3 {
		return nil
	}
	first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	if isWord(cells[first]) && len(s.columns) > 1 {
		isAlone := extent(cells) == first+1 && (len(cells) == 1 || len(s.columns) > 2)
		isProse := strings.ContainsAny(cells[first], " :")
		if isAlone && isProse && s.occurrences(first, cells[first]) == 1 {
			return errorAt(line, "the last row, %s, is a note rather than data; delete it", quote(cells[first]))
		}
	}
	for i, cell := range cells {
		if !isWord(cell) {
			continue
		}
		// "average" may be a grade among others, but a summary has no other words beside it.
		if summaryLabel.MatchString(cell) && !slices.ContainsFunc(cells[i+1:], isWord) && s.occurrences(i, cell) == 1 {
			return errorAt(line, "the last row, %s, sums up the others; delete it, or rename it if it is data", quote(cell))
		}
		break
	}
	return nil
}

func (s *survey) occurrences(column int, cell string) (n int) {
	for rows := s.body; rows.next(); {
		if column < len(rows.cells) && rows.cells[column] == cell {
			n++
		}
	}
	return n
}
