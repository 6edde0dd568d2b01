// Package stringconv derives conversions between variants and strings, as ppx_string_conv does.
package stringconv

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Pass serves [@@deriving string], [@@deriving to_string] and [@@deriving of_string].
var Pass = &mapper.Pass{
	Name: "string_conv",
	Doc:  "[@@deriving string] gives a variant to_string and of_string, as in ppx_string_conv",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		all := []mapper.Rule{
			deriver("string", toString, ofString), deriver("to_string", toString), deriver("of_string", ofString),
		}
		return func(*mapper.Context) []mapper.Rule { return all }
	},
}

var (
	rename   = &mapper.Attribute[string]{Name: "stringable.rename", Shape: mapper.String}
	nested   = &mapper.Attribute[string]{Name: "stringable.nested", Shape: mapper.String}
	fallback = &mapper.Attribute[struct{}]{Name: "stringable.fallback", Shape: mapper.Empty}
)

// A direction is one of the two functions. It is that function's name for the type t.
type direction string

const (
	toString direction = "to_string"
	ofString direction = "of_string"
)

func (dir direction) name(typeName string) string {
	switch {
	case typeName == "t":
		return string(dir)
	case dir == toString:
		return "string_of_" + typeName
	}
	return typeName + "_of_string"
}

// A writer writes the functions for one request.
type writer struct {
	*derive.Generator
	ignoresCase bool
	style       *style // nil leaves names as they are
}

func deriver(name string, directions ...direction) *mapper.Deriver {
	ignoresCase := mapper.NewOption("case_insensitive", mapper.Bool, false)
	capitalize := mapper.NewOption("capitalize", styleShape(), nil)
	d := derive.New(name, func(g *derive.Generator) {
		w := writer{Generator: g, ignoresCase: ignoresCase.Get(g.Request), style: capitalize.Get(g.Request)}
		for _, decl := range g.Request.Decls {
			w.define(decl, directions)
		}
	})
	d.Options = []mapper.AnyOption{ignoresCase, capitalize}
	d.Attributes = []mapper.Rule{rename, nested, fallback}
	return d
}

func (w writer) define(d *ast.TypeDecl, directions []direction) {
	if len(d.Params) > 0 {
		w.Fail(d, "the type "+d.Name.Text+", which has parameters", "Write its functions by hand.")
		return
	}
	w.Decl = d
	body := func(direction) ast.Expr { return nil }
	if !w.InSignature {
		body = w.bodies(w.ReadDecl(d))
	}
	if body == nil {
		return
	}
	for _, dir := range directions {
		t := w.Type("$1 -> string", w.Instance(d, ""))
		if dir == ofString {
			t = w.Type("string -> $1", w.Instance(d, ""))
		}
		w.Emit(false, derive.Value{Name: dir.name(d.Name.Text), Decl: d, Type: t, Body: body(dir)})
	}
}

// bodies returns what writes each function for s. If there can be none, it reports why and returns nil.
func (w writer) bodies(s *derive.Shape) func(direction) ast.Expr {
	if isPlainName(s) {
		return func(dir direction) ast.Expr { return w.function(dir, s) }
	}
	if w.Decl.Kind != ast.VariantKind {
		w.Fail(w.Decl, "the type "+w.Decl.Name.Text, "It must be a variant, or the name of a type with no parameters.")
		return nil
	}
	forms, ok := w.readForms(s)
	if !ok {
		return nil
	}
	return func(dir direction) ast.Expr {
		switch {
		case dir == toString:
			return w.printer(s, forms)
		case s.IsPrivate():
			return w.Fail(w.Decl, "the private type "+w.Decl.Name.Text, "Derive only to_string for it.")
		}
		return w.parser(forms)
	}
}

func isPlainName(s *derive.Shape) bool { return s.Kind == derive.Named && len(s.Args) == 0 }

// function returns the function of the named type s.
func (w writer) function(dir direction, s *derive.Shape) ast.Expr {
	if s.Path.Is("string") {
		return w.Expr("fun text -> text")
	}
	return w.ValueFor(*s.Path, dir.name)
}

// A form is how a constructor is written: its text, and then its argument if it has one.
type form struct {
	*derive.Alternative
	text       string
	isFallback bool // it takes any string that no other does
}

func (w writer) readForms(s *derive.Shape) (forms []form, ok bool) {
	ok = true
	for _, a := range s.Alternatives {
		f, problem := w.readForm(a)
		if f.isFallback && slices.ContainsFunc(forms, func(other form) bool { return other.isFallback }) {
			problem = "Only one constructor may have [@fallback]."
		}
		if problem != "" {
			w.Fail(a.Node, "the constructor "+a.Name, problem)
			ok = false
		}
		forms = append(forms, f)
	}
	return forms, ok
}

func (w writer) readForm(a *derive.Alternative) (f form, problem string) {
	name, isRenamed := rename.Get(w.Context, a.Node)
	prefix, isNested := nested.Get(w.Context, a.Node)
	f = form{Alternative: a, text: prefix, isFallback: fallback.Has(w.Context, a.Node)}
	switch {
	case isRenamed && isNested || f.isFallback && (isRenamed || isNested):
		problem = "Keep only one of [@rename], [@nested] and [@fallback]."
	case a.Node.(*ast.ConstructorDecl).Result != nil:
		problem = "It must not state its result type."
	case isNested || f.isFallback:
		if a.Form != derive.Constructor || len(a.Parts) != 1 || !isPlainName(a.Parts[0]) {
			problem = "It must have one argument, of a named type with no parameters."
		}
	case len(a.Parts) > 0:
		problem = `To have an argument, it needs [@nested "PREFIX"] or [@fallback].`
	case isRenamed:
		f.text = name
	case w.style != nil:
		f.text = w.style.apply(a.Name)
	default:
		f.text = a.Name
	}
	return f, problem
}

func (w writer) printer(s *derive.Shape, forms []form) ast.Expr {
	pattern, value := w.Variable("x")
	rank := -1
	return w.Fun([]ast.Pattern{pattern}, w.Cases(s, value, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		rank++
		text := forms[rank].text
		if len(parts) == 0 {
			return w.Expr("$1", text)
		}
		rest := w.App(w.function(toString, a.Parts[0]), parts[0])
		if text == "" {
			return rest
		}
		return w.Expr("$1 ^ $2", text, rest)
	}))
}

// parser returns of_string. It tries the constants, then the nested forms in order, then the fallback.
func (w writer) parser(forms []form) ast.Expr {
	pattern, text := w.Variable("text")
	var otherwise ast.Expr
	if i := slices.IndexFunc(forms, func(f form) bool { return f.isFallback }); i >= 0 {
		otherwise = w.parseArgument(forms[i], text)
	} else {
		invalid := w.Helper("invalid_string",
			`fun message text -> Base.raise_s Base.Sexp.(List [ Atom message; List [ Atom "value"; Atom text ] ])`)
		path := strings.Join(w.OuterModulePath(), ".")
		otherwise = w.Expr("$1 $2 $3", invalid, path+"."+ofString.name(w.Decl.Name.Text)+": invalid string", text)
	}
	for _, f := range slices.Backward(forms) {
		if len(f.Parts) > 0 && !f.isFallback {
			otherwise = w.parseNested(f, text, otherwise)
		}
	}
	var cases []*ast.Case
	for _, f := range forms {
		if len(f.Parts) > 0 {
			continue
		}
		if w.ignoresCase {
			f.text = lowerASCII(f.text)
		}
		cases = append(cases, w.Case("$1 -> $2", f.text, w.Construct(f.Alternative, nil)))
	}
	if w.ignoresCase {
		text = w.Expr("String.lowercase_ascii $1", text)
	}
	return w.Fun([]ast.Pattern{pattern}, w.Match(text, append(cases, w.Case("_ -> $1", otherwise))))
}

func (w writer) parseArgument(f form, text ast.Expr) ast.Expr {
	return w.Construct(f.Alternative, []ast.Expr{w.App(w.function(ofString, f.Parts[0]), text)})
}

// parseNested commits to f if text has its prefix. With no prefix, it goes on if the argument's parser raises.
func (w writer) parseNested(f form, text, otherwise ast.Expr) ast.Expr {
	if f.text == "" {
		return w.Expr("try $1 with _ -> $2", w.parseArgument(f, text), otherwise)
	}
	hasPrefix := w.Expr("Base.String.is_prefix")
	if w.ignoresCase {
		hasPrefix = w.Expr("Base.String.Caseless.is_prefix")
	}
	rest := w.Expr("Base.String.drop_prefix $1 $2", text, len(f.text))
	return w.Expr("if $1 $2 ~prefix:$3 then $4 else $5", hasPrefix, text, f.text, w.parseArgument(f, rest), otherwise)
}
