package sedlex

// A state with many transitions has a row, with an entry for each class of the alphabet. One
// function finds the entry for a code point, in constant time. It adds one to the code point,
// so that the end of the input is zero, and takes its class from a table in two levels: an index
// tells which page has the classes of each 256 neighbours. Equal pages are stored once, and
// the index stops where the class no longer changes. Tables are strings, which cost the
// compiler next to nothing.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/sedlex/internal/automaton"
)

const pageSize = 256

// A table is a string of numbers. Each is one byte, or two if it is wide, with the low one first.
type table struct {
	bytes string
	wide  bool
}

func newTable(numbers []int, wide bool) table {
	var bytes []byte
	for _, n := range numbers {
		bytes = append(bytes, byte(n))
		if wide {
			bytes = append(bytes, byte(n>>8))
		}
	}
	return table{string(bytes), wide}
}

// needsWide reports whether the numbers below count need two bytes.
func needsWide(count int) bool { return count > 256 }

// entry returns the code that reads a number from the table that the variable holds.
func entry(c *mapper.Context, variable ast.Name, wide bool, index ast.Expr) ast.Expr {
	if wide {
		return c.Expr(`let i = 2 * $2 in
			Char.code (String.unsafe_get $1 i) + 256 * Char.code (String.unsafe_get $1 (i + 1))`, variable, index)
	}
	return c.Expr("Char.code (String.unsafe_get $1 $2)", variable, index)
}

// A classTable gives the class of each code point.
type classTable struct {
	index, pages table
	length       int // how many code points the index covers
	beyond       int // the class of all the others
}

func newClassTable(alphabet automaton.Alphabet) classTable {
	segments := alphabet.Segments
	last := segments[len(segments)-1]
	wide := needsWide(alphabet.Classes)
	var index []int
	var pages []byte
	numbers := map[string]int{}
	page := make([]int, pageSize)
	previousFiller := automaton.None
	for first := segments[0].Low; first < last.Low; first += pageSize {
		for segments[0].High < first {
			segments = segments[1:]
		}
		filler := automaton.None // the class that fills the page, if one does
		if segments[0].High >= first+pageSize-1 {
			filler = segments[0].Class
		}
		if filler != automaton.None && filler == previousFiller { // as most of the 4,352 pages are
			index = append(index, index[len(index)-1])
			continue
		}
		previousFiller = filler
		for i := range page {
			if len(segments) > 1 && segments[0].High < first+rune(i) {
				segments = segments[1:]
			}
			page[i] = segments[0].Class
		}
		bytes := newTable(page, wide).bytes
		if _, ok := numbers[bytes]; !ok {
			numbers[bytes] = len(numbers)
			pages = append(pages, bytes...)
		}
		index = append(index, numbers[bytes])
	}
	return classTable{
		index: newTable(index, needsWide(len(numbers))), pages: table{string(pages), wide},
		length: len(index) * pageSize, beyond: last.Class,
	}
}

// A lookup is the function that takes a row and a code point, and returns the entry.
type lookup struct {
	name ast.Name
	wide bool // of its rows
}

func (l *lookup) call(c *mapper.Context, row []int, code ast.Expr) ast.Expr {
	return c.Expr("$1 $2 $3", l.name, newTable(row, l.wide).bytes, code)
}

// lookups has the functions that a file defines.
type lookups map[classTable]*lookup

// of returns the function for an alphabet of two classes or more, and defines it if it is new.
func (known lookups) of(c *mapper.Context, alphabet automaton.Alphabet) *lookup {
	t := newClassTable(alphabet)
	if known[t] == nil {
		known[t] = &lookup{name: c.Fresh("lookup"), wide: t.pages.wide}
		c.Prelude(t.define(c, known[t].name)...)
	}
	return known[t]
}

// define returns the lookup function. Only its way for the first page is inlined, which spares most characters a call.
func (t classTable) define(c *mapper.Context, name ast.Name) []ast.Item {
	pages, row, i := c.Fresh("pages"), c.Fresh("row"), c.Fresh("i")
	items := c.Items("let $1 = $2", pages, t.pages.bytes)
	later := c.Expr("$1", t.beyond)
	if t.length > pageSize {
		index, classOf := c.Fresh("index"), c.Fresh("class_of")
		page := entry(c, index, t.index.wide, c.Expr("$1 lsr 8", i))
		paged := entry(c, pages, t.pages.wide, c.Expr("($1 lsl 8) + ($2 land 255)", page, i))
		items = slices.Concat(items,
			c.Items("let $1 = $2", index, t.index.bytes),
			c.Items("let[@inline never] $1 $2 = if $2 < $3 then $4 else $5", classOf, i, t.length, paged, later))
		later = c.Expr("$1 $2", classOf, i)
	}
	class := c.Expr("if $1 < 256 then $2 else $3", i, entry(c, pages, t.pages.wide, c.Expr("$1", i)), later)
	return slices.Concat(items, c.Items("let[@inline] $1 $2 code = let $3 = code + 1 in $4",
		name, row, i, entry(c, row, t.pages.wide, class)))
}
