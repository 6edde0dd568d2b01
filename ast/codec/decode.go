package codec

import (
	"unsafe"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/slab"
)

// A decoder builds a tree. Its methods for nodes are generated.
type decoder struct {
	reader
	dialect
	arena
	depth, pathDepth int

	// Most references are to a recent file name, position or location. These
	// caches, indexed by the low bits of the object's number, save the detour.
	file      recent[string]
	positions [256]recent[ast.Pos]
	locations [256]recent[ast.Loc]

	lines     lineCache
	stackSlab slab.Slab[ast.LocStack]
}

// A recent is an entry in a cache of objects.
type recent[T any] struct {
	value T
	count int // the object's number plus one, so that zero is an empty entry
}

// A lineCache lets the positions on one line share it.
type lineCache struct {
	recent [256]*ast.Line // by the low bits of their numbers
	slab   slab.Slab[ast.Line]
}

func (c *lineCache) position(file string, number, start, offset int) ast.Pos {
	line := c.recent[uint8(number)]
	if line == nil || line.Number != number || line.Start != start || line.File != file {
		line = c.slab.New()
		*line = ast.Line{File: file, Number: number, Start: start}
		c.recent[uint8(number)] = line
	}
	pos := line.At(offset)
	if offset == -1 && pos.Equal(ast.Pos{}) {
		return ast.Pos{}
	}
	return pos
}

// maxFileName is the length past which a shared file name counts as runaway sharing.
const maxFileName = 4096

func decode(data []byte, in dialect) (_ *ast.File, err error) {
	defer catch(&err)
	// Reading data in place saves a copy that is a fifth of all that decoding
	// allocates. The tree keeps no part of it: see reader.keep.
	src := unsafe.String(unsafe.SliceData(data), len(data))
	d := &decoder{reader: reader{src: src, pos: magicSize}, dialect: in}
	f := &ast.File{Interface: data[len(magicPrefix)] == 'N'}
	d.open()
	d.text(&f.Name)
	d.close()
	d.open()
	if f.Interface {
		d.signatureItemList(&f.SigItems)
	} else {
		d.structureItemList(&f.Items)
	}
	d.close()
	return f, nil
}

// renumber turns a tag of one version into the place of its constructor among
// those of all versions.
func renumber(tag int, places []uint8) int {
	switch {
	case tag < 0:
		return tag
	case tag < len(places):
		return int(places[tag])
	}
	return noConstructor
}

func (d *decoder) descend(depth *int) {
	*depth++
	if *depth > ast.MaxDepth {
		d.tooDeep()
	}
}

func (d *decoder) tooDeep() {
	d.fail("a tree that is more than %d levels deep at byte %d, which is graft's limit", ast.MaxDepth, d.pos)
}

// location reads a Location.t: {loc_start; loc_end; loc_ghost}.
func (d *decoder) location(out *ast.Loc) {
	number, after := d.reference()
	entry := &d.locations[uint8(number)]
	if after > 0 && entry.count == number+1 {
		d.pos, *out = after, entry.value
		return
	}
	d.record(3, "location")
	start := d.position()
	loc := ast.Span(start, d.position())
	if !d.skip(smallInt) {
		var ghost bool
		d.flag(&ghost, 1)
		if ghost {
			loc = loc.Ghost()
		}
	}
	*out = loc
	entry.value = loc
	entry.count = number + 1
}

// position reads a Lexing.position: {pos_fname; pos_lnum; pos_bol; pos_cnum}.
func (d *decoder) position() ast.Pos {
	number, after := d.reference()
	entry := &d.positions[uint8(number)]
	if after > 0 && entry.count == number+1 {
		d.pos = after
		return entry.value
	}
	d.record(4, "position")
	d.fileName()
	lineNumber := d.integer()
	start := d.integer()
	offset := d.integer()
	if offset < ast.MinOffset || offset > ast.MaxOffset {
		d.fail("a tree with the source offset %d before byte %d, but graft's limits are %d and %d",
			offset, d.pos, ast.MinOffset, ast.MaxOffset)
	}
	pos := d.lines.position(d.file.value, lineNumber, start, offset)
	entry.value, entry.count = pos, number+1
	return pos
}

// fileName reads a string into d.file.
func (d *decoder) fileName() {
	number, after := d.reference()
	if after > 0 && d.file.count == number+1 && len(d.file.value) <= maxFileName {
		d.pos = after
		return
	}
	d.text(&d.file.value)
	d.file.count = number + 1
}

func (d *decoder) locStack(out **ast.LocStack) {
	for d.more() {
		*out = d.stackSlab.New()
		d.location(&(*out).Loc)
		out = &(*out).Next
	}
}

func (d *decoder) partLocation(out **ast.Loc) {
	var loc ast.Loc
	d.location(&loc)
	if loc != (ast.Loc{}) {
		*out = new(loc)
	}
}

func (d *decoder) byteValue() byte {
	n := ^d.head()
	d.expect(0 <= n && n <= 255, "a character")
	return byte(n)
}

func (d *decoder) char(out *string) { *out = string([]byte{d.byteValue()}) }

func (d *decoder) suffix(out *byte) {
	if d.some() {
		*out = d.byteValue()
		d.expect(*out != 0, "the suffix of a number")
	}
}
