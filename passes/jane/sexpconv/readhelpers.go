package sexpconv

// This file has the OCaml helpers that derived readers call. In each, source is the type's
// name for messages. They use only what Sexplib0 has had since v0.15.

import "github.com/graft/graft/ast"

// isListed tells whether name is among names, which are parted by spaces.
func (r *reader) isListed() ast.Expr {
	return r.Helper("is_listed", `fun name names -> name <> "" && List.mem name (String.split_on_char ' ' names)`)
}

// badConstructor raises the error for a sexp that fits none of the constructors: neither
// the constants, nor the others, which take arguments.
func (r *reader) badConstructor() ast.Expr {
	return r.Helper("bad_constructor", `fun source constants others sexp ->
		let is_in names name = $1 name names || $1 (String.capitalize_ascii name) names in
		match sexp with
		| Sexplib0.Sexp.List [] -> Sexplib0.Sexp_conv_error.empty_list_invalid_sum source sexp
		| Sexplib0.Sexp.List (Sexplib0.Sexp.List _ :: _) -> Sexplib0.Sexp_conv_error.nested_list_invalid_sum source sexp
		| Sexplib0.Sexp.List (Sexplib0.Sexp.Atom name :: _) when is_in constants name ->
			Sexplib0.Sexp_conv_error.stag_no_args source sexp
		| Sexplib0.Sexp.List (Sexplib0.Sexp.Atom name :: _) when is_in others name ->
			Sexplib0.Sexp_conv_error.stag_incorrect_n_args source name sexp
		| Sexplib0.Sexp.Atom name when is_in others name -> Sexplib0.Sexp_conv_error.stag_takes_args source sexp
		| _ -> Sexplib0.Sexp_conv_error.unexpected_stag source sexp`, r.isListed())
}

// badTag raises the error for a sexp that has no tag, or a known tag with the wrong arguments.
func (r *reader) badTag() ast.Expr {
	return r.Helper("bad_tag", `fun source constants sexp ->
		match sexp with
		| Sexplib0.Sexp.Atom _ -> Sexplib0.Sexp_conv_error.ptag_takes_args source sexp
		| Sexplib0.Sexp.List [] -> Sexplib0.Sexp_conv_error.empty_list_invalid_poly_var source sexp
		| Sexplib0.Sexp.List (Sexplib0.Sexp.List _ :: _) ->
			Sexplib0.Sexp_conv_error.nested_list_invalid_poly_var source sexp
		| Sexplib0.Sexp.List (Sexplib0.Sexp.Atom name :: _) ->
			if $1 name constants then Sexplib0.Sexp_conv_error.ptag_no_args source sexp
			else Sexplib0.Sexp_conv_error.ptag_incorrect_n_args source name sexp`, r.isListed())
}

// recordFields is [reader.sortFields] for the items of a record, or for those that follow
// the constructor of an inline record.
func (r *reader) recordFields(inline bool) ast.Expr {
	if inline {
		return r.Helper("inline_fields", `fun source names kinds index_of allows_extra sexp ->
			let items = match sexp with Sexplib0.Sexp.List (_ :: items) -> items | _ -> [] in
			$1 source names kinds index_of allows_extra sexp items`, r.sortFields())
	}
	return r.Helper("record_fields", `fun source names kinds index_of allows_extra sexp ->
		match sexp with
		| Sexplib0.Sexp.List items -> $1 source names kinds index_of allows_extra sexp items
		| Sexplib0.Sexp.Atom _ -> Sexplib0.Sexp_conv_error.record_list_instead_atom source sexp`, r.sortFields())
}

// absent stands for a field that is left out. It is allocated, so no other value is physically equal to it.
func (r *reader) absent() ast.Expr {
	return r.Helper("absent", `Sexplib0.Sexp.Atom (Sys.opaque_identity "")`)
}

// sortFields checks the items of a record, and gives an array of their values in the order of
// names. The names are parted by spaces, and index_of gives the place of one, or -1. Kinds has
// a letter for each: r if the field is required, o if it is optional, and b if it is optional
// and takes no value. The loop only notes that an item is at fault, and leaves it to
// [reader.badFields] to tell how.
//
// The array for a small record is a literal, since Array.make is a slow call of C.
func (r *reader) sortFields() ast.Expr {
	return r.Helper("sort_fields", `fun source names kinds index_of allows_extra sexp items ->
		let count = String.length kinds and a = $1 in
		let slots =
			if count <= 8 then [|a; a; a; a; a; a; a; a|]
			else if count <= 16 then [|a; a; a; a; a; a; a; a; a; a; a; a; a; a; a; a|]
			else Array.make count a
		in
		let rest = ref items and unfilled = ref count and faulty = ref false in
		while
			match !rest with
			| [] -> false
			| (Sexplib0.Sexp.List (Sexplib0.Sexp.Atom key :: values) as item) :: items ->
				let i = index_of key in
				if i < 0 then (if not allows_extra && !Sexplib0.Sexp_conv.record_check_extra_fields then faulty := true)
				else if Array.unsafe_get slots i != a then faulty := true
				else begin
					decr unfilled;
					match values, String.unsafe_get kinds i = 'b' with
					| [value], false -> Array.unsafe_set slots i value
					| [], true -> Array.unsafe_set slots i item
					| _ -> faulty := true
				end;
				rest := items;
				true
			| item :: _ -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source item
		do () done;
		if !unfilled > 0 then
			for i = 0 to count - 1 do
				if Array.unsafe_get slots i == a && String.unsafe_get kinds i = 'r' then faulty := true
			done;
		if !faulty then $2 source names kinds allows_extra sexp items else slots`, r.absent(), r.badFields())
}

// badFields raises the error for the items of a record, each of which starts with a key.
func (r *reader) badFields() ast.Expr {
	return r.Helper("bad_fields", `fun source names kinds allows_extra sexp items ->
		let names = String.split_on_char ' ' names in
		let seen = ref [] and duplicates = ref [] and extras = ref [] and missing = ref [] in
		List.iter
			(function
				| Sexplib0.Sexp.List (Sexplib0.Sexp.Atom key :: _) as item ->
					if not (List.mem key names) then extras := key :: !extras
					else if List.mem_assoc key !seen then duplicates := key :: !duplicates
					else seen := (key, item) :: !seen
				| _ -> ())
			items;
		if !duplicates != [] then
			Sexplib0.Sexp_conv_error.record_duplicate_fields source [String.concat " " (List.rev !duplicates)] sexp;
		if !extras != [] && not allows_extra && !Sexplib0.Sexp_conv.record_check_extra_fields then
			Sexplib0.Sexp_conv_error.record_extra_fields source [String.concat " " (List.rev !extras)] sexp;
		List.iteri
			(fun i name ->
				match List.assoc_opt name !seen, kinds.[i] with
				| None, 'r' -> missing := (true, name) :: !missing
				| None, _ | Some (Sexplib0.Sexp.List [_]), 'b' -> ()
				| _, 'b' -> Sexplib0.Sexp_conv_error.record_sexp_bool_with_payload source sexp
				| Some (Sexplib0.Sexp.List [_; _]), _ -> ()
				| Some (Sexplib0.Sexp.List [_]), _ -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source sexp
				| Some item, _ -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source item)
			names;
		Sexplib0.Sexp_conv_error.record_undefined_elements source sexp (List.rev !missing)`)
}

// orNil gives the value of a field, and () if it is absent.
func (r *reader) orNil() ast.Expr {
	return r.Helper("or_nil", "fun value -> if value == $1 then Sexplib0.Sexp.List [] else value", r.absent())
}

// optionalField reads the value of a field if it is present.
func (r *reader) optionalField() ast.Expr {
	return r.Helper("optional_field",
		"fun of_sexp value -> if value == $1 then None else Some (of_sexp value)", r.absent())
}

// listField reads the value of a field as a list, which is empty if the field is absent.
func (r *reader) listField() ast.Expr {
	return r.Helper("read_list_field",
		"fun of_sexp value -> if value == $1 then [] else Sexplib0.Sexp_conv.list_of_sexp of_sexp value", r.absent())
}
