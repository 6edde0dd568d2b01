package sexpconv

// This file derives sexp_grammar, which describes what of_sexp accepts. A grammar is data.
// The types of a group that recur become a list of named definitions, inside which they
// and their parameters are referred to by name.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/conv"
)

func grammarType(g *derive.Generator, t, _ ast.Type) ast.Type {
	return g.Type("$1 Sexplib0.Sexp_grammar.t", derive.ReplaceVariables(t, func(v *ast.VarType) ast.Type { return v }))
}

// A describer writes grammars.
type describer struct {
	conv.Converter
	docTags      bool // doc comments become tags
	inDefinition bool // the grammar is for the list of recursive definitions
}

func newDescriber(g *derive.Generator, docTags bool) *describer {
	g.Function = &derive.Function{
		Name:      derive.Around("", "_sexp_grammar"),
		Signature: grammarType,
		GADTs:     true,
		Functors:  true,
	}
	return &describer{Converter: conv.Converter{Generator: g, Format: format}, docTags: docTags}
}

// inlineGrammar expands [%sexp_grammar: t], where a doc comment can only be meant as a tag.
func inlineGrammar(c *mapper.Context, t ast.Type) ast.Expr {
	d := newDescriber(derive.NewInline(c, "sexp_grammar"), true)
	return d.Quiet(d.Expr("($1 : $2)", d.typed(d.grammar(d.Read(t))), grammarType(d.Generator, t, t)))
}

func deriveGrammar(g *derive.Generator) {
	d := newDescriber(g, docTagsOption.Get(g.Request))
	if g.InSignature {
		for _, decl := range g.Request.Decls {
			g.Emit(false, d.define(decl, func([]ast.Expr) ast.Expr { return nil }))
		}
		return
	}
	recursive, layers := splitRecursive(g.Request)
	if len(recursive) > 0 {
		d.defineRecursive(recursive)
	}
	for _, layer := range layers {
		var values []derive.Value
		for _, decl := range layer {
			values = append(values, d.define(decl, func([]ast.Expr) ast.Expr {
				return d.delayed(decl, d.grammar(d.ReadDecl(decl)))
			}))
		}
		g.Emit(false, values...)
	}
}

// splitRecursive returns the types that are in a cycle or that one uses, and then the others,
// in layers that each use only those before.
func splitRecursive(request *mapper.Derivation) (recursive []*ast.TypeDecl, layers [][]*ast.TypeDecl) {
	if request.NonRec {
		return nil, [][]*ast.TypeDecl{request.Decls}
	}
	rest := request.Decls
	for {
		used := map[string]bool{}
		for _, decl := range rest {
			addUsedTypes(used, decl)
		}
		var kept, unused []*ast.TypeDecl
		for _, decl := range rest {
			if used[decl.Name.Text] {
				kept = append(kept, decl)
			} else {
				unused = append(unused, decl)
			}
		}
		if len(unused) == 0 {
			return kept, layers
		}
		rest, layers = kept, slices.Insert(layers, 0, unused)
	}
}

// addUsedTypes notes the plain names of the types whose grammars that of n may have in it.
func addUsedTypes(used map[string]bool, n ast.Node) {
	var result ast.Node
	ast.Inspect(n, func(n ast.Node) bool {
		if n == result {
			return false
		}
		switch n := n.(type) {
		case *ast.ArrowType, *ast.Attribute:
			return false
		case *ast.ConstructorDecl:
			result = n.Result
		case *ast.NamedType:
			if n.Path.Prefix == nil {
				used[n.Path.Name] = true
			}
		}
		return true
	})
}

// define returns the value for decl. Body gets the grammars of its parameters.
func (d *describer) define(decl *ast.TypeDecl, body func(params []ast.Expr) ast.Expr) derive.Value {
	patterns, params := d.BindParams(decl)
	for i, param := range params {
		params[i] = d.untyped(param)
	}
	v := derive.Value{Name: d.Function.Name(decl.Name.Text), Decl: decl, Type: d.TypeOf(decl, grammarType)}
	if !d.InSignature {
		v.Body = d.Fun(patterns, d.typed(body(params)))
	}
	return v
}

func (d *describer) defineRecursive(decls []*ast.TypeDecl) {
	shared := d.Fresh("grammars")
	var references, values []derive.Value
	var definitions []ast.Expr
	for _, decl := range decls {
		name := decl.Name.Text
		references = append(references, d.define(decl, func(params []ast.Expr) ast.Expr {
			return d.Expr("Sexplib0.Sexp_grammar.Recursive ($1, [$2...])", name, params)
		}))
		values = append(values, d.define(decl, func(params []ast.Expr) ast.Expr {
			applied := d.Expr("Sexplib0.Sexp_grammar.Tycon ($1, [$2...], Lazy.force $3)", name, params, shared)
			return d.delayed(decl, applied)
		}))
		var variables []string
		for _, v := range d.Instance(decl, "").Args {
			variables = append(variables, derive.VariableName(v))
		}
		d.inDefinition = true
		definitions = append(definitions, d.Expr("{ Sexplib0.Sexp_grammar.tycon = $1; tyvars = [$2...]; grammar = $3 }",
			name, variables, d.grammar(d.ReadDecl(decl))))
		d.inDefinition = false
	}
	items, _ := d.Collect(func() { d.Emit(false, references...) })
	list := &ast.Let{Meta: d.Meta(), Bindings: items[0].(*ast.ValueItem).Bindings, Body: d.Expr("[$1...]", definitions)}
	d.EmitItems(d.Items("open struct let $1 = lazy $2 end", shared, list)...)
	d.Emit(false, values...)
}

// delayed keeps the grammar of decl from being built at start-up, unless that is free.
func (d *describer) delayed(decl *ast.TypeDecl, grammar ast.Expr) ast.Expr {
	if len(decl.Params) > 0 || isConstant(grammar) || isAccess(grammar) {
		return grammar
	}
	return d.Expr("Sexplib0.Sexp_grammar.Lazy (lazy $1)", grammar)
}

// isConstant reports whether e is data that the compiler lays out.
func isConstant(e ast.Expr) bool {
	constant := true
	ast.Inspect(e, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.Literal, *ast.Tuple, *ast.Construct, *ast.Variant, *ast.Record, *ast.Constraint:
		case ast.Expr:
			constant = false
		}
		return constant
	})
	return constant
}

// isAccess reports whether e is a variable, or a field of one.
func isAccess(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Field:
		return isAccess(e.Record)
	case *ast.Constraint:
		return isAccess(e.Value)
	}
	_, isVariable := e.(*ast.Ident)
	return isVariable
}

func (d *describer) typed(grammar ast.Expr) ast.Expr {
	if f, ok := grammar.(*ast.Field); ok {
		return f.Record // so the compiler checks that the grammar is for the right type
	}
	return d.Expr("{ Sexplib0.Sexp_grammar.untyped = $1 }", grammar)
}

func (d *describer) untyped(grammar ast.Expr) ast.Expr {
	label := ast.NewPath(d.Loc.Ghost(), "Sexplib0", "Sexp_grammar", "untyped")
	return &ast.Field{Meta: d.Meta(), Record: grammar, Path: label}
}

// grammar returns the untyped grammar of s.
func (d *describer) grammar(s *derive.Shape) ast.Expr {
	t, isType := conv.TypeNode(s).(ast.Type)
	if !isType {
		return d.structure(s)
	}
	custom, isCustom := customAttr.Get(d.Context, t)
	name, isAny := anyAttr.Get(d.Context, t)
	var grammar ast.Expr
	switch {
	case isCustom && isAny:
		grammar = d.Fail(t, "a type with both [@sexp_grammar.custom] and [@sexp_grammar.any]", "Remove one of them.")
	case isCustom:
		grammar = d.untyped(d.Expr("($1 : $2)", custom, grammarType(d.Generator, d.Erase(t), nil)))
	case isAny:
		grammar = d.anything(name)
	case opaqueAttr.Has(d.Context, t):
		grammar = d.untyped(d.Constant("Sexplib0.Sexp_conv.opaque_sexp_grammar"))
	default:
		grammar = d.structure(s)
	}
	return d.tagGrammar(t, grammar)
}

func (d *describer) anything(name string) ast.Expr {
	return d.Expr("Sexplib0.Sexp_grammar.Any $1", name)
}

// structure returns the grammar of s, whatever attributes s itself has.
func (d *describer) structure(s *derive.Shape) ast.Expr {
	decl, isDecl := s.Node.(*ast.TypeDecl)
	switch {
	case s.Kind == derive.Wildcard:
		return d.anything("_")
	case s.Kind == derive.Variable && d.inDefinition:
		return d.Expr("Sexplib0.Sexp_grammar.Tyvar $1", s.Name)
	case s.Kind == derive.Arrow:
		return d.untyped(d.Constant("Sexplib0.Sexp_conv.fun_sexp_grammar"))
	case s.Kind == derive.Private:
		return d.grammar(s.Args[0])
	case conv.IsAbstract(s):
		return d.anything(strings.Join(append(d.OuterModulePath(), decl.Name.Text), "."))
	case s.Kind == derive.Named:
		args := make([]ast.Expr, len(s.Args))
		for i, arg := range s.Args {
			args[i] = d.typed(d.grammar(arg))
		}
		return d.untyped(d.App(d.ValueFor(*s.Path, d.Function.Name), args...))
	case conv.IsLabelledTuple(s):
		return d.labelledTuple(s.Alternatives[0])
	case !conv.IsConvertible(s):
		return d.untyped(d.Call(s, nil))
	case isDecl && decl.Kind == ast.RecordKind:
		return d.list(d.fields(s.Alternatives[0]))
	case isDecl:
		return d.variant(s, "Case_sensitive_except_first_character")
	case s.Alternatives[0].Form == derive.Tuple:
		return d.list(d.sequence(s.Alternatives[0].Parts...))
	}
	return d.variant(s, "Case_sensitive")
}

func (d *describer) list(items ast.Expr) ast.Expr {
	return d.Expr("Sexplib0.Sexp_grammar.List $1", items)
}

func (d *describer) many(element *derive.Shape) ast.Expr {
	return d.Expr("Sexplib0.Sexp_grammar.Many $1", d.grammar(element))
}

func (d *describer) sequence(parts ...*derive.Shape) ast.Expr {
	e := d.Constant("Sexplib0.Sexp_grammar.Empty")
	for _, part := range slices.Backward(parts) {
		e = d.Expr("Sexplib0.Sexp_grammar.Cons ($1, $2)", d.grammar(part), e)
	}
	return e
}

func (d *describer) fields(a *derive.Alternative) ast.Expr {
	fields := make([]ast.Expr, len(a.Parts))
	for i, s := range a.Parts {
		var args ast.Expr
		kind := d.FieldToRead(s).Kind
		switch kind {
		case conv.BoolField:
			args = d.sequence()
		case conv.OptionField:
			args = d.sequence(s.Args[0])
		case conv.ListField, conv.ArrayField:
			args = d.Expr("Sexplib0.Sexp_grammar.Cons ($1, $2)", d.list(d.many(s.Args[0])), d.sequence())
		default:
			args = d.sequence(s)
		}
		fields[i] = d.tagItem(s.Field,
			d.Expr("{ Sexplib0.Sexp_grammar.name = $1; required = $2; args = $3 }", s.Label, kind == conv.Required, args))
	}
	return d.Expr("Sexplib0.Sexp_grammar.Fields { allow_extra_fields = $1; fields = [$2...] }",
		extraFieldsAttr.Has(d.Context, a.Node), fields)
}

// variant returns the union of the types that s inherits and of its own constructors.
func (d *describer) variant(s *derive.Shape, caseSensitivity string) ast.Expr {
	var union, clauses []ast.Expr
	for _, a := range s.Alternatives {
		if a.Form == derive.Inherit {
			union = append(union, d.grammar(a.Parts[0]))
			continue
		}
		clause := d.Expr("{ Sexplib0.Sexp_grammar.name = $1; clause_kind = $2 }", a.Name, d.clauseKind(a))
		clauses = append(clauses, d.tagItem(a.Node, clause))
	}
	if len(clauses) > 0 {
		union = append(union, d.Expr("Sexplib0.Sexp_grammar.Variant { case_sensitivity = $1; clauses = [$2...] }",
			ast.NewConstruct(d.Loc.Ghost(), caseSensitivity, nil), clauses))
	}
	if len(union) == 1 {
		return union[0]
	}
	return d.Expr("Sexplib0.Sexp_grammar.Union [$1...]", union)
}

func (d *describer) clauseKind(a *derive.Alternative) ast.Expr {
	var args ast.Expr
	switch element := splicedElement(&d.Converter, a); {
	case element != nil:
		args = d.many(element)
	case len(a.Parts) == 0:
		return d.Constant("Sexplib0.Sexp_grammar.Atom_clause")
	case a.Form == derive.InlineRecord:
		args = d.fields(a)
	default:
		args = d.sequence(a.Parts...)
	}
	return d.Expr("Sexplib0.Sexp_grammar.List_clause { args = $1 }", args)
}
