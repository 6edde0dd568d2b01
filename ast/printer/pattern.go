package printer

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// A patLevel is to patterns what a level is to expressions.
type patLevel uint8

const (
	patAlias     patLevel = iota // p as x
	patOr                        // p | q
	patException                 // exception p   effect p, k
	patCons                      // p :: q
	patApply                     // Some p   -1
	patAtom
)

func patternLevel(pat ast.Pattern) patLevel {
	switch pat := pat.(type) {
	case *ast.AliasPattern:
		return patAlias
	case *ast.OrPattern:
		return patOr
	case *ast.ExceptionPattern, *ast.EffectPattern:
		return patException
	case *ast.ConstructPattern:
		if pat.Arg == nil || isListPattern(pat) {
			return patAtom
		} else if consPatterns(pat) != nil {
			return patCons
		}
		return patApply
	case *ast.VariantPattern:
		if pat.Arg != nil {
			return patApply
		}
	case *ast.LiteralPattern:
		if isNegative(&pat.Value) {
			return patApply
		}
	case *ast.LazyPattern, *ast.IntervalPattern:
		return patApply
	}
	return patAtom
}

// bindsVar reports whether pat is the variable name and no more.
func bindsVar(pat ast.Pattern, name string) bool {
	v, ok := pat.(*ast.VarPattern)
	return ok && v.Name.Text == name && len(v.Attrs) == 0
}

func isWildcard(pat ast.Pattern) bool {
	w, ok := pat.(*ast.AnyPattern)
	return ok && len(w.Attrs) == 0
}

// isWordPattern reports whether pat is _ or a variable that is no operator.
func isWordPattern(pat ast.Pattern) bool {
	v, ok := pat.(*ast.VarPattern)
	return ok && len(v.Attrs) == 0 && token.Classify(v.Name.Text) == token.NotOperator || isWildcard(pat)
}

// asConstraint returns pat if it is a constraint without attributes.
func asConstraint(pat ast.Pattern) *ast.ConstraintPattern {
	if c, ok := pat.(*ast.ConstraintPattern); ok && len(c.Attrs) == 0 {
		return c
	}
	return nil
}

// isPlainTuple reports whether t has only what tuples had before OCaml 5.4.
func isPlainTuple(t *ast.TuplePattern) bool {
	isLabelled := func(part *ast.PatternPart) bool { return part.Label != "" }
	return !t.Open && len(t.Attrs) == 0 && !slices.ContainsFunc(t.Parts, isLabelled)
}

// consPatterns returns the head and the tail of pat if it can be written head :: tail.
func consPatterns(pat *ast.ConstructPattern) []*ast.PatternPart {
	if t, ok := pat.Arg.(*ast.TuplePattern); ok && pat.Path.Is("::") && len(pat.Vars) == 0 &&
		len(t.Parts) == 2 && isPlainTuple(t) {
		return t.Parts
	}
	return nil
}

func nextPatterns(pair []*ast.PatternPart) []*ast.PatternPart {
	if tail, ok := pair[1].Pattern.(*ast.ConstructPattern); ok && len(tail.Attrs) == 0 {
		return consPatterns(tail)
	}
	return nil
}

func isListPattern(pat *ast.ConstructPattern) bool {
	var end ast.Pattern
	for pair := consPatterns(pat); pair != nil; pair = nextPatterns(pair) {
		end = pair[1].Pattern
	}
	c, ok := end.(*ast.ConstructPattern)
	return ok && c.Path.Is("[]") && c.Arg == nil && len(c.Attrs) == 0
}

func (p *printer) pattern(pat ast.Pattern, least patLevel) {
	attrs := pat.Attributes()
	if len(attrs) > 0 {
		p.openAttributed()
		least = patApply
	}
	parens := patternLevel(pat) < least
	p.wordIf(parens, "(")
	p.patternForm(pat)
	p.wordIf(parens, ")")
	if len(attrs) > 0 {
		p.closeAttributed(attrs)
	}
}

// bareTuple is like pattern, where a tuple needs no parentheses.
func (p *printer) bareTuple(pat ast.Pattern, least patLevel) {
	if t, ok := pat.(*ast.TuplePattern); ok && isPlainTuple(t) {
		p.tuplePattern(t)
	} else {
		p.pattern(pat, least)
	}
}

// typedPattern writes a pattern where a constraint needs no parentheses.
func (p *printer) typedPattern(pat ast.Pattern) {
	if c := asConstraint(pat); c != nil {
		p.constraintPattern(c)
	} else {
		p.bareTuple(pat, patAlias)
	}
}

func (p *printer) constraintPattern(c *ast.ConstraintPattern) {
	p.open()
	p.pattern(c.Pattern, patAlias)
	p.annotation(&ast.Annotation{Type: c.Type}, 2)
	p.close()
}

func (p *printer) patternForm(pat ast.Pattern) {
	switch pat := pat.(type) {
	case *ast.AnyPattern:
		p.char('_')
	case *ast.VarPattern:
		p.name(&pat.Name, valueName)
	case *ast.AliasPattern:
		p.pattern(pat.Pattern, patCons)
		p.word(" as ")
		p.name(&pat.Name, valueName)
	case *ast.LiteralPattern:
		p.constant(&pat.Value)
	case *ast.IntervalPattern:
		p.constant(&pat.Low)
		p.word(" .. ")
		p.constant(&pat.High)
	case *ast.TuplePattern:
		p.char('(')
		p.tuplePattern(pat)
		p.char(')')
	case *ast.ConstructPattern:
		p.constructPattern(pat)
	case *ast.VariantPattern:
		p.open()
		p.tag(pat.Tag, &pat.Loc)
		p.patternArg(pat.Arg)
	case *ast.RecordPattern:
		p.recordPattern(pat)
	case *ast.ArrayPattern:
		p.arrayPattern(pat.Elems)
	case *ast.OrPattern:
		// The bars line up with the parenthesis, or with the bar of the case.
		offset := int8(-2)
		if p.after('(') {
			offset = -1
		}
		p.open()
		p.alternatives(pat, offset)
		p.close()
	case *ast.ConstraintPattern:
		// From 5.5, (module M : S) is an UnpackPattern alone.
		m, ok := pat.Pattern.(*ast.UnpackPattern)
		if pkg := packageOf(pat.Type); ok && pkg != nil && m.Type == nil &&
			len(m.Attrs) == 0 && p.version < ast.OCaml505 {
			p.unpackPattern(&m.Name, pkg)
			break
		}
		p.char('(')
		p.constraintPattern(pat)
		p.char(')')
	case *ast.TagsPattern:
		p.char('#')
		p.longPath(&pat.Path, lowerName)
	case *ast.LazyPattern:
		p.word("lazy ")
		p.pattern(pat.Pattern, patAtom)
	case *ast.UnpackPattern:
		p.unpackPattern(&pat.Name, pat.Type)
	case *ast.ExceptionPattern:
		p.word("exception ")
		p.pattern(pat.Pattern, patApply)
	case *ast.EffectPattern:
		p.need(ast.OCaml503, pat.Loc, "An effect pattern")
		p.word("effect ")
		p.pattern(pat.Effect, patApply)
		p.word(", ")
		p.pattern(pat.Continuation, patAtom)
	case *ast.ExtensionPattern:
		p.extension("%", pat.Ext)
	case *ast.OpenPattern:
		p.path(&pat.Path, upperName)
		p.word(".(")
		p.bareTuple(pat.Pattern, patAlias)
		p.char(')')
	default:
		p.unknown(pat)
	}
}

func (p *printer) alternatives(pat *ast.OrPattern, offset int8) {
	if left, ok := pat.Left.(*ast.OrPattern); ok && len(left.Attrs) == 0 {
		p.alternatives(left, offset)
	} else {
		p.bareTuple(pat.Left, patException)
	}
	p.fill(offset)
	p.word("| ")
	p.bareTuple(pat.Right, patException)
}

// patternArg writes a constructor's argument, if any, and closes its group.
func (p *printer) patternArg(arg ast.Pattern) {
	if arg != nil {
		p.fill(2)
		p.pattern(arg, patAtom)
	}
	p.close()
}

func (p *printer) tuplePattern(pat *ast.TuplePattern) {
	p.open()
	for i, part := range pat.Parts {
		if i > 0 {
			p.char(',')
			p.fill(0)
		}
		if part.Label == "" {
			p.pattern(part.Pattern, patCons)
		} else {
			p.need(ast.OCaml504, pat.Loc, labelledTuple)
			p.require(polyParam(part.Pattern) == nil, pat.Loc, "a polymorphic type on a part of a tuple")
			p.param(&ast.Param{
				Loc:     pat.Loc,
				Label:   ast.Label{Kind: ast.Labelled, Name: part.Label},
				Pattern: part.Pattern,
			})
		}
	}
	if pat.Open {
		p.need(ast.OCaml504, pat.Loc, `A tuple pattern that ends in ".."`)
		p.word(", ..")
	}
	p.close()
}

func (p *printer) constructPattern(pat *ast.ConstructPattern) {
	pair := consPatterns(pat)
	if pair == nil {
		p.open()
		p.path(&pat.Path, constructorName)
		if len(pat.Vars) > 0 {
			p.word(" (")
			p.abstractTypes(pat.Vars)
			p.char(')')
		}
		p.patternArg(pat.Arg)
		return
	}
	list := isListPattern(pat)
	p.wordIf(list, "[")
	p.open()
	for pair != nil {
		head, tail := pair[0].Pattern, pair[1].Pattern
		pair = nextPatterns(pair)
		if list {
			p.pattern(head, patCons)
			if pair != nil {
				p.char(';')
				p.fill(0)
			}
			continue
		}
		p.pattern(head, patApply)
		p.operator("::", markFill)
		if pair == nil {
			p.pattern(tail, patCons)
		}
	}
	p.close()
	p.wordIf(list, "]")
}

func (p *printer) arrayPattern(elems []ast.Pattern) {
	p.word("[|")
	p.open()
	for i, elem := range elems {
		p.wordIf(i > 0, ";")
		p.fill(1)
		p.pattern(elem, patCons)
	}
	p.close()
	p.wordIf(len(elems) > 0, " ")
	p.word("|]")
}

func (p *printer) recordPattern(pat *ast.RecordPattern) {
	p.word("{ ")
	p.open()
	for i, f := range pat.Fields {
		if i > 0 {
			p.char(';')
			p.fill(0)
		}
		p.path(&f.Path, lowerName)
		if !bindsVar(f.Pattern, f.Path.Name) {
			p.word(" = ")
			p.pattern(f.Pattern, patAlias)
		}
	}
	p.wordIf(pat.Open, "; _")
	p.close()
	p.word(" }")
}

func (p *printer) unpackPattern(name *ast.Name, pkg *ast.Package) {
	p.open()
	p.word("(module ")
	p.name(name, binderName)
	p.packageConstraint(pkg)
	p.char(')')
	p.close()
}
