// Package quoted gives the text of an expression as Jane Street's rewriters show it, in the
// labels of messages for example. That is the style of the compiler's Pprintast, which has
// more parentheses than are needed: a + (b * c), (r.x).y, f (!n).
//
// The text is always one line. Forms that labels seldom have, such as let, are left to
// graft's own printer.
package quoted

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
)

// Expr returns the text of e.
func Expr(e ast.Expr) string {
	if text, ok := atom(e); ok {
		return text
	}
	if len(e.Attributes()) > 0 {
		return plain(e)
	}
	switch e := e.(type) {
	case *ast.Apply:
		return application(e)
	case *ast.Field:
		return simple(e.Record) + "." + e.Path.String()
	case *ast.Send:
		return simple(e.Object) + "#" + e.Method.Text
	case *ast.Construct:
		if pair, ok := e.Arg.(*ast.Tuple); ok && e.Path.Is("::") {
			return join(consCells(pair), " :: ", simple)
		}
		return e.Path.String() + " " + simple(e.Arg)
	case *ast.Variant:
		return "`" + e.Tag + " " + simple(e.Arg)
	case *ast.Lazy:
		return "lazy " + simple(e.Value)
	case *ast.If:
		if e.Else != nil {
			return "if " + Expr(e.Cond) + " then " + Expr(e.Then) + " else " + Expr(e.Else)
		}
	case *ast.Open:
		return "let open " + plain(e.Decl.Module) + " in " + Expr(e.Body)
	case *ast.Match:
		return "match " + Expr(e.Value) + " with " + join(e.Cases, " ", arm)
	case *ast.Try:
		return "try " + Expr(e.Body) + " with " + join(e.Cases, " ", arm)
	case *ast.Function:
		if e.Result == nil && !slices.ContainsFunc(e.Params, isFancy) {
			return function(e)
		}
	case *ast.ExtensionExpr:
		return extension(e)
	}
	return plain(e)
}

// isFancy reports whether a parameter is a type or has a default.
func isFancy(p *ast.Param) bool { return p.Pattern == nil || p.Default != nil }

// function gives each parameter a fun of its own.
func function(e *ast.Function) string {
	params := join(e.Params, "", func(p *ast.Param) string {
		one := &ast.Function{Params: []*ast.Param{p}, Body: ast.NewTuple(ast.Loc{})}
		return strings.TrimSuffix(plain(one), "()")
	})
	if e.Cases != nil {
		return params + "function " + join(e.Cases.Cases, " ", arm)
	}
	return params + Expr(e.Body)
}

func arm(c *ast.Case) string {
	guard := ""
	if c.Guard != nil {
		guard = " when " + Expr(c.Guard)
	}
	return "| " + plain(c.Pattern) + guard + " -> " + closed(c.Body)
}

// closed returns the text of e, in parentheses if it would take in a | or a ; that follows.
func closed(e ast.Expr) string {
	switch e.(type) {
	case *ast.Function, *ast.Match, *ast.Try, *ast.Sequence:
		return simple(e)
	}
	return Expr(e)
}

func extension(e *ast.ExtensionExpr) string {
	opening := "[%" + e.Ext.Name.Text + " "
	switch payload := e.Ext.Payload.(type) {
	case *ast.TypePayload:
		return opening + ": " + plain(payload.Type) + "]"
	case *ast.ItemsPayload:
		if len(payload.Items) == 0 {
			return opening + "]"
		}
		if inner := ast.PayloadExpr(payload); inner != nil {
			return opening + Expr(inner) + "]"
		}
	}
	return plain(e)
}

// escapeBytes writes the bytes that are not ASCII as OCaml's %S does.
func escapeBytes(text string) string {
	var b strings.Builder
	for _, char := range []byte(text) {
		if char < 0x80 {
			b.WriteByte(char)
		} else {
			b.WriteString(`\` + strconv.Itoa(int(char)))
		}
	}
	return b.String()
}

// plain is the text that graft's own printer gives.
func plain(n ast.Node) string {
	var b strings.Builder
	if err := printer.Fprint(&b, n, printer.Options{Width: printer.OneLine}); err != nil {
		return printer.String(n)
	}
	return b.String()
}

func join[T any](parts []T, separator string, show func(T) string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = show(part)
	}
	return strings.Join(texts, separator)
}

// consCells returns a, b and c for the argument of the first :: in a :: b :: c.
func consCells(pair *ast.Tuple) (cells []ast.Expr) {
	for {
		cells = append(cells, pair.Parts[0].Value)
		rest := pair.Parts[len(pair.Parts)-1].Value
		next, ok := rest.(*ast.Construct)
		if ok && next.Path.Is("::") {
			pair, ok = next.Arg.(*ast.Tuple)
			if ok {
				continue
			}
		}
		return append(cells, rest)
	}
}

// atom returns the text of e if that never needs more parentheses.
func atom(e ast.Expr) (string, bool) {
	if len(e.Attributes()) > 0 {
		return "", false
	}
	switch e := e.(type) {
	case *ast.Ident:
		if name := e.Path.Name; isInfix(name) && !strings.HasPrefix(name, "*") && !strings.HasSuffix(name, "*") {
			return strings.TrimSuffix(e.Path.String(), name) + "(" + name + ")", true
		}
		return plain(e), true
	case *ast.Literal:
		if kind := e.Value.Kind; (kind == ast.IntConstant || kind == ast.FloatConstant) && e.Value.Text[0] == '-' {
			return "(" + strings.Trim(plain(e), "()") + ")", true
		}
		if e.Value.Kind == ast.StringConstant && !e.Value.Quoted {
			return escapeBytes(plain(e)), true
		}
		return plain(e), true
	case *ast.Construct:
		if elems, ok := ast.ListElems(e); ok {
			return "[" + join(elems, "; ", closed) + "]", true
		}
		return e.Path.String(), e.Arg == nil
	case *ast.Variant:
		return "`" + e.Tag, e.Arg == nil
	case *ast.Tuple:
		return "(" + join(ast.TupleValues(e), ", ", simple) + ")", true
	case *ast.Array:
		return "[|" + join(e.Elems, ";", simple) + "|]", true
	case *ast.Constraint:
		return "(" + Expr(e.Value) + " : " + plain(e.Type) + ")", true
	case *ast.Coerce, *ast.Pack:
		return plain(e), true
	case *ast.Record:
		base := ""
		if e.Base != nil {
			base = simple(e.Base) + " with "
		}
		return "{ " + base + join(e.Fields, "; ", field) + " }", true
	}
	return "", false
}

func field(f *ast.FieldValue) string {
	if name, ok := f.Value.(*ast.Ident); ok && name.Path.String() == f.Path.String() {
		return f.Path.String()
	}
	return f.Path.String() + " = " + simple(f.Value)
}

// simple returns the text of e, in parentheses unless it is an atom.
func simple(e ast.Expr) string {
	if text, ok := atom(e); ok {
		return text
	}
	return "(" + Expr(e) + ")"
}

// operand is like simple, but a field or a method needs no parentheses either.
func operand(e ast.Expr) string {
	switch e.(type) {
	case *ast.Field, *ast.Send:
		return Expr(e)
	}
	return simple(e)
}

func isInfix(name string) bool {
	words := []string{"asr", "land", "lor", "lsl", "lsr", "lxor", "mod", "or", ":=", "!="}
	return slices.Contains(words, name) || name != "" && strings.Contains("=<>@^|&+-*/$%#", name[:1])
}

func application(e *ast.Apply) string {
	fn, isName := e.Fn.(*ast.Ident)
	if isName && !slices.ContainsFunc(e.Args, func(a *ast.Arg) bool { return a.Label.Kind != ast.NoLabel }) {
		name, first, last := fn.Path.String(), e.Args[0].Value, e.Args[len(e.Args)-1].Value
		switch arity := len(e.Args); {
		case arity == 1 && name == "!":
			return "!" + simple(first)
		case arity == 1 && slices.Contains([]string{"~-", "~-.", "~+", "~+."}, name):
			return name[1:] + " " + simple(first)
		case arity == 1 && strings.Contains("!?~", name[:1]):
			return name + " " + simple(first)
		case arity == 2 && name == "Array.get":
			return simple(first) + ".(" + Expr(last) + ")"
		case arity == 2 && name == "Bigarray.Array1.get":
			return simple(first) + ".{" + simple(last) + "}"
		case arity == 2 && name[0] == '.' && !strings.HasSuffix(name, "<-"): // as in .%()
			return simple(first) + name[:len(name)-1] + Expr(last) + name[len(name)-1:]
		case arity == 2 && name == "String.get":
			return simple(first) + ".[" + Expr(last) + "]"
		case arity == 2 && isInfix(name):
			return operand(first) + " " + name + " " + operand(last)
		}
	}
	return operand(e.Fn) + " " + join(e.Args, " ", argument)
}

func argument(a *ast.Arg) string {
	label := "~" + a.Label.Name
	switch a.Label.Kind {
	case ast.NoLabel:
		return operand(a.Value)
	case ast.Optional:
		label = "?" + a.Label.Name
	}
	if name, ok := a.Value.(*ast.Ident); ok && name.Path.Is(a.Label.Name) {
		return label
	}
	return label + ":" + simple(a.Value)
}
