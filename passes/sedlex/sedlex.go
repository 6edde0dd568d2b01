// Package sedlex is the pass for lexers over Unicode, as in sedlex.ppx:
//
//	let digit = [%sedlex.regexp? '0' .. '9']
//	let token buf = match%sedlex buf with Plus digit -> Number | eof -> End | _ -> Bad
package sedlex

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/sedlex/internal/automaton"
)

// Pass expands match%sedlex, and removes the definitions of regexps.
var Pass = &mapper.Pass{
	Name:  "sedlex",
	Doc:   "match%sedlex is a lexer over Unicode, and [%sedlex.regexp? …] names a regexp for it",
	Rules: []mapper.Rule{mapper.Traverse(newMapper, matchName, regexpName)},
}

const (
	matchName  = "sedlex"
	regexpName = "sedlex.regexp"

	// cookieName holds the top-level definitions, which a toplevel hands to its next phrase.
	cookieName = "sedlex.regexps"
)

// An expander rewrites one file.
type expander struct {
	c       *mapper.Context
	scope   scope
	lookups lookups
	errors  int // how many it has reported
}

func newMapper(c *mapper.Context) *mapper.Mapper {
	if !c.Mentions(matchName) && !c.Mentions(regexpName) {
		return nil
	}
	x := &expander{c: c, scope: scope{}, lookups: lookups{}}
	return &mapper.Mapper{OnFile: x.file, OnItems: x.structure, OnExpr: x.expr}
}

func (x *expander) file(m *mapper.Mapper, f *ast.File) *ast.File {
	var definitions []ast.Item
	if cookie, ok := x.c.Cookie(cookieName).(*ast.ExtensionExpr); ok {
		definitions, _ = mapper.Items.Decode(cookie.Ext.Name, cookie.Ext.Payload)
	}
	for _, item := range definitions {
		if d, ok := itemDefinition(item); ok {
			x.define(d)
		}
	}
	result := m.DefaultFile(f)
	own := slices.DeleteFunc(slices.Clone(f.Items), func(item ast.Item) bool {
		_, ok := itemDefinition(item)
		return !ok
	})
	if len(own) > 0 && x.errors == 0 {
		payload := &ast.ItemsPayload{Items: slices.Concat(definitions, own)}
		x.c.SetCookie(cookieName, &ast.ExtensionExpr{Ext: &ast.Extension{Name: x.c.Name("regexps"), Payload: payload}})
	}
	return result
}

// structure removes the definitions among items. Each holds until the last item.
func (x *expander) structure(m *mapper.Mapper, items []ast.Item) []ast.Item {
	var kept []ast.Item
	for _, item := range items {
		if d, ok := itemDefinition(item); ok {
			x.define(d)
			defer x.scope.forget(d.name)
		} else {
			kept = append(kept, m.Item(item))
		}
	}
	if slices.Equal(kept, items) {
		return items
	}
	return kept
}

func (x *expander) expr(m *mapper.Mapper, e ast.Expr) ast.Expr {
	if d, body, ok := localDefinition(e); ok {
		x.define(d)
		defer x.scope.forget(d.name)
		return m.Expr(body)
	}
	c := x.c
	switch {
	case isExtension(e, regexpName):
		x.report(c.At(e).Errorf("A regexp needs a plain let of its own: let name = [%%sedlex.regexp? …]."))
	case isExtension(e, matchName):
		lexer, err := x.lexer(m, e)
		if err == nil {
			return lexer
		}
		x.report(err)
	default:
		return m.DefaultExpr(e)
	}
	return c.At(e).Expr("assert false")
}

func (x *expander) report(err error) {
	x.errors++
	x.c.Report(err)
}

// lexer expands e, which is [%sedlex …].
func (x *expander) lexer(m *mapper.Mapper, e ast.Expr) (ast.Expr, error) {
	c, ext := x.c.At(e), mapper.ExtensionOf(e)
	payload, _ := mapper.Expr.Decode(ext.Name, ext.Payload)
	match, ok := payload.(*ast.Match)
	if !ok || len(match.Cases) == 0 {
		return nil, c.Errorf("%%sedlex goes only with match.")
	}
	buffer, ok := match.Value.(*ast.Ident)
	if !ok || buffer.Path.Prefix != nil {
		return nil, c.At(match.Value).Errorf("match%%sedlex takes a variable that holds the buffer.")
	}
	var rules []*automaton.Regexp
	var actions []ast.Expr
	for i, k := range match.Cases {
		if k.Guard != nil {
			x.report(c.At(k.Guard).Errorf("A case of match%%sedlex cannot have a guard."))
		}
		if i < len(match.Cases)-1 {
			rules = append(rules, x.regexp(k.Pattern, ascii))
		} else if _, catchesAll := k.Pattern.(*ast.AnyPattern); !catchesAll {
			x.report(c.At(k.Pattern).Errorf("The last case of match%%sedlex must be _, for when no other matches."))
		}
		actions = append(actions, m.Expr(k.Body))
	}
	a, err := automaton.Compile(rules)
	if err != nil {
		return nil, c.Errorf("This lexer is too large: %v.", err)
	}
	lexer := generate(c, a, x.lookups, buffer, actions)
	return ast.WithAttrs(lexer, slices.Concat(match.Attrs, e.Attributes())), nil
}

func isExtension(e ast.Expr, name string) bool {
	ext, ok := e.(*ast.ExtensionExpr)
	return ok && ext.Ext.Name.Text == name
}
