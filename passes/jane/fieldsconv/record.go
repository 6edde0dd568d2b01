package fieldsconv

// This file writes the values that each field has, and lays out the modules.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/iterate"
)

type term = iterate.Term

// A record writes the values for one record type.
type record struct {
	iterate.Writer
	shape  *derive.Shape
	self   term // the parameter that is the record
	fields []field
}

type field struct {
	*ast.FieldDecl
	name       string
	value      term // in the record self
	firstClass term // as Fields has it
}

func newRecord(g *derive.Generator, d *ast.TypeDecl) *record {
	g.Decl = d
	r := &record{Writer: iterate.Writer{Generator: g}, shape: g.ReadDecl(d)}
	r.self = r.Param("", g.Instance(d, ""))
	kind := ast.NewPath(g.Loc.Ghost(), "Fieldslib", "Field", "t")
	if d.Private {
		kind.Name = "readonly_t"
	}
	values := g.Fields(r.shape.Alternatives[0], r.typed(r.self.Expr))
	for i, f := range d.Fields {
		t := iterate.Bare(f.Type)
		described := &ast.NamedType{Meta: g.Meta(), Path: kind, Args: []ast.Type{r.self.Type, t}}
		r.fields = append(r.fields, field{
			FieldDecl:  f,
			name:       f.Name.Text,
			value:      term{Expr: values[i], Type: t},
			firstClass: term{Expr: r.Ident(f.Name.Text), Type: described},
		})
	}
	return r
}

// typed gives e the type of the record, if another of its group may have the same fields.
func (r *record) typed(e ast.Expr) ast.Expr {
	if len(r.Request.Decls) == 1 {
		return e
	}
	return r.Typed(e, r.shape)
}

// build returns the record whose fields have the given values.
func (r *record) build(values []ast.Expr) term {
	return term{Expr: r.typed(r.Construct(r.shape.Alternatives[0], values)), Type: r.self.Type}
}

func (r *record) hasSetter(f field) bool { return f.Mutable && !r.Decl.Private }

func (r *record) emit(chosen selection) {
	if !r.check(chosen) {
		return
	}
	var accessors, described []derive.Value
	if chosen.names {
		described = append(described, r.Value("names", r.names()))
	}
	for _, f := range slices.Backward(r.fields) { // in ppx_fields_conv's order
		if chosen.getters {
			accessors = append(accessors, r.Value(f.name, r.Lambda([]term{r.self}, f.value)))
		}
		if chosen.setters && r.hasSetter(f) {
			value := r.Param("", f.value.Type)
			set := term{Expr: r.assign(f, value), Type: r.Type("unit")}
			accessors = append(accessors, r.Value("set_"+f.name, r.Lambda([]term{r.self, value}, set)))
		}
		if chosen.fields {
			described = append(described, r.Value(f.name, term{Expr: r.describe(f), Type: f.firstClass.Type}))
		}
	}
	iterators, direct := r.iterators(chosen.iterators, false), r.iterators(chosen.direct, true)
	if len(accessors)+len(described)+len(iterators)+len(direct) == 0 {
		r.Fail(r.Decl, "the type "+r.Decl.Name.Text, "It has none of the values that are selected.")
	}
	r.Emit(false, accessors...)
	r.Module(r.ModuleName("Fields"), func() {
		r.Emit(false, described...)
		r.Emit(false, iterators...)
		r.Module("Direct", func() { r.Emit(false, direct...) })
	})
}

// check reports the fields for which the chosen values cannot be written.
func (r *record) check(chosen selection) (ok bool) {
	var taken []string
	if chosen.fields {
		taken = slices.Clone(chosen.iterators)
		if chosen.names {
			taken = append(taken, "names")
		}
	}
	for _, f := range r.fields {
		if chosen.setters && r.hasSetter(f) {
			taken = append(taken, "set_"+f.name)
		}
	}
	ok = true
	for _, f := range r.fields {
		_, isPolymorphic := f.Type.(*ast.PolyType)
		switch {
		case slices.Contains(taken, f.name):
			r.Fail(f.FieldDecl, "the field "+f.name+", which has the name of a derived value",
				"Rename the field, or select other values, as in [@@deriving fields ~getters].")
			ok = false
		case isPolymorphic && (chosen.withDependencies().fields || chosen.setters && r.hasSetter(f)):
			r.Fail(f.FieldDecl, "the polymorphic field "+f.name, "Select only ~getters and ~names.")
			ok = false
		}
	}
	return ok
}

func (r *record) names() term {
	names := make([]string, len(r.fields))
	for i, f := range r.fields {
		names[i] = f.name
	}
	return term{Expr: r.Expr("[$1...]", names), Type: r.Type("string list")}
}

func (r *record) assign(f field, value term) ast.Expr {
	return r.Expr("$1.$2 <- $3", r.typed(r.self.Expr), r.Name(f.name), value.Expr)
}

// describe returns the first-class value of f. It calls nothing, so it is static data, and polymorphic.
func (r *record) describe(f field) ast.Expr {
	if r.InSignature {
		return nil
	}
	setter := r.Constant("None")
	var permission, update ast.Expr
	if r.Decl.Private {
		permission = r.Helper("read_only", "fun (_ : [< `Read ]) -> ()")
		update = r.Helper("no_update", `fun _ _ -> failwith "Invalid call to an fsetter of a private type"`)
		if f.Mutable {
			refuse := r.Helper("no_setter", `fun _ _ -> failwith "invalid call to a setter of a private type"`)
			setter = r.Expr("Some $1", refuse)
		}
	} else {
		permission = r.Helper("read_write", "fun (_ : [< `Read | `Set_and_create ]) -> ()")
		value := r.Param("", f.value.Type)
		updated := r.Expr("{ $1 with $2 = $3 }", r.self.Expr, r.Name(f.name), value.Expr)
		update = r.Lambda([]term{r.self, value}, term{Expr: r.typed(updated)}).Expr
		if f.Mutable {
			setter = r.Expr("Some $1", r.Name("set_"+f.name))
		}
	}
	return r.Expr(`Fieldslib.Field.Field
		{ Fieldslib.Field.For_generated_code.force_variance = $1; name = $2; getter = $3; setter = $4; fset = $5 }`,
		permission, f.name, r.Name(f.name), setter, update)
}
