package deriving

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

var (
	printerAttr     = mapper.NewAttribute("deriving.show.printer", mapper.Expr)
	polyPrinterAttr = mapper.NewAttribute("deriving.show.polyprinter", mapper.Expr)
	opaqueAttr      = mapper.NewAttribute("deriving.show.opaque", mapper.Empty)
	withPathOption  = mapper.NewOption("with_path", mapper.Bool, true)
)

func showOptions() []mapper.AnyOption { return []mapper.AnyOption{withPathOption} }

func printFunction() *function {
	return newFunction("show", function{
		name: derive.Prefixed("pp"), args: []string{"fmt", "x"}, inputs: 1, callsAll: true,
		code: printCode, callee: printCallee,
		custom: printerAttr, attributes: []mapper.Rule{polyPrinterAttr, opaqueAttr},
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("Format.formatter -> $1 -> unit", t) },
	})
}

func showWrapper() *wrapper {
	return &wrapper{
		name:      derive.Prefixed("show"),
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> string", t) },
		body: func(g *generator, pp ast.Expr) ast.Expr {
			pattern, x := g.Variable("x")
			show := g.Helper("show", `fun pp x -> Format.asprintf "%a" pp x`)
			return g.Fun([]ast.Pattern{pattern}, g.App(show, pp, x))
		},
	}
}

// withFprintf lets the user's printer call Format.fprintf by its short name.
func withFprintf(g *derive.Generator, printer ast.Expr) ast.Expr {
	for id := range ast.All[*ast.Ident](printer) {
		if id.Path.Is("fprintf") {
			return g.Expr("let $1 = Format.fprintf in $2", g.Name("fprintf"), printer)
		}
	}
	return printer
}

func printCode(g *generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	if c := printCallee(g, s); c.function != nil {
		return g.run(c, args...)
	}
	formatter, x := args[0], args[1]
	if s.Kind != derive.Composite {
		if printer, ok := polyPrinterAttr.Get(g.Context, s.Node); ok {
			return g.run(g.callOn(withFprintf(g.Generator, printer), s.Args), args...)
		}
		return g.Call(s, args)
	}
	if !slices.ContainsFunc(s.Alternatives, g.printsMoreThanName) { // the match becomes a table
		name := func(a *derive.Alternative, _ []ast.Expr) ast.Expr { return g.text(g.printedName(a)) }
		return g.App(g.printText(), formatter, g.Cases(s, x, name))
	}
	return g.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		return g.printAlternative(a, formatter, parts)
	})
}

func printCallee(g *generator, s *derive.Shape) call {
	if _, isType := s.Node.(ast.Type); isType && opaqueAttr.Has(g.Context, s.Node) {
		return g.printInstead("<opaque>")
	}
	switch s.Kind {
	case derive.Wildcard:
		return g.printInstead("_")
	case derive.Arrow:
		return g.printInstead("<fun>")
	case derive.Scalar:
		return call{function: g.printScalar(s.Name)}
	case derive.List, derive.Array, derive.Ref, derive.Lazy:
		return g.callOn(g.printContainer(s), s.Args)
	case derive.Composite:
		if s.Name != "" {
			return g.callOn(g.printContainer(s), s.Args)
		}
		if parts := plainTuple(s); parts != nil {
			return g.callOn(g.printTuple(len(parts)), parts)
		}
		return call{}
	}
	if polyPrinterAttr.Has(g.Context, s.Node) {
		return call{}
	}
	return g.namedCall(s)
}

func (g *generator) printsMoreThanName(a *derive.Alternative) bool {
	return len(a.Parts) > 0 || printerAttr.Has(g.Context, a.Node)
}

// printedName returns the text for a constructor or a tag.
func (g *generator) printedName(a *derive.Alternative) string {
	if a.Form == derive.Tag {
		return "`" + a.Name
	}
	return g.qualifier() + a.Name
}

func (g *generator) printAlternative(a *derive.Alternative, formatter ast.Expr, parts []ast.Expr) ast.Expr {
	switch a.Form {
	case derive.Inherit:
		return g.Apply(a.Parts[0], formatter, parts[0])
	case derive.Tuple:
		return g.printLabelledTuple(a, formatter, parts)
	case derive.Record:
		name := g.text(g.qualifier() + a.Parts[0].Label)
		first := g.App(g.printFirstField(), formatter, name, g.closure(a.Parts[0]), parts[0])
		return g.printFields(a, formatter, parts, first, g.printRecordEnd())
	}
	if printer, ok := g.Custom(a.Node); ok {
		if a.Form != derive.InlineRecord {
			parts = []ast.Expr{ast.NewTuple(g.Loc.Ghost(), parts...)}
		}
		return g.At(a.Node).Expr("$1 $2 $3...", printer, formatter, parts)
	}
	name := g.text(g.printedName(a))
	switch {
	case len(parts) == 0:
		return g.App(g.printText(), formatter, name)
	case a.Form == derive.InlineRecord:
		label := g.text(a.Parts[0].Label)
		first := g.App(g.printFirstInlineField(), formatter, name, label, g.closure(a.Parts[0]), parts[0])
		return g.printFields(a, formatter, parts, first, g.printInlineRecordEnd())
	case a.Form == derive.Tag:
		return g.App(g.printTag(), formatter, name, g.closure(a.Parts[0]), parts[0])
	}
	return g.printArguments(a, formatter, name, parts)
}

// printFields prints a record, given the code for its first field and the helper for its end.
func (g *generator) printFields(a *derive.Alternative, formatter ast.Expr, parts []ast.Expr, first, end ast.Expr) ast.Expr {
	steps := []ast.Expr{first}
	for i := 1; i < len(parts); i++ {
		s := a.Parts[i]
		steps = append(steps, g.App(g.printNextField(), formatter, g.text(s.Label), g.closure(s), parts[i]))
	}
	return g.Sequence(append(steps, g.App(end, formatter)))
}

// printArguments prints a constructor with one argument or more.
func (g *generator) printArguments(a *derive.Alternative, formatter, name ast.Expr, parts []ast.Expr) ast.Expr {
	printers := g.callOn(nil, a.Parts).args
	switch len(parts) {
	case 1:
		return g.App(g.printUnary(), formatter, name, printers[0], parts[0])
	case 2:
		return g.App(g.printBinary(), formatter, name, printers[0], parts[0], printers[1], parts[1])
	}
	last := len(parts) - 1
	steps := []ast.Expr{g.App(g.printFirstArgument(), formatter, name, printers[0], parts[0])}
	for i := 1; i < last; i++ {
		steps = append(steps, g.App(g.printNextPart(), formatter, printers[i], parts[i]))
	}
	return g.Sequence(append(steps, g.App(g.printLastArgument(), formatter, printers[last], parts[last])))
}

// printLabelledTuple prints the tuple as a plain one, whose printers add the labels.
func (g *generator) printLabelledTuple(a *derive.Alternative, formatter ast.Expr, parts []ast.Expr) ast.Expr {
	c := g.callOn(g.printTuple(len(parts)), a.Parts)
	for i, s := range a.Parts {
		if s.Label != "" {
			c.args[i] = g.App(g.printAfterText(), g.text("~"+s.Label+":"), c.args[i])
		}
	}
	return g.run(c, formatter, ast.NewTuple(g.Loc.Ghost(), parts...))
}

// qualifier returns what is printed before the constructors or the first field of
// the type. A type that restates another has that one's.
func (g *generator) qualifier() string {
	if !withPathOption.Get(g.Request) {
		return ""
	}
	var path string
	if original, ok := g.Decl.Manifest.(*ast.NamedType); !ok {
		path = strings.Join(g.modulePath(), ".")
	} else if original.Path.Prefix != nil {
		path = original.Path.Prefix.String()
	}
	if path == "" {
		return ""
	}
	return path + "."
}
