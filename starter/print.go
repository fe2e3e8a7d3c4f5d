package starter

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"
)

const columnGap = 2

func writeTable(text *strings.Builder, lines [][]string) {
	table := tabwriter.NewWriter(text, 0, 0, columnGap, ' ', 0)
	for _, line := range lines {
		for i, content := range line {
			line[i] = cell(content)
		}
		_, _ = fmt.Fprintf(table, "  %s\n", strings.Join(line, "\t")) // a builder cannot fail
	}
	_ = table.Flush()
}

func tableWidth(lines [][]string) int {
	width, cells := 0, make([]string, len(lines))
	for i := range lines[0] {
		for row, line := range lines {
			cells[row] = line[i]
		}
		width += columnGap + widest(cells)
	}
	return width
}

func widest(cells []string) int {
	width := 0
	for _, content := range cells {
		width = max(width, utf8.RuneCountInString(content))
	}
	return width
}

// writeWrapped writes a sentence as an item of a list.
func writeWrapped(text *strings.Builder, sentence string) {
	const width = 100
	line := "-"
	for word := range strings.FieldsSeq(sentence) {
		if utf8.RuneCountInString(line+word) >= width {
			fmt.Fprintln(text, line)
			line = " "
		}
		line += " " + word
	}
	fmt.Fprintln(text, line)
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// printable keeps a user's text from controlling the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func cell(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }

func indented(value any) ([]byte, error) {
	encoded, err := json.MarshalIndent(value, "", "  ")
	return append(encoded, '\n'), err
}

func printJSON(value any) error { return writeJSON(os.Stdout, value) }

func writeJSON(w io.Writer, value any) error {
	encoded, err := indented(value)
	if err == nil {
		_, err = w.Write(encoded)
	}
	return err
}
