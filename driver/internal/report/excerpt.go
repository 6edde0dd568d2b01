package report

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/ast"
)

const (
	maxLines = 10  // of one excerpt
	maxWidth = 200 // bytes shown of one line
	margin   = 60  // bytes shown before the place in a line that is too long
)

// excerpt quotes the lines of text that loc covers. It writes nothing if loc does
// not fit text, which a pass or an edit since the parse can cause.
func (r *reporter) excerpt(text []byte, loc ast.Loc) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF")) // which locations do not count
	line := loc.Start().Line()
	start := loc.Start().Offset()
	end := loc.End().Offset()
	first := line.Start
	if len(text) == 0 || first < 0 || first > start || start > end || end > len(text) {
		return
	}
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return // UTF-16 would show as garbage
	}
	if first > 0 && text[first-1] != '\n' {
		return
	}
	if loc.End().Line().Number > line.Number {
		r.lines(line.Number, loc.End().Line().Number, text[first:start], text[start:end])
	} else {
		r.underlined(line.Number, text[first:], start-first, end-first)
	}
}

// underlined writes the first line of text, with carets under the bytes from start to end.
func (r *reporter) underlined(number int, text []byte, start, end int) {
	var before string
	if start > maxWidth-margin {
		before = "..." + printable(text[start-margin:start])
	} else {
		before = printable(text[:start])
	}
	rest := firstLine(text[start:])
	if before == "" && rest == "" {
		return
	}
	gutter := strconv.Itoa(number) + " | "
	carets := utf8.RuneCountInString(rest)
	if end-start < len(rest) {
		carets = utf8.RuneCount(text[start:end])
	}
	fmt.Fprintf(r, "%s%s%s\n%s%s\n", gutter, before, rest, blank(gutter+before, ' '),
		r.style.paint(r.accent, strings.Repeat("^", max(carets, 1))))
}

// lines writes a place that runs from line first to line last, with dots for the text before
// it. It reads only the two ends of a long place, since many nested ones may be reported.
func (r *reporter) lines(first, last int, before, place []byte) {
	var top [][]byte
	for line := range bytes.SplitSeq(place, []byte("\n")) {
		top = append(top, line)
		if len(top) > maxLines {
			break
		}
	}
	width := len(strconv.Itoa(max(last, first+len(top)-1)))
	lead := blank(printable(before[:min(len(before), margin)]), '.')
	write := func(number int, lines [][]byte) {
		for i, line := range lines {
			if len(line) > 0 || i < len(lines)-1 || number+i < last {
				fmt.Fprintf(r, "%*d | %s%s\n", width, number+i, lead, firstLine(line))
			}
			lead = ""
		}
	}
	if len(top) <= maxLines {
		write(first, top)
		return
	}
	bottom := lastLines(place, maxLines/2-1)
	write(first, top[:maxLines/2])
	r.WriteString("...\n")
	write(last-len(bottom)+1, bottom)
}

// lastLines returns the last n lines of text, which has more than that.
func lastLines(text []byte, n int) [][]byte {
	start := len(text)
	for range n {
		start = bytes.LastIndexByte(text[:start], '\n')
	}
	return bytes.Split(text[start+1:], []byte("\n"))
}

// firstLine returns text up to its first line end, cut short if that is far.
func firstLine(text []byte) string {
	line, _, ended := bytes.Cut(text[:min(len(text), maxWidth)], []byte("\n"))
	if !ended && len(text) > maxWidth {
		return printable(line) + "..."
	}
	return printable(bytes.TrimRight(line, "\r"))
}

// printable keeps source text from acting on the terminal.
func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, string(text))
}

// blank returns filler as wide as text, with its tabs.
func blank(text string, filler rune) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return filler
	}, text)
}
