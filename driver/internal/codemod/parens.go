package codemod

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// The printer knows where its own spelling of a node needs parentheses. This file
// knows that for a node as somebody wrote it: a :: [] and [a] are one tree.
//
// There are two tests. The text must hold together at least as tightly as its place asks,
// which is a comparison of levels. And it must not take in the token that follows it, as
// a match does with a bar; that is found by going down the right edge of the expression.

// A level tells how tightly a text holds together. Each place asks for a least one.
type level uint8

const (
	anything   level = iota // a; b
	attributed              // a [@attr]
	alias                   // p as x   t as 'a
	open                    // let, fun, match, if; p | q; t -> u; functor
	infix                   // plus the token.Precedence

	tuple  = infix + level(token.Comma)
	cons   = infix + level(token.Cons)
	signed = infix + level(token.Negate)
	call   = signed + 1 // f a   Some a
	word   = call + 1   // 1   None: a dot would join them
	send   = word + 1   // a#m
	dotted = send + 1   // a.x   !a
	atom   = dotted + 1
)

// A form is a way to write an application.
type form uint8

const (
	plainCall  form = iota // f a b
	infixCall              // a + b
	signCall               // -a
	prefixCall             // !a
	indexCall              // a.(i)   a.(i) <- b
)

func (t *text) formOf(e *ast.Apply) form {
	fn, ok := e.Fn.(*ast.Ident)
	if !ok {
		return plainCall
	}
	switch s := spanAt(fn.Loc); {
	case fn.Loc.IsGhost():
		return indexCall
	case s.start > spanAt(e.Args[0].Value.Location()).start:
		return infixCall
	case t.s[s.start] == '-' || t.s[s.start] == '+':
		return signCall
	case token.Classify(t.at(s)) == token.Prefix:
		return prefixCall
	}
	return plainCall
}

// operatorLevel returns the level of an infix operator, and those of its operands.
func operatorLevel(name string) (own, left, right level) {
	p := token.InfixPrecedence(name)
	own = infix + level(p)
	switch {
	case p == token.NoPrecedence:
		return send, send, dotted
	case p.RightAssociative():
		return own, own + 1, own
	}
	return own, own, own + 1
}

const assignment = infix + level(token.Assign)

func (t *text) callLevel(e *ast.Apply) level {
	switch t.formOf(e) {
	case infixCall:
		own, _, _ := operatorLevel(e.Fn.(*ast.Ident).Path.Name)
		return own
	case signCall:
		return signed
	case prefixCall:
		return dotted
	case indexCall:
		if isAssignment(e) {
			return assignment
		}
		return dotted
	}
	return call
}

// isAssignment reports whether an indexCall has a right side.
func isAssignment(e *ast.Apply) bool {
	name := e.Fn.(*ast.Ident).Path.Name
	return strings.HasSuffix(name, "set") || strings.HasSuffix(name, "<-")
}

// isCons reports whether the ghost tuple that starts with head is written head :: tail.
func (t *text) isCons(head ast.Node) bool { return t.precedes(t.spanOf(head).end, "::") }

// levelOf returns the level of n's bare text.
func (t *text) levelOf(n ast.Node) level {
	if t.isBlock(n) || len(n.Attributes()) > 0 && t.isWrapped(n) {
		return atom
	} else if t.spanOf(n).end > spanAt(n.Location()).end {
		return attributed
	}
	switch n := n.(type) {
	case *ast.Apply:
		return t.callLevel(n)
	case *ast.Literal:
		return t.constantLevel(n, &n.Value)
	case *ast.LiteralPattern:
		return t.constantLevel(n, &n.Value)
	case *ast.Construct:
		if pair, ok := n.Arg.(*ast.Tuple); ok && pair.Loc.IsGhost() {
			return choose(t.isCons(pair.Parts[0].Value), cons, atom)
		}
		return choose(n.Arg == nil, word, call)
	case *ast.ConstructPattern:
		if pair, ok := n.Arg.(*ast.TuplePattern); ok && pair.Loc.IsGhost() {
			return choose(t.isCons(pair.Parts[0].Pattern), cons, atom)
		}
		return choose(n.Arg == nil, word, call)
	case *ast.Variant:
		return choose(n.Arg == nil, word, call)
	case *ast.VariantPattern:
		return choose(n.Arg == nil, word, call)
	case *ast.Open:
		return choose(strings.HasPrefix(t.at(t.bare(n)), "let"), open, atom)
	case *ast.ExtensionExpr:
		if inner := keywordPayload(n); inner != nil {
			return t.levelOf(inner)
		}
	case *ast.Sequence:
		return anything
	case *ast.AliasPattern, *ast.AliasType:
		return alias
	case *ast.Let, *ast.Function, *ast.Match, *ast.Try, *ast.If, *ast.LetModule,
		*ast.LetException, *ast.LetItem, *ast.NewType, *ast.LetOp,
		*ast.OrPattern, *ast.ExceptionPattern, *ast.EffectPattern, *ast.ArrowType, *ast.FunctorType,
		*ast.FunctorModule, *ast.FunctorModuleType, *ast.WithModuleType, *ast.TypeOfModuleType:
		return open
	case *ast.SetField, *ast.SetInstanceVar:
		return assignment
	case *ast.Tuple, *ast.TuplePattern, *ast.TupleType:
		return tuple
	case *ast.While, *ast.For, *ast.New, *ast.Assert, *ast.Lazy, *ast.Object, *ast.LazyPattern, *ast.IntervalPattern:
		return call
	case *ast.Send:
		return send
	case *ast.Field:
		return dotted
	}
	return atom
}

func (t *text) constantLevel(n ast.Node, c *ast.Constant) level {
	if first := t.s[t.bare(n).start]; first == '-' || first == '+' {
		return signed
	}
	return choose(c.Kind == ast.IntConstant || c.Kind == ast.FloatConstant, word, atom)
}

// keywordPayload returns the payload of e if e is written as let%ext or the like.
func keywordPayload(e *ast.ExtensionExpr) ast.Expr {
	inner := ast.PayloadExpr(e.Ext.Payload)
	if inner != nil && inner.Location().Start().Offset() < e.Ext.Name.Loc.Start().Offset() {
		return inner
	}
	return nil
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// leastFor returns the least level that may stand where n does.
func (t *text) leastFor(n, host ast.Node) level {
	s := t.spanOf(n)
	switch before := t.byteBefore(s.start); {
	case before == '(' && t.precedes(s.end, ")"):
		return anything
	case before == '.' && categoryOf(n) <= patterns && isOpen(host): // M.[a]
		return atom + 1
	}
	switch categoryOf(n) {
	case exprs:
		return t.leastExpr(n, host)
	case patterns:
		return t.leastPattern(n, host)
	case types:
		return leastType(n, host)
	case modules, moduleTypes:
		switch host := host.(type) {
		case *ast.ApplyModule:
			return choose(host.Arg == n, atom+1, call)
		case *ast.WithModuleType, *ast.TypeOfModuleType:
			return call
		case *ast.FunctorModuleType:
			return choose(host.Result == n, open, call)
		}
		return open
	}
	return anything
}

func isOpen(n ast.Node) bool { return sameType(n, &ast.Open{}) || sameType(n, &ast.OpenPattern{}) }

func (t *text) leastExpr(n, host ast.Node) level {
	switch host := host.(type) {
	case *ast.Apply:
		return t.leastOperand(n, host)
	case *ast.Tuple:
		if head := host.Parts[0].Value; host.Loc.IsGhost() {
			return choose(t.isCons(head), choose(head == n, cons+1, cons), attributed)
		}
		for _, part := range host.Parts {
			if part.Label != "" && part.Value == n {
				return word
			}
		}
		return tuple + 1
	case *ast.Construct, *ast.Variant, *ast.Assert, *ast.Lazy, *ast.ApplyClass:
		return word
	case *ast.Field:
		return dotted
	case *ast.Send:
		return send
	case *ast.SetField:
		return choose(host.Record == n, dotted, open)
	case *ast.SetInstanceVar:
		return open
	case *ast.Record:
		return choose(host.Base == n, send, attributed)
	case *ast.Sequence:
		return choose(host.First == n, attributed, anything)
	case *ast.If, *ast.Array, *ast.Override, *ast.Constraint, *ast.Coerce, *ast.UnpackModule:
		return attributed
	}
	return anything
}

func (t *text) leastOperand(n ast.Node, e *ast.Apply) level {
	first := e.Args[0].Value == n
	switch t.formOf(e) {
	case infixCall:
		_, left, right := operatorLevel(e.Fn.(*ast.Ident).Path.Name)
		return choose(first, left, right)
	case signCall:
		return call
	case prefixCall:
		return atom
	case indexCall:
		if isAssignment(e) && e.Args[len(e.Args)-1].Value == n {
			return open
		}
		return choose(first, dotted, tuple+1)
	}
	return choose(e.Fn == n, send, word)
}

func (t *text) leastPattern(n, host ast.Node) level {
	switch host := host.(type) {
	case *ast.TuplePattern:
		head := host.Parts[0].Pattern
		return choose(host.Loc.IsGhost() && head == n && t.isCons(head), cons+1, cons)
	case *ast.ConstructPattern, *ast.VariantPattern, *ast.LazyPattern, *ast.Param, *ast.FunClass, *ast.EffectPattern:
		return word
	case *ast.ExceptionPattern:
		return call
	case *ast.OrPattern:
		return choose(host.Left == n, open, tuple)
	case *ast.Binding:
		return choose(host.Annotation == nil, tuple, word)
	}
	return alias
}

func leastType(n, host ast.Node) level {
	switch host := host.(type) {
	case *ast.ArrowType:
		return choose(host.Param == n, tuple, open)
	case *ast.ArrowClassType:
		return tuple
	case *ast.NamedType:
		return choose(len(host.Args) == 1, atom, alias)
	case *ast.Function:
		return choose(host.Loc.IsGhost(), alias, atom)
	case *ast.TupleType, *ast.SubclassType, *ast.ConstructorDecl, *ast.ExtensionConstructor:
		return atom
	}
	return alias
}

// A follower is the kind of token after an expression. The later in this list, the
// more expressions would take it in.
type follower uint8

const (
	beforeEnd follower = iota // a closing bracket, or a keyword such as in
	beforeBar
	beforeSemi
	beforeElse
	beforeOperator
)

// followerAt classifies the token that starts at i.
func (t *text) followerAt(i int) follower {
	rest := t.s[i:]
	for _, closing := range [...]string{")", "]", "}", "|]", ">}", ";;", "[@@", "[%%", "->"} {
		if strings.HasPrefix(rest, closing) {
			return beforeEnd
		}
	}
	switch name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, token.IsNameChar))]; {
	case name == "else":
		return beforeElse
	case name == "with", strings.HasPrefix(rest, "|") && (len(rest) == 1 || !isSymbol(rest[1])):
		return beforeBar
	case strings.HasPrefix(rest, ";"):
		return beforeSemi
	case rest == "", name != "" && token.InfixPrecedence(name) == token.NoPrecedence:
		return beforeEnd
	}
	return beforeOperator
}

func isSymbol(c byte) bool { return strings.IndexByte(symbols, c) >= 0 }

// swallows reports whether the bare text of e would take in the token after it.
func (t *text) swallows(e ast.Node, next follower) bool {
	end := t.unterminated(t.bare(e)).end
	for next > beforeEnd && e != nil && !t.isBlock(e) {
		switch n := e.(type) {
		case *ast.Match, *ast.Try, *ast.FunctionCases:
			return true
		case *ast.If:
			if next == beforeOperator || next == beforeElse && n.Else == nil {
				return true
			}
		case *ast.ExtensionExpr:
			e = keywordPayload(n)
			continue
		case ast.Expr:
			if next >= beforeSemi && t.levelOf(n) == open {
				return true
			}
		}
		e = t.lastPart(e, end)
	}
	return false
}

// lastPart returns the expression in e that ends at end without a bracket, or nil.
func (t *text) lastPart(e ast.Node, end int) (last ast.Node) {
	ast.Inspect(e, func(n ast.Node) bool {
		if n == e || n.Location().IsNone() {
			return true
		}
		if t.unterminated(t.spanOf(n)).end == end && !t.isWrapped(n) {
			last = n
		}
		return false
	})
	return last
}

// A place is where a node is about to be written.
type place struct {
	least level
	next  follower
	host  ast.Node
}

// fits reports whether the bare text of n may stand at p.
func (t *text) fits(n ast.Node, p place) bool {
	least := p.least
	if f, ok := n.(*ast.Function); ok {
		if host, ok := p.host.(*ast.Function); ok && len(f.Params) == 0 && host.Body != nil {
			return false // its cases would add to the arity
		}
		if _, ok := p.host.(*ast.Apply); ok && least < signed {
			least = open // m >>= fun x -> …
		}
	}
	return t.levelOf(n) >= least && (categoryOf(n) != exprs || !t.swallows(n, p.next))
}
