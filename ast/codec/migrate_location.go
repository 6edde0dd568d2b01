package codec

import (
	"reflect"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// innermost returns the location that a node had before any parentheses.
func innermost(m *ast.Meta) ast.Loc {
	loc := m.Loc
	for s := m.Stack; s != nil; s = s.Next {
		loc = s.Loc
	}
	return loc
}

func unstack(s *ast.LocStack) (locs []ast.Loc) {
	for ; s != nil; s = s.Next {
		locs = append(locs, s.Loc)
	}
	return locs
}

// stackUnless returns locs as a stack, which is empty if they are the usual ones.
func stackUnless(locs, usual []ast.Loc) (s *ast.LocStack) {
	if slices.EqualFunc(locs, usual, ast.Loc.Equal) {
		return nil
	}
	for _, loc := range slices.Backward(locs) {
		s = &ast.LocStack{Loc: loc, Next: s}
	}
	return s
}

// placeConstants gives the constants in a node its location, as they have none
// before OCaml 5.3.
func placeConstants(old ast.Node) ast.Node {
	n, loc := ast.Clone(old), innermost(ast.MetaOf(old))
	switch n := n.(type) {
	case *ast.Literal:
		n.Value.Loc = loc
	case *ast.LiteralPattern:
		n.Value.Loc = loc
	case *ast.IntervalPattern:
		n.Low.Loc, n.High.Loc = loc, loc
	}
	return n
}

// placeAlias locates the name in "t as 'name", which has no place before OCaml 5.2.
func placeAlias(old *ast.AliasType) *ast.AliasType {
	n, end := ast.Clone(old), old.Loc.End()
	n.Name.Loc = n.Loc
	if start := end.Offset() - len("'") - len(n.Name.Text); !n.Loc.IsGhost() && start >= max(0, end.Line().Start) {
		n.Name.Loc = ast.Span(end.Line().At(start), end)
	}
	return n
}

// hasHiddenPlaces reports whether relocate has anything to do for such a node.
func hasHiddenPlaces(n ast.Node) bool {
	switch n.(type) {
	case *ast.Literal, *ast.LiteralPattern, *ast.IntervalPattern, *ast.AliasType,
		*ast.PackageType, *ast.Package, *ast.Binding, *ast.Function:
		return true
	}
	return false
}

// relocate returns n with the locations of origin that some version lacks.
func relocate(n, origin ast.Node) ast.Node {
	if reflect.TypeOf(n) != reflect.TypeOf(origin) {
		return n
	}
	n = ast.Clone(n)
	switch n := n.(type) {
	case *ast.Literal:
		n.Value.Loc = origin.(*ast.Literal).Value.Loc
	case *ast.LiteralPattern:
		n.Value.Loc = origin.(*ast.LiteralPattern).Value.Loc
	case *ast.IntervalPattern:
		origin := origin.(*ast.IntervalPattern)
		n.Low.Loc, n.High.Loc = origin.Low.Loc, origin.High.Loc
	case *ast.AliasType:
		n.Name.Loc = origin.(*ast.AliasType).Name.Loc
	case *ast.PackageType:
		n.Package = ast.Clone(n.Package)
		n.Package.Loc = origin.(*ast.PackageType).Package.Loc
	case *ast.Package:
		n.Loc = origin.Location()
	case *ast.Binding:
		n.Stack = origin.(*ast.Binding).Stack
	case *ast.Function:
		relocateFunction(n, origin.(*ast.Function))
	}
	return n
}

func relocateFunction(n, origin *ast.Function) {
	if len(n.Params) == len(origin.Params) {
		n.Params = slices.Clone(n.Params)
		for i, p := range origin.Params {
			n.Params[i] = ast.Clone(n.Params[i])
			n.Params[i].Loc = p.Loc
		}
	}
	if n.Cases != nil && origin.Cases != nil {
		n.Cases = ast.Clone(n.Cases)
		n.Cases.Loc = origin.Cases.Loc
	}
}

// lowerPath gives the parts of p the location of the whole if they have none, for
// the versions that report errors there. It keeps what raisePath would not restore.
func (m *migration) lowerPath(_ *ast.Mapper, p ast.Path) ast.Path {
	if p.Prefix == nil {
		return p
	}
	old := p
	if m.version >= ast.OCaml504 && !isIndexing(p) {
		old = replaceParts(p, ast.Loc{}, p.Loc)
	}
	if m.cargo != nil && hasLocatedParts(&p) &&
		(m.version < ast.OCaml504 ||
			!ast.Equal(&ast.Ident{Path: p}, &ast.Ident{Path: replaceParts(old, p.Loc, ast.Loc{})})) {
		m.cargo.paths[placeOf(p.Loc, nil, p.String())] = p
	}
	return old
}

// isIndexing reports whether p is a path that the parser makes up for a.(i), s.[i],
// b.{i} or a.M.%(i). OCaml's own parser leaves the parts of those without a location.
func isIndexing(p ast.Path) bool {
	switch p.Root() {
	case "Array", "String", "Bigarray":
		if p.Name == "get" || p.Name == "set" {
			return p.Loc.IsGhost()
		}
	}
	return strings.HasPrefix(p.Name, ".") && p.Loc.IsGhost()
}

func (m *migration) raisePath(_ *ast.Mapper, p ast.Path) ast.Path {
	if p.Prefix == nil {
		return p
	}
	if m.cargo != nil && len(m.cargo.paths) > 0 {
		if origin, ok := m.cargo.paths[placeOf(p.Loc, nil, p.String())]; ok && origin.Loc.Equal(p.Loc) {
			return origin
		}
	}
	if m.version >= ast.OCaml504 && !isIndexing(p) {
		return replaceParts(p, p.Loc, ast.Loc{})
	}
	return p
}

func hasLocatedParts(p *ast.Path) bool {
	return p.NameLoc != nil || p.Prefix != nil && p.Prefix.Loc != (ast.Loc{}) ||
		p.Arg != nil && p.Arg.Loc != (ast.Loc{})
}

// replaceParts returns p with one location in place of another, in its parts only.
func replaceParts(p ast.Path, from, to ast.Loc) ast.Path {
	part := func(q *ast.Path) *ast.Path {
		q = new(replaceParts(*q, from, to))
		if q.Loc.Equal(from) {
			q.Loc = to
		}
		return q
	}
	for q := &p; q.Prefix != nil; q = q.Prefix {
		q.Prefix = new(*q.Prefix)
		if q.Prefix.Loc.Equal(from) {
			q.Prefix.Loc = to
		}
		switch {
		case q.Arg != nil:
			q.Arg = part(q.Arg)
		case q.NameLoc == nil && from != (ast.Loc{}), q.NameLoc != nil && !q.NameLoc.Equal(from):
		case to == (ast.Loc{}):
			q.NameLoc = nil
		default:
			q.NameLoc = new(to)
		}
	}
	return p
}
