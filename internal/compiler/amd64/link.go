package amd64

import (
	"encoding/binary"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/machine/program"
)

// The linker sizes jumps by relaxation. All start in their two-byte form. Each pass places the
// labels, and lengthens the jumps that do not reach; since a jump never shrinks again, this
// ends. The function is then copied out. 32-bit distances, which may be to later functions or
// to the static data, are filled in when all the code is there.

// A linker lays out the code of functions, one after another.
type linker struct {
	code       []byte
	frames     program.Frames
	references []reference
	notes      []note
	tables     [][2]int32 // the ranges of the code that are jump tables
}

// A reference is four bytes of the code, at the offset at, to which resolve adds the distance
// from base to a label, or to the static data if there is none.
type reference struct {
	at, base int32
	to       *label
}

type note struct {
	offset int32
	name   string
	line   *ast.Line
}

// final follows l's aliases to the label that marks some code.
func (l *label) final() *label {
	for l.alias != nil {
		l = l.alias
	}
	return l
}

const functionAlignment, loopAlignment = 16, 16

// function appends the buffers of a function, and gives each jump its shortest form.
func (l *linker) function(name string, buffers []*assembler) {
	for len(l.code)%functionAlignment != 0 {
		l.code = append(l.code, 0xcc)
	}
	l.notes = append(l.notes, note{offset: int32(len(l.code)), name: name})
	for pass := 0; l.relax(buffers, pass); pass++ {
	}
	for _, a := range buffers {
		done := int32(0)
		for _, it := range a.fixups {
			l.code = append(l.code, a.code[done:it.position]...)
			done = it.position
			l.emitFixup(it)
		}
		l.code = append(l.code, a.code[done:]...)
	}
}

func (it *fixup) size(offset int32) int32 {
	switch {
	case it.kind == alignFixup:
		return -offset & (loopAlignment - 1)
	case it.kind != jumpFixup:
		return 0
	case !it.long:
		return 2
	case it.cond == always:
		return 5
	}
	return 6
}

// relax places the labels, and reports whether some jump then had to grow. After a
// few passes all do, so that the time stays linear.
func (l *linker) relax(buffers []*assembler, pass int) (grew bool) {
	const maxPasses = 8
	each := func(visit func(it *fixup, offset int32)) {
		start := int32(len(l.code))
		for _, a := range buffers {
			for i := range a.fixups {
				it := &a.fixups[i]
				size := it.size(start + it.position)
				visit(it, start+it.position)
				start += size
			}
			start += int32(len(a.code))
		}
	}
	each(func(it *fixup, offset int32) {
		if it.kind == markFixup {
			it.label.offset = offset
		}
	})
	each(func(it *fixup, offset int32) {
		if it.kind != jumpFixup || it.long {
			return
		}
		// The label of a function that comes later is still at zero, and counts as far.
		target := it.label.final().offset
		if pass >= maxPasses || target == 0 || !fits8(int64(target-offset-2)) {
			it.long, grew = true, true
		}
	})
	return grew
}

// nops has the processors' recommended fillers, by length.
var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00",
	"\x66\x0f\x1f\x44\x00\x00", "\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

// emitFixup appends the bytes of a jump or of padding, or records a fixup at its final offset.
func (l *linker) emitFixup(it fixup) {
	offset := int32(len(l.code))
	switch it.kind {
	case jumpFixup:
		switch {
		case !it.long && it.cond == always:
			l.code = append(l.code, 0xeb, byte(it.label.final().offset-offset-2))
		case !it.long:
			l.code = append(l.code, 0x70|byte(it.cond), byte(it.label.final().offset-offset-2))
		case it.cond == always:
			l.code = append(l.code, 0xe9, 0, 0, 0, 0)
		default:
			l.code = append(l.code, 0x0f, 0x80|byte(it.cond), 0, 0, 0, 0)
		}
		if end := int32(len(l.code)); it.long {
			l.references = append(l.references, reference{end - 4, end, it.label})
		}
	case referenceFixup:
		l.references = append(l.references, reference{offset, offset + 4 + int32(it.trailing), it.label})
	case entryFixup:
		if it.trailing == 0 {
			l.tables = append(l.tables, [2]int32{offset, offset})
		}
		table := &l.tables[len(l.tables)-1]
		l.references = append(l.references, reference{offset, table[0], it.label})
		table[1] = offset + 4
	case safepointFixup:
		l.frames.Add(offset, it.frame)
	case noteFixup:
		l.notes = append(l.notes, note{offset: offset, line: it.line})
	case alignFixup:
		for n := int(it.size(offset)); n > 0; n -= min(n, len(nops)-1) {
			l.code = append(l.code, nops[min(n, len(nops)-1)]...)
		}
	}
}

// resolve fills in the references. The code starts codeOffset bytes after the static data does.
func (l *linker) resolve(codeOffset int) {
	for _, r := range l.references {
		target := int32(-codeOffset)
		if r.to != nil {
			target = r.to.final().offset
		}
		word := l.code[r.at:]
		binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)+uint32(target-r.base))
	}
}
