package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// A let is checked one level deeper than its context: first the patterns, then the values against the
// patterns' types. Back at the outer level, the relaxed value restriction lowers the variables that an
// expansive value may not generalize, and the rest are generalized. In a let rec the variables are in
// scope in the values, and monomorphic there unless an annotation gives them a scheme.
//
// A local let whose pattern has a constructor is checked like a match instead, value first, so that it
// can bind existential types and add equations.

// lets checks a chain of local definitions and its body. It iterates, so that a long chain needs no
// stack; place is where the next typed node goes.
func (c *checker) lets(e ast.Expr, want *types.Type) (first typed.Expr) {
	s, inFunctor := c.enter(), c.inFunctor
	c.inFunctor = false
	for place := &first; ; {
		item, body := c.localItem(e)
		if body == nil {
			*place = c.exprDesc(e, want)
			break
		}
		let := &typed.Let{Node: typed.Node{Loc: e.Location(), Type: want}, Item: item}
		*place = let
		place = &let.Body
		e = body
		if len(e.Attributes()) > 0 {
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
		if !e.Rec && len(e.Bindings) == 1 && isMatch(e.Bindings[0]) {
			return c.defineByMatching(e.Loc, e.Bindings[0]), e.Body
		}
		define, vars := c.define(e.Rec, e.Bindings, false)
		if c.CheckOnly && c.w.Equations() > 0 {
			for _, v := range vars {
				c.refined[v] = true
			}
		}
		return define, e.Body
	case *ast.LetModule:
		binding := &ast.ModuleBinding{Meta: ast.Meta{Loc: e.Loc}, Name: e.Name, Module: e.Module}
		item, body = &ast.ModuleItem{Loc: e.Loc, Binding: binding}, e.Body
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
	b := binder{checker: c, noModules: topLevel || rec, recursive: rec}
	switch {
	case topLevel:
		b.noLocalTypes = "toplevel bindings"
	case rec:
		b.noLocalTypes = "recursive bindings"
	case len(list) > 1:
		b.noLocalTypes = `"let ... and ..." bindings`
	default:
		b.noLocalTypes = "presence of attributes"
	}
	c.w.Enter()
	for i, binding := range list {
		defs[i] = b.definition(binding, rec)
		result.Bindings[i] = defs[i].result
	}
	// Without "rec", the bindings are only noted, for the hint that it may be missing.
	enclosing := len(c.notRec)
	if rec {
		b.bindAll()
	} else {
		c.notRec = append(c.notRec, list)
	}
	for i := range defs {
		c.definedValue(&defs[i])
	}
	c.w.Leave()
	c.notRec = c.notRec[:enclosing]
	if rec {
		c.checkRecFlag(list[0], b.vars)
	}
	for _, d := range defs {
		// All of the group is restricted before any is generalized, since they may share variables.
		if t := d.result.Pattern.Type; c.w.CanGeneralize(t) && isExpansive(d.result.Value) {
			c.w.Weaken(t)
			if topLevel {
				c.weak, c.anyWeak = append(c.weak, t), true
			}
		}
	}
	for _, d := range defs {
		before := c.pushWarningsQuietly(d.Attrs)
		if d.result.Pattern.Kind == typed.AnyPattern && d.Annotation == nil && isWildcard(d.Pattern) {
			c.checkDiscarded(d.result.Value, false)
		}
		d.result.Total = c.checkPattern(d.Pattern.Location(), d.result.Pattern)
		c.w.Generalize(d.result.Pattern.Type)
		for _, v := range d.vars {
			// A function that only calls itself is still unused.
			v.Used = v.Used && len(defs) > 1
			if v.Kind == types.ValueSymbol {
				c.w.Generalize(v.Value().Type)
			}
		}
		if topLevel {
			c.watchValues(d.vars...)
		} else {
			c.warnIfUnused(warning.UnusedVariable, d.vars)
		}
		c.warnings = before
	}
	if rec {
		c.checkRecursion(result, list)
	} else {
		b.bindAll()
	}
	return result, b.vars
}

func isWildcard(p ast.Pattern) bool {
	_, ok := p.(*ast.AnyPattern)
	return ok && !p.Location().IsGhost()
}

// isMatch reports whether a local binding is checked as a match. As in OCaml, it is
// if it has no attribute, and has a constructor, which could be a GADT's.
func isMatch(b *ast.Binding) bool {
	if _, simple := b.Pattern.(*ast.VarPattern); simple || len(b.Attrs) > 0 {
		return false
	}
	if a := b.Annotation; a != nil {
		if _, isPoly := a.Type.(*ast.PolyType); isPoly || a.Coerce || len(a.Vars) > 0 {
			return false
		}
	}
	return contains[*ast.ConstructPattern](b.Pattern) || contains[*ast.UnpackPattern](b.Pattern)
}

func contains[P ast.Pattern](p ast.Pattern) bool {
	for range ast.All[P](p) {
		return true
	}
	return false
}

// defineByMatching checks a binding as a match: its value first.
func (c *checker) defineByMatching(loc ast.Loc, binding *ast.Binding) *typed.Define {
	level := c.w.Level
	c.w.Enter()
	t := c.w.Var()
	if constraint, ok := binding.Pattern.(*ast.ConstraintPattern); ok {
		t = c.typ(constraint.Type)
	} else if binding.Annotation != nil {
		t = c.typ(binding.Annotation.Type)
	}
	result := &typed.Binding{Value: c.expr(binding.Value, t)}
	polymorphic := c.restrictValue(result.Value, level)
	c.newScope()
	b, equations := binder{checker: c}, c.w.Equations()
	result.Pattern = b.rootPattern(binding.Pattern, t)
	c.finalizeVariants([]*typed.Case{{Pattern: result.Pattern}}, b.variants)
	// Exhaustiveness is checked without this pattern's equations; the body then has them.
	found := c.w.EquationsSince(equations)
	c.w.DropEquations(equations)
	result.Total = c.checkPattern(loc, result.Pattern)
	for _, e := range found {
		c.w.Assume(e)
	}
	b.bindCase()
	if polymorphic && !b.hasGADT {
		c.generalizeVars(b.vars, level)
	}
	return &typed.Define{AsMatch: contains[*ast.ConstructPattern](binding.Pattern), Bindings: []*typed.Binding{result}}
}

// restrictValue applies the value restriction to a value that is about to be matched, and
// reports whether it is still polymorphic at a level.
func (c *checker) restrictValue(value typed.Expr, level int32) bool {
	level, c.w.Level = c.w.Level, level
	t := value.Base().Type
	if c.w.CanGeneralize(t) && isExpansive(value) {
		c.w.Weaken(t)
	}
	polymorphic := c.w.CanGeneralize(t)
	c.w.Level = level
	return polymorphic
}

// generalizeVars generalizes the types of a pattern's variables above a level.
func (c *checker) generalizeVars(vars []*types.Symbol, level int32) {
	level, c.w.Level = c.w.Level, level
	for _, v := range vars {
		if v.Kind == types.ValueSymbol {
			c.w.Generalize(v.Value().Type)
		}
	}
	c.w.Level = level
}

// checkReserved rejects 'a in an annotation that starts with "type a.".
func checkReserved(a *ast.Annotation) {
	for v := range ast.All[*ast.VarType](a.Type) {
		if slices.ContainsFunc(a.Vars, func(local ast.Name) bool { return local.Text == v.Name }) {
			fail(v.Loc, "In this scoped type, variable %s is reserved for the local type %s.", quote("'"+v.Name),
				quote(v.Name))
		}
	}
}

// definition checks the left side of a binding.
func (b *binder) definition(binding *ast.Binding, rec bool) definition {
	d := definition{Binding: binding, result: &typed.Binding{}}
	defer b.popWarnings(b.pushWarningsQuietly(binding.Attrs))
	t := b.w.Var()
	if a := binding.Annotation; a != nil {
		poly, isPoly := a.Type.(*ast.PolyType)
		switch {
		// let f : type a. t = e. The scheme is t with a variable for each local type.
		case len(a.Vars) > 0:
			checkReserved(a)
			b.w.Enter()
			d.universal, t = b.withLocalTypes(a.Vars, func() *types.Type { return b.typ(a.Type) })
			b.w.Leave()
			d.universal = b.quantify(binding.Loc, d.universal, t)
			d.scheme = t
		// let f : 'a. t = e
		case isPoly && len(poly.Vars) > 0:
			d.universal, t = b.polyType(poly.Vars, poly.Type)
			d.scheme = t
		default:
			t = b.typ(a.Type)
		}
	}
	_, isVariable := binding.Pattern.(*ast.VarPattern)
	d.result.Bare = isVariable && (binding.Annotation == nil || d.scheme != nil)
	start := len(b.vars)
	d.result.Pattern = b.pattern(binding.Pattern, t)
	d.vars = b.vars[start:]
	b.finalizeVariants([]*typed.Case{{Pattern: d.result.Pattern}}, b.variants)
	if v := d.result.Pattern.Variable(); v != nil {
		v.Attrs = append(slices.Clip(v.Attrs), binding.Attrs...)
	} else if rec {
		fail(binding.Pattern.Location(), "Only variables are allowed as left-hand side of \"let rec\"")
	}
	if rec && binding.Annotation == nil {
		b.warnings = warning.Settings{}
		// Give the recursive uses what the syntax shows, such as labels. A conflict is reported later.
		b.w.Unifiable(b.approximate(binding.Value), t)
	}
	return d
}

// definedValue checks the right side of a binding.
func (c *checker) definedValue(d *definition) {
	before := c.pushWarnings(d.Attrs...)
	t, a := d.result.Pattern.Type, d.Annotation
	switch {
	case d.scheme != nil:
		c.polymorphicValue(d)
	case a == nil:
		d.result.Value = c.expr(d.Value, t)
	case a.Coerce:
		d.result.Value = c.coerce(d.Value, a.From, a.Type, d.Value.Location())
		c.expectType(d.Value, d.result.Value.Base().Type, t)
	default:
		d.result.Value = c.argument(d.Value, t)
	}
	annotate(d.result.Value, d.Attrs)
	c.warnings = before
}

// polymorphicValue checks the right side of a binding that is annotated with 'a. t or type a. t,
// against an instance of that scheme whose variables must stay general.
func (c *checker) polymorphicValue(d *definition) {
	c.w.Enter()
	in := c.w.Instantiate()
	t, vars := in.Of(d.scheme), in.All(d.universal)
	fixRows(vars)
	if a := d.Annotation; len(a.Vars) > 0 {
		// The value sees abstract types, which GADT patterns can refine. They become variables after
		// it.
		_, got := c.withLocalTypes(a.Vars, func() *types.Type {
			local := c.typ(a.Type)
			d.result.Value = c.argument(d.Value, local)
			return local
		})
		c.expectType(d.Value, got, t)
	} else {
		d.result.Value = c.expr(d.Value, t)
	}
	c.w.Leave()
	c.checkPolymorphic("definition", d.result.Value, t, vars, d.scheme)
}
