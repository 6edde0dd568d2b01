// Package scope tells which binder each name in a tree means, from syntax alone.
//
// [Resolve] builds a side table for a file or for any fragment of one. It follows
// open, include, inherit, module aliases, signatures and functor parameters as far
// as the tree shows them. Where it cannot see what one of those brings into scope,
// the [Meaning] says so, and the caller decides.
//
// Without types, a constructor or a field means the latest one of its name. The
// payload of an extension or an attribute is read as ordinary code, and what an
// extension item such as let%lwt defines stays in scope after it.
package scope

import (
	"iter"
	"sync"

	"github.com/graft/graft/ast"
)

// A Namespace is a kind of name. Names in different namespaces do not hide each other.
type Namespace uint8

// The namespaces.
const (
	Value            Namespace = iota // x, ( + ), ( let* ), and the instance variables and self of an object
	InstanceVariable                  // the x of {< x = … >}, which no other value hides
	Constructor
	Field
	Type
	TypeVariable // without its quote
	Module
	ModuleType
	Class
	ClassType
)

// A Kind tells what sort of construct a [Binder] belongs to.
type Kind uint8

// The kinds of binder.
const (
	Member   Kind = iota // an item of a structure or a signature, which other code may name
	Local                // bound in an expression, a class or a type, or a functor's parameter
	Instance             // an instance variable, whose name is part of its class's type
	Self                 // bound by object (self), or by inherit … as super
)

// A Binder is one declaration of a name.
type Binder struct {
	// Space is the name's main namespace. A class is also a class type and a type,
	// a class type is also a type, and an instance variable has the Space Value.
	Space Namespace
	Name  string
	Kind  Kind
	// Node is the innermost node that holds the name, such as an [ast.VarPattern], an
	// [ast.TypeDecl] or an [ast.FunctorParam]. [Table.BindersAt] also finds a variable
	// at the later alternatives of an or-pattern.
	Node ast.Node
	Loc  ast.Loc // of the name

	contents *contents // of a module, a module type, a class, or a constructor's inline record
}

// A Use is one mention of a name.
type Use struct {
	Node  ast.Node // the innermost node that holds the name
	Space Namespace
	// Path points into Node if that holds a path. For a plain name, such as that of
	// a type variable or a binding operator, it is a path made for the purpose.
	Path *ast.Path
	Env  Env // what is in scope there
	Meaning
}

// A Meaning is what a path stands for.
type Meaning struct {
	// Binder declares the last name of the path. It is nil if the tree does not show that.
	Binder *Binder
	// Head declares the first name of the path, as M in M.N.x. It is nil if that
	// name is free. For a path of one name, it is Binder.
	Head *Binder
	// External is the path by which code outside the tree knows what is meant, if
	// there is one: List.map for L.map after module L = List, and x for a free x.
	// It is nil if Binder is set, and for a member of a module that has no such
	// path, such as a functor's parameter.
	External *ast.Path
	// Unseen is the innermost construct that may give the path another meaning,
	// since the tree does not show what it declares. If it is nil, the meaning is
	// certain. The other fields assume that no such construct hides anything.
	Unseen *Unseen

	unseenDepth int // the constructs at this depth or less come before the binder
}

// AllUnseen yields m.Unseen, and then each such construct around it that comes
// after the binder.
func (m Meaning) AllUnseen() iter.Seq[*Unseen] {
	return func(yield func(*Unseen) bool) {
		for u := m.Unseen; u != nil && u.depth > m.unseenDepth; u = u.outer {
			if !yield(u) {
				return
			}
		}
	}
}

// An Unseen is a construct that brings names into scope which the tree does not show.
type Unseen struct {
	// Node is an [ast.OpenDecl], [ast.OpenPath], [ast.OpenPattern], [ast.OpenType],
	// [ast.IncludeDecl], [ast.IncludeSigDecl] or [ast.InheritField].
	Node ast.Node
	// Module is the external path of the module that the names come from, or nil.
	Module *ast.Path

	outer *Unseen
	depth int // how many there are, from the outermost to this one
}

// A Table holds the names of one tree. It never changes, and is safe for concurrent use.
//
// A node that stands at several places in the tree has uses and binders for each
// place, in order. [Table.At] and [Table.After] answer for the first.
type Table struct {
	Uses    []*Use    // every use, once
	Binders []*Binder // every binder, once
	// Repeated lists the variables that one pattern or one let binds a second time,
	// which OCaml refuses.
	Repeated []*Binder

	end       Env
	usesAt    func() map[ast.Node][]*Use
	bindersAt func() map[ast.Node][]*Binder
	before    func() map[ast.Node][]Env
	after     func() map[ast.Node][]Env
}

// Resolve returns the table for root, which may be any node. Wrap a list of items
// in an [ast.File]. Its time is proportional to the size of the tree and of what
// each include copies, but for a binary search at each use.
func Resolve(root ast.Node) *Table { return ResolveWith(root, Options{}) }

// Options adjust [ResolveWith].
type Options struct {
	// Outer is what is in scope around the root, from another table.
	Outer Env
	// Visit, if set, is called at each place of each expression, with what is in
	// scope there. If it returns false, the table leaves the expression out.
	Visit func(e ast.Expr, env Env) bool
}

// ResolveWith is like [Resolve], with options. It can tell what new code would
// mean if it were put somewhere in a file.
func ResolveWith(root ast.Node, options Options) *Table {
	r := newResolver(options)
	r.walk(root)
	return &Table{
		Uses:      values(r.uses),
		Binders:   r.binders,
		Repeated:  r.repeated,
		end:       r.env,
		usesAt:    byNode(r.uses),
		bindersAt: byNode(r.sites),
		before:    byNode(r.before),
		after:     byNode(r.after),
	}
}

// UsesAt returns the uses that n itself holds. Few nodes hold more than one.
func (t *Table) UsesAt(n ast.Node) []*Use { return t.usesAt()[n] }

// BindersAt returns the binders whose name n itself holds.
func (t *Table) BindersAt(n ast.Node) []*Binder { return t.bindersAt()[n] }

// At returns what is in scope where n starts. For a node that is not in the tree,
// it returns the zero Env and false.
func (t *Table) At(n ast.Node) (Env, bool) { return first(t.before()[n]) }

// Places is like [Table.At], for each place of a node that the tree shares.
func (t *Table) Places(n ast.Node) []Env { return t.before()[n] }

// After returns what is in scope just after an [ast.Item] or an [ast.SigItem].
// For any other node, it returns the zero Env and false.
func (t *Table) After(item ast.Node) (Env, bool) { return first(t.after()[item]) }

// End returns what is in scope after the root, with all that it defines if it is a
// file, an item, a binding or a pattern.
func (t *Table) End() Env { return t.end }

// A fact is something known of a node. Facts are gathered in lists, and a list is
// indexed only if someone asks.
type fact[T any] struct {
	node  ast.Node
	value T
}

func values[T any](facts []fact[T]) []T {
	list := make([]T, len(facts))
	for i, f := range facts {
		list[i] = f.value
	}
	return list
}

func byNode[T any](facts []fact[T]) func() map[ast.Node][]T {
	return sync.OnceValue(func() map[ast.Node][]T {
		index, all := make(map[ast.Node][]T, len(facts)), values(facts)
		for i, f := range facts {
			if earlier, shared := index[f.node]; shared {
				index[f.node] = append(earlier, f.value)
			} else {
				index[f.node] = all[i : i+1 : i+1]
			}
		}
		return index
	})
}

func first(envs []Env) (Env, bool) {
	if len(envs) == 0 {
		return Env{}, false
	}
	return envs[0], true
}
