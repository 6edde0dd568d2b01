package quoted

import (
	"slices"

	"github.com/graft/graft/ast"
)

// variableOf returns the variable that p is, or "".
func variableOf(p ast.Pattern) string {
	if v, ok := p.(*ast.VarPattern); ok && !hasAttributes(v) {
		return v.Name.Text
	}
	return ""
}

func pattern(p ast.Pattern) doc {
	if hasAttributes(p) {
		return parens(parens(pattern(ast.WithAttrs(p, nil))), anywhere.attributes("@", p))
	}
	switch p := p.(type) {
	case *ast.AliasPattern:
		return block(2, words(pattern(p.Pattern), text("as"), identifier(p.Name.Text)))
	case *ast.OrPattern:
		return fill(0, join(alternatives(p), patternTerm, space, text("| ")))
	}
	return patternTerm(p)
}

// alternatives returns a, b and c for a | b | c.
func alternatives(p ast.Pattern) []ast.Pattern {
	if or, ok := p.(*ast.OrPattern); ok && !hasAttributes(or) {
		return append(alternatives(or.Left), or.Right)
	}
	return []ast.Pattern{p}
}

// patternTerm shows p, in parentheses if it is an alias or has alternatives.
func patternTerm(p ast.Pattern) doc {
	if hasAttributes(p) {
		return pattern(p)
	}
	switch p := p.(type) {
	case *ast.VariantPattern:
		if p.Arg != nil {
			return block(2, text("`"+p.Tag), space, simplePattern(p.Arg))
		}
	case *ast.ConstructPattern:
		pair, isTuple := p.Arg.(*ast.TuplePattern)
		switch {
		case p.Arg == nil:
			return path(p.Path)
		case p.Path.Is("::") && isTuple && len(pair.Parts) == 2:
			return cat{simplePattern(pair.Parts[0].Pattern), text("::"), patternTerm(pair.Parts[1].Pattern)}
		case len(p.Vars) > 0:
			return words(path(p.Path), parens(text("type "), join(p.Vars, word, space)), simplePattern(p.Arg))
		}
		return words(path(p.Path), simplePattern(p.Arg))
	}
	return simplePattern(p)
}

// simplePattern shows p in parentheses, unless it is an atom. Of the constructors, only () and [] are.
func simplePattern(p ast.Pattern) doc {
	if hasAttributes(p) {
		return pattern(p)
	}
	switch p := p.(type) {
	case *ast.AliasPattern, *ast.OrPattern:
		return parens(pattern(p))
	case *ast.ConstructPattern:
		if !isBrackets(p) {
			return parens(pattern(p))
		}
	case *ast.VariantPattern:
		if p.Arg != nil {
			return parens(pattern(p))
		}
	case *ast.VarPattern:
		return identifier(p.Name.Text)
	case *ast.LiteralPattern:
		return constant(p.Value)
	case *ast.IntervalPattern:
		return cat{constant(p.Low), text(".."), constant(p.High)}
	case *ast.TuplePattern:
		if !p.Open && !slices.ContainsFunc(p.Parts, func(part *ast.PatternPart) bool { return part.Label != "" }) {
			part := func(part *ast.PatternPart) doc { return patternTerm(part.Pattern) }
			return block(1, parens(join(p.Parts, part, text(","), space)))
		}
		return parens(plain(p))
	case *ast.ArrayPattern:
		return block(2, text("[|"), join(p.Elems, patternTerm, text(";")), text("|]"))
	case *ast.RecordPattern:
		var end doc = cat{space, text("}")}
		if p.Open {
			end = text(";_}")
		}
		return block(2, text("{"), space, join(p.Fields, fieldPattern, text(";"), space), end)
	case *ast.ConstraintPattern:
		return block(2, parens(words(patternTerm(p.Pattern), text(":"), typeExpr(p.Type))))
	case *ast.LazyPattern:
		return block(2, parens(text("lazy"), space, simplePattern(p.Pattern)))
	case *ast.ExceptionPattern:
		return block(2, text("exception"), space, patternTerm(p.Pattern))
	case *ast.UnpackPattern:
		if p.Type == nil {
			return cat{parens(text("module"), space, word(p.Name)), space}
		}
	case *ast.ExtensionPattern:
		return anywhere.extension(p.Ext)
	case *ast.OpenPattern:
		inner := patternTerm(p.Pattern)
		if !isBrackets(p.Pattern) {
			inner = parens(inner)
		}
		return block(2, path(p.Path), text("."), inner, text(" "))
	}
	return plain(p)
}

// isBrackets reports whether p is an array, a record, () or [].
func isBrackets(p ast.Pattern) bool {
	switch p := p.(type) {
	case *ast.ArrayPattern, *ast.RecordPattern:
		return true
	case *ast.ConstructPattern:
		return p.Path.Is("()") || p.Path.Is("[]")
	}
	return false
}

func fieldPattern(f *ast.FieldPattern) doc {
	if variableOf(f.Pattern) == f.Path.String() {
		return block(2, path(f.Path))
	}
	return block(2, words(path(f.Path), text("="), patternTerm(f.Pattern)))
}
