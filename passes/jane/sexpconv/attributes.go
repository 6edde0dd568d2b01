package sexpconv

// This file reads the attributes that choose how a field or a constructor is written.

import (
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/conv"
)

var (
	opaqueAttr      = mapper.NewAttribute("sexp.opaque", mapper.Empty)
	optionAttr      = mapper.NewAttribute("sexp.option", mapper.Empty)
	listAttr        = mapper.NewAttribute("sexp.list", mapper.Empty)
	arrayAttr       = mapper.NewAttribute("sexp.array", mapper.Empty)
	boolAttr        = mapper.NewAttribute("sexp.bool", mapper.Empty)
	omitNilAttr     = mapper.NewAttribute("sexp.omit_nil", mapper.Empty)
	extraFieldsAttr = mapper.NewAttribute("sexp.allow_extra_fields", mapper.Empty)
	defaultAttr     = mapper.NewAttribute("sexp.default", mapper.Expr)

	dropIfAttr        = mapper.NewAttribute("sexp.sexp_drop_if", mapper.Expr)
	dropDefaultAttr   = mapper.NewAttribute("sexp.sexp_drop_default", mapper.Optional(mapper.Expr, nil))
	dropByCompareAttr = mapper.NewAttribute("sexp.sexp_drop_default.compare", mapper.Empty)
	dropByEqualAttr   = mapper.NewAttribute("sexp.sexp_drop_default.equal", mapper.Empty)
	dropBySexpAttr    = mapper.NewAttribute("sexp.sexp_drop_default.sexp", mapper.Empty)
)

var format = &conv.Format{
	Name: "sexp", Type: "Sexplib0.Sexp.t", Errors: "Sexplib0.Sexp_conv_error",
	Opaque: opaqueAttr, ExtraFields: extraFieldsAttr,
	FieldFlags: []conv.FieldFlag{
		{Kind: conv.OmitNil, Attr: omitNilAttr},
		{Kind: conv.BoolField, Attr: boolAttr, TypeName: "bool"},
		{Kind: conv.OptionField, Attr: optionAttr, TypeName: "option", Arity: 1},
		{Kind: conv.ListField, Attr: listAttr, TypeName: "list", Arity: 1},
		{Kind: conv.ArrayField, Attr: arrayAttr, TypeName: "array", Arity: 1},
	},
	Default: defaultAttr, DropIf: dropIfAttr, DropDefault: dropDefaultAttr,
	DropByCompare: dropByCompareAttr, DropByEqual: dropByEqualAttr, DropByData: dropBySexpAttr,
}

// splicedElement returns the type of the elements if a is a constructor whose list is
// written as its arguments, and else nil.
func splicedElement(c *conv.Converter, a *derive.Alternative) *derive.Shape {
	hasOne := len(a.Parts) == 1 && a.Form != derive.InlineRecord
	if !listAttr.Has(c.Context, a.Node) {
		if hasOne && conv.IsNamed(a.Parts[0], "sexp_list", 1) {
			return a.Parts[0].Args[0]
		}
		return nil
	}
	if !hasOne || !conv.IsNamed(a.Parts[0], "list", 1) {
		c.ReportWrongType(a.Node, listAttr, "_ list")
		return nil
	}
	return a.Parts[0].Args[0]
}
