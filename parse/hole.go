package parse

import (
	"strings"

	"github.com/graft/graft/ast"
)

// A holeKind tells whether a name is a hole of a template.
type holeKind uint8

const (
	noHole       holeKind = iota
	singleHole            // $1
	sequenceHole          // $1...
	lineHole              // $1... at the start of a line, which continues nothing before it
)

// isHole reports whether a hole starts at i.
func (l *lexer) isHole(i int) bool { return l.holes && l.byteAt(i) == '$' && l.is(i+1, cDigit) }

// hole reads $1 or $1....
func (l *lexer) hole(t *lexeme, i int) int {
	end := l.skip(i+1, cDigit)
	t.kind, t.hole = kLower, singleHole
	if strings.HasPrefix(l.src[end:], "...") {
		end += len("...")
		t.hole = sequenceHole
		if before := strings.TrimRight(l.src[:i], " \t"); strings.HasSuffix(before, "\n") {
			t.hole = lineHole
		}
	}
	t.text = l.src[i:end]
	return end
}

// templateSymbols is symbols for a template, where a hole ends the run and $$ is
// one dollar.
func (l *lexer) templateSymbols(t *lexeme, i, end int, class charClass) int {
	for l.is(end, class) && !l.isHole(end) {
		if strings.HasPrefix(l.src[end:], "$$") {
			end++
		}
		end++
	}
	t.text = strings.ReplaceAll(l.src[i:end], "$$", "$")
	return end
}

func (p *parser) atHole() bool         { return p.tok.hole != noHole }
func (p *parser) atSequenceHole() bool { return p.tok.hole == sequenceHole || p.tok.hole == lineHole }

// atModuleHole reports whether what follows a hole in an expression shows that it is no
// record: it is a module in $1.C, $1.( + ) and $1.M.( … ), but may be either in $1.M.x.
func (p *parser) atModuleHole() bool {
	n := p.peekPastModules()
	if p.peek(n) != kDot {
		return n > 1 && p.peek(n) != kDotOp
	}
	if n > 1 {
		return p.peek(n+1) != kLower
	}
	return p.peek(2) == kLParen && p.namesOperator(p.peek(3), 3)
}

// atFieldOfModuleHole reports whether the hole that starts a record is the module of its
// first field, as in { $1.x = e }.
func (p *parser) atFieldOfModuleHole() bool {
	n := p.peekPastModules()
	if p.peek(n) != kDot || p.peek(n+1) != kLower {
		return false
	}
	next := p.peek(n + 2)
	return next == kEqual || next == kSemi || next == kRBrace || next == kColon
}

// peekPastModules returns how far ahead the lexeme is that follows { . UPPER }.
func (p *parser) peekPastModules() int {
	n := 1
	for p.peek(n) == kDot && p.peek(n+1) == kUpper && n < 2*MaxNesting {
		n += 2
	}
	return n
}

// atHoleCase reports whether a hole stands for whole cases. In $1 | _ -> e, it is
// half of an or-pattern instead.
func (p *parser) atHoleCase() bool {
	if !p.atHole() {
		return false
	}
	switch next := p.peek(1); next {
	case kArrow, kWhen, kDot:
		return false
	default:
		return p.atSequenceHole() || !continuesPattern(next) && terminals[next].roles&startsPattern == 0
	}
}

func (p *parser) holeCase() *ast.Case {
	name := p.name()
	return &ast.Case{Pattern: p.varPattern(name), Body: &ast.Unreachable{Meta: ast.Meta{Loc: name.Loc}}}
}

// holeAlternatives parses | $1..., which is the only pattern that starts with a bar.
func (p *parser) holeAlternatives() ast.Pattern {
	if !p.holes || p.peek(1) != kLower || p.ahead[0].hole == noHole || p.ahead[0].hole == singleHole {
		pat, _ := p.patternOperand() // which fails
		return pat
	}
	start := p.start()
	p.next()
	hole := p.varPattern(p.name())
	return &ast.OrPattern{Meta: p.meta(start), Left: hole, Right: hole}
}

func (p *parser) holeItem() ast.Item {
	name := p.name()
	return &ast.EvalItem{Meta: ast.Meta{Loc: name.Loc}, Value: p.ident(name)}
}

func (p *parser) holeSigItem() ast.SigItem {
	name := p.name()
	return &ast.ExtensionSigItem{
		Meta: ast.Meta{Loc: name.Loc},
		Ext:  &ast.Extension{Name: name, Payload: &ast.ItemsPayload{}},
	}
}
