package ast

import "slices"

// Loc maps l with OnLoc, if that is set.
func (m *Mapper) Loc(l Loc) Loc {
	if m.OnLoc != nil {
		return m.OnLoc(m, l)
	}
	return l
}

// Name maps n with OnName, or else with [Mapper.DefaultName].
func (m *Mapper) Name(n Name) Name {
	if m.OnName != nil {
		return m.OnName(m, n)
	}
	return m.DefaultName(n)
}

// DefaultName maps the location of n.
func (m *Mapper) DefaultName(n Name) Name { return Name{n.Text, m.Loc(n.Loc)} }

// Path maps p with OnPath, or else with [Mapper.DefaultPath].
func (m *Mapper) Path(p Path) Path {
	if m.OnPath != nil {
		return m.OnPath(m, p)
	}
	return m.DefaultPath(p)
}

// DefaultPath maps the location of p, and those of its parts that have one.
func (m *Mapper) DefaultPath(p Path) Path {
	p.Loc = m.Loc(p.Loc)
	if p.Prefix != nil && p.Prefix.Loc != (Loc{}) {
		p.Prefix = mapPointer(m, p.Prefix, (*Mapper).DefaultPath)
	}
	if p.Arg != nil && p.Arg.Loc != (Loc{}) {
		p.Arg = mapPointer(m, p.Arg, (*Mapper).DefaultPath)
	}
	if p.NameLoc != nil {
		p.NameLoc = mapPointer(m, p.NameLoc, (*Mapper).Loc)
	}
	return p
}

func (m *Mapper) constant(c Constant) Constant {
	c.Loc = m.Loc(c.Loc)
	if c.Kind == StringConstant {
		c.TextLoc = m.Loc(c.TextLoc)
	}
	return c
}

// own returns a copy of node that may be changed: current, if that already is one.
func own[T any](node, current *T) *T {
	if current != node {
		return current
	}
	c := *node
	return &c
}

// mapList maps each element, and returns list itself if none changes.
func mapList[T comparable](m *Mapper, list []T, f func(*Mapper, T) T) []T {
	for i, x := range list {
		if y := f(m, x); y != x {
			out := make([]T, len(list))
			copy(out, list[:i])
			out[i] = y
			for i++; i < len(list); i++ {
				out[i] = f(m, list[i])
			}
			return out
		}
	}
	return list
}

// mapPointer maps *p, and returns p itself if that does not change.
func mapPointer[T comparable](m *Mapper, p *T, f func(*Mapper, T) T) *T {
	if v := f(m, *p); v != *p {
		return new(v)
	}
	return p
}

// sameList reports whether a and b hold the very same elements.
func sameList[T comparable](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}
