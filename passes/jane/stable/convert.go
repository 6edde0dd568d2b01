package stable

// This file writes the conversions. The order of their labelled parameters is part of their
// types: first each ~modify_x from a to z, then the others from z to a.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

func labelled(name string) ast.Label { return ast.Label{Kind: ast.Labelled, Name: name} }

// param adds a labelled parameter to the conversion, and returns its variable.
func (c *conversion) param(label string) ast.Expr {
	pattern, variable := c.Variable("arg")
	c.params = append(c.params, &ast.Param{Loc: c.Loc.Ghost(), Label: labelled(label), Pattern: pattern})
	return variable
}

func function(g *derive.Generator, params []*ast.Param, body ast.Expr) ast.Expr {
	if len(params) == 0 {
		return body
	}
	return &ast.Function{Meta: g.Meta(), Params: params, Body: body}
}

// finish returns the function from x to body, which may call itself.
func (c *conversion) finish(x ast.Pattern, body ast.Expr) ast.Expr {
	f := c.Expr("fun ($1 : $2) -> ($3 : $4)", x, c.from.typ, body, c.to.typ)
	if c.recurs {
		return c.Expr("let rec $1 = $2 in $1", c.self, f)
	}
	return f
}

func recordConversion(c *conversion) ast.Expr {
	pattern, record := c.Variable("record")
	field := func(name string) ast.Expr { return c.Expr("$1.$2", record, c.Name(name)) }
	values := map[string]ast.Expr{}
	for _, name := range c.changes[modify] {
		values[name] = c.App(c.param("modify_"+name), field(name))
	}
	for _, name := range slices.Backward(sorted(c.changes[set], without(c.to.names, c.from.names))) {
		values[name] = c.param(name)
	}
	for _, part := range c.shape.Alternatives[0].Parts {
		if values[part.Label] == nil && slices.Contains(c.to.names, part.Label) {
			values[part.Label] = c.mapped(part, field(part.Label))
		}
	}
	if len(c.to.names) == 0 {
		return c.Fail(c.Decl, "a version that has no fields", "Name its fields with ~add.")
	}
	result := &ast.Record{Meta: c.Meta()}
	for _, name := range c.to.names {
		path := ast.NewPath(c.Loc.Ghost(), name)
		result.Fields = append(result.Fields, &ast.FieldValue{Path: path, Value: values[name]})
	}
	// The record comes first, so that its type is known where the labelled arguments are read.
	if !c.recurs {
		return c.Expr("fun ($1 : $2) -> $3", pattern, c.from.typ,
			function(c.Generator, c.params, c.Expr("($1 : $2)", result, c.to.typ)))
	}
	return c.Expr("fun ($1 : $2) -> $3", pattern, c.from.typ,
		function(c.Generator, c.params, c.App(c.finish(pattern, result), record)))
}

// variantConversion goes through the source's Helper.map, since only that knows the
// arguments of the constructors that the other version alone has.
func variantConversion(c *conversion) ast.Expr {
	handlers := map[string]ast.Expr{}
	for _, name := range c.changes[modify] {
		handlers[name] = c.param("modify_" + name)
	}
	for _, name := range slices.Backward(without(c.from.names, c.to.names)) {
		handlers[name] = c.param("remove_" + name)
	}
	for _, a := range c.shape.Alternatives {
		if handlers[a.Name] == nil && slices.Contains(c.from.names, a.Name) {
			handlers[a.Name] = c.rebuild(a)
		}
	}
	pattern, x := c.Variable("x")
	module := beside(c.from.typ.Path, helperModule(c.from.typ.Path.Name))
	call := &ast.Apply{Meta: c.Meta(), Fn: c.Expr("$1.Helper.map", module), Args: []*ast.Arg{{Value: x}}}
	for _, name := range c.from.names {
		call.Args = append(call.Args, &ast.Arg{Label: labelled(strings.ToLower(name)), Value: handlers[name]})
	}
	return function(c.Generator, c.params, c.finish(pattern, call))
}

// rebuild returns the function that makes the target's constructor a from the source's arguments.
func (c *conversion) rebuild(a *derive.Alternative) ast.Expr {
	inner := spread(a)
	patterns, parts := c.Variables("v", len(inner.Parts))
	var params []*ast.Param
	for i, part := range inner.Parts {
		params = append(params, &ast.Param{Loc: c.Loc.Ghost(), Label: labelOf(part), Pattern: patterns[i]})
		parts[i] = c.mapped(part, parts[i])
	}
	if len(params) == 0 {
		params = []*ast.Param{{Loc: c.Loc.Ghost(), Pattern: c.Pattern("()")}}
	}
	inner.Path = beside(c.to.typ.Path, a.Name)
	return function(c.Generator, params, c.Construct(inner, parts))
}

// spread returns a copy of a in which a tag's tuple counts as several arguments.
func spread(a *derive.Alternative) *derive.Alternative {
	result := *a
	if a.Form == derive.Tag && len(a.Parts) == 1 && isTuple(a.Parts[0]) {
		result.Parts = a.Parts[0].Alternatives[0].Parts
	}
	return &result
}

func isTuple(s *derive.Shape) bool {
	return len(s.Alternatives) == 1 && s.Alternatives[0].Form == derive.Tuple
}

// labelOf returns the label under which Helper.map passes an argument of a constructor.
func labelOf(part *derive.Shape) ast.Label {
	if part.Field == nil {
		return ast.Label{}
	}
	return labelled(part.Label)
}

// beside returns the path of name in the module that has p.
func beside(p ast.Path, name string) ast.Path {
	return ast.Path{Loc: p.Loc.Ghost(), Prefix: p.Prefix, Name: name}
}

func helperModule(typeName string) string {
	if typeName == "t" {
		return "Stable_variant"
	}
	return "Stable_variant_of_" + typeName
}

// defineHelper emits Stable_variant.Helper.map, which takes a function for each constructor.
func defineHelper(g *derive.Generator, s *derive.Shape) error {
	var params []*ast.Param
	var cases []*ast.Case
	for _, a := range s.Alternatives {
		if a.Form == derive.Inherit {
			return g.At(a.Node).Errorf("Cannot derive %s for a polymorphic variant that inherits another.", g.Deriver)
		}
		handlerPattern, handler := g.Variable("f")
		label := labelled(strings.ToLower(a.Name))
		params = append(params, &ast.Param{Loc: g.Loc.Ghost(), Label: label, Pattern: handlerPattern})
		inner := spread(a)
		pattern, parts := g.Destruct(inner, "v")
		call := &ast.Apply{Meta: g.Meta(), Fn: handler}
		for i, part := range parts {
			call.Args = append(call.Args, &ast.Arg{Label: labelOf(inner.Parts[i]), Value: part})
		}
		if len(parts) == 0 {
			call.Args = []*ast.Arg{{Value: g.Constant("()")}}
		}
		cases = append(cases, &ast.Case{Pattern: pattern, Body: call})
	}
	body := g.Expr("fun (x : $1) -> match x with _ -> .", g.AnyInstance(g.Decl))
	if len(cases) > 0 {
		body = g.Expr("function $1...", cases)
	}
	g.EmitItems(g.Items("module $1 = struct module Helper = struct let map = $2 end end",
		g.Name(helperModule(g.Decl.Name.Text)), function(g, params, body))...)
	return nil
}

// needsMapping reports whether s has the type being defined, in a place that mapped can reach.
func (c *conversion) needsMapping(s *derive.Shape) bool {
	switch {
	case c.Request.NonRec || !s.Recurs:
		return false
	case isTuple(s):
		return slices.ContainsFunc(s.Alternatives[0].Parts, c.needsMapping)
	case s.Kind != derive.Named:
		return false
	case c.InGroup(*s.Path):
		return true
	case s.Path.Prefix != nil:
		return s.Path.Name == "t" && slices.ContainsFunc(s.Args, c.needsMapping)
	}
	containers := []string{"array", "lazy_t", "list", "option", "ref"}
	return slices.Contains(containers, s.Path.Name) && len(s.Args) == 1 && c.needsMapping(s.Args[0])
}

// mapped returns x, of the shape s, with each value of the type being defined converted.
func (c *conversion) mapped(s *derive.Shape, x ast.Expr) ast.Expr {
	switch {
	case !c.needsMapping(s):
		return x
	case isTuple(s):
		return c.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
			for i, part := range a.Parts {
				parts[i] = c.mapped(part, parts[i])
			}
			return c.Construct(a, parts)
		})
	case c.InGroup(*s.Path):
		c.recurs = true
		return c.Expr("$1 $2", c.self, x)
	case s.Path.Prefix != nil: // M.map x ~f, or ~f1 ~f2 for several parameters
		f := &ast.Ident{Meta: c.Meta(), Path: beside(*s.Path, "map")}
		call := &ast.Apply{Meta: c.Meta(), Fn: f, Args: []*ast.Arg{{Value: x}}}
		for i, arg := range s.Args {
			label := "f"
			if len(s.Args) > 1 {
				label += strconv.Itoa(i + 1)
			}
			call.Args = append(call.Args, &ast.Arg{Label: labelled(label), Value: c.mapper(arg)})
		}
		return call
	}
	switch elem := s.Args[0]; s.Path.Name {
	case "array":
		return c.Expr("Array.map $1 $2", c.mapper(elem), x)
	case "list":
		return c.Expr("List.map $1 $2", c.mapper(elem), x)
	case "option":
		return c.Expr("Option.map $1 $2", c.mapper(elem), x)
	case "ref":
		return c.Expr("ref $1", c.mapped(elem, c.Expr("!$1", x)))
	default:
		return c.Expr("lazy $1", c.mapped(elem, c.Expr("Lazy.force $1", x)))
	}
}

func (c *conversion) mapper(s *derive.Shape) ast.Expr {
	pattern, x := c.Variable("x")
	return c.Fun([]ast.Pattern{pattern}, c.mapped(s, x))
}
