package lwt

import "github.com/graft/graft/ast"

// splitCases parts the cases of a match into those for values and those for exceptions,
// without the word exception. A case such as None | exception Not_found goes into both.
func splitCases(cases []*ast.Case) (values, exceptions []*ast.Case) {
	for _, k := range cases {
		value, exception := splitPattern(k.Pattern)
		if value != nil {
			values = append(values, &ast.Case{Pattern: value, Guard: k.Guard, Body: k.Body})
		}
		if exception != nil {
			exceptions = append(exceptions, &ast.Case{Pattern: exception, Guard: k.Guard, Body: k.Body})
		}
	}
	return values, exceptions
}

// splitPattern returns the part of p that is for values and that for exceptions. Either may be nil.
func splitPattern(p ast.Pattern) (value, exception ast.Pattern) {
	switch p := p.(type) {
	case *ast.ExceptionPattern:
		return nil, p.Pattern
	case *ast.OrPattern:
		leftValue, leftException := splitPattern(p.Left)
		rightValue, rightException := splitPattern(p.Right)
		return either(p.Meta, leftValue, rightValue), either(p.Meta, leftException, rightException)
	}
	return p, nil
}

func either(meta ast.Meta, left, right ast.Pattern) ast.Pattern {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	}
	return &ast.OrPattern{Meta: meta, Left: left, Right: right}
}

// matchesAll reports whether p matches every exception.
func matchesAll(p ast.Pattern) bool {
	switch p := p.(type) {
	case *ast.AnyPattern, *ast.VarPattern:
		return true
	case *ast.AliasPattern:
		return matchesAll(p.Pattern)
	case *ast.ConstraintPattern:
		return matchesAll(p.Pattern)
	case *ast.OrPattern:
		return matchesAll(p.Left) || matchesAll(p.Right)
	}
	return false
}
