package binprot

// This file derives values of Bin_prot.Shape.t, from which the library computes digests.
// Names travel as one string with spaces, which costs the compiler less than a list does.

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

func shapeName(typeName string) string { return "bin_shape_" + typeName }

// A shaper writes the shapes for one request.
type shaper struct {
	*derive.Generator
	annotate, basetype ast.Expr // nil if not given
	hideLocations      bool
}

type shapeOptions struct {
	annotate, provisional, basetype *mapper.Option[ast.Expr]
	hideLocations                   *mapper.Option[bool]
}

func newShapeOptions() shapeOptions {
	return shapeOptions{
		annotate:      mapper.NewOption("annotate", mapper.Expr, nil),
		provisional:   mapper.NewOption("annotate_provisionally", mapper.Expr, nil),
		basetype:      mapper.NewOption("basetype", mapper.Expr, nil),
		hideLocations: mapper.NewOption("hide_locations", mapper.Bool, false),
	}
}

func (o shapeOptions) all() []mapper.AnyOption {
	return []mapper.AnyOption{o.annotate, o.provisional, o.basetype, o.hideLocations}
}

func defineShapes(g *derive.Generator, o shapeOptions) {
	if given := o.provisional.Get(g.Request); given != nil {
		g.Report(g.At(given).Errorf("The option ~annotate_provisionally is now called ~annotate."))
	}
	if !g.InSignature {
		shaper{g, o.annotate.Get(g.Request), o.basetype.Get(g.Request), o.hideLocations.Get(g.Request)}.define()
		return
	}
	shape := func(g *derive.Generator, _, _ ast.Type) ast.Type { return g.Type("Bin_prot.Shape.t") }
	for _, d := range g.Request.Decls {
		declare(g, d, shapeName, shape, shape)
	}
}

func inlineShape(g *derive.Generator, t ast.Type) ast.Expr {
	return shaper{Generator: g}.shape(g.Read(t))
}

func inlineDigest(g *derive.Generator, t ast.Type) ast.Expr {
	return g.Expr("Bin_prot.Shape.Digest.to_hex (Bin_prot.Shape.eval_to_digest $1)", inlineShape(g, t))
}

func (g shaper) define() {
	decls := g.Request.Decls
	switch {
	case g.annotate != nil && g.basetype != nil:
		g.Report(g.At(g.basetype).Errorf("bin_shape takes ~annotate or ~basetype, but not both."))
	case (g.annotate != nil || g.basetype != nil) && len(decls) > 1:
		g.Report(g.Errorf("bin_shape takes ~annotate and ~basetype only for a single type, not for a group."))
	}
	d := decls[0]
	switch {
	case g.basetype != nil:
		params, shapes := g.BindParams(d)
		body := g.Expr("Bin_prot.Shape.basetype $1 [$2...]", g.uuid(g.basetype), shapes)
		g.Emit(false, derive.Value{Name: shapeName(d.Name.Text), Decl: d, Body: g.Fun(params, body)})
	case len(decls) == 1 && len(d.Params) == 0:
		single := g.Helper("shape_of_type", `fun place name shape ->
			let name = Bin_prot.Shape.Tid.of_string name in
			Bin_prot.Shape.top_app
				(Bin_prot.Shape.group (Bin_prot.Shape.Location.of_string place) [ name, [], shape ]) name []`)
		body := g.Expr("$1 $2 $3 $4", single, g.place(d), d.Name.Text, g.declared(d))
		g.Emit(false, derive.Value{Name: shapeName(d.Name.Text), Decl: d, Body: g.annotated(body)})
	default:
		g.defineGroup()
	}
}

// defineGroup defines the shapes of types that have parameters, or are defined together. The
// name of the last shape first stands for the whole group, which so stays out of the interface.
// A tuple of all the shapes would do that too, but takes ocamlopt quadratic time.
func (g shaper) defineGroup() {
	decls := g.Request.Decls
	last := decls[len(decls)-1]
	group := derive.Value{Name: shapeName(last.Name.Text), Decl: last}
	member := g.Helper("shape_in_group",
		"fun group name args -> Bin_prot.Shape.top_app group (Bin_prot.Shape.Tid.of_string name) args")
	var members []ast.Expr
	var shapes []derive.Value
	for _, d := range decls {
		var variables []string
		for i, p := range d.Params {
			variables = append(variables, cmp.Or(derive.VariableName(p.Type), strconv.Itoa(i)))
		}
		members = append(members, g.Expr("$1, [$2...], $3", d.Name.Text, variables, g.declared(d)))
		params, args := g.BindParams(d)
		shape := g.Expr("$1 $2 $3 [$4...]", member, g.Name(group.Name), d.Name.Text, args)
		body := g.Fun(params, g.annotated(shape))
		shapes = append(shapes, derive.Value{Name: shapeName(d.Name.Text), Decl: d, Body: body})
	}
	newGroup := g.Helper("shape_group", `fun place members ->
		Bin_prot.Shape.group (Bin_prot.Shape.Location.of_string place)
			(List.map
				(fun (name, params, shape) ->
					Bin_prot.Shape.Tid.of_string name, List.map Bin_prot.Shape.Vid.of_string params, shape)
				members)`)
	group.Body = g.Expr("$1 $2 [$3...]", newGroup, g.place(decls[0]), members)
	g.Emit(false, group)
	g.EmitEach(shapes...)
}

func (g shaper) annotated(shape ast.Expr) ast.Expr {
	if g.annotate == nil {
		return shape
	}
	return g.Expr("Bin_prot.Shape.annotate $1 $2", g.uuid(g.annotate), shape)
}

// uuid returns the value of an option, which may be given as a string.
func (g shaper) uuid(e ast.Expr) ast.Expr {
	if _, isString := ast.StringValue(e); isString {
		return g.Expr("Bin_prot.Shape.Uuid.of_string $1", e)
	}
	return e
}

// place returns where n starts, for the library's error messages.
func (g shaper) place(n ast.Node) string {
	if g.hideLocations {
		return "<hidden>"
	}
	start := n.Location().Start()
	return fmt.Sprintf("%s:%d:%d", start.Line().File, start.Line().Number, start.Column())
}

func (g shaper) location(n ast.Node) ast.Expr {
	return g.Expr("Bin_prot.Shape.Location.of_string $1", g.place(n))
}

func (g shaper) declared(d *ast.TypeDecl) ast.Expr {
	g.BindParams(d)
	return g.shape(g.ReadDecl(d))
}

func (g shaper) shapes(parts []*derive.Shape) []ast.Expr {
	shapes := make([]ast.Expr, len(parts))
	for i, part := range parts {
		shapes[i] = g.shape(part)
	}
	return shapes
}

func (g shaper) shape(s *derive.Shape) ast.Expr {
	switch {
	case s.Kind == derive.Private:
		return g.shape(s.Args[0])
	case isAbstract(s):
		return g.Expr("Bin_prot.Shape.variant []")
	case s.Kind == derive.Variable && g.Decl != nil && !isUniversal(g.Generator, s):
		return g.Expr("Bin_prot.Shape.var $1 (Bin_prot.Shape.Vid.of_string $2)", g.location(s.Node), s.Name)
	case s.Kind == derive.Named && g.InGroup(*s.Path) && !g.Request.NonRec:
		return g.Expr("Bin_prot.Shape.rec_app (Bin_prot.Shape.Tid.of_string $1) [$2...]", s.Path.Name, g.shapes(s.Args))
	case s.Kind == derive.Named:
		return g.App(g.ValueFor(*s.Path, shapeName), g.shapes(s.Args)...)
	case s.Kind == derive.Extensible:
		return g.Fail(s.Node, "the extensible type "+g.Decl.Name.Text, "Give it a ~basetype.")
	case s.Kind != derive.Composite:
		return g.Fail(s.Node, "the type "+printer.String(ast.WithAttrs(s.Node, nil)),
			"Give that type a name, and derive bin_shape for it with ~basetype.")
	case isPolymorphicVariant(s):
		return g.polymorphicVariant(s)
	case len(s.Alternatives) == 1 && s.Alternatives[0].Form == derive.Tuple:
		return g.Expr("Bin_prot.Shape.tuple [$1...]", g.shapes(s.Alternatives[0].Parts))
	case len(s.Alternatives) == 1 && s.Alternatives[0].Form == derive.Record:
		return g.record(s.Alternatives[0])
	}
	return g.variant(s)
}

func (g shaper) record(a *derive.Alternative) ast.Expr {
	labels := make([]string, len(a.Parts))
	for i, part := range a.Parts {
		labels[i] = part.Label
	}
	record := g.Helper("record_shape",
		"fun labels shapes -> Bin_prot.Shape.record (List.combine (String.split_on_char ' ' labels) shapes)")
	return g.Expr("$1 $2 [$3...]", record, strings.Join(labels, " "), g.shapes(a.Parts))
}

func (g shaper) variant(s *derive.Shape) ast.Expr {
	if len(s.Alternatives) == 0 {
		return g.Expr("Bin_prot.Shape.variant []")
	}
	var names []string
	var args []ast.Expr
	for _, a := range s.Alternatives {
		names = append(names, a.Name)
		if a.Form == derive.InlineRecord {
			args = append(args, ast.NewList(g.Loc.Ghost(), g.record(a)))
		} else {
			args = append(args, ast.NewList(g.Loc.Ghost(), g.shapes(a.Parts)...))
		}
	}
	variant := g.Helper("variant_shape",
		"fun names args -> Bin_prot.Shape.variant (List.combine (String.split_on_char ' ' names) args)")
	return g.Expr("$1 $2 [$3...]", variant, strings.Join(names, " "), args)
}

func (g shaper) polymorphicVariant(s *derive.Shape) ast.Expr {
	rows := make([]ast.Expr, len(s.Alternatives))
	for i, a := range s.Alternatives {
		switch {
		case a.Form == derive.Inherit:
			rows[i] = g.Expr("Bin_prot.Shape.inherit_ $1 $2", g.location(a.Parts[0].Node), g.shape(a.Parts[0]))
		case len(a.Parts) == 0:
			rows[i] = g.Expr("Bin_prot.Shape.constr $1 None", a.Name)
		default:
			rows[i] = g.Expr("Bin_prot.Shape.constr $1 (Some $2)", a.Name, g.shape(a.Parts[0]))
		}
	}
	return g.Expr("Bin_prot.Shape.poly_variant $1 [$2...]", g.location(s.Node), rows)
}
