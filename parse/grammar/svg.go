package grammar

import "unicode/utf8"

// The measures of a picture, in pixels. The font is monospaced.
const (
	charWidth = 9
	gapWidth  = 14
	rowHeight = 48
	margin    = 16
)

// A box is a tree with its room in the picture. Each subtree has a column of its
// own, so no two labels overlap.
type box struct {
	*Tree
	parts        []*box
	width, inner int // of the column, and of the parts' columns together
	rows         int
}

func measure(t *Tree) *box {
	b := &box{Tree: t, rows: 1}
	for _, child := range t.Children {
		part := measure(child)
		b.parts, b.inner, b.rows = append(b.parts, part), b.inner+part.width, max(b.rows, part.rows+1)
	}
	b.width = max(b.inner, utf8.RuneCountInString(t.label())*charWidth+gapWidth)
	return b
}

// svg draws the trees side by side, with their roots at the top.
func (s sink) svg(trees []*Tree) {
	all := measure(&Tree{Children: trees})
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`+
		` font-family="monospace" font-size="14" text-anchor="middle">`+"\n", all.width+2*margin, max(all.rows-2, 0)*rowHeight+3*margin)
	s.print("<style>line{stroke:#999}text{white-space:pre}.token{fill:#0550ae;font-weight:bold}</style>\n")
	s.print(`<rect width="100%" height="100%" fill="white"/>`, "\n")
	left := margin
	for _, b := range all.parts {
		s.draw(b, left, margin+12)
		left += b.width
	}
	s.print("</svg>\n")
}

// draw draws b in the column that starts at left, with its label's baseline at y.
func (s sink) draw(b *box, left, y int) {
	x, class := left+b.width/2, ""
	if b.Name == "" {
		class = ` class="token"`
	}
	s.printf(`<text x="%d" y="%d"%s>`, x, y, class)
	s.xmlText(b.label())
	s.print("</text>\n")
	left += (b.width - b.inner) / 2
	for _, part := range b.parts {
		s.printf(`<line x1="%d" y1="%d" x2="%d" y2="%d"/>`+"\n", x, y+6, left+part.width/2, y+rowHeight-15)
		s.draw(part, left, y+rowHeight)
		left += part.width
	}
}
