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

// sortFields checks the items of a record, and gives an array of them in the order of names,
// with an atom for each that is absent. The names are parted by spaces, and index_of gives the
// place of one, or -1. Kinds has a letter for each: r if the field is required, o if it is
// optional, and b if it is optional and takes no value.
//
// The array for a small record is a literal, since Array.make is a slow call of C.
func (r *reader) sortFields() ast.Expr {
	return r.Helper("sort_fields", `fun source names kinds index_of allows_extra sexp items ->
		let count = String.length kinds and a = Sexplib0.Sexp.Atom "" in
		let slots = if count <= 8 then [|a; a; a; a; a; a; a; a|] else Array.make count a in
		let rest = ref items and duplicates = ref [] and extras = ref [] and missing = ref [] in
		while
			match !rest with
			| [] -> false
			| (Sexplib0.Sexp.List (Sexplib0.Sexp.Atom key :: _) as item) :: items ->
				let i = index_of key in
				if i < 0 then extras := key :: !extras
				else if slots.(i) == a then slots.(i) <- item
				else duplicates := key :: !duplicates;
				rest := items;
				true
			| item :: _ -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source item
		do () done;
		if !duplicates != [] then
			Sexplib0.Sexp_conv_error.record_duplicate_fields source [String.concat " " (List.rev !duplicates)] sexp;
		if !extras != [] && not allows_extra && !Sexplib0.Sexp_conv.record_check_extra_fields then
			Sexplib0.Sexp_conv_error.record_extra_fields source [String.concat " " (List.rev !extras)] sexp;
		for i = 0 to count - 1 do
			match slots.(i), kinds.[i] with
			| Sexplib0.Sexp.Atom _, 'r' -> missing := (true, List.nth (String.split_on_char ' ' names) i) :: !missing
			| Sexplib0.Sexp.Atom _, _ | Sexplib0.Sexp.List [_], 'b' -> ()
			| _, 'b' -> Sexplib0.Sexp_conv_error.record_sexp_bool_with_payload source sexp
			| Sexplib0.Sexp.List [_; _], _ -> ()
			| Sexplib0.Sexp.List [_], _ -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source sexp
			| item, _ -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source item
		done;
		if !missing != [] then Sexplib0.Sexp_conv_error.record_undefined_elements source sexp (List.rev !missing);
		slots`)
}

// fieldSexp gives the value of the field at an index of the sorted items, and () if it is absent.
func (r *reader) fieldSexp() ast.Expr {
	return r.Helper("field_sexp", `fun fields i ->
		match fields.(i) with Sexplib0.Sexp.List [_; value] -> value | _ -> Sexplib0.Sexp.List []`)
}

// readField reads that value.
func (r *reader) readField() ast.Expr {
	return r.Helper("read_field", "fun of_sexp fields i -> of_sexp ($1 fields i)", r.fieldSexp())
}

// readFieldWith reads that value, for a type with one parameter.
func (r *reader) readFieldWith() ast.Expr {
	return r.Helper("read_field_with", "fun of_sexp param fields i -> of_sexp param ($1 fields i)", r.fieldSexp())
}

// hasField tells whether that field is present.
func (r *reader) hasField() ast.Expr {
	return r.Helper("has_field", "fun fields i -> match fields.(i) with Sexplib0.Sexp.List _ -> true | _ -> false")
}

// optionalField reads that field if it is present.
func (r *reader) optionalField() ast.Expr {
	return r.Helper("optional_field", `fun of_sexp fields i ->
		match fields.(i) with Sexplib0.Sexp.List [_; value] -> Some (of_sexp value) | _ -> None`)
}
