// Package markup writes HTML and SVG in which every string is text unless marked otherwise.
//
// It stands in for html/template, whose reflection would dominate the cost of a report that is
// mostly table cells, and which passes on control characters that XML forbids.
package markup

import (
	"bytes"
	"fmt"
	"html"
	"strings"
	"unicode"
)

// Raw is markup that Printf writes as it is.
type Raw string

// Buffer collects a document. Its zero value is ready to use.
type Buffer struct {
	written bytes.Buffer
}

// Printf writes format as markup, and arguments of type string as text that is safe in an element
// or a quoted attribute.
func (b *Buffer) Printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(Printable(text))
		}
	}
	fmt.Fprintf(&b.written, format, args...)
}

// Raw returns the document so far.
func (b *Buffer) Raw() Raw { return Raw(b.written.String()) }

// Bytes returns the document so far, without copying it.
func (b *Buffer) Bytes() []byte { return b.written.Bytes() }

// Printable puts text on one line and replaces what would break XML, command a terminal or
// reverse the text around it.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~':
			return r
		case r == '\n', r == '\r', r == '\t':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == 0xFFFE, r == 0xFFFF:
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
