package quote

import (
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// Hygiene takes two steps. Once for each template, markNames resolves its names
// and puts a mark, a byte that no real name has, before those that need care.
// Each filling then turns the marks into names that suit the file.
const (
	localMark      = "\x01" // bound by the template: gets a fresh suffix
	stdlibMark     = "\x02" // alone: the real Stdlib
	predefinedMark = "\x03" // built in: goes through Stdlib if the file redefines it
)

type namespace uint8

const (
	values namespace = iota
	modules
	constructors
	types
	opened // not a name: from here on, free names may come from an opened module
)

// A scope is a list of bindings, innermost first.
type scope struct {
	space   namespace
	name    string
	renamed string
	outer   *scope
}

// A resolver marks the names of one template.
type resolver struct {
	scope     *scope
	operators int // how many have been given a word for a name
}

func markNames(root ast.Node) ast.Node {
	r := &resolver{}
	m := &ast.Mapper{
		OnExpr:       scoped(r, r.expr),
		OnPattern:    r.pattern,
		OnType:       r.typ,
		OnModuleExpr: scoped(r, r.moduleExpr),
		OnItems:      scoped(r, r.items),
		OnSigItems:   scoped(r, r.sigItems),
		OnPath:       func(_ *ast.Mapper, p ast.Path) ast.Path { return r.qualified(p) },
		OnAttribute:  func(_ *ast.Mapper, a *ast.Attribute) *ast.Attribute { return a },
		OnCase: scoped(r, func(m *ast.Mapper, c *ast.Case) *ast.Case {
			r.bindPattern(c.Pattern, true)
			return m.DefaultCase(c)
		}),
		OnExtension: scoped(r, func(m *ast.Mapper, e *ast.Extension) *ast.Extension {
			r.bind(opened, "", false) // its pass may give names any meaning
			return m.DefaultExtension(e)
		}),
		OnClassDecl: scoped(r, func(m *ast.Mapper, d *ast.ClassDecl) *ast.ClassDecl {
			r.bindClass(d)
			return m.DefaultClassDecl(d)
		}),
	}
	if b, ok := root.(*ast.Binding); ok {
		return r.bindings(m, true, []*ast.Binding{b}, false)[0]
	}
	return m.Node(root)
}

// scoped returns hook with its bindings undone when it returns.
func scoped[N any](r *resolver, hook func(*ast.Mapper, N) N) func(*ast.Mapper, N) N {
	return func(m *ast.Mapper, n N) N {
		defer func(outer *scope) { r.scope = outer }(r.scope)
		return hook(m, n)
	}
}

// bind brings name into scope, and returns what it is now called.
func (r *resolver) bind(space namespace, name string, rename bool) string {
	renamed := name
	_, isHole := holeNamed(name)
	switch {
	case !rename || isHole || name == "_":
	case token.IsLower(name) || token.IsUpper(name):
		renamed = localMark + name
	case !strings.HasPrefix(name, "let") && !strings.HasPrefix(name, "and"): // only its own syntax can use one of those
		r.operators++
		renamed = localMark + "op'" + strconv.Itoa(r.operators)
	}
	r.scope = &scope{space, name, renamed, r.scope}
	return renamed
}

func (r *resolver) bindName(space namespace, name ast.Name) ast.Name {
	name.Text = r.bind(space, name.Text, true)
	return name
}

// lookup returns what name is called if the template binds it, and else whether
// it could come from an opened module.
func (r *resolver) lookup(space namespace, name string) (renamed string, bound, open bool) {
	for s := r.scope; s != nil; s = s.outer {
		if s.space == space && s.name == name {
			return s.renamed, true, false
		}
		open = open || s.space == opened
	}
	return name, false, open
}

func (r *resolver) renamed(space namespace, name ast.Name) ast.Name {
	name.Text, _, _ = r.lookup(space, name.Text)
	return name
}

// resolve marks a path whose last part is in the namespace.
func (r *resolver) resolve(space namespace, p ast.Path) ast.Path {
	if p.Prefix != nil {
		return r.qualified(p)
	}
	name, bound, open := r.lookup(space, p.Name)
	stdlib := ast.Path{Loc: p.Loc, Name: stdlibMark}
	switch {
	case bound || open:
		p.Name = name
	case space == modules && name == "Stdlib":
		return stdlib
	case inStdlib(space, name):
		return stdlib.Dot(name)
	case space == constructors && (name == "None" || name == "Some"): // too often redefined in another file
		return stdlib.Dot("Option").Dot(name)
	case (space == constructors || space == types) && IsPredefined(name):
		p.Name = predefinedMark + name
	}
	return p
}

// qualified marks the modules in p.
func (r *resolver) qualified(p ast.Path) ast.Path {
	if p.Prefix != nil {
		p.Prefix = new(r.resolve(modules, *p.Prefix))
	}
	if p.Arg != nil {
		p.Arg = new(r.resolve(modules, *p.Arg))
	}
	return p
}

func (r *resolver) bindPattern(p ast.Node, rename bool) {
	for p := range ast.All[ast.Pattern](p) {
		switch p := p.(type) {
		case *ast.VarPattern:
			r.bind(values, p.Name.Text, rename)
		case *ast.AliasPattern:
			r.bind(values, p.Name.Text, rename)
		case *ast.UnpackPattern:
			r.bind(modules, p.Name.Text, rename)
		}
	}
}

// bindClass brings all that a class or an object binds into scope at once, under
// its own name: instance variables are part of the class's type.
func (r *resolver) bindClass(n ast.Node) {
	r.bindPattern(n, false)
	for field := range ast.All[ast.ClassField](n) {
		if val, ok := field.(*ast.ValField); ok {
			r.bind(values, val.Name.Text, false)
		}
	}
}

// bindings marks a let's bindings, and leaves what they bind in scope.
func (r *resolver) bindings(m *ast.Mapper, rec bool, list []*ast.Binding, rename bool) []*ast.Binding {
	outer := r.scope
	for _, b := range list {
		r.bindPattern(b.Pattern, rename)
	}
	inner := r.scope
	out := make([]*ast.Binding, len(list))
	for i, b := range list {
		b = ast.Clone(b)
		b.Pattern = m.Pattern(b.Pattern)
		if !rec {
			r.scope = outer
		}
		if b.Annotation != nil {
			a := ast.Clone(b.Annotation)
			a.Vars = mapNames(a.Vars, func(name ast.Name) ast.Name { return r.bindName(types, name) })
			b.Annotation = m.Annotation(a)
		}
		b.Value = m.Expr(b.Value)
		out[i], r.scope = b, inner
	}
	return out
}

func mapNames(names []ast.Name, f func(ast.Name) ast.Name) (out []ast.Name) {
	for _, name := range names {
		out = append(out, f(name))
	}
	return out
}

// expr works on a copy of each node, whose children it marks in the order of scope.
func (r *resolver) expr(m *ast.Mapper, original ast.Expr) ast.Expr {
	switch e := ast.Clone(original).(type) {
	case *ast.Ident:
		e.Path = r.resolve(values, e.Path)
		return e
	case *ast.Construct:
		if e.Path = r.resolve(constructors, e.Path); e.Arg != nil {
			e.Arg = m.Expr(e.Arg)
		}
		return e
	case *ast.Let:
		e.Bindings = r.bindings(m, e.Rec, e.Bindings, true)
		e.Body = m.Expr(e.Body)
		return e
	case *ast.Function:
		params := e.Params
		e.Params = nil
		marked := r.params(m, params)
		e = ast.Clone(m.DefaultExpr(e).(*ast.Function))
		e.Params = marked
		return e
	case *ast.For:
		e.From, e.To = m.Expr(e.From), m.Expr(e.To)
		r.bindPattern(e.Var, true)
		e.Var, e.Body = m.Pattern(e.Var), m.Expr(e.Body)
		return e
	case *ast.LetOp:
		return r.letOp(m, e)
	case *ast.LetModule:
		e.Module = m.ModuleExpr(e.Module)
		e.Name = r.bindName(modules, e.Name)
		e.Body = m.Expr(e.Body)
		return e
	case *ast.LetException:
		e.Constructor = ast.Clone(e.Constructor)
		e.Constructor.Name = r.bindName(constructors, e.Constructor.Name)
		return m.DefaultExpr(e)
	case *ast.NewType:
		e.Name = r.bindName(types, e.Name)
		return m.DefaultExpr(e)
	case *ast.Open:
		e.Decl = m.OpenDecl(e.Decl)
		r.bind(opened, "", false)
		e.Body = m.Expr(e.Body)
		return e
	case *ast.Object:
		r.bindClass(e)
	}
	return m.DefaultExpr(original)
}

func (r *resolver) params(m *ast.Mapper, params []*ast.Param) (out []*ast.Param) {
	for _, p := range params {
		p = ast.Clone(p)
		if p.Default != nil {
			p.Default = m.Expr(p.Default)
		}
		if p.TypeName != nil {
			p.TypeName = new(r.bindName(types, *p.TypeName))
		} else {
			r.bindPattern(p.Pattern, true)
			p.Pattern = m.Pattern(p.Pattern)
		}
		out = append(out, p)
	}
	return out
}

func (r *resolver) letOp(m *ast.Mapper, e *ast.LetOp) ast.Expr {
	all := append([]*ast.OpBinding{e.Let}, e.Ands...)
	for i, b := range all {
		all[i] = ast.Clone(b)
		all[i].Value = m.Expr(b.Value)
	}
	for _, b := range all {
		r.bindPattern(b.Pattern, true)
		b.Pattern = m.Pattern(b.Pattern)
	}
	e.Let, e.Ands, e.Body = all[0], all[1:], m.Expr(e.Body)
	return e
}

func (r *resolver) pattern(m *ast.Mapper, original ast.Pattern) ast.Pattern {
	marked := ast.Clone(m.DefaultPattern(original))
	switch p := marked.(type) {
	case *ast.VarPattern:
		p.Name = r.renamed(values, p.Name)
	case *ast.AliasPattern:
		p.Name = r.renamed(values, p.Name)
	case *ast.UnpackPattern:
		p.Name = r.renamed(modules, p.Name)
	case *ast.ConstructPattern:
		p.Path = r.resolve(constructors, original.(*ast.ConstructPattern).Path)
	case *ast.OpenPattern:
		p.Path = r.resolve(modules, original.(*ast.OpenPattern).Path)
	}
	return marked
}

// typ renames every type variable: an unbound one belongs to the whole top-level
// item, where it would meet those of the user.
func (r *resolver) typ(m *ast.Mapper, original ast.Type) ast.Type {
	variable := func(name ast.Name) ast.Name {
		if _, isHole := holeNamed(name.Text); !isHole {
			name.Text = localMark + name.Text
		}
		return name
	}
	marked := ast.Clone(m.DefaultType(original))
	switch t := marked.(type) {
	case *ast.VarType:
		t.Name = variable(ast.Name{Text: t.Name}).Text
	case *ast.AliasType:
		t.Name = variable(t.Name)
	case *ast.PolyType:
		t.Vars = mapNames(t.Vars, variable)
	case *ast.NamedType:
		t.Path = r.resolve(types, original.(*ast.NamedType).Path)
	}
	return marked
}

func (r *resolver) moduleExpr(m *ast.Mapper, original ast.ModuleExpr) ast.ModuleExpr {
	switch e := ast.Clone(original).(type) {
	case *ast.IdentModule:
		e.Path = r.resolve(modules, e.Path)
		return e
	case *ast.FunctorModule:
		if e.Param != nil {
			e.Param = &ast.FunctorParam{Type: m.ModuleType(e.Param.Type), Name: r.bindName(modules, e.Param.Name)}
		}
		e.Body = m.ModuleExpr(e.Body)
		return e
	}
	return m.DefaultModuleExpr(original)
}

func (r *resolver) items(m *ast.Mapper, items []ast.Item) (out []ast.Item) {
	for _, item := range items {
		if let, ok := ast.Clone(item).(*ast.ValueItem); ok {
			let.Bindings = r.bindings(m, let.Rec, let.Bindings, false)
			out = append(out, let)
		} else {
			out = append(out, declare(r, item, m.Item))
		}
	}
	return out
}

func (r *resolver) sigItems(m *ast.Mapper, items []ast.SigItem) (out []ast.SigItem) {
	for _, item := range items {
		out = append(out, declare(r, item, m.SigItem))
	}
	return out
}

// declare marks an item, and leaves what it declares in scope under its own name.
func declare[N ast.Node](r *resolver, item N, mark func(N) N) N {
	for decl := range ast.All[*ast.TypeDecl](item) { // these may be recursive
		r.bind(types, decl.Name.Text, false)
		for _, c := range decl.Constructors {
			r.bind(constructors, c.Name.Text, false)
		}
	}
	marked := mark(item)
	ast.Inspect(item, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ValueDecl:
			r.bind(values, n.Name.Text, false)
		case *ast.ExtensionConstructor:
			r.bind(constructors, n.Name.Text, false)
		case *ast.ModuleBinding:
			r.bind(modules, n.Name.Text, false)
		case *ast.ModuleDecl:
			r.bind(modules, n.Name.Text, false)
		case *ast.OpenDecl, *ast.OpenPath, *ast.IncludeDecl, *ast.IncludeSigDecl:
			r.bind(opened, "", false)
		case *ast.ExceptionDecl, *ast.TypeExtension:
			return true
		}
		return n == ast.Node(item)
	})
	return marked
}
