package deriving

import "github.com/graft/graft/ast"

// The JSON functions of an extensible type call a hook, which each extension
// replaces with a function that falls back on the one before:
//
//	module M_to_yojson : sig
//	  type t_to_yojson = { mutable f : t -> JSON }
//	  val f : t_to_yojson
//	end

// hookModule returns the module that holds the hook of g.fn for a type.
func (g *generator) hookModule(t ast.Path) ast.Path {
	return ast.Path{Loc: t.Loc.Ghost(), Prefix: t.Prefix, Name: "M_" + g.fn.of(t.Name)}
}

// hook returns the field that holds the hook of g.fn for a type.
func (g *generator) hook(t ast.Path) *ast.Field {
	f := g.hookModule(t).Dot("f")
	return &ast.Field{Meta: g.meta(), Record: g.Expr("$1", f), Path: f}
}

// defineHook emits the hook of fn for the extensible type d, which it will call.
// Unhandled gives the result for a value that no extension knows.
func (g *generator) defineHook(fn *function, d *ast.TypeDecl, unhandled func() ast.Expr) {
	g.fn = fn
	g.decl = d
	g.closedJSON = true
	defer func() { g.closedJSON = false }()
	module, record := g.hookModule(ast.NewPath(d.Loc, d.Name.Text)), "t_"+fn.suffix
	t := g.generalise(d, g.typeOf(d, fn.signature))
	original, restated := d.Manifest.(*ast.NamedType)
	switch {
	case g.inSignature:
		g.sigItems = append(g.sigItems, g.SigItems("module $1 : sig type nonrec $2 = { mutable f : $3 } val f : $2 end", module, record, t)...)
	case restated:
		g.items = append(g.items, g.Items("module $1 = $2", module, g.hookModule(original.Path))...)
	default:
		params, _ := g.bindParams(d)
		g.items = append(g.items, g.Items("module $1 = struct type nonrec $2 = { mutable f : $3 } let f = { f = fun $4... _ -> $5 } end",
			module, record, t, params, unhandled())...)
	}
}

// callHook returns the body of g.fn for the extensible type g.decl.
func (g *generator) callHook(args []ast.Expr) ast.Expr {
	var params []ast.Expr
	for _, p := range g.decl.Params {
		if f, ok := g.params[varName(p.Type)]; ok {
			params = append(params, f)
		}
	}
	return g.Expr("$1 $2... $3...", g.hook(ast.NewPath(g.decl.Loc, g.decl.Name.Text)), params, args)
}

// extend emits the code that adds the constructors of x to the hook of fn.
func (g *generator) extend(fn *function, x *ast.TypeExtension) {
	if x.Path.Is("exn") {
		g.fail(x, "an exception", "Declare an extensible type of your own, and derive it there too.")
		return
	}
	d := &ast.TypeDecl{Meta: x.Meta, Name: g.Name(x.Path.Name), Params: x.Params, Kind: ast.VariantKind}
	for _, c := range x.Constructors {
		if c.Rebind == nil { // else the original's extension has dealt with it
			d.Constructors = append(d.Constructors, &ast.ConstructorDecl{Meta: c.Meta, Name: c.Name, Args: c.Args, Fields: c.Fields, Result: c.Result})
		}
	}
	if g.inSignature || len(d.Constructors) == 0 {
		return
	}
	g.fn, g.decl = fn, d
	params, values := g.bindParams(d)
	pattern, previous := g.variable("previous")
	s, hook := g.readDecl(d), g.hook(x.Path)
	s.fallback = g.Expr("$1 $2...", previous, values)
	set := &ast.SetField{Meta: g.meta(), Record: hook.Record, Path: hook.Path, Value: g.lambda(params, s)}
	g.items = append(g.items, g.Items("let () = let $1 = $2 in $3", pattern, hook, set)...)
}
