package deriving

import "github.com/graft/graft/ast"

// Iter, map and fold visit the values that have the type of a parameter, and pass
// over whatever holds none.

func iterFunction() *function {
	return newFunction("iter", function{
		affix: affix{prefix: "iter"}, args: []string{"x"}, inputs: 1, code: iterCode,
		extraTypes: []string{"lazy_t"},
		signature:  func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> unit", t) },
	})
}

func iterCode(g *generator, s *shape, args []ast.Expr) ast.Expr {
	switch x := args[0]; {
	case !s.generic:
		return g.Expr("()")
	case s.kind == listKind:
		return g.Expr("List.iter $1 $2", g.closure(s.args[0]), x)
	case s.kind == arrayKind:
		return g.Expr("$1.iter $2 $3", g.arrayModule(s), g.closure(s.args[0]), x)
	case s.kind == refKind || s.kind == lazyKind:
		return g.apply(s.args[0], g.contents(s, x))
	case s.kind == compositeKind:
		return g.cases(s, x, func(a *alternative, parts []ast.Expr) ast.Expr {
			var steps []ast.Expr
			for i, part := range a.parts {
				if part.generic {
					steps = append(steps, g.apply(part, parts[i]))
				}
			}
			return g.sequence(steps)
		})
	}
	return g.call(s, args)
}

func mapFunction() *function {
	return newFunction("map", function{
		affix: affix{prefix: "map"}, args: []string{"x"}, inputs: 1, code: mapCode, builds: true,
		extraTypes: []string{"ref", "lazy_t"},
		signature:  func(g *generator, t, mapped ast.Type) ast.Type { return g.Type("$1 -> $2", t, mapped) },
	})
}

func mapCode(g *generator, s *shape, args []ast.Expr) ast.Expr {
	switch x := args[0]; {
	case !s.generic:
		return x
	case isPrivate(s):
		return g.failPrivate()
	case s.kind == listKind:
		return g.Expr("List.rev (List.rev_map $1 $2)", g.closure(s.args[0]), x)
	case s.kind == arrayKind:
		return g.Expr("$1.map $2 $3", g.arrayModule(s), g.closure(s.args[0]), x)
	case s.kind == refKind:
		return g.Expr("ref $1", g.apply(s.args[0], g.contents(s, x)))
	case s.kind == lazyKind:
		return g.Expr("let x = $1 in lazy ($2 (Lazy.force x))", x, g.closure(s.args[0]))
	case s.kind == compositeKind:
		return g.cases(s, x, func(a *alternative, parts []ast.Expr) ast.Expr {
			for i, part := range a.parts {
				parts[i] = g.apply(part, parts[i])
			}
			isMapped := func(i int) bool { return a.parts[i].generic }
			return g.inOrder(parts, isMapped, func(parts []ast.Expr) ast.Expr { return g.construct(a, parts) })
		})
	}
	return g.call(s, args)
}

func foldFunction() *function {
	return newFunction("fold", function{
		affix: affix{prefix: "fold"}, args: []string{"acc", "x"}, inputs: 1, code: foldCode,
		extraTypes: []string{"lazy_t"},
		signature: func(g *generator, t, _ ast.Type) ast.Type {
			return g.Type("$1 -> $2 -> $1", g.newTypeVar(g.decl, "acc"), t)
		},
	})
}

func foldCode(g *generator, s *shape, args []ast.Expr) ast.Expr {
	switch acc, x := args[0], args[1]; {
	case !s.generic:
		return acc
	case s.kind == listKind:
		return g.Expr("List.fold_left $1 $2 $3", g.closure(s.args[0]), acc, x)
	case s.kind == arrayKind:
		return g.Expr("$1.fold_left $2 $3 $4", g.arrayModule(s), g.closure(s.args[0]), acc, x)
	case s.kind == refKind || s.kind == lazyKind:
		return g.apply(s.args[0], acc, g.contents(s, x))
	case s.kind == compositeKind:
		return g.cases(s, x, func(a *alternative, parts []ast.Expr) ast.Expr {
			pattern, next := g.variable("acc")
			var e ast.Expr
			for i := len(parts) - 1; i >= 0; i-- {
				if part := a.parts[i]; part.generic && e == nil {
					e = g.apply(part, next, parts[i])
				} else if part.generic {
					e = g.Expr("let $1 = $2 in $3", pattern, g.apply(part, next, parts[i]), e)
				}
			}
			if e == nil {
				return acc
			}
			return g.Expr("let $1 = $2 in $3", pattern, acc, e)
		})
	}
	return g.call(s, args)
}
