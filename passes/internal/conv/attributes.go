package conv

// This file reads the attributes that choose how a field or a type is written.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// A FieldKind tells when a field of a record may be left out.
type FieldKind uint8

// A format has those of the kinds from OptionField to OmitNil that its [FieldFlag]s list.
const (
	Required    FieldKind = iota
	OptionField           // [@sexp.option]
	ListField             // [@sexp.list]
	ArrayField            // [@sexp.array]
	BoolField             // [@sexp.bool]
	OmitNil               // [@sexp.omit_nil]

	WithDefault // [@default e], in reading

	DropIf        // [@sexp_drop_if f], in writing, as are the rest
	DropDefault   // [@sexp_drop_default f]
	DropByCompare // [@sexp_drop_default.compare]
	DropByEqual   // [@sexp_drop_default.equal]
	DropByData    // [@sexp_drop_default.sexp]
)

// A FieldFlag is an attribute that gives a field its kind in both directions.
type FieldFlag struct {
	Kind     FieldKind
	Attr     *Flag
	TypeName string // that the field must have, if any
	Arity    int    // of that type
}

// A Field is what the attributes of a record's field say.
type Field struct {
	Kind    FieldKind
	Payload ast.Expr // of the attribute, if it has one
	attr    string   // the attribute's name
}

// Attributes lists those of the format, for [mapper.Deriver.Attributes].
func (f *Format) Attributes() []mapper.Rule {
	list := []mapper.Rule{
		f.Opaque, f.ExtraFields, f.Default, f.DropIf, f.DropDefault, f.DropByCompare, f.DropByEqual, f.DropByData,
	}
	for _, flag := range f.FieldFlags {
		list = append(list, flag.Attr)
	}
	return list
}

// shortName returns the name of an attribute without that of its format.
func shortName(attr string) string {
	_, short, _ := strings.Cut(attr, ".")
	return short
}

// FieldToRead returns how the field of type s is read.
func (c *Converter) FieldToRead(s *derive.Shape) Field {
	var found []Field
	if e, ok := c.Format.Default.Get(c.Context, s.Field); ok {
		found = append(found, Field{WithDefault, e, c.Format.Default.Name})
	}
	return c.chooseField(s, found)
}

// FieldToWrite returns how the field of type s is written.
func (c *Converter) FieldToWrite(s *derive.Shape) Field {
	f := c.Format
	var found []Field
	if e, ok := f.DropDefault.Get(c.Context, s.Field); ok {
		found = append(found, Field{DropDefault, e, shortName(f.DropDefault.Name)})
	}
	for i, attr := range []*Flag{f.DropByCompare, f.DropByEqual, f.DropByData} {
		// A bare [@compare] or [@equal] is another deriver's.
		name := shortName(attr.Name)
		isInFull := func(a *ast.Attribute) bool { return strings.HasSuffix(a.Name.Text, name) }
		if slices.ContainsFunc(s.Field.Attrs, isInFull) && attr.Has(c.Context, s.Field) {
			found = append(found, Field{Kind: DropByCompare + FieldKind(i), attr: name})
		}
	}
	if e, ok := f.DropIf.Get(c.Context, s.Field); ok {
		found = append(found, Field{DropIf, e, shortName(f.DropIf.Name)})
	}
	return c.chooseField(s, found)
}

// chooseField adds the attributes that serve both directions to those found, of which
// there may be only one.
func (c *Converter) chooseField(s *derive.Shape, found []Field) Field {
	for _, flag := range c.Format.FieldFlags {
		if !flag.Attr.Has(c.Context, s.Field) {
			continue
		}
		if flag.TypeName != "" && !IsNamed(s, flag.TypeName, flag.Arity) {
			c.ReportWrongType(s.Field, flag.Attr, strings.Repeat("_ ", flag.Arity)+flag.TypeName)
			continue
		}
		found = append(found, Field{Kind: flag.Kind, attr: flag.Attr.Name})
	}
	if len(found) == 1 {
		return found[0]
	}
	if len(found) > 1 {
		c.Report(c.At(s.Field).Errorf("A field cannot have both [@%s] and [@%s].", found[0].attr, found[1].attr))
	}
	return Field{}
}

// ReportWrongType reports that attr stands on something whose type is not want.
func (c *Converter) ReportWrongType(at ast.Node, attr *Flag, want string) {
	c.Report(c.At(at).Errorf("[@%s] is only allowed on the type %s.", attr.Name, want))
}

// IsOpaque reports whether the values of s are hidden, as by [@sexp.opaque] or the type sexp_opaque.
func (c *Converter) IsOpaque(s *derive.Shape) bool {
	t, isType := TypeNode(s).(ast.Type)
	return isType && c.Format.Opaque.Has(c.Context, t) || IsNamed(s, c.Format.Name+"_opaque", 1)
}

// CheckExtraFields reports [@sexp.allow_extra_fields] wherever the definition s has it on
// something other than a record.
func (c *Converter) CheckExtraFields(s *derive.Shape) {
	attr := c.Format.ExtraFields
	if c.Decl.Kind != ast.RecordKind && attr.Has(c.Context, c.Decl) {
		c.Report(c.At(c.Decl).Errorf("[@@%s] is only allowed on records.", attr.Name).
			Notef(ast.Loc{}, "For an inline record, write A of { … } [@%s].", attr.Name))
	}
	for _, a := range s.Alternatives {
		if a.Form == derive.Constructor && attr.Has(c.Context, a.Node) {
			c.Report(c.At(a.Node).Errorf("[@%s] is only allowed on inline records.", attr.Name))
		}
	}
}
