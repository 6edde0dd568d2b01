package console

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A screen shows the line that is being edited, on one row after the prompt. A line
// that does not fit scrolls sideways, and is shown whole once it is entered. All moves
// are relative, since a phrase may have left some output before the prompt.
type screen struct {
	out     io.Writer
	prompt  string
	columns func() int

	first  int // the offset in the line of the first character in view
	column int // of the cursor, counted from the end of the prompt
}

const (
	eraseRest = "\x1b[K"
	eraseAll  = "\x1b[H\x1b[2J"
)

// write ignores errors: the answer to the line will meet the same one.
func (s *screen) write(text string) { _, _ = io.WriteString(s.out, text) }

func moveLeft(columns int) string {
	if columns == 0 { // a terminal would take 0 for 1
		return ""
	}
	return fmt.Sprintf("\x1b[%dD", columns)
}

// draw shows the part of the line that is around the cursor.
func (s *screen) draw(line []byte, cursor int) {
	room := max(s.columns()-len(s.prompt)-1, 1)
	s.scroll(line, cursor, room)
	before, column := render(line[s.first:cursor], room)
	after, rest := render(line[cursor:], room-column)
	s.write(moveLeft(s.column) + before + after + eraseRest + moveLeft(rest))
	s.column = column
}

// scroll moves the view no more than it takes to have the cursor in it, and the row full.
func (s *screen) scroll(line []byte, cursor, room int) {
	s.first = min(s.first, cursor, earliestInView(line, room))
	s.first = max(s.first, earliestInView(line[:cursor], room))
}

// earliestInView returns where the longest end of text starts that fits in room columns.
func earliestInView(text []byte, room int) int {
	for len(text) > 0 {
		r, size := utf8.DecodeLastRune(text)
		_, columns := glyph(r)
		room -= columns
		if room < 0 {
			break
		}
		text = text[:len(text)-size]
	}
	return len(text)
}

// finish shows all of the line, and starts a new row.
func (s *screen) finish(line []byte) {
	text, _ := render(line, tabWidth*len(line))
	s.write(moveLeft(s.column) + eraseRest + text + "\r\n")
}

func (s *screen) clear() {
	s.write(eraseAll + s.prompt)
	s.column = 0
}

// render returns how the start of text looks that fits in room columns, and its width.
func render(text []byte, room int) (string, int) {
	var shown strings.Builder
	used := 0
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		look, columns := glyph(r)
		if used+columns > room {
			break
		}
		shown.WriteString(look)
		used += columns
		text = text[size:]
	}
	return shown.String(), used
}

const tabWidth = 4

// glyph returns how a character is shown, and in how many columns.
func glyph(r rune) (string, int) {
	kind := width.LookupRune(r).Kind()
	switch {
	case r == '\t':
		return strings.Repeat(" ", tabWidth), tabWidth
	case isControl(r):
		return "^" + string(r^0x40), 2
	case unicode.In(r, unicode.Mn, unicode.Me):
		return string(r), 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return string(r), 2
	}
	return string(r), 1
}
