package scope

import "github.com/graft/graft/ast"

// A group gathers the binders of patterns that come into scope together.
type group struct {
	kind    Kind
	binders []*Binder
	byName  map[key]*Binder // from the first or-pattern on, whose alternatives share their binders
}

// collect resolves p, and adds its binders to g.
func (r *resolver) collect(g *group, p ast.Pattern) {
	start, outer := r.mark(), r.group
	r.group = g
	r.walk(p)
	r.group = outer
	r.leave(start)
}

func (r *resolver) bindGroup(g *group) {
	start := r.env.time
	for _, b := range g.binders {
		if b.Space == Value && r.env.history.bindings[key{Value, b.Name}].at(r.env.time).since > start {
			r.repeated = append(r.repeated, b)
		}
		r.introduce(b.Space, b)
	}
}

// bindPattern resolves p, and leaves what it binds in scope.
func (r *resolver) bindPattern(kind Kind, p ast.Pattern) {
	g := &group{kind: kind}
	r.collect(g, p)
	r.bindGroup(g)
}

// variable adds a name that the pattern p holds to the current group.
func (r *resolver) variable(p ast.Pattern, space Namespace, name ast.Name) *Binder {
	g, k := r.group, key{space, name.Text}
	if b := g.byName[k]; b != nil {
		r.sites = append(r.sites, fact[*Binder]{p, b})
		return b
	}
	b := r.newBinder(p, g.kind, space, name)
	g.binders = append(g.binders, b)
	if g.byName != nil {
		g.byName[k] = b
	}
	return b
}

// pattern resolves p, and reports whether its children are still to be visited.
func (r *resolver) pattern(p ast.Pattern) bool {
	if r.group == nil { // the root, or a payload
		r.bindPattern(Local, p)
		return false
	}
	r.place(p)
	switch p := p.(type) {
	case *ast.VarPattern:
		r.variable(p, Value, p.Name)
	case *ast.AliasPattern:
		r.variable(p, Value, p.Name)
	case *ast.OrPattern:
		if r.group.byName == nil {
			r.group.byName = map[key]*Binder{}
		}
	case *ast.ConstructPattern:
		return r.constructPattern(p)
	case *ast.RecordPattern:
		r.patternFields(p, nil)
	case *ast.TagsPattern:
		r.use(p, Type, &p.Path)
	case *ast.UnpackPattern:
		r.unpack(p, p.Type)
	case *ast.ConstraintPattern:
		unpack, isUnpack := p.Pattern.(*ast.UnpackPattern)
		if t, isPackage := p.Type.(*ast.PackageType); isUnpack && isPackage {
			r.walk(t)
			r.place(unpack)
			r.children(unpack)
			r.unpack(unpack, t.Package)
			walkAll(r, p.Attrs)
			return false
		}
	case *ast.OpenPattern:
		start := r.mark()
		r.open(p, r.use(p, Module, &p.Path))
		r.children(p)
		r.leave(start)
		return false
	case *ast.ExtensionPattern:
		if _, binds := p.Ext.Payload.(*ast.PatternPayload); binds {
			r.transparent(p.Ext)
			walkAll(r, p.Attrs)
			return false
		}
	}
	return true
}

func (r *resolver) constructPattern(p *ast.ConstructPattern) bool {
	inline := r.use(p, Constructor, &p.Path)
	for _, name := range p.Vars {
		r.bind(Type, r.variable(p, Type, name)) // the rest of the pattern sees it too
	}
	record, ok := p.Arg.(*ast.RecordPattern)
	if !ok || inline == nil {
		return true
	}
	r.place(record)
	r.patternFields(record, inline)
	r.children(record)
	walkAll(r, p.Attrs)
	return false
}

func (r *resolver) patternFields(p *ast.RecordPattern, inline *contents) {
	labels := make([]label, len(p.Fields))
	for i, f := range p.Fields {
		labels[i] = label{f, &f.Path}
	}
	r.labels(labels, inline)
}

// unpack binds a first-class module, whose type may be nil.
func (r *resolver) unpack(p *ast.UnpackPattern, typ *ast.Package) {
	r.variable(p, Module, p.Name).contents = r.packageContents(typ)
}

// packageContents returns those of a first-class module, whose type may be nil.
func (r *resolver) packageContents(typ *ast.Package) *contents {
	if typ == nil {
		return opaque()
	}
	_, found := r.env.resolve(ModuleType, &typ.Path)
	return found
}
