package passtest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// checkWarnings compares warnings with the input's WARNING comments, and reports whether
// there are any such comments.
func (c *testCase) checkWarnings(t testing.TB, warnings []mapper.Warning) (expected bool) {
	var list ast.Diagnostics
	for _, w := range warnings {
		list = append(list, ast.Errorf(w.Loc, "%s", w.Message))
	}
	return c.checkMessages(t, "warning", list)
}

// checkMessages compares errs with the input's comments for their kind, "error" or
// "warning", and reports whether there are any such comments.
func (c *testCase) checkMessages(t testing.TB, kind string, errs ast.Diagnostics) (expected bool) {
	opening := "(* " + strings.ToUpper(kind) + " "
	tokens, _ := parse.Tokens(c.inputName, c.text(c.inputName), parse.Options{Version: c.version})
	for _, comment := range tokens {
		list, ok := strings.CutPrefix(comment.Text, opening)
		if comment.Kind != parse.Comment || !ok {
			continue
		}
		expected = true
		line := comment.Loc.Start().Line().Number
		parts, ok := stringLiterals(strings.TrimSuffix(list, "*)"))
		if !ok {
			t.Errorf(`%s: line %d of the input: write %s"part of the message" *)`, c.path, line, opening)
		}
		for _, part := range parts {
			i := slices.IndexFunc(errs, func(d *ast.Diagnostic) bool {
				return d.Loc.Start().Line().Number == line && strings.Contains(describe(d), part)
			})
			if i < 0 {
				t.Errorf("%s: line %d of the input has no %s with %q", c.path, line, kind, part)
			} else {
				errs = slices.Delete(errs, i, i+1)
			}
		}
	}
	for _, d := range errs {
		t.Errorf("%s: unexpected %s: %s", c.path, kind, describe(d))
	}
	return expected
}

// stringLiterals reads one or more of OCaml's string literals.
func stringLiterals(source string) (texts []string, ok bool) {
	tokens, err := parse.Tokens("", source, parse.Options{})
	for _, token := range tokens {
		e, _ := parse.Expr("", token.Text, parse.Options{})
		text, ok := ast.StringValue(e)
		if !ok {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, err == nil && texts != nil
}

// describe returns an error's place, message and notes.
func describe(err error) string {
	text := err.Error()
	if d, ok := errors.AsType[*ast.Diagnostic](err); ok {
		for _, note := range d.Notes {
			text += " " + note.Message
		}
	}
	return text
}
