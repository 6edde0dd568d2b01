package deriving

// Most of what a deriver costs a build is the compiler's work on its output, and a function
// costs the compiler several times what a call does. So the code for built-in types is in
// helpers, which a file has once, and the function for a type such as int list option is
// put together from them at run time.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// A call is a function with its first arguments. The rest are those of the function being
// written. The zero call is for a type whose code has to be written out.
type call struct {
	function ast.Expr
	args     []ast.Expr
}

// run returns the code that completes c with args.
func (g *generator) run(c call, args ...ast.Expr) ast.Expr {
	return g.App(c.function, slices.Concat(c.args, args)...)
}

// closure is like [derive.Generator.Closure], but defines no function where a call will do.
func (g *generator) closure(s *derive.Shape) ast.Expr {
	if _, isCustom := g.Custom(s.Node); !isCustom && !g.asksModule(s) {
		if c := g.fn.callee(g, s); c.function != nil {
			return g.partial(c)
		}
	}
	return g.Lambda(nil, s)
}

// partial returns c as a value. For a plain partial application, ocamlopt would define a
// function at each place. Sys.opaque_identity stops it from doing so for the helper.
func (g *generator) partial(c call) ast.Expr {
	if len(c.args) == 0 {
		return c.function
	}
	first, rest := numbered(len(c.args), "a#", " "), numbered(len(g.fn.args), "x#", " ")
	helper := g.Helper("partial", "fun f "+first+" -> Sys.opaque_identity (fun "+rest+" -> f "+first+" "+rest+")")
	return g.App(helper, slices.Concat([]ast.Expr{c.function}, c.args)...)
}

// callOn returns the call of f on the functions for shapes.
func (g *generator) callOn(f ast.Expr, shapes []*derive.Shape) call {
	c := call{function: f}
	for _, s := range shapes {
		c.args = append(c.args, g.closure(s))
	}
	return c
}

// namedCall returns the call for s if it is a parameter or has a function of its own.
func (g *generator) namedCall(s *derive.Shape) call {
	if s.Path != nil {
		return g.callOn(g.ValueFor(*s.Path, g.fn.name), s.Args)
	}
	return call{function: s.Param}
}

// plainTuple returns the parts of s if it is a tuple with no labels, and else nil.
func plainTuple(s *derive.Shape) []*derive.Shape {
	if len(s.Alternatives) != 1 || s.Alternatives[0].Form != derive.Tuple {
		return nil
	}
	parts := s.Alternatives[0].Parts
	if slices.ContainsFunc(parts, func(part *derive.Shape) bool { return part.Label != "" }) {
		return nil
	}
	return parts
}

// numbered returns n copies of text, each with its index in place of #. It is for the
// templates of helpers that exist for any number of parts.
func numbered(n int, text, separator string) string {
	return strings.Join(copies(n, text), separator)
}

func copies(n int, text string) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = strings.ReplaceAll(text, "#", strconv.Itoa(i))
	}
	return list
}
