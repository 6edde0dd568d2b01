package yojsonconv

// This file reads records. One loop goes through the members of the object, and converts
// each as it comes, so that of several errors the first in the text is raised. Each field
// has a reference, which no closure captures: the compiler makes it a local variable. A key
// that is repeated or unknown only sets a flag, and a helper then looks at the object again.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/conv"
)

// A slot is where the loop keeps one field.
type slot struct {
	conv.Field
	shape   *derive.Shape
	key     string
	pattern ast.Pattern // binds the reference
	ref     ast.Expr
}

// record reads the record a from members, the list of pairs that json has.
func (r *reader) record(a *derive.Alternative, members, json ast.Expr) ast.Expr {
	slots := make([]slot, len(a.Parts))
	for i, s := range a.Parts {
		slots[i] = slot{Field: r.FieldToRead(s), shape: s, key: keyOf(r.Generator, s)}
		slots[i].pattern, slots[i].ref = r.Variable("slot")
	}
	allowsExtra := format.ExtraFields.Has(r.Context, a.Node)
	okPattern, ok := r.Variable("ok")

	// What the slots hold is matched against a pattern that wants Some for each required field.
	found, wanted := []ast.Expr{r.Expr("!$1", ok)}, []ast.Pattern{r.Pattern("true")}
	patterns, values := r.Variables("field", len(slots))
	for i, s := range slots {
		found = append(found, r.Expr("!$1", s.ref))
		if s.Kind == conv.Required {
			wanted = append(wanted, r.Pattern("Some $1", patterns[i]))
		} else {
			wanted = append(wanted, patterns[i])
		}
	}
	fail := r.App(r.badRecord(), r.Source(), r.describe(slots), r.Expr("$1", allowsExtra), members, json)
	read := func(result ast.Expr) ast.Expr {
		e := r.Expr("$1; match $2 with $3 -> $4 | _ -> $5", r.loop(slots, members, ok, allowsExtra),
			ast.NewTuple(r.Loc.Ghost(), found...), r.TuplePattern(wanted...), result, fail)
		for _, s := range slices.Backward(slots) {
			e = r.Let(s.pattern, r.Constant("ref None"), e)
		}
		return r.Let(okPattern, r.Constant("ref true"), e)
	}

	record := r.Construct(a, r.withDefaults(slots, values))
	if !slices.ContainsFunc(slots, slot.isPolymorphic) {
		return read(record)
	}
	// The type of a reference cannot be generalized in its scope, so the values leave that first.
	if len(slots) == 1 {
		return r.Let(patterns[0], read(values[0]), record)
	}
	return r.Let(r.TuplePattern(patterns...), read(ast.NewTuple(r.Loc.Ghost(), values...)), record)
}

func (s slot) isPolymorphic() bool {
	_, isPoly := s.shape.Field.Type.(*ast.PolyType)
	return isPoly
}

// withDefaults returns the values of the fields. For one that has a default, it is given an option.
func (r *reader) withDefaults(slots []slot, values []ast.Expr) []ast.Expr {
	values = slices.Clone(values)
	for i, s := range slots {
		if s.Kind == conv.WithDefault {
			values[i] = r.Expr("match $1 with Some x -> x | None -> $2", values[i], s.Payload)
		}
	}
	return values
}

// loop fills the slots from members, and clears ok if a key is repeated or not allowed.
func (r *reader) loop(slots []slot, members, ok ast.Expr, allowsExtra bool) ast.Expr {
	keyPattern, key := r.Variable("key")
	memberPattern, member := r.Variable("member")
	reject := r.Expr("$1 := false", ok)
	var cases []*ast.Case
	for _, s := range slots {
		shape := s.shape
		r.EnterField(shape)
		if s.Kind == conv.OptionField {
			shape = shape.Args[0]
		}
		cases = append(cases, r.Case("$1 -> if !$2 == None then $2 := Some $3 else $4",
			s.key, s.ref, r.Apply(shape, member), reject))
	}
	r.LeaveFields()
	if allowsExtra {
		cases = append(cases, r.Case("_ -> ()"))
	} else {
		cases = append(cases, r.Case("_ -> if !Ppx_yojson_conv_lib.Yojson_conv.record_check_extra_fields then $1", reject))
	}
	return r.Expr(`let rest = ref $1 in
		while match !rest with [] -> false | ($2, $3) :: tail -> rest := tail; $4; true do () done`,
		members, keyPattern, memberPattern, r.Match(key, cases))
}

// describe returns a list with the key of each field, and its label if it is required or else "".
func (r *reader) describe(slots []slot) ast.Expr {
	pairs := make([]ast.Expr, len(slots))
	for i, s := range slots {
		label := ""
		if s.Kind == conv.Required {
			label = s.shape.Label
		}
		pairs[i] = ast.NewTuple(r.Loc.Ghost(), r.Text(s.key), r.Text(label))
	}
	return r.Expr("[$1...]", pairs)
}

// badRecord raises the error for members that do not fit the fields, which [reader.describe] lists.
// Of two fields with one key, the second is never found.
func (r *reader) badRecord() ast.Expr {
	return r.Helper("bad_record", `fun source fields allows_extra members json ->
		let module Error = Ppx_yojson_conv_lib.Yojson_conv_error in
		let found, duplicates, extras =
			List.fold_left
				(fun (found, duplicates, extras) (key, _) ->
					if List.mem key found then found, key :: duplicates, extras
					else if List.mem_assoc key fields then key :: found, duplicates, extras
					else found, duplicates, key :: extras)
				([], [], []) members
		in
		let rec missing found = function
			| [] -> []
			| (key, label) :: fields ->
				(label <> "" && not (List.mem key found), label) :: missing (List.filter (( <> ) key) found) fields
		in
		if duplicates <> [] then Error.record_duplicate_fields source duplicates json
		else if extras <> [] && not allows_extra && !Ppx_yojson_conv_lib.Yojson_conv.record_check_extra_fields then
			Error.record_extra_fields source extras json
		else Error.record_undefined_elements source json (missing found fields)`)
}
