package deriving

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// The JSON functions of an extensible type call a hook, which each extension
// replaces with a function that falls back on the one before:
//
//	module M_to_yojson : sig
//	  type t_to_yojson = { mutable f : t -> JSON }
//	  val f : t_to_yojson
//	end

// hookModule returns the module that holds the hook of g.fn for a type.
func (g *generator) hookModule(t ast.Path) ast.Path {
	return ast.Path{Loc: t.Loc.Ghost(), Prefix: t.Prefix, Name: "M_" + g.fn.name(t.Name)}
}

// hook returns the field that holds the hook of g.fn for a type.
func (g *generator) hook(t ast.Path) *ast.Field {
	f := g.hookModule(t).Dot("f")
	return &ast.Field{Meta: g.Meta(), Record: g.Expr("$1", f), Path: f}
}

// defineHook emits the hook of fn for the extensible type d, which it will call.
// Unhandled gives the result for a value that no extension knows.
func (g *generator) defineHook(fn *function, d *ast.TypeDecl, unhandled func() ast.Expr) {
	g.use(fn)
	g.Decl = d
	g.closedJSON = true
	defer func() { g.closedJSON = false }()
	module, record := g.hookModule(ast.NewPath(d.Loc, d.Name.Text)), "t_"+fn.name("t")
	t := g.Generalise(d, g.TypeOf(d, g.Function.Signature))
	original, restated := d.Manifest.(*ast.NamedType)
	switch {
	case g.InSignature:
		g.EmitSigItems(g.SigItems("module $1 : sig type nonrec $2 = { mutable f : $3 } val f : $2 end", module, record, t)...)
	case restated:
		g.EmitItems(g.Items("module $1 = $2", module, g.hookModule(original.Path))...)
	default:
		params, _ := g.BindParams(d)
		g.EmitItems(g.Items("module $1 = struct type nonrec $2 = { mutable f : $3 } let f = { f = fun $4... _ -> $5 } end",
			module, record, t, params, unhandled())...)
	}
}

// callHook returns the body of g.fn for the extensible type g.Decl.
func (g *generator) callHook(args []ast.Expr) ast.Expr {
	var params []ast.Expr
	for _, p := range g.Decl.Params {
		if f := g.Read(p.Type).Param; f != nil {
			params = append(params, f)
		}
	}
	return g.Expr("$1 $2... $3...", g.hook(ast.NewPath(g.Decl.Loc, g.Decl.Name.Text)), params, args)
}

// extend emits the code that adds the constructors of x to the hook of fn.
func (g *generator) extend(fn *function, x *ast.TypeExtension) {
	if x.Path.Is("exn") {
		g.Fail(x, "an exception", "Declare an extensible type of your own, and derive it there too.")
		return
	}
	d := derive.ExtensionDecl(x)
	if g.InSignature || len(d.Constructors) == 0 {
		return
	}
	g.use(fn)
	params, values := g.BindParams(d)
	pattern, previous := g.Variable("previous")
	s, hook := g.ReadDecl(d), g.hook(x.Path)
	g.extension = s
	g.fallback = g.App(previous, values...)
	set := &ast.SetField{Meta: g.Meta(), Record: hook.Record, Path: hook.Path, Value: g.Lambda(params, s)}
	g.EmitItems(g.Items("let () = let $1 = $2 in $3", pattern, hook, set)...)
}

// withFallback returns match, which takes x apart. If s is an extension, the constructors
// that it does not have are left to the function that it replaces.
func (g *generator) withFallback(s *derive.Shape, x, match ast.Expr) ast.Expr {
	if s != g.extension {
		return match
	}
	return g.Match(x, append(match.(*ast.Match).Cases, g.Case("_ -> $1 $2", g.fallback, x)))
}
