package typecheck

import (
	"slices"

	"github.com/graft/graft/internal/typing/typed"
)

// isExpansive reports whether evaluating e could create mutable state that its value holds.
func isExpansive(e typed.Expr) (found bool) {
	visit := func(e typed.Expr) { found = found || isExpansive(e) }
	switch e := e.(type) {
	case *typed.Function:
		return false
	case *typed.Apply:
		// A call is not made until its first argument is there, and raise never returns.
		if name := typed.Primitive(e.Fn); e.Args[0] != nil &&
			(len(e.Args) > 1 || name != "%raise" && name != "%raise_notrace" && name != "%reraise") {
			return true
		}
	case *typed.Let:
		found = isExpansiveItem(e.Item)
		visit(e.Body)
		return found
	case *typed.Match:
		found = slices.ContainsFunc(e.Cases, func(k *typed.Case) bool { return k.Exception != nil })
	case *typed.Record:
		for i, f := range e.Decl.Fields {
			found = found || f.Mutable && e.Fields[i] != nil
		}
	case *typed.Field:
		found = e.Value != nil
	case *typed.Array:
		return len(e.Elems) > 0
	case *typed.If, *typed.Sequence:
		typed.Results(e, visit)
		return found
	case *typed.While, *typed.For:
		return true
	case *typed.Untranslated:
		return e.Expansive
	case *typed.Pack:
		return isExpansiveModule(e.Module)
	}
	typed.Children(e, visit)
	return found
}

func isExpansiveItem(item typed.Item) bool {
	switch item := item.(type) {
	case *typed.Define:
		return slices.ContainsFunc(item.Bindings, func(b *typed.Binding) bool { return isExpansive(b.Value) })
	case *typed.Extend:
		return item.Same == nil
	case *typed.Module:
		return isExpansiveModule(item.Expr)
	case *typed.Include:
		return isExpansiveModule(item.Expr)
	case typed.Group:
		return slices.ContainsFunc(item, isExpansiveItem)
	}
	return true
}

func isExpansiveModule(m typed.ModuleExpr) bool {
	switch m := m.(type) {
	case *typed.Structure:
		return isExpansiveItem(m.Items)
	case *typed.Unpack:
		return isExpansive(m.Value)
	case *typed.ModuleApply:
		return true
	}
	return false
}
