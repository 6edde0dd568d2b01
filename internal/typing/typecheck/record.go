package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// recordOperand infers the type of an expression that may be an inline record.
func (c *checker) recordOperand(e ast.Expr, want *types.Type) typed.Expr {
	if id, ok := e.(*ast.Ident); ok {
		return c.ident(id, want, true)
	}
	return c.expr(e, want)
}

func (c *checker) inlineRecord(e ast.Expr, want *types.Type) typed.Expr {
	switch e := e.(type) {
	case *ast.Ident:
	case *ast.Record:
		if _, ok := e.Base.(*ast.Ident); e.Base != nil && !ok {
			fail(e.Loc, "This constructor expects an inlined record argument.")
		}
	default:
		fail(e.Location(), "This constructor expects an inlined record argument.")
	}
	return c.recordOperand(e, want)
}

func (c *checker) record(e *ast.Record, want *types.Type) typed.Expr {
	result, hint := &typed.Record{}, want
	if e.Base != nil {
		result.From = c.recordOperand(e.Base, c.w.Var())
		// With nothing expected, the record that is copied tells which fields are meant.
		if c.concrete(want) == nil {
			hint = result.From.Base().Type
		}
	}
	paths := make([]*ast.Path, len(e.Fields))
	for i, f := range e.Fields {
		paths[i] = &f.Path
	}
	c.visit(e)
	fields := c.findFields(paths, hint, e.Base == nil)
	d := fields[0].Owner
	if d.InlineIn != nil && c.concrete(want) == nil {
		fail(e.Loc, "This form is not allowed as the type of the inlined record could escape.")
	}
	result.Node = c.expectType(e, c.w.Instance(d.Self), want)
	result.Decl = d
	result.Fields = make([]typed.Expr, len(d.Fields))
	values := make([]ast.Expr, len(d.Fields))
	for i, f := range fields {
		if values[f.Index] != nil {
			fail(e.Loc, "The record field label %s is defined several times", quote(f.Name))
		}
		values[f.Index] = e.Fields[i].Value
	}
	for i, value := range values {
		if value != nil {
			result.Fields[i] = c.fieldValue(e.Loc, d.Fields[i], result.Type, value)
		}
	}
	if e.Base != nil {
		c.copiedFields(e, result)
	} else if len(fields) < len(d.Fields) {
		missing := missingFields(d, func(i int) bool { return values[i] != nil })
		fail(e.Loc, "Some record fields are undefined: %s", quote(strings.Join(missing, `" "`)))
	}
	return result
}

// copiedFields checks that the fields which a record takes from another fit it.
func (c *checker) copiedFields(e *ast.Record, r *typed.Record) {
	from := r.From.Base()
	c.unify(from.Loc, anExpression, from.Type, c.w.Instance(r.Decl.Self))
	for i, f := range r.Decl.Fields {
		if r.Fields[i] == nil && len(r.Decl.Params) > 0 {
			// The copy may have other type arguments than the original, so long as each kept field has
			// one type in both.
			oldRecord, oldField, _ := c.fieldType(f)
			newRecord, newField, _ := c.fieldType(f)
			c.w.Refuel()
			c.w.Unify(oldRecord, from.Type)
			c.w.Unify(newRecord, r.Type)
			c.unify(e.Loc, anExpression, oldField, newField)
		}
	}
	if !slices.Contains(r.Fields, nil) {
		c.warn(warning.UselessWith, e.Loc, "all the fields are explicitly listed in this record:\n"+
			"the 'with' clause is useless.")
	}
}

// fieldValue checks what is stored in a field of a record of type record.
func (c *checker) fieldValue(loc ast.Loc, f *types.Field, record *types.Type, e ast.Expr) typed.Expr {
	if owner := f.Owner; owner.Private || owner.InlineIn != nil && isPrivate(owner.InlineIn) {
		fail(loc, "Cannot create values of the private type %s", c.show(record))
	}
	if len(f.Vars) > 0 {
		c.w.Enter()
	}
	self, t, vars := c.fieldType(f)
	fixRows(vars)
	c.unify(loc, anExpression, self, record)
	value := c.argument(e, t)
	if len(f.Vars) > 0 {
		c.w.Leave()
		c.checkPolymorphic("field value", value, t, vars, f.Type)
	}
	return value
}

func (c *checker) fieldOf(access, record ast.Expr, path *ast.Path) (typed.Expr, *types.Field) {
	r := c.recordOperand(record, c.w.Var())
	c.visit(access)
	return r, c.findFields([]*ast.Path{path}, r.Base().Type, false)[0]
}

func (c *checker) field(e *ast.Field, want *types.Type) typed.Expr {
	r, f := c.fieldOf(e, e.Record, &e.Path)
	record, t, _ := c.fieldType(f)
	c.expectType(e.Record, r.Base().Type, record)
	return &typed.Field{Node: c.expectType(e, t, want), Record: r, Field: f}
}

func (c *checker) setField(e *ast.SetField, want *types.Type) typed.Expr {
	r, f := c.fieldOf(e, e.Record, &e.Path)
	c.expectType(e.Record, r.Base().Type, c.w.Instance(f.Owner.Self))
	if f.Owner.Private {
		fail(e.Path.Loc, "Cannot assign field %s of the private type %s", quote(f.Name), c.show(r.Base().Type))
	}
	if a := findAttribute(f.Attrs, "deprecated_mutable"); a != nil {
		c.checkAlerts(e.Path.Loc, []*ast.Attribute{{Name: ast.Name{Text: "deprecated"}, Payload: a.Payload}},
			func() string { return "mutating field " + f.Name })
	}
	value := c.fieldValue(e.Loc, f, r.Base().Type, e.Value)
	if !f.Mutable {
		fail(e.Loc, "The record field %s is not mutable", quote(f.Name))
	}
	return &typed.Field{Node: c.expectType(e, c.w.Named(c.w.Unit), want), Record: r, Field: f, Value: value}
}
