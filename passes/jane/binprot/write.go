package binprot

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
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
	return g.Cases(s, args[0], func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		var sizes []ast.Expr
		if tag > 0 && a.Form != derive.Inherit {
			sizes = append(sizes, ast.NewInt(g.Loc.Ghost(), tag))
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
	buf, start := args[0], args[1]
	tag, index := tagSize(g, s), -1
	return g.Cases(s, args[2], func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		index++
		pattern, next := g.Variable("pos")
		pos := start
		var steps []ast.Expr
		if tag > 0 && a.Form != derive.Inherit {
			steps = append(steps, g.Expr("$1 $2 ~pos:$3 $4", tagFunction(g, "Write", tag), buf, pos, tagOf(a, index)))
			pos = next
		}
		for i, part := range parts {
			steps = append(steps, g.Apply(a.Parts[i], buf, pos, part))
			pos = next
		}
		return g.Chain(steps, "assert false", func(first, rest ast.Expr) ast.Expr {
			return g.Let(pattern, first, rest)
		})
	})
}

// tagOf returns the number that stands for a, which is the alternative at index.
func tagOf(a *derive.Alternative, index int) int {
	if a.Form == derive.Tag {
		return derive.TagHash(a.Name)
	}
	return index
}
