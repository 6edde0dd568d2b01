package deriving

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// A relation holds the templates in which equal and compare differ.
type relation struct {
	same   string // the result for equal values
	scalar string // relates $1, of the type $2, and $3
	then   string // is $1 unless that means equal, and else $2

	// list and array relate $1 and $2, given the code $5 that relates their elements $3 and $4.
	list, array string

	// unlike relates values that belong to different alternatives.
	unlike func(g *generator, s *shape, a, b ast.Expr) ast.Expr
}

func equalFunction() *function {
	r := &relation{
		same:   "true",
		scalar: "($1 : $2) = $3",
		then:   "$1 && $2",
		list: `
			let rec loop xs ys =
				match xs, ys with
				| [], [] -> true
				| $3 :: xs, $4 :: ys -> $5 && loop xs ys
				| _ -> false
			in loop $1 $2`,
		array: `
			let xs = $1 and ys = $2 in
			let rec loop i =
				i = Array.length xs || (let $3 = Array.get xs i and $4 = Array.get ys i in $5) && loop (i + 1)
			in Array.length xs = Array.length ys && loop 0`,
		unlike: func(g *generator, _ *shape, _, _ ast.Expr) ast.Expr { return g.Expr("false") },
	}
	return newFunction("eq", function{
		affix: affix{prefix: "equal"}, args: []string{"a", "b"}, code: r.code,
		custom:    mapper.NewAttribute("deriving.eq.equal", mapper.Expr),
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $1 -> bool", t) },
	})
}

func compareFunction() *function {
	r := &relation{
		same:   "0",
		scalar: "compare ($1 : $2) $3",
		then:   "match $1 with 0 -> $2 | order -> order",
		list: `
			let rec loop xs ys =
				match xs, ys with
				| [], [] -> 0
				| [], _ -> -1
				| _, [] -> 1
				| $3 :: xs, $4 :: ys -> (match $5 with 0 -> loop xs ys | order -> order)
			in loop $1 $2`,
		array: `
			let xs = $1 and ys = $2 in
			let rec loop i =
				if i = Array.length xs then 0
				else
					let $3 = Array.get xs i and $4 = Array.get ys i in
					match $5 with 0 -> loop (i + 1) | order -> order
			in match compare (Array.length xs) (Array.length ys) with 0 -> loop 0 | order -> order`,
		unlike: compareRanks,
	}
	return newFunction("ord", function{
		affix: affix{prefix: "compare"}, args: []string{"a", "b"}, code: r.code,
		custom:    mapper.NewAttribute("deriving.ord.compare", mapper.Expr),
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $1 -> int", t) },
	})
}

// compareRanks orders alternatives as they are declared.
func compareRanks(g *generator, s *shape, a, b ast.Expr) ast.Expr {
	pattern, x := g.variable("x")
	if d, ok := s.node.(*ast.TypeDecl); ok { // another type of the group may have the same constructors
		pattern = g.Pattern("($1 : $2)", pattern, g.anyInstance(d))
	}
	rank := -1
	ranks := g.cases(s, x, func(*alternative, []ast.Expr) ast.Expr {
		rank++
		return ast.NewInt(g.Loc.Ghost(), rank)
	})
	return g.Expr("let rank $1 = $2 in compare (rank $3) (rank $4)", pattern, ranks, a, b)
}

func (r *relation) code(g *generator, s *shape, args []ast.Expr) ast.Expr {
	a, b := args[0], args[1]
	switch s.kind {
	case anyKind:
		return g.Expr(r.same)
	case scalarKind:
		return g.Expr(r.scalar, a, g.Type(s.name), b)
	case refKind, lazyKind:
		patterns, xs := g.variables("x", 2)
		return g.Expr("let $1 = $2 and $3 = $4 in $5", patterns[0], g.contents(s, a), patterns[1], g.contents(s, b), g.apply(s.args[0], xs...))
	case listKind, arrayKind:
		template := r.list
		if s.kind == arrayKind {
			template = r.array
		}
		patterns, xs := g.variables("x", 2)
		return g.Expr(template, a, b, patterns[0], patterns[1], g.apply(s.args[0], xs...))
	case compositeKind:
		return r.composite(g, s, a, b)
	}
	return g.call(s, args)
}

func (r *relation) composite(g *generator, s *shape, a, b ast.Expr) ast.Expr {
	parts := func(alt *alternative, as, bs []ast.Expr) ast.Expr {
		steps := make([]ast.Expr, len(as))
		for i, part := range alt.parts {
			steps[i] = g.apply(part, as[i], bs[i])
		}
		return g.chain(r.then, r.same, steps)
	}
	if len(s.alternatives) < 2 {
		return g.cases(s, a, func(_ *alternative, as []ast.Expr) ast.Expr {
			return g.cases(s, b, func(alt *alternative, bs []ast.Expr) ast.Expr { return parts(alt, as, bs) })
		})
	}
	var cases []*ast.Case
	for _, alt := range s.alternatives {
		left, as := g.destruct(alt, "a")
		right, bs := g.destruct(alt, "b")
		cases = append(cases, g.Case("$1, $2 -> $3", left, right, parts(alt, as, bs)))
	}
	return g.match(ast.NewTuple(g.Loc.Ghost(), a, b), append(cases, g.Case("_ -> $1", r.unlike(g, s, a, b))))
}
