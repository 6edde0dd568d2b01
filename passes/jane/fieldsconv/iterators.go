package fieldsconv

// This file writes the functions of Fields and Fields.Direct that go through all the fields.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/iterate"
)

// iterators returns the functions that have the given names, in ppx_fields_conv's order. Direct
// ones first take a record, which they hand to each callback along with the field's value.
func (r *record) iterators(names []string, direct bool) (values []derive.Value) {
	members := make([]iterate.Member, len(r.fields))
	for i, f := range r.fields {
		members[i] = iterate.Member{Label: f.name, Args: []term{f.firstClass}}
		if direct {
			members[i].Args = append(members[i].Args, r.self, f.value)
		}
	}
	order := iteratorNames()
	switch {
	case direct:
		order = directNames()
	case r.InSignature:
		order = strings.Fields("fold fold_right make_creator create map iter for_all exists to_list map_poly")
	}
	for _, name := range order {
		if !slices.Contains(names, name) || r.Decl.Private && writes(name) {
			continue
		}
		params, body := r.iterator(name, members, direct)
		if direct {
			params = slices.Insert(params, 0, r.self)
		}
		f := r.Lambda(params, body)
		if name == "set_all_mutable_fields" { // inlined, it boxes no float
			f.Expr = r.Expr("$1 [@inline always]", f.Expr)
		}
		values = append(values, r.Value(name, f))
	}
	return values
}

// writes reports whether the iterator builds or changes a record.
func writes(name string) bool {
	return name == "create" || name == "make_creator" || name == "map" || name == "set_all_mutable_fields"
}

// iterator returns the parameters and the body of the function called name.
func (r *record) iterator(name string, members []iterate.Member, direct bool) ([]term, term) {
	switch name {
	case "create":
		return r.create()
	case "make_creator":
		return r.makeCreator(members)
	case "exists":
		return r.test(members, func(first, rest ast.Expr) ast.Expr { return r.Expr("$1 || $2", first, rest) })
	case "for_all":
		return r.test(members, func(first, rest ast.Expr) ast.Expr { return r.Expr("$1 && $2", first, rest) })
	case "fold":
		return r.Fold(members)
	case "fold_right":
		return r.foldRight(members)
	case "iter":
		if !direct {
			return r.Iter(members)
		}
		unit := r.Type("unit") // only in a signature: the original's definition takes any results
		callbacks, calls := r.Callbacks(members, unit)
		return callbacks, term{Expr: r.Sequence(calls), Type: unit}
	case "map":
		return r.mapFields(members)
	case "to_list":
		element := r.NewType("elem")
		callbacks, calls := r.Callbacks(members, element)
		return callbacks, r.list(calls, element)
	case "map_poly":
		return r.mapPoly()
	case "set_all_mutable_fields":
		return r.setAll()
	}
	panic("unknown iterator " + name)
}

func (r *record) list(elements []ast.Expr, t ast.Type) term {
	return term{Expr: r.Expr("[$1...]", elements), Type: r.Type("$1 list", t)}
}

func (r *record) create() ([]term, term) {
	params, values := make([]term, len(r.fields)), make([]ast.Expr, len(r.fields))
	for i, f := range r.fields {
		params[i] = r.Param(f.name, f.value.Type)
		values[i] = params[i].Expr
	}
	return params, r.build(values)
}

func (r *record) makeCreator(members []iterate.Member) ([]term, term) {
	input := []term{r.Param("", r.NewType("input"))}
	stages := make([]ast.Type, len(r.fields))
	for i, f := range r.fields {
		stages[i] = r.Arrow(input, f.value.Type)
	}
	return r.Staged(members, stages, func(readers []ast.Expr) term {
		values := make([]ast.Expr, len(readers))
		for i, read := range readers {
			values[i] = r.Call(read, input...)
		}
		body := r.InOrder(values, func(int) bool { return true }, func(parts []ast.Expr) ast.Expr {
			return r.build(parts).Expr
		})
		return r.Lambda(input, term{Expr: body, Type: r.self.Type})
	})
}

// test joins the callbacks' verdicts with an operator.
func (r *record) test(members []iterate.Member, join func(first, rest ast.Expr) ast.Expr) ([]term, term) {
	verdict := r.Type("bool")
	callbacks, calls := r.Callbacks(members, verdict)
	return callbacks, term{Expr: r.Expr("($1 : $2)", r.Chain(calls, "true", join), verdict), Type: verdict}
}

func (r *record) foldRight(members []iterate.Member) ([]term, term) {
	start := r.Param("init", r.NewType("acc"))
	callbacks := make([]term, len(members))
	acc := term{Expr: start.Expr, Type: start.Type}
	for i, m := range slices.Backward(members) {
		callbacks[i], acc = r.Callback(m, slices.Concat(m.Args, []term{acc}), r.NewType("acc"))
	}
	return append(callbacks, start), acc
}

func (r *record) mapFields(members []iterate.Member) ([]term, term) {
	callbacks, values := make([]term, len(members)), make([]ast.Expr, len(members))
	for i, m := range members {
		var call term
		callbacks[i], call = r.Callback(m, m.Args, r.fields[i].value.Type)
		values[i] = call.Expr
	}
	return callbacks, r.build(values)
}

func (r *record) mapPoly() ([]term, term) {
	permission := r.Type("[< `Read | `Set_and_create ]")
	if r.Decl.Private {
		permission = r.Type("[< `Read ]")
	}
	element := r.NewType("elem")
	user := r.Param("", r.Type("($1, $2, $3) Fieldslib.Field.user", permission, r.self.Type, element))
	f := r.Expr("$1.Fieldslib.Field.f", user.Expr)
	calls := make([]ast.Expr, len(r.fields))
	for i, field := range r.fields {
		calls[i] = r.Call(f, field.firstClass)
	}
	return []term{user}, r.list(calls, element)
}

func (r *record) setAll() (params []term, body term) {
	var steps []ast.Expr
	for _, f := range r.fields {
		if f.Mutable {
			value := r.Param(f.name, f.value.Type)
			params, steps = append(params, value), append(steps, r.assign(f, value))
		}
	}
	// Flambda would otherwise load the address of a global record once for each field.
	opaque := r.Expr("Sys.opaque_identity $1", r.self.Expr)
	return params, term{Expr: r.Let(r.Binder(r.self), opaque, r.Sequence(steps)), Type: r.Type("unit")}
}
