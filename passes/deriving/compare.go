package deriving

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// A relation holds the templates in which equal and compare differ.
type relation struct {
	same   string                                            // the result for equal values
	scalar string                                            // the function for scalars
	then   func(g *generator, first, rest ast.Expr) ast.Expr // is first unless that means equal

	// These relate $2 and $3, given the function $1 for their elements. The module of an array is $4.
	list, option, array string

	// unlike relates values that belong to different alternatives.
	unlike func(g *generator, s *derive.Shape, a, b ast.Expr) ast.Expr

	// ranks says that the result of unlike depends on which alternatives those are.
	ranks bool
}

func equalFunction() *function {
	r := &relation{
		same:   "true",
		scalar: "( = )",
		then:   func(g *generator, first, rest ast.Expr) ast.Expr { return g.App(g.Constant("( && )"), first, rest) },
		list:   "List.equal $1 $2 $3",
		option: "Option.equal $1 $2 $3",
		array:  "$4.length $2 = $4.length $3 && $4.for_all2 $1 $2 $3",
		unlike: func(g *generator, _ *derive.Shape, _, _ ast.Expr) ast.Expr { return g.Constant("false") },
	}
	return newFunction("eq", function{
		name: derive.Prefixed("equal"), args: []string{"a", "b"}, inputs: 2, code: r.code,
		callsAll: true, asksModule: true,
		custom:    mapper.NewAttribute("deriving.eq.equal", mapper.Expr),
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $1 -> bool", t) },
	})
}

func compareFunction() *function {
	r := &relation{
		same:   "0",
		scalar: "compare",
		then: func(g *generator, first, rest ast.Expr) ast.Expr {
			return g.Expr("match $1 with 0 -> $2 | order -> order", first, rest)
		},
		list:   "List.compare $1 $2 $3",
		option: "Option.compare $1 $2 $3",
		array: `
			let xs = $2 and ys = $3 in
			let rec loop i =
				if i = $4.length xs then 0
				else match $1 ($4.get xs i) ($4.get ys i) with 0 -> loop (i + 1) | order -> order
			in match compare ($4.length xs) ($4.length ys) with 0 -> loop 0 | order -> order`,
		unlike: compareRanks,
		ranks:  true,
	}
	return newFunction("ord", function{
		name: derive.Prefixed("compare"), args: []string{"a", "b"}, inputs: 2, code: r.code,
		callsAll: true, asksModule: true,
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
	return g.Expr("let rank $1 = $2 in compare (rank $3) (rank $4)", pattern, ranks, a, b)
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
	case derive.List:
		return g.Expr(r.list, g.Closure(s.Args[0]), a, b)
	case derive.Array:
		return g.Expr(r.array, g.Closure(s.Args[0]), a, b, g.arrayModule(s))
	case derive.Composite:
		if s.Name == "option" {
			return g.Expr(r.option, g.Closure(s.Args[0]), a, b)
		}
		return r.composite(g, s, a, b)
	}
	return g.Call(s, args)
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
	var cases []*ast.Case
	for _, alt := range s.Alternatives {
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
