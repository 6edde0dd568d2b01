// Package interpolate is the pass called string, which puts values into string
// literals as ppx_string does.
package interpolate

import (
	"errors"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// Pass expands [%string "…"] and {%string|…|}.
var Pass = &mapper.Pass{
	Name:  "string",
	Doc:   `[%string "x = %{x#Int}"] puts the values of expressions into a string`,
	Rules: []mapper.Rule{mapper.ExprExtension("ppx_string.string", mapper.StringLiteral, Expand)},
}

// Expand returns what [%string] makes of a literal.
func Expand(c *mapper.Context, literal ast.Constant) (ast.Expr, error) {
	var (
		parts []ast.Expr
		errs  []error
	)
	s := &source{c, c.Literal(literal)}
	for at := 0; at < len(literal.Text); {
		plain, rest, found := strings.Cut(literal.Text[at:], "%{")
		if plain != "" {
			parts = append(parts, c.Expr("$1", plain))
		}
		if !found {
			break
		}
		at += len(plain) + len("%{")
		inside, _, closed := strings.Cut(rest, "}")
		if !closed {
			errs = append(errs, ast.Errorf(s.Loc(at-len("%{"), at), "This %%{ has no closing }.").
				Notef(ast.Loc{}, `For the characters themselves, write %%{"%%"}{.`))
			break
		}
		part, err := s.field(at, inside)
		parts, errs = append(parts, part), append(errs, err)
		at += len(inside) + len("}")
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	if !strings.Contains(literal.Text, "%{") {
		return c.Expr("$1", literal.Text), nil
	}
	return c.Expr(`String.concat "" [$1...]`, parts), nil
}

// field translates what stands between braces, at an offset of the text:
//
//	EXPR   EXPR#Module   EXPR#Module:WIDTH   EXPR#:WIDTH
func (s *source) field(at int, text string) (ast.Expr, error) {
	hash := strings.LastIndexByte(text, '#')
	module, width, padded := strings.Cut(text[hash+1:], ":")
	names := strings.Split(strings.TrimSpace(module), ".")
	converted := isModulePath(names)
	hasSuffix := converted || padded && strings.TrimSpace(module) == ""
	if hash < 0 || !hasSuffix {
		return s.parse(at, text) // any # in it is the expression's own
	}
	value, err := s.parse(at, text[:hash])
	if err != nil {
		return nil, err
	}
	if converted {
		convert := ast.NewPath(s.Loc(at+hash+1, at+hash+1+len(module)), names[0], names[1:]...).Dot("to_string")
		value = s.c.At(value).Expr("$1 $2", convert, value)
	}
	if !padded {
		return value, nil
	}
	columns, err := s.parse(at+len(text)-len(width), width)
	if err != nil {
		return nil, err
	}
	return s.c.Expr(`let text = $1 in String.make (max 0 ($2 - String.length text)) ' ' ^ text`, value, columns), nil
}

func isModulePath(names []string) bool {
	for _, name := range names {
		if !token.IsUpper(name) {
			return false
		}
	}
	return true
}

// A source is the literal that is being expanded.
type source struct {
	c *mapper.Context
	*parse.Literal
}

// parse reads the expression that stands at an offset of the text.
func (s *source) parse(at int, code string) (ast.Expr, error) {
	if strings.TrimSpace(code) == "" {
		return nil, ast.Errorf(s.Loc(at, at+len(code)),
			"Expected an expression here, as in %%{name} or %%{count#Int:4}.")
	}
	e, err := s.Expr(at, at+len(code))
	if d, ok := errors.AsType[*ast.Diagnostic](err); ok {
		d.Message = "In %{" + code + "}: " + d.Message
	}
	return e, err
}
