package deriving

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
)

// A function is derived by following the structure of a type. For a type with
// parameters it first takes a function of its own kind for each of them.
type function struct {
	affix
	args   []string // stems for the names of its own arguments
	inputs int      // how many of those, at the end, are values of the type

	signature signature

	// code returns its body for the shape s. What it has no special way with, it
	// leaves to [generator.call].
	code func(g *generator, s *shape, args []ast.Expr) ast.Expr

	custom     *mapper.Attribute[ast.Expr] // gives the user's function for a type; may be nil
	noBuiltin  *mapper.Attribute[struct{}]
	attributes []mapper.Rule // all that it reads

	// builds says that it returns values of the type.
	builds bool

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

// A signature returns the type of a function for the type t. Mapped is t with other variables.
type signature func(g *generator, t, mapped ast.Type) ast.Type

// A wrapper is a function that is defined through another, as show is through pp.
type wrapper struct {
	affix
	signature signature
	body      func(g *generator, inner ast.Expr) ast.Expr
}

// define emits fn for each type of the group, and w too unless it is nil.
func (g *generator) define(fn *function, w *wrapper) {
	g.fn = fn
	var values, wrappers []value
	for _, d := range g.request.Decls {
		g.decl = d
		v := value{name: fn.of(d.Name.Text), decl: d, typ: g.typeOf(d, fn.signature)}
		params, paramValues := g.bindParams(d)
		if !g.inSignature {
			v.body = g.lambda(params, g.readDecl(d))
		}
		values = append(values, v)
		if w != nil {
			body := g.fun(params, w.body(g, g.app(ast.NewIdent(g.Loc.Ghost(), v.name), paramValues...)))
			wrappers = append(wrappers, value{w.of(d.Name.Text), d, g.typeOf(d, w.signature), body})
		}
	}
	if !g.request.NonRec && (len(values) > 1 || g.mentionsGroup(g.decl)) {
		g.emit(true, append(values, wrappers...)...)
		return
	}
	g.emit(false, values...)
	g.emit(false, wrappers...)
}

// typeOf returns the type that result gives for d, after that of g.fn for each parameter.
func (g *generator) typeOf(d *ast.TypeDecl, result signature) ast.Type {
	t, mapped := g.instance(d, ""), g.instance(d, "2")
	var params []ast.Type
	for i, p := range d.Params {
		if varName(p.Type) != "" {
			params = append(params, g.fn.signature(g, t.Args[i], mapped.Args[i]))
		}
	}
	if len(params) == 0 {
		return result(g, t, mapped)
	}
	return g.Type("$1... -> $2", params, result(g, t, mapped))
}

// bindParams makes a variable for the function of each of d's named parameters.
func (g *generator) bindParams(d *ast.TypeDecl) (patterns []ast.Pattern, values []ast.Expr) {
	var names []string
	for _, p := range d.Params {
		if v := varName(p.Type); v != "" {
			names = append(names, v)
		}
	}
	return g.bindVariables(names)
}

// bindVariables makes a variable for the function of each of the type variables.
func (g *generator) bindVariables(names []string) (patterns []ast.Pattern, values []ast.Expr) {
	g.params = map[string]ast.Expr{}
	for _, v := range names {
		name := g.Name("poly_" + v)
		if !g.fn.openParams {
			name = g.Fresh(name.Text)
		}
		pattern, use := g.named(name)
		patterns, values, g.params[v] = append(patterns, pattern), append(values, use), use
	}
	return patterns, values
}

// lambda returns the function for s, with params before its own arguments.
func (g *generator) lambda(params []ast.Pattern, s *shape) ast.Expr {
	params = slices.Clip(params)
	args := make([]ast.Expr, len(g.fn.args))
	for i, stem := range g.fn.args {
		var p ast.Pattern
		p, args[i] = g.variable(stem)
		params = append(params, p)
	}
	return g.fun(params, g.apply(s, args...))
}

// closure returns the function for s, as a value.
func (g *generator) closure(s *shape) ast.Expr {
	if f := g.known(s); f != nil {
		return f // were it wrapped, each level of recursion would add a call
	}
	return g.lambda(nil, s)
}

// known returns the function for s if it is just a name, and else nil.
func (g *generator) known(s *shape) ast.Expr {
	switch {
	case len(s.node.Attributes()) > 0:
		return nil
	case s.kind == namedKind && len(s.args) == 0 && g.fn.callsAll && !isJSON(s):
		return g.functionOf(s)
	}
	return s.param
}

// functionOf returns the name of the function for the named type s.
func (g *generator) functionOf(s *shape) ast.Expr {
	loc := s.path.Loc.Ghost()
	return &ast.Ident{Meta: ast.Meta{Loc: loc}, Path: ast.Path{Loc: loc, Prefix: s.path.Prefix, Name: g.fn.of(s.path.Name)}}
}

// apply returns the code that runs the function for s on args, which must be
// cheap and free of effects: they may be used many times, or never.
func (g *generator) apply(s *shape, args ...ast.Expr) ast.Expr {
	if custom, ok := g.custom(s.node); ok {
		return g.At(s.node).Expr("$1 $2...", custom, args)
	}
	if function, ok := g.moduleFunction(s); ok {
		return g.app(function, args...)
	}
	if s.kind == privateKind {
		return g.applyPrivate(s, args)
	}
	return g.fn.code(g, s, args)
}

// custom returns the function that the user gave for n, if any.
func (g *generator) custom(n ast.Node) (ast.Expr, bool) {
	if _, isDecl := n.(*ast.TypeDecl); isDecl || g.fn.custom == nil {
		return nil, false
	}
	e, ok := g.fn.custom.Get(g.Context, n)
	if ok && g.fn.custom == printerAttr {
		e = g.withFprintf(e)
	}
	return e, ok
}

// call hands args to the function of a named type or a type variable. For any
// other shape it reports that there is no function.
func (g *generator) call(s *shape, args []ast.Expr) ast.Expr {
	switch {
	case s.kind == varKind && s.param != nil:
		return g.app(s.param, args...)
	case s.kind == varKind:
		return g.fail(s.node, "the type variable '"+s.name+", which is not a parameter of the type", g.advice())
	case s.path != nil:
		return g.callWith(s, g.functionOf(s), args)
	}
	if d, ok := s.node.(*ast.TypeDecl); ok && d.Kind == ast.OpenKind {
		return g.fail(d, "the extensible type "+d.Name.Text, fmt.Sprintf("Write %s by hand.", g.fn.of(d.Name.Text)))
	} else if ok {
		return g.fail(d, "the abstract type "+d.Name.Text, fmt.Sprintf("Give the type a definition, or write %s by hand.", g.fn.of(d.Name.Text)))
	}
	return g.fail(s.node, "the type "+printer.String(ast.WithAttrs(s.node, nil)), g.advice())
}

// callWith calls f with the functions for the arguments of the named type s, then args.
func (g *generator) callWith(s *shape, f ast.Expr, args []ast.Expr) ast.Expr {
	var all []ast.Expr
	for _, arg := range s.args {
		all = append(all, g.closure(arg))
	}
	return g.app(f, append(all, args...)...)
}

// advice tells how to get round a type that has no function.
func (g *generator) advice() string {
	if g.fn.custom == nil {
		return fmt.Sprintf("Give that type a name, and write its %s function by hand.", g.deriver)
	}
	name := g.fn.custom.Name
	return fmt.Sprintf("Give the function for it, as in (TYPE [@%s f]).", name[strings.LastIndexByte(name, '.')+1:])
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
