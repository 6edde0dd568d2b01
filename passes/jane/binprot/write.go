package binprot

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/structural"
)

// localSuffix ends the names of the functions that Jane Street's compiler lets take values on the stack.
const localSuffix = "__local"

func sizer(suffix string) *derive.Function {
	return &derive.Function{
		Name:      derive.Around("bin_size_", suffix),
		Args:      []string{"v"},
		Inputs:    1,
		Signature: signature("Size", "sizer"),
		Code:      size,
		Functors:  true,
		GADTs:     true, // tagSize refuses them
	}
}

func writer(suffix string) *derive.Function {
	return &derive.Function{
		Name:      derive.Around("bin_write_", suffix),
		Args:      []string{"buf", "~pos", "v"},
		Inputs:    1,
		Signature: signature("Write", "writer"),
		Code:      write,
		Functors:  true,
		GADTs:     true,
	}
}

func defineWriters(g *derive.Generator, localize bool) {
	if g.InSignature {
		for _, d := range g.Request.Decls {
			declareWriters(g, d, localize)
		}
		return
	}
	defineWithLocal(g, sizer(""), localize)
	defineWithLocal(g, writer(""), localize)
	defineRecords(g, writerName, writerRecord)
}

// defineWithLocal defines fn for each type. OCaml has no local values, so the function that
// localize asks for is the same one. The plain one is then named again, to come last as in ppx_bin_prot.
func defineWithLocal(g *derive.Generator, fn *derive.Function, localize bool) {
	g.Function = fn
	var values, aliases, again []derive.Value
	for _, d := range g.Request.Decls {
		params, _ := g.BindParams(d)
		values = append(values, definition(g, d, params, g.ReadDecl(d)))
		if localize {
			name, function := fn.Name(d.Name.Text), valueOf(g, fn.Name)
			aliases = append(aliases, derive.Value{Name: name + localSuffix, Decl: d, Body: function})
			again = append(again, derive.Value{Name: name, Decl: d, Body: function})
		}
	}
	g.Emit(g.IsRecursive(), values...)
	g.Emit(false, append(aliases, again...)...)
	if values[0].Type == nil {
		g.MarkUsed()
	}
}

// leaf returns the code that sizes or writes a value of a shape that is no composite.
func leaf(g *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	switch {
	case isAbstract(s):
		return g.Expr("raise (Bin_prot.Common.Empty_type $1)", typeName(g))
	case isUniversal(g, s):
		return g.Expr("raise (Bin_prot.Common.Poly_rec_write $1)", typeName(g))
	}
	return g.Call(s, args)
}

func size(g *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	if s.Kind != derive.Composite {
		return leaf(g, s, args)
	}
	tag := tagSize(g, s)
	tagOnly := ast.NewInt(g.Loc.Ghost(), tag)
	return casesWithParts(g, s, args[0], tagOnly, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		var sizes []ast.Expr
		if tag > 0 && a.Form != derive.Inherit {
			sizes = append(sizes, tagOnly)
		}
		// OCaml evaluates the right operand first, so this sum takes the parts in order.
		for i, part := range slices.Backward(parts) {
			sizes = append(sizes, g.Apply(a.Parts[i], part))
		}
		return g.Chain(sizes, "0", func(first, rest ast.Expr) ast.Expr {
			return g.App(g.Constant("( + )"), first, rest)
		})
	})
}

func write(g *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	if s.Kind != derive.Composite {
		return leaf(g, s, args)
	}
	buf, start, x := args[0], args[1], args[2]
	writeTag := func(tag ast.Expr) ast.Expr {
		return g.Expr("$1 $2 ~pos:$3 $4", tagFunction(g, "Write", tagSize(g, s)), buf, start, tag)
	}
	pattern, next := g.Variable("pos") // each step hides the position of the one before
	writeParts := func(a *derive.Alternative, pos ast.Expr, parts []ast.Expr) ast.Expr {
		steps := make([]ast.Expr, len(parts))
		for i, part := range parts {
			steps[i], pos = g.Apply(a.Parts[i], buf, pos, part), next
		}
		return g.Chain(steps, "assert false", func(first, rest ast.Expr) ast.Expr { return g.Let(pattern, first, rest) })
	}
	if isVariant(s) { // one call writes any of the tags
		tag := writeTag(g.Rank(s, x))
		if structural.IsEnumeration(s) {
			return tag
		}
		return g.Let(pattern, tag, casesWithParts(g, s, x, next, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
			return writeParts(a, next, parts)
		}))
	}
	return g.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		if a.Form != derive.Tag {
			return writeParts(a, start, parts)
		}
		tag := writeTag(ast.NewInt(g.Loc.Ghost(), derive.TagHash(a.Name)))
		if len(parts) == 0 {
			return tag
		}
		return g.Let(pattern, tag, writeParts(a, next, parts))
	})
}

// isVariant reports whether s is an ordinary variant that has constructors.
func isVariant(s *derive.Shape) bool {
	d, isDecl := s.Node.(*ast.TypeDecl)
	return isDecl && d.Kind == ast.VariantKind && len(d.Constructors) > 0
}

// casesWithParts is like [derive.Generator.Cases], but all the constant constructors of an
// ordinary variant share one case, whose code is constant.
func casesWithParts(
	g *derive.Generator, s *derive.Shape, x, constant ast.Expr, body func(*derive.Alternative, []ast.Expr) ast.Expr,
) ast.Expr {
	if !isVariant(s) {
		return g.Cases(s, x, body)
	}
	var cases []*ast.Case
	for _, a := range s.Alternatives {
		if len(a.Parts) > 0 {
			pattern, parts := g.Destruct(a, "x")
			cases = append(cases, &ast.Case{Pattern: pattern, Body: body(a, parts)})
		}
	}
	if len(cases) == 0 {
		return constant
	}
	if len(cases) < len(s.Alternatives) {
		cases = append(cases, g.Case("_ -> $1", constant))
	}
	return g.Match(x, cases)
}
