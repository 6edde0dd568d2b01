// Package randprog generates OCaml programs for testing compilers. Each is well
// typed, terminates, exits with status 0, and prints much of what it computes.
//
// Arguments have side effects, so the output is the one that ocamlc's order of
// evaluation gives. Nothing else in it depends on the back end.
package randprog

import (
	_ "embed"
	"math/rand/v2"
	"strconv"
	"strings"
)

//go:embed prelude.ml
var prelude string

const (
	minLines  = 200
	maxLines  = 300
	lineWidth = 100

	// mayBreak marks a place in generated text where a line may end.
	mayBreak = "\x00"
)

// Program returns the source of a program of at most 300 lines. The same seed
// gives the same program.
func Program(seed uint64) string {
	return newGenerator(seed).program()
}

type generator struct {
	rand  *rand.Rand
	names int            // how many serial numbers are taken
	cost  int            // about how many expressions the text so far evaluates
	used  map[*form]bool // the forms that were chosen
}

func newGenerator(seed uint64) *generator {
	return &generator{rand: rand.New(rand.NewPCG(seed, 0)), used: map[*form]bool{}}
}

func (g *generator) chance(percent int) bool { return g.rand.IntN(100) < percent }

func (g *generator) oneOf(words ...string) string { return words[g.rand.IntN(len(words))] }

func (g *generator) serial() string {
	g.names++
	return strconv.Itoa(g.names)
}

func (g *generator) program() string {
	text, c := prelude, context{runs: 1}
	target := minLines + g.rand.IntN(maxLines-minLines-30)
	for strings.Count(text, "\n") < target {
		c.depth = 2 + g.rand.IntN(3)
		item, after := g.item(c)
		item = layOut(item)
		if strings.Count(item, "\n") <= 45 && strings.Count(text+item+g.ending(after), "\n") <= maxLines {
			text, c = text+item, after
		}
	}
	return text + g.ending(c)
}

// ending prints the final state of the global variables.
func (g *generator) ending(c context) string {
	return layOut(statement(g.print(c.variables)))
}

// item writes a definition or a statement at the top level.
func (g *generator) item(c context) (text string, after context) {
	switch n := g.rand.IntN(10); {
	case n < 2 || len(c.variables) < 3:
		v := variable{name: "v" + g.serial(), typ: g.dataType(2), isRef: g.chance(50)}
		value := g.phrase("literal", c, v.typ)
		if g.chance(50) {
			value = "try " + g.expr(c.atDepth(2), v.typ) + " with _ -> " + value
		} else if g.chance(60) {
			value = "hide " + value
		}
		value = "(" + value + " : " + v.typ.String() + ")"
		if v.isRef {
			value = "ref " + value
		}
		return "let " + v.name + " = " + value, c.with(v)
	case n < 7:
		text, after = g.functions(c)
		f := after.functions[len(after.functions)-1]
		for range 2 {
			text += "\n" + g.report(g.call(after.atDepth(2), f), f.result)
		}
		return text, after
	}
	t := g.anyType()
	return g.report(g.phrase("expr", c, t), t), c
}

// report prints the value of an expression.
func (g *generator) report(expr string, t typ) string {
	return statement("out (" + g.phrase("show", context{}, t) + " " + expr + ")")
}

// statement runs body, and ends a line of output whether or not body raises.
func statement(body string) string {
	return "let () = (try " + body + " with e -> failed e); print_newline ()"
}

// layOut breaks long lines at the marks.
func layOut(text string) string {
	var out strings.Builder
	column := 0
	for piece := range strings.SplitSeq(text, mayBreak) {
		if column+len(piece) > lineWidth && strings.HasSuffix(out.String(), " ") {
			out.WriteString("\n  ")
			column = 2
		}
		out.WriteString(piece)
		column += len(piece)
		if end := strings.LastIndexByte(piece, '\n'); end >= 0 {
			column = len(piece) - end - 1
		}
	}
	return strings.ReplaceAll(out.String(), " \n", "\n") + "\n"
}
