package tables

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// cellKind is what a cell could mean on its own.
type cellKind uint8

const (
	blankCell   cellKind = iota // missing, at least in a column of numbers
	wholeNumber                 // the same under either decimal mark: 12, 1e3, 1 234
	pointNumber                 // 1.5 and 1,234,567
	commaNumber                 // 1,5 and 1.234.567
	eitherPoint                 // 1.234
	eitherComma                 // 1,234
	infinity
	word
	cellKinds
)

func (k cellKind) isNumber() bool { return k != blankCell && k != word }

// isMissingText reports whether a cell is missing even among words, where "None", "Na" and "-"
// are ordinary values.
func isMissingText(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?", "#N/A", "<NA>":
		return true
	}
	return false
}

func classify(cell string) cellKind {
	if _, ok := smallInteger(cell); ok {
		return wholeNumber
	}
	if _, decimals, ok := shortDecimal(cell, '.'); ok && decimals > 0 && decimals != 3 {
		return pointNumber
	}
	number := asciiNumber(cell)
	point, comma := isWellFormed(number, '.', ','), isWellFormed(number, ',', '.')
	switch {
	case point && !comma:
		return pointNumber
	case comma && !point:
		return commaNumber
	case point && strings.Contains(number, "."):
		return eitherPoint
	case point && strings.Contains(number, ","):
		return eitherComma
	case point:
		return wholeNumber
	}
	switch strings.ToLower(number) {
	case "", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "?", "#n/a", "<na>", ".", "-", "--", "—":
		return blankCell
	case "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "+∞", "-∞":
		return infinity
	}
	return word
}

func isWord(cell string) bool { return classify(cell) == word }

// exactDigits is how many digits a float64 always holds.
const exactDigits = 15

// smallInteger is the fast path for pixels and counts.
func smallInteger(cell string) (value int64, ok bool) {
	for i := range len(cell) {
		digit := cell[i] - '0'
		if digit > 9 {
			return 0, false
		}
		value = value*10 + int64(digit)
	}
	return value, cell != "" && len(cell) <= exactDigits
}

// shortDecimal is the fast path for measurements. It divides one exact number by another, and so
// rounds as strconv does.
func shortDecimal(cell string, decimal byte) (value float64, decimals int, ok bool) {
	text := withoutSign(cell)
	digits, markAt := int64(0), -1
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			digits = digits*10 + int64(digit)
		} else if text[i] == decimal && markAt < 0 && i > 0 {
			markAt, decimals = i, len(text)-1-i
		} else {
			return 0, 0, false
		}
	}
	if text == "" || len(text) > exactDigits {
		return 0, 0, false
	}
	sign := 1.0
	if cell[0] == '-' {
		sign = -1
	}
	return sign * float64(digits) / math.Pow10(decimals), decimals, true
}

// asciiNumber replaces the typographic signs, spaces and digits that numbers are written with.
func asciiNumber(cell string) string {
	for i := range len(cell) {
		if cell[i] >= utf8.RuneSelf {
			return strings.Map(asciiTwin, cell)
		}
	}
	return cell
}

func asciiTwin(r rune) rune {
	switch {
	case r == '−' || r == '–':
		return '-'
	case r == '’':
		return '\''
	case isPadding(r):
		return ' '
	case r >= '＋' && r <= '９':
		return r - '０' + '0'
	}
	return r
}

// isWellFormed reports whether text is a number with the given decimal mark. Thousands may be
// set off by the other mark, a space or an apostrophe.
func isWellFormed(text string, decimal, thousands byte) bool {
	text = withoutSign(text)
	digits := leadingDigits(text)
	rest := text[digits:]
	if rest != "" && (rest[0] == thousands || rest[0] == ' ' || rest[0] == '\'') {
		if digits == 0 || digits > 3 || text[0] == '0' {
			return false
		}
		for mark := rest[0]; rest != "" && rest[0] == mark; rest = rest[4:] {
			if leadingDigits(rest[1:]) != 3 {
				return false
			}
		}
		return rest == "" || rest[0] == decimal && len(rest) > 1 && leadingDigits(rest[1:]) == len(rest)-1
	}
	if rest != "" && rest[0] == decimal && rest != "," {
		fraction := leadingDigits(rest[1:])
		digits, rest = digits+fraction, rest[1+fraction:]
	}
	if rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		exponent := withoutSign(rest[1:])
		return digits > 0 && exponent != "" && leadingDigits(exponent) == len(exponent)
	}
	return digits > 0 && rest == ""
}

func withoutSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// parseNumber reads a cell that is well formed under the decimal mark. It fails with
// strconv.ErrSyntax for a blank one.
func parseNumber(cell string, decimal byte) (float64, error) {
	if value, _, ok := shortDecimal(cell, decimal); ok {
		return value, nil
	}
	var buffer [32]byte
	plain := buffer[:0]
	for _, b := range []byte(asciiNumber(cell)) {
		switch b {
		case decimal:
			plain = append(plain, '.')
		case '.', ',', ' ', '\'':
		default:
			plain = append(plain, b)
		}
	}
	return strconv.ParseFloat(string(plain), 64)
}
