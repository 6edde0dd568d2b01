package quote

// Filling copies a template with one mapper, which puts an argument in place of each hole and
// the caller's location on every other node. Arguments are shared, not copied. A sequence hole
// may leave too few parts for the node around it, such as a tuple of one or a call without
// arguments, so each hook looks at the filled node and returns the simpler one that it means.

import (
	"errors"
	"slices"

	"github.com/graft/graft/ast"
)

// Names is what hygiene needs to know about the file that a template goes into.
type Names interface {
	// Number returns a number with which [FreshName] makes names that are used nowhere else.
	Number() int
	// Stdlib returns a name for the real Stdlib.
	Stdlib() string
	// Redefines reports whether the file declares a predefined type or constructor again.
	Redefines(name string) bool
}

// A Filler fills templates for one file, one at a time.
type Filler struct {
	names  Names
	mapper ast.Mapper
	// defined holds the marked names of the library that earlier templates have defined again.
	defined map[string]bool

	// The filling in progress.
	template *Template
	loc      ast.Loc
	args     []any
	number   int  // of the template's own names; made on first use
	tries    bool // under TryFill
}

// NewFiller returns a filler for the file that names describes.
func NewFiller(names Names) *Filler {
	f := &Filler{names: names, defined: map[string]bool{}}
	f.mapper = ast.Mapper{
		OnLoc:        func(*ast.Mapper, ast.Loc) ast.Loc { return f.loc },
		OnName:       func(_ *ast.Mapper, n ast.Name) ast.Name { return f.name(n.Text) },
		OnPath:       func(_ *ast.Mapper, p ast.Path) ast.Path { return f.path(p) },
		OnExpr:       f.expr,
		OnPattern:    f.pattern,
		OnType:       f.typ,
		OnModuleExpr: whole(f, f.toModuleExpr, (*ast.Mapper).DefaultModuleExpr),
		OnModuleType: whole(f, f.toModuleType, (*ast.Mapper).DefaultModuleType),
		OnArg: func(m *ast.Mapper, a *ast.Arg) *ast.Arg {
			return &ast.Arg{Label: f.label(a.Label), Value: m.Expr(a.Value)}
		},
		OnParam: func(m *ast.Mapper, p *ast.Param) *ast.Param {
			p = ast.Clone(m.DefaultParam(p))
			p.Label = f.label(p.Label)
			return p
		},

		OnExprs:         spliced(f, (*ast.Mapper).Expr, f.toExpr),
		OnPatterns:      spliced(f, (*ast.Mapper).Pattern, f.toPattern),
		OnArgs:          spliced(f, (*ast.Mapper).Arg, f.toArg),
		OnParts:         spliced(f, (*ast.Mapper).Part, f.toPart),
		OnPatternParts:  spliced(f, (*ast.Mapper).PatternPart, f.toPatternPart),
		OnTypeParts:     spliced(f, (*ast.Mapper).TypePart, f.toTypePart),
		OnParams:        spliced(f, (*ast.Mapper).Param, f.toParam),
		OnItems:         spliced(f, (*ast.Mapper).Item, f.toItem),
		OnTypes:         spliced(f, (*ast.Mapper).Type, f.toType),
		OnSigItems:      spliced(f, (*ast.Mapper).SigItem, nil),
		OnCases:         spliced(f, (*ast.Mapper).Case, nil),
		OnBindings:      spliced(f, (*ast.Mapper).Binding, nil),
		OnFieldValues:   spliced(f, (*ast.Mapper).FieldValue, nil),
		OnFieldPatterns: spliced(f, (*ast.Mapper).FieldPattern, nil),

		OnConstructorDecls:      spliced(f, (*ast.Mapper).ConstructorDecl, f.toConstructorDecl),
		OnExtensionConstructors: spliced(f, (*ast.Mapper).ExtensionConstructor, f.toExtensionConstructor),
		OnFieldDecls:            spliced(f, (*ast.Mapper).FieldDecl, nil),
		OnRows:                  spliced(f, (*ast.Mapper).Row, f.toRow),
		OnObjectFields:          spliced(f, (*ast.Mapper).ObjectField, nil),
	}
	return f
}

// Fill returns t with args in its holes and loc on its own nodes. It panics if an
// argument does not suit its hole.
func (f *Filler) Fill(t *Template, loc ast.Loc, hygienic bool, args []any) ast.Node {
	f.template = t
	f.loc = loc
	f.args = args
	f.number = 0
	if !hygienic {
		return f.mapper.Node(t.verbatim)
	}
	marked := t.hygienic()
	filled := f.mapper.Node(marked.root)
	for _, name := range marked.defines {
		f.defined[name] = true
	}
	return filled
}

// TryFill is a hygienic [Filler.Fill] for arguments that come from outside the program. It
// returns an error if one does not suit its hole.
func (f *Filler) TryFill(t *Template, loc ast.Loc, args []any) (_ ast.Node, err error) {
	f.tries = true
	defer func() {
		f.tries = false
		switch problem := recover().(type) {
		case nil:
		case refusal:
			err = errors.New(string(problem))
		default:
			panic(problem)
		}
	}()
	return f.Fill(t, loc, true, args), nil
}

// ForgetDefinitions ends the effect of the items so far: in later templates, the names
// that those define mean the library's again.
func (f *Filler) ForgetDefinitions() { clear(f.defined) }

func (f *Filler) meta() ast.Meta { return ast.Meta{Loc: f.loc} }

// whole returns the hook for a category that has nothing special but holes.
func whole[N ast.Node](f *Filler, convert func(any) N, children func(*ast.Mapper, N) N) func(*ast.Mapper, N) N {
	return func(m *ast.Mapper, n N) N {
		if h, ok := holeOf(n); ok {
			return addAttributes(m, convert(f.args[h.index]), n)
		}
		return children(m, n)
	}
}

// addAttributes gives n the attributes that the template put on the node it replaces.
func addAttributes[N ast.Node](m *ast.Mapper, n N, replaced ast.Node) N {
	if len(replaced.Attributes()) == 0 {
		return n
	}
	return ast.WithAttrs(n, slices.Concat(n.Attributes(), m.Attributes(replaced.Attributes())))
}

// spliced returns the hook for a list, in which a sequence hole may stand for
// several elements. Convert makes an element of a value that is not one already.
func spliced[N ast.Node](f *Filler, element func(*ast.Mapper, N) N, convert func(any) N) func(*ast.Mapper, []N) []N {
	add := func(out []N, v any) []N {
		n, ok := v.(N)
		if !ok && convert == nil {
			f.misfit(v, "a list of "+typeName[N]())
		} else if !ok {
			n = convert(v)
		}
		return append(out, n)
	}
	return func(m *ast.Mapper, list []N) []N {
		if len(list) == 0 {
			return nil
		}
		out := make([]N, 0, len(list))
		for _, n := range list {
			h, ok := holeOf(n)
			_, isType := any(n).(ast.Type) // the parentheses in ($1...) t belong to the arguments
			switch _, many := sequenceOf(n); {
			case many || ok && h.sequence && isType:
				for _, v := range f.elements(h) {
					out = add(out, v)
				}
			case ok && !h.sequence && len(n.Attributes()) == 0:
				out = add(out, f.args[h.index])
			default:
				out = append(out, element(m, n))
			}
		}
		return out
	}
}

func (f *Filler) expr(m *ast.Mapper, template ast.Expr) ast.Expr {
	return f.spellExpr(f.fillExpr(m, template))
}

func (f *Filler) fillExpr(m *ast.Mapper, template ast.Expr) ast.Expr {
	if e := f.reshapeExpr(m, template); e != nil {
		return addAttributes(m, e, template)
	}
	filled := m.DefaultExpr(template)
	switch e := filled.(type) {
	case *ast.Ident:
		if isConstructor(e.Path.Name) { // M.$1
			return &ast.Construct{Meta: e.Meta, Path: e.Path}
		}
	case *ast.Field:
		if record, path, ok := regroupField(e.Record, e.Path); ok {
			return &ast.Field{Meta: e.Meta, Record: record, Path: path}
		}
	case *ast.SetField:
		if record, path, ok := regroupField(e.Record, e.Path); ok {
			return &ast.SetField{Meta: e.Meta, Record: record, Path: path, Value: e.Value}
		}
	case *ast.Assert: // the compiler knows assert false by its form, and there the type selects the constructor
		return &ast.Assert{Meta: e.Meta, Cond: unspell(e.Cond).(ast.Expr)}
	case *ast.While: // likewise while true
		return &ast.While{Meta: e.Meta, Cond: unspell(e.Cond).(ast.Expr), Body: e.Body}
	case *ast.Apply:
		return f.finishApply(m, e, template.(*ast.Apply))
	case *ast.Construct:
		if f.isEmptyTuple(template.(*ast.Construct).Arg) {
			return &ast.Construct{Meta: e.Meta, Path: e.Path}
		}
	case *ast.Variant:
		if f.isEmptyTuple(template.(*ast.Variant).Arg) {
			return &ast.Variant{Meta: e.Meta, Tag: f.name(e.Tag).Text}
		}
		return &ast.Variant{Meta: e.Meta, Tag: f.name(e.Tag).Text, Arg: e.Arg}
	case *ast.Tuple:
		if len(e.Parts) < 2 {
			return addAttributes(m, ast.NewTuple(f.loc, ast.TupleValues(e)...), template)
		}
	case *ast.Function:
		if len(e.Params) == 0 && e.Body != nil {
			return addAttributes(m, e.Body, template)
		}
	case *ast.Let:
		if len(e.Bindings) == 0 {
			return addAttributes(m, e.Body, template)
		}
	}
	return filled
}

// reshapeExpr fills the expressions whose very form depends on a hole, and
// returns nil for the others.
func (f *Filler) reshapeExpr(m *ast.Mapper, template ast.Expr) ast.Expr {
	switch e := template.(type) {
	case *ast.Ident:
		if h, ok := holeOf(e); ok && h.sequence {
			return ast.NewTuple(f.loc, convertAll(f, h, f.toExpr)...)
		} else if ok {
			return f.toExpr(f.args[h.index])
		}
	case *ast.Field: // $1.x, where $1 may be a module
		if h, ok := holeOf(e.Record); ok {
			if module, ok := asPath(f.args[h.index]); ok && isConstructor(module.Name) {
				return f.toExpr(under(module, f.path(e.Path)))
			}
		}
	case *ast.Let: // the same, after it has moved out of an open
		if v, ok := e.Bindings[0].Pattern.(*ast.VarPattern); ok && v.Name.Text == recordVariable {
			field := underOpens(e.Body).(*ast.Field)
			return f.reshapeExpr(m, &ast.Field{Record: e.Bindings[0].Value, Path: field.Path})
		}
	case *ast.Construct: // [$1...; rest]
		if pair, ok := e.Arg.(*ast.Tuple); ok && isCons(e.Path) {
			if h, ok := sequenceOf(pair.Parts[0].Value); ok {
				cons := func(head, tail ast.Expr) ast.Expr {
					return &ast.Construct{Meta: f.meta(), Path: f.path(e.Path), Arg: ast.NewTuple(f.loc, head, tail)}
				}
				return foldRight(convertAll(f, h, f.toExpr), m.Expr(pair.Parts[1].Value), cons)
			}
		}
	case *ast.Sequence:
		_, first := sequenceOf(e.First)
		if _, rest := sequenceOf(e.Rest); first || rest {
			steps := m.Exprs([]ast.Expr{e.First, e.Rest})
			if len(steps) == 0 {
				return ast.NewTuple(f.loc)
			}
			return foldRight(steps[:len(steps)-1], steps[len(steps)-1], func(first, rest ast.Expr) ast.Expr {
				return &ast.Sequence{Meta: f.meta(), First: first, Rest: rest}
			})
		}
	}
	return nil
}

// regroupField mends r.$1.x, which was read as a field of r.$1, if $1 is a module.
func regroupField(record ast.Expr, field ast.Path) (ast.Expr, ast.Path, bool) {
	inner, ok := record.(*ast.Field)
	if !ok || !isConstructor(inner.Path.Name) {
		return nil, ast.Path{}, false
	}
	path := under(inner.Path, field)
	path.Loc = field.Loc
	return inner.Record, path, true
}

// finishApply tidies a call that has lost its arguments, or whose function turned
// out to be the name of a constructor.
func (f *Filler) finishApply(m *ast.Mapper, e, template *ast.Apply) ast.Expr {
	constructor, ok := e.Fn.(*ast.Construct)
	ok = ok && constructor.Arg == nil && len(e.Args) == 1
	switch {
	case len(e.Args) == 0 || ok && f.isEmptyTuple(template.Args[0].Value):
		return addAttributes(m, e.Fn, template)
	case ok:
		return &ast.Construct{Meta: e.Meta, Path: constructor.Path, Arg: e.Args[0].Value}
	}
	return e
}

// isEmptyTuple reports whether n, which may be nil, is a sequence hole with no
// elements. As the argument of a constructor, that is no argument.
func (f *Filler) isEmptyTuple(n ast.Node) bool {
	h, ok := holeOf(n)
	return ok && h.sequence && len(f.elements(h)) == 0
}

func (f *Filler) pattern(m *ast.Mapper, template ast.Pattern) ast.Pattern {
	return f.spellPattern(f.fillPattern(m, template))
}

func (f *Filler) fillPattern(m *ast.Mapper, template ast.Pattern) ast.Pattern {
	if h, ok := holeOf(template); ok && h.sequence {
		return addAttributes(m, f.tuplePattern(convertAll(f, h, f.toPattern)...), template)
	} else if ok {
		return addAttributes(m, f.toPattern(f.args[h.index]), template)
	}
	if list := sequenceOfAlternatives(template); list != nil {
		return addAttributes(m, f.orPattern(m.Patterns(list)), template)
	}
	if p, ok := template.(*ast.ConstructPattern); ok && isCons(p.Path) {
		if pair, ok := p.Arg.(*ast.TuplePattern); ok {
			if h, ok := sequenceOf(pair.Parts[0].Pattern); ok {
				cons := func(head, tail ast.Pattern) ast.Pattern {
					return &ast.ConstructPattern{Meta: f.meta(), Path: f.path(p.Path), Arg: f.tuplePattern(head, tail)}
				}
				return foldRight(convertAll(f, h, f.toPattern), m.Pattern(pair.Parts[1].Pattern), cons)
			}
		}
	}
	filled := m.DefaultPattern(template)
	switch p := filled.(type) {
	case *ast.ConstructPattern:
		if f.isEmptyTuple(template.(*ast.ConstructPattern).Arg) {
			return &ast.ConstructPattern{Meta: p.Meta, Path: p.Path}
		}
	case *ast.VariantPattern:
		if f.isEmptyTuple(template.(*ast.VariantPattern).Arg) {
			return &ast.VariantPattern{Meta: p.Meta, Tag: f.name(p.Tag).Text}
		}
		return &ast.VariantPattern{Meta: p.Meta, Tag: f.name(p.Tag).Text, Arg: p.Arg}
	case *ast.TuplePattern:
		if len(p.Parts) == 1 {
			return p.Parts[0].Pattern
		} else if len(p.Parts) == 0 {
			return f.tuplePattern()
		}
	}
	return filled
}

func (f *Filler) tuplePattern(parts ...ast.Pattern) ast.Pattern {
	switch len(parts) {
	case 0:
		return f.toPattern(f.name("()"))
	case 1:
		return parts[0]
	}
	tuple := &ast.TuplePattern{Meta: f.meta()}
	for _, p := range parts {
		tuple.Parts = append(tuple.Parts, &ast.PatternPart{Pattern: p})
	}
	return tuple
}

func (f *Filler) typ(m *ast.Mapper, template ast.Type) ast.Type {
	if h, ok := holeOf(template); ok && h.sequence {
		bare := &ast.NamedType{Path: template.(*ast.NamedType).Path}
		parts := m.TypeParts([]*ast.TypePart{{Type: bare}})
		return addAttributes(m, f.tupleType(parts), template)
	} else if ok {
		return addAttributes(m, f.toType(f.args[h.index]), template)
	}
	if t, ok := template.(*ast.ArrowType); ok {
		if h, ok := sequenceOf(t.Param); ok {
			return foldRight(convertAll(f, h, f.toType), m.Type(t.Result), func(param, result ast.Type) ast.Type {
				return &ast.ArrowType{Meta: f.meta(), Param: param, Result: result}
			})
		}
	}
	filled := m.DefaultType(template)
	switch t := filled.(type) {
	case *ast.VarType:
		return &ast.VarType{Meta: t.Meta, Name: f.name(t.Name).Text}
	case *ast.ArrowType:
		return &ast.ArrowType{Meta: t.Meta, Label: f.label(t.Label), Param: t.Param, Result: t.Result}
	case *ast.TupleType:
		if len(t.Parts) < 2 {
			return f.tupleType(t.Parts)
		}
	case *ast.PolyType:
		var vars []ast.Name
		for _, v := range template.(*ast.PolyType).Vars {
			vars = append(vars, f.nameList(v.Text)...)
		}
		if len(vars) == 0 {
			return t.Type
		}
		return &ast.PolyType{Meta: t.Meta, Vars: vars, Type: t.Type}
	}
	return filled
}

func (f *Filler) tupleType(parts []*ast.TypePart) ast.Type {
	switch len(parts) {
	case 0:
		return f.toType(f.path(ast.Path{Name: predefinedMark + "unit"}))
	case 1:
		return parts[0].Type
	}
	return &ast.TupleType{Meta: f.meta(), Parts: parts}
}

func isCons(p ast.Path) bool { return p.Is("::") || p.Is(predefinedMark+"::") }

func foldRight[N any](list []N, last N, combine func(N, N) N) N {
	for _, n := range slices.Backward(list) {
		last = combine(n, last)
	}
	return last
}
