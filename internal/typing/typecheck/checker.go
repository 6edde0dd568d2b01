// Package typecheck infers the types of a program and resolves its names.
//
// It follows OCaml's order of inference, passing the expected type down, so that
// labels and constructors resolve as they do there and errors are found at the same
// place. It stops at a unit's first error.
//
// Each checking function takes a node and the type that is wanted of it, unifies the two as early as
// it can, and returns a node of package typed. An error is a panic with a failure, which
// Program.catchFailure turns into a result. Package types has unification and levels; to read this
// one, start with expr.go, binding.go and pattern.go.
package typecheck

import (
	"fmt"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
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
	// aliasNames has the names that the current annotation gives with "as".
	aliasNames []string
	// noNewTypeVars forbids new type variables, as in a type's declaration.
	noNewTypeVars bool
	// group is the recursive group of types that is being read, if any.
	group *typeGroup
	// trusted is set among the items of the library, which are checked lazily: see deferred.go.
	trusted bool

	// weak has the types of the items that may have left weak variables, in the open modules.
	weak []*types.Type
	// notRec has the bindings without "rec" whose values are being checked.
	notRec [][]*ast.Binding
	// watching is set once some item is watched for being unused.
	watching bool
	// sawGADT is set when a pattern of the current function's parameters has a GADT.
	sawGADT bool

	annotated map[typed.Expr]bool // the expressions that are declared to be functions
	searched  int                 // how many patterns were tried for the current example
	reason    reason              // why the expected type is what it is, for messages
	tailcalls []*typed.Apply      // calls with [@tailcall], in the current function
	// self is the innermost object whose methods are being checked, or nil.
	self *classBody
	// openSelves has the types of self in the classes that are being checked.
	openSelves []*types.Type
	// refined has the variables that a let binds under the equation of a GADT.
	refined map[*types.Symbol]bool
	// roles has the names that objects bind.
	roles map[*types.Symbol]*role

	// anchor is the recursive module whose body is about to be checked.
	anchor *types.Symbol
	// provisional is set in the first two rounds over the types of recursive modules, which skip
	// the checks that need full definitions. It also silences warnings. See recmodule.go.
	provisional bool
	// approximating is set in the first of those rounds, where all types are taken as abstract.
	approximating bool
	// inFunctor is set in the body of an applicative functor, outside expressions.
	inFunctor bool
}

// A failure is the panic that ends a check.
type failure struct{ *ast.Diagnostic }

func fail(loc ast.Loc, format string, args ...any) {
	panic(failure{ast.Errorf(loc, format, args...)})
}

// catchFailure runs check, and returns the error that ends it. The world is then as it was.
func (p *Program) catchFailure(check func()) (err error) {
	w := p.World
	level, equations := w.Level, w.Equations()
	defer func() {
		w.Unlimit()
		switch r := recover().(type) {
		case nil:
			return
		case failure:
			err = r.Diagnostic
		case types.TooLarge:
			err = ast.Errorf(p.at.Location(), "The types here are cyclic or too large.\n"+
				"graft's limits are %d steps for one expression, pattern or declaration,\n"+
				"and a depth of %d.", types.MaxSteps, types.MaxDepth)
		case types.TooDeep:
			const message = "Types are nested more than %d deep in more than %d places, which is graft's limit."
			err = ast.Errorf(p.at.Location(), message, types.DeepType, types.MaxDeepChecks).
				Notef(ast.Loc{}, "Each \"and\" of a let* or a let%%bind nests the type in one more pair.")
		default:
			panic(r)
		}
		w.Level = level
		w.DropEquations(min(equations, w.Equations()))
	}()
	check()
	return nil
}

// visit makes n the place to blame if a limit is exceeded, and gives it a new allowance of steps.
func (c *checker) visit(n ast.Node) {
	c.at = n
	c.w.Refuel()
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

func quote(code string) string { return types.Quote(code) }

func (c *checker) show(t *types.Type) string { return quote(c.w.Printer(t).Type(t)) }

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
