package printer

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// A call tells how an application is written.
type call struct {
	kind  callKind
	level level
	op    string // the operator, if any
}

type callKind uint8

const (
	plainCall  callKind = iota // f a b
	infixCall                  // a + b   a ## b
	assignCall                 // a := b
	signCall                   // -a
	prefixCall                 // !a
	indexCall                  // a.(i)   a.%[i] <- b
)

func infixLevel(precedence token.Precedence) level { return levelInfix + level(precedence) }

func (p *printer) callOf(e *ast.Apply) call {
	plain := call{plainCall, levelApply, ""}
	fn, ok := e.Fn.(*ast.Ident)
	isLabelled := func(a *ast.Arg) bool { return a.Label.Kind != ast.NoLabel }
	if !ok || len(fn.Attrs) > 0 || slices.ContainsFunc(e.Args, isLabelled) {
		return plain
	}
	name := fn.Path.Name
	if op, ok := indexOf(&fn.Path, e.Args); ok {
		if op.Assign {
			return call{indexCall, levelAssign, name}
		}
		return call{indexCall, levelDot, name}
	}
	if fn.Path.Prefix != nil {
		return plain
	}
	switch class := token.Classify(name); {
	case class == token.Infix && len(e.Args) == 2:
		if name == ":=" {
			return call{assignCall, levelAssign, name}
		}
		return call{infixCall, infixLevel(token.InfixPrecedence(name)), name}
	case class == token.Hash && len(e.Args) == 2:
		return call{infixCall, levelHash, name}
	case class == token.Prefix && len(e.Args) == 1:
		// The parser would make a sign part of a number.
		lit, ok := e.Args[0].Value.(*ast.Literal)
		if (name == "~-" || name == "~-." || name == "~+" || name == "~+.") && (!ok || !isNumber(&lit.Value)) {
			return call{signCall, infixLevel(token.Negate), name[1:]}
		}
		return call{prefixCall, levelDot, name}
	}
	return plain
}

// indexOf returns the brackets to write a call of fn with, if the parser reads
// them as that call. Many is set if the indices are passed as an array.
func indexOf(fn *ast.Path, args []*ast.Arg) (op token.IndexOperator, ok bool) {
	indices, least := 1, 2
	switch module := fn.Prefix; {
	case fn.Name != "" && fn.Name[0] == '.':
		op, ok = token.SplitIndex(fn.Name)
	case module == nil || fn.Name != "get" && fn.Name != "set":
	case module.Is("Array"):
		op, ok = token.IndexOperator{Dot: ".", Open: '(', Close: ')', Assign: fn.Name == "set"}, true
	case module.Is("String"):
		op, ok = token.IndexOperator{Dot: ".", Open: '[', Close: ']'}, fn.Name == "get"
	case module.Prefix != nil && module.Prefix.Is("Bigarray") && len(args) > 1:
		op = token.IndexOperator{
			Dot:    ".",
			Open:   '{',
			Close:  '}',
			Assign: fn.Name == "set",
			Many:   module.Name == "Genarray",
		}
		dimensions := slices.Index([]string{"Array1", "Array2", "Array3"}, module.Name) + 1
		_, tuple := args[1].Value.(*ast.Tuple)
		indices = max(dimensions, 1)
		least = 4
		ok = op.Many || dimensions > 1 || dimensions == 1 && !tuple
	}
	if op.Assign {
		indices++
	}
	if !ok || len(args) != 1+indices {
		return op, false
	}
	if op.Many {
		array, isArray := args[1].Value.(*ast.Array)
		return op, isArray && len(array.Attrs) == 0 && len(array.Elems) >= least
	}
	return op, true
}

func (p *printer) apply(e *ast.Apply, next follower) {
	switch c := p.callOf(e); c.kind {
	case plainCall:
		p.plainCall(e)
	case infixCall:
		p.infix(e, c, next)
	case assignCall:
		p.open()
		p.operand(e.Args[0].Value, levelInfix)
		p.assigned(" :=", e.Args[1].Value, next)
	case signCall:
		p.word(c.op)
		_, word := e.Args[0].Value.(*ast.Ident)
		p.wordIf(!word, " ")
		p.operand(e.Args[0].Value, levelApply)
	case prefixCall:
		p.word(c.op)
		p.operand(e.Args[0].Value, levelAtom)
	case indexCall:
		p.index(e, next)
	}
}

func (p *printer) index(e *ast.Apply, next follower) {
	fn := &e.Fn.(*ast.Ident).Path
	op, _ := indexOf(fn, e.Args)
	indices := e.Args[1:]
	if op.Assign {
		indices = indices[:len(indices)-1]
		p.open()
	}
	p.operand(e.Args[0].Value, levelDot)
	separator := byte(',')
	if op.Dot != "." {
		separator = ';'
		if fn.Prefix != nil {
			p.char('.')
			p.path(fn.Prefix, upperName)
		}
	}
	p.word(op.Dot)
	p.char(op.Open)
	if op.Many {
		p.elements(indices[0].Value.(*ast.Array).Elems, separator, levelInfix)
	} else {
		for i, index := range indices {
			p.wordIf(i > 0, ", ")
			p.operand(index.Value, levelInfix)
		}
	}
	p.char(op.Close)
	if op.Assign {
		p.assigned(" <-", e.Args[len(e.Args)-1].Value, next)
	}
}

// infix writes a chain of operators of one level, as one group. A function at
// its end starts on the line of the last operator, as in m >>= fun x ->.
func (p *printer) infix(e *ast.Apply, c call, next follower) {
	between := markFill
	if c.level <= infixLevel(token.Conjunction) || c.op == "|>" {
		between = markSpace
	}
	p.open()
	p.open()
	if c.level != levelHash && token.Precedence(c.level-levelInfix).RightAssociative() {
		for {
			p.operand(e.Args[0].Value, c.level+1)
			p.operator(c.op, between)
			rest, restCall := p.chained(e.Args[1].Value, c.level)
			if rest == nil {
				break
			}
			e, c = rest, restCall
		}
	} else {
		p.leftOperands(e, c, between)
	}
	last := e.Args[1].Value
	if f := asLambda(last); f != nil && c.level != levelHash && next < reach(f) {
		p.lambda(f, 0, next)
	} else {
		p.operand(last, c.level+1)
		p.close()
	}
	p.close()
}

// leftOperands writes a chain that associates to the left, up to its last operator.
func (p *printer) leftOperands(e *ast.Apply, c call, between markKind) {
	if first, firstCall := p.chained(e.Args[0].Value, c.level); first != nil {
		p.leftOperands(first, firstCall, between)
		p.operand(first.Args[1].Value, c.level+1)
	} else {
		p.operand(e.Args[0].Value, c.level)
	}
	p.operator(c.op, between)
}

func (p *printer) operator(op string, before markKind) {
	p.split(before, 0)
	p.word(op)
	p.char(' ')
}

// chained returns e if it is a use of an infix operator of level l.
func (p *printer) chained(e ast.Expr, l level) (*ast.Apply, call) {
	if e, ok := e.(*ast.Apply); ok && len(e.Attrs) == 0 && len(e.Args) == 2 {
		if c := p.callOf(e); c.kind == infixCall && c.level == l {
			return e, c
		}
	}
	return nil, call{}
}

// plainCall fills lines with the arguments. If the last is a function, its body
// is indented as the call's; a function elsewhere gives each argument a line.
func (p *printer) plainCall(e *ast.Apply) {
	between := markFill
	first := slices.IndexFunc(e.Args, func(a *ast.Arg) bool { return asLambda(a.Value) != nil })
	hugs := first == len(e.Args)-1
	if hugs {
		p.open()
	} else if first >= 0 {
		between = markSpace
	}
	p.open()
	if _, isNew := e.Fn.(*ast.New); isNew {
		p.operand(e.Fn, levelApply)
	} else {
		p.operand(e.Fn, levelHash)
	}
	for i, a := range e.Args {
		if hugs && i == first {
			p.split(markDock, 2)
			p.lambdaArg(a)
		} else {
			p.split(between, 2)
			p.arg(a)
		}
	}
	p.close()
}

func (p *printer) arg(a *ast.Arg) {
	if asLambda(a.Value) != nil {
		p.open()
		p.open()
		p.lambdaArg(a)
		p.close()
		return
	}
	if a.Label.Kind != ast.NoLabel {
		if isVar(a.Value, a.Label.Name) {
			p.pun(a.Label, a.Value.Location())
			return
		}
		p.label(a.Label, a.Value.Location())
	}
	p.operand(a.Value, levelArg)
}

// lambdaArg writes an argument that is a function. Like lambda, it closes one group.
func (p *printer) lambdaArg(a *ast.Arg) {
	p.label(a.Label, a.Value.Location())
	p.char('(')
	p.lambda(asLambda(a.Value), 2, beforeEnd)
	p.char(')')
}
