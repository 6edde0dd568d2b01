package deriving

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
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
		affix: affix{prefix: "pp"}, args: []string{"fmt", "x"}, inputs: 1, callsAll: true,
		custom: printerAttr, attributes: []mapper.Rule{polyPrinterAttr, opaqueAttr},
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("Format.formatter -> $1 -> unit", t) },
		code: func(g *generator, s *shape, args []ast.Expr) ast.Expr {
			return g.output(args[0], func(o *output) { o.standard(s, args[1]) })
		},
	})
}

func showWrapper() *wrapper {
	return &wrapper{
		affix:     affix{prefix: "show"},
		signature: func(g *generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> string", t) },
		body: func(g *generator, pp ast.Expr) ast.Expr {
			pattern, x := g.variable("x")
			return g.fun([]ast.Pattern{pattern}, g.app(g.constant("Format.asprintf"), ast.NewString(g.Loc.Ghost(), "%a"), pp, x))
		},
	}
}

// withFprintf lets the user's printer call Format.fprintf by its short name.
func (g *generator) withFprintf(printer ast.Expr) ast.Expr {
	for id := range ast.All[*ast.Ident](printer) {
		if id.Path.Is("fprintf") {
			return g.Expr("let $1 = Format.fprintf in $2", g.Name("fprintf"), printer)
		}
	}
	return printer
}

// An output collects the code that prints something. Neighbouring text and scalars
// share a call of fprintf, which keeps the code small.
type output struct {
	g         *generator
	formatter ast.Expr
	steps     []ast.Expr

	format string // of the call that is being collected
	args   []ast.Expr
}

// maxFormat bounds the length of a format, and so the depth of its type and its calls.
const maxFormat = 200

func (g *generator) output(formatter ast.Expr, write func(*output)) ast.Expr {
	o := &output{g: g, formatter: formatter}
	write(o)
	o.flush()
	return g.sequence(o.steps)
}

func (o *output) printf(format string, args ...ast.Expr) {
	if len(o.format) > maxFormat {
		o.flush()
	}
	o.format, o.args = o.format+format, append(o.args, args...)
}

func (o *output) text(s string) {
	o.printf(strings.ReplaceAll(strings.ReplaceAll(s, "%", "%%"), "@", "@@"))
}

func (o *output) flush() {
	if o.format != "" {
		args := append([]ast.Expr{o.formatter, ast.NewString(o.g.Loc.Ghost(), o.format)}, o.args...)
		o.steps = append(o.steps, o.g.app(o.g.constant("Format.fprintf"), args...))
		o.format, o.args = "", nil
	}
}

func (o *output) run(step ast.Expr) {
	o.flush()
	o.steps = append(o.steps, step)
}

// value prints x, which has the shape s.
func (o *output) value(s *shape, x ast.Expr) {
	if printer, ok := o.g.custom(s.node); ok {
		o.run(o.g.At(s.node).Expr("$1 $2 $3", printer, o.formatter, x))
	} else {
		o.standard(s, x)
	}
}

// standard is like value, where there is no [@printer].
func (o *output) standard(s *shape, x ast.Expr) {
	g := o.g
	if _, isType := s.node.(ast.Type); isType && opaqueAttr.Has(g.Context, s.node) {
		o.text("<opaque>")
		return
	}
	switch s.kind {
	case anyKind:
		o.text("_")
	case arrowKind:
		o.text("<fun>")
	case scalarKind:
		o.scalar(s.name, x)
	case listKind:
		o.sequence("@[<2>[", s, x, "@,]@]")
	case arrayKind:
		o.sequence("@[<2>[|", s, x, "@,|]@]")
	case refKind:
		o.enclose("ref (", s.args, []ast.Expr{g.contents(s, x)}, ")")
	case lazyKind:
		forced := g.apply(s.args[0], o.formatter, g.contents(s, x))
		o.run(g.Expr(`if Lazy.is_val $1 then $2 else Format.pp_print_string $3 "<not evaluated>"`, x, forced, o.formatter))
	case compositeKind:
		o.run(g.cases(s, x, func(a *alternative, parts []ast.Expr) ast.Expr {
			return g.output(o.formatter, func(o *output) { o.alternative(s, a, parts) })
		}))
	default:
		if printer, ok := polyPrinterAttr.Get(g.Context, s.node); ok {
			o.run(g.callWith(s, g.withFprintf(printer), []ast.Expr{o.formatter, x}))
		} else if printer := g.known(s); printer != nil {
			o.nested(s, printer, x)
		} else {
			o.run(g.call(s, []ast.Expr{o.formatter, x}))
		}
	}
}

func (o *output) scalar(name string, x ast.Expr) {
	switch name {
	case "unit":
		o.printf("%s", o.g.Expr(`let () = $1 in "()"`, x))
	case "bytes":
		o.printf("%S", o.g.Expr("Bytes.to_string $1", x))
	default:
		o.printf(map[string]string{
			"bool": "%B", "char": "%C", "string": "%S", "float": "%F",
			"int": "%d", "int32": "%ldl", "int64": "%LdL", "nativeint": "%ndn",
		}[name], x)
	}
}

// sequence prints a list or an array between two formats.
func (o *output) sequence(before string, s *shape, x ast.Expr, after string) {
	g := o.g
	separator := g.constant(`fun fmt () -> Format.fprintf fmt ";@ "`)
	if s.kind == arrayKind {
		x = g.Expr("$1.to_list $2", g.arrayModule(s), x)
	}
	o.printf(before)
	o.nested(s, g.Expr("Format.pp_print_list ~pp_sep:$1 $2", separator, g.closure(s.args[0])), x)
	o.printf(after)
}

// nested prints x, of the shape s, with printer. A call through %a is less code, but
// takes more stack, so it is not for where the type recurs.
func (o *output) nested(s *shape, printer, x ast.Expr) {
	if s.generic || s.recurs {
		o.run(o.g.app(printer, o.formatter, x))
	} else {
		o.printf("%a", printer, x)
	}
}

// enclose prints parts between two formats, with commas between them.
func (o *output) enclose(before string, shapes []*shape, parts []ast.Expr, after string) {
	o.printf(before)
	for i, s := range shapes {
		if i > 0 {
			o.printf(",@ ")
		}
		if s.field != "" {
			o.text("~" + s.field + ":")
		}
		o.value(s, parts[i])
	}
	o.printf(after)
}

// fields prints the fields of a record, the first of them after qualifier.
func (o *output) fields(qualifier string, shapes []*shape, parts []ast.Expr) {
	for i, s := range shapes {
		if i > 0 {
			o.printf(";@ ")
			qualifier = ""
		}
		o.printf("@[")
		o.text(qualifier + s.field)
		o.printf(" =@ ")
		o.value(s, parts[i])
		o.printf("@]")
	}
}

func (o *output) alternative(s *shape, a *alternative, parts []ast.Expr) {
	if o.customAlternative(a, parts) {
		return
	}
	switch {
	case a.form == inheritForm:
		o.value(a.parts[0], parts[0])
	case a.form == tupleForm:
		o.enclose("(@[", a.parts, parts, "@])")
	case a.form == recordForm:
		o.printf("@[<2>{ ")
		o.fields(o.g.qualifier(), a.parts, parts)
		o.printf("@ }@]")
	case a.form == tagForm:
		o.text("`" + a.name)
		if len(parts) > 0 {
			o.enclose(" (@[<hov>", a.parts, parts, "@])")
		}
	case s.name != "" && len(parts) == 0: // option and result
		o.text(a.name)
	case s.name != "":
		o.enclose("("+a.name+" ", a.parts, parts, ")")
	default:
		o.constructor(o.g.qualifier()+a.name, a, parts)
	}
}

// customAlternative prints a constructor or a tag with its own [@printer], if it has one.
func (o *output) customAlternative(a *alternative, parts []ast.Expr) bool {
	switch a.node.(type) {
	case *ast.ConstructorDecl, *ast.TagRow:
	default:
		return false
	}
	printer, ok := o.g.custom(a.node)
	if ok && a.form == inlineRecordForm {
		o.run(o.g.At(a.node).Expr("$1 $2 $3...", printer, o.formatter, parts))
	} else if ok {
		o.run(o.g.At(a.node).Expr("$1 $2 $3", printer, o.formatter, ast.NewTuple(o.g.Loc.Ghost(), parts...)))
	}
	return ok
}

func (o *output) constructor(name string, a *alternative, parts []ast.Expr) {
	switch {
	case len(parts) == 0:
		o.text(name)
	case a.form == inlineRecordForm:
		o.printf("@[<2>")
		o.text(name)
		o.printf(" {@,")
		o.fields("", a.parts, parts)
		o.printf("@]}")
	default:
		o.printf("(@[<2>")
		o.text(name)
		if len(parts) == 1 {
			o.enclose("@ ", a.parts, parts, "@])")
		} else {
			o.enclose(" (@,", a.parts, parts, "@,))@]")
		}
	}
}

// qualifier returns what is printed before the constructors or the first field of
// the type. A type that restates another has that one's.
func (g *generator) qualifier() string {
	if !withPathOption.Get(g.request) {
		return ""
	}
	var path string
	if original, ok := g.decl.Manifest.(*ast.NamedType); !ok {
		path = strings.Join(g.modulePath(), ".")
	} else if original.Path.Prefix != nil {
		path = original.Path.Prefix.String()
	}
	if path == "" {
		return ""
	}
	return path + "."
}
