package mapper

import (
	"fmt"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/quote"
)

// Expr builds an expression from a template: OCaml source with holes, which is
// parsed once and filled as a tree. Its nodes get the ghost copy of c.Loc.
//
// The hole $1 takes the first argument, which may be:
//
//   - a node of the category that stands there;
//   - a string, int, bool or float64, or a byte for a character, which becomes a literal;
//   - an [ast.Name] or an [ast.Path], wherever a name can stand: a variable,
//     constructor, field, label, type or module. Where only a name can, a string will do.
//     But $1.(e) is always an index: to open a module, write let open $1 in e.
//
// The hole $1... takes a slice of such values. It stands among arguments,
// parameters, parts of a tuple, elements of a list, an array or a sequence,
// fields, cases, bindings, items, type arguments and the parameters of an arrow;
// declarations of constructors and fields, rows, and the methods of an object type.
// A name will do for a constructor or a tag without arguments, and a type for a row that
// inherits it. It stands for alternatives of an or-pattern next to a bar, as in
// (None | $1...) and (| $1...).
// In parentheses of its own it is a tuple. $$ is a dollar in an operator.
//
// Templates are hygienic. The local variables, operators, modules, exceptions and
// type variables that a template binds are renamed, and so are an object's self and
// the instance variables that a hole could see. So they cannot capture those of the
// user's code; to share one between templates use [Context.Fresh]. The names that a
// structure defines, labels and fields stay as written, and so does an instance
// variable that is virtual, is in a class type or may override an unknown class's.
//
// The names of the standard library, such as not, ( + ), List.map, Some and string,
// mean the library's whatever the user has shadowed. But if [Context.Items] has
// defined such a name, it means that definition for the rest of the rule's call.
//
// A local open, as in Float.(abs $1), serves the template's own names and does not
// reach the holes. An open at the top level of the template does reach them, and so
// does one with only holes under it, as in let open M in $1. Write M.C rather than
// open M for a constructor whose argument is $1... or a hole in a pattern, and likewise
// for a class, a type to extend and an exception to rebind: those keep the open in force.
//
// A template that does not parse, or does not fit its arguments, is a bug in the
// pass: Expr panics, and the pass reports that as an error.
func (c *Context) Expr(template string, args ...any) ast.Expr {
	return c.fill(quote.Expr, template, args).(ast.Expr)
}

// Pattern is like [Context.Expr], for a pattern. The variables that it binds keep
// their names.
func (c *Context) Pattern(template string, args ...any) ast.Pattern {
	return c.fill(quote.Pattern, template, args).(ast.Pattern)
}

// Type is like [Context.Expr], for a type.
func (c *Context) Type(template string, args ...any) ast.Type {
	return c.fill(quote.Type, template, args).(ast.Type)
}

// Items is like [Context.Expr], for items of a structure.
func (c *Context) Items(template string, args ...any) []ast.Item {
	return c.fill(quote.Items, template, args).(*ast.File).Items
}

// SigItems is like [Context.Expr], for items of a signature.
func (c *Context) SigItems(template string, args ...any) []ast.SigItem {
	return c.fill(quote.SigItems, template, args).(*ast.File).SigItems
}

// ModuleExpr is like [Context.Expr], for a module.
func (c *Context) ModuleExpr(template string, args ...any) ast.ModuleExpr {
	return c.fill(quote.ModuleExpr, template, args).(ast.ModuleExpr)
}

// ModuleType is like [Context.Expr], for a module type.
func (c *Context) ModuleType(template string, args ...any) ast.ModuleType {
	return c.fill(quote.ModuleType, template, args).(ast.ModuleType)
}

// Case is like [Context.Expr], for one case of a match: "Some x -> f x".
func (c *Context) Case(template string, args ...any) *ast.Case {
	return c.fill(quote.Case, template, args).(*ast.Case)
}

// Binding is like [Context.Expr], for what follows let: "f x = x". The names
// that it defines stay as written.
func (c *Context) Binding(template string, args ...any) *ast.Binding {
	return c.fill(quote.Binding, template, args).(*ast.Binding)
}

// ConstructorDecl is like [Context.Expr], for the declaration of one constructor: "$1 of int".
func (c *Context) ConstructorDecl(template string, args ...any) *ast.ConstructorDecl {
	return c.fill(quote.ConstructorDecl, template, args).(*ast.ConstructorDecl)
}

// FieldDecl is like [Context.Expr], for the declaration of one field: "mutable $1 : int".
func (c *Context) FieldDecl(template string, args ...any) *ast.FieldDecl {
	return c.fill(quote.FieldDecl, template, args).(*ast.FieldDecl)
}

// Row is like [Context.Expr], for one row of a polymorphic variant: "`$1 of int".
func (c *Context) Row(template string, args ...any) ast.Row {
	return c.fill(quote.Row, template, args).(ast.Row)
}

// Verbatim returns a context whose templates are not hygienic: each name stays as
// written. That suits a codemod, whose result people will read and keep.
func (c *Context) Verbatim() *Context {
	verbatim := *c
	verbatim.verbatim = true
	return &verbatim
}

func (c *Context) fill(kind quote.Kind, template string, args []any) ast.Node {
	return c.supply().filler.Fill(mustParse(kind, template, len(args)), c.Loc.Ghost(), !c.verbatim, args)
}

func mustParse(kind quote.Kind, template string, args int) *quote.Template {
	t, err := quote.Parse(kind, template)
	if err == nil {
		err = t.CheckCount(args)
	}
	if err != nil {
		panic(fmt.Sprintf("template %q: %v", template, err))
	}
	return t
}

// Match reports whether n has the form of the template, which is written as for
// [Context.Expr] and read in n's category. If so, it stores what each hole stood
// for through the matching pointer:
//
//	var x ast.Expr
//	if mapper.Match(e, "not (not $1)", &x) { … }
//
// A hole matches only what its pointer can hold: a *string wants a string literal
// or a name, an *[ast.Name] a plain name, a **[ast.Tuple] a tuple, and so on; a nil
// pointer takes anything. $1... needs a pointer to a slice. A hole that occurs
// twice must stand for the same tree. Where a list has several $N..., each takes as
// few elements as it can, from the left.
//
// A template also matches what hygiene makes of it: not matches Stdlib.not, and a
// variable that it binds matches that variable renamed.
//
// Matching is syntactic: it cannot know that not was redefined. It ignores
// locations, and the attributes of n itself but not of its parts.
func Match(n ast.Node, template string, targets ...any) bool {
	return mustParse(quote.KindOf(n), template, len(targets)).Match(n, targets)
}
