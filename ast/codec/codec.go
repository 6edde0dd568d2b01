// Package codec converts trees to and from OCaml's binary AST, which is what
// compilers and PPX rewriters hand to each other, and to and from JSON.
//
// # Versions
//
// There is one tree for all versions of OCaml, and a binary AST is for one.
//
//   - [Decode] reads any version, and gives the tree in the shape that the parser
//     gives for the same source. Encoding that for its version restores it.
//   - [Encode] writes for a compiler, and refuses syntax that the compiler lacks.
//   - [Carry] writes for a pass, and hides such syntax from it. [Cargo.Decode]
//     reads the answer, restores the syntax, and tells if the pass lost any.
//
// # The format
//
// A binary AST is a magic and two values in the format of OCaml's Marshal
// module. Numbers are big-endian, and bytes after the second value are ignored.
//
//	file      = magic marshal(source name) marshal(structure | signature)
//	magic     = "Caml1999" ("M" | "N") digit digit digit     M: .ml, N: .mli
//	marshal   = 84 95 A6 BE  length:4 objects:4 words32:4 words64:4  value
//	value     = int | string | block | reference
//	int       = 40+n | 00 n:1 | 01 n:2 | 02 n:4 | 03 n:8     n < 64 in the first
//	string    = (20+n | 09 n:1 | 0A n:4) byte*n              n < 32 in the first
//	block     = (80+16*n+tag | 08 (n<<10|tag):4) value*n     n < 8, tag < 16 in the first
//	reference = 04 n:1 | 05 n:2 | 06 n:4
//
// Strings and blocks are objects, and a reference stands for the object that
// began n objects ago. A record or a tuple is a block with tag 0. Constructors
// without arguments are ints and the others are blocks, each kind numbered from
// zero in order of declaration; lists and options are variants like any other.
//
// The file schema.txt gives the constructors and fields of each node in each
// version of OCaml. Most of the decoder and the encoder is generated from it.
package codec

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/ast"
)

const (
	magicPrefix = "Caml1999"
	magicSize   = len(magicPrefix + "M035")
	firstMagic  = 30 // the number for OCaml 4.13; each release adds one

	marshalMagic    = "\x84\x95\xa6\xbe"
	bigMagic        = "\x84\x95\xa6\xbf"
	compressedMagic = "\x84\x95\xa6\xbd"
	headerSize      = 20
)

// The first byte of a value.
const (
	codeInt8     = 0x00
	codeInt16    = 0x01
	codeInt32    = 0x02
	codeInt64    = 0x03
	codeShared8  = 0x04
	codeShared16 = 0x05
	codeShared32 = 0x06
	codeBlock32  = 0x08
	codeString8  = 0x09
	codeString32 = 0x0a
	smallString  = 0x20
	smallInt     = 0x40
	smallBlock   = 0x80
)

// A dialect is the version that is being read or written.
type dialect struct {
	version ast.Version
	column  int // its place in ast.Versions
}

func dialectOf(v ast.Version) dialect { return dialect{v, slices.Index(ast.Versions(), v)} }

// A perVersion holds a tag or a size for each of ast.Versions.
type perVersion [8]uint8

// IsBinary reports whether data starts like a binary AST of any version.
func IsBinary(data []byte) bool {
	if len(data) < magicSize || !bytes.HasPrefix(data, []byte(magicPrefix)) {
		return false
	}
	kind, digits := data[len(magicPrefix)], data[len(magicPrefix)+1:magicSize]
	return (kind == 'M' || kind == 'N') && len(bytes.Trim(digits, "0123456789")) == 0
}

// Decode reads a binary AST, and tells which version of OCaml it is for. The
// version is set whenever the magic is known, even along with an error.
//
// The data need not be trusted, and may be changed afterwards. The tree has the
// right shape and is no deeper than [ast.MaxDepth], but may break the invariants
// of [ast.Check]. A subtree that the data shares is copied for each use, up to
// 16 MB plus 16 times the size of the data.
//
// An error's text says what the data is instead, in words that can follow
// "the pass wrote" or "the file holds", such as "a cyclic tree: …".
func Decode(data []byte) (*ast.File, ast.Version, error) { return (*Cargo)(nil).Decode(data) }

// Encode returns the binary AST of f for the compiler of OCaml v. The tree must
// pass [ast.Check]. If it has syntax that v lacks, the error is an
// [*ast.Diagnostic] at the first such place, which names the version that it
// needs. Equal trees give the same bytes.
//
// Distinctions that mean nothing to v are lost, such as the arity of a function
// before 5.2. For a tree that is to come back, use [Carry].
func Encode(f *ast.File, v ast.Version) ([]byte, error) { return lowerAndEncode(f, v, nil) }

func readMagic(data []byte) (dialect, error) {
	if !IsBinary(data) {
		return dialect{}, notBinary(data)
	}
	number, err := strconv.Atoi(string(data[len(magicPrefix)+1 : magicSize]))
	column, known := number-firstMagic, ast.Versions()
	if err != nil || column < 0 || column >= len(known) {
		return dialect{}, fmt.Errorf("a tree for an unknown version of OCaml: its magic is %s", data[:magicSize])
	}
	return dialect{known[column], column}, nil
}

// notBinary describes data that does not start with a magic.
func notBinary(data []byte) error {
	const sample = "Caml1999M000"
	start := data[:min(len(data), 32)]
	switch {
	case len(data) == 0:
		return errors.New("nothing")
	case len(data) < magicSize && IsBinary(slices.Concat(data, []byte(sample[len(data):]))):
		return fmt.Errorf("a truncated tree: it ends within the magic, after %q", data)
	case bytes.HasPrefix(data, []byte(magicPrefix)):
		return fmt.Errorf("an OCaml file that is not a tree: its magic is %q", data[:min(len(data), magicSize)])
	case bytes.HasPrefix(data, []byte(marshalMagic)):
		return errors.New("a marshalled value without the magic that starts a tree")
	case utf8.Valid(data) && !bytes.ContainsFunc(start, isBinary):
		return fmt.Errorf("text rather than a binary tree: it starts with %q", bytes.ToValidUTF8(start, nil))
	}
	return fmt.Errorf("garbage rather than a binary tree: it starts with the bytes % x", start[:min(len(start), 8)])
}

// A failure is the panic that ends decoding or encoding early.
type failure struct{ err error }

// catch, when deferred, turns a failure into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.err
	default:
		panic(r)
	}
}

// isBinary reports whether r is a character that text does not have.
func isBinary(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
