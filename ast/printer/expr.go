package printer

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// The tree does not record parentheses, so the printer decides where they are needed. There are two reasons.
//
// The first is precedence. Each expression has a level, each place asks for a least level, and an expression
// of a lower level is put in parentheses: (a + b) * c.
//
// The second is that let, fun, match and if have no closing token, and would swallow what follows them. So
// each place also says which kind of token follows it, and hands that on to its rightmost subexpression. A
// match needs parentheses before "|", a let before ";", and an if before "else"; before "in" or a closing
// bracket none does. Inside parentheses, the follower is a closing bracket again.
//
// Patterns, types, modules and classes have levels of their own, which work in the same way.

// A level is the precedence of an expression: the greater, the tighter.
type level uint8

const (
	levelSequence level = iota // a; b
	levelExpr                  // a [@attr]
	levelAssign                // a := b   a.x <- b
	levelOpen                  // let, fun, match, if: they reach as far right as they can
	levelInfix                 // plus the token.Precedence

	levelApply = levelInfix + level(token.Negate) + 1 // f a   Some a
	levelArg   = levelApply + 1                       // 1   None: a dot or an argument would join them
	levelHash  = levelArg + 1                         // a#m
	levelDot   = levelHash + 1                        // a.x   !a
	levelAtom  = levelDot + 1
)

// A follower is the kind of token after an expression. Followers are a scale, as levels
// are: an expression that would swallow one would also swallow all the greater ones.
type follower uint8

const (
	beforeEnd      follower = iota // a closing bracket, or a keyword such as in
	beforeBar                      // |
	beforeSemi                     // ;
	beforeElse                     // else
	beforeOperator                 // anything else
)

// body writes an expression that has brackets or keywords around it.
func (p *printer) body(e ast.Expr) { p.expr(e, levelSequence, beforeEnd) }

// operand writes an expression in a place that takes none that is open to the right.
func (p *printer) operand(e ast.Expr, least level) { p.expr(e, least, beforeOperator) }

func (p *printer) expr(e ast.Expr, least level, next follower) {
	if id, ok := e.(*ast.Ident); ok && len(id.Attrs) == 0 {
		p.path(&id.Path, valueName)
		return
	}
	parens := p.needsParens(e, least, next)
	if parens {
		p.char('(')
		next = beforeEnd
	}
	if attrs := postfixAttrs(e); len(attrs) > 0 {
		p.open()
		if p.level(e) < levelApply {
			p.char('(')
			p.form(e, beforeEnd)
			p.char(')')
		} else {
			p.form(e, beforeOperator)
		}
		p.attributes(attrs)
		p.close()
	} else {
		p.form(e, next)
	}
	p.wordIf(parens, ")")
}

func (p *printer) needsParens(e ast.Expr, least level, next follower) bool {
	if len(postfixAttrs(e)) > 0 {
		return least > levelExpr
	}
	l := p.level(e)
	return l < least || l == levelOpen && next >= reach(e)
}

// postfixAttrs returns the attributes of e, unless they go after its keyword.
func postfixAttrs(e ast.Expr) []*ast.Attribute {
	attrs := e.Attributes()
	if len(attrs) > 0 {
		switch e.(type) {
		case *ast.Function, *ast.NewType, *ast.Match, *ast.Try, *ast.If, *ast.While,
			*ast.For, *ast.LetModule, *ast.LetException:
			return nil
		}
	}
	return attrs
}

// reach returns the least follower that an expression of levelOpen would swallow.
func reach(e ast.Expr) follower {
	switch e := e.(type) {
	case *ast.Match, *ast.Try:
		return beforeBar
	case *ast.Function:
		if e.Cases != nil {
			return beforeBar
		}
	case *ast.If:
		return beforeElse
	case *ast.ExtensionExpr:
		return reach(keywordPayload(e))
	}
	return beforeSemi
}

// level returns the level of e without its postfix attributes.
func (p *printer) level(e ast.Expr) level {
	switch e := e.(type) {
	case *ast.Apply:
		return p.callOf(e).level
	case *ast.Literal:
		if isNegative(&e.Value) {
			return infixLevel(token.Negate)
		} else if isNumber(&e.Value) {
			return levelArg
		}
	case *ast.Construct:
		if e.Arg == nil {
			return levelArg
		} else if consPair(e) == nil {
			return levelApply
		} else if !isList(e) {
			return infixLevel(token.Cons)
		}
	case *ast.Variant:
		if e.Arg == nil {
			return levelArg
		}
		return levelApply
	case *ast.Field:
		return levelDot
	case *ast.Sequence:
		return levelSequence
	case *ast.SetField, *ast.SetInstanceVar:
		return levelAssign
	case *ast.Let, *ast.Function, *ast.Match, *ast.Try, *ast.If, *ast.LetModule,
		*ast.LetException, *ast.LetItem, *ast.NewType, *ast.LetOp:
		return levelOpen
	case *ast.While, *ast.For, *ast.New, *ast.Assert, *ast.Lazy, *ast.Object:
		return levelApply
	case *ast.Send:
		return levelHash
	case *ast.Open:
		if dotOpen(e) == nil {
			return levelOpen
		}
	case *ast.ExtensionExpr:
		if inner := keywordPayload(e); inner != nil {
			return p.level(inner)
		}
	}
	return levelAtom
}

// keywordPayload returns the payload of e if e is to be written as let%ext or the like.
func keywordPayload(e *ast.ExtensionExpr) ast.Expr {
	inner := soleExpr(e.Ext.Payload)
	switch inner := inner.(type) {
	case *ast.Let, *ast.Match, *ast.Try, *ast.If, *ast.While, *ast.For, *ast.LetModule, *ast.LetException:
	case *ast.Function:
		if len(inner.Params) > 0 || inner.Result != nil {
			return nil
		}
	default:
		return nil
	}
	if len(postfixAttrs(inner)) > 0 || !followsKeyword(e.Ext, inner) {
		return nil
	}
	return inner
}

// form writes e without its parentheses and postfix attributes.
func (p *printer) form(e ast.Expr, next follower) {
	switch e := e.(type) {
	case *ast.Apply:
		p.apply(e, next)
	case *ast.Construct:
		p.construct(e)
	case *ast.Let, *ast.Sequence, *ast.LetModule, *ast.LetException, *ast.LetItem, *ast.LetOp:
		p.statements(e, next)
	case *ast.Open:
		if path := dotOpen(e); path != nil {
			p.localOpen(path, e.Body)
		} else {
			p.statements(e, next)
		}
	case *ast.Function:
		p.open()
		p.open()
		p.lambda(e, 2, next)
		p.close()
	case *ast.NewType:
		p.newType(e, next)
	case *ast.Match:
		p.match(e)
	case *ast.Try:
		p.try(e)
	case *ast.If:
		p.conditional(e, next)
	case *ast.SetField:
		p.open()
		p.field(e.Record, &e.Path)
		p.assigned(" <-", e.Value, next)
	case *ast.SetInstanceVar:
		p.open()
		p.name(&e.Name, lowerName)
		p.assigned(" <-", e.Value, next)
	case *ast.ExtensionExpr:
		if inner := keywordPayload(e); inner != nil {
			p.ext = &e.Ext.Name
			p.form(inner, next)
		} else {
			p.extension("%", e.Ext)
		}
	default:
		p.closedForm(e)
	}
}

// closedForm writes the expressions that do not depend on what follows them.
func (p *printer) closedForm(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Ident:
		p.path(&e.Path, valueName)
	case *ast.Literal:
		p.constant(&e.Value)
	case *ast.Tuple:
		p.char('(')
		p.tuple(e)
		p.char(')')
	case *ast.Variant:
		p.open()
		p.tag(e.Tag, &e.Loc)
		p.lastArg(e.Arg)
	case *ast.Record:
		p.record(e)
	case *ast.Field:
		p.field(e.Record, &e.Path)
	case *ast.Array:
		p.array(e.Elems)
	case *ast.While:
		p.while(e)
	case *ast.For:
		p.forLoop(e)
	case *ast.Constraint:
		p.constraint(e)
	case *ast.Coerce:
		p.annotated(e.Value, &ast.Annotation{Coerce: true, From: e.From, Type: e.Type})
	case *ast.Send:
		p.operand(e.Object, levelHash)
		p.char('#')
		p.name(&e.Method, lowerName)
	case *ast.New:
		p.word("new ")
		p.path(&e.Path, lowerName)
	case *ast.Override:
		p.override(e)
	case *ast.Assert:
		p.open()
		p.word("assert")
		p.lastArg(e.Cond)
	case *ast.Lazy:
		p.open()
		p.word("lazy")
		p.lastArg(e.Value)
	case *ast.Object:
		p.open()
		p.object(e.Body)
		p.close()
	case *ast.Pack:
		p.pack(e.Module, e.Type)
	case *ast.Poly:
		p.require(false, e.Loc, "a Poly that is not the body of a method")
	case *ast.Unreachable:
		p.require(false, e.Loc, "an Unreachable that is not the whole body of a case without a guard")
	default:
		p.unknown(e)
	}
}

// lastArg writes the argument, if any, of a constructor or a keyword, and closes their group.
func (p *printer) lastArg(e ast.Expr) {
	if e != nil {
		p.fill(2)
		p.operand(e, levelArg)
	}
	p.close()
}

// assigned writes the operator and the right side of an assignment, and closes its group.
func (p *printer) assigned(op string, value ast.Expr, next follower) {
	p.word(op)
	p.fill(2)
	p.expr(value, levelOpen, next)
	p.close()
}

func (p *printer) field(record ast.Expr, path *ast.Path) {
	p.operand(record, levelDot)
	p.char('.')
	p.path(path, lowerName)
}

// dotOpen returns M if e is to be written M.(…), and nil for let open M in ….
func dotOpen(e *ast.Open) *ast.Path {
	m, ok := e.Decl.Module.(*ast.IdentModule)
	if !ok || e.Decl.Override || len(m.Attrs)+len(e.Decl.Attrs) > 0 ||
		e.Decl.Loc.Start().Offset() < m.Loc.Start().Offset() {
		return nil
	}
	switch e.Body.(type) {
	case *ast.Let, *ast.LetOp, *ast.Sequence, *ast.Match:
		return nil
	}
	return &m.Path
}

func (p *printer) localOpen(module *ast.Path, body ast.Expr) {
	p.path(module, upperName)
	p.char('.')
	bracketed := false
	switch body := body.(type) {
	case *ast.Tuple, *ast.Record, *ast.Array:
		bracketed = true
	case *ast.Construct:
		bracketed = isList(body)
	}
	bracketed = bracketed && len(body.Attributes()) == 0
	p.wordIf(!bracketed, "(")
	p.body(body)
	p.wordIf(!bracketed, ")")
}

func (p *printer) constraint(e *ast.Constraint) {
	// From 5.4, (module M : S) is a Pack alone.
	if m, ok := e.Value.(*ast.Pack); ok && m.Type == nil && len(m.Attrs) == 0 && p.version < ast.OCaml504 {
		if pkg := packageOf(e.Type); pkg != nil {
			p.pack(m.Module, pkg)
			return
		}
	}
	p.annotated(e.Value, &ast.Annotation{Type: e.Type})
}

// annotated writes (e : t) or (e :> t).
func (p *printer) annotated(e ast.Expr, a *ast.Annotation) {
	p.char('(')
	p.open()
	p.expr(e, levelExpr, beforeBar)
	p.annotation(a, 0)
	p.close()
	p.char(')')
}

func (p *printer) pack(m ast.ModuleExpr, pkg *ast.Package) {
	p.open()
	p.word("(module ")
	p.module(m, modFunctor)
	p.packageConstraint(pkg)
	p.char(')')
	p.close()
}
