// Package types represents OCaml's types and module types, and relates them:
// unification, generalization, subtyping, inclusion and printing.
//
// Types are graphs that unification changes in place, with a level on each node
// for generalization. A name in a type is a [Symbol], which carries its own
// definition, so nothing here needs an environment.
//
// To read it, start with type.go, level.go and unify.go, which are enough for core ML. row.go and
// unify_row.go add polymorphic variants; equation.go and ambiguity.go add GADTs; symbol.go, subst.go
// and include.go add modules; object.go, poly.go and class.go add objects.
package types

import (
	"math"

	"github.com/graft/graft/ast"
)

// A Kind is the form of a [Type].
type Kind uint8

// The kinds of type.
const (
	Var     Kind = iota // 'Name
	Arrow               // Label Name: Args[0] -> Args[1]; an optional parameter is an option
	Tuple               // Names[0]:Args[0] * …; Names is nil if there are no labels
	Named               // Args Sym
	Variant             // [ Row ]
	Package             // (module Sym with type Names[0] = Args[0] and …), sorted by name
	Object              // < Names[0] : Args[0]; …; the last of Args >, sorted by name; Row may name a class
	Nil                 // the end of a closed Object; or the unknown methods of the private row type Args Sym
	Poly                // Args[1:]. Args[0], the type of a method
	link                // has become another type
)

// Generic is the level of a node that each use of a type scheme copies.
const Generic = math.MaxInt32

// A Type is a node of a type. Call [Type.Repr] before reading its fields.
type Type struct {
	Kind  Kind
	Label ast.LabelKind
	// Rigid makes a Var, or a Variant that could still change, stand for any type.
	Rigid bool
	// Guessed marks an Arrow inferred from a call of an unknown function. Later calls must give
	// their labels in the same order.
	Guessed bool
	// Annotated marks a node from an annotation. Unification does not replace it by an equal
	// abbreviation, so it prints as it was written.
	Annotated bool
	// universal marks a Var, or a Variant, that a Poly node binds.
	universal bool
	// self marks the Var that ends the type of self, while its class is checked.
	self SelfMark
	// Level is the depth of the outermost definition that shares the node: see level.go.
	Level int32
	// ambiguity is the scope of an equation that the node cannot leave, or 0.
	ambiguity int32

	Name  string
	Names []string
	Args  []*Type
	Sym   *Symbol
	Row   *Row

	to             *Type // a link's target
	copy           *Type // valid if copied is the world's current count
	copied, walked uint32
}

// Repr returns the node that t has become.
func (t *Type) Repr() *Type {
	for t.Kind == link {
		t = t.to
	}
	return t
}

// repr is [Type.Repr] with path compression, as in union-find.
func (w *World) repr(t *Type) *Type {
	end := t.Repr()
	for t.Kind == link && t.to != end {
		next := t.to
		w.modify(t).to = end
		t = next
	}
	return end
}

// Is reports whether the node t applies the type constructor s.
func (t *Type) Is(s *Symbol) bool { return t.Kind == Named && t.Sym == s }

// IsVariable reports whether unification could still refine the node t itself.
func (t *Type) IsVariable() bool {
	return (t.Kind == Var || t.Kind == Variant && !t.Row.Static()) && !t.universal
}

// ArgLabel returns the label of the arrow t.
func (t *Type) ArgLabel() ast.Label { return ast.Label{Kind: t.Label, Name: t.Name} }

// parts calls f on the types directly in the node t.
func (t *Type) parts(f func(*Type)) {
	for _, arg := range t.Args {
		f(arg)
	}
	if t.Row != nil {
		for _, tag := range t.Row.Tags() {
			for _, arg := range tag.Args {
				f(arg)
			}
		}
		if t.Row.Name != nil {
			f(t.Row.Name)
		}
	}
}

// A World holds the state that all the types of one compilation share.
type World struct {
	Predefined
	// Level is that of new nodes.
	Level int32
	// IgnoreLabels lets a labelled parameter match an unlabelled one.
	IgnoreLabels bool
	// Library returns a module of the standard library, or nil.
	Library func(name string) *Symbol
	// Stdlib is the module that has the library's modules as members.
	Stdlib *Symbol
	// Shadowers, if set, counts the later definitions of a name, as a REPL has them.
	Shadowers func(*Symbol) int

	// Nodes and their argument lists are cut from these slabs.
	nodes []Type
	lists []*Type
	// Each instantiation and each traversal takes the next number, and stamps the nodes it has seen.
	copies, walks uint32

	trail     []change // the undo log, kept while there is a snapshot
	snapshots int      // how many are open

	equations    []*Symbol      // the abstract types that have an equation now, oldest first
	patternScope int32          // while a GADT pattern is unified, the scope of what it introduces; else 0
	usedScope    int32          // the greatest scope of the equations that expansion has used
	inferred     map[*Type]bool // what variables were bound to under equations, since [World.TrustInferred]
	openPolys    int            // how many pairs of Poly nodes are being unified
	probing      bool           // no scope is checked: see [World.Probe]

	// The pairs that Unify and disjointRows are in the middle of, which recursive types come back to.
	comparing, comparingRows [][2]*Type

	fuel          int64  // the steps that are left: see limit.go
	depth         int    // of the current traversal
	deepChecks    int    // how many occurs checks have reached DeepType
	lastDeepCheck uint32 // the number of the last of them among the walks

	hidden         int                 // how many symbols were hidden
	tags           map[int]string      // the program's variant tags, by their hashes
	tagsCollide    bool                // two of them have the same hash
	longVariants   map[*Type]expansion // a cache for [World.Expand]
	weakNames      map[*Type]string    // the '_weak1 that a variable was printed as
	abstractCounts map[string]int      // how many existential types have each name
}

// NewWorld returns a world that has only the predefined types.
func NewWorld() *World {
	w := &World{weakNames: map[*Type]string{}, abstractCounts: map[string]int{}, tags: map[int]string{}}
	w.longVariants = map[*Type]expansion{}
	w.Unlimit()
	w.predefine()
	return w
}

// node allocates a node at the current level, with its own copy of args.
func (w *World) node(kind Kind, args ...*Type) *Type {
	w.spend(1)
	if len(w.nodes) == 0 {
		w.nodes = make([]Type, 256)
	}
	t := &w.nodes[0]
	w.nodes = w.nodes[1:]
	t.Kind, t.Level = kind, w.Level
	if n := len(args); n > 0 {
		if len(w.lists) < n {
			w.lists = make([]*Type, max(n, 512))
		}
		t.Args, w.lists = w.lists[:n:n], w.lists[n:]
		copy(t.Args, args)
	}
	return t
}

// shallowCopy returns a new node, at the current level, with the same head and arguments as t. t must not be
// a Variant.
func (w *World) shallowCopy(t *Type) *Type {
	c := w.node(t.Kind, t.Args...)
	c.Label = t.Label
	c.Name = t.Name
	c.Names = t.Names
	c.Sym = t.Sym
	c.ambiguity = t.ambiguity
	return c
}

// Var returns a fresh variable.
func (w *World) Var() *Type { return w.node(Var) }

// Vars returns n fresh variables.
func (w *World) Vars(n int) []*Type {
	vars := make([]*Type, n)
	for i := range vars {
		vars[i] = w.Var()
	}
	return vars
}

// Arrow returns a function's type.
func (w *World) Arrow(label ast.Label, param, result *Type) *Type {
	t := w.node(Arrow, param, result)
	t.Label, t.Name = label.Kind, label.Name
	return t
}

// Tuple returns a product. Its labels may be nil.
func (w *World) Tuple(labels []string, parts ...*Type) *Type {
	t := w.node(Tuple, parts...)
	t.Names = labels
	return t
}

// Named applies a type constructor.
func (w *World) Named(s *Symbol, args ...*Type) *Type {
	t := w.node(Named, args...)
	t.Sym = s
	return t
}

// Variant returns a polymorphic variant's type.
func (w *World) Variant(row *Row) *Type {
	t := w.node(Variant)
	t.Row = row
	return t
}

// Package returns a first-class module's type.
func (w *World) Package(s *Symbol, names []string, args []*Type) *Type {
	t := w.node(Package, args...)
	t.Sym, t.Names = s, names
	return t
}

// Walk calls f once on each node of the types, and enters those for which it
// returns true. f must not walk.
func (w *World) Walk(f func(*Type) bool, roots ...*Type) {
	w.walks++
	var visit func(*Type)
	visit = func(t *Type) {
		t = w.repr(t)
		if t.walked != w.walks {
			t.walked = w.walks
			if f(t) {
				w.descend()
				t.parts(visit)
				w.depth--
			}
		}
	}
	for _, t := range roots {
		visit(t)
	}
}

// Variables lists the nodes of the types that are variables, in order.
func (w *World) Variables(roots ...*Type) (vars []*Type) {
	w.Walk(func(t *Type) bool {
		if t.IsVariable() {
			vars = append(vars, t)
		}
		return true
	}, roots...)
	return vars
}

// link makes from an indirection to the node to. The caller has seen to levels and cycles.
func (w *World) link(from, to *Type) {
	w.modify(from).Kind, from.to = link, to
}
