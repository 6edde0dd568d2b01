package deriving

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// makeAttributes are those that make or create reads.
type makeAttributes struct {
	byDefault   *mapper.Attribute[ast.Expr]
	main, split *mapper.Attribute[struct{}]
}

// makeDeriver returns the deriver make or create. They differ only in that create takes
// a last () even if no argument is optional.
func (f *file) makeDeriver(name string) *mapper.Deriver {
	attrs := makeAttributes{
		byDefault: mapper.NewAttribute("deriving."+name+".default", mapper.Expr),
		main:      mapper.NewAttribute("deriving."+name+".main", mapper.Empty),
		split:     mapper.NewAttribute("deriving."+name+".split", mapper.Empty),
	}
	rules := []mapper.Rule{attrs.byDefault, attrs.main, attrs.split}
	return f.deriver(name, nil, rules, func(g *generator) { deriveMake(g, attrs) })
}

// deriveMake defines a function for each record of a group, which must have one.
func deriveMake(g *generator, attrs makeAttributes) {
	g.fn = newFunction(g.deriver, function{affix: affix{prefix: g.deriver}})
	var values []value
	for _, d := range g.request.Decls {
		g.decl = d
		if d.Kind == ast.RecordKind {
			m := &maker{g: g, attrs: attrs, needsUnit: g.deriver == "create"}
			values = append(values, m.value(d))
		}
	}
	if len(values) == 0 {
		g.fail(g.decl, "the type "+g.decl.Name.Text, "It needs a record type whose fields are written out.")
	}
	g.emit(false, values...)
}

// A maker collects the parameters of one make function.
type maker struct {
	g         *generator
	attrs     makeAttributes
	params    []*ast.Param
	types     []ast.Type // of the params
	needsUnit bool       // a parameter with no label must end them, as when one is optional
}

func (m *maker) value(d *ast.TypeDecl) value {
	g := m.g
	record := g.readDecl(d).alternatives[0]
	parts := make([]ast.Expr, len(record.parts))
	main := -1
	for i, s := range record.parts {
		isMain := m.attrs.main.Has(g.Context, s.node)
		if isMain && main < 0 {
			main = i
			continue
		} else if isMain {
			g.fail(d.Fields[i], "a record with a second [@main] field", "Keep [@main] on one field only.")
		}
		parts[i] = m.field(s, d.Fields[i])
	}
	if main >= 0 {
		parts[main] = m.param(ast.NoLabel, "", d.Fields[main].Type)
	} else if m.needsUnit {
		m.params, m.types = append(m.params, &ast.Param{Loc: g.Loc.Ghost(), Pattern: g.Pattern("()")}), append(m.types, g.Type("unit"))
	}
	v := value{name: g.fn.of(d.Name.Text), decl: d}
	if !g.inSignature {
		hasDefault := func(i int) bool { return m.attrs.byDefault.Has(g.Context, record.parts[i].node) }
		body := g.inOrder(parts, hasDefault, func(parts []ast.Expr) ast.Expr { return g.construct(record, parts) })
		if d.Private {
			body = g.failPrivate()
		}
		v.body = g.Expr("fun $1... -> ($2 : $3)", m.params, body, g.anyInstance(d))
		return v
	}
	if g.request.NonRec && g.mentionsGroup(d) {
		g.fail(d, "a record that hides the type of one of its fields", "Give the hidden type a second name first, and use that.")
	}
	v.typ = g.instance(d, "")
	for i, p := range slices.Backward(m.params) {
		v.typ = &ast.ArrowType{Meta: g.meta(), Label: p.Label, Param: m.types[i], Result: v.typ}
	}
	return v
}

// field adds the parameters for a field, and returns its value.
func (m *maker) field(s *shape, f *ast.FieldDecl) ast.Expr {
	g := m.g
	optional := func(t ast.Type, byDefault ast.Expr) ast.Expr {
		return g.Expr("match $1 with Some x -> x | None -> $2", m.param(ast.Optional, s.field, t), byDefault)
	}
	if _, poly := f.Type.(*ast.PolyType); poly {
		m.param(ast.Labelled, s.field, g.Type("_"))
		return g.fail(f, "the polymorphic field "+s.field, "No argument can have its type. Write the function by hand.")
	}
	if byDefault, ok := m.attrs.byDefault.Get(g.Context, s.node); ok {
		return optional(f.Type, g.typed(byDefault, s))
	}
	switch {
	case m.attrs.split.Has(g.Context, s.node):
		singular, plural := strings.CutSuffix(s.field, "s")
		pair, ok := f.Type.(*ast.TupleType)
		if !ok || !plural || singular == "" || len(pair.Parts) != 2 || g.read(pair.Parts[1].Type).kind != listKind {
			m.param(ast.Labelled, s.field, f.Type)
			return g.fail(f, "the [@split] field "+s.field, "Its name must end in s, and its type must have the form a * b list.")
		}
		first := m.param(ast.Labelled, singular, pair.Parts[0].Type)
		return g.construct(s.alternatives[0], []ast.Expr{first, optional(pair.Parts[1].Type, g.Expr("[]"))})
	case s.kind == listKind:
		return optional(f.Type, g.Expr("[]"))
	case s.kind == compositeKind && s.name == "option":
		return m.param(ast.Optional, s.field, s.node.(*ast.NamedType).Args[0])
	}
	return m.param(ast.Labelled, s.field, f.Type)
}

// param adds a parameter, and returns its variable.
func (m *maker) param(kind ast.LabelKind, label string, t ast.Type) ast.Expr {
	pattern, x := m.g.variable("x")
	m.params = append(m.params, &ast.Param{Loc: m.g.Loc.Ghost(), Label: ast.Label{Kind: kind, Name: label}, Pattern: pattern})
	m.types = append(m.types, ast.WithAttrs(t, nil))
	m.needsUnit = m.needsUnit || kind == ast.Optional
	return x
}
