package grammar

import (
	"strings"
	"sync"
)

// A Level is the operators of one precedence. Each field lists keywords or
// symbols, with spaces between them.
type Level struct {
	Left, Right     string // infix, by associativity
	Prefix, Postfix string
}

// Operators parses expressions of type E by precedence, after Pratt. Each function
// that builds a node gets the [Node] to embed in it.
type Operators[E any] struct {
	Levels []Level // loosest first

	// Operand parses what has no operator. If there is none, it calls [Parser.Expected].
	Operand func(p *Parser) E

	Prefix func(p *Parser, n Node, op Token, operand E) E
	Infix  func(p *Parser, n Node, op Token, left, right E) E

	// Postfix is called once op is taken, and may read on, as a call, an index or
	// ?: must. Its node is then p.Since(start).
	Postfix func(p *Parser, start Mark, op Token, operand E) E

	once     sync.Once
	prefixes map[string]int
	suffixes map[string]suffix
}

// A suffix is an operator that follows an operand.
type suffix struct {
	level   int
	right   int // the loosest level of the right operand
	postfix bool
}

func (o *Operators[E]) index() {
	o.prefixes, o.suffixes = map[string]int{}, map[string]suffix{}
	for i, level := range o.Levels {
		add := func(list string, s suffix) {
			for op := range strings.FieldsSeq(list) {
				o.suffixes[op] = s
			}
		}
		add(level.Left, suffix{level: i, right: i + 1})
		add(level.Right, suffix{level: i, right: i})
		add(level.Postfix, suffix{level: i, postfix: true})
		for op := range strings.FieldsSeq(level.Prefix) {
			o.prefixes[op] = i
		}
	}
}

// Parse parses an expression. Give it to [Choice].
func (o *Operators[E]) Parse(p *Parser) E { return o.ParseFrom(p, 0) }

// ParseFrom parses an expression whose outer operators are of Levels[loosest] or tighter.
func (o *Operators[E]) ParseFrom(p *Parser, loosest int) (e E) {
	o.once.Do(o.index)
	start, outer := p.Mark(), p.peak
	p.peak = 0
	p.descend()
	if level, ok := o.prefixes[p.lex.Peek().Value]; ok {
		op := p.Next()
		e = o.ParseFrom(p, level)
		e = o.Prefix(p, p.Since(start), op, e)
	} else {
		e = o.Operand(p)
	}
	for {
		s, ok := o.suffixes[p.lex.Peek().Value]
		if !ok || s.level < loosest {
			break
		}
		p.reach(p.peak + 1) // all that was read so far sinks one level
		if op := p.Next(); s.postfix {
			e = o.Postfix(p, start, op, e)
		} else {
			right := o.ParseFrom(p, s.right)
			e = o.Infix(p, p.Since(start), op, e, right)
		}
	}
	p.depth, p.peak = p.depth-1, max(outer, p.peak)
	return e
}
