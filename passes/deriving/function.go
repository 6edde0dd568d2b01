package deriving

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// A function describes a [derive.Function] that follows the conventions of ppx_deriving.
type function struct {
	// These are as in [derive.Function].
	name      derive.Naming
	args      []string
	inputs    int
	signature signature
	code      func(g *generator, s *derive.Shape, args []ast.Expr) ast.Expr
	custom    *mapper.Attribute[ast.Expr]

	// callee, if set, returns the call that does the work for s. See [generator.closure].
	callee func(g *generator, s *derive.Shape) call

	noBuiltin  *mapper.Attribute[struct{}]
	attributes []mapper.Rule // all that it reads

	// callsAll says that it calls the function of every named type, not just of those
	// that hold a parameter.
	callsAll bool

	// asksModule says that for String.t and Bytes.t it prefers the function of that module.
	asksModule bool

	// extraTypes are built-in types for which ppx_deriving calls a function by name. It
	// does too, if the file has one.
	extraTypes []string

	// openParams says that the user's code may call the function for 'a as poly_a.
	openParams bool

	// inlineParams says that its inline form first takes a function for each type variable.
	inlineParams bool
}

// paramPrefix makes the name by which the user's code knows the function for a type variable.
const paramPrefix = "poly_"

// A signature is a [derive.Signature] for this package's generator.
type signature func(g *generator, t, mapped ast.Type) ast.Type

// A wrapper is a [derive.Wrapper] for this package's generator.
type wrapper struct {
	name      derive.Naming
	signature signature
	body      func(g *generator, inner ast.Expr) ast.Expr
}

// newFunction completes fn with the attributes that every deriver has.
func newFunction(deriver string, fn function) *function {
	fn.noBuiltin = mapper.NewAttribute("deriving."+deriver+".nobuiltin", mapper.Empty)
	fn.attributes = append(fn.attributes, fn.noBuiltin)
	if fn.custom != nil {
		fn.attributes = append(fn.attributes, fn.custom)
	}
	return &fn
}

// define emits fn for each type of the group, and w too unless it is nil.
func (g *generator) define(fn *function, w *wrapper) {
	g.use(fn)
	if w == nil {
		g.Define(g.Function)
		return
	}
	g.Define(g.Function, &derive.Wrapper{
		Name:      w.name,
		Signature: g.bindSignature(w.signature),
		Body:      func(_ *derive.Generator, inner ast.Expr) ast.Expr { return w.body(g, inner) },
	})
}

// use makes fn the function that is being written.
func (g *generator) use(fn *function) {
	g.fn = fn
	g.Function = &derive.Function{
		Name: fn.name, Args: fn.args, Inputs: fn.inputs, Custom: fn.custom, SkipsWildcards: true,
		Signature: g.bindSignature(fn.signature),
		Code:      func(_ *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr { return g.code(s, args) },
		TypeArgs:  func(_ *derive.Generator, t *ast.NamedType) []ast.Type { return g.functionArgs(t) },
		IsCall:    func(s *derive.Shape) bool { return fn.callsAll && !isJSON(s) },
		Builtin: func(_ *derive.Generator, attributed, t *ast.NamedType) string {
			if fn.noBuiltin.Has(g.Context, attributed) {
				return ""
			}
			return g.builtin(t)
		},
		Path: func(_ *derive.Generator, t *ast.NamedType) *ast.Path {
			if fn.noBuiltin.Has(g.Context, t) {
				return &t.Path
			}
			return derive.WithoutStdlib(&t.Path)
		},
	}
	if fn.openParams {
		g.Function.ParamPrefix = paramPrefix
	}
	if fn.custom == printerAttr {
		g.Function.WrapCustom = withFprintf
	}
}

func (g *generator) bindSignature(s signature) derive.Signature {
	return func(_ *derive.Generator, t, mapped ast.Type) ast.Type { return s(g, t, mapped) }
}

// code returns the body of the function being written, for the shape s.
func (g *generator) code(s *derive.Shape, args []ast.Expr) ast.Expr {
	if g.asksModule(s) {
		return g.App(g.moduleFunction(s), args...)
	}
	if s.Kind == derive.Private { // only the user's own function can build its values
		if custom, ok := g.Custom(s.Args[0].Node); ok {
			return g.App(custom, args...)
		}
	}
	return g.fn.code(g, s, args)
}
