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

// nthPart gives an element of a list whose length has been checked.
func (r *reader) nthPart() ast.Expr {
	return r.Helper("nth_part", `fun sexp n ->
		match sexp, n with
		| Sexplib0.Sexp.List (_ :: part :: _), 1 | Sexplib0.Sexp.List (_ :: _ :: part :: _), 2 -> part
		| Sexplib0.Sexp.List parts, _ -> List.nth parts n
		| Sexplib0.Sexp.Atom _, _ -> raise Not_found`)
}

// firstPart checks that a tuple has n parts, and gives the first.
func (r *reader) firstPart() ast.Expr {
	return r.Helper("first_part", `fun source n sexp ->
		match sexp with
		| Sexplib0.Sexp.List [first; _] when n = 2 -> first
		| Sexplib0.Sexp.List (first :: _ as parts) when List.length parts = n -> first
		| _ -> Sexplib0.Sexp_conv_error.tuple_of_size_n_expected source n sexp`)
}

// firstArgument checks that a constructor has n arguments, and gives the first.
func (r *reader) firstArgument() ast.Expr {
	return r.Helper("first_argument", `fun source n sexp ->
		match sexp with
		| Sexplib0.Sexp.List [_; first; _] when n = 2 -> first
		| Sexplib0.Sexp.List (_ :: (first :: _ as arguments)) when List.length arguments = n -> first
		| _ -> Sexplib0.Sexp_conv_error.stag_incorrect_n_args source ($1 sexp) sexp`, r.headName(false))
}

// onlyArgument gives the one argument of a constructor.
func (r *reader) onlyArgument() ast.Expr {
	return r.Helper("only_argument", `fun source sexp ->
		match sexp with
		| Sexplib0.Sexp.List [_; argument] -> argument
		| _ -> Sexplib0.Sexp_conv_error.stag_incorrect_n_args source ($1 sexp) sexp`, r.headName(false))
}

// tagArgument gives the one argument of a polymorphic variant's tag.
func (r *reader) tagArgument() ast.Expr {
	return r.Helper("tag_argument", `fun source sexp ->
		match sexp with
		| Sexplib0.Sexp.List [_; argument] -> argument
		| _ -> Sexplib0.Sexp_conv_error.ptag_incorrect_n_args source ($1 sexp) sexp`, r.headName(false))
}

// allArguments gives what follows a constructor's name.
func (r *reader) allArguments() ast.Expr {
	return r.Helper("arguments", "function Sexplib0.Sexp.List (_ :: arguments) -> arguments | _ -> []")
}

// atomName gives the text of an atom, and "" for a list.
func (r *reader) atomName(capitalize bool) ast.Expr {
	if capitalize {
		return r.Helper("constant_name", `function
			| Sexplib0.Sexp.Atom name when String.length name > 0 ->
				if String.unsafe_get name 0 < 'a' then name else String.capitalize_ascii name
			| _ -> ""`)
	}
	return r.Helper("atom", `function Sexplib0.Sexp.Atom name -> name | _ -> ""`)
}

// headName gives the text of the atom that starts a list, or else "".
func (r *reader) headName(capitalize bool) ast.Expr {
	if capitalize {
		return r.Helper("constructor_name", `function Sexplib0.Sexp.List (head :: _) -> $1 head | _ -> ""`, r.atomName(true))
	}
	return r.Helper("head", `function Sexplib0.Sexp.List (Sexplib0.Sexp.Atom name :: _) -> name | _ -> ""`)
}

// badConstructor raises the error for a sexp that fits none of the constructors in names.
func (r *reader) badConstructor() ast.Expr {
	return r.Helper("bad_constructor", `fun source names sexp ->
		let is_known name =
			let names = String.split_on_char ' ' names in
			name <> "" && (List.mem name names || List.mem (String.capitalize_ascii name) names)
		in
		let fail =
			match sexp with
			| Sexplib0.Sexp.List [] -> Sexplib0.Sexp_conv_error.empty_list_invalid_sum
			| Sexplib0.Sexp.List (Sexplib0.Sexp.List _ :: _) -> Sexplib0.Sexp_conv_error.nested_list_invalid_sum
			| Sexplib0.Sexp.List (Sexplib0.Sexp.Atom name :: _) when is_known name -> Sexplib0.Sexp_conv_error.stag_no_args
			| Sexplib0.Sexp.Atom name when is_known name -> Sexplib0.Sexp_conv_error.stag_takes_args
			| _ -> Sexplib0.Sexp_conv_error.unexpected_stag
		in
		fail source sexp`)
}

// checkTagged raises the error for a list that does not start with an atom.
func (r *reader) checkTagged() ast.Expr {
	return r.Helper("check_tagged", `fun source sexp ->
		match sexp with
		| Sexplib0.Sexp.List [] -> Sexplib0.Sexp_conv_error.empty_list_invalid_poly_var source sexp
		| Sexplib0.Sexp.List (Sexplib0.Sexp.List _ :: _) -> Sexplib0.Sexp_conv_error.nested_list_invalid_poly_var source sexp
		| _ -> ()`)
}

// badTag raises the error for a sexp that fits none of the tags in names, or No_variant_match
// if it has another tag. That is no error where tags are inherited, so it allocates nothing.
func (r *reader) badTag() ast.Expr {
	return r.Helper("bad_tag", `fun source names sexp ->
		let rec is_known names name i matched =
			let is_last = i = String.length names in
			if is_last || String.unsafe_get names i = ' ' then
				matched = String.length name || (not is_last && is_known names name (i + 1) 0)
			else if matched >= 0 && matched < String.length name && name.[matched] = names.[i] then
				is_known names name (i + 1) (matched + 1)
			else is_known names name (i + 1) (-1)
		in
		match sexp with
		| Sexplib0.Sexp.Atom name when is_known names name 0 0 -> Sexplib0.Sexp_conv_error.ptag_takes_args source sexp
		| Sexplib0.Sexp.List (Sexplib0.Sexp.Atom name :: _) when is_known names name 0 0 ->
			Sexplib0.Sexp_conv_error.ptag_no_args source sexp
		| _ -> $1 source sexp; Sexplib0.Sexp_conv_error.no_variant_match ()`, r.checkTagged())
}

// recordItems gives the fields of a record.
func (r *reader) recordItems() ast.Expr {
	return r.Helper("record_items", `fun source sexp ->
		match sexp with
		| Sexplib0.Sexp.List items -> items
		| Sexplib0.Sexp.Atom _ -> Sexplib0.Sexp_conv_error.record_list_instead_atom source sexp`)
}

// sortFields checks the items of a record, and gives them in the order of names, with an
// atom for each that is absent. Kinds has a letter for each name: r if the field is
// required, o if it is optional, and b if it is optional and takes no value.
//
// Items that are all there and in order are returned as they are. Otherwise the search for
// a name starts after the last one found, so gaps cost little.
func (r *reader) sortFields() ast.Expr {
	return r.Helper("sort_fields", `fun source names kinds allows_extra sexp items ->
		let rec are_sorted names kinds i items =
			match names, items with
			| [], [] -> true
			| name :: names, Sexplib0.Sexp.List [Sexplib0.Sexp.Atom key; _] :: items ->
				String.equal name key && String.unsafe_get kinds i <> 'b' && are_sorted names kinds (i + 1) items
			| _ -> false
		in
		if are_sorted names kinds 0 items then items else begin
			let slots = Array.make (String.length kinds) (Sexplib0.Sexp.Atom "") in
			let duplicates = ref [] and extras = ref [] in
			let rec place items next i =
				match items with
				| [] -> ()
				| (Sexplib0.Sexp.List (Sexplib0.Sexp.Atom key :: _) as item) :: items -> find key item items next i (i > 0)
				| item :: _ -> Sexplib0.Sexp_conv_error.record_only_pairs_expected source item
			and find key item items next i may_restart =
				match next with
				| name :: next when String.equal name key ->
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

// fieldValue gives the value of the field at an index of the sorted items, and () if it is absent.
func (r *reader) fieldValue() ast.Expr {
	return r.Helper("field_value", `fun fields i ->
		match $1 fields i with Sexplib0.Sexp.List [_; value] :: _ -> value | _ -> Sexplib0.Sexp.List []`, r.drop())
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
