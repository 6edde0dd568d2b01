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
	"strings"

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
	reason    reason // why the expected type is what it is, for messages
	tailcalls []*typed.Apply // calls with [@tailcall], in the current function
	// anchor is the recursive module whose body is about to be checked.
	anchor *types.Symbol
	// provisional is set in the first two rounds over the types of recursive modules, which skip
// the checks that need full definitions. It also silences warnings. See recmodule.go.
	outlining bool
	// approximating is set in the first of those rounds, where all types are taken as abstract.
	sketching bool
	// inFunctor is set in the body of an applicative functor, outside expressions.
	inFunctor bool
}

// A failure is the panic that ends a check.
type failure struct{ *ast.Diagnostic }

func fail(loc ast.Loc, format string, args ...any) {
	panic(failure{ast.Errorf(loc, format, args...)})
}

// guarded runs check, and returns the error that ends it. The world is then as it was.
func (p *Program) guarded(check func()) (err error) {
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
			err = ast.Errorf(p.at.Location(), "The types here are cyclic or too large.\ngraft's limits are %d steps for one expression, pattern or declaration,\nand a depth of %d.", types.MaxSteps, types.MaxDepth)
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

// A phrasing has the words of a type error: has T1, wanted T2, and perhaps because.
type phrasing struct {
	has, wanted, because string
	subject              ast.Node // what has it, if that is an expression or a pattern
}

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

// mismatch fails with the message for a unification of got and want that ended in bad.
func (c *checker) mismatch(loc ast.Loc, how phrasing, got, want *types.Type, bad *types.Mismatch) {
	p := c.w.Printer(got, want)
	lines := []string{fill(how.has, p.Expanded(got), how.wanted, p.Expanded(want))}
	if how.because != "" {
		lines = append(lines, "because it is "+how.because)
	}
	switch inner := bad.Got.Repr() != got.Repr() && bad.Got.Repr() != want.Repr(); {
	case bad.Cyclic:
		lines = append(lines, "The type variable "+quote(p.Type(bad.Got))+" occurs inside "+quote(p.Type(bad.Want)))
	case bad.Ambiguous:
		lines = append(lines, "This instance of "+quote(p.Type(bad.Got))+" is ambiguous:", "it would escape the scope of its equation")
	case bad.Why != "":
		lines = append(lines, bad.Why)
	case inner:
		lines = append(lines, fill("Type", p.Expanded(bad.Got), "is not compatible with type", p.Expanded(bad.Want)))
	}
	panic(failure{withHint(ast.Errorf(loc, "%s", strings.Join(lines, "\n")), c.mismatchHint(how.subject, got, bad))})
}

// fill lays out words and types, which alternate, in lines that follow "Error: ".
func fill(parts ...string) string {
	const width = 70
	text, column := parts[0], len(parts[0])
	for i, part := range parts[1:] {
		space := " "
		column += len(part) + 1
		if column > width || i%2 == 1 && strings.HasSuffix(text, "\n  "+parts[i]) {
			space = [...]string{"\n  ", "\n"}[i%2]
			column = len(space) - 1 + len(part)
		}
		text += space + part
	}
	return text
}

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
