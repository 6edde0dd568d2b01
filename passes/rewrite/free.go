package rewrite

// The free names of an expression are remembered, since it is likely to be part of
// the next one that is asked about. That one takes over the largest set among its
// parts and adds the others to it, so a long chain of lets takes linear time.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/ast/token"
)

// freeNames holds the names that an expression may take from the code around it.
type freeNames map[name]need

// A need tells how surely an expression uses a name.
type need uint8

const (
	unused    need = iota
	mentioned      // inside an extension, whose pass decides what it means
	used
)

type freeKey struct {
	expr        ast.Expr
	inExtension bool // so that its strings may name variables
}

func inExtension(env scope.Env) bool {
	_, ok := env.Within().(*ast.Extension)
	return ok
}

// words returns the names that e may hold if it is a string in an extension.
func words(e ast.Expr) freeNames {
	text, _ := ast.StringValue(e)
	names := freeNames{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !token.IsNameChar(r) }) {
		for _, word := range append(strings.Split(word, "'"), word) { // a quote may belong to the name or not
			if token.IsUpper(word) {
				names[name{scope.Module, word}] = mentioned
			} else if token.IsLower(word) {
				names[name{scope.Value, word}] = mentioned
			}
		}
	}
	return names
}

// implied returns the names that the expansion of e is likely to use although e does not spell
// them out: M and Let_syntax for let%bind.M, and equal_foo for [%eq: foo list].
func implied(e *ast.ExtensionExpr) freeNames {
	names := freeNames{}
	parts := strings.Split(e.Ext.Name.Text, ".")
	if i := slices.IndexFunc(parts, token.IsUpper); i >= 0 {
		names[name{scope.Module, parts[i]}] = mentioned
	}
	switch ast.PayloadExpr(e.Ext.Payload).(type) {
	case *ast.Let, *ast.Match, *ast.Function, *ast.If, *ast.While, *ast.For:
		names[name{scope.Module, "Let_syntax"}] = mentioned
	}
	payload, isType := e.Ext.Payload.(*ast.TypePayload)
	if !isType {
		return names
	}
	deriver := parts[len(parts)-1]
	stem := cmp.Or(map[string]string{"eq": "equal", "ord": "compare", "show": "pp"}[deriver], deriver)
	for t := range ast.All[*ast.NamedType](payload.Type) {
		if t.Path.Prefix != nil {
			continue
		}
		names[name{scope.Value, stem + "_" + t.Path.Name}] = mentioned
		names[name{scope.Value, t.Path.Name + "_" + stem}] = mentioned
		if t.Path.Name == "t" {
			names[name{scope.Value, stem}] = mentioned
		}
	}
	for v := range ast.All[*ast.VarType](payload.Type) {
		names[name{scope.Value, "poly_" + v.Name}] = mentioned
	}
	return names
}

// A knownPart is a part of an expression whose free names are known.
type knownPart struct {
	key   freeKey
	names freeNames
	env   scope.Env
}

// freeNames returns those of e. The result is good until the next call.
func (f *file) freeNames(e ast.Expr, withinExtension bool) freeNames {
	if names, ok := f.free[freeKey{e, withinExtension}]; ok {
		return names
	}
	var parts []knownPart
	table := scope.ResolveWith(e, scope.Options{Visit: func(part ast.Expr, env scope.Env) bool {
		key := freeKey{part, withinExtension || inExtension(env)}
		names, known := f.free[key]
		if _, isString := ast.StringValue(part); isString && !known && key.inExtension {
			parts = append(parts, knownPart{key, words(part), env})
		} else if known {
			parts = append(parts, knownPart{key, names, env})
		} else if extension, ok := part.(*ast.ExtensionExpr); ok {
			parts = append(parts, knownPart{key, implied(extension), env})
		}
		return !known
	}})
	// A binder inside an extension hides nothing for sure: [%expr fun x -> [%e x]].
	isBound := func(env scope.Env, n name) bool {
		b := env.LookupName(n.space, n.text).Head
		if b == nil || !inExtension(env) {
			return b != nil
		}
		place, _ := table.At(b.Node)
		return !inExtension(place)
	}

	names := freeNames{}
	add := func(env scope.Env, n name, how need) {
		if inExtension(env) {
			how = mentioned
		}
		if !isBound(env, n) {
			names[n] = max(names[n], how)
		}
	}
	for _, use := range table.Uses {
		add(use.Env, headOf(use), used)
	}
	largest := largestPart(parts)
	for i, part := range parts {
		if i == largest {
			continue
		}
		for n, how := range part.names {
			add(part.env, n, how)
		}
	}
	if largest >= 0 {
		part := parts[largest]
		delete(f.free, part.key)
		for _, b := range table.Binders {
			if isBound(part.env, nameOf(b)) {
				delete(part.names, nameOf(b))
			}
		}
		for n, how := range names {
			part.names[n] = max(part.names[n], how)
		}
		names = part.names
	}
	f.free[freeKey{e, withinExtension}] = names
	return names
}

// largestPart returns the index of the part with the most names, or -1.
func largestPart(parts []knownPart) int {
	largest := -1
	for i, part := range parts {
		if largest < 0 || len(part.names) > len(parts[largest].names) {
			largest = i
		}
	}
	return largest
}
