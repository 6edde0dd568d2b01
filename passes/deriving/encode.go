package deriving

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

func encodeFunction() *function {
	return newFunction("yojson", function{
		affix: affix{suffix: "to_yojson"}, args: []string{"x"}, inputs: 1, code: encodeCode,
		callsAll: true, asksModule: true, openParams: true, inlineParams: true,
		custom:    mapper.NewAttribute("deriving.yojson.to_yojson", mapper.Expr),
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $2", t, g.jsonType()) },
	})
}

func encodeCode(g *generator, s *shape, args []ast.Expr) ast.Expr {
	switch x := args[0]; {
	case isJSON(s):
		return x
	case s.kind == extensibleKind:
		return g.callHook(args)
	case s.kind == scalarKind:
		return g.encodeScalar(s, x)
	case s.kind == listKind:
		return g.Expr("`List (List.rev (List.rev_map $1 $2))", g.closure(s.args[0]), x)
	case s.kind == arrayKind:
		return g.Expr("`List ($1.to_list ($1.map $2 $3))", g.arrayModule(s), g.closure(s.args[0]), x)
	case s.kind == refKind:
		return g.apply(s.args[0], g.contents(s, x))
	case s.kind == compositeKind && s.name == "option":
		pattern, some := g.variable("x")
		return g.Expr("match $1 with None -> `Null | Some $2 -> $3", x, pattern, g.apply(s.args[0], some))
	case s.kind == compositeKind && s.name == "":
		g.checkJSONNames(s)
		return g.cases(s, x, g.encodeAlternative)
	}
	return g.call(s, args)
}

func (g *generator) encodeScalar(s *shape, x ast.Expr) ast.Expr {
	switch s.name {
	case "unit":
		return g.Expr("let () = $1 in `Null", x)
	case "bool":
		return g.Expr("`Bool ($1 : bool)", x)
	case "int":
		return g.Expr("`Int ($1 : int)", x)
	case "float":
		return g.Expr("`Float ($1 : float)", x)
	case "string":
		return g.Expr("`String ($1 : string)", x)
	case "bytes":
		return g.Expr("`String (Bytes.to_string $1)", x)
	case "char":
		return g.Expr("`String (String.make 1 $1)", x)
	}
	module, asString := g.integerModule(s)
	if asString {
		return g.Expr("`String ($1.to_string $2)", module, x)
	}
	return g.Expr("`Intlit ($1.to_string $2)", module, x)
}

func (g *generator) encodeAlternative(a *alternative, parts []ast.Expr) ast.Expr {
	switch a.form {
	case inheritForm:
		return g.apply(a.parts[0], parts[0])
	case recordForm:
		return g.encodeRecord(a, parts)
	case inlineRecordForm:
		return g.Expr("`List [`String $1; $2]", g.jsonName(a), g.encodeRecord(a, parts))
	case tupleForm:
		return g.encodeAll(a, parts, func(items []ast.Expr) ast.Expr { return g.Expr("`List [$1...]", items) })
	}
	named := func(args *alternative, parts []ast.Expr) ast.Expr {
		return g.encodeAll(args, parts, func(items []ast.Expr) ast.Expr {
			return g.Expr("`List [`String $1; $2...]", g.jsonName(a), items)
		})
	}
	if tuple := spread(a); tuple != nil {
		return g.cases(tuple, parts[0], named)
	}
	return named(a, parts)
}

// encodeAll encodes the parts of a in order, and returns what build makes of them.
func (g *generator) encodeAll(a *alternative, parts []ast.Expr, build func([]ast.Expr) ast.Expr) ast.Expr {
	encoded := make([]ast.Expr, len(parts))
	for i, s := range a.parts {
		encoded[i] = g.apply(s, parts[i])
	}
	return g.inOrder(encoded, a.callsOut, build)
}

func (g *generator) encodeRecord(a *alternative, parts []ast.Expr) ast.Expr {
	if slices.ContainsFunc(a.parts, func(s *shape) bool { return jsonDefaultAttr.Has(g.Context, s.node) }) {
		return g.encodeSparseRecord(a, parts)
	}
	return g.encodeAll(a, parts, func(encoded []ast.Expr) ast.Expr {
		members := make([]ast.Expr, len(encoded))
		for i, s := range a.parts {
			members[i] = g.Expr("$1, $2", g.key(s), encoded[i])
		}
		return g.Expr("`Assoc [$1...]", members)
	})
}

// encodeSparseRecord leaves out the fields that have their default value. It collects
// the others in reverse.
func (g *generator) encodeSparseRecord(a *alternative, parts []ast.Expr) ast.Expr {
	pattern, members := g.variable("members")
	e := g.Expr("`Assoc (List.rev $1)", members)
	for i, s := range slices.Backward(a.parts) {
		more := g.Expr("($1, $2) :: $3", g.key(s), g.apply(s, parts[i]), members)
		if byDefault, ok := jsonDefaultAttr.Get(g.Context, s.node); ok {
			more = g.Expr("if $1 = $2 then $3 else $4", parts[i], byDefault, members, more)
		}
		e = g.let(pattern, more, e)
	}
	return g.let(pattern, g.constant("[]"), e)
}
