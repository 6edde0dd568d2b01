package typecheck

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// This file words the errors of unification.

// A phrasing has the words of a type error: has T1, wanted T2, and perhaps because.
type phrasing struct {
	has, wanted, because string
	subject              ast.Node // what has it, if that is an expression or a pattern
}

var (
	anExpression = phrasing{has: "This expression has type", wanted: "but an expression was expected of type"}
	aPattern     = phrasing{
		has:    "This pattern matches values of type",
		wanted: "but a pattern was expected which matches values of type",
	}
	aType = phrasing{has: "This type", wanted: "should be an instance of type"}
)

func (c *checker) unify(loc ast.Loc, how phrasing, got, want *types.Type) {
	if bad := c.w.Unify(got, want); bad != nil {
		c.mismatch(loc, how, got, want, bad)
	}
}

// mismatch fails with the message for a unification of got and want that ended in bad.
func (c *checker) mismatch(loc ast.Loc, how phrasing, got, want *types.Type, bad *types.Mismatch) {
	p := c.w.Printer(got, want)
	lines := []string{wrapMessage(how.has, p.Expanded(got), how.wanted, p.Expanded(want))}
	if how.because != "" {
		lines = append(lines, "because it is "+how.because)
	}
	switch inner := bad.Got.Repr() != got.Repr() && bad.Got.Repr() != want.Repr(); {
	case bad.Cyclic:
		lines = append(lines, "The type variable "+quote(p.Type(bad.Got))+" occurs inside "+quote(p.Type(bad.Want)))
	case bad.Ambiguous:
		lines = append(lines, "This instance of "+quote(p.Type(bad.Got))+" is ambiguous:",
			"it would escape the scope of its equation")
	case bad.Why != "":
		lines = append(lines, bad.Why)
	case bad.Method != "":
		lines = append(lines, wrapMessage("The method "+quote(bad.Method)+" has type", quote(p.Type(bad.Got))+",",
			"but the expected method type was", quote(p.Type(bad.Want))))
	case inner:
		lines = append(lines, wrapMessage("Type", p.Expanded(bad.Got), "is not compatible with type",
			p.Expanded(bad.Want)))
	}
	panic(failure{withHint(ast.Errorf(loc, "%s", strings.Join(lines, "\n")), c.mismatchHint(how.subject, got, bad))})
}

// wrapMessage lays out words and types, which alternate, in lines that follow "Error: ".
func wrapMessage(parts ...string) string {
	const width = 70
	text, column := parts[0], len(parts[0])
	for i, part := range parts[1:] {
		space := " "
		column += len(part) + 1
		if column > width || i%2 == 1 && strings.HasSuffix(text, "\n  "+parts[i]) {
			space = [...]string{"\n  ", "\n"}[i%2]
			column = len(space) - 1 + len(part)
		}
		text += space + part
	}
	return text
}
