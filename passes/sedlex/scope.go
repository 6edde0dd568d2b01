package sedlex

import (
	"maps"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/sedlex/internal/automaton"
	"github.com/graft/graft/passes/sedlex/internal/codeset"
)

// A scope has the regexps of each name, with the innermost last.
type scope map[string][]*automaton.Regexp

// find returns what name means, or nil. A built-in class joins the scope when it is first used.
func (s scope) find(name string) *automaton.Regexp {
	if len(s[name]) == 0 {
		set, ok := codeset.Named(name)
		if !ok {
			return nil
		}
		s[name] = append(s[name], automaton.OneOf(set))
	}
	return s[name][len(s[name])-1]
}

// forget ends the innermost definition of name.
func (s scope) forget(name string) {
	s[name] = s[name][:len(s[name])-1]
	if len(s[name]) == 0 {
		delete(s, name)
	}
}

func (s scope) names() []string { return append(slices.Sorted(maps.Keys(s)), codeset.Names()...) }

// A definition is let name = value. Its value is [%sedlex.regexp? …], perhaps under definitions of its own.
type definition struct {
	name  string
	value ast.Expr
}

func itemDefinition(item ast.Item) (definition, bool) {
	let, ok := item.(*ast.ValueItem)
	if !ok || let.Rec {
		return definition{}, false
	}
	return asDefinition(let.Bindings)
}

func localDefinition(e ast.Expr) (d definition, body ast.Expr, ok bool) {
	let, ok := e.(*ast.Let)
	if !ok || let.Rec {
		return definition{}, nil, false
	}
	d, ok = asDefinition(let.Bindings)
	return d, let.Body, ok
}

func asDefinition(bindings []*ast.Binding) (definition, bool) {
	if len(bindings) != 1 || bindings[0].Annotation != nil {
		return definition{}, false
	}
	variable, ok := bindings[0].Pattern.(*ast.VarPattern)
	if !ok || !isRegexp(bindings[0].Value) {
		return definition{}, false
	}
	return definition{variable.Name.Text, bindings[0].Value}, true
}

func isRegexp(e ast.Expr) bool {
	if _, body, ok := localDefinition(e); ok {
		return isRegexp(body)
	}
	return isExtension(e, regexpName)
}

// define adds d to the scope.
func (x *expander) define(d definition) {
	r := x.evaluate(d.value)
	x.scope[d.name] = append(x.scope[d.name], r)
}

// evaluate returns the regexp that is the value of a definition.
func (x *expander) evaluate(value ast.Expr) *automaton.Regexp {
	if d, body, ok := localDefinition(value); ok {
		x.define(d)
		defer x.scope.forget(d.name)
		return x.evaluate(body)
	}
	ext := mapper.ExtensionOf(value)
	pattern, err := mapper.Pattern.Decode(ext.Name, ext.Payload)
	if err != nil {
		x.report(err)
		return automaton.OneOf(nil)
	}
	return x.regexp(pattern, ascii)
}
