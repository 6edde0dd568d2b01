package ast

import (
	"iter"
	"reflect"
)

// A walker is the state of one traversal.
type walker struct {
	enter func(Node) bool
	depth int // of the node being entered, as MaxDepth counts
}

// Inspect calls f on n and, if f returns true, inspects each child of n in the
// order of its fields, attributes last.
func Inspect(n Node, f func(Node) bool) { n.walk(&walker{enter: f}) }

// All yields each node of type N in root, a parent before its children:
//
//	for call := range ast.All[*ast.Apply](file) { … }
func All[N Node](root Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		more := true
		Inspect(root, func(n Node) bool {
			if match, ok := n.(N); ok && more {
				more = yield(match)
			}
			return more
		})
	}
}

// ReplaceChild returns a copy of parent that has replacement wherever it had old
// as a direct child. It panics if replacement cannot stand there.
func ReplaceChild[N Node](parent N, old, replacement Node) N {
	parent = Clone(parent)
	replace := func(slot reflect.Value) {
		if (slot.Kind() == reflect.Pointer || slot.Kind() == reflect.Interface) && slot.Interface() == old {
			slot.Set(reflect.ValueOf(replacement))
		}
	}
	for _, field := range reflect.ValueOf(parent).Elem().Fields() {
		replace(field)
		if field.Kind() == reflect.Slice {
			field.Set(reflect.AppendSlice(reflect.Zero(field.Type()), field))
			for i := range field.Len() {
				replace(field.Index(i))
			}
		}
	}
	return parent
}

// CheckDepth returns an error if n is deeper than [MaxDepth], and nil otherwise.
func CheckDepth(n Node) *Diagnostic {
	var err *Diagnostic
	var w walker
	w.enter = func(n Node) bool {
		if w.depth > MaxDepth && err == nil {
			err = tooDeep(n.Location())
		}
		return err == nil
	}
	n.walk(&w)
	return err
}

func tooDeep(loc Loc) *Diagnostic {
	return Errorf(loc, "The tree is more than %d levels deep here, which is graft's limit.", MaxDepth).
		Notef(Loc{}, "Each element of a list counts twice. Split the expression, or use an array.")
}
