package quote

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// This file turns the arguments of a template, and its marked names, into nodes.

func (f *Filler) misfit(value any, want string) {
	given := fmt.Sprintf("%T", value)
	if _, isList := value.([]any); isList {
		given = "a list"
	}
	f.refuse(fmt.Sprintf("a hole needs %s, but was given %s", want, given))
}

// A refusal is the panic that [Filler.TryFill] turns into an error.
type refusal string

func (f *Filler) refuse(reason string) {
	if f.tries {
		panic(refusal(reason))
	}
	panic(fmt.Sprintf("template %q: %s", f.template.text, reason))
}

func typeName[T any]() string { return reflect.TypeFor[T]().String() }

// elements returns the elements of the slice that fills a sequence hole.
func (f *Filler) elements(h hole) []any {
	list := reflect.ValueOf(f.args[h.index])
	if list.Kind() != reflect.Slice {
		f.misfit(f.args[h.index], "a slice")
	}
	elems := make([]any, list.Len())
	for i := range elems {
		elems[i] = list.Index(i).Interface()
	}
	return elems
}

func convertAll[N any](f *Filler, h hole, convert func(any) N) (out []N) {
	for _, v := range f.elements(h) {
		out = append(out, convert(v))
	}
	return out
}

// name returns the name for a word of the template, which may be marked or a hole.
func (f *Filler) name(text string) ast.Name {
	if stem, ok := strings.CutPrefix(text, localMark); ok {
		if f.number == 0 {
			f.number = f.names.Number()
		}
		text = FreshName(stem, f.number)
	} else if h, ok := holeNamed(text); ok && !h.sequence {
		return f.toName(f.args[h.index])
	}
	return ast.Name{Text: text, Loc: f.loc}
}

// nameList is like name, for a word that may be a sequence hole.
func (f *Filler) nameList(text string) []ast.Name {
	if h, ok := holeNamed(text); ok && h.sequence {
		return convertAll(f, h, f.toName)
	}
	return []ast.Name{f.name(text)}
}

func (f *Filler) label(l ast.Label) ast.Label {
	l.Name = f.name(l.Name).Text
	return l
}

// path fills a path of the template.
func (f *Filler) path(p ast.Path) ast.Path {
	p = f.pathParts(p)
	p.Loc = f.loc
	return p
}

func (f *Filler) pathParts(p ast.Path) ast.Path {
	if p.Prefix == nil {
		return f.root(p.Name)
	}
	filled := ast.Path{Name: f.name(p.Name).Text, Prefix: p.Prefix}
	if prefix := f.pathParts(*p.Prefix); prefix != *p.Prefix {
		filled.Prefix = &prefix
	}
	if p.Arg != nil {
		filled.Arg = new(f.pathParts(*p.Arg))
	}
	return filled
}

// root fills the first word of a path.
func (f *Filler) root(text string) ast.Path {
	if text == stdlibMark {
		return ast.Path{Name: f.names.Stdlib()}
	}
	if strings.HasPrefix(text, libraryMark) {
		return f.libraryPath(text)
	}
	if name, ok := strings.CutPrefix(text, predefinedMark); ok {
		if f.defined[text] || !f.names.Redefines(name) {
			return ast.Path{Name: name}
		}
		module, inModule := predefined(name)
		return ast.NewPath(ast.Loc{}, f.names.Stdlib(), module, inModule)
	}
	if h, ok := holeNamed(text); ok {
		if p, ok := asPath(f.args[h.index]); ok {
			p.Loc = ast.Loc{}
			return p
		}
	}
	return ast.Path{Name: f.name(text).Text}
}

// libraryPath fills a name that has the mark of the library.
func (f *Filler) libraryPath(marked string) ast.Path {
	name := marked[len(libraryMark)+1:]
	if f.defined[marked] {
		return ast.Path{Name: name}
	}
	module := ast.Path{Name: f.names.Stdlib()}
	if isOption(name) {
		module = module.Dot("Option")
	}
	return module.Dot(name)
}

// under returns the path module.p.
func under(module, p ast.Path) ast.Path {
	if p.Prefix != nil {
		module = under(module, *p.Prefix)
	}
	return module.Dot(p.Name)
}

func asPath(v any) (ast.Path, bool) {
	switch v := v.(type) {
	case ast.Path:
		return v, true
	case ast.Name:
		return ast.Path{Name: v.Text, Loc: v.Loc}, true
	}
	return ast.Path{}, false
}

// toPath returns the name or path that v is, at a ghost location: the user's own
// occurrence is the only real one.
func (f *Filler) toPath(v any, want string) ast.Path {
	p, ok := asPath(v)
	if !ok {
		f.misfit(v, want)
	}
	p.Loc = p.Loc.Ghost()
	if p.Loc.IsNone() {
		p.Loc = f.loc
	}
	return p
}

// toNamedPath is like toPath, where no literal can stand, so that a string is a name.
func (f *Filler) toNamedPath(v any, want string) ast.Path {
	if text, ok := v.(string); ok {
		v = ast.Name{Text: text}
	}
	return f.toPath(v, want)
}

func (f *Filler) toName(v any) ast.Name {
	p := f.toNamedPath(v, "a name")
	if p.Prefix != nil {
		f.misfit(v, "an unqualified name")
	}
	return ast.Name{Text: p.Name, Loc: p.Loc}
}

// toConstant returns the literal for a Go value, if it has one.
func (f *Filler) toConstant(v any) (ast.Constant, bool) {
	switch v := v.(type) {
	case ast.Constant:
		return v, true
	case string:
		return ast.NewString(f.loc, v).Value, true
	case int:
		return ast.NewInt(f.loc, v).Value, true
	case byte:
		return ast.Constant{Kind: ast.CharConstant, Text: string([]byte{v}), Loc: f.loc}, true
	case float64:
		text := strconv.FormatFloat(v, 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += "."
		}
		return ast.Constant{Kind: ast.FloatConstant, Text: text, Loc: f.loc}, !math.IsNaN(v) && !math.IsInf(v, 0)
	}
	return ast.Constant{}, false
}

// toConstructor is like toPath, and also takes a bool.
func (f *Filler) toConstructor(v any, want string) ast.Path {
	if b, ok := v.(bool); ok {
		return f.path(ast.Path{Name: predefinedMark + strconv.FormatBool(b)})
	}
	return f.toPath(v, want)
}

// splitUnspellable cuts up a path such as List.[], which OCaml has no syntax for.
func (f *Filler) splitUnspellable(p ast.Path) (module, bare ast.Path, ok bool) {
	if p.Prefix == nil || p.Name == "::" || token.IsUpper(p.Name) {
		return module, bare, false
	}
	module = *p.Prefix
	module.Loc = f.loc
	return module, ast.Path{Loc: p.Loc, Name: p.Name}, true
}

// spellExpr reaches a constructor that cannot be qualified by opening its module.
func (f *Filler) spellExpr(e ast.Expr) ast.Expr {
	if c, ok := e.(*ast.Construct); ok {
		if module, bare, ok := f.splitUnspellable(c.Path); ok {
			decl := &ast.OpenDecl{Meta: f.meta(), Override: true, Module: f.toModuleExpr(module)}
			return &ast.Open{Meta: c.Meta, Decl: decl, Body: &ast.Construct{Meta: f.meta(), Path: bare, Arg: c.Arg}}
		}
	}
	return e
}

// spellPattern is like spellExpr.
func (f *Filler) spellPattern(p ast.Pattern) ast.Pattern {
	if c, ok := p.(*ast.ConstructPattern); ok {
		if module, bare, ok := f.splitUnspellable(c.Path); ok {
			inner := &ast.ConstructPattern{Meta: f.meta(), Path: bare, Arg: c.Arg}
			return &ast.OpenPattern{Meta: c.Meta, Path: module, Pattern: inner}
		}
	}
	return p
}

func (f *Filler) toExpr(v any) ast.Expr {
	if e, ok := v.(ast.Expr); ok {
		return e
	}
	if c, ok := f.toConstant(v); ok {
		return &ast.Literal{Meta: f.meta(), Value: c}
	}
	p := f.toConstructor(v, "an expression")
	if isConstructor(p.Name) {
		return f.spellExpr(&ast.Construct{Meta: ast.Meta{Loc: p.Loc}, Path: p})
	}
	return &ast.Ident{Meta: ast.Meta{Loc: p.Loc}, Path: p}
}

func (f *Filler) toPattern(v any) ast.Pattern {
	if p, ok := v.(ast.Pattern); ok {
		return p
	}
	if c, ok := f.toConstant(v); ok {
		return &ast.LiteralPattern{Meta: f.meta(), Value: c}
	}
	switch p := f.toConstructor(v, "a pattern"); {
	case isConstructor(p.Name):
		return f.spellPattern(&ast.ConstructPattern{Meta: ast.Meta{Loc: p.Loc}, Path: p})
	case p.Is("_"):
		return &ast.AnyPattern{Meta: f.meta()}
	default:
		return &ast.VarPattern{Meta: ast.Meta{Loc: p.Loc}, Name: f.toName(p)}
	}
}

func (f *Filler) toType(v any) ast.Type {
	if t, ok := v.(ast.Type); ok {
		return t
	}
	return &ast.NamedType{Meta: f.meta(), Path: f.toNamedPath(v, "a type")}
}

func (f *Filler) toModuleExpr(v any) ast.ModuleExpr {
	if m, ok := v.(ast.ModuleExpr); ok {
		return m
	}
	return &ast.IdentModule{Meta: f.meta(), Path: f.toNamedPath(v, "a module")}
}

func (f *Filler) toModuleType(v any) ast.ModuleType {
	if m, ok := v.(ast.ModuleType); ok {
		return m
	}
	return &ast.IdentModuleType{Meta: f.meta(), Path: f.toNamedPath(v, "a module type")}
}

// These make an element of a list out of the expression, the pattern or the type that it holds.

func (f *Filler) toArg(v any) *ast.Arg { return &ast.Arg{Value: f.toExpr(v)} }

func (f *Filler) toPart(v any) *ast.Part { return &ast.Part{Value: f.toExpr(v)} }

func (f *Filler) toPatternPart(v any) *ast.PatternPart {
	return &ast.PatternPart{Pattern: f.toPattern(v)}
}

func (f *Filler) toTypePart(v any) *ast.TypePart { return &ast.TypePart{Type: f.toType(v)} }

func (f *Filler) toParam(v any) *ast.Param { return &ast.Param{Loc: f.loc, Pattern: f.toPattern(v)} }

// toConstructorDecl makes a constructor without arguments out of a name.
func (f *Filler) toConstructorDecl(v any) *ast.ConstructorDecl {
	return &ast.ConstructorDecl{Meta: f.meta(), Name: f.toName(f.toNamedPath(v, "a constructor's declaration"))}
}

func (f *Filler) toExtensionConstructor(v any) *ast.ExtensionConstructor {
	d, ok := v.(*ast.ConstructorDecl)
	if !ok {
		d = f.toConstructorDecl(v)
	}
	return &ast.ExtensionConstructor{
		Meta: d.Meta, Name: d.Name, Vars: d.Vars, Args: d.Args, Fields: d.Fields, Result: d.Result,
	}
}

// toRow makes a row that inherits a type, or a tag without arguments out of a name.
func (f *Filler) toRow(v any) ast.Row {
	if t, ok := v.(ast.Type); ok {
		return &ast.InheritRow{Meta: f.meta(), Type: t}
	}
	return &ast.TagRow{Meta: f.meta(), Tag: f.toName(f.toNamedPath(v, "a row")), Constant: true}
}

func (f *Filler) toItem(v any) ast.Item { return &ast.EvalItem{Meta: f.meta(), Value: f.toExpr(v)} }
