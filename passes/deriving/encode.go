package deriving

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

func encodeFunction() *function {
	return newFunction("yojson", function{
		name: derive.Suffixed("to_yojson"), args: []string{"x"}, inputs: 1, code: encodeCode,
		callee:   encodeCallee,
		callsAll: true, asksModule: true, openParams: true, inlineParams: true,
		custom:    mapper.NewAttribute("deriving.yojson.to_yojson", mapper.Expr),
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $2", t, g.jsonType()) },
	})
}

func encodeCode(g *generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	x := args[0]
	switch {
	case isJSON(s):
		return x
	case s.Kind == derive.Extensible:
		return g.callHook(args)
	case s.Kind == derive.Scalar:
		return g.Expr(g.scalarEncoding(s), x)
	case s.Kind == derive.Ref:
		return g.Apply(s.Args[0], g.contents(s, x))
	}
	if c := encodeCallee(g, s); c.function != nil {
		return g.run(c, x)
	}
	if s.Kind == derive.Composite {
		g.checkJSONNames(s)
		return g.withFallback(s, x, g.Cases(s, x, g.encodeAlternative))
	}
	return g.Call(s, args)
}

func encodeCallee(g *generator, s *derive.Shape) call {
	switch {
	case isJSON(s) || s.Kind == derive.Ref:
		return call{}
	case s.Kind == derive.Scalar:
		body := strings.ReplaceAll(g.scalarEncoding(s), "$1", "x")
		return call{function: g.Helper("encode_"+s.Name, "fun x -> "+body)}
	case s.Kind == derive.List:
		return g.callOn(g.encodeList(), s.Args)
	case s.Kind == derive.Array:
		module := arrayModuleName(s)
		template := "fun encode items -> `List (" + module + ".to_list (" + module + ".map encode items))"
		return g.callOn(g.Helper("encode_"+s.Name, template), s.Args)
	case isOption(s):
		const template = "fun encode x -> match x with None -> `Null | Some x -> encode x"
		return g.callOn(g.Helper("encode_option", template), s.Args)
	case plainTuple(s) != nil:
		n := len(plainTuple(s))
		template := "fun " + numbered(n, "encode#", " ") + " (" + numbered(n, "x#", ", ") + ") -> " +
			numbered(n, encodeEach, "") + "`List [" + numbered(n, "json#", "; ") + "]"
		return g.callOn(g.Helper("encode_tuple", template), plainTuple(s))
	}
	return g.namedCall(s)
}

// encodeEach is the template that encodes one of several parts.
const encodeEach = "let json# = encode# x# in "

// encodeList returns the helper for lists. It maps the first few items directly, which is
// quickest, and the others with no use of the stack.
func (g *generator) encodeList() ast.Expr {
	return g.Helper("encode_list", `fun encode items ->
		let rec map encode depth = function
			| [] -> []
			| x :: rest when depth < 8 -> let json = encode x in json :: map encode (depth + 1) rest
			| rest -> List.rev (List.rev_map encode rest)
		in `+"`List (map encode 0 items)")
}

// scalarEncoding returns the template that encodes $1, of the scalar type s.
func (g *generator) scalarEncoding(s *derive.Shape) string {
	switch s.Name {
	case "unit":
		return "let () = $1 in `Null"
	case "bool":
		return "`Bool ($1 : bool)"
	case "int":
		return "`Int ($1 : int)"
	case "float":
		return "`Float ($1 : float)"
	case "string":
		return "`String ($1 : string)"
	case "bytes":
		return "`String (Bytes.to_string $1)"
	case "char":
		return "`String (String.make 1 $1)"
	}
	module, asString := g.integerModule(s)
	if asString {
		return "`String (" + module + ".to_string $1)"
	}
	return "`Intlit (" + module + ".to_string $1)"
}

func (g *generator) encodeAlternative(a *derive.Alternative, parts []ast.Expr) ast.Expr {
	switch a.Form {
	case derive.Inherit:
		return g.Apply(a.Parts[0], parts[0])
	case derive.Record:
		return g.encodeRecord(a, parts)
	case derive.InlineRecord:
		return g.Expr("`List [`String $1; $2]", g.jsonName(a), g.encodeRecord(a, parts))
	case derive.Tuple:
		return g.encodeAll(a, parts, func(items []ast.Expr) ast.Expr { return g.Expr("`List [$1...]", items) })
	}
	named := func(args *derive.Alternative, parts []ast.Expr) ast.Expr {
		if n := len(parts); n > 0 && n <= maxEncodedArguments {
			return g.encodeArguments(g.jsonName(a), args, parts)
		}
		return g.encodeAll(args, parts, func(items []ast.Expr) ast.Expr {
			return g.Expr("`List [`String $1; $2...]", g.jsonName(a), items)
		})
	}
	if tuple := spread(a); tuple != nil {
		return g.Cases(tuple, parts[0], named)
	}
	return named(a, parts)
}

// maxEncodedArguments is the most arguments for which a constructor is left to a helper.
// More are rare, and would not be passed in registers.
const maxEncodedArguments = 4

// encodeArguments returns the list of a name and the parts of a.
func (g *generator) encodeArguments(name string, a *derive.Alternative, parts []ast.Expr) ast.Expr {
	n := len(parts)
	helper := g.Helper("encode_arguments", "fun name "+numbered(n, "encode# x#", " ")+" -> "+
		numbered(n, encodeEach, "")+"`List [name; "+numbered(n, "json#", "; ")+"]")
	args := []ast.Expr{g.Expr("`String $1", name)}
	for i, s := range a.Parts {
		args = append(args, g.closure(s), parts[i])
	}
	return g.App(helper, args...)
}

// encodeAll encodes the parts of a in order, and returns what build makes of them.
func (g *generator) encodeAll(a *derive.Alternative, parts []ast.Expr, build func([]ast.Expr) ast.Expr) ast.Expr {
	encoded := make([]ast.Expr, len(parts))
	for i, s := range a.Parts {
		encoded[i] = g.Apply(s, parts[i])
	}
	mayCallUser := func(i int) bool {
		s := a.Parts[i]
		return s.Kind != derive.Scalar || len(s.Node.Attributes()) > 0 || s.Path.Prefix != nil
	}
	return g.InOrder(encoded, mayCallUser, build)
}

func (g *generator) encodeRecord(a *derive.Alternative, parts []ast.Expr) ast.Expr {
	if slices.ContainsFunc(a.Parts, func(s *derive.Shape) bool { return jsonDefaultAttr.Has(g.Context, s.Node) }) {
		return g.encodeSparseRecord(a, parts)
	}
	return g.encodeAll(a, parts, func(encoded []ast.Expr) ast.Expr {
		members := make([]ast.Expr, len(encoded))
		for i, s := range a.Parts {
			members[i] = g.Expr("$1, $2", g.key(s), encoded[i])
		}
		return g.Expr("`Assoc [$1...]", members)
	})
}

// encodeSparseRecord leaves out the fields that have their default value. It collects
// the others in reverse.
func (g *generator) encodeSparseRecord(a *derive.Alternative, parts []ast.Expr) ast.Expr {
	pattern, members := g.Variable("members")
	e := g.Expr("`Assoc (List.rev $1)", members)
	for i, s := range slices.Backward(a.Parts) {
		more := g.Expr("($1, $2) :: $3", g.key(s), g.Apply(s, parts[i]), members)
		if byDefault, ok := jsonDefaultAttr.Get(g.Context, s.Node); ok {
			more = g.Expr("if $1 = $2 then $3 else $4", parts[i], byDefault, members, more)
		}
		e = g.Let(pattern, more, e)
	}
	return g.Let(pattern, g.Constant("[]"), e)
}
