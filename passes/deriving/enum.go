package deriving

import (
	"fmt"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

var valueAttr = mapper.NewAttribute("deriving.enum.value", mapper.Int)

// maxInt is OCaml's max_int.
const maxInt = 1<<62 - 1

func deriveEnum(g *generator) {
	g.use(newFunction("enum", function{}))
	for _, d := range g.Request.Decls {
		g.Decl = d
		t, name := g.Instance(d, ""), d.Name.Text
		least := derive.Value{Name: derive.Prefixed("min")(name), Decl: d, Type: g.Type("int")}
		greatest := derive.Value{Name: derive.Prefixed("max")(name), Decl: d, Type: g.Type("int")}
		to := derive.Value{Name: derive.Suffixed("to_enum")(name), Decl: d, Type: g.Type("$1 -> int", t)}
		of := derive.Value{Name: derive.Suffixed("of_enum")(name), Decl: d, Type: g.Type("int -> $1 option", t)}
		if !g.InSignature {
			s := g.ReadDecl(d)
			if d.Private {
				g.FailPrivate()
				continue
			}
			numbers := g.number(s)
			if numbers == nil {
				continue
			}
			var toCases, ofCases []*ast.Case
			for i, a := range s.Alternatives {
				pattern, _ := g.Destruct(a, "x")
				toCases = append(toCases, g.Case("$1 -> $2", pattern, numbers[i]))
				ofCases = append(ofCases, g.Case("$1 -> Some $2", numbers[i], g.Construct(a, nil)))
			}
			least.Body, greatest.Body = g.Expr("$1", slices.Min(numbers)), g.Expr("$1", slices.Max(numbers))
			to.Body, of.Body = g.Expr("function $1...", toCases), g.Expr("function $1... | _ -> None", ofCases)
		}
		g.Emit(false, least, greatest, to, of)
	}
}

// number returns the integer for each alternative of s, or nil after an error.
func (g *generator) number(s *derive.Shape) (numbers []int) {
	const advice = "It needs a variant whose constructors are all written out and take no arguments."
	if s.Path != nil || len(s.Alternatives) == 0 || s.Alternatives[0].Form == derive.Tuple || s.Alternatives[0].Form == derive.Record {
		g.Fail(g.Decl, "the type "+g.Decl.Name.Text, advice)
		return nil
	}
	owners := map[int]*derive.Alternative{}
	next := 0
	failed := false
	for _, a := range s.Alternatives {
		if n, ok := valueAttr.Get(g.Context, a.Node); ok {
			next = n
		}
		switch owner := owners[next]; {
		case a.Form == derive.Inherit:
			g.Fail(a.Parts[0].Node, "the inherited type "+a.Path.String(), advice)
		case len(a.Parts) > 0:
			g.Fail(a.Node, "the constructor "+a.Name+", which has arguments", advice)
		case next > maxInt:
			g.Fail(a.Node, "the constructor "+a.Name+", whose value is too large for an int",
				"Give it another with [@value N].")
		case owner != nil:
			g.Fail(a.Node, fmt.Sprintf("%s and %s, which both have the value %d", owner.Name, a.Name, next), "Give one of them another with [@value N].")
		default:
			owners[next], numbers = a, append(numbers, next)
			next++
			continue
		}
		failed = true
		next++
	}
	if failed {
		return nil
	}
	return numbers
}
