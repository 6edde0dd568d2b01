package deriving

// These are the helpers that derived decoders call.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// maxCurried is the most parts that a helper takes as separate arguments. More go in a
// tuple, since the code that ocamlopt links for an arity grows with its square.
const maxCurried = 12

// packed returns the parameters or arguments for n parts, as [generator.pack] passes them.
func packed(n int, name string) string {
	if n > maxCurried {
		return "(" + numbered(n, name, ", ") + ")"
	}
	return numbered(n, name, " ")
}

// misfit is the marker for JSON that does not fit. Markers are told by their address.
func (g *generator) misfit() ast.Expr { return g.Helper("misfit", `"<JSON that does not fit>"`) }

// missing is the marker for a field that has no member.
func (g *generator) missing() ast.Expr { return g.Helper("missing", `"<a missing member of JSON>"`) }

// failAt makes an error from a path, and a message that may be the marker.
func (g *generator) failAt() ast.Expr {
	return g.Helper("fail_at", "fun path message -> Error (if message == $1 then path else message)", g.misfit())
}

// decodeAt runs a decoder, and replaces its marker by a path.
func (g *generator) decodeAt() ast.Expr {
	return g.Helper("decode_at",
		"fun path decode json -> match decode json with Error message -> $1 path message | ok -> ok", g.failAt())
}

func (g *generator) decodeScalar(s *derive.Shape) ast.Expr {
	var cases string
	switch s.Name {
	case "unit":
		cases = "`Null -> Ok ()"
	case "bool":
		cases = "`Bool x -> Ok (x : bool)"
	case "int":
		cases = "`Int x -> Ok (x : int)"
	case "string":
		cases = "`String x -> Ok (x : string)"
	case "bytes":
		cases = "`String x -> Ok (Bytes.of_string x)"
	case "char":
		cases = "`String x when String.length x = 1 -> Ok (String.get x 0)"
	case "float":
		cases = "`Float x -> Ok (x : float) | `Int x -> Ok (float_of_int x)" +
			"| `Intlit x -> (match float_of_string_opt x with Some x when Float.is_finite x -> Ok x | _ -> Error $1)"
	default:
		cases = g.integerCases(s)
	}
	return g.Helper("decode_"+s.Name, "function "+cases+" | _ -> Error $1", g.misfit())
}

// integerCases decode a boxed integer, and refuse one that its type cannot hold.
func (g *generator) integerCases(s *derive.Shape) string {
	// With a prefix such as 0x, of_string_opt lets a number wrap round to the other sign.
	const parse = `(match M.of_string_opt digits with
		| Some x when x = M.zero || (x < M.zero) = (String.get digits 0 = '-') -> Ok x
		| _ -> Error $1)`
	cases := "`Int x when M.to_int (M.of_int x) = x -> Ok (M.of_int x) | `Intlit digits -> " + parse
	module, asString := g.integerModule(s)
	if asString {
		cases = "`String digits -> " + parse
	}
	return strings.ReplaceAll(cases, "M.", module+".")
}

// decodeContainer returns the helper for s, a built-in type with a parameter.
func (g *generator) decodeContainer(s *derive.Shape) ast.Expr {
	switch s.Name {
	case "option":
		return g.Helper("decode_option", "fun decode json -> match json with `Null -> Ok None"+
			"| _ -> match decode json with Ok x -> Ok (Some x) | Error message -> Error message")
	case "ref":
		return g.Helper("decode_ref", "fun decode json -> Result.map ref (decode json)")
	}
	list := g.Helper("decode_list", `fun decode json ->
		let rec loop decode decoded = function
			| [] -> Ok (List.rev decoded)
			| json :: items ->
				match decode json with Ok x -> loop decode (x :: decoded) items | Error message -> Error message
		in match json with `+"`List items -> loop decode [] items | _ -> Error $1", g.misfit())
	if s.Kind == derive.List {
		return list
	}
	return g.Helper("decode_"+s.Name,
		"fun decode json -> Result.map "+arrayModuleName(s)+".of_list ($1 decode json)", list)
}

// allOk returns the template that goes on if n results are all good, with their values in
// x0, x1, …. Of several errors it gives the last, as ppx_deriving_yojson does.
func allOk(n int, result, fail string) string {
	steps := copies(n, "match "+result+" with Error message -> "+fail+" | Ok x# -> ")
	slices.Reverse(steps)
	return strings.Join(steps, "")
}

// decodeEach is the template that decodes one of several items.
const decodeEach = "let result# = decode# json# in "

// decodeTuple decodes a list of n items.
func (g *generator) decodeTuple(n int) ast.Expr {
	return g.Helper("decode_tuple", "fun "+numbered(n, "decode#", " ")+" json -> match json with"+
		"| `List ["+numbered(n, "json#", "; ")+"] -> ("+numbered(n, decodeEach, "")+
		allOk(n, "result#", "Error message")+"Ok ("+numbered(n, "x#", ", ")+"))"+
		"| _ -> Error $1", g.misfit())
}

// constructorName returns the name at the head of a list. For other JSON any name will do,
// since the helper for the constructor's arguments then refuses it.
func (g *generator) constructorName() ast.Expr {
	return g.Helper("constructor_name", "function `List (`String name :: _) -> (name : string) | _ -> \"\"")
}

// onlyArgument returns the one item after a name, or else something that is no record.
func (g *generator) onlyArgument() ast.Expr {
	return g.Helper("only_argument", "function `List [`String _; json] -> json | _ -> `Null")
}

// decodeArguments decodes a list of a name and n items. With none, build is the value itself.
func (g *generator) decodeArguments(n int) ast.Expr {
	if n == 0 {
		return g.Helper("decode_constant",
			"fun path value json -> match json with `List [`String _] -> Ok value | _ -> Error (path : string)")
	}
	return g.Helper("decode_arguments", "fun path "+packed(n, "decode#")+" build json -> match json with"+
		"| `List [`String _; "+numbered(n, "json#", "; ")+"] -> ("+numbered(n, decodeEach, "")+
		allOk(n, "result#", "$1 path message")+"Ok (build "+packed(n, "x#")+"))"+
		"| _ -> Error path", g.failAt())
}

// decodeMembers decodes the members of an object, in their order, into a slot for each of
// n fields. Then it evaluates the defaults of the fields that are missing. Index gives the
// number of the field that has a key, and labels has the fields' names for the paths in errors.
func (g *generator) decodeMembers(n int, hasDefaults bool) ast.Expr {
	fail := g.Helper("fail_at_field", `fun path labels i message ->
		if message == $1 || message == $2 then Error (path ^ "." ^ List.nth (String.split_on_char ' ' labels) i)
		else Error message`, g.misfit(), g.missing())
	helpers := []ast.Expr{g.missing(), fail}
	var defaults, fillIn string
	if hasDefaults {
		defaults = " (" + numbered(n, "default#", ", ") + ")"
		fillIn = numbered(n, "slot# := $3 !slot# default#; ", "")
		helpers = append(helpers, g.Helper("or_default", `fun result default ->
			match result, default with
			| Error message, Some default when message == $1 -> Ok (default ())
			| _ -> result`, g.missing()))
	}
	return g.Helper("decode_record", "fun strict path labels index "+packed(n, "decode#")+defaults+` build json ->
		match json with `+"`"+`Assoc members ->
			let `+numbered(n, "slot# = ref (Error $1)", " and ")+` and members = ref members and fits = ref true in
			while !fits && !members != [] do
				match !members with
				| [] -> ()
				| (key, json) :: rest ->
					members := rest;
					match index (key : string) with `+numbered(n, "# -> slot# := decode# json", " | ")+`
					| _ -> fits := not strict
			done;
			if !fits then (`+fillIn+allOk(n, "!slot#", "$2 path labels # message")+"Ok (build "+packed(n, "x#")+`))
			else Error path
		| _ -> Error path`, helpers...)
}
