package derive_test

import (
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// describe is a plain value for each type: the names of its parts.
var describe = &derive.Function{
	Name:      derive.Around("describe_", ""),
	Functors:  true,
	Signature: func(g *derive.Generator, _, _ ast.Type) ast.Type { return g.Type("string") },
	Code:      func(g *derive.Generator, s *derive.Shape, _ []ast.Expr) ast.Expr { return g.Call(s, nil) },
}

// announcing returns a deriver whose code prints its name and an option.
func announcing(name string, needs ...*mapper.Deriver) *mapper.Deriver {
	suffix := mapper.NewOption(name+"_suffix", mapper.String, "")
	d := derive.New(name, func(g *derive.Generator) {
		g.EmitItems(g.Items("let () = print_endline $1", name+suffix.Get(g.Request))...)
	})
	d.Options, d.Needs = []mapper.AnyOption{suffix}, needs
	return d
}

func TestGolden(t *testing.T) {
	first := announcing("first")
	second := announcing("second", first)
	third := announcing("third")
	rules := append(describe.Rules("describe"), first, second, third, derive.Alias("all", second, third))
	passtest.Run(t, "testdata/*.txtar", &mapper.Pass{Name: "kit", Rules: rules})
}

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
