// Package typerepconv replaces ppx_typerep_conv: it derives values that describe types at run time.
package typerepconv

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Pass serves [@@deriving typerep] and [%typerep_of: t].
var Pass = &mapper.Pass{
	Name:  "typerep_conv",
	Doc:   "[@@deriving typerep] and [%typerep_of: t], as ppx_typerep_conv",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule { return rules },
}

// maxArity is how many parameters, and parts of a tuple, the library has functions for.
const maxArity = 5

func rules(*mapper.Context) []mapper.Rule {
	abstract := mapper.NewOption("abstract", mapper.Bool, false)
	deriver := derive.New("typerep", func(g *derive.Generator) {
		switch {
		case g.InSignature:
			declare(g)
		case abstract.Get(g.Request):
			for _, d := range g.Request.Decls {
				g.EmitItems(g.Items("include $1", applyFunctor(g, "Type_abstract", d))...)
			}
		default:
			define(g)
		}
	})
	deriver.Options = []mapper.AnyOption{abstract}
	inline := func(c *mapper.Context, t ast.Type) (ast.Expr, error) { return typerep().For(c, "typerep", t), nil }
	return []mapper.Rule{deriver, mapper.ExprExtension("typerep_of", mapper.Type, inline)}
}

func typerep() *derive.Function {
	return &derive.Function{
		Name:     derive.Around("typerep_of_", ""),
		Functors: true,
		Signature: func(g *derive.Generator, t, _ ast.Type) ast.Type {
			return g.Type("$1 Typerep_lib.Std.Typerep.t", t)
		},
		Code: func(g *derive.Generator, s *derive.Shape, _ []ast.Expr) ast.Expr {
			return describe(g, s, g.Constant("Typerep_lib.Std.Typename.create ()"))
		},
	}
}

func typenameOf(typeName string) string { return "typename_of_" + typeName }

func typenameType(g *derive.Generator, t, _ ast.Type) ast.Type {
	return g.Type("$1 Typerep_lib.Std.Typename.t", t)
}

func declare(g *derive.Generator) {
	functions := []*derive.Function{typerep(), {Name: typenameOf, Signature: typenameType}}
	for _, d := range g.Request.Decls {
		for _, fn := range functions {
			g.Function = fn
			g.Emit(false, derive.Value{Name: fn.Name(d.Name.Text), Decl: d, Type: g.TypeOf(d, fn.Signature)})
		}
	}
}

// applyFunctor applies the functor of one of the library's modules to the type d and its name.
func applyFunctor(g *derive.Generator, module string, d *ast.TypeDecl) ast.ModuleExpr {
	if len(d.Params) > maxArity {
		g.Fail(d, fmt.Sprintf("a type of more than %d parameters", maxArity), "The library has no functor for it.")
	}
	instance := g.Instance(d, "")
	alias := &ast.TypeDecl{Meta: g.Meta(), Name: g.Name("t"), Manifest: instance}
	for _, v := range instance.Args {
		alias.Params = append(alias.Params, &ast.TypeParam{Type: v})
	}
	items := []ast.Item{&ast.TypeItem{Loc: g.Loc.Ghost(), NonRec: true, Decls: []*ast.TypeDecl{alias}}}
	items = append(items, g.Items("let name = $1", g.QualifiedName(d))...)
	functor := ast.NewPath(g.Loc.Ghost(), "Typerep_lib", "Std", module, "Make"+strconv.Itoa(len(d.Params)))
	return g.ModuleExpr("$1 (struct $2... end)", functor, items)
}

func define(g *derive.Generator) {
	fn := typerep()
	g.Function = fn
	var values []derive.Value
	for _, d := range g.Request.Decls {
		module := g.Name("Typename_of_" + d.Name.Text)
		g.EmitItems(g.Items("module $1 = $2 let $3 = $1.typename_of_t",
			module, applyFunctor(g, "Make_typename", d), g.Name(typenameOf(d.Name.Text)))...)
		params, args := g.BindParams(d)
		pattern, name := g.Variable("name")
		// The description is lazy, so that it may refer to itself.
		body := g.Expr("let $1 = $2 in Typerep_lib.Std.Typerep.Named ($3, Some (lazy $4))",
			pattern, g.App(g.Expr("$1.named", module), args...), name,
			describe(g, g.ReadDecl(d), g.Expr("Typerep_lib.Std.Typerep.Named.typename_of_t $1", name)))
		values = append(values, derive.Value{
			Name: fn.Name(d.Name.Text), Decl: d, Type: g.TypeOf(d, fn.Signature), Body: g.Fun(params, body),
		})
	}
	g.Emit(g.IsRecursive(), values...)
}

// describe returns the description of s. A record or a variant gets the given name.
func describe(g *derive.Generator, s *derive.Shape, typename ast.Expr) ast.Expr {
	_, isDecl := s.Node.(*ast.TypeDecl)
	switch {
	case isDecl && s.Kind == derive.Other:
		return g.Fail(s.Node, "the abstract type "+g.Decl.Name.Text, "Write [@@deriving typerep ~abstract].")
	case s.Kind != derive.Composite || s.IsPrivate():
		return g.Call(s, nil)
	case len(s.Alternatives) == 1 && s.Alternatives[0].Form == derive.Tuple:
		return tuple(g, s.Node, s.Alternatives[0].Parts)
	case len(s.Alternatives) == 1 && s.Alternatives[0].Form == derive.Record:
		return record(g, s.Alternatives[0], typename)
	}
	return variant(g, s, typename)
}

func tuple(g *derive.Generator, at ast.Node, parts []*derive.Shape) ast.Expr {
	if len(parts) > maxArity {
		return g.Fail(at, fmt.Sprintf("a tuple of more than %d parts", maxArity), "Use a record.")
	}
	reps := make([]ast.Expr, len(parts))
	for i, part := range parts {
		reps[i] = g.Apply(part)
	}
	if len(reps) == 1 {
		return reps[0]
	}
	return g.App(ast.NewIdent(g.Loc.Ghost(), "typerep_of_tuple"+strconv.Itoa(len(reps))), reps...)
}

func record(g *derive.Generator, a *derive.Alternative, typename ast.Expr) ast.Expr {
	newField := g.Helper("typerep_field", `fun label index is_mutable rep get ->
		Typerep_lib.Std.Typerep.Field.internal_use_only
			{ Typerep_lib.Std.Typerep.Field_internal.label; index; is_mutable; rep; get;
			  tyid = Typerep_lib.Std.Typename.create () }`)
	// Only the compiler knows whether all fields are floats, so this builds a record of floats and looks.
	newRecord := g.Helper("typerep_record", `fun typename fields create ->
		let get _ = Obj.magic (Sys.opaque_identity 0.) in
		let sample = create { Typerep_lib.Std.Typerep.Record_internal.get } in
		Typerep_lib.Std.Typerep.Record
			(Typerep_lib.Std.Typerep.Record.internal_use_only
				{ Typerep_lib.Std.Typerep.Record_internal.typename; fields; create;
				  has_double_array_tag = Typerep_lib.Std.Typerep_obj.has_double_array_tag sample })`)
	patterns, fields := g.Variables("field", len(a.Parts))
	getPattern, get := g.Variable("get")
	var packed, values []ast.Expr
	for _, field := range fields {
		packed = append(packed, g.Expr("Typerep_lib.Std.Typerep.Record_internal.Field $1", field))
		values = append(values, g.App(get, field))
	}
	t := g.Instance(g.Decl, "")
	build := g.InOrder(values, func(int) bool { return true }, func(parts []ast.Expr) ast.Expr {
		return g.Expr("($1 : $2)", g.Construct(a, parts), t)
	})
	e := g.Expr("$1 $2 [| $3... |] (fun { Typerep_lib.Std.Typerep.Record_internal.get = $4 } -> $5)",
		newRecord, typename, packed, getPattern, build)
	for i, part := range slices.Backward(a.Parts) {
		field := g.Expr("$1 $2 $3 $4 $5 (fun (r : $6) -> r.$7)",
			newField, part.Label, i, part.Field.Mutable, g.Apply(part), t, g.Name(part.Label))
		e = g.Let(patterns[i], field, e)
	}
	return e
}

func variant(g *derive.Generator, s *derive.Shape, typename ast.Expr) ast.Expr {
	patterns, tags := g.Variables("tag", len(s.Alternatives))
	var definitions, packed []ast.Expr
	var constants, blocks int // OCaml numbers the constructors with arguments apart from those without
	for i, a := range s.Alternatives {
		var repr int
		switch {
		case a.Form == derive.Inherit:
			return g.Fail(a.Node, "a polymorphic variant that inherits another", "List its tags.")
		case a.Form == derive.Tag:
			repr = derive.TagHash(a.Name)
		case len(a.Parts) == 0:
			repr = constants
			constants++
		default:
			repr = blocks
			blocks++
		}
		definitions = append(definitions, tag(g, a, i, repr))
		packed = append(packed, g.Expr("Typerep_lib.Std.Typerep.Variant_internal.Tag $1", tags[i]))
	}
	pattern, x := g.Variable("x")
	value := g.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		args := g.Constant("Typerep_lib.Std.value_tuple0")
		if len(parts) > 0 {
			args = g.Expr("($1...)", parts)
		}
		index := slices.Index(s.Alternatives, a)
		return g.Expr("Typerep_lib.Std.Typerep.Variant_internal.Value ($1, $2)", tags[index], args)
	})
	newVariant := g.Helper("typerep_variant", `fun typename polymorphic tags value ->
		Typerep_lib.Std.Typerep.Variant
			(Typerep_lib.Std.Typerep.Variant.internal_use_only
				{ Typerep_lib.Std.Typerep.Variant_internal.typename; tags; polymorphic; value })`)
	polymorphic := len(s.Alternatives) == 0 || s.Alternatives[0].Form == derive.Tag
	e := g.Expr("$1 $2 $3 [| $4... |] (fun $5 -> $6)", newVariant, typename, polymorphic, packed, pattern, value)
	for i, definition := range slices.Backward(definitions) {
		e = g.Let(patterns[i], definition, e)
	}
	return e
}

// tag describes the constructor a, which has that index in its type, and the number repr at run time.
func tag(g *derive.Generator, a *derive.Alternative, index, repr int) ast.Expr {
	if len(a.Parts) == 0 {
		constant := g.Helper("typerep_constant", `fun label index ocaml_repr value ->
			Typerep_lib.Std.Typerep.Tag.internal_use_only
				{ Typerep_lib.Std.Typerep.Tag_internal.label; index; ocaml_repr; arity = 0; args_labels = [];
				  rep = Typerep_lib.Std.typerep_of_tuple0; tyid = Typerep_lib.Std.typename_of_tuple0;
				  create = Typerep_lib.Std.Typerep.Tag_internal.Const value }`)
		return g.Expr("$1 $2 $3 $4 $5", constant, a.Name, index, repr, g.Construct(a, nil))
	}
	newTag := g.Helper("typerep_tag", `fun label index ocaml_repr arity args_labels rep create ->
		Typerep_lib.Std.Typerep.Tag.internal_use_only
			{ Typerep_lib.Std.Typerep.Tag_internal.label; index; ocaml_repr; arity; args_labels; rep;
			  tyid = Typerep_lib.Std.Typename.create (); create = Typerep_lib.Std.Typerep.Tag_internal.Args create }`)
	var labels []string
	if a.Form == derive.InlineRecord {
		for _, part := range a.Parts {
			labels = append(labels, part.Label)
		}
	}
	patterns, parts := g.Variables("v", len(a.Parts))
	return g.Expr("$1 $2 $3 $4 $5 [$6...] $7 (fun ($8...) -> $9)",
		newTag, a.Name, index, repr, len(parts), labels, tuple(g, a.Node, a.Parts), patterns, g.Construct(a, parts))
}
