package rewrite

// How often a piece runs, each time that the matched code does, is estimated as a
// range: once, at most once under a condition, and many times in a loop or a
// function. A replacement may raise neither end of the range of a piece that may
// have an effect.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
)

// runs is a range for how often some code runs.
type runs struct{ least, most float64 }

var (
	once  = runs{1, 1}
	maybe = runs{0, 1}
	often = runs{0, 1000} // a number, so that twice in a loop is more than once in a loop
)

func (r runs) times(other runs) runs { return runs{r.least * other.least, r.most * other.most} }
func (r runs) plus(other runs) runs  { return runs{r.least + other.least, r.most + other.most} }

// repeatsEffect returns an obstacle if a trial may run an effect more often than the matched code.
func (m *match) repeatsEffect(trial ast.Node) *obstacle {
	before, after := m.newCounter(), m.newCounter()
	before.count(m.node, once)
	after.count(trial, once)
	env := m.file.places(m.original)[0]
	for piece, now := range after.runs {
		was := before.runs[piece]
		if (now.least > was.least || now.most > was.most) && !m.file.isPure(piece, env) {
			return &obstacle{reason: "code that may have an effect would run more often than before"}
		}
	}
	return nil
}

// A counter adds up how often each piece runs.
type counter struct {
	pieces map[ast.Expr]ast.Expr
	runs   map[ast.Expr]runs
}

func (m *match) newCounter() *counter { return &counter{m.pieces, map[ast.Expr]runs{}} }

// count adds the pieces in root, which runs r times and may be a nil interface.
func (c *counter) count(root ast.Node, r runs) {
	if root != nil {
		ast.Inspect(root, func(n ast.Node) bool { return !c.special(n, r) })
	}
}

// special counts n if its children do not simply run once each, and reports whether it did.
func (c *counter) special(n ast.Node, r runs) bool {
	if e, ok := n.(ast.Expr); ok && c.pieces[e] != nil {
		c.runs[c.pieces[e]] = c.runs[c.pieces[e]].plus(r)
		return true
	}
	switch n := n.(type) {
	case *ast.Attribute:
	case *ast.If, *ast.Match, *ast.Let, *ast.Sequence:
		c.continued(n, r, once)
	case *ast.Try:
		c.count(n.Body, r)
		c.cases(n.Cases, r.times(maybe))
	case *ast.While:
		c.count(n.Cond, r.times(once.plus(often)))
		c.count(n.Body, r.times(often))
	case *ast.For:
		c.count(n.From, r)
		c.count(n.To, r)
		c.count(n.Body, r.times(often))
	case *ast.Lazy:
		c.count(n.Value, r.times(maybe))
	case *ast.Function:
		c.function(n, r.times(often))
	case *ast.LetOp:
		for _, b := range append([]*ast.OpBinding{n.Let}, n.Ands...) {
			c.count(b.Value, r)
		}
		c.count(n.Body, r.times(often))
	case *ast.MethodField:
		c.count(n.Value, r.times(often))
	case *ast.FunctorModule:
		c.count(n.Body, r.times(often))
	case *ast.Apply:
		c.apply(n, r)
	case *ast.ExtensionExpr:
		return c.extension(n, r)
	default:
		return false
	}
	return true
}

// continued counts an expression that has a first part and then goes on. The rest
// runs the given number of times for each run of the first part.
func (c *counter) continued(n ast.Node, r, rest runs) {
	rest = r.times(rest)
	switch n := n.(type) {
	case *ast.If:
		c.count(n.Cond, r)
		c.branches([]ast.Expr{n.Then, n.Else}, rest)
	case *ast.Match:
		c.count(n.Value, r)
		c.cases(n.Cases, rest)
	case *ast.Let:
		for _, b := range n.Bindings {
			c.count(b.Value, r)
		}
		c.count(n.Body, rest)
	case *ast.Sequence:
		c.count(n.First, r)
		c.count(n.Rest, rest)
	}
}

// extension counts let%name and its like as the calls of bind that they usually
// stand for, and reports whether e is one of them.
func (c *counter) extension(e *ast.ExtensionExpr, r runs) bool {
	payload := ast.PayloadExpr(e.Ext.Payload)
	if c.pieces[payload] != nil {
		return false
	}
	switch payload := payload.(type) {
	case *ast.If, *ast.Match, *ast.Let, *ast.Sequence:
		c.continued(payload, r, often)
	case *ast.Try:
		c.count(payload.Body, r.times(often))
		c.cases(payload.Cases, r.times(often))
	default:
		return false
	}
	return true
}

// branches counts expressions of which exactly one runs. Any may be nil.
func (c *counter) branches(list []ast.Expr, r runs) {
	total, seen := map[ast.Expr]runs{}, map[ast.Expr]int{}
	for _, e := range list {
		branch := &counter{c.pieces, map[ast.Expr]runs{}}
		branch.count(e, r)
		for piece, here := range branch.runs {
			if others, ok := total[piece]; ok {
				here = runs{min(here.least, others.least), max(here.most, others.most)}
			}
			total[piece] = here
			seen[piece]++
		}
	}
	for piece, all := range total {
		if seen[piece] < len(list) {
			all.least = 0
		}
		c.runs[piece] = c.runs[piece].plus(all)
	}
}

func (c *counter) cases(cases []*ast.Case, r runs) {
	bodies := make([]ast.Expr, len(cases))
	for i, each := range cases {
		c.count(each.Guard, r.times(maybe))
		bodies[i] = each.Body
	}
	c.branches(bodies, r)
}

// function counts the body of f, which is called r times. In fun x -> fun y -> e,
// the inner function is part of the outer.
func (c *counter) function(f *ast.Function, r runs) {
	for _, p := range f.Params {
		c.count(p.Default, r.times(maybe))
	}
	if f.Cases != nil {
		c.cases(f.Cases.Cases, r)
	} else {
		c.called(f.Body, r, r)
	}
}

// called counts e, which runs r times. If it is a function, that has the number of calls.
func (c *counter) called(e ast.Expr, r, calls runs) {
	if f, ok := e.(*ast.Function); ok && c.pieces[e] == nil {
		c.function(f, calls)
	} else {
		c.count(e, r)
	}
}

func (c *counter) apply(e *ast.Apply, r runs) {
	c.called(e.Fn, r, r)
	callee := calleeOf(e)
	for i, arg := range e.Args {
		if i == 1 && slices.Contains([]string{"&&", "||", "&", "or"}, callee) {
			c.count(arg.Value, r.times(maybe))
		} else {
			c.called(arg.Value, r, r.times(callsOfArgument(callee, i)))
		}
	}
}

// callsOfArgument returns how often a function of the standard library calls an argument.
func callsOfArgument(callee string, index int) runs {
	switch module, _, _ := strings.Cut(callee, "."); {
	case callee == "|>" && index == 1, callee == "@@" && index == 0, callee == "Fun.protect":
		return once
	case module == "Option", module == "Result", module == "Either", callee == "Lazy.from_fun":
		return maybe
	}
	return often
}

// calleeOf returns the path of the function that e calls, without Stdlib, or "".
func calleeOf(e *ast.Apply) string {
	if f, ok := e.Fn.(*ast.Ident); ok {
		return strings.TrimPrefix(f.Path.String(), "Stdlib.")
	}
	return ""
}

// pureFunctions are some of the standard library's that change nothing and raise nothing.
const pureFunctions = ` + - * ~- ~+ +. -. *. /. ~-. ** land lor lxor lnot lsl lsr asr succ pred abs min max
	= <> < > <= >= == != compare && || not ^ @ ! fst snd float float_of_int int_of_float string_of_int
	Char.code List.length List.rev Array.length String.length Bytes.length Option.is_none Option.is_some `

// isPure reports whether e surely has no effect, given what is in scope around it. To
// make a record or an array is one, since each is distinct and may be mutable.
func (f *file) isPure(e ast.Expr, env scope.Env) bool {
	pure := true
	ast.Inspect(e, func(n ast.Node) bool {
		if known, ok := f.pure[n]; ok {
			pure = pure && known
			return false
		}
		switch n := n.(type) {
		case *ast.Function, *ast.Attribute, ast.Type:
			return false
		case *ast.Apply:
			pure = pure && slices.Contains(strings.Fields(pureFunctions), calleeOf(n)) &&
				env.Lookup(scope.Value, n.Fn.(*ast.Ident).Path).Head == nil
		case *ast.Ident, *ast.Literal, *ast.Construct, *ast.Variant, *ast.Tuple, *ast.Field, *ast.If,
			*ast.Constraint, *ast.Coerce, *ast.Lazy, *ast.Arg, *ast.Part:
		default:
			pure = false
		}
		return pure
	})
	f.pure[e] = pure
	return pure
}
