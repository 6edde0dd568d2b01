// Package quoted gives the text of code as Jane Street's rewriters show it, in the labels of
// messages for example. That is the style of ppxlib's Pprintast, with its line breaks and with
// more parentheses than are needed: a + (b * c), (r.x).y, f (!n).
//
// Objects, definitions other than of values, and syntax that ppxlib lacks are left to graft's
// own printer.
package quoted

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
)

// Expr returns the text of e.
func Expr(e ast.Expr) string { return render(anywhere.expr(e)) }

// Type returns the text of t.
func Type(t ast.Type) string { return render(typeExpr(t)) }

// plain is the text that graft's own printer gives.
func plain(n ast.Node) text {
	var b strings.Builder
	if err := printer.Fprint(&b, n, printer.Options{Width: printer.OneLine}); err != nil {
		return text(printer.String(n))
	}
	return text(b.String())
}

func join[T any](parts []T, show func(T) doc, separator ...doc) doc {
	var all cat
	for i, part := range parts {
		if i > 0 {
			all = append(all, separator...)
		}
		all = append(all, show(part))
	}
	return all
}

// words returns its parts with a space between each two.
func words(parts ...doc) doc { return join(parts, func(d doc) doc { return d }, space) }

func parens(parts ...doc) doc { return cat{text("("), cat(parts), text(")")} }

func word(n ast.Name) doc { return text(n.Text) }

func hasAttributes(n ast.Node) bool { return len(n.Attributes()) > 0 }

const operatorStarts = "=<>@^|&+-*/$%#"

func startsWithAny(name, chars string) bool { return name != "" && strings.Contains(chars, name[:1]) }

func isInfix(name string) bool {
	special := []string{"asr", "land", "lor", "lsl", "lsr", "lxor", "mod", "or", ":=", "!=", "::"}
	return slices.Contains(special, name) || startsWithAny(name, operatorStarts)
}

func isPrefix(name string) bool { return startsWithAny(name, "!?~") && !isInfix(name) }

// identifier puts an operator in parentheses.
func identifier(name string) doc {
	isBinder := (strings.HasPrefix(name, "let") || strings.HasPrefix(name, "and")) &&
		startsWithAny(name[3:], operatorStarts)
	switch {
	case !isBinder && !isInfix(name) && !startsWithAny(name, "!?~."):
		return text(name)
	case strings.HasPrefix(name, "*") || strings.HasSuffix(name, "*"):
		return parens(space, text(name), space)
	}
	return parens(text(name))
}

func path(p ast.Path) doc {
	switch {
	case p.Prefix == nil:
		return identifier(p.Name)
	case p.Arg != nil:
		return text(p.String())
	}
	return cat{text(p.Prefix.String() + "."), identifier(p.Name)}
}

func constant(c ast.Constant) doc {
	switch {
	case c.Kind == ast.StringConstant && c.Quoted:
		return text("{" + c.Delim + "|" + c.Text + "|" + c.Delim + "}")
	case c.Kind == ast.StringConstant:
		return escape(c.Text, '"')
	case c.Kind == ast.CharConstant:
		return escape(c.Text, '\'')
	}
	number := c.Text
	if c.Suffix != 0 {
		number += string(c.Suffix)
	}
	if strings.HasPrefix(number, "-") {
		return parens(text(number))
	}
	return text(number)
}

// escape quotes s as OCaml's %S and %C do.
func escape(s string, quote byte) doc {
	out := []byte{quote}
	for _, char := range []byte(s) {
		switch control := strings.IndexByte("\n\t\r\b", char); {
		case char == quote || char == '\\':
			out = append(out, '\\', char)
		case control >= 0:
			out = append(out, '\\', "ntrb"[control])
		case char < ' ' || char > '~':
			out = append(out, `\`+strconv.Itoa(1000 + int(char))[1:]...)
		default:
			out = append(out, char)
		}
	}
	return text(append(out, quote))
}

// attributes shows those of n, each after marker.
func (c context) attributes(marker string, n ast.Node) doc {
	return join(n.Attributes(), func(a *ast.Attribute) doc { return c.bracket(marker, a.Name, a.Payload) })
}

func (c context) extension(e *ast.Extension) doc { return c.bracket("%", e.Name, e.Payload) }

func (c context) bracket(marker string, name ast.Name, payload ast.Payload) doc {
	return block(2, text("["+marker+name.Text), space, c.payload(payload), text("]"))
}

func (c context) payload(payload ast.Payload) doc {
	switch p := payload.(type) {
	case *ast.TypePayload:
		return words(text(":"), typeExpr(p.Type))
	case *ast.SigPayload:
		return words(text(":"), join(p.SigItems, func(item ast.SigItem) doc { return plain(item) }, newline{}))
	case *ast.PatternPayload:
		if p.Guard != nil {
			return cat{text("?"), space, pattern(p.Pattern), text(" when "), c.expr(p.Guard)}
		}
		return words(text("?"), pattern(p.Pattern))
	case *ast.ItemsPayload:
		if len(p.Items) == 1 {
			if eval, ok := p.Items[0].(*ast.EvalItem); ok {
				return cat{block(2, c.expr(eval.Value)), c.attributes("@@", eval)}
			}
		}
		return join(p.Items, c.item, newline{})
	}
	return cat{}
}

func (c context) item(item ast.Item) doc {
	if values, ok := item.(*ast.ValueItem); ok {
		return block(2, c.bindings(values.Rec, values.Bindings))
	}
	return plain(item)
}

func (c context) module(m ast.ModuleExpr) doc {
	if hasAttributes(m) {
		return plain(m)
	}
	switch m := m.(type) {
	case *ast.StructModule:
		return group(2, text("struct"), space, block(0, join(m.Items, c.item, newline{})), dedent, text("end"))
	case *ast.ApplyModule:
		if m.Arg != nil {
			return cat{parens(c.module(m.Functor)), parens(c.module(m.Arg))}
		}
	case *ast.UnpackModule:
		return parens(text("val"), space, c.expr(m.Value))
	}
	return plain(m)
}
