package typecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/warning"
)

// builtinName returns an attribute's name without the optional "ocaml.".
func builtinName(a *ast.Attribute) string { return strings.TrimPrefix(a.Name.Text, "ocaml.") }

func findAttribute(attrs []*ast.Attribute, name string) *ast.Attribute {
	for _, a := range attrs {
		if builtinName(a) == name {
			return a
		}
	}
	return nil
}

// word returns the payload of [@name word], or "".
func word(a *ast.Attribute) string {
	switch e := ast.PayloadExpr(a.Payload).(type) {
	case *ast.Ident:
		return e.Path.Name
	case *ast.Construct:
		return e.Path.Name
	}
	return ""
}

func (c *checker) warn(n warning.Number, loc ast.Loc, format string, args ...any) {
	c.warnWith(&c.warnings, n, loc, format, args...)
}

func (c *checker) warnWith(s *warning.Settings, n warning.Number, loc ast.Loc, format string, args ...any) {
	if on, fatal := s.Active(n); on && !c.outlining {
		c.Warn(warning.Warning{Loc: loc, Number: n, Message: fmt.Sprintf(format, args...), IsError: fatal})
	}
}

func (c *checker) warns(n warning.Number) bool {
	on, _ := c.warnings.Active(n)
	return on
}

// obey applies the attributes that concern warnings, and returns the settings to
// go back to where their scope ends.
func (c *checker) obey(attrs ...*ast.Attribute) (before warning.Settings) {
	before = c.warnings
	for _, a := range attrs {
		var apply func(string) error
		switch builtinName(a) {
		case "warning":
			apply = c.warnings.Enable
		case "warnerror":
			apply = c.warnings.MakeFatal
		case "alert":
			apply = c.warnings.SetAlerts
		case "ppwarning":
			apply = func(text string) error {
				c.warn(warning.Preprocessor, ast.PayloadExpr(a.Payload).Location(), "%s", text)
				return nil
			}
		default:
			continue
		}
		if text, ok := ast.StringValue(ast.PayloadExpr(a.Payload)); ok {
			if err := apply(text); err != nil {
				c.warn(warning.AttributePayload, a.Loc, "illegal payload for attribute '%s'.\n%v", a.Name.Text, err)
			}
		} else if builtinName(a) != "alert" {
			c.warn(warning.AttributePayload, a.Loc, "illegal payload for attribute '%s'.\nA single string literal is expected", a.Name.Text)
		}
	}
	return before
}

// obeyAgain applies attributes like [checker.obey], but does not warn of bad ones a second time.
func (c *checker) obeyAgain(attrs []*ast.Attribute) warning.Settings {
	outlining := c.outlining
	c.outlining = true // this silences warnings
	before := c.obey(attrs...)
	c.outlining = outlining
	return before
}

// resume ends the scope of the attributes that obey applied.
func (c *checker) resume(before warning.Settings) { c.warnings = before }

// checkAlerts warns of the use of something that has these attributes, once for each kind.
func (c *checker) checkAlerts(loc ast.Loc, attrs []*ast.Attribute, name func() string) {
	var found []warning.Warning
	for _, a := range attrs {
		kind, message := alertOf(a)
		on, fatal := c.warnings.ActiveAlert(kind)
		if kind == "" || !on || c.outlining {
			continue
		}
		i := slices.IndexFunc(found, func(w warning.Warning) bool { return w.Alert == kind })
		if i < 0 {
			i, found = len(found), append(found, warning.Warning{Loc: loc, Number: warning.Alert, Alert: kind, Message: name(), IsError: fatal})
		}
		found[i].Message = strings.TrimSpace(found[i].Message + "\n" + message)
	}
	for _, w := range found {
		c.Warn(w)
	}
}

// alertOf returns the alert that a declares. Its kind is "" if there is none.
func alertOf(a *ast.Attribute) (kind, message string) {
	kind, text := builtinName(a), ast.PayloadExpr(a.Payload)
	switch call, isCall := text.(*ast.Apply); {
	case kind == "deprecated":
	case kind != "alert":
		return "", ""
	case isCall:
		kind, text = identName(call.Fn), call.Args[0].Value
	default:
		kind = identName(text)
	}
	message, _ = ast.StringValue(text)
	return kind, message
}

func identName(e ast.Expr) string {
	if id, ok := e.(*ast.Ident); ok {
		return id.Path.Name
	}
	return ""
}

func inlining(attrs []*ast.Attribute, name string) typed.Inlining {
	a := findAttribute(attrs, name)
	if a == nil {
		return typed.MayInline
	}
	switch word(a) {
	case "never":
		return typed.NeverInline
	case "", "always", "hint":
		return typed.AlwaysInline
	}
	return typed.MayInline
}

// annotate gives the function that e is what these attributes ask.
func annotate(e typed.Expr, attrs []*ast.Attribute) {
	if f, ok := e.(*typed.Function); ok && len(attrs) > 0 {
		// Of two requests, "never" wins.
		if asked := inlining(attrs, "inline"); asked != typed.MayInline && f.Inline != typed.NeverInline {
			f.Inline = asked
		}
		f.TailModCons = f.TailModCons || findAttribute(attrs, "tail_mod_cons") != nil
	}
}

// checkTailcalls warns of the calls with [@tailcall] since a mark that are not in
// tail position in f, which is nil outside functions.
func (c *checker) checkTailcalls(mark int, f *typed.Function) {
	if len(c.tailcalls) == mark {
		return
	}
	calls, settings := append([]*typed.Apply(nil), c.tailcalls[mark:]...), c.warnings
	c.tailcalls = c.tailcalls[:mark]
	c.delayed = append(c.delayed, func() { // by then, f has its binding's attributes
		if f != nil {
			markTail(f.Body, f.TailModCons)
		}
		for _, call := range calls {
			if call.Tail {
				c.warnWith(&settings, warning.WrongTailcall, call.Loc, "expected tailcall")
			}
		}
	})
}

// markTail clears Tail on the calls in tail position in e. With modCons, that includes the arguments
// of a constructor.
func markTail(e typed.Expr, modCons bool) {
	visit := func(e typed.Expr) { markTail(e, modCons) }
	switch e := e.(type) {
	case *typed.Apply:
		e.Tail = false
		if name := typed.Primitive(e.Fn); (name == "%sequand" || name == "%sequor") && len(e.Args) == 2 {
			visit(e.Args[1])
		}
	case *typed.Construct, *typed.Tuple, *typed.Record, *typed.Variant:
		if modCons {
			typed.Children(e, visit)
		}
	default:
		typed.Results(e, visit)
	}
}
