package deriving

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// A relation holds the templates in which equal and compare differ.
type relation struct {
	name   string                                            // of the library's functions for lists and options
	same   string                                            // the result for equal values
	scalar string                                            // the function for scalars
	then   func(g *generator, first, rest ast.Expr) ast.Expr // is first unless that means equal

	// array relates the arrays xs and ys of the module M, given the function f for their elements.
	array string

	// unlike relates values that belong to different alternatives, or to one that has no parts.
	unlike func(g *generator, s *derive.Shape, a, b ast.Expr) ast.Expr

	// ranks says that the result of unlike depends on which alternatives those are.
	ranks bool
}

func equalFunction() *function {
	r := &relation{
		name:   "equal",
		same:   "true",
		scalar: "( = )",
		then:   func(g *generator, first, rest ast.Expr) ast.Expr { return g.App(g.Constant("( && )"), first, rest) },
		array:  "M.length xs = M.length ys && M.for_all2 f xs ys",
		unlike: func(g *generator, _ *derive.Shape, a, b ast.Expr) ast.Expr { return g.App(g.Constant("( == )"), a, b) },
	}
	return newFunction("eq", function{
		name: derive.Prefixed("equal"), args: []string{"a", "b"}, inputs: 2, code: r.code,
		callee: r.callee, callsAll: true, asksModule: true,
		custom:    mapper.NewAttribute("deriving.eq.equal", mapper.Expr),
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $1 -> bool", t) },
	})
}

func compareFunction() *function {
	r := &relation{
		name:   "compare",
		same:   "0",
		scalar: "compare",
		then: func(g *generator, first, rest ast.Expr) ast.Expr {
			return g.Expr("match $1 with 0 -> $2 | order -> order", first, rest)
		},
		array: `
			let rec loop i =
				if i = M.length xs then 0
				else match f (M.get xs i) (M.get ys i) with 0 -> loop (i + 1) | order -> order
			in match compare (M.length xs) (M.length ys) with 0 -> loop 0 | order -> order`,
		unlike: compareRanks,
		ranks:  true,
	}
	return newFunction("ord", function{
		name: derive.Prefixed("compare"), args: []string{"a", "b"}, inputs: 2, code: r.code,
		callee: r.callee, callsAll: true, asksModule: true,
		custom:    mapper.NewAttribute("deriving.ord.compare", mapper.Expr),
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $1 -> int", t) },
	})
}

// compareRanks orders alternatives as they are declared.
func compareRanks(g *generator, s *derive.Shape, a, b ast.Expr) ast.Expr {
	pattern, x := g.Variable("x")
	if d, ok := s.Node.(*ast.TypeDecl); ok { // another type of the group may have the same constructors
		pattern = g.Pattern("($1 : $2)", pattern, g.AnyInstance(d))
	}
	rank := -1
	ranks := g.Cases(s, x, func(*derive.Alternative, []ast.Expr) ast.Expr {
		rank++
		return ast.NewInt(g.Loc.Ghost(), rank)
	})
	return g.Expr("let rank $1 = $2 in if $3 == $4 then 0 else compare (rank $3) (rank $4)", pattern, ranks, a, b)
}

func (r *relation) code(g *generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	a, b := args[0], args[1]
	switch s.Kind {
	case derive.Wildcard:
		return g.Constant(r.same)
	case derive.Scalar:
		if g.Decl == nil { // nothing else gives the type
			a = g.Expr("($1 : $2)", a, g.Type(s.Name))
		}
		return g.App(g.Constant(r.scalar), a, b)
	case derive.Ref:
		return g.Apply(s.Args[0], g.contents(s, a), g.contents(s, b))
	case derive.Lazy:
		patterns, forced := g.Variables("forced", 2)
		second := g.Let(patterns[1], g.contents(s, b), g.Apply(s.Args[0], forced...))
		return g.Let(patterns[0], g.contents(s, a), second)
	}
	if c := r.callee(g, s); c.function != nil {
		return g.run(c, a, b)
	}
	if s.Kind == derive.Composite {
		return r.composite(g, s, a, b)
	}
	return g.Call(s, args)
}

func (r *relation) callee(g *generator, s *derive.Shape) call {
	switch {
	case s.Kind == derive.Scalar:
		return call{function: g.Helper(r.name+"_"+s.Name, "fun (a : "+s.Name+") b -> "+r.scalar+" a b")}
	case s.Kind == derive.List:
		return g.callOn(g.Constant("List."+r.name), s.Args)
	case isOption(s):
		return g.callOn(g.Constant("Option."+r.name), s.Args)
	case s.Kind == derive.Array:
		body := strings.ReplaceAll(r.array, "M.", arrayModuleName(s)+".")
		return g.callOn(g.Helper(r.name+"_"+s.Name, "fun f xs ys -> "+body), s.Args)
	case s.Kind == derive.Named || s.Kind == derive.Variable:
		return g.namedCall(s)
	}
	return call{}
}

func (r *relation) composite(g *generator, s *derive.Shape, a, b ast.Expr) ast.Expr {
	parts := func(alt *derive.Alternative, as, bs []ast.Expr) ast.Expr {
		steps := make([]ast.Expr, len(as))
		for i, part := range alt.Parts {
			steps[i] = g.Apply(part, as[i], bs[i])
		}
		return g.Chain(steps, r.same, func(first, rest ast.Expr) ast.Expr { return r.then(g, first, rest) })
	}
	if len(s.Alternatives) < 2 {
		return g.Cases(s, a, func(_ *derive.Alternative, as []ast.Expr) ast.Expr {
			return g.Cases(s, b, func(alt *derive.Alternative, bs []ast.Expr) ast.Expr { return parts(alt, as, bs) })
		})
	}
	isConstant := func(alt *derive.Alternative) bool { return alt.Form == derive.Constructor && len(alt.Parts) == 0 }
	if !slices.ContainsFunc(s.Alternatives, func(alt *derive.Alternative) bool { return !isConstant(alt) }) {
		return g.App(g.Constant(r.scalar), a, b) // they are numbered as they are declared
	}
	var cases []*ast.Case
	for _, alt := range s.Alternatives {
		if isConstant(alt) {
			continue
		}
		left, as := g.Destruct(alt, "a")
		right, bs := g.Destruct(alt, "b")
		cases = append(cases, &ast.Case{Pattern: g.TuplePattern(left, right), Body: parts(alt, as, bs)})
	}
	alike := func(otherwise ast.Expr) ast.Expr {
		rest := &ast.Case{Pattern: &ast.AnyPattern{Meta: g.Meta()}, Body: otherwise}
		return g.Match(ast.NewTuple(g.Loc.Ghost(), a, b), append(cases, rest))
	}
	if r.ranks && slices.ContainsFunc(s.Alternatives[1:], inherits) {
		// An inherited type may repeat an earlier tag, which keeps its first rank. So two
		// values may match one case although their ranks differ.
		return r.then(g, r.unlike(g, s, a, b), alike(g.Constant(r.same)))
	}
	return alike(r.unlike(g, s, a, b))
}

func inherits(a *derive.Alternative) bool { return a.Form == derive.Inherit }
