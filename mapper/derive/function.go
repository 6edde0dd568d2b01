package derive

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
)

// A Function is derived by following the structure of a type. For a type with
// parameters it first takes a function of its own kind for each of them.
type Function struct {
	Name Naming

	// Args are stems for the names of its own arguments. With none, it is a plain value.
	// A stem such as "~pos" is also the argument's label.
	Args []string

	// Inputs is how many of those, at the end, are values of the type. If there are any,
	// a private abbreviation is coerced to the type that it stands for, and Code never
	// sees the kind [Private].
	Inputs int

	Signature Signature

	// Code returns its body for the shape s. It goes on with the parts of s through
	// [Generator.Apply] and [Generator.Closure], and leaves what it has no special way
	// with to [Generator.Call].
	Code func(g *Generator, s *Shape, args []ast.Expr) ast.Expr

	// Custom, if set, is the attribute that gives the user's own function for a type.
	Custom *mapper.Attribute[ast.Expr]

	// WrapCustom, if set, returns what to call in place of the user's own function.
	WrapCustom func(g *Generator, custom ast.Expr) ast.Expr

	// Builtin, if set, returns the name of the built-in type that t is, or "". See
	// [BuiltinKind] and [ByName]. Attributed is t with its field's attributes too.
	// Without Builtin, int and list are [Named] types like any other.
	Builtin func(g *Generator, attributed, t *ast.NamedType) string

	// Path, if set, returns the [Shape.Path] of t, after which its function is named.
	Path func(g *Generator, t *ast.NamedType) *ast.Path

	// TypeArgs, if set, picks the arguments of t for which its function takes a function.
	TypeArgs func(g *Generator, t *ast.NamedType) []ast.Type

	// IsCall, if set, reports whether Code leaves the named type s to [Generator.Call].
	// Without it, Code is taken to do so for each one that has no attribute.
	IsCall func(s *Shape) bool

	// ParamPrefix, if set, lets the user's code call the function for 'a as PREFIXa.
	ParamPrefix string

	SkipsWildcards bool // it takes no function for a parameter _
	GADTs          bool // it only reads values, so it takes constructors that fix a parameter
	Functors       bool // it takes types such as F(X).t: see [Generator.ValueFor]

	// Coerces says that it reaches an inherited type by coercion, and never by the pattern #t.
	// So under nonrec, the type being defined may hide the one that it inherits.
	Coerces bool
}

// A Signature returns the type of a function for the type t. Mapped is t with other
// variables, for a function that changes the parameters.
type Signature func(g *Generator, t, mapped ast.Type) ast.Type

// A Wrapper is a function that is defined through another, as show is through pp. It
// takes the same functions for the type's parameters.
type Wrapper struct {
	Name      Naming
	Signature Signature
	Body      func(g *Generator, inner ast.Expr) ast.Expr
}

// Rules returns the rules for [@@deriving name] and [%name: type], which give fn.
func (fn *Function) Rules(name string) []mapper.Rule {
	deriver := New(name, func(g *Generator) { g.Define(fn) })
	if fn.Custom != nil {
		deriver.Attributes = []mapper.Rule{fn.Custom}
	}
	inline := func(c *mapper.Context, t ast.Type) (ast.Expr, error) { return fn.For(c, name, t), nil }
	return []mapper.Rule{deriver, mapper.ExprExtension(name, mapper.Type, inline)}
}

// For returns fn for the type t, as an expression. Messages name the deriver.
func (fn *Function) For(c *mapper.Context, deriver string, t ast.Type) ast.Expr {
	g := NewInline(c, deriver)
	g.Function = fn
	return g.Quiet(g.Expr("($1 : $2)", g.Closure(g.Read(t)), fn.Signature(g, g.Erase(t), g.Erase(t))))
}

// Define emits fn and its wrappers for each type of the group.
func (g *Generator) Define(fn *Function, wrappers ...*Wrapper) {
	g.Function = fn
	var values, wrapped []Value
	for _, d := range g.Request.Decls {
		params, functions := g.BindParams(d)
		v := Value{Name: fn.Name(d.Name.Text), Decl: d, Type: g.TypeOf(d, fn.Signature)}
		if !g.InSignature {
			v.Body = g.Lambda(params, g.ReadDecl(d))
		}
		values = append(values, v)
		for _, w := range wrappers {
			outer := Value{Name: w.Name(d.Name.Text), Decl: d, Type: g.TypeOf(d, w.Signature)}
			if !g.InSignature {
				outer.Body = g.Fun(params, w.Body(g, g.App(ast.NewIdent(g.Loc.Ghost(), v.Name), functions...)))
			}
			wrapped = append(wrapped, outer)
		}
	}
	// The user's own code in a group of types may call any function of the group.
	if !g.Request.NonRec && len(values) > 1 && len(fn.Args) > 0 || g.IsRecursive() {
		g.Emit(true, append(values, wrapped...)...)
		return
	}
	g.Emit(false, values...)
	g.Emit(false, wrapped...)
}

// TypeOf returns the type that result gives for d, after that of the function being
// written for each of d's parameters.
func (g *Generator) TypeOf(d *ast.TypeDecl, result Signature) ast.Type {
	t, mapped := g.Instance(d, ""), g.Instance(d, "2")
	var params []ast.Type
	for i, p := range d.Params {
		if g.takesFunction(p) {
			params = append(params, g.Function.Signature(g, t.Args[i], mapped.Args[i]))
		}
	}
	if len(params) == 0 {
		return result(g, t, mapped)
	}
	return g.Type("$1... -> $2", params, result(g, t, mapped))
}

// Lambda returns the function for s, with params before its own arguments.
func (g *Generator) Lambda(params []ast.Pattern, s *Shape) ast.Expr {
	params = slices.Clip(params)
	args := make([]ast.Expr, len(g.Function.Args))
	for i, stem := range g.Function.Args {
		var pattern ast.Pattern
		pattern, args[i] = g.Variable(strings.TrimPrefix(stem, "~"))
		params = append(params, pattern)
	}
	lambda := g.Fun(params, g.Apply(s, args...))
	for i, stem := range g.Function.Args {
		lambda.(*ast.Function).Params[len(params)-len(args)+i].Label = labelOf(stem)
	}
	return lambda
}

// labelOf returns the label of the argument that has a stem of [Function.Args].
func labelOf(stem string) ast.Label {
	if name, ok := strings.CutPrefix(stem, "~"); ok {
		return ast.Label{Kind: ast.Labelled, Name: name}
	}
	return ast.Label{}
}

// callOwn calls f with functions, and then with args under the labels that the function
// being written has for its own arguments.
func (g *Generator) callOwn(f ast.Expr, functions, args []ast.Expr) ast.Expr {
	call := g.App(f, append(functions, args...)...)
	if len(args) == len(g.Function.Args) {
		for i, stem := range g.Function.Args {
			call.(*ast.Apply).Args[len(functions)+i].Label = labelOf(stem)
		}
	}
	return call
}

// Closure returns the function for s, as a value. Where that is just a name, it does not
// wrap it: each level of a recursion would add a call.
func (g *Generator) Closure(s *Shape) ast.Expr {
	fn := g.Function
	switch {
	case len(s.Node.Attributes()) > 0:
	case s.Param != nil:
		return s.Param
	case s.Kind == Named && len(s.Args) == 0 && (fn.IsCall == nil || fn.IsCall(s)):
		return g.ValueFor(*s.Path, fn.Name)
	}
	return g.Lambda(nil, s)
}

// Apply returns the code that runs the function for s on args, which must be cheap and
// free of effects: they may be used many times, or never.
func (g *Generator) Apply(s *Shape, args ...ast.Expr) ast.Expr {
	fn := g.Function
	if custom, ok := g.Custom(s.Node); ok {
		call := g.callOwn(custom, nil, args)
		if len(args) > 0 { // so that an error in the function's type is shown at s
			call.(*ast.Apply).Loc = s.Node.Location().Ghost()
		}
		return call
	}
	if s.Kind == Private && fn.Inputs > 0 {
		return g.applyPrivate(s, args)
	}
	return fn.Code(g, s, args)
}

// Custom returns the function that the user gave for n with [Function.Custom], if any.
func (g *Generator) Custom(n ast.Node) (ast.Expr, bool) {
	fn := g.Function
	if _, isDecl := n.(*ast.TypeDecl); isDecl || fn.Custom == nil {
		return nil, false
	}
	custom, ok := fn.Custom.Get(g.Context, n)
	if ok && fn.WrapCustom != nil {
		custom = fn.WrapCustom(g, custom)
	}
	return custom, ok
}

// Call hands args to the function of a named type or of a parameter. For any other shape
// it reports that there is no function.
func (g *Generator) Call(s *Shape, args []ast.Expr) ast.Expr {
	switch {
	case s.Param != nil:
		return g.callOwn(s.Param, nil, args)
	case s.Kind == Variable:
		return g.Fail(s.Node, "the type variable '"+s.Name+", which is not a parameter of the type", g.advice())
	case s.Path != nil:
		return g.CallWith(s, g.ValueFor(*s.Path, g.Function.Name), args)
	case s.IsPrivate():
		return g.FailPrivate()
	}
	d, isDecl := s.Node.(*ast.TypeDecl)
	if !isDecl {
		return g.Fail(s.Node, "the type "+printer.String(ast.WithAttrs(s.Node, nil)), g.advice())
	}
	name := g.Function.Name(d.Name.Text)
	switch s.Kind {
	case Extensible:
		return g.Fail(d, "the extensible type "+d.Name.Text, fmt.Sprintf("Write %s by hand.", name))
	case Other:
		advice := fmt.Sprintf("Give the type a definition, or write %s by hand.", name)
		return g.Fail(d, "the abstract type "+d.Name.Text, advice)
	}
	return g.Fail(d, "the type "+d.Name.Text, fmt.Sprintf("Write %s by hand.", name))
}

// CallWith calls f with the functions for the arguments of the named type s, then args.
func (g *Generator) CallWith(s *Shape, f ast.Expr, args []ast.Expr) ast.Expr {
	var all []ast.Expr
	for _, arg := range s.Args {
		all = append(all, g.Closure(arg))
	}
	return g.callOwn(f, all, args)
}

// advice tells how to get round a type that has no function.
func (g *Generator) advice() string {
	if g.Function.Custom == nil {
		return fmt.Sprintf("Give that type a name, and write its %s function by hand.", g.Deriver)
	}
	name := g.Function.Custom.Name
	return fmt.Sprintf("Give the function for it, as in (TYPE [@%s f]).", name[strings.LastIndexByte(name, '.')+1:])
}
