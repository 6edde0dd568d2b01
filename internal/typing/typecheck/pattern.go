package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// A pattern is checked from the top down, against the type of the value. A binder collects its
// variables, which come into scope only when the caller says so. The alternatives of an or-pattern
// share one symbol for each variable: the first alternative makes it, and a later one's variable of
// that name only has its type unified with it.

// A binder checks patterns that bind their variables together.
type binder struct {
	*checker
	vars    []*types.Symbol
	aliases []*types.Symbol // those bound by "as"
	byName  map[string]*types.Symbol
	// constrained has the patterns that were annotated, whose aliases keep that type.
	constrained map[*typed.Pattern]bool
	// first has the variables of an or-pattern's first alternative, while a later one is checked.
	first map[string]*types.Symbol
	// orPairs pairs some of those with the variables of the later one that have their names.
	orPairs [][2]*types.Symbol
	// noLocalTypes tells why the patterns cannot bind a type or learn an equation, if so.
	noLocalTypes string
	// hasGADT is set by a GADT's constructor. Its existential types may depend on the
	// value's type variables, which then cannot be generalized.
	hasGADT bool
	// noModules is set in a toplevel or recursive binding.
	noModules, recursive bool
	variants             []*typed.Pattern
	modules              []*typed.Pattern // the unpacked ones, whose types may be known only later
}

// bindAll puts the variables in scope.
func (b *binder) bindAll() {
	for _, p := range b.modules {
		p.Sym.Define(b.unpackedModule(p.Loc, p.Type))
	}
	for _, v := range b.vars {
		b.env.add(v)
	}
}

func (b *binder) lookup(name string) *types.Symbol {
	if len(b.vars) < 16 {
		if i := slices.IndexFunc(b.vars, func(v *types.Symbol) bool { return v.Name == name }); i >= 0 {
			return b.vars[i]
		}
		return nil
	}
	if b.byName == nil {
		b.byName = map[string]*types.Symbol{}
	}
	for _, v := range b.vars[len(b.byName):] {
		b.byName[v.Name] = v
	}
	return b.byName[name]
}

// bind returns the pattern "inner as s", and records the variable.
func (b *binder) bind(loc ast.Loc, s *types.Symbol, inner *typed.Pattern, t *types.Type) *typed.Pattern {
	if b.lookup(s.Name) != nil {
		fail(s.Loc, "Variable %s is bound several times in this matching", quote(s.Name))
	}
	if same := b.first[s.Name]; same != nil {
		b.orPairs, s = append(b.orPairs, [2]*types.Symbol{same, s}), same
	}
	b.vars = append(b.vars, s)
	return &typed.Pattern{Kind: typed.BindPattern, Loc: loc, Type: t, Sym: s, Args: []*typed.Pattern{inner}}
}

// typeOf returns the type of the values that a variable or an unpacked module is bound to.
func (b *binder) typeOf(s *types.Symbol) *types.Type {
	if s.Kind == types.ValueSymbol {
		return s.Value().Type
	}
	return b.modules[slices.IndexFunc(b.modules, func(p *typed.Pattern) bool { return p.Sym == s })].Type
}

// expectPattern unifies got, the type that p's form gives it, with want, and returns p's typed node.
func (b *binder) expectPattern(p ast.Pattern, kind typed.PatternKind, got, want *types.Type) *typed.Pattern {
	how := aPattern
	how.subject = p
	b.unify(p.Location(), how, got, want)
	return &typed.Pattern{Kind: kind, Loc: p.Location(), Type: want}
}

// rootPattern checks a pattern that is no part of another.
func (b *binder) rootPattern(p ast.Pattern, want *types.Type) *typed.Pattern {
	if _, isVariable := p.(*ast.VarPattern); !isVariable {
		b.w.TrustInferred()
		defer b.w.ClearAmbiguity()
	}
	return b.pattern(p, want)
}

func (b *binder) pattern(p ast.Pattern, want *types.Type) *typed.Pattern {
	if attrs := p.Attributes(); len(attrs) > 0 {
		defer b.popWarnings(b.pushWarnings(attrs...))
	}
	b.visit(p)
	w := b.w
	switch p := p.(type) {
	case *ast.AnyPattern:
		return &typed.Pattern{Loc: p.Loc, Type: want}
	case *ast.VarPattern:
		s := b.variable(p.Name, want)
		s.Attrs = p.Attrs
		return b.bind(p.Loc, s, typed.Any, want)
	case *ast.AliasPattern:
		inner := b.pattern(p.Pattern, want)
		w.Enter()
		// The alias gets a type of its own, rebuilt from the pattern and generalized: see alias.go.
		t := b.aliasedType(inner)
		w.Leave()
		w.Generalize(t)
		result := b.bind(p.Loc, b.variable(p.Name, t), inner, want)
		b.aliases = append(b.aliases, result.Sym)
		return result
	case *ast.LiteralPattern:
		value, t := b.constant(p.Loc, &p.Value)
		result := b.expectPattern(p, typed.ConstantPattern, t, want)
		result.Constant = value
		return result
	case *ast.IntervalPattern:
		return b.interval(p, want)
	case *ast.TuplePattern:
		return b.tuple(p, want)
	case *ast.ConstructPattern:
		return b.construct(p, want)
	case *ast.VariantPattern:
		w.NoteTag(p.Tag)
		// Whether the tag is required or only allowed depends on the whole match: see variant.go.
		tag := types.Tag{Name: p.Tag, Constant: p.Arg == nil, Matched: true}
		if p.Arg != nil {
			tag.Args = w.Vars(1)
		}
		result := b.expectPattern(p, typed.VariantPattern, w.Variant(types.NewRow(false, tag)), want)
		if w.Equations() > 0 {
			result.Type = w.Expand(want) // its tags are needed after the equations end
		}
		result.Tag = p.Tag
		if p.Arg != nil {
			result.Args = []*typed.Pattern{b.pattern(p.Arg, tag.Args[0])}
		}
		b.variants = append(b.variants, result)
		return result
	case *ast.TagsPattern:
		return b.tags(p, want)
	case *ast.RecordPattern:
		return b.record(p, want)
	case *ast.ArrayPattern:
		elem := w.Var()
		result := b.expectPattern(p, typed.ArrayPattern, w.Named(w.Array, elem), want)
		for _, e := range p.Elems {
			result.Args = append(result.Args, b.pattern(e, elem))
		}
		return result
	case *ast.OrPattern:
		return b.or(p.Loc, alternatives(p), func(p ast.Pattern) *typed.Pattern { return b.pattern(p, want) })
	case *ast.ConstraintPattern:
		t := b.typ(p.Type)
		b.unify(p.Loc, aPattern, t, want)
		inner := b.pattern(p.Pattern, t)
		if inner.Kind != typed.AnyPattern && inner.Variable() == nil {
			if b.constrained == nil {
				b.constrained = map[*typed.Pattern]bool{}
			}
			b.constrained[inner] = true
		}
		return inner
	case *ast.LazyPattern:
		value := w.Var()
		result := b.expectPattern(p, typed.LazyPattern, w.Named(w.Lazy, value), want)
		result.Args = []*typed.Pattern{b.pattern(p.Pattern, value)}
		return result
	case *ast.UnpackPattern:
		return b.unpack(p, want)
	case *ast.OpenPattern:
		defer func(n int) { b.env.opens = b.env.opens[:n] }(len(b.env.opens))
		b.env.open(b.findStructure(&p.Path, p.Path.Loc))
		return b.pattern(p.Pattern, want)
	case *ast.ExceptionPattern:
		fail(p.Loc, "Exception patterns are not allowed in this position.")
	case *ast.EffectPattern:
		fail(p.Loc, "Effect patterns must be at the top level of a match case.")
	case *ast.ExtensionPattern:
		uninterpreted(p.Ext)
	}
	panic(unexpected(p))
}

// alternatives flattens an or-pattern.
func alternatives(p ast.Pattern) (list []ast.Pattern) {
	for pending := []ast.Pattern{p}; len(pending) > 0; {
		p, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if or, ok := p.(*ast.OrPattern); ok {
			pending = append(pending, or.Right, or.Left)
		} else {
			list = append(list, p)
		}
	}
	return list
}

// or checks alternatives, which must bind the same variables.
func (b *binder) or(loc ast.Loc, list []ast.Pattern, check func(ast.Pattern) *typed.Pattern) *typed.Pattern {
	result := &typed.Pattern{Kind: typed.OrPattern, Loc: loc}
	outer := b.first
	start := len(b.vars)
	equations := b.w.Equations()
	var vars []*types.Symbol
	orPairs := 0
	for i, p := range list {
		b.forget(start)
		result.Args = append(result.Args, check(p))
		// What one alternative proves does not hold in the others, nor in the body.
		b.w.DropEquations(equations)
		if i > 0 {
			b.unifyOrPairs(loc, orPairs)
		}
		if i == 0 {
			orPairs = len(b.orPairs) // those so far are an enclosing or-pattern's
			vars, b.first = slices.Clone(b.vars[start:]), map[string]*types.Symbol{}
			for _, v := range vars {
				b.first[v.Name] = v
			}
		}
		// Each variable of the first alternative must be in this one, and the other way round.
		for _, v := range slices.Concat(vars, b.vars[start:]) {
			if b.lookup(v.Name) == nil || b.first[v.Name] == nil {
				fail(loc, "Variable %s must occur on both sides of this \"|\" pattern", quote(v.Name))
			}
		}
	}
	b.forget(start)
	b.first = outer
	b.vars = append(b.vars, vars...)
	result.Type = result.Args[0].Type
	return result
}

// unifyOrPairs unifies the types in each of the pairs after the first n, and drops them.
func (b *binder) unifyOrPairs(loc ast.Loc, n int) {
	for _, pair := range b.orPairs[n:] {
		b.w.Refuel()
		b.unify(loc, phrasing{
			has:    "The variable " + quote(pair[0].Name) + " on the left-hand side of this or-pattern has type",
			wanted: "but on the right-hand side it has type",
		},
			b.typeOf(pair[0]), b.typeOf(pair[1]))
	}
	b.orPairs = b.orPairs[:n]
}

// forget drops the variables after the first n.
func (b *binder) forget(n int) {
	for _, v := range b.vars[n:] {
		delete(b.byName, v.Name)
	}
	b.vars = b.vars[:n]
}

func (b *binder) interval(p *ast.IntervalPattern, want *types.Type) *typed.Pattern {
	if p.Low.Kind != ast.CharConstant || p.High.Kind != ast.CharConstant {
		fail(p.Loc, "Only character intervals are supported in patterns.")
	}
	result := b.expectPattern(p, typed.OrPattern, b.w.Named(b.w.Char), want)
	low, high := int64(p.Low.Text[0]), int64(p.High.Text[0])
	for n := min(low, high); n <= max(low, high); n++ {
		result.Args = append(result.Args, &typed.Pattern{
			Kind:     typed.ConstantPattern,
			Loc:      p.Loc,
			Type:     want,
			Constant: typed.Constant{Shape: types.IntShape, Int: n},
		})
	}
	return result
}

// tuple checks a tuple. Where its type is known, labelled parts may come in any order.
func (b *binder) tuple(p *ast.TuplePattern, want *types.Type) *typed.Pattern {
	labels := tupleLabels(p.Loc, p.Parts, func(p *ast.PatternPart) string { return p.Label })
	t := b.w.Expand(want)
	if t.Kind != types.Tuple || labels == nil && t.Names == nil && !p.Open {
		if p.Open {
			fail(p.Loc, "Could not determine the type of this partial tuple pattern.")
		}
		t = b.w.Tuple(labels, b.w.Vars(len(p.Parts))...)
	}
	result := b.expectPattern(p, typed.TuplePattern, t, want)
	result.Args = slices.Repeat([]*typed.Pattern{typed.Any}, len(t.Args))
	next := 0 // no unlabelled part before it is free
	for _, part := range p.Parts {
		// A labelled part finds its place by name. An unlabelled one takes the next unlabelled place.
		i := slices.Index(t.Names, part.Label)
		if part.Label == "" {
			for t.Names != nil && next < len(t.Args) && t.Names[next] != "" {
				next++
			}
			i = next
			next++
		}
		if i < 0 || i >= len(t.Args) {
			fail(p.Loc, "This pattern was expected to match values of type %s,\nbut it contains an extra component.",
				b.show(want))
		}
		result.Args[i] = b.pattern(part.Pattern, t.Args[i])
	}
	if !p.Open && len(p.Parts) < len(t.Args) {
		fail(p.Loc, "This pattern was expected to match values of type %s,\nbut it is missing a component.\n"+
			"Hint: use .. to ignore some components.", b.show(want))
	}
	return result
}

// tags checks #t, which is the or-pattern of t's tags.
func (b *binder) tags(p *ast.TagsPattern, want *types.Type) *typed.Pattern {
	s := b.find(types.TypeSymbol, &p.Path)
	name := b.w.Named(s, b.w.Vars(len(s.Type().Params))...)
	row := b.staticRow(p.Loc, name).MapTags(func(tag *types.Tag) { tag.Present, tag.Matched = false, true })
	row.Closed, row.Name = false, name
	result := b.expectPattern(p, typed.OrPattern, b.w.Variant(row), want)
	result.Abbreviation = name
	for _, tag := range row.Tags() {
		alternative := &typed.Pattern{Kind: typed.VariantPattern, Loc: p.Loc, Type: want, Tag: tag.Name}
		if !tag.Constant {
			alternative.Args = []*typed.Pattern{{Loc: p.Loc, Type: tag.Args[0]}}
		}
		result.Args = append(result.Args, alternative)
	}
	b.variants = append(b.variants, result.Args...)
	return result
}

func (b *binder) record(p *ast.RecordPattern, want *types.Type) *typed.Pattern {
	paths := make([]*ast.Path, len(p.Fields))
	for i, f := range p.Fields {
		paths[i] = &f.Path
	}
	fields := b.findFields(paths, want, false)
	d := fields[0].Owner
	result := b.expectPattern(p, typed.RecordPattern, b.w.Instance(d.Self), want)
	result.Record, result.Args = d, slices.Repeat([]*typed.Pattern{typed.Any}, len(d.Fields))
	// The fields are checked in the order that they are tested, which matters to equations.
	written := make([]ast.Pattern, len(d.Fields))
	for i, f := range fields {
		if written[f.Index] != nil {
			fail(p.Loc, "The record field label %s is defined several times", quote(f.Name))
		}
		written[f.Index] = p.Fields[i].Pattern
	}
	for i, f := range d.Fields {
		if written[i] == nil {
			continue
		}
		// A variable that is bound to a polymorphic field is polymorphic.
		b.w.Enter()
		record, t, _ := b.fieldType(f)
		b.unify(p.Loc, aPattern, record, want)
		if len(f.Vars) == 0 {
			b.w.Leave()
			b.w.Lower(t, b.w.Level)
			result.Args[f.Index] = b.pattern(written[i], t)
			continue
		}
		hadGADT := b.hasGADT
		b.hasGADT = false
		result.Args[f.Index] = b.pattern(written[i], t)
		b.w.Leave()
		if b.hasGADT {
			b.w.LowerWeak(t, b.w.Level)
		} else {
			b.w.Generalize(t)
		}
		b.hasGADT = b.hasGADT || hadGADT
	}
	if !p.Open && len(fields) < len(d.Fields) && b.warns(warning.MissingField) {
		b.warn(warning.MissingField, p.Loc, "the following labels are not bound in this record pattern:\n%s\n"+
			"Either bind these labels explicitly or add '; _' to the pattern.",
			strings.Join(missingFields(d, func(i int) bool { return result.Args[i] != typed.Any }), ", "))
	}
	return result
}

func missingFields(d *types.TypeDecl, has func(int) bool) (names []string) {
	for i, f := range d.Fields {
		if !has(i) {
			names = append(names, f.Name)
		}
	}
	return names
}

func (b *binder) unpack(p *ast.UnpackPattern, want *types.Type) *typed.Pattern {
	if p.Type != nil {
		b.unify(p.Loc, aPattern, b.packageType(p.Type, b.typ), want)
	}
	if p.Name.Text == "_" {
		return &typed.Pattern{Loc: p.Loc, Type: want}
	}
	if b.noModules {
		if b.recursive {
			notCovered(p.Loc, "first-class modules that are defined by let rec")
		}
		fail(p.Name.Loc, "Modules are not allowed in this pattern.")
	}
	s := b.symbol(types.ModuleSymbol, p.Name, nil)
	b.modules = append(b.modules, &typed.Pattern{Loc: p.Loc, Type: want, Sym: s})
	return b.bind(p.Loc, s, typed.Any, want)
}
