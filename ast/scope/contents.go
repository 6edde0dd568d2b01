package scope

import (
	"maps"

	"github.com/graft/graft/ast"
)

// contents are what the tree shows of the names in a module, a module type or a class.
type contents struct {
	members map[key]member
	result  *contents // of applying it, if it is a functor

	unseenParts int       // how many parts the tree does not show
	external    *ast.Path // the module outside the tree that is the only such part, or nil
	lastInclude *Unseen   // that brought in such a part, or nil
	alias       Meaning   // of the path that named the external module
}

type member struct {
	binder      *Binder
	unseenParts int // how many come before it
}

// opaque returns the contents of a module of which nothing is known.
func opaque() *contents { return &contents{unseenParts: 1} }

// contentsOf returns the contents of what a path means, if that can have any.
func contentsOf(space Namespace, m Meaning) *contents {
	switch {
	case m.Binder != nil && m.Binder.contents != nil:
		return m.Binder.contents
	case space == Module:
		return &contents{unseenParts: 1, external: m.External, alias: m}
	case space == ModuleType || space == Class || space == ClassType:
		return opaque()
	}
	return nil
}

// partial reports whether c may have members that the tree does not show.
func (c *contents) partial() bool { return c.unseenParts > 0 }

// mayHide reports whether a part of c that the tree does not show comes after m.
func (c *contents) mayHide(m member) bool { return m.unseenParts < c.unseenParts }

func (c *contents) applied() *contents {
	if c.result == nil {
		return opaque()
	}
	return c.result
}

// lookup returns the meaning of a member, but for its Head.
func (c *contents) lookup(k key) Meaning {
	if m, ok := c.members[k]; ok && c.mayHide(m) {
		return Meaning{Binder: m.binder, Unseen: c.lastInclude}
	} else if ok {
		return Meaning{Binder: m.binder}
	}
	if c.external == nil {
		return Meaning{}
	}
	return Meaning{External: new(c.external.Dot(k.name)), Unseen: c.alias.Unseen, unseenDepth: c.alias.unseenDepth}
}

func (c *contents) add(space Namespace, b *Binder) {
	if c.members == nil {
		c.members = map[key]member{}
	}
	c.members[key{space, b.Name}] = member{b, c.unseenParts}
}

// include adds the members of other, on behalf of the node.
func (c *contents) include(node ast.Node, other *contents) {
	for k, m := range other.members {
		if other.mayHide(m) {
			c.add(k.space, m.binder)
		}
	}
	if other.partial() {
		c.external = nil
		if !c.partial() {
			c.external, c.alias = other.external, other.alias
		}
		c.unseenParts++
		c.lastInclude = &Unseen{Node: node, Module: other.external, depth: 1}
	}
	for k, m := range other.members {
		if !other.mayHide(m) {
			c.add(k.space, m.binder)
		}
	}
}

// with returns a copy of c in which the member at path is b, or is gone if b is nil.
func (c *contents) with(space Namespace, path *ast.Path, b *Binder) *contents {
	if path.Prefix != nil {
		outer, module := c.find(path.Prefix)
		if outer == nil {
			return c
		}
		changed := *outer
		changed.contents = module.with(space, &ast.Path{Name: path.Name}, b)
		return c.with(Module, path.Prefix, &changed)
	}
	changed := *c
	changed.members = maps.Clone(c.members)
	if b == nil {
		delete(changed.members, key{space, path.Name})
	} else {
		changed.add(space, b)
	}
	return &changed
}

// find returns the binder, or nil, and the contents of the module at path within c.
func (c *contents) find(path *ast.Path) (*Binder, *contents) {
	if path.Prefix != nil {
		_, c = c.find(path.Prefix)
	}
	meaning := c.lookup(key{Module, path.Name})
	return meaning.Binder, contentsOf(Module, meaning)
}
