package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/typed"
	"github.com/graft/graft/internal/compiler/types"
	"github.com/graft/graft/internal/compiler/warning"
)

// lets checks a chain of local definitions, in a loop.
func (c *checker) lets(e ast.Expr, want *types.Type) (first typed.Expr) {
	s, inFunctor := c.enter(), c.inFunctor
	c.inFunctor = false
	for place := &first; ; {
		item, body := c.localItem(e)
		if body == nil {
			*place = c.bare(e, want)
			break
		}
		let := &typed.Let{Node: typed.Node{Loc: e.Location(), Type: want}, Item: item}
		if *place, place, e = let, &let.Body, body; len(e.Attributes()) > 0 {
			*place = c.expr(e, want)
			break
		}
	}
	c.leave(s)
	c.inFunctor = inFunctor
	return first
}

// localItem checks and binds the definition that e starts with, and returns what
// follows it. That is nil if e is no definition.
func (c *checker) localItem(e ast.Expr) (typed.Item, ast.Expr) {
	var item ast.Item
	var body ast.Expr
	switch e := e.(type) {
	case *ast.Let:
		c.newScope() // for the types that its patterns may bind
		define, _ := c.define(e.Rec, e.Bindings, false)
		return define, e.Body
	case *ast.LetModule:
		item, body = &ast.ModuleItem{Loc: e.Loc, Binding: &ast.ModuleBinding{Meta: ast.Meta{Loc: e.Loc}, Name: e.Name, Module: e.Module}}, e.Body
	case *ast.LetException:
		item, body = &ast.ExceptionItem{Loc: e.Loc, Decl: &ast.ExceptionDecl{Constructor: e.Constructor}}, e.Body
	case *ast.Open:
		item, body = &ast.OpenItem{Loc: e.Loc, Decl: e.Decl}, e.Body
	case *ast.LetItem:
		item, body = e.Item, e.Body
	default:
		return nil, nil
	}
	return c.item(item, &items{}), body
}

// A definition is a binding that is being checked.
type definition struct {
	*ast.Binding
	result *typed.Binding
	vars   []*types.Symbol
	// scheme is the declared type of a binding that is polymorphic in universal.
	scheme    *types.Type
	universal []*types.Type
}

// define checks and binds the values of a let.
func (c *checker) define(rec bool, list []*ast.Binding, topLevel bool) (*typed.Define, []*types.Symbol) {
	result := &typed.Define{Rec: rec, Bindings: make([]*typed.Binding, len(list))}
	defs := make([]definition, len(list))
	b := binder{checker: c}
	switch {
	case topLevel:
		b.noLocalTypes = "toplevel bindings"
	case rec:
		b.noLocalTypes = "recursive bindings"
	}
	if !rec && !topLevel && len(list) == 1 && list[0].Annotation == nil && c.bindsTypes(list[0].Pattern) {
		return c.defineByMatching(list[0]), nil
	}
	c.w.Enter()
	for i, binding := range list {
		defs[i] = b.definition(binding, rec)
		result.Bindings[i] = defs[i].result
	}
	if rec {
		b.bindAll()
	}
	for i := range defs {
		c.definedValue(&defs[i])
	}
	c.w.Leave()
	for _, d := range defs {
		if isExpansive(d.result.Value) {
			c.w.Weaken(d.result.Pattern.Type)
		}
	}
	for _, d := range defs {
		before := c.obey(slices.DeleteFunc(slices.Clone(d.Attrs), func(a *ast.Attribute) bool { return builtinName(a) == "ppwarning" })...)
		d.result.Total = c.checkPattern(d.Pattern.Location(), d.result.Pattern)
		c.w.Generalize(d.result.Pattern.Type)
		for _, v := range d.vars {
			if v.Used = v.Used && len(defs) > 1; v.Kind == types.ValueSymbol {
				c.w.Generalize(v.Value().Type)
			}
		}
		if !topLevel {
			c.watch(warning.UnusedVariable, d.vars)
		}
		c.warnings = before
	}
	if rec {
		checkRecursion(result)
	} else {
		b.bindAll()
	}
	return result, b.vars
}

// bindsTypes reports whether p unpacks a module or may match a GADT's constructor.
func (c *checker) bindsTypes(p ast.Pattern) (found bool) {
	if _, simple := p.(*ast.VarPattern); simple {
		return false
	}
	ast.Inspect(p, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.UnpackPattern, *ast.OpenPattern:
			found = true
		case *ast.ConstructPattern:
			c.eachPart(types.ConstructorPart, &n.Path, func(part types.Part) bool {
				found = found || part.Constructor().GADT
				return !found
			})
		}
		return !found
	})
	return found
}

// defineByMatching checks a binding as a match: its value first, and with nothing generalized.
func (c *checker) defineByMatching(binding *ast.Binding) *typed.Define {
	defer func(before warning.Settings) { c.warnings = before }(c.obey(binding.Attrs...))
	t := c.w.Var()
	if constraint, ok := binding.Pattern.(*ast.ConstraintPattern); ok {
		t = c.typ(constraint.Type)
	}
	result := &typed.Binding{Value: c.expr(binding.Value, t)}
	c.newScope()
	b, equations := binder{checker: c}, c.w.Equations()
	result.Pattern = b.pattern(binding.Pattern, t)
	c.settleVariants([]*typed.Case{{Pattern: result.Pattern}}, b.variants)
	found := c.w.EquationsSince(equations)
	c.w.DropEquations(equations)
	result.Total = c.checkPattern(binding.Pattern.Location(), result.Pattern)
	for _, e := range found {
		c.w.Assume(e.Sym, e.Type)
	}
	b.bindAll()
	c.watch(warning.UnusedVariable, b.vars)
	return &typed.Define{Bindings: []*typed.Binding{result}}
}

// definition checks the left side of a binding.
func (b *binder) definition(binding *ast.Binding, rec bool) definition {
	d := definition{Binding: binding, result: &typed.Binding{}}
	t := b.w.Var()
	if a := binding.Annotation; a != nil {
		poly, isPoly := a.Type.(*ast.PolyType)
		switch {
		case len(a.Vars) > 0:
			b.w.Enter()
			d.universal, t = b.withLocalTypes(a.Vars, func() *types.Type { return b.typ(a.Type) })
			b.w.Leave()
			b.quantify(binding.Loc, d.universal, t)
			d.scheme = t
		case isPoly && len(poly.Vars) > 0:
			d.universal, t = b.polyType(poly.Vars, poly.Type)
			d.scheme = t
		default:
			t = b.typ(a.Type)
		}
	}
	start := len(b.vars)
	d.result.Pattern = b.pattern(binding.Pattern, t)
	d.vars = b.vars[start:]
	b.settleVariants([]*typed.Case{{Pattern: d.result.Pattern}}, b.variants)
	if v := d.result.Pattern.Variable(); v != nil {
		v.Attrs = append(slices.Clip(v.Attrs), binding.Attrs...)
	} else if rec {
		fail(binding.Pattern.Location(), "Only variables are allowed as left-hand side of let rec")
	}
	if rec && binding.Annotation == nil {
		b.w.Unifiable(b.approximate(binding.Value), t)
	}
	return d
}

// approximate returns what the syntax of e tells of its type, for its recursive uses.
func (c *checker) approximate(e ast.Expr) *types.Type {
	switch e := e.(type) {
	case *ast.Constraint:
		return c.approximateType(e.Type)
	case *ast.Function:
		var t *types.Type
		switch {
		case slices.ContainsFunc(e.Params, func(p *ast.Param) bool { return p.TypeName != nil }):
			return c.w.Var()
		case e.Result != nil:
			t = c.approximateType(e.Result.Type)
		case e.Cases != nil:
			t = c.w.Arrow(ast.Label{}, c.w.Var(), c.w.Var())
		default:
			t = c.approximate(e.Body)
		}
		for _, p := range slices.Backward(e.Params) {
			t = c.approximateArrow(p.Label, t)
		}
		return t
	}
	return c.w.Var()
}

func (c *checker) approximateArrow(label ast.Label, result *types.Type) *types.Type {
	param := c.w.Var()
	if label.Kind == ast.Optional {
		param = c.w.Named(c.w.Option, param)
	}
	return c.w.Arrow(label, param, result)
}

func (c *checker) approximateType(t ast.Type) *types.Type {
	switch t := t.(type) {
	case *ast.ArrowType:
		return c.approximateArrow(t.Label, c.approximateType(t.Result))
	case *ast.NamedType:
		s := c.find(types.TypeSymbol, &t.Path)
		return c.w.Named(s, c.w.Instantiate().All(s.Type().Params)...)
	}
	return c.w.Var()
}

// definedValue checks the right side of a binding.
func (c *checker) definedValue(d *definition) {
	before := c.obey(d.Attrs...)
	t, a := d.result.Pattern.Type, d.Annotation
	switch {
	case d.scheme != nil:
		c.polymorphicValue(d)
	case a == nil:
		d.result.Value = c.expr(d.Value, t)
	case a.Coerce:
		d.result.Value = c.coerce(d.Value, a.From, a.Type, d.Value.Location())
		c.has(d.Value, d.result.Value.Base().Type, t)
	default:
		d.result.Value = c.argument(d.Value, t)
	}
	annotate(d.result.Value, d.Attrs)
	c.warnings = before
}

func (c *checker) polymorphicValue(d *definition) {
	c.w.Enter()
	in := c.w.Instantiate()
	t, vars := in.Of(d.scheme), in.All(d.universal)
	if a := d.Annotation; len(a.Vars) > 0 {
		_, got := c.withLocalTypes(a.Vars, func() *types.Type {
			local := c.typ(a.Type)
			d.result.Value = c.argument(d.Value, local)
			return local
		})
		c.has(d.Value, got, t)
	} else {
		d.result.Value = c.expr(d.Value, t)
	}
	c.w.Leave()
	c.checkPolymorphic("definition", d.result.Value, t, vars, d.scheme)
}

// isExpansive reports whether evaluating e could create mutable state that its value holds.
func isExpansive(e typed.Expr) (found bool) {
	visit := func(e typed.Expr) { found = found || isExpansive(e) }
	switch e := e.(type) {
	case *typed.Function:
		return false
	case *typed.Apply:
		// A call is not made until its first argument is there, and raise never returns.
		if name := typed.Primitive(e.Fn); e.Args[0] != nil && (len(e.Args) > 1 || name != "%raise" && name != "%raise_notrace" && name != "%reraise") {
			return true
		}
	case *typed.Let:
		found = isExpansiveItem(e.Item)
		visit(e.Body)
		return found
	case *typed.Match:
		found = slices.ContainsFunc(e.Cases, func(k *typed.Case) bool { return k.Exception != nil })
	case *typed.Record:
		for i, f := range e.Decl.Fields {
			found = found || f.Mutable && e.Fields[i] != nil
		}
	case *typed.Field:
		found = e.Value != nil
	case *typed.Array:
		return len(e.Elems) > 0
	case *typed.If, *typed.Sequence:
		typed.Results(e, visit)
		return found
	case *typed.While, *typed.For:
		return true
	case *typed.Pack:
		return isExpansiveModule(e.Module)
	}
	typed.Children(e, visit)
	return found
}

func isExpansiveItem(item typed.Item) bool {
	switch item := item.(type) {
	case *typed.Define:
		return slices.ContainsFunc(item.Bindings, func(b *typed.Binding) bool { return isExpansive(b.Value) })
	case *typed.Extend:
		return item.Same == nil
	case *typed.Module:
		return isExpansiveModule(item.Expr)
	case *typed.Include:
		return isExpansiveModule(item.Expr)
	case typed.Group:
		return slices.ContainsFunc(item, isExpansiveItem)
	}
	return true
}

func isExpansiveModule(m typed.ModuleExpr) bool {
	switch m := m.(type) {
	case *typed.Structure:
		return isExpansiveItem(m.Items)
	case *typed.Unpack:
		return isExpansive(m.Value)
	case *typed.ModuleApply:
		return true
	}
	return false
}
