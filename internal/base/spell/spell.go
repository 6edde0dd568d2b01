// Package spell suggests what a misspelt name was meant to be.
package spell

import "github.com/agnivade/levenshtein"

// Nearest returns the candidate that word is most likely a slip for, or "" if
// none is close. A candidate equal to word is no suggestion.
func Nearest(word string, candidates []string) string {
	best, limit := "", min((len(word)+1)/3, 3)
	for _, c := range candidates {
		if c == word || max(len(c)-len(word), len(word)-len(c)) > limit {
			continue
		}
		if d := distance(word, c); d <= limit {
			best, limit = c, d-1
		}
	}
	return best
}

// Hint returns the question "Did you mean x?" for the [Nearest] candidate, or ""
// if there is none.
func Hint(word string, candidates []string) string {
	if best := Nearest(word, candidates); best != "" {
		return "Did you mean " + best + "?"
	}
	return ""
}

// distance counts edits, taking one swap of neighbours for a single edit.
func distance(a, b string) int {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(a, b)
}
