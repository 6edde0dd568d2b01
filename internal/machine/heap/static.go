package heap

import (
	"encoding/binary"
	"unsafe"
)

// An Offset is a number of bytes from the start of the static data.
type Offset int32

// The static data starts with the [State], a part for the back end, and the blocks
// that every program has.
const (
	BackEndState Offset = 128
	reserved     Offset = 1024

	EmptyArray = reserved + WordSize
)

// The state must fit before the back end's part.
var _ [uintptr(BackEndState) - unsafe.Sizeof(State{})]byte

// An Exception is one of OCaml's predefined exceptions.
type Exception uint8

// The predefined exceptions, in the order that OCaml numbers them.
const (
	OutOfMemory Exception = iota
	SysError
	Failure
	InvalidArgument
	EndOfFile
	DivisionByZero
	NotFound
	MatchFailure
	StackOverflow
	SysBlockedIO
	AssertFailure
	UndefinedRecursiveModule
	Exceptions // how many there are
)

// String returns the name of e's constructor.
func (e Exception) String() string {
	return [...]string{
		"Out_of_memory", "Sys_error", "Failure", "Invalid_argument", "End_of_file", "Division_by_zero",
		"Not_found", "Match_failure", "Stack_overflow", "Sys_blocked_io", "Assert_failure", "Undefined_recursive_module",
	}[e]
}

// Offset returns the place of e's constructor.
func (e Exception) Offset() Offset { return EmptyArray + WordSize + Offset(e)*3*WordSize }

// IndexError is the place of Invalid_argument "index out of bounds".
const IndexError = EmptyArray + WordSize + Offset(Exceptions)*3*WordSize

// An Image is static data that has not been given its address: constants, closed
// functions and global variables. A later image may follow it and refer to it.
type Image struct {
	Start    Offset
	Words    []Value
	Pointers []Offset // of words that hold an Offset
	Code     []Offset // of words that hold an offset into the code
	Globals  []Offset // of words that the program may store a value in
}

// NewImage returns the image that every program starts with.
func NewImage() *Image {
	m := &Image{Start: reserved}
	m.Block(0, 0)
	for range Exceptions {
		m.Block(ExceptionTag, 2)
	}
	m.Block(0, 2)
	for e := range Exceptions {
		m.SetPointer(e.Offset(), m.String(e.String()))
		m.Set(e.Offset()+WordSize, Int(-1-int(e)))
	}
	m.SetPointer(IndexError, InvalidArgument.Offset())
	m.SetPointer(IndexError+WordSize, m.String("index out of bounds"))
	return m
}

// End returns the offset after m.
func (m *Image) End() Offset { return m.Start + Offset(len(m.Words))*WordSize }

// Word adds a zero word.
func (m *Image) Word() Offset {
	m.Words = append(m.Words, 0)
	return m.End() - WordSize
}

// Block adds a block of zeros.
func (m *Image) Block(tag Tag, length int) Offset {
	m.Words = append(m.Words, Header(tag, length))
	at := m.End()
	m.Words = append(m.Words, make([]Value, Words(tag, length)-1)...)
	return at
}

// String adds a string.
func (m *Image) String(s string) Offset {
	at := m.Block(StringTag, len(s))
	for i := 0; i < len(s); i += WordSize {
		var word [WordSize]byte
		copy(word[:], s[i:])
		m.Set(at+Offset(i), Value(binary.NativeEndian.Uint64(word[:])))
	}
	return at
}

// At returns the word at an offset.
func (m *Image) At(at Offset) *Value { return &m.Words[(at-m.Start)/WordSize] }

// Set sets a word.
func (m *Image) Set(at Offset, word Value) { *m.At(at) = word }

// SetPointer makes a word point to a static block.
func (m *Image) SetPointer(at, block Offset) {
	m.Set(at, Value(block))
	m.Pointers = append(m.Pointers, at)
}

// Static returns the address of an offset.
func (h *Heap) Static(at Offset) Value { return h.static.Start + Value(at) }

// Load copies m into the static data, for code that starts at an address.
func (h *Heap) Load(m *Image, code Value) error {
	if Value(m.End()) > h.static.Size {
		return ErrOutOfMemory
	}
	copy(unsafe.Slice(h.Static(m.Start).At(0), len(m.Words)), m.Words)
	for _, at := range m.Pointers {
		*h.Static(at).At(0) += h.static.Start
	}
	for _, at := range m.Code {
		*h.Static(at).At(0) += code
	}
	for _, at := range m.Globals {
		h.globals = append(h.globals, h.Static(at))
	}
	return nil
}
