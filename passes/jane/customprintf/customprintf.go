// Package customprintf is the pass for formats that name their printers, as in ppx_custom_printf.
package customprintf

import (
	"errors"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/internal/override"
	"github.com/graft/graft/passes/jane/internal/sexps"
)

// Pass rewrites each string literal that follows the operator !.
var Pass = &mapper.Pass{
	Name:  "custom_printf",
	Doc:   `printf !"%{Time} %{sexp: int list}" prints with Time.to_string, and as an S-expression`,
	Rules: []mapper.Rule{mapper.Rewrite(rewrite)},
}

func rewrite(c *mapper.Context, e ast.Expr) ast.Expr {
	call, ok := e.(*ast.Apply)
	if !ok || len(call.Args) != 1 || call.Args[0].Label.Kind != ast.NoLabel {
		return e
	}
	operator, isName := call.Fn.(*ast.Ident)
	text, isString := ast.StringValue(call.Args[0].Value)
	if !isName || !isString || !operator.Path.Is("!") {
		return e
	}
	format := call.Args[0].Value
	if hasPrinters(text) {
		at := c.At(format)
		r := &reader{c: at, source: at.Literal(format.(*ast.Literal).Value), rest: text, end: len(text)}
		format = r.format()
		if r.err != nil {
			c.Report(r.err)
			return e
		}
	}
	format = c.Expr("($1 : (_, _, _, _, _, _) CamlinternalFormatBasics.format6)", format)
	return ast.WithAttrs(format, append(slices.Clip(call.Attrs), ast.NewAttribute(c.Loc.Ghost(), "merlin.hide", nil)))
}

// hasPrinters reports whether a format has %{…}. If it also has %} or %(…%), those are
// OCaml's own conversions for formats, and the compiler reads it.
func hasPrinters(format string) (found bool) {
	for {
		_, rest, _ := strings.Cut(format, "%")
		rest = strings.TrimLeft(rest, "*#- +_.0123456789")
		switch {
		case rest == "":
			return found
		case strings.Contains("()}", rest[:1]):
			return false
		case rest[0] == '{':
			found = true
		}
		format = rest[1:]
	}
}

// toString returns the text of x, as the contents of %{…} ask, which start at an offset of the format:
//
//	Module   Module#suffix   Module.function   sexp:TYPE   sexp#suffix:TYPE
func (r *reader) toString(at int, spec string, x ast.Expr) (ast.Expr, error) {
	c := r.c.AtLoc(r.source.Loc(at, at+len(spec)))
	head, typeText, hasType := strings.Cut(spec, ":")
	path, suffix, hasSuffix := strings.Cut(head, "#")
	function := "to_string"
	if hasSuffix {
		function += "_" + suffix
	}
	var names []string
	if trimmed := strings.TrimSpace(path); trimmed != "" {
		names = strings.Split(trimmed, ".")
	}
	switch {
	case hasType && path == "sexp":
		t, err := r.source.Type(at+len(spec)-len(typeText), at+len(spec))
		if err != nil {
			d := c.Errorf("In this format, %q is not a type.", strings.TrimSpace(typeText))
			if cause, ok := errors.AsType[*ast.Diagnostic](err); ok {
				d.Loc = cause.Loc
			}
			return nil, d
		}
		if !hasSuffix {
			function = "to_string_hum"
		}
		library := "Sexplib0"
		if override.Defines(c, "Ppx_sexp_conv_lib") {
			library = "Ppx_sexp_conv_lib"
		}
		x, names = sexps.Of(c, t, x), []string{library, "Sexp", function}
	case hasType:
		names = []string{spec}
	case hasSuffix || names == nil || token.IsUpper(names[len(names)-1]):
		names = append(names, function)
	}
	last := len(names) - 1
	isNoModule := func(name string) bool { return !token.IsUpper(name) }
	if !token.IsLower(names[last]) || slices.ContainsFunc(names[:last], isNoModule) {
		return nil, r.errorf("%%{%s} names no printer.", spec).Notef(ast.Loc{},
			"Write %%{Module}, %%{Module#suffix}, %%{Module.function}, %%{sexp:TYPE} or %%{sexp#mach:TYPE}.")
	}
	return c.Expr("$1 $2", ast.NewPath(c.Loc.Ghost(), names[0], names[1:]...), x), nil
}
