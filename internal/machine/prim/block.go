package prim

import (
	"encoding/binary"
	"unsafe"

	"github.com/graft/graft/internal/machine/heap"
)

// maxStringLength is Sys.max_string_length.
const maxStringLength = heap.MaxLength*heap.WordSize - 1

func isFloat(v heap.Value) bool { return !v.IsInt() && v.Tag() == heap.FloatTag }

// span returns a view of n bytes of a string, from start on. Both are OCaml integers.
func span(s, start, n heap.Value) []byte {
	return unsafe.Slice((*byte)((s + start>>1).Pointer()), n.Int())
}

// fields is span for a block's words.
func fields(block, start, n heap.Value) []heap.Value {
	return unsafe.Slice(block.At(start.Int()), n.Int())
}

// fill sets all of s, by doubling once that is faster.
func fill[T byte | heap.Value](s []T, x T) {
	const direct = 32
	for i := range s[:min(len(s), direct)] {
		s[i] = x
	}
	// Copying from the first page only keeps the source in the cache.
	for done := direct; done < len(s); {
		done += copy(s[done:], s[:min(done, 4096/int(unsafe.Sizeof(x)))])
	}
}

// copyFields stores words in block from field i on, be they values or floats.
func (m *Machine) copyFields(block heap.Value, i int, words []heap.Value) {
	if block.Tag() >= heap.StringTag {
		copy(block.Fields()[i:], words)
	} else {
		m.Copy(block, i, words)
	}
}

// fillFields stores x in some fields of block, unboxed if that is flat.
func (m *Machine) fillFields(block heap.Value, places []heap.Value, x heap.Value) {
	if block.Tag() == heap.FloatArrayTag {
		fill(places, x.Field(0))
		return
	}
	fill(places, x)
	if !x.IsInt() && m.IsYoung(x) && !m.IsYoung(block) {
		for i := range places {
			m.Remember(&places[i])
		}
	}
}

func createBytes(m *Machine) heap.Value {
	n := m.Args[0].Int()
	if uint(n) > maxStringLength {
		return m.raiseWith(heap.InvalidArgument, "Bytes.create")
	}
	return m.alloc(heap.StringTag, n)
}

func blitBytes(m *Machine) heap.Value {
	a := &m.Args
	copy(span(a[2], a[3], a[4]), span(a[0], a[1], a[4]))
	return heap.Unit
}

func fillBytes(m *Machine) heap.Value {
	s, b := span(m.Args[0], m.Args[1], m.Args[2]), byte(m.Args[3].Int())
	switch {
	case b == 0:
		clear(s)
	case 8 <= len(s) && len(s) <= 256:
		word := uint64(b) * 0x0101010101010101
		binary.NativeEndian.PutUint64(s[len(s)-8:], word)
		for ; len(s) > 8; s = s[8:] {
			binary.NativeEndian.PutUint64(s, word)
		}
	default:
		fill(s, b)
	}
	return heap.Unit
}

// newArray allocates an array, or raises on behalf of the named function.
func (m *Machine) newArray(tag heap.Tag, n int, function string) heap.Value {
	if uint(n) > heap.MaxLength {
		return m.raiseWith(heap.InvalidArgument, function)
	}
	return m.alloc(tag, n)
}

func arrayMake(m *Machine) heap.Value {
	n, x := m.Args[0].Int(), m.Args[1]
	tag := heap.Tag(0)
	if isFloat(x) {
		tag = heap.FloatArrayTag
	} else if n > 4*heap.MaxYoungWords && !x.IsInt() && m.IsYoung(x) {
		m.Collect(0) // Making x old is cheaper than remembering each field.
	}
	v := m.newArray(tag, n, "Array.make")
	if v != 0 {
		m.fillFields(v, v.Fields(), m.Args[1])
	}
	return v
}

func arrayCreateFloat(m *Machine) heap.Value {
	return m.newArray(heap.FloatArrayTag, m.Args[0].Int(), "Float.Array.create")
}

func arraySub(m *Machine) heap.Value {
	v := m.Alloc(m.Args[0].Tag(), m.Args[2].Int())
	m.copyFields(v, 0, fields(m.Args[0], m.Args[1], m.Args[2]))
	return v
}

func arrayAppend(m *Machine) heap.Value {
	// An empty array has tag 0, whatever its type.
	v := m.Alloc(max(m.Args[0].Tag(), m.Args[1].Tag()), m.Args[0].Len()+m.Args[1].Len())
	m.copyFields(v, 0, m.Args[0].Fields())
	m.copyFields(v, m.Args[0].Len(), m.Args[1].Fields())
	return v
}

func arrayConcat(m *Machine) heap.Value {
	tag, n := heap.Tag(0), 0
	for part := range elements(m.Args[0]) {
		tag, n = max(tag, part.Tag()), n+part.Len()
	}
	v := m.newArray(tag, n, "Array.concat")
	if v == 0 {
		return 0
	}
	n = 0
	for part := range elements(m.Args[0]) {
		m.copyFields(v, n, part.Fields())
		n += part.Len()
	}
	return v
}

func arrayBlit(m *Machine) heap.Value {
	a := &m.Args
	m.copyFields(a[2], a[3].Int(), fields(a[0], a[1], a[4]))
	return heap.Unit
}

func arrayFill(m *Machine) heap.Value {
	a := &m.Args
	m.fillFields(a[0], fields(a[0], a[1], a[2]), a[3])
	return heap.Unit
}

// flatten turns a fresh array of boxed floats into a flat one.
func flatten(m *Machine) heap.Value {
	if a := m.Args[0]; a.Len() == 0 || a.Tag() == heap.FloatArrayTag || !isFloat(a.Field(0)) {
		return a
	}
	v := m.Alloc(heap.FloatArrayTag, m.Args[0].Len())
	for i, box := range m.Args[0].Fields() {
		*v.At(i) = box.Field(0)
	}
	return v
}

func objDup(m *Machine) heap.Value {
	if m.Args[0].IsInt() {
		return m.Args[0]
	}
	v := m.Alloc(m.Args[0].Tag(), m.Args[0].Len())
	m.overwrite(v, m.Args[0])
	return v
}

// overwrite copies the contents of a block to one of the same tag and length.
func (m *Machine) overwrite(to, from heap.Value) {
	if to.Tag() == heap.StringTag {
		copy(to.Bytes(), from.Bytes())
	} else {
		m.copyFields(to, 0, from.Fields())
	}
}

// allocDummy takes a tag and a length, and returns a block that updateDummy will fill.
func allocDummy(m *Machine) heap.Value {
	v := m.newArray(heap.Tag(m.Args[0].Int()), m.Args[1].Int(), "Obj.new_block")
	switch {
	case v == 0:
	case v.Tag() == heap.StringTag:
		clear(v.Bytes())
	case v.Tag() > heap.StringTag:
		clear(v.Fields())
	default:
		fill(v.Fields(), heap.Unit)
	}
	return v
}

func updateDummy(m *Machine) heap.Value {
	dummy, v := m.Args[0], m.Args[1]
	*dummy.At(-1) = heap.Header(v.Tag(), dummy.Len())
	m.overwrite(dummy, v)
	return heap.Unit
}

// objTag gives OCaml's numbers for the tags that differ from the heap's.
func objTag(m *Machine) heap.Value {
	v := m.Args[0]
	if v.IsInt() {
		return heap.Int(1000)
	}
	switch v.Tag() {
	case heap.StringTag:
		return heap.Int(252)
	case heap.Int32Tag, heap.Int64Tag, heap.NativeintTag:
		return heap.Int(255)
	case heap.AbstractTag:
		return heap.Int(251)
	}
	if isForced(v) {
		return heap.Int(250)
	}
	return heap.Int(int(v.Tag()))
}

func lazyIsValue(m *Machine) heap.Value { return heap.Bool(isForced(m.Args[0])) }
