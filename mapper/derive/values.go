package derive

import "github.com/graft/graft/ast"

// This file takes values of a shape apart, and puts them together.

// Cases returns the code that takes x, of the composite shape s, apart, and goes
// on with what body makes of each alternative and its parts.
func (g *Generator) Cases(s *Shape, x ast.Expr, body func(a *Alternative, parts []ast.Expr) ast.Expr) ast.Expr {
	if len(s.Alternatives) == 0 {
		return g.Expr("assert false") // the type has no values
	}
	if a := s.Alternatives[0]; a.Form == Record {
		return body(a, g.Fields(a, x))
	}
	cases := make([]*ast.Case, len(s.Alternatives))
	for i, a := range s.Alternatives {
		pattern, parts := g.Destruct(a, "x")
		cases[i] = &ast.Case{Pattern: pattern, Body: body(a, parts)}
	}
	return g.Match(x, cases)
}

// Rank returns the code for the index of the constructor of x, of the ordinary variant s.
// ocamlopt makes arithmetic or a table of it.
func (g *Generator) Rank(s *Shape, x ast.Expr) ast.Expr {
	cases := make([]*ast.Case, len(s.Alternatives))
	for rank, a := range s.Alternatives {
		pattern := &ast.ConstructPattern{Meta: g.Meta(), Path: a.Path}
		if len(a.Parts) > 0 {
			pattern.Arg = &ast.AnyPattern{Meta: g.Meta()}
		}
		cases[rank] = &ast.Case{Pattern: pattern, Body: ast.NewInt(g.Loc.Ghost(), rank)}
	}
	return g.Match(x, cases)
}

// Match returns match x with cases.
func (g *Generator) Match(x ast.Expr, cases []*ast.Case) ast.Expr {
	return &ast.Match{Meta: g.Meta(), Value: x, Cases: cases}
}

// Fields returns the fields of record, which has the form a.
func (g *Generator) Fields(a *Alternative, record ast.Expr) []ast.Expr {
	parts := make([]ast.Expr, len(a.Parts))
	for i, part := range a.Parts {
		parts[i] = &ast.Field{Meta: g.Meta(), Record: record, Path: ast.NewPath(g.Loc.Ghost(), part.Label)}
	}
	return parts
}

// Destruct returns a pattern for a, which is not a plain record, and the parts that it binds.
func (g *Generator) Destruct(a *Alternative, stem string) (ast.Pattern, []ast.Expr) {
	switch a.Form {
	case InlineRecord:
		pattern, record := g.Variable(stem)
		return &ast.ConstructPattern{Meta: g.Meta(), Path: a.Path, Arg: pattern}, g.Fields(a, record)
	case Inherit:
		name := g.Fresh(stem)
		tags := &ast.TagsPattern{Meta: g.Meta(), Path: a.Path}
		return &ast.AliasPattern{Meta: g.Meta(), Pattern: tags, Name: name}, []ast.Expr{ast.NewIdent(name.Loc, name.Text)}
	}
	patterns, parts := g.Variables(stem, len(a.Parts))
	var arg ast.Pattern
	if len(patterns) == 1 {
		arg = patterns[0]
	} else if len(patterns) > 1 {
		tuple := g.TuplePattern(patterns...)
		for i, part := range a.Parts {
			tuple.Parts[i].Label = part.Label
		}
		arg = tuple
	}
	switch a.Form {
	case Tuple:
		return arg, parts
	case Tag:
		return &ast.VariantPattern{Meta: g.Meta(), Tag: a.Name, Arg: arg}, parts
	}
	return &ast.ConstructPattern{Meta: g.Meta(), Path: a.Path, Arg: arg}, parts
}

// Construct returns the value of the form a that has the given parts.
func (g *Generator) Construct(a *Alternative, parts []ast.Expr) ast.Expr {
	var arg ast.Expr
	switch {
	case a.Form == Inherit: // the pattern widens the type, with no need to write it down
		pattern, widened := g.Destruct(a, "x")
		return g.Match(parts[0], []*ast.Case{{Pattern: pattern, Body: widened[0]}})
	case a.Form == Record || a.Form == InlineRecord:
		record := &ast.Record{Meta: g.Meta()}
		for i, part := range a.Parts {
			record.Fields = append(record.Fields, &ast.FieldValue{Path: ast.NewPath(g.Loc.Ghost(), part.Label), Value: parts[i]})
		}
		arg = record
	case len(parts) == 1:
		arg = parts[0]
	case len(parts) > 1:
		tuple := &ast.Tuple{Meta: g.Meta()}
		for i, part := range a.Parts {
			tuple.Parts = append(tuple.Parts, &ast.Part{Label: part.Label, Value: parts[i]})
		}
		arg = tuple
	}
	switch a.Form {
	case Tuple, Record:
		return arg
	case Tag:
		return &ast.Variant{Meta: g.Meta(), Tag: a.Name, Arg: arg}
	}
	return &ast.Construct{Meta: g.Meta(), Path: a.Path, Arg: arg}
}
