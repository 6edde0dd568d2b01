package coverage

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"
)

// style is the page's style sheet. The page is not a template, since html/template
// would add to the start-up time of every run of graft.
//
//go:embed page.css
var style string

// pageOf returns a page that needs no other file and has no script.
func pageOf(sources []*source) string {
	var out strings.Builder
	total := scoreOf(sources...)
	fmt.Fprintf(&out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"+
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>Coverage: %s</title>\n<style>\n%s</style>\n"+
		"<h1>Coverage: %[1]s <small>%[3]s points</small></h1>\n<table>\n", total.percent(), style, total)
	for i, s := range sources {
		c := scoreOf(s)
		fmt.Fprintf(&out, "<tr><td><a href=\"#file%d\">%s</a><td><meter value=\"%d\" max=\"%d\"></meter><td>%s<td>%s\n",
			i, escape(s.Name), c.visited, c.points, c.percent(), c)
	}
	out.WriteString("</table>\n<p>A line starts with its number and how often it ran. <mark>Marked code</mark> never ran.</p>\n")
	for i, s := range sources {
		fmt.Fprintf(&out, "<section id=\"file%d\">\n<h2>%s <small>%s</small></h2>\n", i, escape(s.Name), scoreOf(s).percent())
		if s.text == nil {
			out.WriteString("<p>The source cannot be read.</p>\n")
		} else {
			s.writeListing(&out)
		}
		out.WriteString("</section>\n")
	}
	return out.String()
}

func escape(text string) string { return html.EscapeString(strings.ToValidUTF8(text, "\uFFFD")) }

func (s *source) writeListing(out *strings.Builder) {
	byLine := map[int][]point{}
	for _, points := range s.lines() {
		byLine[points[0].line] = points
	}
	out.WriteString("<pre>")
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(string(s.text), "\uFEFF")) {
		number++
		points, class, count := byLine[number], "plain", ""
		if c := s.scoreAt(points); c.points > 0 {
			if class, count = "partly", fmt.Sprint(s.most(points)); c.visited == c.points {
				class = "ran"
			} else if c.visited == 0 {
				class = "missed"
			}
		}
		fmt.Fprintf(out, `<span class="%s" data-line="%d" data-count="%s">`, class, number, count)
		s.writeLine(out, strings.TrimRight(line, "\r\n"), points)
		out.WriteString("\n</span>")
	}
	out.WriteString("</pre>\n")
}

// writeLine marks the text from each point to the next.
func (s *source) writeLine(out *strings.Builder, line string, points []point) {
	cut := func(i int) int {
		if i == len(points) {
			return len(line)
		}
		column := min(points[i].column, len(line))
		for column < len(line) && !utf8.RuneStart(line[column]) {
			column++
		}
		return column
	}
	out.WriteString(escape(line[:cut(0)]))
	for i, p := range points {
		tag := "span"
		if s.counts[p] == 0 {
			tag = "mark"
		}
		fmt.Fprintf(out, `<%s title="Visits: %d">%s</%[1]s>`, tag, s.counts[p], escape(line[cut(i):cut(i+1)]))
	}
}
