package codec

import (
	"encoding/binary"
	"errors"
	"math"
)

// A writer appends marshalled values to a buffer.
type writer struct {
	buf []byte

	// What the header of the current value counts.
	start            int
	objects          int
	blockWords       int
	words32, words64 int // of strings
}

// open starts a marshalled value.
func (w *writer) open() {
	w.buf = append(append(w.buf, marshalMagic...), make([]byte, headerSize-len(marshalMagic))...)
	*w = writer{buf: w.buf, start: len(w.buf)}
}

// close fills in the header of the value.
func (w *writer) close() {
	counts := w.buf[w.start-headerSize+len(marshalMagic):]
	for i, n := range [...]int{len(w.buf) - w.start, w.objects, w.blockWords + w.words32, w.blockWords + w.words64} {
		if int64(n) > math.MaxUint32 {
			panic(failure{errors.New("the binary tree would be larger than 4 GB, which is graft's limit")})
		}
		binary.BigEndian.PutUint32(counts[4*i:], uint32(n))
	}
}

// grow enlarges the buffer in long steps, since generated code is many times the size
// of its source. Unlike append it does not touch the new room, which costs nothing
// until it is used.
func (w *writer) grow() {
	n := len(w.buf)
	w.buf = append(make([]byte, 0, max(2*n, min(8*n, 4<<20))), w.buf...)
}

// block starts a block, whose fields must follow.
func (w *writer) block(tag, size int) {
	w.objects++
	w.blockWords += 1 + size
	if tag < 16 && size < 8 {
		w.buf = append(w.buf, byte(smallBlock+size<<4+tag))
	} else {
		w.buf = append(w.buf, codeBlock32, 0, 0, byte(size<<2), byte(tag)) // no node has 64 fields
	}
}

// immediate writes a constant constructor.
func (w *writer) immediate(n int) { w.buf = append(w.buf, byte(smallInt+n)) }

// some starts an option, and returns present.
func (w *writer) some(present bool) bool {
	if present {
		w.block(0, 1)
	} else {
		w.immediate(0)
	}
	return present
}

// flag writes one of two constant constructors.
func (w *writer) flag(value *bool, yes int) {
	if !*value {
		yes = 1 - yes
	}
	w.immediate(yes)
}

func (w *writer) integer(n int) {
	switch {
	case uint(n) < 64:
		w.immediate(n)
	case n == int(int8(n)):
		w.buf = append(w.buf, codeInt8, byte(n))
	case n == int(int16(n)):
		w.buf = append(w.buf, codeInt16, byte(n>>8), byte(n))
	case -1<<30 <= n && n < 1<<30: // what fits an int of 32-bit OCaml
		w.buf = append(w.buf, codeInt32, byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
	default:
		w.buf = binary.BigEndian.AppendUint64(append(w.buf, codeInt64), uint64(n))
	}
}

// newString writes s as an object of its own.
func (w *writer) newString(s string) {
	n := len(s)
	w.objects++
	w.words32 += 2 + n/4
	w.words64 += 2 + n/8
	switch {
	case n < 32:
		w.buf = append(w.buf, byte(smallString+n))
	case n < 256:
		w.buf = append(w.buf, codeString8, byte(n))
	default:
		w.buf = binary.BigEndian.AppendUint32(append(w.buf, codeString32), uint32(n))
	}
	w.buf = append(w.buf, s...)
}

// refer writes a reference to the object whose number plus one is count.
func (w *writer) refer(count int) {
	switch n := w.objects + 1 - count; {
	case n < 1<<8:
		w.buf = append(w.buf, codeShared8, byte(n))
	case n < 1<<16:
		w.buf = append(w.buf, codeShared16, byte(n>>8), byte(n))
	default:
		w.buf = append(w.buf, codeShared32, byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
	}
}

// near reports whether there is an object whose number plus one is count, and a
// reference to it takes at most three bytes.
func (w *writer) near(count int) bool { return count > 0 && w.objects+1-count < 1<<16 }
