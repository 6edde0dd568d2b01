package codec

import (
	"fmt"
	"math"
	"strings"
)

// How many bytes references may stand for: a base, and more for each byte of input.
const (
	baseBudget    = 16 << 20
	budgetPerByte = 16
)

// textBatch is how many bytes of strings are allocated at once.
const textBatch = 16 << 10

// A reader takes a marshalled value apart, and hides its sharing: at a reference
// it makes a detour through the bytes of the shared object. So each use of an
// object is checked against the shape that is expected there, and counts towards
// the depth of the tree.
type reader struct {
	src string // the whole file
	in  string // src, up to the end of the value or of the detour
	pos int

	starts  []uint32 // where each object begins
	next    int      // the number of the next object
	detours []detour
	budget  int
	texts   strings.Builder

	// The value that was read last.
	at   int
	size int // if it is a block
}

// A detour holds where to go on after a shared object.
type detour struct{ pos, end, next int }

// A token is the start of a value.
type token struct {
	kind tokenKind
	n    int // an int, the length of a string, the size of a block, or how far back a reference goes
	tag  int
	end  int // of the token, with the bytes of a string
}

type tokenKind uint8

const (
	otherToken tokenKind = iota
	intToken
	stringToken
	blockToken
	referenceToken
)

func (r *reader) fail(format string, args ...any) {
	panic(failure{fmt.Errorf(format, args...)})
}

// open reads the header of the next marshalled value.
func (r *reader) open() {
	rest := r.src[r.pos:]
	switch magic := rest[:min(len(rest), len(marshalMagic))]; {
	case magic == compressedMagic:
		r.fail("a compressed tree, which graft does not read")
	case magic == bigMagic:
		r.fail("a tree with the header for more than 4 GB, which graft does not read")
	case !strings.HasPrefix(marshalMagic, magic):
		r.fail("a damaged tree: expected a marshalled value at byte %d, found the bytes % x", r.pos, magic)
	case len(rest) < headerSize:
		r.fail("a truncated tree: it ends at byte %d, within a header", len(r.src))
	}
	length, objects := be32(rest[4:]), be32(rest[8:])
	if length > len(rest)-headerSize {
		r.fail("a truncated tree: it ends at byte %d of %d", len(r.src), r.pos+headerSize+length)
	}
	if objects > length || int64(r.pos+headerSize+length) > math.MaxUint32 {
		r.fail("a damaged tree: the header at byte %d counts %d objects in %d bytes", r.pos, objects, length)
	}
	r.pos += headerSize
	r.in = r.src[:r.pos+length]
	r.starts = make([]uint32, objects)
	r.next = 0
	r.budget = baseBudget + budgetPerByte*length
}

// close checks that all of the value was read.
func (r *reader) close() {
	r.rejoin()
	if r.pos < len(r.in) {
		r.fail("a damaged tree: a value ends at byte %d, but its header says byte %d", r.pos, len(r.in))
	}
}

func be32(s string) int {
	_ = s[3]
	return int(uint32(s[0])<<24 | uint32(s[1])<<16 | uint32(s[2])<<8 | uint32(s[3]))
}

// rejoin ends the detours that are finished.
func (r *reader) rejoin() {
	for r.pos == len(r.in) && len(r.detours) > 0 {
		last := r.detours[len(r.detours)-1]
		r.detours = r.detours[:len(r.detours)-1]
		r.pos = last.pos
		r.in = r.src[:last.end]
		r.next = last.next
	}
}

// bytes returns the n bytes at pos.
func (r *reader) bytes(pos, n int) string {
	if n > len(r.in)-pos {
		r.overrun()
	}
	return r.in[pos : pos+n]
}

func (r *reader) overrun() {
	r.fail("a truncated tree: a value goes on past byte %d, where its header says that it ends", len(r.in))
}

func (r *reader) tokenAt(pos int) token {
	code := int(r.bytes(pos, 1)[0])
	pos++
	switch {
	case code >= smallBlock:
		return token{blockToken, code >> 4 & 7, code & 15, pos}
	case code >= smallInt:
		return token{intToken, code - smallInt, 0, pos}
	case code >= smallString:
		return r.stringAt(pos, code-smallString)
	}
	switch code {
	case codeInt8:
		return token{intToken, int(int8(r.bytes(pos, 1)[0])), 0, pos + 1}
	case codeInt16:
		s := r.bytes(pos, 2)
		return token{intToken, int(int8(s[0]))<<8 | int(s[1]), 0, pos + 2}
	case codeInt32:
		return token{intToken, int(int32(be32(r.bytes(pos, 4)))), 0, pos + 4}
	case codeInt64:
		s := r.bytes(pos, 8)
		return token{intToken, int(int64(be32(s))<<32 | int64(be32(s[4:]))), 0, pos + 8}
	case codeShared8:
		return token{referenceToken, int(r.bytes(pos, 1)[0]), 0, pos + 1}
	case codeShared16:
		s := r.bytes(pos, 2)
		return token{referenceToken, int(s[0])<<8 | int(s[1]), 0, pos + 2}
	case codeShared32:
		return token{referenceToken, be32(r.bytes(pos, 4)), 0, pos + 4}
	case codeBlock32:
		header := be32(r.bytes(pos, 4))
		return token{blockToken, header >> 10, header & 0xff, pos + 4}
	case codeString8:
		return r.stringAt(pos+1, int(r.bytes(pos, 1)[0]))
	case codeString32:
		return r.stringAt(pos+4, be32(r.bytes(pos, 4)))
	}
	return token{otherToken, code, 0, pos}
}

func (r *reader) stringAt(pos, length int) token {
	return token{stringToken, length, 0, pos + len(r.bytes(pos, length))}
}

// object notes that an object starts at pos. A value that was written without
// sharing counts no objects, and needs no notes.
func (r *reader) object(pos int) {
	if uint(r.next) < uint(len(r.starts)) {
		r.starts[r.next] = uint32(pos)
	}
	r.next++
}

// read returns the next token, which is never a reference.
func (r *reader) read() token {
	r.rejoin()
	t := r.tokenAt(r.pos)
	if t.kind == referenceToken {
		r.follow(t)
		t = r.tokenAt(r.pos)
	}
	if t.kind == stringToken || t.kind == blockToken {
		r.object(r.pos)
	}
	r.at = r.pos
	r.pos = t.end
	r.size = t.n
	return t
}

// target returns the number of the object that the reference at r.pos stands for.
func (r *reader) target(distance int) int {
	number := r.next - distance
	if distance == 0 || uint(number) >= uint(len(r.starts)) {
		r.fail("a damaged tree: byte %d refers to an object that does not exist", r.pos)
	}
	return number
}

// follow starts the detour for the reference at r.pos. Only an object that ends
// before the reference is followed, so detours cannot go round in a circle.
func (r *reader) follow(reference token) {
	number := r.target(reference.n)
	start := int(r.starts[number])
	end := start
	for values := 1; values > 0; values-- {
		if end >= r.pos {
			r.fail("a cyclic tree: byte %d refers to the object around it, which starts at byte %d", r.pos, start)
		}
		t := r.tokenAt(end)
		end = t.end
		if t.kind == blockToken {
			values += t.n
		}
	}
	r.spend(end - start)
	r.detours = append(r.detours, detour{reference.end, len(r.in), r.next})
	r.pos = start
	r.in = r.src[:end]
	r.next = number
}

func (r *reader) spend(bytes int) {
	r.budget -= bytes
	if r.budget < 0 {
		r.runaway()
	}
}

func (r *reader) runaway() {
	r.fail("a tree with runaway sharing: "+
		"its %d bytes expand to more than graft's limit of %d MB plus %d times their size",
		len(r.src), baseBudget>>20, budgetPerByte)
}

// unexpected fails because the value that was read last is not what.
func (r *reader) unexpected(what string) {
	r.in = r.src
	var found string
	switch t := r.tokenAt(r.at); t.kind {
	case intToken:
		found = fmt.Sprintf("the integer %d", t.n)
	case stringToken:
		found = fmt.Sprintf("the string %.32q", r.src[t.end-t.n:t.end])
	case blockToken:
		found = fmt.Sprintf("a block of size %d with tag %d", t.n, t.tag)
	default:
		found = fmt.Sprintf("a value with the code 0x%02x, which no tree has", t.n)
	}
	if len(r.detours) > 0 {
		found += fmt.Sprintf(" (shared by the reference that ends at byte %d)", r.detours[0].pos)
	}
	r.fail("a tree of the wrong shape: expected %s at byte %d, found %s", what, r.at, found)
}

func (r *reader) expect(ok bool, what string) {
	if !ok {
		r.unexpected(what)
	}
}

// noConstructor is what head returns for a value that cannot be a constructor.
const noConstructor = math.MaxInt

// head reads a constructor. It returns the tag of a block, or ^n for the int n.
func (r *reader) head() int {
	if pos := r.pos; uint(pos) < uint(len(r.in)) {
		if code := int(r.in[pos]); code >= smallBlock {
			r.object(pos)
			r.at = pos
			r.pos = pos + 1
			r.size = code >> 4 & 7
			return code & 15
		} else if code >= smallInt {
			r.at, r.pos = pos, pos+1
			return ^(code - smallInt)
		}
	}
	switch t := r.read(); {
	case t.kind == blockToken:
		return t.tag
	case t.kind == intToken && t.n >= 0:
		return ^t.n
	}
	return noConstructor
}

// arity checks the size of the block that head has just read.
func (r *reader) arity(size int, name string) {
	if r.size != size {
		r.wrongSize(size, name)
	}
}

func (r *reader) wrongSize(size int, name string) {
	r.unexpected(fmt.Sprintf("%s (a block of size %d)", name, size))
}

// record reads the start of a record or a tuple.
func (r *reader) record(size int, name string) {
	if pos := r.pos; uint(pos) < uint(len(r.in)) && int(r.in[pos]) == smallBlock+size<<4 {
		r.object(pos)
		r.pos++
	} else if r.head() != 0 || r.size != size {
		r.wrongSize(size, name)
	}
}

// skip reads the one-byte token with the given code, if that is what comes next.
func (r *reader) skip(code byte) bool {
	if pos := r.pos; uint(pos) < uint(len(r.in)) && r.in[pos] == code {
		r.at, r.pos = pos, pos+1
		return true
	}
	return false
}

// optional reads the int 0, or else the start of a block with tag 0.
func (r *reader) optional(size int, what string) bool {
	tag := r.head()
	r.expect(tag == ^0 || tag == 0 && r.size == size, what)
	return tag == 0
}

// more reads the start of a list, and reports whether an element and a list follow.
func (r *reader) more() bool { return !r.skip(smallInt) && r.optional(2, "a list") }

// some reads the start of an option, and reports whether a value follows.
func (r *reader) some() bool { return !r.skip(smallInt) && r.optional(1, "an option") }

// flag reads one of two constant constructors.
func (r *reader) flag(out *bool, yes int) {
	n := ^r.head()
	r.expect(n == 0 || n == 1, "a flag (0 or 1)")
	*out = n == yes
}

func (r *reader) integer() int {
	if in := r.in[r.pos:]; len(in) >= 5 {
		switch in[0] {
		case codeInt16:
			r.pos += 3
			return int(int8(in[1]))<<8 | int(in[2])
		case codeInt32:
			r.pos += 5
			return int(int32(be32(in[1:])))
		}
	}
	t := r.read()
	r.expect(t.kind == intToken, "an integer")
	return t.n
}

// reference returns the object that the next value refers to and where the
// reference ends, without reading it. If the value is no reference, the number
// is the one that it gets as an object, and the end is zero.
func (r *reader) reference() (number, end int) {
	if r.pos == len(r.in) {
		r.rejoin()
	}
	switch in := r.in[r.pos:]; {
	case len(in) >= 2 && in[0] == codeShared8:
		return r.target(int(in[1])), r.pos + 2
	case len(in) >= 3 && in[0] == codeShared16:
		return r.target(int(in[1])<<8 | int(in[2])), r.pos + 3
	case len(in) >= 5 && in[0] == codeShared32:
		return r.target(be32(in[1:])), r.pos + 5
	}
	return r.next, 0
}

func (r *reader) text(out *string) {
	if number, end := r.reference(); end > 0 {
		// A string holds no other values, and so needs no detour.
		if t := r.tokenAt(int(r.starts[number])); t.kind == stringToken {
			r.spend(t.n)
			*out = r.keep(t)
			r.at, r.pos = int(r.starts[number]), end
			return
		}
	}
	t := r.read()
	r.expect(t.kind == stringToken, "a string")
	*out = r.keep(t)
}

// keep returns a copy of a string, in a batch with others.
func (r *reader) keep(t token) string {
	if t.n > r.texts.Cap()-r.texts.Len() {
		r.texts = strings.Builder{}
		r.texts.Grow(max(t.n, min(len(r.src)/8, textBatch)))
	}
	start := r.texts.Len()
	r.texts.WriteString(r.in[t.end-t.n : t.end])
	return r.texts.String()[start:]
}
