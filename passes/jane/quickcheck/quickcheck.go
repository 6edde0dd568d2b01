// Package quickcheck derives the generators, observers and shrinkers of Base_quickcheck, as
// its ppx_quickcheck does. For the same seed, they give the same values.
package quickcheck

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Pass serves [@@deriving quickcheck], [%quickcheck.generator: t], [%quickcheck.observer: t]
// and [%quickcheck.shrinker: t].
var Pass = &mapper.Pass{
	Name: "quickcheck",
	Doc:  "[@@deriving quickcheck] and [%quickcheck.generator: t], as in base_quickcheck's ppx_quickcheck",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		all := rules()
		return func(*mapper.Context) []mapper.Rule { return all }
	},
}

var (
	customGenerator = &mapper.Attribute[ast.Expr]{Name: "quickcheck.generator", Shape: mapper.Expr}
	weight          = &mapper.Attribute[ast.Expr]{Name: "quickcheck.weight", Shape: mapper.Expr}
	doNotGenerate   = &mapper.Attribute[struct{}]{Name: "quickcheck.do_not_generate", Shape: mapper.Empty}
)

// A role is one of the three values that a type gets. It is the name of its module in Base_quickcheck.
type role string

const (
	generator role = "Generator"
	observer  role = "Observer"
	shrinker  role = "Shrinker"
)

func (r role) String() string { return strings.ToLower(string(r)) }

func (r role) name(typeName string) string {
	return derive.Prefixed("quickcheck_" + r.String())(typeName)
}

// dual is the role that r needs for the argument of a function.
func (r role) dual() role {
	switch r {
	case generator:
		return observer
	case observer:
		return generator
	}
	return r
}

// forParam is the role of the value that r takes for a parameter.
func (r role) forParam(p *ast.TypeParam) role {
	if p.Variance == ast.Contravariant {
		return r.dual()
	}
	return r
}

func rules() (list []mapper.Rule) {
	roles := []role{generator, observer, shrinker}
	var options []*mapper.Option[bool]
	deriver := derive.New("quickcheck", func(g *derive.Generator) {
		selects := slices.ContainsFunc(options, func(o *mapper.Option[bool]) bool { return o.Get(g.Request) })
		for i, r := range roles {
			if !selects || options[i].Get(g.Request) {
				(&writer{Generator: g}).define(r)
			}
		}
	})
	deriver.Attributes = []mapper.Rule{customGenerator, weight, doNotGenerate}
	for _, r := range roles {
		option := mapper.NewOption(r.String(), mapper.Bool, false)
		options, deriver.Options = append(options, option), append(deriver.Options, option)
		name := "quickcheck." + r.String()
		inline := func(c *mapper.Context, t ast.Type) (ast.Expr, error) {
			w := &writer{Generator: derive.NewInline(c, name)}
			return w.Quiet(w.value(r, w.Read(t))), nil
		}
		list = append(list, mapper.ExprExtension(name, mapper.Type, inline))
	}
	return append(list, deriver)
}

// A writer writes values for shapes. It has no [derive.Function], since the roles call on each other.
type writer struct {
	*derive.Generator
	paramRoles map[string]role // what was given for each type variable
}

// library returns the path of name in the module of r. The runtime has a second name for
// Base_quickcheck, which users do not shadow.
func (w *writer) library(r role, name string) ast.Path {
	return ast.NewPath(w.Loc.Ghost(), "Ppx_quickcheck_runtime", "Base_quickcheck", string(r), name)
}

// value returns the generator, the observer or the shrinker for s.
func (w *writer) value(r role, s *derive.Shape) ast.Expr {
	if custom, ok := w.customGenerator(r, s); ok {
		return custom
	}
	switch s.Kind {
	case derive.Named:
		args := make([]ast.Expr, len(s.Args))
		for i, arg := range s.Args {
			args[i] = w.value(r, arg)
		}
		return w.App(w.ValueFor(*s.Path, r.name), args...)
	case derive.Private:
		return w.value(r, s.Args[0])
	case derive.Variable:
		return w.param(r, s)
	case derive.Arrow:
		return w.function(r, s.Node.(*ast.ArrowType))
	case derive.Composite:
		return w.composite(r, s)
	case derive.Wildcard:
		if r == observer {
			return w.Expr("$1", w.library(r, "opaque"))
		}
		if r == shrinker {
			return w.Expr("$1", w.library(r, "atomic"))
		}
	}
	if x, ok := s.Node.(*ast.ExtensionType); ok && x.Ext.Name.Text == "custom" {
		custom, err := mapper.Expr.Decode(x.Ext.Name, x.Ext.Payload)
		if err != nil {
			w.Report(err)
			return w.Expr("assert false")
		}
		return custom
	}
	return w.unsupported(s)
}

// customGenerator returns the user's own generator for s. It must be on the type, even for a field.
func (w *writer) customGenerator(r role, s *derive.Shape) (ast.Expr, bool) {
	t, isType := s.Node.(ast.Type)
	if r != generator || !isType {
		return nil, false
	}
	if s.Field != nil {
		t = s.Field.Type
	}
	return customGenerator.Get(w.Context, t)
}

func (w *writer) unsupported(s *derive.Shape) ast.Expr {
	if d, ok := s.Node.(*ast.TypeDecl); ok {
		return w.Fail(d, "the type "+d.Name.Text, "Write its generator, observer and shrinker by hand.")
	}
	return w.Fail(s.Node, "the type "+printer.String(ast.WithAttrs(s.Node, nil)),
		"Give that type a name, and write its generator, observer and shrinker by hand.")
}

func (w *writer) param(r role, s *derive.Shape) ast.Expr {
	if s.Param == nil {
		return w.Fail(s.Node, "the type variable '"+s.Name+", which is not a parameter of the type",
			"In an inline form, write [%custom VALUE] in its place.")
	}
	if w.paramRoles[s.Name] != r {
		return w.Fail(s.Node, "this use of '"+s.Name+", which is against its variance",
			"Declare it as -'"+s.Name+" if it stands only for the arguments of functions, and else with no minus.")
	}
	return s.Param
}

// function returns the value for a function type. The library knows only those with no label.
func (w *writer) function(r role, t *ast.ArrowType) ast.Expr {
	if r == shrinker {
		return w.Expr("$1", w.library(r, "atomic"))
	}
	input := w.value(r.dual(), w.Read(t.Param))
	if t.Label.Kind == ast.Optional {
		input = w.Expr("$1 $2", w.library(r.dual(), "option"), input)
	}
	plain := w.Expr("$1 $2 $3", w.library(r, "fn"), input, w.value(r, w.Read(t.Result)))
	if t.Label.Kind == ast.NoLabel {
		return plain
	}
	patterns, variables := w.Variables("x", 2)
	call := w.App(variables[0], variables[1]).(*ast.Apply)
	relabel := w.Fun(patterns, call).(*ast.Function)
	if r == observer {
		call.Args[0].Label = t.Label
		return w.Expr("$1 $2 ~f:$3", w.library(r, "unmap"), plain, relabel)
	}
	relabel.Params[1].Label = t.Label
	return w.Expr("$1 $2 ~f:$3", w.library(r, "map"), plain, relabel)
}

func (w *writer) composite(r role, s *derive.Shape) ast.Expr {
	if row, ok := s.Node.(*ast.VariantType); ok && (row.Open || row.AtMost) {
		return w.unsupported(s)
	}
	for _, a := range s.Alternatives {
		if c, ok := a.Node.(*ast.ConstructorDecl); ok && c.Result != nil {
			return w.Fail(c, "the GADT constructor "+a.Name, "Write the generator, observer and shrinker by hand.")
		}
	}
	switch {
	case r == observer:
		return w.observer(s)
	case s.IsPrivate():
		return w.Fail(s.Node, "the private type "+w.Decl.Name.Text, "Derive only ~observer for it.")
	case r == generator:
		return w.generator(s)
	}
	return w.shrinker(s)
}
