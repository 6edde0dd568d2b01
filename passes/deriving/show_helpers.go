package deriving

// These are the helpers that derived printers call. Each comment gives the format that its
// helper prints. They call Format's functions directly, which is quicker than fprintf.

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// printText is pp_print_string, which ocamlopt would otherwise inline.
func (g *generator) printText() ast.Expr {
	return g.Helper("pp_text", "fun fmt text -> Format.pp_print_string fmt text")
}

// printInstead prints text in place of a value.
func (g *generator) printInstead(text string) call {
	return call{g.Helper("pp_instead", "fun text fmt _ -> $1 fmt text", g.printText()), []ast.Expr{g.text(text)}}
}

// printAfterText is for "TEXT%a".
func (g *generator) printAfterText() ast.Expr {
	return g.Helper("pp_after", "fun text pp fmt x -> $1 fmt text; pp fmt x", g.printText())
}

func (g *generator) printScalar(name string) ast.Expr {
	var format string
	switch name {
	case "int", "bool":
		return g.Constant("Format.pp_print_" + name)
	case "unit":
		return g.Helper("pp_unit", `fun fmt () -> $1 fmt "()"`, g.printText())
	case "bytes":
		return g.Helper("pp_bytes", `fun fmt x -> Format.fprintf fmt "%S" (Bytes.to_string x)`)
	case "char":
		format = "%C"
	case "string":
		format = "%S"
	case "float":
		format = "%F"
	case "int32":
		format = "%ldl"
	case "int64":
		format = "%LdL"
	case "nativeint":
		format = "%ndn"
	}
	return g.Helper("pp_"+name, `fun fmt x -> Format.fprintf fmt "`+format+`" x`)
}

// printContainer returns the helper for s, a built-in type with parameters.
func (g *generator) printContainer(s *derive.Shape) ast.Expr {
	switch s.Name {
	case "list": // "@[<2>[%a;@ %a@,]@]"
		return g.Helper("pp_list", `fun pp fmt items ->
			Format.pp_open_box fmt 2; $1 fmt "[";
			(match items with
			| [] -> ()
			| first :: rest ->
				pp fmt first;
				List.iter (fun x -> $1 fmt ";"; Format.pp_print_space fmt (); pp fmt x) rest);
			Format.pp_print_cut fmt (); $1 fmt "]"; Format.pp_close_box fmt ()`, g.printText())
	case "option":
		return g.Helper("pp_option", `fun pp fmt x ->
			match x with None -> $1 fmt "None" | Some x -> $1 fmt "(Some "; pp fmt x; $1 fmt ")"`, g.printText())
	case "result":
		return g.Helper("pp_result", `fun pp_ok pp_error fmt x ->
			(match x with Ok x -> $1 fmt "(Ok "; pp_ok fmt x | Error x -> $1 fmt "(Error "; pp_error fmt x);
			$1 fmt ")"`, g.printText())
	case "ref":
		return g.Helper("pp_ref", `fun pp fmt x -> $1 fmt "ref ("; pp fmt !x; $1 fmt ")"`, g.printText())
	case "lazy_t":
		return g.Helper("pp_lazy", `fun pp fmt x ->
			if Lazy.is_val x then pp fmt (Lazy.force x) else $1 fmt "<not evaluated>"`, g.printText())
	}
	// "@[<2>[|%a;@ %a@,|]@]"
	return g.Helper("pp_"+s.Name, `fun pp fmt items ->
		Format.pp_open_box fmt 2; $1 fmt "[|";
		`+arrayModuleName(s)+`.iteri (fun i x -> if i > 0 then ($1 fmt ";"; Format.pp_print_space fmt ()); pp fmt x) items;
		Format.pp_print_cut fmt (); $1 fmt "|]"; Format.pp_close_box fmt ()`, g.printText())
}

// printTuple is for "(@[%a,@ %a@])", with n parts.
func (g *generator) printTuple(n int) ast.Expr {
	return g.Helper("pp_tuple", "fun pp "+numbered(n-1, "pp#", " ")+" fmt (x, "+numbered(n-1, "x#", ", ")+`) ->
		$1 fmt "("; Format.pp_open_box fmt 0; pp fmt x; `+numbered(n-1, "$2 fmt pp# x#; ", "")+`
		Format.pp_close_box fmt (); $1 fmt ")"`, g.printText(), g.printNextPart())
}

// printNextPart is for ",@ %a".
func (g *generator) printNextPart() ast.Expr {
	return g.Helper("pp_next", `fun fmt pp x -> $1 fmt ","; Format.pp_print_space fmt (); pp fmt x`, g.printText())
}

// printTag is for "NAME (@[<hov>%a@])".
func (g *generator) printTag() ast.Expr {
	return g.Helper("pp_tag", `fun fmt name pp x ->
		$1 fmt name; $1 fmt " ("; Format.pp_open_hovbox fmt 0; pp fmt x;
		Format.pp_close_box fmt (); $1 fmt ")"`, g.printText())
}

// printUnary is for "(@[<2>NAME@ %a@])".
func (g *generator) printUnary() ast.Expr {
	return g.Helper("pp_unary", `fun fmt name pp x ->
		$1 fmt "("; Format.pp_open_box fmt 2; $1 fmt name; Format.pp_print_space fmt (); pp fmt x;
		Format.pp_close_box fmt (); $1 fmt ")"`, g.printText())
}

// printBinary is for a constructor with two arguments.
func (g *generator) printBinary() ast.Expr {
	return g.Helper("pp_binary", "fun fmt name pp_x x pp_y y -> $1 fmt name pp_x x; $2 fmt pp_y y",
		g.printFirstArgument(), g.printLastArgument())
}

// printFirstArgument is for "(@[<2>NAME (@,%a".
func (g *generator) printFirstArgument() ast.Expr {
	return g.Helper("pp_first", `fun fmt name pp x ->
		$1 fmt "("; Format.pp_open_box fmt 2; $1 fmt name; $1 fmt " ("; Format.pp_print_cut fmt ();
		pp fmt x`, g.printText())
}

// printLastArgument is for ",@ %a@,))@]".
func (g *generator) printLastArgument() ast.Expr {
	return g.Helper("pp_last", `fun fmt pp x ->
		$2 fmt pp x; Format.pp_print_cut fmt (); $1 fmt "))"; Format.pp_close_box fmt ()`,
		g.printText(), g.printNextPart())
}

// printField is for "@[LABEL =@ %a@]".
func (g *generator) printField() ast.Expr {
	return g.Helper("pp_labelled", `fun fmt label pp x ->
		Format.pp_open_box fmt 0; $1 fmt label; $1 fmt " ="; Format.pp_print_space fmt (); pp fmt x;
		Format.pp_close_box fmt ()`, g.printText())
}

// printFirstField is for "@[<2>{ " and a field.
func (g *generator) printFirstField() ast.Expr {
	return g.Helper("pp_record", `fun fmt label pp x -> Format.pp_open_box fmt 2; $1 fmt "{ "; $2 fmt label pp x`,
		g.printText(), g.printField())
}

// printFirstInlineField is for "@[<2>NAME {@," and a field.
func (g *generator) printFirstInlineField() ast.Expr {
	return g.Helper("pp_inline_record", `fun fmt name label pp x ->
		Format.pp_open_box fmt 2; $1 fmt name; $1 fmt " {"; Format.pp_print_cut fmt (); $2 fmt label pp x`,
		g.printText(), g.printField())
}

// printNextField is for ";@ " and a field.
func (g *generator) printNextField() ast.Expr {
	return g.Helper("pp_field", `fun fmt label pp x -> $1 fmt ";"; Format.pp_print_space fmt (); $2 fmt label pp x`,
		g.printText(), g.printField())
}

// printRecordEnd is for "@ }@]".
func (g *generator) printRecordEnd() ast.Expr {
	return g.Helper("pp_record_end", `fun fmt -> Format.pp_print_space fmt (); $1 fmt "}"; Format.pp_close_box fmt ()`,
		g.printText())
}

// printInlineRecordEnd is for "@]}".
func (g *generator) printInlineRecordEnd() ast.Expr {
	return g.Helper("pp_inline_record_end", `fun fmt -> Format.pp_close_box fmt (); $1 fmt "}"`, g.printText())
}
