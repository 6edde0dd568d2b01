package coverage

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
)

// style is the page's style sheet. The page is not a template, since html/template
// would add to the start-up time of every run of graft.
//
//go:embed page.css
var style string

// pageOf returns a page that needs no other file and has no script.
func pageOf(r report) string {
	var out strings.Builder
	total := scoreOf(r.sources...)
	fmt.Fprintf(&out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"+
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>Coverage: %s</title>\n<style>\n%s</style>\n"+
		"<h1>Coverage: %[1]s <small>%[3]s points</small></h1>\n", total.percent(), style, total)
	for _, warning := range r.warnings {
		fmt.Fprintf(&out, "<p class=\"warning\">Warning: %s</p>\n", escape(warning))
	}
	out.WriteString("<table>\n")
	for i, s := range r.sources {
		c := scoreOf(s)
		fmt.Fprintf(&out, "<tr><td><a href=\"#file%d\">%s</a><td><meter value=\"%d\" max=\"%d\"></meter><td>%s<td>%s\n",
			i, escape(s.name), c.visited, c.points, c.percent(), c)
	}
	out.WriteString("</table>\n<p>A line starts with its number and how often it ran. <mark>Marked code</mark> never ran.</p>\n")
	for i, s := range r.sources {
		fmt.Fprintf(&out, "<section id=\"file%d\">\n<h2>%s <small>%s</small></h2>\n",
			i, escape(s.name), scoreOf(s).percent())
		if s.text == nil {
			fmt.Fprintf(&out, "<p>The source cannot be read.%s</p>\n", missedLines(s))
		} else {
			s.writeListing(&out)
		}
		out.WriteString("</section>\n")
	}
	return out.String()
}

func escape(text string) string { return html.EscapeString(strings.ToValidUTF8(text, "\uFFFD")) }
