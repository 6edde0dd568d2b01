package printer

import (
	"bytes"
	"slices"
	"strings"
)

// Line breaking takes two passes over a buffer, after Oppen's "Prettyprinting" (1980).
//
// The first pass runs as the printer writes. Words are appended to the buffer as if all were on one line,
// and the ends of groups and the possible line breaks are recorded beside it, as marks. Each mark gets a
// size: the width of the text that must fit after it. For a group, that is its own text and whatever
// follows up to the next break, such as a closing parenthesis. A size starts as minus the current position,
// and the position where it ends is added later. A forced break counts as OneLine columns, so no group
// around it fits.
//
// The second pass, flush, copies the buffer to the output. It skips a group that fits in one step. In any
// other group, each break starts a new line or stays a space, as its kind says. Flushing happens whenever
// enough marks have gathered and no group is open, so time is linear in the output.

// A layout breaks text that comes in nested groups into lines.
type layout struct {
	width int
	flat  bool // everything goes on one line

	text    []byte
	marks   []mark
	groups  []openGroup // the first stands for the whole output
	waiting []int32     // the marks whose size ends at the next break
	weight  int         // OneLine for each forced break so far, which makes the groups around it too wide

	out       []byte
	frames    []frame // the broken groups around the end of out
	lineStart int     // in out
	lines     int
}

// A mark is a break, or one end of a group.
type mark struct {
	pos    int   // in the text, where a break stands as one space
	size   int   // of what has to fit after the mark
	end    int32 // the index of the mark that closes a group
	kind   markKind
	offset int8 // from the group's indentation to that of the line after a break
}

type markKind uint8

const (
	markOpen     markKind = iota // a group, indented to its first column
	markNest                     // a group, indented as the one around it
	markClose                    // the end of a group
	markVerbatim                 // the end of text that has line breaks of its own
	markSpace                    // a new line if the group is broken
	markBar                      // the same, and the line starts with "| "
	markSemi                     // the same, and the line before ends with ";"
	markFill                     // a new line unless all up to the group's next break fits
	markDock                     // the same, and the two innermost groups are indented as that line
	markSoft                     // a new line unless all up to the very next break fits
	markLine                     // always a new line
	markGap                      // the same, and a blank line next to what takes several lines
	markBlank                    // always a blank line
)

// isForced reports whether a break always starts a new line.
func (k markKind) isForced() bool { return k == markLine || k == markGap || k == markBlank }

// isOptional reports whether a break may stay a space even though its group is broken.
func (k markKind) isOptional() bool { return k == markFill || k == markDock || k == markSoft }

// An openGroup is a group that the printer has not closed yet.
type openGroup struct {
	open, last int32 // the group's mark, and its last break if that waits for a size, else -1
}

// A frame is a group that did not fit, while it is being written to the output.
type frame struct {
	indent int
	lines  int // layout.lines at the group's last break
}

// batch is how many marks are collected before they are laid out: few enough to stay in the cache.
const batch = 512

func newLayout(width int) layout {
	return layout{width: width, flat: width >= OneLine, groups: []openGroup{{last: -1}}, frames: []frame{{}}}
}

func (l *layout) word(s string) { l.text = append(l.text, s...) }
func (l *layout) char(c byte)   { l.text = append(l.text, c) }

// wordIf writes s if the condition holds.
func (l *layout) wordIf(condition bool, s string) {
	if condition {
		l.word(s)
	}
}

// after reports whether the last byte written is c.
func (l *layout) after(c byte) bool { return len(l.text) > 0 && l.text[len(l.text)-1] == c }

// verbatim writes s, which may hold line breaks.
func (l *layout) verbatim(s string) {
	l.word(s)
	if strings.Contains(s, "\n") {
		l.marks = append(l.marks, mark{pos: len(l.text), kind: markVerbatim})
		l.force()
	}
}

// force breaks all the open groups.
func (l *layout) force() { l.weight += OneLine }

func (l *layout) open() { l.group(markOpen) }
func (l *layout) nest() { l.group(markNest) }

func (l *layout) group(kind markKind) {
	l.groups = append(l.groups, openGroup{int32(len(l.marks)), -1})
	l.marks = append(l.marks, mark{pos: len(l.text), size: -len(l.text) - l.weight, kind: kind})
}

func (l *layout) close() {
	g := l.groups[len(l.groups)-1]
	l.groups = l.groups[:len(l.groups)-1]
	l.marks[g.open].end = int32(len(l.marks))
	l.marks = append(l.marks, mark{pos: len(l.text), kind: markClose})
	l.wait(g.open)
	if g.last >= 0 {
		l.wait(g.last)
	}
}

// wait makes a mark's size end at the next break. The text up to there counts,
// but forced breaks from now on do not, so their weight so far is added here.
func (l *layout) wait(index int32) {
	l.marks[index].size += l.weight
	l.waiting = append(l.waiting, index)
}

func (l *layout) space(offset int8) { l.split(markSpace, offset) }
func (l *layout) fill(offset int8)  { l.split(markFill, offset) }
func (l *layout) soft(offset int8)  { l.split(markSoft, offset) }
func (l *layout) line(offset int8)  { l.split(markLine, offset) }

// split adds a break.
func (l *layout) split(kind markKind, offset int8) {
	if l.flat {
		l.char(' ')
		return
	}
	l.measure()
	if len(l.groups) == 1 && len(l.marks) > batch {
		l.flush()
	}
	if kind.isForced() {
		l.force()
	}
	index := int32(len(l.marks))
	l.marks = append(l.marks, mark{pos: len(l.text), size: -len(l.text) - l.weight, kind: kind, offset: offset})
	switch kind {
	case markFill, markDock, markGap:
		l.groups[len(l.groups)-1].last = index
	case markSoft:
		l.wait(index)
	}
	l.char(' ')
}

// measure completes the sizes that end at a break here.
func (l *layout) measure() {
	for _, i := range l.waiting {
		l.marks[i].size += len(l.text)
	}
	l.waiting = l.waiting[:0]
	if g := &l.groups[len(l.groups)-1]; g.last >= 0 {
		l.marks[g.last].size += len(l.text) + l.weight
		g.last = -1
	}
}

// finish returns all the output.
func (l *layout) finish() []byte {
	if l.flat {
		return l.text
	}
	l.measure()
	l.flush()
	return l.out
}

// flush moves the text to the output. No group may be open.
func (l *layout) flush() {
	if need := 2 * len(l.text); cap(l.out)-len(l.out) < need {
		l.out = slices.Grow(l.out, len(l.out)+need) // doubling copies less than append's growth
	}
	// Capping the indentation keeps the output of a deep tree linear in size.
	maxIndent := min(l.width*3/4, 100)
	done := 0 // how much of the text is in the output
	for i := 0; i < len(l.marks); i++ {
		m := &l.marks[i]
		column := len(l.out) - l.lineStart + m.pos - done
		fits := m.size <= l.width-column
		f := &l.frames[len(l.frames)-1]
		switch m.kind {
		case markOpen, markNest:
			if m.kind == markNest {
				column = f.indent
			}
			if fits {
				i = int(m.end)
			} else {
				l.frames = append(l.frames, frame{min(column, maxIndent), l.lines})
			}
		case markClose:
			l.frames = l.frames[:len(l.frames)-1]
		case markVerbatim:
			l.out = append(l.out, l.text[done:m.pos]...)
			done = m.pos
			l.lineStart = bytes.LastIndexByte(l.out, '\n') + 1
			l.lines++
		default:
			indent := max(f.indent+int(m.offset), 0)
			// The text since the group's last break is tall if it took several lines.
			tall := f.lines != l.lines && m.kind != markSoft
			if !m.kind.isOptional() || (tall || !fits) && column > indent {
				l.out = append(l.out, l.text[done:m.pos]...)
				done = m.pos + 1
				l.newline(m.kind, indent, tall || m.size > l.width-indent+1)
			}
			f.lines = l.lines
		}
	}
	l.out = append(l.out, l.text[done:]...)
	l.text = l.text[:0]
	l.marks = l.marks[:0]
	l.weight = 0
}

// newline starts a new line at a break. Tall says that the text before or after the break
// takes several lines.
func (l *layout) newline(kind markKind, indent int, tall bool) {
	switch {
	case kind == markSemi:
		l.out = append(l.out, ';')
	case kind == markBlank, kind == markGap && tall:
		l.out = append(l.out, '\n')
	case kind == markDock:
		n := len(l.frames)
		l.frames[n-1].indent, l.frames[n-2].indent = indent, indent
	}
	l.out = append(l.out, '\n')
	l.lineStart = len(l.out)
	l.lines++
	const spaces = "                                "
	for ; indent > 0; indent -= len(spaces) {
		l.out = append(l.out, spaces[:min(indent, len(spaces))]...)
	}
	if kind == markBar {
		l.out = append(l.out, "| "...)
	}
}

// startsGroup reports whether the open group holds only one closed group, with no break in it.
func (l *layout) startsGroup() bool { return len(l.marks)-int(l.groups[len(l.groups)-1].open) == 3 }
