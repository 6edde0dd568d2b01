package deriving

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// Iter, map and fold visit the values that have the type of a parameter, and pass
// over whatever holds none.

func iterFunction() *function {
	return newFunction("iter", function{
		name: derive.Prefixed("iter"), args: []string{"x"}, inputs: 1, code: iterCode,
		extraTypes: []string{"lazy_t"},
		signature:  func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> unit", t) },
	})
}

func iterCode(g *generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	switch x := args[0]; {
	case !s.Generic:
		return g.Expr("()")
	case s.Kind == derive.List:
		return g.Expr("List.iter $1 $2", g.Closure(s.Args[0]), x)
	case s.Kind == derive.Array:
		return g.Expr("$1.iter $2 $3", g.arrayModule(s), g.Closure(s.Args[0]), x)
	case s.Kind == derive.Ref || s.Kind == derive.Lazy:
		return g.Apply(s.Args[0], g.contents(s, x))
	case s.Kind == derive.Composite:
		return g.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
			var steps []ast.Expr
			for i, part := range a.Parts {
				if part.Generic {
					steps = append(steps, g.Apply(part, parts[i]))
				}
			}
			return g.Sequence(steps)
		})
	}
	return g.Call(s, args)
}

func mapFunction() *function {
	return newFunction("map", function{
		name: derive.Prefixed("map"), args: []string{"x"}, code: mapCode,
		extraTypes: []string{"ref", "lazy_t"},
		signature:  func(g *generator, t, mapped ast.Type) ast.Type { return g.Type("$1 -> $2", t, mapped) },
	})
}

func mapCode(g *generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	switch x := args[0]; {
	case !s.Generic:
		return x
	case s.IsPrivate():
		return g.FailPrivate()
	case s.Kind == derive.List:
		return g.Expr("List.rev (List.rev_map $1 $2)", g.Closure(s.Args[0]), x)
	case s.Kind == derive.Array:
		return g.Expr("$1.map $2 $3", g.arrayModule(s), g.Closure(s.Args[0]), x)
	case s.Kind == derive.Ref:
		return g.Expr("ref $1", g.Apply(s.Args[0], g.contents(s, x)))
	case s.Kind == derive.Lazy:
		return g.Expr("let x = $1 in lazy ($2 (Lazy.force x))", x, g.Closure(s.Args[0]))
	case s.Kind == derive.Composite:
		return g.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
			for i, part := range a.Parts {
				parts[i] = g.Apply(part, parts[i])
			}
			isMapped := func(i int) bool { return a.Parts[i].Generic }
			return g.InOrder(parts, isMapped, func(parts []ast.Expr) ast.Expr { return g.Construct(a, parts) })
		})
	}
	return g.Call(s, args)
}

func foldFunction() *function {
	return newFunction("fold", function{
		name: derive.Prefixed("fold"), args: []string{"acc", "x"}, inputs: 1, code: foldCode,
		extraTypes: []string{"lazy_t"},
		signature: func(g *generator, t, _ ast.Type) ast.Type {
			return g.Type("$1 -> $2 -> $1", g.NewVariable(g.Decl, "acc"), t)
		},
	})
}

func foldCode(g *generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	switch acc, x := args[0], args[1]; {
	case !s.Generic:
		return acc
	case s.Kind == derive.List:
		return g.Expr("List.fold_left $1 $2 $3", g.Closure(s.Args[0]), acc, x)
	case s.Kind == derive.Array:
		return g.Expr("$1.fold_left $2 $3 $4", g.arrayModule(s), g.Closure(s.Args[0]), acc, x)
	case s.Kind == derive.Ref || s.Kind == derive.Lazy:
		return g.Apply(s.Args[0], acc, g.contents(s, x))
	case s.Kind == derive.Composite:
		return g.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
			pattern, next := g.Variable("acc")
			var e ast.Expr
			for i := len(parts) - 1; i >= 0; i-- {
				if part := a.Parts[i]; part.Generic && e == nil {
					e = g.Apply(part, next, parts[i])
				} else if part.Generic {
					e = g.Expr("let $1 = $2 in $3", pattern, g.Apply(part, next, parts[i]), e)
				}
			}
			if e == nil {
				return acc
			}
			return g.Expr("let $1 = $2 in $3", pattern, acc, e)
		})
	}
	return g.Call(s, args)
}
