// Package heap holds a running program's values, outside Go's heap, and collects
// them. Both back ends and all primitives share it.
//
// A value is a word: an integer n is 2n+1, and anything else is the address of a
// block's first field. The word before a block is its header:
//
//	length<<9 | forwarded<<8 | tag
//
// The length counts fields, but a string's counts bytes, so that one shift gives
// the bound of any index. A string is followed by one to eight zero bytes.
package heap

import (
	"math"
	"unsafe"
)

// A Value is an OCaml value, or an address. Zero is never a value.
type Value int64

// Values that have names.
const (
	Unit  Value = 1
	False Value = 1
	True  Value = 3
)

// WordSize is the number of bytes in a [Value].
const WordSize = 8

// A Tag tells what a block holds. Those below [LazyTag] are constructors' numbers.
type Tag uint8

// The tags. A block whose tag is [StringTag] or more holds no values.
const (
	LazyTag       Tag = 246 // a state, which is 0 once forced, and the value or its thunk
	ClosureTag    Tag = 247 // a code address, the arity, and the free variables
	ExceptionTag  Tag = 248 // an extension constructor: its name and a number of its own
	StringTag     Tag = 249
	Int32Tag      Tag = 250 // sign-extended
	Int64Tag      Tag = 251
	NativeintTag  Tag = 252
	FloatTag      Tag = 253
	FloatArrayTag Tag = 254 // also a record of floats
	AbstractTag   Tag = 255 // a primitive's own data
)

// LengthShift is the position of the length in a header.
const LengthShift = 9

const forwarded = 1 << 8

// MaxLength limits the fields of a block, as in OCaml.
const MaxLength = 1<<54 - 1

// Header returns the word that precedes a block.
func Header(tag Tag, length int) Value { return Value(length)<<LengthShift | Value(tag) }

// Words returns the size of a block, with its header.
func Words(tag Tag, length int) int {
	if tag == StringTag {
		return length/WordSize + 2
	}
	return length + 1
}

// Int returns the value of n, which loses its top bit.
func Int(n int) Value { return Value(n)<<1 | 1 }

// Bool returns the value of b.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// IsInt reports whether v is an integer rather than a block.
func (v Value) IsInt() bool { return v&1 != 0 }

// Int returns the integer that v is.
func (v Value) Int() int { return int(v >> 1) }

// Pointer returns v as an address. Go's collector ignores it, as it is not Go's.
func (v Value) Pointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&v)) }

// At returns the place of the block's field i. Storing a block there is safe only
// in a block that is [Heap.IsYoung]; otherwise use [Heap.Store].
func (v Value) At(i int) *Value { return (*Value)(unsafe.Add(v.Pointer(), i*WordSize)) }

// Field returns the block's field i.
func (v Value) Field(i int) Value { return *v.At(i) }

// Tag returns the block's tag.
func (v Value) Tag() Tag { return Tag(*v.At(-1)) }

// Len returns the number of fields in the block, or of bytes in the string.
func (v Value) Len() int { return int(uint64(*v.At(-1)) >> LengthShift) }

// Fields returns the block's fields. Like any view of a block, it is good only
// until the next allocation.
func (v Value) Fields() []Value { return unsafe.Slice(v.At(0), v.Len()) }

// Bytes returns a view of the string.
func (v Value) Bytes() []byte { return unsafe.Slice((*byte)(v.Pointer()), v.Len()) }

// Text returns a view of the string. Clone it to keep it.
func (v Value) Text() string { return unsafe.String((*byte)(v.Pointer()), v.Len()) }

// Float returns the boxed float.
func (v Value) Float() float64 { return *(*float64)(v.Pointer()) }

// Floats returns a view of the flat array.
func (v Value) Floats() []float64 { return unsafe.Slice((*float64)(v.Pointer()), v.Len()) }

// Int64 returns the boxed int32, int64 or nativeint.
func (v Value) Int64() int64 { return int64(*v.At(0)) }

// FloatBits returns f as the word that a box or a flat array holds.
func FloatBits(f float64) Value { return Value(math.Float64bits(f)) }

// Address returns the address of a place that is outside Go's heap.
func Address[T any](p *T) Value { return Value(uintptr(unsafe.Pointer(p))) }
