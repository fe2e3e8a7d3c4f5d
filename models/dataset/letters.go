package dataset

import "strings"

const (
	letterWidth = 6
	glyphs      = `
.####. #..... .####. .....# .####.
.....# #..... #....# .....# #....#
.##### #####. #..... .##### ######
#....# #....# #..... #....# #.....
#...## #....# #....# #....# #....#
.###.# #####. .####. .##### .####.`
)

// Letters returns the letters a to e, of 6 by 6 pixels, as a prepared table.
func Letters() *Table {
	labels := strings.Split("abcde", "")
	table := &Table{Columns: []Column{{Text: labels}}}
	rows := strings.Fields(glyphs)
	for pixel := range letterWidth * letterWidth {
		values := make([]float64, len(labels))
		for letter := range labels {
			if rows[pixel/letterWidth*len(labels)+letter][pixel%letterWidth] == '#' {
				values[letter] = 1
			}
		}
		table.Columns = append(table.Columns, Column{Numbers: values})
	}
	return table
}
