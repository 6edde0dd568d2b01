package deriving

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

func decodeFunction() *function {
	return newFunction("yojson", function{
		affix: affix{suffix: "of_yojson"}, args: []string{"json"}, code: decodeCode,
		builds: true, callsAll: true, asksModule: true, openParams: true, inlineParams: true,
		custom: mapper.NewAttribute("deriving.yojson.of_yojson", mapper.Expr),
		signature: func(g *generator, t, _ ast.Type) ast.Type {
			return g.Type("$1 -> ($2, string) result", g.jsonType(), t)
		},
	})
}

func raisingWrapper() *wrapper {
	return &wrapper{
		affix:     affix{suffix: "of_yojson_exn"},
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $2", g.jsonType(), t) },
		body: func(g *generator, decode ast.Expr) ast.Expr {
			return g.Expr("fun json -> match $1 json with Ok x -> x | Error message -> failwith message", decode)
		},
	}
}

// mismatch returns the error for JSON that does not fit the part being decoded.
func (g *generator) mismatch() ast.Expr {
	return g.Expr("Error $1", strings.Join(slices.Concat(g.typePath(), g.path), "."))
}

// typePath returns the modules around the type, and its name unless it is only being extended.
func (g *generator) typePath() []string {
	switch {
	case g.decl == nil:
		return nil
	case g.request.Extension != nil:
		return g.modulePath()
	}
	return append(g.modulePath(), g.decl.Name.Text)
}

// within returns what decode does, with name added to the path in its errors.
func (g *generator) within(name string, decode func() ast.Expr) ast.Expr {
	g.path = append(g.path, name)
	defer func() { g.path = g.path[:len(g.path)-1] }()
	return decode()
}

func decodeCode(g *generator, s *shape, args []ast.Expr) ast.Expr {
	switch json := args[0]; {
	case isJSON(s):
		return g.Expr("Ok $1", json)
	case isPrivate(s):
		return g.failPrivate()
	case s.kind == extensibleKind:
		return g.callHook(args)
	case s.kind == scalarKind:
		return g.decodeScalar(s, json)
	case s.kind == listKind:
		return g.decodeList(s, json)
	case s.kind == arrayKind:
		return g.Expr("Result.map $1.of_list $2", g.arrayModule(s), g.decodeList(s, json))
	case s.kind == refKind:
		return g.Expr("Result.map ref $1", g.within("contents", func() ast.Expr { return g.apply(s.args[0], json) }))
	case s.kind == compositeKind && s.name == "option":
		return g.Expr("match $1 with `Null -> Ok None | _ -> Result.map Option.some $2", json, g.apply(s.args[0], json))
	case s.kind == compositeKind && s.name == "":
		g.checkJSONNames(s)
		return g.decodeComposite(s, json)
	}
	return g.call(s, args)
}

func (g *generator) decodeScalar(s *shape, json ast.Expr) ast.Expr {
	switch s.name {
	case "unit":
		return g.Expr("match $1 with `Null -> Ok () | _ -> $2", json, g.mismatch())
	case "bool":
		return g.Expr("match $1 with `Bool x -> Ok (x : bool) | _ -> $2", json, g.mismatch())
	case "int":
		return g.Expr("match $1 with `Int x -> Ok (x : int) | _ -> $2", json, g.mismatch())
	case "string":
		return g.Expr("match $1 with `String x -> Ok (x : string) | _ -> $2", json, g.mismatch())
	case "bytes":
		return g.Expr("match $1 with `String x -> Ok (Bytes.of_string x) | _ -> $2", json, g.mismatch())
	case "char":
		return g.Expr("match $1 with `String x when String.length x = 1 -> Ok (String.get x 0) | _ -> $2", json, g.mismatch())
	case "float":
		return g.Expr("match $1 with `Float x -> Ok (x : float) | `Int x -> Ok (float_of_int x)"+
			"| `Intlit x -> (match float_of_string_opt x with Some x when Float.is_finite x -> Ok x | _ -> $2)"+
			"| _ -> $2", json, g.mismatch())
	}
	return g.decodeInteger(s, json)
}

// decodeInteger decodes a boxed integer, and refuses one that its type cannot hold.
func (g *generator) decodeInteger(s *shape, json ast.Expr) ast.Expr {
	module, asString := g.integerModule(s)
	pattern, digits := g.variable("digits")
	// With a prefix such as 0x, of_string_opt lets a number wrap round to the other sign.
	parse := g.Expr(`match $1.of_string_opt $2 with
		| Some x when x = $1.zero || (x < $1.zero) = (String.get $2 0 = '-') -> Ok x
		| _ -> $3`, module, digits, g.mismatch())
	if asString {
		return g.Expr("match $1 with `String $2 -> $3 | _ -> $4", json, pattern, parse, g.mismatch())
	}
	return g.Expr("match $1 with `Int x when $5.to_int ($5.of_int x) = x -> Ok ($5.of_int x)"+
		"| `Intlit $2 -> $3 | _ -> $4",
		json, pattern, parse, g.mismatch(), module)
}

func (g *generator) decodeList(s *shape, json ast.Expr) ast.Expr {
	pattern, item := g.variable("json")
	return g.Expr("match $1 with `List items ->"+`
			let rec loop decoded = function
				| [] -> Ok (List.rev decoded)
				| $2 :: items -> (match $3 with Ok x -> loop (x :: decoded) items | Error message -> Error message)
			in loop [] items
		| _ -> $4`, json, pattern, g.apply(s.args[0], item), g.mismatch())
}

func (g *generator) decodeComposite(s *shape, json ast.Expr) ast.Expr {
	var cases []*ast.Case
	otherwise := g.mismatch()
	if s.fallback != nil {
		otherwise = g.Expr("$1 $2", s.fallback, json)
	}
	for _, a := range s.alternatives {
		switch a.form {
		case recordForm:
			return g.decodeRecord(a, json)
		case inheritForm:
			pattern, x := g.variable("x")
			widened := g.construct(a, []ast.Expr{x})
			otherwise = g.Expr("match $1 with Ok $2 -> Ok $3 | Error _ -> $4", g.apply(a.parts[0], json), pattern, widened, otherwise)
		case inlineRecordForm:
			pattern, record := g.variable("json")
			cases = append(cases, g.Case("`List [`String $1; $2] -> $3", g.jsonName(a), pattern, g.decodeRecord(a, record)))
		default:
			cases = append(cases, g.decodeItems(a))
		}
	}
	return g.match(json, append(cases, g.Case("_ -> $1", otherwise)))
}

// decodeItems returns the case for a tuple, a constructor or a tag.
func (g *generator) decodeItems(a *alternative) *ast.Case {
	args, build := a, func(parts []ast.Expr) ast.Expr { return g.construct(a, parts) }
	if tuple := spread(a); tuple != nil {
		args = tuple.alternatives[0]
		build = func(parts []ast.Expr) ast.Expr { return g.construct(a, []ast.Expr{g.construct(args, parts)}) }
	}
	patterns, results := g.variables("json", len(args.parts))
	for i, s := range args.parts {
		results[i] = g.apply(s, results[i])
	}
	if a.form != tupleForm {
		patterns = slices.Insert(patterns, 0, g.Pattern("`String $1", g.jsonName(a)))
	}
	return g.Case("`List [$1...] -> $2", patterns, g.allOk(results, args.callsOut, build))
}

// allOk evaluates results in order, and builds a value from them. Of several errors it
// gives the last, as ppx_deriving_yojson does.
func (g *generator) allOk(results []ast.Expr, hasEffect func(i int) bool, build func([]ast.Expr) ast.Expr) ast.Expr {
	return g.inOrder(results, hasEffect, func(results []ast.Expr) ast.Expr {
		patterns, parts := g.variables("x", len(results))
		e := g.Expr("Ok $1", build(parts))
		for i, result := range results {
			e = g.Expr("match $1 with Error message -> Error message | Ok $2 -> $3", result, patterns[i], e)
		}
		return e
	})
}

// decodeRecord decodes the members of an object, in their order, into a slot for each
// field. Then it evaluates the defaults of the fields that are missing.
func (g *generator) decodeRecord(a *alternative, json ast.Expr) ast.Expr {
	var (
		slots   []*ast.Binding
		cases   []*ast.Case
		results []ast.Expr
	)
	memberPattern, member := g.variable("json")
	for _, s := range a.parts {
		slotPattern, slot := g.variable("slot")
		decoded := g.within(s.field, func() ast.Expr { return g.apply(s, member) })
		absent := g.within(s.field, g.mismatch)
		if byDefault, ok := jsonDefaultAttr.Get(g.Context, s.node); ok {
			absent = g.Expr("Ok $1", g.typed(byDefault, s))
		}
		slots = append(slots, g.Binding("$1 = ref None", slotPattern))
		cases = append(cases, g.Case("$1, $2 -> $3 := Some $4; true", g.key(s), memberPattern, slot, decoded))
		results = append(results, g.Expr("match ! $1 with Some result -> result | None -> $2", slot, absent))
	}
	hasDefault := func(i int) bool { return jsonDefaultAttr.Has(g.Context, a.parts[i].node) }
	record := g.allOk(results, hasDefault, func(parts []ast.Expr) ast.Expr { return g.construct(a, parts) })
	return g.Expr("match $1 with `Assoc members ->"+`
			let $2... in
			if List.for_all (function $3... | _ -> $4) members then $5 else $6
		| _ -> $6`, json, slots, cases, !strictOption.Get(g.request), record, g.mismatch())
}
