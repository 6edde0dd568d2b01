package ast

import (
	"slices"
	"strings"
)

// A Path is a long identifier and its place (Longident.t loc):
//
//	Name   Prefix.Name   Prefix(Arg)
//
// Only OCaml 5.4 and later locate the parts. For earlier versions NameLoc is
// nil, and Prefix and Arg have the zero Loc.
type Path struct {
	Loc     Loc
	Name    string // an operator has no parentheses; empty if Arg is set
	Prefix  *Path  `tree:"opt"`
	Arg     *Path  `tree:"opt"`
	NameLoc *Loc   `tree:"opt"` // of Name, if there is a Prefix
}

// NewPath returns the path names[0].names[1].… at loc.
func NewPath(loc Loc, first string, rest ...string) Path {
	p := Path{Name: first}
	for _, name := range rest {
		p = p.Dot(name)
	}
	p.Loc = loc
	return p
}

// Dot returns the path p.name, at p's location.
func (p Path) Dot(name string) Path {
	loc := p.Loc
	p.Loc = Loc{}
	return Path{Loc: loc, Prefix: &p, Name: name}
}

// Is reports whether p is the unqualified name.
func (p Path) Is(name string) bool { return p.Prefix == nil && p.Name == name }

// Root returns the leftmost name of p.
func (p Path) Root() string {
	q := &p
	for q.Prefix != nil {
		q = q.Prefix
	}
	return q.Name
}

// String joins the parts of p, as in "Map.Make(String).t" or "Stdlib.+".
func (p Path) String() string {
	if p.Prefix == nil {
		return p.Name
	}
	var b strings.Builder
	p.write(&b)
	return b.String()
}

func (p *Path) write(b *strings.Builder) {
	var parts []*Path
	for ; p != nil; p = p.Prefix {
		parts = append(parts, p)
	}
	for _, part := range slices.Backward(parts) {
		switch {
		case part.Arg != nil:
			b.WriteByte('(')
			part.Arg.write(b)
			b.WriteByte(')')
		case part.Prefix != nil:
			b.WriteByte('.')
			fallthrough
		default:
			b.WriteString(part.Name)
		}
	}
}
