package deriving

import (
	"fmt"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

var valueAttr = mapper.NewAttribute("deriving.enum.value", mapper.Int)

// maxInt is OCaml's max_int.
const maxInt = 1<<62 - 1

func deriveEnum(g *generator) {
	g.fn = newFunction("enum", function{})
	for _, d := range g.request.Decls {
		g.decl = d
		t, name := g.instance(d, ""), d.Name.Text
		least := value{name: affix{prefix: "min"}.of(name), decl: d, typ: g.Type("int")}
		greatest := value{name: affix{prefix: "max"}.of(name), decl: d, typ: g.Type("int")}
		to := value{name: affix{suffix: "to_enum"}.of(name), decl: d, typ: g.Type("$1 -> int", t)}
		of := value{name: affix{suffix: "of_enum"}.of(name), decl: d, typ: g.Type("int -> $1 option", t)}
		if !g.inSignature {
			s := g.readDecl(d)
			if d.Private {
				g.failPrivate()
				continue
			}
			numbers := g.number(s)
			if numbers == nil {
				continue
			}
			var toCases, ofCases []*ast.Case
			for i, a := range s.alternatives {
				pattern, _ := g.destruct(a, "x")
				toCases = append(toCases, g.Case("$1 -> $2", pattern, numbers[i]))
				ofCases = append(ofCases, g.Case("$1 -> Some $2", numbers[i], g.construct(a, nil)))
			}
			least.body, greatest.body = g.Expr("$1", slices.Min(numbers)), g.Expr("$1", slices.Max(numbers))
			to.body, of.body = g.Expr("function $1...", toCases), g.Expr("function $1... | _ -> None", ofCases)
		}
		g.emit(false, least, greatest, to, of)
	}
}

// number returns the integer for each alternative of s, or nil after an error.
func (g *generator) number(s *shape) (numbers []int) {
	const advice = "It needs a variant whose constructors are all written out and take no arguments."
	if s.path != nil || len(s.alternatives) == 0 || s.alternatives[0].form == tupleForm || s.alternatives[0].form == recordForm {
		g.fail(g.decl, "the type "+g.decl.Name.Text, advice)
		return nil
	}
	owners := map[int]*alternative{}
	next := 0
	failed := false
	for _, a := range s.alternatives {
		if n, ok := valueAttr.Get(g.Context, a.node); ok {
			next = n
		}
		switch owner := owners[next]; {
		case a.form == inheritForm:
			g.fail(a.parts[0].node, "the inherited type "+a.path.String(), advice)
		case len(a.parts) > 0:
			g.fail(a.node, "the constructor "+a.name+", which has arguments", advice)
		case next > maxInt:
			g.fail(a.node, "the constructor "+a.name+", whose value is too large for an int",
				"Give it another with [@value N].")
		case owner != nil:
			g.fail(a.node, fmt.Sprintf("%s and %s, which both have the value %d", owner.name, a.name, next), "Give one of them another with [@value N].")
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
