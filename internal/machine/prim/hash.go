package prim

import (
	"crypto/md5"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/graft/graft/internal/machine/heap"
)

const (
	maxHashed   = 256  // values that one hash looks at
	maxForwards = 1000 // lazy values that it follows in a row, as they may form a cycle
)

// A murmur is the state of MurmurHash3. What is fed to it is as in OCaml, since
// programs print their tables in the order of the hashes.
type murmur uint32

func (h murmur) add(word uint32) murmur {
	word = bits.RotateLeft32(word*0xcc9e2d51, 15) * 0x1b873593
	return murmur(bits.RotateLeft32(uint32(h)^word, 13)*5 + 0xe6546b64)
}

// addWord adds 64 bits in such a way that a small number counts as its low 32.
func (h murmur) addWord(n int64) murmur { return h.add(uint32(n>>32 ^ n>>63 ^ n)) }

func (h murmur) addFloat(f float64) murmur {
	word := math.Float64bits(f)
	// All nans hash alike, and so do the two zeros.
	if f != f {
		word = 0x7ff0_0000_0000_0001
	} else if f == 0 {
		word = 0
	}
	return h.add(uint32(word)).add(uint32(word >> 32))
}

func (h murmur) addString(s heap.Value) murmur {
	// The zeros after a string pad its last word.
	for i := 0; i < s.Len(); i += 4 {
		h = h.add(binary.LittleEndian.Uint32((*[4]byte)((s + heap.Value(i)).Pointer())[:]))
	}
	return h ^ murmur(s.Len())
}

func (h murmur) sum() heap.Value {
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return heap.Int(int(h^h>>16) & (1<<30 - 1))
}

// hash takes the number of leaves to hash, the number of values to visit breadth
// first, a seed and the value.
func hash(m *Machine) heap.Value {
	h := murmur(m.Args[2].Int())
	leaves := m.Args[0].Int()
	v := m.Args[3]
	if v.IsInt() && leaves > 0 {
		return h.addWord(int64(v)).sum()
	}
	room := int(min(uint(m.Args[1].Int()), maxHashed))
	m.queue[0] = v
	for next, end := 0, 1; next < end && leaves > 0; next++ {
		v := m.queue[uint8(next)] // next is below maxHashed; the conversion spares a bounds check
		for i := 0; isForced(v) && i < maxForwards; i++ {
			v = v.Field(1)
		}
		if v.IsInt() {
			h = h.addWord(int64(v))
			leaves--
			continue
		}
		switch tag := v.Tag(); {
		case tag < heap.LazyTag:
			h = h.add(uint32(v.Len())<<10 | uint32(tag))
			for i := 0; i < v.Len() && end < room; i++ {
				m.queue[uint8(end)] = v.Field(i)
				end++
			}
			continue
		case tag == heap.StringTag:
			h = h.addString(v)
		case tag == heap.FloatTag || tag == heap.FloatArrayTag:
			for _, f := range v.Floats()[:min(v.Len(), leaves)] {
				h = h.addFloat(f)
				leaves--
			}
			continue
		case tag == heap.ExceptionTag:
			h = h.addWord(int64(v.Field(1).Int()))
		case tag == heap.Int64Tag:
			h = h.add(uint32(v.Int64()>>32 ^ v.Int64()))
		case tag == heap.Int32Tag || tag == heap.NativeintTag:
			h = h.addWord(v.Int64())
		case tag == heap.ClosureTag:
			h = h.addWord(int64(v.Field(0)))
		default: // opaque, or not yet forced
			continue
		}
		leaves--
	}
	return h.sum()
}

func stringHash(m *Machine) heap.Value { return murmur(m.Args[0].Int()).addString(m.Args[1]).sum() }

func md5String(m *Machine) heap.Value {
	sum := md5.Sum(span(m.Args[0], m.Args[1], m.Args[2]))
	return m.bytes(sum[:])
}

// lxmNext steps an L64X128 generator (Steele and Vigna, 2021), whose state is a
// string of four words.
func lxmNext(m *Machine) heap.Value {
	g := (*struct{ increment, linear, x0, x1 uint64 })(m.Args[0].Pointer())
	out := g.linear + g.x0
	for range 2 {
		out = (out ^ out>>32) * 0xdaba0b6eb09322e3
	}
	g.linear = g.linear*0xd1342543de82ef95 + g.increment
	both := g.x0 ^ g.x1
	g.x0, g.x1 = bits.RotateLeft64(g.x0, 24)^both^both<<16, bits.RotateLeft64(both, 37)
	return m.Box(heap.Int64Tag, heap.Value(out^out>>32))
}
