package derive

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// A Generator writes the code for one request: a deriver on a group of types, or an
// inline form.
type Generator struct {
	*mapper.Context
	Deriver     string             // its name, for messages
	Request     *mapper.Derivation // empty in an inline form
	InSignature bool

	Function *Function     // that is being written, if any
	Decl     *ast.TypeDecl // for which it is; nil in an inline form

	params    map[string]ast.Expr // the function for each type variable in scope
	constants map[string]ast.Expr // see Constant
	group     map[string]bool     // see InGroup

	items    []ast.Item
	sigItems []ast.SigItem
}

// noWarnings is the setting of warnings for generated code, which the user cannot mend.
const noWarnings = "-a"

// New returns a deriver that calls generate, in structures and signatures alike. Its
// options, its attributes and the derivers that it needs can then be filled in.
func New(name string, generate func(*Generator)) *mapper.Deriver {
	return &mapper.Deriver{
		Name:     name,
		Repeats:  true,
		Warnings: noWarnings,
		Items: func(c *mapper.Context, d *mapper.Derivation) ([]ast.Item, error) {
			g := &Generator{Context: c, Deriver: name, Request: d}
			generate(g)
			return g.items, nil
		},
		SigItems: func(c *mapper.Context, d *mapper.Derivation) ([]ast.SigItem, error) {
			g := &Generator{Context: c, Deriver: name, Request: d, InSignature: true}
			generate(g)
			return g.sigItems, nil
		},
	}
}

// Alias returns a deriver that stands for others, as sexp does for sexp_of and of_sexp.
func Alias(name string, parts ...*mapper.Deriver) *mapper.Deriver {
	takesExtensions := func(d *mapper.Deriver) bool { return d.Extensions }
	return &mapper.Deriver{
		Name: name, Needs: parts, Repeats: true, Extensions: slices.ContainsFunc(parts, takesExtensions),
	}
}

// NewInline returns a generator for code that belongs to no definition, as in [%show: t].
func NewInline(c *mapper.Context, deriver string) *Generator {
	return &Generator{Context: c, Deriver: deriver, Request: &mapper.Derivation{}}
}

// Quiet returns e with warnings turned off, as they are in derived items.
func (g *Generator) Quiet(e ast.Expr) ast.Expr {
	loc := g.Loc.Ghost()
	quiet := ast.NewAttribute(loc, "ocaml.warning", ast.NewString(loc, noWarnings))
	return ast.WithAttrs(e, append([]*ast.Attribute{quiet}, e.Attributes()...))
}

// A Value is one that a deriver defines.
type Value struct {
	Name string
	Decl *ast.TypeDecl // the type for which it is
	Type ast.Type      // may be nil outside signatures
	Body ast.Expr      // may be nil in signatures
}

// Emit defines values together, recursively if rec is set. In a signature it declares them.
func (g *Generator) Emit(rec bool, values ...Value) {
	var bindings []*ast.Binding
	for _, v := range values {
		c := g.At(v.Decl)
		if g.InSignature {
			g.EmitSigItems(c.SigItems("val $1 : $2", c.Name(v.Name), v.Type)...)
			continue
		}
		meta := ast.Meta{Loc: c.Loc.Ghost()}
		b := &ast.Binding{Meta: meta, Pattern: &ast.VarPattern{Meta: meta, Name: c.Name(v.Name)}, Value: v.Body}
		if v.Type != nil {
			b.Annotation = g.annotation(v.Decl, v.Type)
		}
		bindings = append(bindings, b)
	}
	if len(bindings) > 0 {
		g.EmitItems(&ast.ValueItem{Loc: g.Loc.Ghost(), Rec: rec, Bindings: bindings})
	}
}

// EmitEach defines values one after the other, so each sees those before it. That costs
// ocamlopt less than [Generator.Emit], whose values are all live until the last is made.
func (g *Generator) EmitEach(values ...Value) {
	for _, v := range values {
		g.Emit(false, v)
	}
}

// MarkUsed keeps OCaml from warning that the types are unused, where the derived code does not name them.
func (g *Generator) MarkUsed() {
	for _, d := range g.Request.Decls {
		g.EmitItems(g.Items("let _ = ([] : $1 list)", g.AnyInstance(d))...)
	}
}

// EmitItems adds any items to what is generated in a structure.
func (g *Generator) EmitItems(items ...ast.Item) { g.items = append(g.items, items...) }

// EmitSigItems adds any items to what is generated in a signature.
func (g *Generator) EmitSigItems(items ...ast.SigItem) { g.sigItems = append(g.sigItems, items...) }

// Collect returns what generate emits, instead of adding it to the result. It is for the
// contents of a derived module.
func (g *Generator) Collect(generate func()) ([]ast.Item, []ast.SigItem) {
	items, sigItems := g.items, g.sigItems
	defer func() { g.items, g.sigItems = items, sigItems }()
	g.items, g.sigItems = nil, nil
	generate()
	return g.items, g.sigItems
}

// Fail reports "Cannot derive DERIVER for WHAT." with a sentence of advice. It returns
// code of any type to stand in for what could not be written, so that the rest of the
// file still gets its functions.
func (g *Generator) Fail(at ast.Node, what, advice string) ast.Expr {
	g.Report(g.At(at).Errorf("Cannot derive %s for %s.", g.Deriver, what).Notef(ast.Loc{}, "%s", advice))
	return g.Expr("assert false")
}

// InGroup reports whether p has the name of one of the types being defined.
func (g *Generator) InGroup(p ast.Path) bool {
	decls := g.Request.Decls
	if len(decls) < 2 {
		return len(decls) == 1 && p.Is(decls[0].Name.Text)
	}
	if g.group == nil {
		g.group = map[string]bool{}
		for _, d := range decls {
			g.group[d.Name.Text] = true
		}
	}
	return p.Prefix == nil && g.group[p.Name]
}

// MentionsGroup reports whether n uses the name of one of the types being defined.
func (g *Generator) MentionsGroup(n ast.Node) bool {
	for t := range ast.All[*ast.NamedType](n) {
		if g.InGroup(t.Path) {
			return true
		}
	}
	return false
}

// IsRecursive reports whether the types being defined refer to each other or themselves.
func (g *Generator) IsRecursive() bool {
	for _, d := range g.Request.Decls {
		if !g.Request.NonRec && g.MentionsGroup(d) {
			return true
		}
	}
	return false
}

// BindParams makes d the type at hand, and makes a variable for the function of each of
// its parameters. It returns those variables, to bind and to use.
func (g *Generator) BindParams(d *ast.TypeDecl) ([]ast.Pattern, []ast.Expr) {
	g.Decl = d
	var keys []string
	for i := range d.Params {
		if g.takesFunction(d.Params[i]) {
			keys = append(keys, paramKey(d, i))
		}
	}
	return g.BindVariables(keys)
}

// takesFunction reports whether the function being written takes one for a parameter.
func (g *Generator) takesFunction(p *ast.TypeParam) bool {
	return VariableName(p.Type) != "" || g.Function == nil || !g.Function.SkipsWildcards
}

// paramKey returns the name of the parameter at index i of d. A wildcard has its number.
func paramKey(d *ast.TypeDecl, i int) string {
	if name := VariableName(d.Params[i].Type); name != "" {
		return name
	}
	return strconv.Itoa(i)
}

// BindVariables is like [Generator.BindParams], for any type variables.
func (g *Generator) BindVariables(names []string) (patterns []ast.Pattern, functions []ast.Expr) {
	g.params = map[string]ast.Expr{}
	for _, v := range names {
		var name ast.Name
		if g.Function != nil && g.Function.ParamPrefix != "" {
			name = g.Name(g.Function.ParamPrefix + v)
		} else {
			name = g.Fresh("for_" + v)
		}
		pattern, function := g.Named(name)
		patterns = append(patterns, pattern)
		functions = append(functions, function)
		g.params[v] = function
	}
	return patterns, functions
}
