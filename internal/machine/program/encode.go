package program

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/graft/graft/internal/machine/heap"
)

// An encoded program is read only by the build of graft that wrote it, on the same
// kind of machine. It is a sequence of arrays, each its length in eight bytes and then
// its elements as they are in memory, padded to eight bytes.

// arrays calls visit on each of p's arrays. header has its numbers.
func (p *Program) arrays(header *[]int32, visit func(array)) {
	for _, a := range []array{
		arrayOf(header), arrayOf(&p.Code), arrayOf(&p.Frames.Places), arrayOf(&p.Frames.Starts), arrayOf(&p.Frames.Data),
		arrayOf(&p.Static.Words), arrayOf(&p.Static.Pointers), arrayOf(&p.Static.Code), arrayOf(&p.Static.Globals),
	} {
		visit(a)
	}
}

// An array is a slice of numbers, seen as bytes.
type array struct {
	get func() []byte
	set func([]byte)
}

func arrayOf[T ~uint8 | ~uint16 | ~int32 | ~int64](s *[]T) array {
	size := int(unsafe.Sizeof(T(0)))
	get := func() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*s))), len(*s)*size) }
	return array{get, func(data []byte) {
		*s = make([]T, len(data)/size)
		copy(get(), data)
	}}
}

// Encode returns p as bytes.
func (p *Program) Encode() (data []byte) {
	header := []int32{int32(heap.Bool(p.Native).Int()), p.Entry, int32(p.Static.Start)}
	p.arrays(&header, func(a array) {
		data = append(binary.LittleEndian.AppendUint64(data, uint64(len(a.get()))), a.get()...)
		data = append(data, make([]byte, -len(data)&7)...)
	})
	return data
}

// Decode reads what [Program.Encode] wrote. It checks only that the arrays are all there.
func Decode(data []byte) (*Program, error) {
	p, whole := &Program{Static: &heap.Image{}}, true
	var header []int32
	p.arrays(&header, func(a array) {
		whole = whole && len(data) >= 8 && binary.LittleEndian.Uint64(data) <= uint64(len(data)-8)&^7
		if whole {
			n := int(binary.LittleEndian.Uint64(data))
			a.set(data[8 : 8+n])
			data = data[8+(n+7)&^7:]
		}
	})
	if !whole || len(data) > 0 || len(header) != 3 {
		return nil, errors.New("the program is cut short or damaged")
	}
	p.Native = header[0] != 0
	p.Entry = header[1]
	p.Static.Start = heap.Offset(header[2])
	return p, nil
}
