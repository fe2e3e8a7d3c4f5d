// Package ansi decodes the text that recording software for Windows writes.
package ansi

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Decode reads UTF-8 as such and anything else as Windows-1252, since vendors write µ in both,
// whatever the format prescribes.
func Decode(text []byte) string {
	if !utf8.Valid(text) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text) // every byte has a meaning
	}
	return string(text)
}
