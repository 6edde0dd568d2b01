package coverage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file lays the points of a source over its text. Points nest, and each byte
// takes the count of the innermost point around it: the one that started last.

// An extent is a point as offsets in the text.
type extent struct{ start, end, count int }

// A listing cuts the lines of a source into pieces, from first to last.
type listing struct {
	text  string
	ahead []extent // the points that have not started yet, in order
	open  []extent // those that have, with the innermost last
}

// writeListing writes the text of s with the code that never ran marked.
func (s *source) writeListing(out *strings.Builder) {
	text := strings.TrimPrefix(string(s.text), byteOrderMark)
	lines := slices.Collect(strings.Lines(text))
	starts := []int{0} // of each line, and then the end of the text
	for i, content := range lines {
		starts = append(starts, starts[i]+len(content))
	}
	offset := func(p position) int {
		if p.line < 1 || p.line > len(lines) {
			return starts[min(p.line, len(lines))]
		}
		content := strings.TrimRight(lines[p.line-1], "\r\n")
		column := min(p.column, len(content))
		for column < len(content) && !utf8.RuneStart(content[column]) {
			column++
		}
		return starts[p.line-1] + column
	}
	l := listing{text: text}
	for _, p := range s.sorted() {
		e := extent{offset(p.start), offset(p.end), p.count}
		if p.end == p.start {
			e.end = e.start + firstWordLength(text[e.start:])
		}
		l.ahead = append(l.ahead, e)
	}
	byNumber := map[int]line{}
	for _, points := range s.lines() {
		byNumber[points.number()] = points
	}
	out.WriteString("<pre>")
	for i, content := range lines {
		writeLine(out, i+1, l.pieces(starts[i], strings.TrimRight(content, "\r\n")), byNumber[i+1])
	}
	out.WriteString("</pre>\n")
}

// firstWordLength returns how much of text surely belongs to an expression that starts there.
func firstWordLength(text string) int {
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	length := strings.IndexFunc(text, endsWord)
	switch length {
	case -1:
		return len(text)
	case 0:
		_, length = utf8.DecodeRuneInString(text)
	}
	return length
}

// A piece is text with one count.
type piece struct {
	text  string
	count int
}

// uncounted is the count of blanks around a line's code, and of text outside all points.
const uncounted = -1

// pieces cuts up the content of the line that starts at an offset.
func (l *listing) pieces(start int, content string) []piece {
	code := strings.TrimLeft(content, " \t")
	at := start + len(content) - len(code)
	end := at + len(strings.TrimRight(code, " \t"))
	pieces := []piece{{l.text[start:at], uncounted}}
	for at < end {
		for len(l.ahead) > 0 && l.ahead[0].start <= at {
			l.open = append(l.open, l.ahead[0])
			l.ahead = l.ahead[1:]
		}
		for len(l.open) > 0 && l.open[len(l.open)-1].end <= at {
			l.open = l.open[:len(l.open)-1]
		}
		next, count := end, uncounted
		if len(l.open) > 0 {
			innermost := l.open[len(l.open)-1]
			next, count = min(next, innermost.end), innermost.count
		}
		if len(l.ahead) > 0 {
			next = min(next, l.ahead[0].start)
		}
		if last := &pieces[len(pieces)-1]; last.count == count {
			last.text = l.text[at-len(last.text) : next]
		} else {
			pieces = append(pieces, piece{l.text[at:next], count})
		}
		at = next
	}
	return append(pieces, piece{l.text[end : start+len(content)], uncounted})
}

// writeLine writes one line, on which the given points start.
func writeLine(out *strings.Builder, number int, pieces []piece, points line) {
	hasMissed := slices.ContainsFunc(pieces, func(p piece) bool { return p.count == 0 })
	hasRun := slices.ContainsFunc(pieces, func(p piece) bool { return p.count > 0 })
	class, count := "plain", ""
	if len(points) > 0 {
		count = strconv.Itoa(points.count())
	}
	switch {
	case hasMissed && hasRun && (len(points) == 0 || points.count() > 0):
		class = "partly"
	case hasMissed:
		class = "missed"
	case points.count() > 0:
		class = "ran"
	}
	fmt.Fprintf(out, `<span class="%s" data-line="%d" data-count="%s">`, class, number, count)
	for _, p := range pieces {
		switch p.count {
		case uncounted:
			out.WriteString(escape(p.text))
		case 0:
			fmt.Fprintf(out, `<mark title="Visits: 0">%s</mark>`, escape(p.text))
		default:
			fmt.Fprintf(out, `<span title="Visits: %d">%s</span>`, p.count, escape(p.text))
		}
	}
	out.WriteString("\n</span>")
}
