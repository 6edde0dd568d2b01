package mapper

import (
	"maps"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/quote"
)

// A nameSupply makes names that a file does not use, and knows which of the
// names that templates rely on the file has taken for itself.
//
// A fresh name has a number higher than that of any such name in the file.
type nameSupply struct {
	last     int
	declared map[string]bool // types and constructors, and "Stdlib" if it is rebound
	alias    string          // of the real Stdlib, once a template has needed one
	filler   *quote.Filler
}

// supply returns the file's name supply, which costs one traversal to make.
func (c *Context) supply() *nameSupply {
	if c.names != nil {
		return c.names
	}
	s := &nameSupply{declared: map[string]bool{}}
	if earlier := c.session.names; earlier != nil {
		s.last, s.declared = earlier.last, maps.Clone(earlier.declared)
		delete(s.declared, "Stdlib") // an alias must precede the rebinding, and an earlier phrase has made that
	}
	s.filler = quote.NewFiller(s)
	m := Mapper{
		OnName: func(_ *Mapper, n ast.Name) ast.Name {
			s.see(n.Text)
			if n.Text == "Stdlib" {
				s.declared[n.Text] = true
			}
			return n
		},
		OnPath: func(_ *Mapper, p ast.Path) ast.Path {
			s.see(p.Root())
			return p
		},
		OnType: func(m *Mapper, t ast.Type) ast.Type {
			if v, ok := t.(*ast.VarType); ok {
				s.see(v.Name)
			}
			return m.DefaultType(t)
		},
		OnTypeDecl: func(m *Mapper, d *ast.TypeDecl) *ast.TypeDecl {
			s.declare(d.Name.Text)
			for _, k := range d.Constructors {
				s.declare(k.Name.Text)
			}
			return m.DefaultTypeDecl(d)
		},
	}
	m.File(c.file)
	c.names = s
	return s
}

func (s *nameSupply) see(name string) { s.last = max(s.last, quote.FreshNumber(name)) }

func (s *nameSupply) declare(name string) {
	if quote.IsPredefined(name) {
		s.declared[name] = true
	}
}

// Number implements quote.Names.
func (s *nameSupply) Number() int {
	s.last++
	return s.last
}

// Redefines implements quote.Names.
func (s *nameSupply) Redefines(name string) bool { return s.declared[name] }

// Stdlib implements quote.Names.
func (s *nameSupply) Stdlib() string {
	if !s.declared["Stdlib"] {
		return "Stdlib"
	}
	if s.alias == "" {
		s.alias = quote.FreshName("Stdlib", s.Number())
	}
	return s.alias
}

// declareAlias puts the alias of Stdlib at the top of f, if one was handed out,
// in a form that adds nothing to the file's interface.
func (s *nameSupply) declareAlias(f *ast.File) *ast.File {
	if s.alias == "" {
		return f
	}
	alias, stdlib := ast.Name{Text: s.alias}, ast.Path{Name: "Stdlib"}
	binding := &ast.ModuleItem{Binding: &ast.ModuleBinding{Name: alias, Module: &ast.IdentModule{Path: stdlib}}}
	subst := &ast.ModuleSubstSigItem{Loc: top(f), Decl: &ast.ModuleSubst{Name: alias, Path: stdlib}}
	return prependItem(f, private(top(f), "-33-60", binding), subst)
}

// top returns an empty place where the first item of f starts. It is for an item that goes
// before that one, since ppxlib takes the file's name from the place of the first item.
func top(f *ast.File) ast.Loc {
	var start ast.Pos
	switch {
	case len(f.Items) > 0:
		start = f.Items[0].Location().Start()
	case len(f.SigItems) > 0:
		start = f.SigItems[0].Location().Start()
	}
	return ast.Span(start, start).Ghost()
}

// private returns open struct items end, with a setting of the warnings.
func private(loc ast.Loc, warnings string, items ...ast.Item) ast.Item {
	setting := ast.NewAttribute(nowhere, "ocaml.warning", ast.NewString(nowhere, warnings))
	quiet := ast.Meta{Attrs: []*ast.Attribute{setting}}
	return &ast.OpenItem{Loc: loc, Decl: &ast.OpenDecl{Meta: quiet, Module: &ast.StructModule{Items: items}}}
}

// Fresh returns a name that starts with stem and is used nowhere else, for
// templates to share through a hole. With a capital, as in Fresh("Table"), it names a
// module or a constructor.
func (c *Context) Fresh(stem string) ast.Name {
	return c.Name(quote.FreshName(stem, c.supply().Number()))
}

// forgetDefinitions separates the templates of one call of a rule from those of others,
// whose results go elsewhere.
func (c *Context) forgetDefinitions() {
	if c.names != nil {
		c.names.filler.ForgetDefinitions()
	}
}

// Name returns text as a name for a hole, where a plain string would become a
// literal. Hygiene leaves it alone, so it means what it does in the user's code.
func (c *Context) Name(text string) ast.Name { return ast.Name{Text: text, Loc: c.Loc.Ghost()} }
