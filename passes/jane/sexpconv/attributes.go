package sexpconv

// This file reads the attributes that choose how a field or a constructor is written.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

type flagAttribute = mapper.Attribute[struct{}]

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

// A fieldKind tells when a field of a record may be left out.
type fieldKind uint8

const (
	required    fieldKind = iota
	optionField           // [@sexp.option]
	listField             // [@sexp.list]
	arrayField            // [@sexp.array]
	boolField             // [@sexp.bool]
	omitNil               // [@sexp.omit_nil]

	withDefault // [@default e], in reading

	dropIf        // [@sexp_drop_if f], in writing, as are the rest
	dropDefault   // [@sexp_drop_default f]
	dropByCompare // [@sexp_drop_default.compare]
	dropByEqual   // [@sexp_drop_default.equal]
	dropBySexp    // [@sexp_drop_default.sexp]
)

// A field is what the attributes of a record's field say.
type field struct {
	kind    fieldKind
	payload ast.Expr // of the attribute, if it has one
	attr    string   // the attribute's name
}

// fieldToRead returns how the field of type s is read.
func fieldToRead(g *derive.Generator, s *derive.Shape) field {
	var found []field
	if e, ok := defaultAttr.Get(g.Context, s.Field); ok {
		found = append(found, field{withDefault, e, defaultAttr.Name})
	}
	return chooseField(g, s, found)
}

// fieldToWrite returns how the field of type s is written.
func fieldToWrite(g *derive.Generator, s *derive.Shape) field {
	var found []field
	if e, ok := dropDefaultAttr.Get(g.Context, s.Field); ok {
		found = append(found, field{dropDefault, e, "sexp_drop_default"})
	}
	for i, attr := range []*flagAttribute{dropByCompareAttr, dropByEqualAttr, dropBySexpAttr} {
		// A bare [@compare] or [@equal] is another deriver's.
		name := strings.TrimPrefix(attr.Name, "sexp.")
		isInFull := func(a *ast.Attribute) bool { return strings.HasSuffix(a.Name.Text, name) }
		if slices.ContainsFunc(s.Field.Attrs, isInFull) && attr.Has(g.Context, s.Field) {
			found = append(found, field{kind: dropByCompare + fieldKind(i), attr: name})
		}
	}
	if e, ok := dropIfAttr.Get(g.Context, s.Field); ok {
		found = append(found, field{dropIf, e, "sexp_drop_if"})
	}
	return chooseField(g, s, found)
}

// chooseField adds the attributes that serve both directions to those found, of which
// there may be only one.
func chooseField(g *derive.Generator, s *derive.Shape, found []field) field {
	for _, choice := range []struct {
		kind     fieldKind
		attr     *flagAttribute
		typeName string
		arity    int
	}{
		{omitNil, omitNilAttr, "", 0},
		{boolField, boolAttr, "bool", 0},
		{optionField, optionAttr, "option", 1},
		{listField, listAttr, "list", 1},
		{arrayField, arrayAttr, "array", 1},
	} {
		if !choice.attr.Has(g.Context, s.Field) {
			continue
		}
		if choice.typeName != "" && !isNamed(s, choice.typeName, choice.arity) {
			reportWrongType(g, s.Field, choice.attr, strings.Repeat("_ ", choice.arity)+choice.typeName)
			continue
		}
		found = append(found, field{kind: choice.kind, attr: choice.attr.Name})
	}
	if len(found) == 1 {
		return found[0]
	}
	if len(found) > 1 {
		g.Report(g.At(s.Field).Errorf("A field cannot have both [@%s] and [@%s].", found[0].attr, found[1].attr))
	}
	return field{}
}

func reportWrongType(g *derive.Generator, at ast.Node, attr *flagAttribute, want string) {
	g.Report(g.At(at).Errorf("[@%s] is only allowed on the type %s.", attr.Name, want))
}

// isNamed reports whether s is written as the type name, with that many arguments.
func isNamed(s *derive.Shape, name string, arity int) bool {
	return s.Kind == derive.Named && s.Path.Is(name) && len(s.Args) == arity
}

// typeNode returns the type s with its own attributes, and none of its field's.
func typeNode(s *derive.Shape) ast.Node {
	if s.Field == nil {
		return s.Node
	}
	if poly, ok := s.Field.Type.(*ast.PolyType); ok {
		return poly.Type
	}
	return s.Field.Type
}

// isOpaque reports whether the values of s are hidden.
func isOpaque(g *derive.Generator, s *derive.Shape) bool {
	t, isType := typeNode(s).(ast.Type)
	return isType && opaqueAttr.Has(g.Context, t) || isNamed(s, "sexp_opaque", 1)
}

// splicedElement returns the type of the elements if a is a constructor whose list is
// written as its arguments, and else nil.
func splicedElement(g *derive.Generator, a *derive.Alternative) *derive.Shape {
	hasOne := len(a.Parts) == 1 && a.Form != derive.InlineRecord
	if !listAttr.Has(g.Context, a.Node) {
		if hasOne && isNamed(a.Parts[0], "sexp_list", 1) {
			return a.Parts[0].Args[0]
		}
		return nil
	}
	if !hasOne || !isNamed(a.Parts[0], "list", 1) {
		reportWrongType(g, a.Node, listAttr, "_ list")
		return nil
	}
	return a.Parts[0].Args[0]
}

// checkExtraFields reports [@sexp.allow_extra_fields] wherever the definition s has it on
// something other than a record.
func checkExtraFields(g *derive.Generator, s *derive.Shape) {
	if g.Decl.Kind != ast.RecordKind && extraFieldsAttr.Has(g.Context, g.Decl) {
		g.Report(g.At(g.Decl).Errorf("[@@%s] is only allowed on records.", extraFieldsAttr.Name).
			Notef(ast.Loc{}, "For an inline record, write A of { … } [@%s].", extraFieldsAttr.Name))
	}
	for _, a := range s.Alternatives {
		if a.Form == derive.Constructor && extraFieldsAttr.Has(g.Context, a.Node) {
			g.Report(g.At(a.Node).Errorf("[@%s] is only allowed on inline records.", extraFieldsAttr.Name))
		}
	}
}
