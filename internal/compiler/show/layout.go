package show

import "strings"

const (
	margin    = 78
	maxIndent = 68 // a box that would start further right goes on a new line
)

// A doc is a text, a [space], or a box of docs whose lines are filled as by OCaml's Format.
type doc struct {
	text   string
	parts  []doc
	indent int
	width  int // on one line
}

// space is where a line may be broken.
func space() doc { return text(" ") }

func text(s string) doc { return doc{text: s, width: len(s)} }

func box(indent int, parts ...doc) doc {
	d := doc{parts: parts, indent: indent}
	for _, part := range parts {
		d.width += part.width
	}
	return d
}

func (d doc) isSpace() bool { return d.text == " " }

type page struct {
	strings.Builder
	column, indent int // on the current line
}

func (d doc) String() string {
	var p page
	p.write(d)
	return p.String()
}

func (p *page) newline(indent int) {
	p.indent = min(indent, maxIndent)
	p.column = p.indent
	p.WriteString("\n" + strings.Repeat(" ", p.indent))
}

func (p *page) write(d doc) {
	p.WriteString(d.text)
	p.column += len(d.text)
	fits, indent := p.column+d.width < margin, p.column+d.indent
	for i, part := range d.parts {
		if !fits && part.isSpace() && (p.indent > indent || !p.takes(d.parts[i+1:])) {
			p.newline(indent)
		} else {
			p.write(part)
		}
	}
}

// takes reports whether a space, and the parts up to the next one, fit on the line.
func (p *page) takes(parts []doc) bool {
	end := p.column + 1
	if parts[0].parts != nil && end > maxIndent {
		return false
	}
	for _, part := range parts {
		if part.isSpace() {
			return end+1 <= margin
		}
		end += part.width
	}
	return end < margin
}
