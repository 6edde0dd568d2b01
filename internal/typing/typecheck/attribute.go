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

// payloadWord returns the payload of [@name word], or "".
func payloadWord(a *ast.Attribute) string {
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
	if on, fatal := s.Active(n); on && !c.provisional {
		c.Warn(warning.Warning{Loc: loc, Number: n, Message: fmt.Sprintf(format, args...), IsError: fatal})
	}
}

func (c *checker) warns(n warning.Number) bool {
	on, _ := c.warnings.Active(n)
	return on
}

// pushWarnings applies the attributes that concern warnings, and returns the settings to
// go back to where their scope ends.
func (c *checker) pushWarnings(attrs ...*ast.Attribute) (before warning.Settings) {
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
			c.warn(warning.AttributePayload, a.Loc, "illegal payload for attribute '%s'.\n"+
				"A single string literal is expected", a.Name.Text)
		}
	}
	return before
}

// pushWarningsQuietly applies attributes like [checker.pushWarnings], but does not warn of bad ones a second time.
func (c *checker) pushWarningsQuietly(attrs []*ast.Attribute) warning.Settings {
	provisional := c.provisional
	c.provisional = true // this silences warnings
	before := c.pushWarnings(attrs...)
	c.provisional = provisional
	return before
}

// popWarnings ends the scope of the attributes that pushWarnings applied.
func (c *checker) popWarnings(before warning.Settings) { c.warnings = before }

// checkAlerts warns of the use of something that has these attributes, once for each kind.
func (c *checker) checkAlerts(loc ast.Loc, attrs []*ast.Attribute, name func() string) {
	var found []warning.Warning
	for _, a := range attrs {
		kind, message := alertOf(a)
		on, fatal := c.warnings.ActiveAlert(kind)
		if kind == "" || !on || c.provisional {
			continue
		}
		i := slices.IndexFunc(found, func(w warning.Warning) bool { return w.Alert == kind })
		if i < 0 {
			i = len(found)
			found = append(found, warning.Warning{
				Loc:     loc,
				Number:  warning.Alert,
				Alert:   kind,
				Message: name(),
				IsError: fatal,
			})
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
	switch payloadWord(a) {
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
