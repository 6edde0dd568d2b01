package codec

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
)

// A Cargo is what a tree had that the version of a pass cannot express. It comes
// from [Carry], and restores the pass's answer. It also serves for the answer of
// a later pass that was given those bytes as they were. A nil Cargo is empty.
type Cargo struct {
	prefix string // of the names of marks, which end in an index into marks
	marks  []mark

	// Locations are looked up by location, so that the pass sees nothing of them.
	places map[place]ast.Node
	paths  map[place]ast.Path
}

// A mark is an attribute or an extension node that stands for a node.
type mark struct {
	origin ast.Node
	syntax string // what is carried; empty if the mark only tells two shapes apart
	since  ast.Version
}

// A place identifies a node or a path of a lowered tree.
type place struct {
	start, end int
	ghost      bool
	node       reflect.Type
	path       string
}

func placeOf(loc ast.Loc, n ast.Node, path string) place {
	return place{loc.Start().Offset(), loc.End().Offset(), loc.IsGhost(), reflect.TypeOf(n), path}
}

// Carry returns the binary AST of f for a pass that speaks OCaml v. Unlike
// [Encode] it loses and refuses nothing: syntax that v lacks becomes extension
// nodes and attributes named _graft.N, inside which the pass can still rewrite.
// The tree must pass [ast.Check].
func Carry(f *ast.File, v ast.Version) ([]byte, *Cargo, error) {
	cargo := &Cargo{places: map[place]ast.Node{}, paths: map[place]ast.Path{}}
	data, err := lowerAndEncode(f, v, cargo)
	if len(cargo.marks)+len(cargo.places)+len(cargo.paths) == 0 {
		cargo = nil
	}
	return data, cargo, err
}

// Decode is like the function [Decode], and puts back what was carried. If the
// pass dropped or damaged any syntax, the error is an [*ast.Diagnostic] at the
// place of that syntax; no other error is.
func (c *Cargo) Decode(data []byte) (*ast.File, ast.Version, error) {
	in, err := readMagic(data)
	if err != nil {
		return nil, 0, err
	}
	f, err := decode(data, in)
	if err == nil && (c != nil || in.version != ast.OCaml503) {
		f, err = raiseFile(f, in.version, c)
	}
	return f, in.version, err
}

// add returns the name of a new mark for a node of f.
func (c *Cargo) add(f *ast.File, m mark) ast.Name {
	if c.prefix == "" {
		c.prefix = freshPrefix(f)
	}
	c.marks = append(c.marks, m)
	return ast.Name{Text: c.prefix + strconv.Itoa(len(c.marks)-1), Loc: m.origin.Location().Ghost()}
}

// freshPrefix avoids the marks of another graft, of which this one is a pass.
// The underscore exempts a name from the checks of ppxlib.
func freshPrefix(f *ast.File) string {
	const base = "_graft"
	taken := map[string]bool{}
	for n := range ast.All[ast.Node](f) {
		var name string
		switch n := n.(type) {
		case *ast.Attribute:
			name = n.Name.Text
		case *ast.Extension:
			name = n.Name.Text
		}
		if strings.HasPrefix(name, base) {
			name, _, _ = strings.Cut(name, ".")
			taken[name] = true
		}
	}
	prefix := base
	for i := 2; taken[prefix]; i++ {
		prefix = base + strconv.Itoa(i)
	}
	return prefix + "."
}

// index returns the number of the mark that has the name, or -1.
func (c *Cargo) index(name ast.Name) int {
	if c == nil || c.prefix == "" || !strings.HasPrefix(name.Text, c.prefix) {
		return -1
	}
	i, err := strconv.Atoi(name.Text[len(c.prefix):])
	if err != nil || i < 0 || i >= len(c.marks) {
		return -1
	}
	return i
}

func (c *Cargo) isMark(a *ast.Attribute) bool { return c.index(a.Name) >= 0 }

func (c *Cargo) isMarked(n ast.Node) bool { return slices.ContainsFunc(n.Attributes(), c.isMark) }

// lost returns the error for carried syntax that a pass did not give back.
func (m mark) lost(how string, v ast.Version) *ast.Diagnostic {
	return ast.Errorf(locate(m.origin), "The pass %s %s, which graft had to carry through it.", how, m.syntax).
		Notef(ast.Loc{}, "The pass speaks OCaml %s, and this syntax needs OCaml %s.", v, m.since)
}

// locate returns the first location in n.
func locate(n ast.Node) (loc ast.Loc) {
	for n := range ast.All[ast.Node](n) {
		loc = n.Location()
		if !loc.IsNone() {
			break
		}
	}
	return loc
}

func withAttr[N ast.Node](n N, name ast.Name) N {
	attr := &ast.Attribute{Loc: name.Loc, Name: name, Payload: &ast.ItemsPayload{}}
	return ast.WithAttrs(n, append(slices.Clip(n.Attributes()), attr))
}
