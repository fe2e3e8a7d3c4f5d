package delimited

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/recording"
)

var wholeWithDecimals = regexp.MustCompile(`^(-?\d+)[.,]0+$`)

// eventText spells a code alike whether it was saved as 2 or 2.0. Code 0 is no event.
func eventText(cell string) string {
	if len(cell) > 2 {
		cell = wholeWithDecimals.ReplaceAllString(cell, "$1")
	}
	if cell == "0" || cell == "-0" {
		return ""
	}
	return cell
}

func textsOf(column dataset.Column) []string {
	if column.IsText() {
		return column.Text
	}
	texts := make([]string, len(column.Numbers))
	for row, code := range column.Numbers {
		if !math.IsNaN(code) {
			texts[row] = strconv.FormatFloat(code, 'f', -1, 64)
		}
	}
	return texts
}

// addAnnotations makes one of each run of equal events. A run of several samples has a duration.
func (s *sheet) addAnnotations() error {
	if s.rate == 0 {
		return nil // they would have no onset
	}
	for row := range s.table.Rows() {
		for _, texts := range s.events {
			if row > 0 && texts[row] == texts[row-1] || eventText(texts[row]) == "" {
				continue
			}
			if len(s.header.Annotations) == recording.MaxAnnotations {
				return fmt.Errorf("%s: the file passes the limit of %d events", s.table.Line(row), recording.MaxAnnotations)
			}
			end := row + 1
			for end < len(texts) && texts[end] == texts[row] {
				end++
			}
			first, _ := slices.BinarySearch(s.rows, row)
			after, _ := slices.BinarySearch(s.rows, end)
			event := recording.Annotation{Onset: s.onset(min(first, len(s.rows)-1)), Text: eventText(texts[row])}
			if after-first > 1 {
				event.Duration = s.onset(after-1) + 1/s.rate - event.Onset
			}
			s.header.Annotations = append(s.header.Annotations, event)
		}
	}
	return nil
}

// onset counts samples within a stretch, since their timestamps jitter.
func (s *sheet) onset(sample int) float64 {
	next, _ := slices.BinarySearch(s.starts, sample+1)
	return s.header.Stretches[next-1].Onset + float64(sample-s.starts[next-1])/s.rate
}
