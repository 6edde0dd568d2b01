// Package optional is the pass that matches on a type that is like option, as ppx_optional does.
//
// A match becomes one on the results of is_none, so nothing is allocated: None is true and
// Some _ is false. The variables of a pattern are bound by a let in the guard and in the body.
// An or-pattern that binds variables becomes a case for each of its alternatives.
package optional

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands match%optional.
var Pass = &mapper.Pass{
	Name: "optional",
	Doc:  "match%optional takes None and Some x for any type that has an Optional_syntax",
	Rules: []mapper.Rule{
		mapper.ExprExtension("optional.*", mapper.Expr, expand),
		mapper.ExprExtension("optional_u.*", mapper.Expr, expand),
	},
}

// maxAlternatives bounds the copies of one case.
const maxAlternatives = 256

// A subject is one of the values that are matched.
type subject struct {
	name   ast.Name
	syntax ast.Path // the module with is_none and unsafe_value
}

// An alternative is one way for a pattern to match.
type alternative struct {
	tests     []ast.Pattern // one for each subject
	bindings  []*ast.Binding
	variables []string
}

func expand(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
	match, ok := e.(*ast.Match)
	if !ok {
		return nil, c.Errorf("%%optional goes with match.")
	}
	var (
		subjects []subject
		bindings []*ast.Binding
		tests    []ast.Expr
		cases    []*ast.Case
	)
	for _, value := range ast.TupleValues(match.Value) {
		at := c.At(value)
		s := subject{at.Fresh("optional"), syntaxOf(at, value)}
		subjects = append(subjects, s)
		bindings = append(bindings, at.Binding("$1 = $2", s.name, value))
		tests = append(tests, at.Expr("$1 $2", s.syntax.Dot("is_none"), s.name))
	}
	for _, original := range match.Cases {
		alternatives, err := translate(c, original.Pattern, subjects)
		if err != nil {
			return nil, err
		}
		for _, a := range alternatives {
			cases = append(cases, a.asCase(c.At(original.Pattern), original))
		}
	}
	result := ast.WithAttrs(c.Expr("match ($1...) with $2...", tests, cases), match.Attrs)
	return c.Expr("let $1... in $2", bindings, result), nil
}

// syntaxOf returns the Optional_syntax for a value: that of its type, if it is annotated,
// or else that of the module after the extension's name, or else the one in scope.
func syntaxOf(c *mapper.Context, value ast.Expr) ast.Path {
	const name = "Optional_syntax"
	loc := c.Loc.Ghost()
	var annotation *ast.NamedType
	if mapper.Match(value, "($1 : $2)", nil, &annotation) {
		if annotation.Path.Prefix == nil {
			return ast.NewPath(loc, name, name)
		}
		module := *annotation.Path.Prefix
		module.Loc = loc
		return module.Dot(name).Dot(name)
	}
	if module, ok := c.ExtensionModule(); ok {
		return module.Dot(name).Dot(name)
	}
	return ast.NewPath(loc, name)
}

func (a alternative) asCase(c *mapper.Context, original *ast.Case) *ast.Case {
	result := &ast.Case{Pattern: c.Pattern("($1...)", a.tests), Guard: original.Guard}
	inBody := slices.Clone(a.bindings)
	if original.Guard != nil { // a variable may be used in only one of its two scopes
		inGuard := make([]*ast.Binding, len(a.bindings))
		mayBeUnused := ast.NewAttribute(c.Loc.Ghost(), "ocaml.warning", c.Expr(`"-26-27"`))
		for i, b := range a.bindings {
			inGuard[i] = ast.WithAttrs(b, []*ast.Attribute{mayBeUnused})
			if mayUse(original.Guard, b.Pattern) {
				inBody[i] = inGuard[i]
			}
		}
		result.Guard = c.Expr("let $1... in $2", inGuard, original.Guard)
	}
	result.Body = c.Expr("let $1... in $2", inBody, original.Body)
	return result
}

// mayUse reports whether guard names a variable of pattern, or has an extension that may come to.
func mayUse(guard ast.Expr, pattern ast.Pattern) bool {
	for range ast.All[*ast.Extension](guard) {
		return true
	}
	variables, _ := variablesOf(pattern)
	for name := range ast.All[*ast.Ident](guard) {
		if slices.ContainsFunc(variables, name.Path.Is) {
			return true
		}
	}
	return false
}

// translate returns the alternatives of a pattern for the subjects.
func translate(c *mapper.Context, pattern ast.Pattern, subjects []subject) ([]alternative, error) {
	c = c.At(pattern)
	switch p := pattern.(type) {
	case *ast.OrPattern:
		return either(c, p, subjects)
	case *ast.AnyPattern:
		return []alternative{{tests: slices.Repeat([]ast.Pattern{p}, len(subjects))}}, nil
	case *ast.TuplePattern:
		if len(p.Parts) == len(subjects) && len(subjects) > 1 {
			return product(c, p, subjects)
		}
	}
	if len(subjects) > 1 {
		return nil, c.Errorf("This pattern must be _ or have %d parts, one for each value.", len(subjects))
	}
	return single(c, pattern, subjects[0])
}

// single translates a pattern for one subject, unless it is _ or an or-pattern.
func single(c *mapper.Context, pattern ast.Pattern, s subject) ([]alternative, error) {
	switch p := pattern.(type) {
	case *ast.VarPattern:
		return single(c, &ast.AliasPattern{Meta: p.Meta, Pattern: c.Pattern("_"), Name: p.Name}, s)
	case *ast.AliasPattern:
		alternatives, err := translate(c, p.Pattern, []subject{s})
		for i := range alternatives {
			a := &alternatives[i]
			a.bindings = append(a.bindings, c.Binding("($1 : _) = $2", p.Name, s.name))
			a.variables = append(a.variables, p.Name.Text)
		}
		return alternatives, err
	case *ast.ConstructPattern:
		if p.Path.Is("None") && p.Arg == nil {
			return []alternative{{tests: []ast.Pattern{c.Pattern("true")}}}, nil
		}
		if p.Path.Is("Some") && p.Arg != nil {
			variables, err := variablesOf(p.Arg)
			binding := c.Binding("($1 : _) = $2 $3", p.Arg, s.syntax.Dot("unsafe_value"), s.name)
			return []alternative{{[]ast.Pattern{c.Pattern("false")}, []*ast.Binding{binding}, variables}}, err
		}
	}
	return nil, c.Errorf("match%%optional takes only None, Some, _, variables and aliases here.")
}

// variablesOf returns what the argument of Some binds, which must match any value.
func variablesOf(pattern ast.Pattern) ([]string, error) {
	switch p := pattern.(type) {
	case *ast.AnyPattern:
		return nil, nil
	case *ast.VarPattern:
		return []string{p.Name.Text}, nil
	case *ast.ConstraintPattern:
		return variablesOf(p.Pattern)
	case *ast.AliasPattern:
		variables, err := variablesOf(p.Pattern)
		return append(variables, p.Name.Text), err
	}
	return nil, ast.Errorf(pattern.Location(), "In match%%optional, Some takes only a variable, _ or an alias.")
}

func either(c *mapper.Context, p *ast.OrPattern, subjects []subject) ([]alternative, error) {
	left, err := translate(c, p.Left, subjects)
	if err != nil {
		return nil, err
	}
	right, err := translate(c, p.Right, subjects)
	if err != nil {
		return nil, err
	}
	l, r := left[0], right[0]
	if !slices.Equal(slices.Sorted(slices.Values(l.variables)), slices.Sorted(slices.Values(r.variables))) {
		return nil, c.Errorf("Both sides of this | pattern must bind the same variables.")
	}
	if len(subjects) == 1 && len(l.variables) == 0 {
		return []alternative{{tests: []ast.Pattern{c.Pattern("$1 | $2", l.tests[0], r.tests[0])}}}, nil
	}
	return append(left, right...), nil
}

func product(c *mapper.Context, p *ast.TuplePattern, subjects []subject) ([]alternative, error) {
	all := []alternative{{}}
	for i, part := range p.Parts {
		choices, err := translate(c, part.Pattern, subjects[i:i+1])
		if err != nil {
			return nil, err
		}
		if len(all)*len(choices) > maxAlternatives {
			return nil, c.Errorf("This pattern has more than %d alternatives, which is the limit.", maxAlternatives)
		}
		var longer []alternative
		for _, a := range all {
			for _, b := range choices {
				longer = append(longer, alternative{
					tests:     slices.Concat(a.tests, b.tests),
					bindings:  slices.Concat(a.bindings, b.bindings),
					variables: slices.Concat(a.variables, b.variables),
				})
			}
		}
		all = longer
	}
	return all, nil
}
