package scope

import "github.com/graft/graft/ast"

// expr resolves e, and reports whether its children are still to be visited.
func (r *resolver) expr(e ast.Expr) bool {
	if !r.wanted(e) {
		return false
	}
	r.place(e)
	switch e := e.(type) {
	case *ast.Ident:
		r.use(e, Value, &e.Path)
	case *ast.Construct:
		inline := r.use(e, Constructor, &e.Path)
		if record, ok := e.Arg.(*ast.Record); ok && inline != nil {
			if r.wanted(record) {
				r.place(record)
				r.recordFields(record, inline)
				r.children(record)
			}
			walkAll(r, e.Attrs)
			return false
		}
	case *ast.Record:
		r.recordFields(e, nil)
	case *ast.Field:
		r.use(e, Field, &e.Path)
	case *ast.SetField:
		r.use(e, Field, &e.Path)
	case *ast.New:
		r.use(e, Class, &e.Path)
	case *ast.SetInstanceVar:
		r.useName(e, Value, e.Name)
	case *ast.Let, *ast.Function, *ast.For, *ast.LetOp, *ast.LetModule, *ast.LetException, *ast.LetItem,
		*ast.NewType, *ast.Open:
		walkAll(r, e.Attributes())
		start := r.mark()
		r.walk(r.header(e))
		r.leave(start)
		return false
	}
	return true
}

func (r *resolver) wanted(e ast.Expr) bool {
	return r.options.Visit == nil || r.options.Visit(e, r.env)
}

// header resolves all of an expression that binds names but its body, which it
// returns. It leaves those names in scope.
func (r *resolver) header(e ast.Expr) (body ast.Node) {
	switch e := e.(type) {
	case *ast.Let:
		r.bindings(Local, e.Rec, e.Bindings)
		return e.Body
	case *ast.Function:
		for _, p := range e.Params {
			r.param(p)
		}
		if e.Result != nil {
			r.walk(e.Result)
		}
		if e.Cases != nil {
			return e.Cases
		}
		return e.Body
	case *ast.For:
		r.walk(e.From)
		r.walk(e.To)
		r.bindPattern(Local, e.Var)
		return e.Body
	case *ast.LetOp:
		g := &group{kind: Local}
		for _, b := range append([]*ast.OpBinding{e.Let}, e.Ands...) {
			r.place(b)
			r.useName(b, Value, b.Op)
			r.walk(b.Value)
			r.collect(g, b.Pattern)
		}
		r.bindGroup(g)
		return e.Body
	case *ast.LetModule:
		module := r.moduleExpr(e.Module)
		r.declare(e, Local, Module, e.Name).contents = module
		return e.Body
	case *ast.LetException:
		r.extensionConstructor(Local, e.Constructor)
		return e.Body
	case *ast.LetItem:
		exports, earlier := r.exports, len(r.binders)
		r.exports = &contents{}
		r.walk(e.Item)
		for _, b := range r.binders[earlier:] {
			if r.exports.members[key{b.Space, b.Name}].binder == b {
				b.Kind = Local
			}
		}
		r.exports = exports
		return e.Body
	case *ast.NewType:
		r.declare(e, Local, Type, e.Name)
		return e.Body
	case *ast.Open:
		r.walk(e.Decl)
		return e.Body
	}
	panic("scope: an expression that binds nothing has no header")
}

func (r *resolver) param(p *ast.Param) {
	r.place(p)
	if p.TypeName != nil {
		r.declare(p, Local, Type, *p.TypeName)
		return
	}
	r.walk(p.Default)
	r.bindPattern(Local, p.Pattern)
}

func (r *resolver) matchCase(c *ast.Case) {
	r.place(c)
	start := r.mark()
	r.bindPattern(Local, c.Pattern)
	r.walk(c.Guard)
	r.walk(c.Body)
	r.leave(start)
}

// bindings resolves those of one let, and leaves what they bind in scope.
func (r *resolver) bindings(kind Kind, rec bool, list []*ast.Binding) {
	g := &group{kind: kind}
	for _, b := range list {
		r.enter(b)
		r.collect(g, b.Pattern)
	}
	if rec {
		r.bindGroup(g)
	}
	for _, b := range list {
		start := r.mark()
		if b.Annotation != nil {
			r.declareLocals(b.Annotation, Type, b.Annotation.Vars)
			r.walk(b.Annotation)
		}
		r.walk(b.Value)
		r.leave(start)
	}
	if !rec {
		r.bindGroup(g)
	}
}

// A label is the name of a field in a record or a record pattern.
type label struct {
	node ast.Node
	path *ast.Path
}

func (r *resolver) recordFields(e *ast.Record, inline *contents) {
	labels := make([]label, len(e.Fields))
	for i, f := range e.Fields {
		labels[i] = label{f, &f.Path}
	}
	r.labels(labels, inline)
}

// labels resolves the fields of one record. They are those of a constructor's
// inline record if that is not nil. Otherwise, a module before one counts for all.
func (r *resolver) labels(labels []label, inline *contents) {
	owner := inline
	for _, l := range labels {
		if owner == nil && l.path.Prefix != nil {
			_, owner = r.env.resolve(Module, l.path.Prefix)
		}
	}
	for _, l := range labels {
		if owner == nil || l.path.Prefix != nil {
			r.use(l.node, Field, l.path)
			continue
		}
		meaning := owner.lookup(key{Field, l.path.Name})
		meaning.Head = meaning.Binder
		r.addUse(l.node, Field, l.path, meaning)
	}
}
