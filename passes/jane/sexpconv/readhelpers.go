package sexpconv

// This file has the OCaml helpers that derived readers call. In each, source is the type's
// name for messages. They use only what Sexplib0 has had since v0.15.

import "github.com/graft/graft/ast"

// drop gives a list without its first n elements.
func (r *reader) drop() ast.Expr {
	return r.Helper("drop", `fun items n ->
		let rest = ref (items : Sexplib0.Sexp.t list) in
		for _ = 1 to n do
			match !rest with _ :: tail -> rest := tail | [] -> ()
		done;
		!rest`)
}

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
		return r.Helper("inline_fields", `fun source names kinds allows_extra sexp ->
			let items = match sexp with Sexplib0.Sexp.List (_ :: items) -> items | _ -> [] in
			$1 source names kinds allows_extra sexp items`, r.sortFields())
	}
	return r.Helper("record_fields", `fun source names kinds allows_extra sexp ->
		match sexp with
		| Sexplib0.Sexp.List items -> $1 source names kinds allows_extra sexp items
		| Sexplib0.Sexp.Atom _ -> Sexplib0.Sexp_conv_error.record_list_instead_atom source sexp`, r.sortFields())
}

// sortFields checks the items of a record, and gives them in the order of names, with an
// atom for each that is absent. Kinds has a letter for each name: r if the field is
// required, o if it is optional, and b if it is optional and takes no value.
//
// Well-formed items that are in order take one walk. Otherwise each is put in its slot,
// and the search for a name starts after the last one found.
func (r *reader) sortFields() ast.Expr {
	return r.Helper("sort_fields", `fun source names kinds allows_extra sexp items ->
		let rec align names kinds i items =
			let kind = String.unsafe_get kinds i in
			match names, items with
			| [], [] -> []
			| name :: names, (Sexplib0.Sexp.List (Sexplib0.Sexp.Atom key :: values) as item) :: items
				when String.equal name key && (match values with [] -> kind = 'b' | [_] -> kind <> 'b' | _ -> false) ->
				item :: align names kinds (i + 1) items
			| _ :: names, _ when kind <> 'r' -> Sexplib0.Sexp.Atom "" :: align names kinds (i + 1) items
			| _ -> raise_notrace Exit
		in
		try align names kinds 0 items with Exit -> begin
			let slots = Array.make (String.length kinds) (Sexplib0.Sexp.Atom "") in
			let duplicates = ref [] and extras = ref [] in
			let rec place items next i =
				match items with
				| [] -> ()
				| (Sexplib0.Sexp.List (Sexplib0.Sexp.Atom key :: _) as item) :: items ->
					find key item items next i (i > 0)
				| item :: _ -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source item
			and find key item items next i may_restart =
				match next with
				| name :: next when String.length name = String.length key && String.equal name key ->
					(match slots.(i) with
					| Sexplib0.Sexp.Atom _ -> slots.(i) <- item
					| Sexplib0.Sexp.List _ -> duplicates := key :: !duplicates);
					place items next (i + 1)
				| _ :: next -> find key item items next (i + 1) may_restart
				| [] when may_restart -> find key item items names 0 false
				| [] -> extras := key :: !extras; place items names 0
			in
			place items names 0;
			let joined keys = [String.concat " " (List.rev keys)] in
			if !duplicates != [] then Sexplib0.Sexp_conv_error.record_duplicate_fields source (joined !duplicates) sexp;
			if !extras != [] && not allows_extra && !Sexplib0.Sexp_conv.record_check_extra_fields then
				Sexplib0.Sexp_conv_error.record_extra_fields source (joined !extras) sexp;
			let missing = ref [] in
			for i = 0 to Array.length slots - 1 do
				match kinds.[i], slots.(i) with
				| 'r', Sexplib0.Sexp.Atom _ -> missing := (true, List.nth names i) :: !missing
				| _, Sexplib0.Sexp.Atom _ | 'b', Sexplib0.Sexp.List [_] -> ()
				| 'b', _ -> Sexplib0.Sexp_conv_error.record_sexp_bool_with_payload source sexp
				| _, Sexplib0.Sexp.List [_; _] -> ()
				| _, Sexplib0.Sexp.List [_] -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source sexp
				| _, item -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source item
			done;
			if !missing != [] then Sexplib0.Sexp_conv_error.record_undefined_elements source sexp (List.rev !missing);
			Array.to_list slots
		end`)
}

// fieldSexp gives the value of the field at an index of the sorted items, and () if it is absent.
func (r *reader) fieldSexp() ast.Expr {
	return r.Helper("field_sexp", `fun fields i ->
		let rest = ref fields in
		for _ = 1 to i do
			match !rest with _ :: tail -> rest := tail | [] -> ()
		done;
		match !rest with Sexplib0.Sexp.List [_; value] :: _ -> value | _ -> Sexplib0.Sexp.List []`)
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
	return r.Helper("has_field",
		"fun fields i -> match $1 fields i with Sexplib0.Sexp.List _ :: _ -> true | _ -> false", r.drop())
}

// optionalField reads that field if it is present.
func (r *reader) optionalField() ast.Expr {
	return r.Helper("optional_field", `fun of_sexp fields i ->
		match $1 fields i with Sexplib0.Sexp.List [_; value] :: _ -> Some (of_sexp value) | _ -> None`, r.drop())
}
