package figure

import (
	"strings"
	"unicode"
)

// runeWidth estimates a character's advance in DejaVu Sans, the widest font that commonly stands in
// for Helvetica.
func runeWidth(r rune) float64 {
	switch {
	case strings.ContainsRune(" .,:;'!|ijl/", r):
		return 0.32 * fontSize
	case strings.ContainsRune("ft()[]-r", r):
		return 0.4 * fontSize
	case strings.ContainsRune("=+<>−#&~^", r):
		return 0.84 * fontSize
	case strings.ContainsRune("mwMW%@…", r), r >= 0x2E80:
		return fontSize
	case unicode.IsUpper(r), r > unicode.MaxASCII:
		return 0.75 * fontSize
	}
	return 0.625 * fontSize
}

func textWidth(text string) float64 {
	width := 0.0
	for _, r := range text {
		width += runeWidth(r)
	}
	return width
}

// wrap breaks text into at most maxLines that fit the room, ending in an ellipsis if some is left.
func wrap(text string, room float64, maxLines int) []string {
	var lines []string
	for text != "" {
		if len(lines) == maxLines-1 {
			return append(lines, clip(text, room))
		}
		end := fitting(text, room)
		if end < len(text) {
			// Variant names have commas where sentences have spaces.
			if gap := strings.LastIndexAny(text[:end], " ,"); gap > end/2 {
				end = gap + 1
			}
			// A unit in brackets stays whole.
			if gap := strings.LastIndex(text[:end], " ("); gap > end/2 && !strings.Contains(text[gap:end], ")") {
				end = gap + 1
			}
		}
		lines, text = append(lines, strings.TrimSpace(text[:end])), text[end:]
	}
	return lines
}

func clip(text string, room float64) string {
	if fitting(text, room) == len(text) {
		return text
	}
	return text[:fitting(text, room-runeWidth('…'))] + "…"
}

// fitting returns the length in bytes of the longest start of text that fits the room.
func fitting(text string, room float64) int {
	for i, r := range text {
		if room -= runeWidth(r); room < 0 {
			return i
		}
	}
	return len(text)
}
