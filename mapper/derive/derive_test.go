package derive_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver"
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

// Derived code is in the order of the requests, whichever pass serves each and runs first.
func TestOrderAcrossPasses(t *testing.T) {
	serving := func(derivers ...mapper.Rule) driver.Step {
		step, err := driver.Linked(&mapper.Pass{Name: "p", Rules: derivers})
		if err != nil {
			t.Fatal(err)
		}
		return step
	}
	odd, even := serving(announcing("d1"), announcing("d3"), announcing("d5")), serving(announcing("d2"), announcing("d4"))
	for _, chain := range []driver.Chain{{odd, even}, {even, odd}} {
		source := "type t = A [@@deriving d1, d2, d3] [@@deriving d4, d5] module M = struct type t [@@deriving d4, d2, d1] end"
		u, err := driver.Input{Name: "x.ml", Data: []byte(source)}.Parse()
		if err == nil {
			err = chain.Run(t.Context(), u)
		}
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(regexp.MustCompile(`\bd\d\b`).FindAllString(printer.String(u.Tree), -1), " ")
		if want := "d1 d2 d3 d4 d5 d4 d2 d1"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
