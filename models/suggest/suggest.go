// Package suggest finds the word that a user probably meant.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestWord bounds the quadratic comparison; nobody misspells a word this long.
const longestWord = 200

// Nearest returns the candidate closest to word, ignoring letter case, or "" when none is close.
func Nearest(word string, candidates []string) string {
	if len(word) > longestWord {
		return ""
	}
	word = strings.ToLower(word)
	nearest, least := "", max(2, len(word)/3)+1
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(word, lower)
		if min(len(word), len(lower)) >= 3 && (strings.HasPrefix(word, lower) || strings.HasPrefix(lower, word)) {
			distance = min(distance, 2)
		}
		if distance < least && distance < len(word) {
			nearest, least = candidate, distance
		}
	}
	return nearest
}
