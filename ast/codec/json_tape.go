package codec

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// A tape is a JSON text with an index of its values and keys, in order. It lets
// the reader take an object's keys in any order without scanning text twice, and
// unlike encoding/json it has no limit on nesting.
type tape struct {
	src   string
	cells []cell
}

// A cell is a value or a key. Its first byte tells which kind.
type cell struct {
	start uint32
	end   uint32 // of the text; for an object or an array, the index of the cell after its contents
}

func (t *tape) kind(at int) byte { return t.src[t.cells[at].start] }

// source returns the text of a string, a number or a word.
func (t *tape) source(at int) string { return t.src[t.cells[at].start:t.cells[at].end] }

// after returns the cell that follows the value at, with all its contents.
func (t *tape) after(at int) int {
	if k := t.kind(at); k == '{' || k == '[' {
		return int(t.cells[at].end)
	}
	return at + 1
}

// scan indexes t.src, which must be one JSON value.
func (t *tape) scan() {
	if int64(len(t.src)) > math.MaxUint32 {
		panic(failure{fmt.Errorf("%d bytes of JSON, but graft's limit is 4 GB", len(t.src))})
	}
	t.cells = make([]cell, 0, len(t.src)/6)
	var open []int
	pos := t.blank(0)
	for {
		if len(open) > 0 && t.kind(open[len(open)-1]) == '{' {
			t.want(pos, '"', "a key")
			pos = t.blank(t.scalar(pos))
			t.want(pos, ':', "a colon")
			pos = t.blank(pos + 1)
		}
		if c := t.byteAt(pos); c == '{' || c == '[' {
			open = append(open, len(t.cells))
			t.cells = append(t.cells, cell{start: uint32(pos)})
			pos = t.blank(pos + 1)
			if t.byteAt(pos) != closer(c) {
				continue
			}
		} else {
			pos = t.blank(t.scalar(pos))
		}
		for len(open) > 0 && t.byteAt(pos) == closer(t.kind(open[len(open)-1])) {
			t.cells[open[len(open)-1]].end = uint32(len(t.cells))
			open, pos = open[:len(open)-1], t.blank(pos+1)
		}
		if len(open) == 0 {
			break
		}
		t.want(pos, ',', "a comma or a closing bracket")
		pos = t.blank(pos + 1)
	}
	if pos < len(t.src) {
		t.malformed(pos, "nothing after the first value")
	}
}

func closer(opener byte) byte { return opener + 2 } // holds for both { and [ in ASCII

func (t *tape) byteAt(pos int) byte {
	if pos < len(t.src) {
		return t.src[pos]
	}
	return 0
}

func (t *tape) blank(pos int) int {
	for c := t.byteAt(pos); c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r'); c = t.byteAt(pos) {
		pos++
	}
	return pos
}

func (t *tape) want(pos int, c byte, what string) {
	if t.byteAt(pos) != c {
		t.malformed(pos, what)
	}
}

// scalar adds the string, number or word at start, and returns its end. Escapes
// and numbers are checked when they are read.
func (t *tape) scalar(start int) int {
	end := start + 1
	switch c := t.byteAt(start); {
	case c == '"':
		var all byte
		for c = t.byteAt(end); c != '"'; c = t.byteAt(end) {
			if c < ' ' {
				t.malformed(min(end, len(t.src)), "the end of a string")
			}
			if c == '\\' {
				end++
			}
			all |= c
			end++
		}
		end++
		if all >= utf8.RuneSelf && !utf8.ValidString(t.src[start:end]) {
			t.malformed(start, "a string in UTF-8")
		}
	case c == '-' || '0' <= c && c <= '9':
		for isNumberByte(t.byteAt(end)) {
			end++
		}
	case strings.HasPrefix(t.src[start:], "null"), strings.HasPrefix(t.src[start:], "true"):
		end = start + len("null")
	case strings.HasPrefix(t.src[start:], "false"):
		end = start + len("false")
	default:
		t.malformed(start, "a value")
	}
	t.cells = append(t.cells, cell{uint32(start), uint32(end)})
	return end
}

func (t *tape) malformed(pos int, what string) {
	found := "the end"
	if pos < len(t.src) {
		found = fmt.Sprintf("%.16q", t.src[pos:])
	}
	line, column := 1+strings.Count(t.src[:pos], "\n"), pos-strings.LastIndexByte(t.src[:pos], '\n')
	panic(failure{fmt.Errorf("malformed JSON: expected %s at line %d, column %d, found %s", what, line, column, found)})
}

// pathTo returns the way to a value or a key, as jq writes it.
func (t *tape) pathTo(target int) string {
	const kept = 20 // steps at each end of a long path
	var steps []string
	for at := 0; at < target; {
		child := at + 1
		if t.kind(at) == '[' {
			index := 0
			for ; t.after(child) <= target; index++ {
				child = t.after(child)
			}
			steps, at = append(steps, fmt.Sprintf("[%d]", index)), child
			continue
		}
		for t.after(child+1) <= target {
			child = t.after(child + 1)
		}
		steps, at = append(steps, fmt.Sprintf(".%.40s", strings.Trim(t.source(child), `"`))), child+1
	}
	if len(steps) > 2*kept {
		return strings.Join(steps[:kept], "") + " … " + strings.Join(steps[len(steps)-kept:], "")
	}
	return "." + strings.TrimPrefix(strings.Join(steps, ""), ".")
}

func isNumberByte(c byte) bool {
	return '0' <= c && c <= '9' || c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-'
}
