package deriving

import "github.com/graft/graft/ast"

// This file takes values of a shape apart, and puts them together.

// cases returns the code that takes x, of the composite shape s, apart, and goes
// on with what body makes of each alternative and its parts.
func (g *generator) cases(s *shape, x ast.Expr, body func(a *alternative, parts []ast.Expr) ast.Expr) ast.Expr {
	if len(s.alternatives) == 0 {
		return g.Expr("assert false") // the type has no values
	}
	if a := s.alternatives[0]; a.form == recordForm {
		return body(a, g.fields(a, x))
	}
	cases := make([]*ast.Case, len(s.alternatives))
	for i, a := range s.alternatives {
		pattern, parts := g.destruct(a, "x")
		cases[i] = &ast.Case{Pattern: pattern, Body: body(a, parts)}
	}
	if s.fallback != nil {
		cases = append(cases, g.Case("_ -> $1 $2", s.fallback, x))
	}
	return g.match(x, cases)
}

func (g *generator) match(x ast.Expr, cases []*ast.Case) ast.Expr {
	return &ast.Match{Meta: g.meta(), Value: x, Cases: cases}
}

// fields returns the fields of record, which has the form a.
func (g *generator) fields(a *alternative, record ast.Expr) []ast.Expr {
	parts := make([]ast.Expr, len(a.parts))
	for i, part := range a.parts {
		parts[i] = &ast.Field{Meta: g.meta(), Record: record, Path: ast.NewPath(g.Loc.Ghost(), part.field)}
	}
	return parts
}

// destruct returns a pattern for a, which is not a plain record, and the parts that it binds.
func (g *generator) destruct(a *alternative, stem string) (ast.Pattern, []ast.Expr) {
	switch a.form {
	case inlineRecordForm:
		pattern, record := g.variable(stem)
		return &ast.ConstructPattern{Meta: g.meta(), Path: a.path, Arg: pattern}, g.fields(a, record)
	case inheritForm:
		name := g.Fresh(stem)
		tags := &ast.TagsPattern{Meta: g.meta(), Path: a.path}
		return &ast.AliasPattern{Meta: g.meta(), Pattern: tags, Name: name}, []ast.Expr{ast.NewIdent(name.Loc, name.Text)}
	}
	patterns, parts := g.variables(stem, len(a.parts))
	var arg ast.Pattern
	if len(patterns) == 1 {
		arg = patterns[0]
	} else if len(patterns) > 1 {
		tuple := g.tuplePattern(patterns...)
		for i, part := range a.parts {
			tuple.Parts[i].Label = part.field
		}
		arg = tuple
	}
	switch a.form {
	case tupleForm:
		return arg, parts
	case tagForm:
		return &ast.VariantPattern{Meta: g.meta(), Tag: a.name, Arg: arg}, parts
	}
	return &ast.ConstructPattern{Meta: g.meta(), Path: a.path, Arg: arg}, parts
}

// construct returns the value of the form a that has the given parts.
func (g *generator) construct(a *alternative, parts []ast.Expr) ast.Expr {
	var arg ast.Expr
	switch {
	case a.form == inheritForm: // the pattern widens the type, with no need to write it down
		pattern, widened := g.destruct(a, "x")
		return g.match(parts[0], []*ast.Case{{Pattern: pattern, Body: widened[0]}})
	case a.form == recordForm || a.form == inlineRecordForm:
		record := &ast.Record{Meta: g.meta()}
		for i, part := range a.parts {
			record.Fields = append(record.Fields, &ast.FieldValue{Path: ast.NewPath(g.Loc.Ghost(), part.field), Value: parts[i]})
		}
		arg = record
	case len(parts) == 1:
		arg = parts[0]
	case len(parts) > 1:
		tuple := &ast.Tuple{Meta: g.meta()}
		for i, part := range a.parts {
			tuple.Parts = append(tuple.Parts, &ast.Part{Label: part.field, Value: parts[i]})
		}
		arg = tuple
	}
	switch a.form {
	case tupleForm, recordForm:
		return arg
	case tagForm:
		return &ast.Variant{Meta: g.meta(), Tag: a.name, Arg: arg}
	}
	return &ast.Construct{Meta: g.meta(), Path: a.path, Arg: arg}
}

// arrayModule returns the library's module for s, an array or an immutable one.
func (g *generator) arrayModule(s *shape) ast.Path {
	if s.name == "iarray" {
		return g.libraryModule("Iarray")
	}
	return g.libraryModule("Array")
}

// libraryModule returns a path to a module of the standard library, whatever the user has shadowed.
func (g *generator) libraryModule(name string) ast.Path {
	return g.ModuleExpr(name).(*ast.IdentModule).Path
}

// contents returns what is in x, a reference or a lazy value.
func (g *generator) contents(s *shape, x ast.Expr) ast.Expr {
	if s.kind == refKind {
		return g.Expr("! $1", x)
	}
	return g.Expr("Lazy.force $1", x)
}
