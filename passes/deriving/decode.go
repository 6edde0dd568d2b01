package deriving

// A record or a constructor is decoded by one call of a helper, which gets a decoder for
// each part and a function that builds the value:
//
//	decode_record true "M.t" "a b" (function "a" -> 0 | "b" -> 1 | _ -> -1)
//	  decode_int u_of_yojson (fun a b -> { a; b }) json
//
// An error is the path of the part that does not fit. The decoders of built-in types do not
// know where they stand, so they fail with a marker, which the helper for the enclosing
// record or constructor replaces by the path. The user's functions never see a marker.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

func decodeFunction() *function {
	return newFunction("yojson", function{
		name: derive.Suffixed("of_yojson"), args: []string{"json"}, code: decodeCode, callee: decodeCallee,
		callsAll: true, asksModule: true, openParams: true, inlineParams: true,
		custom: mapper.NewAttribute("deriving.yojson.of_yojson", mapper.Expr),
		signature: func(g *generator, t, _ ast.Type) ast.Type {
			return g.Type("$1 -> ($2, string) result", g.jsonType(), t)
		},
	})
}

func raisingWrapper() *wrapper {
	return &wrapper{
		name:      derive.Suffixed("of_yojson_exn"),
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $2", g.jsonType(), t) },
		body: func(g *generator, decode ast.Expr) ast.Expr {
			return g.Expr("fun json -> match $1 json with Ok x -> x | Error message -> failwith message", decode)
		},
	}
}

// errorPath returns the message for JSON that does not fit the part being decoded.
func (g *generator) errorPath() ast.Expr {
	return g.text(strings.Join(slices.Concat(g.typePath(), g.path), "."))
}

// mismatch returns the error for JSON that does not fit the part being decoded.
func (g *generator) mismatch() ast.Expr { return g.Expr("Error $1", g.errorPath()) }

// typePath returns the modules around the type, and its name unless it is only being extended.
func (g *generator) typePath() []string {
	switch {
	case g.Decl == nil:
		return nil
	case g.Request.Extension != nil:
		return g.modulePath()
	}
	return append(g.modulePath(), g.Decl.Name.Text)
}

// within returns what decode does, with name added to the path in its errors.
func (g *generator) within(name string, decode func() ast.Expr) ast.Expr {
	g.path = append(g.path, name)
	defer func() { g.path = g.path[:len(g.path)-1] }()
	return decode()
}

func decodeCode(g *generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	switch {
	case s.IsPrivate():
		return g.FailPrivate()
	case s.Kind == derive.Extensible:
		return g.callHook(args)
	}
	switch c := decodeCallee(g, s); {
	case c.function != nil && failsWithMarker(s):
		return g.run(g.located(g.partial(c)), args...)
	case c.function != nil:
		return g.run(c, args...)
	case s.Kind == derive.Composite:
		g.checkJSONNames(s)
		return g.decodeComposite(s, args[0])
	}
	return g.Call(s, args)
}

func decodeCallee(g *generator, s *derive.Shape) call {
	switch {
	case isJSON(s):
		return call{function: g.Helper("decode_json", "fun json -> Ok json")}
	case s.Kind == derive.Scalar:
		return call{function: g.decodeScalar(s)}
	case s.Kind == derive.List || s.Kind == derive.Array || isOption(s):
		return g.callOn(g.decodeContainer(s), s.Args)
	case s.Kind == derive.Ref:
		contents := g.within("contents", func() ast.Expr { return g.locatedDecoder(s.Args[0]) })
		return call{g.decodeContainer(s), []ast.Expr{contents}}
	case plainTuple(s) != nil:
		return g.callOn(g.decodeTuple(len(plainTuple(s))), plainTuple(s))
	case s.Path != nil:
		c := call{function: g.ValueFor(*s.Path, g.fn.name)}
		for _, arg := range s.Args {
			c.args = append(c.args, g.locatedDecoder(arg))
		}
		return c
	}
	return call{function: s.Param}
}

// failsWithMarker reports whether the closure for s may fail with a marker in place of a path.
func failsWithMarker(s *derive.Shape) bool {
	return s.Kind == derive.Scalar || s.Kind == derive.List || s.Kind == derive.Array || isOption(s) ||
		plainTuple(s) != nil
}

// locatedDecoder returns a closure for s whose errors are all paths.
func (g *generator) locatedDecoder(s *derive.Shape) ast.Expr {
	if failsWithMarker(s) {
		return g.partial(g.located(g.closure(s)))
	}
	return g.closure(s)
}

// located returns the call of decoder that replaces a marker by the path of the part being decoded.
func (g *generator) located(decoder ast.Expr) call {
	return call{g.decodeAt(), []ast.Expr{g.errorPath(), decoder}}
}

func (g *generator) decodeComposite(s *derive.Shape, json ast.Expr) ast.Expr {
	var cases []*ast.Case
	otherwise := g.mismatch()
	if s == g.extension {
		otherwise = g.App(g.fallback, json)
	}
	// Where other constructors are tried afterwards, a name with the wrong number of
	// arguments is left to them. Elsewhere the name decides, which takes less code.
	byName := s != g.extension && !slices.ContainsFunc(s.Alternatives, inherits)
	for _, a := range s.Alternatives {
		switch {
		case a.Form == derive.Record:
			return g.decodeRecord(s, a, json)
		case a.Form == derive.Tuple:
			return g.decodeLabelledTuple(s, json)
		case a.Form == derive.Inherit:
			pattern, x := g.Variable("x")
			otherwise = g.Expr("match $1 with Ok $2 -> Ok $3 | Error _ -> $4",
				g.Apply(a.Parts[0], json), pattern, g.Construct(a, []ast.Expr{x}), otherwise)
		case byName:
			cases = append(cases, g.Case("$1 -> $2", g.jsonName(a), g.decodeConstructor(s, a, json)))
		default:
			items := slices.Repeat([]ast.Pattern{g.Pattern("_")}, jsonArity(a))
			body := g.decodeConstructor(s, a, json)
			cases = append(cases, g.Case("`List [`String $1; $2...] -> $3", g.jsonName(a), items, body))
		}
	}
	if byName {
		json = g.App(g.constructorName(), json)
	}
	return g.Match(json, append(cases, g.Case("_ -> $1", otherwise)))
}

// jsonArity returns how many items follow the name of a constructor or a tag.
func jsonArity(a *derive.Alternative) int {
	if a.Form == derive.InlineRecord {
		return 1
	}
	if tuple := spread(a); tuple != nil {
		return len(tuple.Alternatives[0].Parts)
	}
	return len(a.Parts)
}

// decodeConstructor decodes json, which has the name of the constructor or tag a of s.
func (g *generator) decodeConstructor(s *derive.Shape, a *derive.Alternative, json ast.Expr) ast.Expr {
	if a.Form == derive.InlineRecord {
		return g.decodeRecord(s, a, g.App(g.onlyArgument(), json))
	}
	parts, build := a.Parts, func(parts []ast.Expr) ast.Expr { return g.Construct(a, parts) }
	if tuple := spread(a); tuple != nil {
		inner := tuple.Alternatives[0]
		parts = inner.Parts
		build = func(parts []ast.Expr) ast.Expr { return g.Construct(a, []ast.Expr{g.Construct(inner, parts)}) }
	}
	decoders := g.pack(g.callOn(nil, parts).args)
	c := call{g.decodeArguments(len(parts)), slices.Concat([]ast.Expr{g.errorPath()}, decoders)}
	return g.run(c, g.builder(s, len(parts), build), json)
}

// decodeLabelledTuple decodes a plain tuple, and adds the labels.
func (g *generator) decodeLabelledTuple(s *derive.Shape, json ast.Expr) ast.Expr {
	a := s.Alternatives[0]
	patterns, parts := g.Variables("x", len(a.Parts))
	plain := g.run(g.located(g.partial(g.callOn(g.decodeTuple(len(parts)), a.Parts))), json)
	return g.Expr("Result.map (fun ($1...) -> $2) $3", patterns, g.Construct(a, parts), plain)
}

// decodeRecord decodes the record a, which is s or one of its constructors.
func (g *generator) decodeRecord(s *derive.Shape, a *derive.Alternative, json ast.Expr) ast.Expr {
	var labels []string
	var indices []*ast.Case
	var decoders, defaults []ast.Expr
	hasDefaults := false
	for i, field := range a.Parts {
		labels = append(labels, field.Label)
		indices = append(indices, g.Case("$1 -> $2", g.key(field), i))
		decoders = append(decoders, g.within(field.Label, func() ast.Expr { return g.closure(field) }))
		if byDefault, ok := jsonDefaultAttr.Get(g.Context, field.Node); ok {
			hasDefaults = true
			defaults = append(defaults, g.Expr("Some (fun () -> $1)", g.Typed(byDefault, field)))
		} else {
			defaults = append(defaults, g.Constant("None"))
		}
	}
	strict := g.Expr("$1", strictOption.Get(g.Request))
	index := g.Expr("function $1... | _ -> -1", indices)
	args := []ast.Expr{strict, g.errorPath(), g.text(strings.Join(labels, " ")), index}
	args = append(args, g.pack(decoders)...)
	if hasDefaults {
		args = append(args, ast.NewTuple(g.Loc.Ghost(), defaults...))
	}
	build := g.builder(s, len(a.Parts), func(parts []ast.Expr) ast.Expr { return g.Construct(a, parts) })
	return g.run(call{g.decodeMembers(len(a.Parts), hasDefaults), args}, build, json)
}

// builder returns the function that takes n parts, and makes a value of s from them.
func (g *generator) builder(s *derive.Shape, n int, build func([]ast.Expr) ast.Expr) ast.Expr {
	patterns, parts := g.Variables("x", n)
	if n > maxCurried {
		patterns = []ast.Pattern{g.TuplePattern(patterns...)}
	}
	value := build(parts)
	if d, ok := s.Node.(*ast.TypeDecl); ok && len(g.Request.Decls) > 1 {
		// Another type of the group may have the same constructors or fields.
		value = g.Expr("($1 : $2)", value, g.AnyInstance(d))
	}
	return g.Fun(patterns, value)
}

// pack returns the arguments that give a helper one value for each part.
func (g *generator) pack(values []ast.Expr) []ast.Expr {
	if len(values) > maxCurried {
		return []ast.Expr{ast.NewTuple(g.Loc.Ghost(), values...)}
	}
	return values
}
