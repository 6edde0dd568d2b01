package deriving

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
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
	g.use(newFunction(g.Deriver, function{name: derive.Prefixed(g.Deriver)}))
	var values []derive.Value
	for _, d := range g.Request.Decls {
		g.Decl = d
		if d.Kind == ast.RecordKind {
			m := &maker{g: g, attrs: attrs, needsUnit: g.Deriver == "create"}
			values = append(values, m.value(d))
		}
	}
	if len(values) == 0 {
		g.Fail(g.Decl, "the type "+g.Decl.Name.Text, "It needs a record type whose fields are written out.")
	}
	g.Emit(false, values...)
}

// A maker collects the parameters of one make function.
type maker struct {
	g         *generator
	attrs     makeAttributes
	params    []*ast.Param
	types     []ast.Type // of the params
	needsUnit bool       // a parameter with no label must end them, as when one is optional
}

func (m *maker) value(d *ast.TypeDecl) derive.Value {
	g := m.g
	record := g.ReadDecl(d).Alternatives[0]
	parts := make([]ast.Expr, len(record.Parts))
	main := -1
	for i, s := range record.Parts {
		isMain := m.attrs.main.Has(g.Context, s.Node)
		if isMain && main < 0 {
			main = i
			continue
		} else if isMain {
			g.Fail(d.Fields[i], "a record with a second [@main] field", "Keep [@main] on one field only.")
		}
		parts[i] = m.field(s, d.Fields[i])
	}
	if main >= 0 {
		parts[main] = m.param(ast.NoLabel, "", d.Fields[main].Type)
	} else if m.needsUnit {
		m.params, m.types = append(m.params, &ast.Param{Loc: g.Loc.Ghost(), Pattern: g.Pattern("()")}), append(m.types, g.Type("unit"))
	}
	v := derive.Value{Name: g.fn.name(d.Name.Text), Decl: d}
	if !g.InSignature {
		hasDefault := func(i int) bool { return m.attrs.byDefault.Has(g.Context, record.Parts[i].Node) }
		body := g.InOrder(parts, hasDefault, func(parts []ast.Expr) ast.Expr { return g.Construct(record, parts) })
		if d.Private {
			body = g.FailPrivate()
		}
		v.Body = g.Expr("fun $1... -> ($2 : $3)", m.params, body, g.AnyInstance(d))
		return v
	}
	if g.Request.NonRec && g.MentionsGroup(d) {
		g.Fail(d, "a record that hides the type of one of its fields", "Give the hidden type a second name first, and use that.")
	}
	v.Type = g.Instance(d, "")
	for i, p := range slices.Backward(m.params) {
		v.Type = &ast.ArrowType{Meta: g.Meta(), Label: p.Label, Param: m.types[i], Result: v.Type}
	}
	return v
}

// field adds the parameters for a field, and returns its value.
func (m *maker) field(s *derive.Shape, f *ast.FieldDecl) ast.Expr {
	g := m.g
	optional := func(t ast.Type, byDefault ast.Expr) ast.Expr {
		return g.Expr("match $1 with Some x -> x | None -> $2", m.param(ast.Optional, s.Label, t), byDefault)
	}
	if _, poly := f.Type.(*ast.PolyType); poly {
		m.param(ast.Labelled, s.Label, g.Type("_"))
		return g.Fail(f, "the polymorphic field "+s.Label, "No argument can have its type. Write the function by hand.")
	}
	if byDefault, ok := m.attrs.byDefault.Get(g.Context, s.Node); ok {
		return optional(f.Type, g.Typed(byDefault, s))
	}
	switch {
	case m.attrs.split.Has(g.Context, s.Node):
		singular, plural := strings.CutSuffix(s.Label, "s")
		pair, ok := f.Type.(*ast.TupleType)
		if !ok || !plural || singular == "" || len(pair.Parts) != 2 || g.Read(pair.Parts[1].Type).Kind != derive.List {
			m.param(ast.Labelled, s.Label, f.Type)
			return g.Fail(f, "the [@split] field "+s.Label, "Its name must end in s, and its type must have the form a * b list.")
		}
		first := m.param(ast.Labelled, singular, pair.Parts[0].Type)
		return g.Construct(s.Alternatives[0], []ast.Expr{first, optional(pair.Parts[1].Type, g.Expr("[]"))})
	case s.Kind == derive.List:
		return optional(f.Type, g.Expr("[]"))
	case s.Kind == derive.Composite && s.Name == "option":
		return m.param(ast.Optional, s.Label, s.Node.(*ast.NamedType).Args[0])
	}
	return m.param(ast.Labelled, s.Label, f.Type)
}

// param adds a parameter, and returns its variable.
func (m *maker) param(kind ast.LabelKind, label string, t ast.Type) ast.Expr {
	pattern, x := m.g.Variable("x")
	m.params = append(m.params, &ast.Param{Loc: m.g.Loc.Ghost(), Label: ast.Label{Kind: kind, Name: label}, Pattern: pattern})
	m.types = append(m.types, ast.WithAttrs(t, nil))
	m.needsUnit = m.needsUnit || kind == ast.Optional
	return x
}
