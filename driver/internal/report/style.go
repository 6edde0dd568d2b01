package report

import (
	"os"

	"golang.org/x/term"
)

// A Style says whether text is written with colours.
type Style bool

// The styles.
const (
	Plain    Style = false
	Coloured Style = true
)

// StyleOf returns the style that suits f: coloured on a terminal, unless NO_COLOR is set.
func StyleOf(f *os.File) Style {
	return Style(os.Getenv("NO_COLOR") == "" && IsTerminal(f))
}

// IsTerminal reports whether f is a terminal that takes escape sequences.
func IsTerminal(f *os.File) bool {
	return os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd())) && enableEscapes(f)
}

// A colour is the parameters of an escape sequence.
type colour string

const (
	bold        colour = "1"
	red         colour = "31"
	green       colour = "32"
	cyan        colour = "36"
	boldRed     colour = "1;31"
	boldMagenta colour = "1;35"
)

func (s Style) paint(c colour, text string) string {
	if s == Plain || c == "" || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Bold returns text as a heading.
func (s Style) Bold(text string) string { return s.paint(bold, text) }
