// Package typecheck infers the types of a program and resolves its names.
//
// It follows OCaml's order of inference, passing the expected type down, so that
// labels and constructors resolve as they do there and errors are found at the same
// place. It stops at a unit's first error.
package typecheck

import (
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/typed"
	"github.com/graft/graft/internal/compiler/types"
	"github.com/graft/graft/internal/compiler/warning"
)

// A checker checks one unit, or the phrases of a REPL.
type checker struct {
	*Program
	w   *types.World
	env env

	warnings warning.Settings
	delayed  []func() // checks that wait for the end of the unit

	// typeVars has the named type variables of the current item, which have varLevel.
	typeVars map[string]*types.Type
	varLevel int32
	// sealed forbids new type variables, as in a type's declaration.
	sealed bool

	reason    reason
	tailcalls []*typed.Apply // calls with [@tailcall], in the current function
	// anchor is the recursive module whose body is about to be checked.
	anchor *types.Symbol
	// outlining is set while recursive modules are known only in outline.
	outlining bool
	// sketching is set while their outlines are being made: types are only names.
	sketching bool
	// inFunctor is set in the body of an applicative functor, outside expressions.
	inFunctor bool
}

// A failure is the panic that ends a check.
type failure struct{ *ast.Diagnostic }

func fail(loc ast.Loc, format string, args ...any) {
	panic(failure{ast.Errorf(loc, format, args...)})
}

// catch turns a failure into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.Diagnostic
	default:
		panic(r)
	}
}

// NotCovered returns the error for valid OCaml that the embedded compiler lacks.
func NotCovered(loc ast.Loc, feature string) *ast.Diagnostic {
	return ast.Errorf(loc, "graft's own compiler does not cover %s.", feature).
		Notef(ast.Loc{}, "Hint: -backend ocamlopt compiles with an installed OCaml.")
}

func notCovered(loc ast.Loc, feature string) { panic(failure{NotCovered(loc, feature)}) }

// uninterpreted rejects an extension that no pass expanded.
func uninterpreted(ext *ast.Extension) {
	fail(ext.Name.Loc, "Uninterpreted extension '%s'.", ext.Name.Text)
}

func unexpected(n ast.Node) string { return fmt.Sprintf("typecheck: unexpected %T", n) }

// A phrasing is how to tell that something has one type where another was expected.
type phrasing struct{ has, wanted, because string }

var (
	anExpression = phrasing{has: "This expression has type", wanted: "but an expression was expected of type"}
	aPattern     = phrasing{has: "This pattern matches values of type", wanted: "but a pattern was expected which matches values of type"}
	aType        = phrasing{has: "This type", wanted: "should be an instance of type"}
)

func (c *checker) unify(loc ast.Loc, how phrasing, got, want *types.Type) {
	if bad := c.w.Unify(got, want); bad != nil {
		c.mismatch(loc, how, got, want, bad)
	}
}

func (c *checker) mismatch(loc ast.Loc, how phrasing, got, want *types.Type, bad *types.Mismatch) {
	p := c.w.Printer(got, want)
	lines := []string{clause(how.has, p.Expanded(got)), clause(how.wanted, p.Expanded(want))}
	if short := lines[0] + " " + lines[1]; len(short) < 72 {
		lines = []string{short}
	}
	if how.because != "" {
		lines = append(lines, "because it is "+how.because)
	}
	switch inner := bad.Got.Repr() != got.Repr() && bad.Got.Repr() != want.Repr(); {
	case bad.Cyclic:
		lines = append(lines, "The type variable "+p.Type(bad.Got)+" occurs inside "+p.Type(bad.Want))
	case bad.Why != "":
		lines = append(lines, bad.Why)
	case inner:
		lines = append(lines, "Type "+p.Expanded(bad.Got)+" is not compatible with type "+p.Expanded(bad.Want))
	}
	fail(loc, "%s", strings.Join(lines, "\n"))
}

// clause puts a type after some words, on a line of its own if it is long.
func clause(words, typ string) string {
	if len(words)+len(typ) > 70 {
		return words + "\n  " + typ
	}
	return words + " " + typ
}

func (c *checker) show(t *types.Type) string { return c.w.Printer(t).Type(t) }

// newScope returns the scope of a type or module that is being defined. No
// variable that exists already can come to mention it.
func (c *checker) newScope() int32 {
	c.w.Enter()
	return c.w.Level
}

// A scope is the state to go back to when local definitions end.
type scope struct {
	env       envMark
	level     int32
	equations int
}

// enter starts a scope, at a level of its own.
func (c *checker) enter() scope {
	s := scope{c.env.mark(), c.w.Level, c.w.Equations()}
	c.w.Enter()
	return s
}

func (c *checker) leave(s scope) {
	c.env.restore(s.env)
	c.w.DropEquations(s.equations)
	c.w.Level = s.level
}

func (c *checker) symbol(kind types.SymbolKind, name ast.Name, decl types.Decl) *types.Symbol {
	s := c.w.NewSymbol(kind, name.Text, c.w.Level, decl)
	s.Loc = name.Loc
	return s
}

func (c *checker) variable(name ast.Name, t *types.Type) *types.Symbol {
	return c.symbol(types.ValueSymbol, name, &types.Value{Type: t})
}
