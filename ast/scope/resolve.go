package scope

// The resolver visits each node once, in the order of OCaml's scopes. It keeps one current
// environment, and notes it at each node. An environment is only a moment in a shared history
// of bindings (see env.go), so noting one copies no table.

import "github.com/graft/graft/ast"

// A resolver walks a tree once. It leaves the nodes that bind nothing to
// [ast.Inspect], and visits the children of the others in the order of scope.
type resolver struct {
	tracker
	options Options
	visitor func(ast.Node) bool
	exports *contents // of the structure or signature that is being read
	group   *group    // of the pattern that is being read, or nil

	binders       []*Binder
	repeated      []*Binder
	uses          []fact[*Use]
	sites         []fact[*Binder]
	before, after []fact[Env]
}

func newResolver(options Options) *resolver {
	r := &resolver{options: options, exports: &contents{}}
	r.visitor = r.visit
	r.env.around = &surroundings{}
	if outer := options.Outer.around; outer != nil {
		r.env.around = &surroundings{unseen: outer.unseen, within: outer.within}
	}
	r.env.history = &history{
		bindings:  map[key]*timeline[binding]{},
		openings:  map[*contents]*timeline[*opening]{},
		providers: map[key][]*contents{},
		outer:     options.Outer,
	}
	return r
}

// walk resolves n, which may be a nil interface.
func (r *resolver) walk(n ast.Node) {
	if n != nil {
		ast.Inspect(n, r.visitor)
	}
}

func walkAll[N ast.Node](r *resolver, list []N) {
	for _, n := range list {
		r.walk(n)
	}
}

// children walks the children of n, with its attributes.
func (r *resolver) children(n ast.Node) {
	ast.Inspect(n, func(child ast.Node) bool { return child == n || r.visit(child) })
}

// place notes what is in scope at n.
func (r *resolver) place(n ast.Node) { r.before = append(r.before, fact[Env]{n, r.env}) }

// enter begins a node whose other children the caller will walk.
func (r *resolver) enter(n ast.Node) {
	r.place(n)
	walkAll(r, n.Attributes())
}

// visit resolves n, and reports whether its children are still to be visited.
func (r *resolver) visit(n ast.Node) bool {
	switch n := n.(type) {
	case ast.Expr:
		return r.expr(n)
	case ast.Pattern:
		return r.pattern(n)
	case ast.Type:
		return r.typ(n)
	case ast.Item, ast.SigItem:
		r.item(n)
	case ast.ModuleExpr:
		r.moduleExpr(n)
	case ast.ModuleType:
		r.moduleType(n)
	case ast.ClassExpr:
		r.classExpr(n)
	case ast.ClassType:
		r.classType(n)
	case *ast.Case:
		r.matchCase(n)
	case *ast.Binding: // only as the root
		r.bindings(Member, false, []*ast.Binding{n})
	case *ast.Attribute, *ast.Extension:
		r.payload(n)
	default:
		r.place(n)
		return r.part(n)
	}
	return false
}

// part resolves a node that is in none of the large categories, and reports
// whether its children are still to be visited.
func (r *resolver) part(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.InstanceValue:
		r.useName(n, InstanceVariable, n.Name)
	case *ast.Package:
		r.use(n, ModuleType, &n.Path)
	case *ast.ClassBody:
		r.classBody(n)
		return false
	default:
		return r.declaration(n)
	}
	return true
}

// payload resolves an attribute or an extension, in a scope of its own.
func (r *resolver) payload(n ast.Node) {
	r.place(n)
	start := r.mark()
	exports := r.exports
	group := r.group
	r.exports, r.group = &contents{}, nil
	r.setWithin(n)
	r.children(n)
	r.exports, r.group = exports, group
	r.leave(start)
}

// transparent resolves an extension whose payload binds names for the code after it.
func (r *resolver) transparent(e *ast.Extension) {
	r.place(e)
	outer := r.env.Within()
	r.setWithin(e)
	r.walk(e.Payload)
	r.setWithin(outer)
}

// use resolves a path that n holds, and returns the contents of what it names.
func (r *resolver) use(n ast.Node, space Namespace, path *ast.Path) *contents {
	meaning, found := r.env.resolve(space, path)
	r.addUse(n, space, path, meaning)
	for part := path; part != nil; part = part.Prefix {
		if part.Arg != nil {
			r.use(n, Module, part.Arg)
		}
	}
	return found
}

func (r *resolver) useName(n ast.Node, space Namespace, name ast.Name) {
	r.use(n, space, &ast.Path{Loc: name.Loc, Name: name.Text})
}

func (r *resolver) addUse(n ast.Node, space Namespace, path *ast.Path, meaning Meaning) {
	r.uses = append(r.uses, fact[*Use]{n, &Use{Node: n, Space: space, Path: path, Env: r.env, Meaning: meaning}})
}

// newBinder makes a binder that is not yet in scope.
func (r *resolver) newBinder(n ast.Node, kind Kind, space Namespace, name ast.Name) *Binder {
	b := &Binder{Space: space, Name: name.Text, Kind: kind, Node: n, Loc: name.Loc}
	r.binders = append(r.binders, b)
	r.sites = append(r.sites, fact[*Binder]{n, b})
	return b
}

// introduce brings b into scope in a namespace, and exports it if it is a member.
func (r *resolver) introduce(space Namespace, b *Binder) {
	r.bind(space, b)
	if b.Kind == Member {
		r.exports.add(space, b)
	}
}

// declare makes a binder and brings it into scope.
func (r *resolver) declare(n ast.Node, kind Kind, space Namespace, name ast.Name) *Binder {
	b := r.newBinder(n, kind, space, name)
	r.introduce(space, b)
	return b
}

func (r *resolver) declareLocals(n ast.Node, space Namespace, names []ast.Name) {
	for _, name := range names {
		r.declare(n, Local, space, name)
	}
}
