package types

import (
	"slices"
	"strings"
)

// An object type lists methods, and ends in a row that stands for all the others, as in Rémy's records.
// That rest is a variable if the type is open, and a Nil node if it is closed. To unify two object
// types, the rest of each is bound to the methods that only the other has, followed by a common rest.
// So a rest may itself be an Object node, and World.Members gathers the methods along that chain. The two
// nodes are joined before the types of their common methods are unified, so recursive types terminate.
//
// The type of self in a class must stay open, since a subclass may add methods. Its rest is marked
// while the class is checked, and unification neither closes it nor lets it out of the class.

// A Member is a method or an instance variable. An object type has only the names and types of methods.
type Member struct {
	Name string
	// Type is a Poly node for a method, or a variable while not even its quantifiers are known.
	Type                      *Type
	Private, Mutable, Virtual bool
}

// Members is a list that is sorted by name.
type Members []Member

func (list Members) search(name string) (int, bool) {
	return slices.BinarySearchFunc(list, name, func(m Member, name string) int { return strings.Compare(m.Name, name) })
}

// Find returns the member of that name, or nil.
func (list Members) Find(name string) *Member {
	if i, ok := list.search(name); ok {
		return &list[i]
	}
	return nil
}

// Add inserts a member whose name is new.
func (list *Members) Add(m Member) {
	i, _ := list.search(m.Name)
	*list = slices.Insert(*list, i, m)
}

// Names lists the names of the members.
func (list Members) Names() []string {
	names := make([]string, len(list))
	for i, m := range list {
		names[i] = m.Name
	}
	return names
}

// Types lists the types of the members.
func (list Members) Types() []*Type {
	result := make([]*Type, len(list))
	for i, m := range list {
		result[i] = m.Type
	}
	return result
}

// without returns the members whose names other lacks.
func (list Members) without(other Members) (result Members) {
	for _, m := range list {
		if other.Find(m.Name) == nil {
			result = append(result, m)
		}
	}
	return result
}

// Object returns the type of objects that have these methods, and those of rest.
func (w *World) Object(methods Members, rest *Type) *Type {
	t := w.node(Object, append(methods.Types(), rest)...)
	t.Names = methods.Names()
	return t
}

// Nil returns the rest of a closed object type.
func (w *World) Nil() *Type { return w.node(Nil) }

// Rest returns the end of the row of the Object node t.
func (t *Type) Rest() *Type {
	for t = t.Repr(); t.Kind == Object; {
		t = t.Args[len(t.Names)].Repr()
	}
	return t
}

// Identity returns the variable that stands for t if that is an open object type, or else t. It is what an
// alias names, and what a quantifier binds.
func (t *Type) Identity() *Type {
	if rest := t.Rest(); rest.Kind == Var {
		return rest
	}
	return t.Repr()
}

// isPrivateRow reports whether the node t is the definition of a private row type.
func (t *Type) isPrivateRow() bool {
	return t.Kind == Variant && t.Row.Private != nil || t.Kind == Object && t.Rest().Kind == Nil && t.Rest().Sym != nil
}

// ClosePrivately ends the open object type t with the unknown methods of the private row type s.
func (w *World) ClosePrivately(t *Type, s *Symbol, params []*Type) {
	end := w.node(Nil, params...)
	end.Sym = s
	w.link(t.Rest(), end)
}

// Methods returns all the methods of the Object node t, and the end of its row.
func (w *World) Methods(t *Type) (methods Members, rest *Type) {
	for rest = t.Repr(); rest.Kind == Object; rest = w.Expand(rest.Args[len(rest.Names)]) {
		w.spend(1)
		for i, name := range rest.Names {
			methods.Add(Member{Name: name, Type: rest.Args[i]})
		}
	}
	if rest.Kind != Nil || rest.Sym == nil {
		return methods, rest
	}
	// A substitution may have put a type with more methods in the place of a private row type.
	if actual := w.Expand(w.Named(rest.Sym, rest.Args...)); actual.Kind == Object && actual.Rest().Sym != rest.Sym {
		more, end := w.Methods(actual)
		for _, m := range more.without(methods) {
			methods.Add(m)
		}
		rest = end
	}
	return methods, rest
}

// Method returns the type of a method of t, which gains it if it can. Otherwise it returns nil.
func (w *World) Method(t *Type, name string) *Type {
	rest := w.Expand(t)
	for ; rest.Kind == Object; rest = w.Expand(rest.Args[len(rest.Names)]) {
		if i, ok := slices.BinarySearch(rest.Names, name); ok {
			return rest.Args[i]
		}
	}
	method := w.Var()
	if !w.Unifiable(w.Object(Members{{Name: name, Type: method}}, w.Var()), t) {
		return nil
	}
	return method
}

// MethodScope returns the innermost scope of the equations that reveal the methods of t, or 0.
func (w *World) MethodScope(t *Type) int32 {
	before := w.usedScope
	w.usedScope = 0
	w.Methods(w.Expand(t))
	scope := w.usedScope
	w.usedScope = before
	return scope
}

// A SelfMark tells what unification may not do to an open object type.
type SelfMark uint8

// The marks.
const (
	NotSelf    SelfMark = iota
	ParentSelf          // of a class that an immediate object inherits from: it cannot be closed
	ClassSelf           // of a class that is being checked: it cannot be closed, nor leave the class
)

// MarkSelf sets the mark of the object type t, if that is open.
func (w *World) MarkSelf(t *Type, self SelfMark) {
	if rest := t.Rest(); rest.Kind == Var {
		w.modify(rest).self = self
	}
}

// NameObject notes that the Object node t has just the methods of a class, whose object type is name.
func (w *World) NameObject(t, name *Type) {
	methods, rest := w.Methods(t)
	w.setMethods(t.Repr(), methods, rest, &Row{Name: name})
}

func (w *World) setMethods(t *Type, methods Members, rest *Type, row *Row) {
	w.modify(t).Row = row
	t.Names, t.Args = methods.Names(), append(methods.Types(), rest)
}

// className returns the object type of the class that has just the methods of the Object node t, or nil.
func (t *Type) className() *Type {
	if t.Row == nil || t.Row.Name == nil || t.Row.Name.Repr().Kind != Named || t.Args[len(t.Names)].Repr() != t.Rest() {
		return nil
	}
	return t.Row.Name.Repr()
}

// unifyObjects unifies two Object nodes.
func (w *World) unifyObjects(t1, t2 *Type) *Mismatch {
	methods1, rest1 := w.Methods(t1)
	methods2, rest2 := w.Methods(t2)
	only1, only2 := methods1.without(methods2), methods2.without(methods1)
	var name *Row
	if only1 == nil && t2.className() != nil {
		name = t2.Row
	} else if only2 == nil && t1.className() != nil {
		name = t1.Row
	}
	// An open type that takes on the row of the other cannot outlast what makes their methods equal.
	changed := int32(-1)
	for _, rest := range [...]*Type{rest1, rest2} {
		if isFlexible(rest) && rest1 != rest2 {
			changed = max(changed, rest.Level)
		}
	}
	if bad := w.unifyRests(rest1, rest2, only1, only2); bad != nil {
		bad.Got, bad.Want = t1, t2
		return bad
	}

	// Under an equation the two may be equal only for now, so they stay apart.
	from, to := t1, t2
	if t1.Annotated {
		from, to = t2, t1
	}
	joined := !w.hasEquations() && w.Lower(to, from.Level) == nil
	fromWas, toWas := *from, *to
	if joined {
		methods, rest := w.Methods(to)
		w.setMethods(to, methods, rest, name)
		if name != nil && (name.Name.Repr().Sym.Scope > to.Level || w.Lower(name.Name, to.Level) != nil) {
			to.Row = nil
		}
		w.link(from, to)
	}
	before := w.usedScope
	w.usedScope = 0
	bad := w.unifyMethods(methods1, methods2)
	if bad == nil && changed >= 0 && changed < w.usedScope && w.patternScope == 0 && !w.probing {
		bad = ambiguous(t1)
	}
	w.usedScope = max(before, w.usedScope)
	if bad != nil && joined {
		*from, *to = fromWas, toWas // so that the message can tell them apart
	}
	return bad
}

// unifyMethods unifies the types of the methods that are in both lists.
func (w *World) unifyMethods(methods1, methods2 Members) *Mismatch {
	for _, m := range methods1 {
		other := methods2.Find(m.Name)
		if other == nil {
			continue
		}
		switch bad := w.Unify(m.Type, other.Type); {
		case bad == nil:
		case bad.Why == "" && bad.Method == "" && !bad.Cyclic && !bad.Ambiguous:
			return &Mismatch{Got: m.Type, Want: other.Type, Method: m.Name}
		default:
			return bad
		}
	}
	return nil
}

// unifyRests gives the rest of each of two object types the methods that only the other has.
func (w *World) unifyRests(rest1, rest2 *Type, only1, only2 Members) *Mismatch {
	canGrow := func(rest *Type) bool {
		return rest1 != rest2 && (isFlexible(rest) || w.patternScope > 0 && rest.Kind == Named)
	}
	self := rest1
	if rest2.self > rest1.self {
		self = rest2
	}
	mark := self.self
	switch {
	case mark != NotSelf && (rest1.Kind != Var || rest2.Kind != Var):
		return &Mismatch{Why: "Self type cannot be unified with a closed object type"}
	case mark == ClassSelf && min(rest1.Level, rest2.Level) < self.Level:
		return &Mismatch{Why: selfEscapes}
	case only1 != nil && !canGrow(rest2):
		return &Mismatch{Why: "The second object type has no method " + Quote(only1[0].Name)}
	case only2 != nil && !canGrow(rest1):
		return &Mismatch{Why: "The first object type has no method " + Quote(only2[0].Name)}
	}

	// The new nodes are made at the highest level, and come down to that of the rest that they extend.
	level := w.Level
	w.Level = Generic - 1
	var pairs [][2]*Type
	switch {
	case only1 == nil && only2 == nil:
		pairs = [][2]*Type{{rest1, rest2}}
	case only1 == nil:
		pairs = [][2]*Type{{rest1, w.Object(only2, rest2)}}
	case only2 == nil:
		pairs = [][2]*Type{{w.Object(only1, rest1), rest2}}
	default:
		common := w.Var()
		pairs = [][2]*Type{{rest1, w.Object(only2, common)}, {w.Object(only1, common), rest2}}
	}
	w.Level = level
	bad := w.unifyPairs(pairs)
	if mark != NotSelf {
		w.MarkSelf(self, mark)
	}
	return bad
}

const selfEscapes = "Self type cannot escape its class"

// disjointObjects reports whether no instances of two Object nodes can be equal.
func (w *World) disjointObjects(t1, t2 *Type) bool {
	lacks := func(a, b *Type) bool {
		methods, _ := w.Methods(a)
		others, rest := w.Methods(b)
		return slices.ContainsFunc(methods, func(m Member) bool {
			other := others.Find(m.Name)
			if other == nil {
				return rest.Kind == Nil && rest.Sym == nil
			}
			x, y := m.Type.Repr(), other.Type.Repr()
			switch {
			case x.Kind != Poly || y.Kind != Poly:
				return false
			case len(x.Args) == 1 && len(y.Args) == 1:
				return w.disjoint(x.Args[0], y.Args[0])
			}
			return w.facesUniversal(x.Args[0], y.Args[0])
		})
	}
	return w.eitherLacks(t1, t2, lacks)
}
