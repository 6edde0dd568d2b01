package deriving

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// A generator writes the code for one request: a deriver on a group of types, or
// an inline form.
type generator struct {
	*mapper.Context
	file        *file
	deriver     string // as the user named it
	request     *mapper.Derivation
	inSignature bool
	closedJSON  bool // the type of JSON must list all its tags, even in a structure

	fn     *function           // that is being written
	decl   *ast.TypeDecl       // for which it is; nil in an inline form
	params map[string]ast.Expr // the function for each type variable in scope
	path   []string            // of the part being decoded, for its error message

	constants map[string]ast.Expr // see constant
	group     map[string]bool     // see inGroup
	clashes   map[ast.Loc]bool    // where a JSON name has been reported as taken

	items    []ast.Item
	sigItems []ast.SigItem
}

// A value is one that a deriver defines.
type value struct {
	name string
	decl *ast.TypeDecl
	typ  ast.Type // may be nil outside signatures
	body ast.Expr // may be nil in signatures
}

// emit defines values together, or in a signature declares them.
func (g *generator) emit(rec bool, values ...value) {
	var bindings []*ast.Binding
	for _, v := range values {
		c := g.At(v.decl)
		if g.inSignature {
			g.sigItems = append(g.sigItems, c.SigItems("val $1 : $2", c.Name(v.name), v.typ)...)
			continue
		}
		meta := ast.Meta{Loc: c.Loc.Ghost()}
		b := &ast.Binding{Meta: meta, Pattern: &ast.VarPattern{Meta: meta, Name: c.Name(v.name)}, Value: v.body}
		if v.typ != nil {
			b.Annotation = &ast.Annotation{Type: g.generalise(v.decl, v.typ)}
		}
		bindings = append(bindings, b)
	}
	if len(bindings) > 0 {
		g.items = append(g.items, &ast.ValueItem{Loc: g.Loc.Ghost(), Rec: rec, Bindings: bindings})
	}
}

// generalise quantifies the variables of t, the type of a function for d, so that
// the function may call itself at other types. Constrained parameters forbid that.
func (g *generator) generalise(d *ast.TypeDecl, t ast.Type) ast.Type {
	if len(d.Params) == 0 || len(d.Constraints) > 0 {
		return t
	}
	for range ast.All[*ast.AliasType](d) {
		return t
	}
	var vars []ast.Name
	ast.Inspect(t, func(n ast.Node) bool {
		if v, ok := n.(*ast.VarType); ok && !slices.Contains(vars, g.Name(v.Name)) {
			vars = append(vars, g.Name(v.Name))
		}
		_, isJSON := n.(*ast.AliasType) // whose variable is left to inference
		return !isJSON
	})
	return &ast.PolyType{Meta: g.meta(), Vars: vars, Type: t}
}

// instance returns the type that d defines, with a suffix on each parameter.
func (g *generator) instance(d *ast.TypeDecl, suffix string) *ast.NamedType {
	t := &ast.NamedType{Meta: g.meta(), Path: ast.NewPath(g.Loc.Ghost(), d.Name.Text)}
	for i, p := range d.Params {
		v, named := p.Type.(*ast.VarType)
		switch {
		case !named:
			t.Args = append(t.Args, g.newTypeVar(d, "any"+strconv.Itoa(i)+suffix))
		case suffix != "":
			t.Args = append(t.Args, g.newTypeVar(d, v.Name+suffix))
		default:
			t.Args = append(t.Args, &ast.VarType{Meta: g.meta(), Name: v.Name})
		}
	}
	return t
}

// newTypeVar returns a type variable that is none of d's parameters.
func (g *generator) newTypeVar(d *ast.TypeDecl, name string) ast.Type {
	for slices.ContainsFunc(d.Params, func(p *ast.TypeParam) bool { return varName(p.Type) == name }) {
		name += "0"
	}
	return &ast.VarType{Meta: g.meta(), Name: name}
}

// varName returns the name of t if it is a type variable, and else "".
func varName(t ast.Type) string {
	if v, ok := t.(*ast.VarType); ok {
		return v.Name
	}
	return ""
}

// typeVariables returns the free variables of t, in the order of their first use.
func typeVariables(t ast.Type) (names []string) {
	replaceVariables(t, func(v *ast.VarType) ast.Type {
		if !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
		return v
	})
	return names
}

// replaceVariables returns t with no attributes, and with what replace gives for each free variable.
func replaceVariables(t ast.Type, replace func(*ast.VarType) ast.Type) ast.Type {
	var bound []ast.Name
	m := &ast.Mapper{OnType: func(m *ast.Mapper, t ast.Type) ast.Type {
		switch t := t.(type) {
		case *ast.VarType:
			if !slices.ContainsFunc(bound, func(n ast.Name) bool { return n.Text == t.Name }) {
				return ast.WithAttrs(replace(t), nil)
			}
		case *ast.PolyType:
			outer := bound
			defer func() { bound = outer }()
			bound = slices.Concat(bound, t.Vars)
		}
		return m.DefaultType(ast.WithAttrs(t, nil))
	}}
	return m.Type(t)
}

// typed gives e the type of s, so that e may use constructors and fields that are
// not in scope. A type that the definition hides cannot be written.
func (g *generator) typed(e ast.Expr, s *shape) ast.Expr {
	if g.request.NonRec && g.mentionsGroup(s.node) {
		return e
	}
	wildcard := func(*ast.VarType) ast.Type { return g.Type("_") }
	return g.Expr("($1 : $2)", e, replaceVariables(s.node.(ast.Type), wildcard))
}

// inGroup reports whether p has the name of one of the types being defined.
func (g *generator) inGroup(p ast.Path) bool {
	if len(g.request.Decls) < 2 {
		return len(g.request.Decls) == 1 && p.Is(g.request.Decls[0].Name.Text)
	}
	if g.group == nil {
		g.group = map[string]bool{}
		for _, d := range g.request.Decls {
			g.group[d.Name.Text] = true
		}
	}
	return p.Prefix == nil && g.group[p.Name]
}

// mentionsGroup reports whether n uses the name of one of the types being defined.
func (g *generator) mentionsGroup(n ast.Node) bool {
	for t := range ast.All[*ast.NamedType](n) {
		if g.inGroup(t.Path) {
			return true
		}
	}
	return false
}

// modulePath returns the modules around the type. As in ppx_deriving, only a file
// whose name ends in .ml counts as one.
func (g *generator) modulePath() []string {
	if strings.HasSuffix(g.FileName(), ".ml") {
		return g.ModulePath()
	}
	return g.ModulePath()[1:]
}

// fail reports an error, and returns code of any type to stand in for what could
// not be written, so that the rest of the file still gets its functions.
func (g *generator) fail(at ast.Node, what, advice string) ast.Expr {
	g.Report(g.At(at).Errorf("Cannot derive %s for %s.", g.deriver, what).Notef(ast.Loc{}, "%s", advice))
	return g.Expr("assert false")
}

// An affix makes the name of a derived value from that of its type.
type affix struct{ prefix, suffix string }

func (a affix) of(typeName string) string {
	switch {
	case typeName == "t":
		return a.prefix + a.suffix
	case a.prefix != "":
		return a.prefix + "_" + typeName
	}
	return typeName + "_" + a.suffix
}

// anyInstance returns the type that d defines, with a wildcard for each parameter.
func (g *generator) anyInstance(d *ast.TypeDecl) ast.Type {
	return g.Type("($1...) $2", slices.Repeat([]ast.Type{g.Type("_")}, len(d.Params)), g.Name(d.Name.Text))
}
