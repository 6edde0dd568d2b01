// Package charset deals with the ways in which an editor may have saved source text.
package charset

import "strings"

// WideMessage is the error for a text that [IsWide].
const WideMessage = "The file is encoded in UTF-16 or UTF-32. Save it as UTF-8."

// IsWide reports whether text starts as source in UTF-16 or UTF-32 does. A byte order
// mark before more text does not tell by itself, since in Latin-1 it is two letters.
func IsWide(text string) bool {
	marked := strings.HasPrefix(text, "\xFF\xFE") || strings.HasPrefix(text, "\xFE\xFF")
	switch {
	case len(text) < 4:
		return marked && len(text) == 2
	case marked:
		return text[2] == 0 || text[3] == 0
	case text[0] == 0: // big-endian
		return text[2] == 0 && text[3] != 0 || text[:4] == "\x00\x00\xFE\xFF"
	}
	return text[1] == 0 && text[3] == 0
}

// ReplaceLoneReturns returns text with LF for each CR that ends a line by itself, as
// on the classic Mac OS. CRLF stays, and so does the offset of each byte.
func ReplaceLoneReturns(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	out := []byte(text)
	beforeLineFeed := false
	for i := len(out) - 1; i >= 0; i-- {
		if out[i] != '\r' {
			beforeLineFeed = out[i] == '\n'
		} else if !beforeLineFeed {
			out[i] = '\n'
		}
	}
	return string(out)
}
