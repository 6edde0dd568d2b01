package rewrite

import (
	"slices"

	"github.com/graft/graft/ast"
)

// strands reports whether result, which is to replace n, uses a variable whose binder
// it has dropped, as (fun x -> f x x) would if it became (f x).
func (m match) strands(n, result ast.Node) bool {
	if _, isExpr := n.(ast.Expr); !isExpr {
		return false
	}
	kept := m.binders(result)
	return slices.ContainsFunc(m.binders(n), func(name string) bool {
		return !slices.Contains(kept, name) && isFree(name, result) && !isFree(name, n)
	})
}

// binders returns the variables that n binds outside the code that the holes stand for.
func (m match) binders(n ast.Node) (names []string) {
	inHole := map[ast.Node]bool{}
	for _, target := range m.targets {
		var values []any
		switch target := target.(type) {
		case *[]any:
			values = *target
		case *any:
			values = []any{*target}
		}
		for _, v := range values {
			switch v.(type) {
			case ast.Expr, *ast.Arg, *ast.Case:
				inHole[v.(ast.Node)] = true
			}
		}
	}
	ast.Inspect(n, func(part ast.Node) bool {
		if name := variable(part); name != "" {
			names = append(names, name)
		}
		return !inHole[part]
	})
	return names
}

// variable returns the name that n itself binds, if it is such a pattern.
func variable(n ast.Node) string {
	switch p := n.(type) {
	case *ast.VarPattern:
		return p.Name.Text
	case *ast.AliasPattern:
		return p.Name.Text
	}
	return ""
}

// isFree reports whether root uses the variable without binding it.
func isFree(name string, root ast.Node) (found bool) {
	hidden := map[ast.Node]bool{} // the parts ahead that are under a binder of the name
	bind := func(p ast.Pattern, scope ...ast.Node) {
		if p == nil {
			return
		}
		for part := range ast.All[ast.Pattern](p) {
			for i := 0; i < len(scope) && variable(part) == name; i++ {
				hidden[scope[i]] = true
			}
		}
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if found || hidden[n] {
			delete(hidden, n)
			return false
		}
		switch n := n.(type) {
		case *ast.Ident:
			found = n.Path.Is(name)
		case *ast.Case:
			bind(n.Pattern, n.Guard, n.Body)
		case *ast.For:
			bind(n.Var, n.Body)
		case *ast.Function:
			for _, p := range n.Params {
				bind(p.Pattern, n.Body, n.Cases)
			}
		case *ast.LetOp:
			for _, b := range append([]*ast.OpBinding{n.Let}, n.Ands...) {
				bind(b.Pattern, n.Body)
			}
		case *ast.Let:
			scope := []ast.Node{n.Body}
			for i := 0; i < len(n.Bindings) && n.Rec; i++ {
				scope = append(scope, n.Bindings[i])
			}
			for _, b := range n.Bindings {
				bind(b.Pattern, scope...)
			}
		}
		return true
	})
	return found
}
