package parse

import (
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/slab"
)

// A parser descends OCaml's grammar, and never goes back. Above each method is
// the rule that it parses, where [ ] marks an option and { } a repetition, and a
// bracket that is a terminal is quoted.
//
// A node is not yet shared while it is being parsed, so the parser changes nodes
// in place. The order of a composite literal's fields is the order of parsing: Meta
// comes last, when the node's end is known.
type parser struct {
	lexer
	arena

	tok      lexeme
	ahead    []lexeme // those after tok that peek has read
	prevEnd  ast.Pos  // of the lexeme before tok
	prevKind kind
	depth    int // of nesting

	paramStart ast.Pos // of the last pattern that is a whole parameter

	suspicion  suspicion // the latest
	typedField string    // the field of a record whose type is being parsed

	spine   slab.Stack[openExpr]
	conses  slab.Stack[openCons]
	letGaps slab.Stack[*docGap]
}

// A failure is the panic that carries an error out of the lexer or the parser.
type failure struct{ diagnostic *ast.Diagnostic }

func fail(d *ast.Diagnostic) { panic(failure{d}) }

// catch stores a failure in *err. It must be deferred.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.diagnostic
	default:
		panic(r)
	}
}

// next moves to the next lexeme.
func (p *parser) next() {
	p.prevEnd, p.prevKind = p.tok.loc.End(), p.tok.kind
	if len(p.ahead) == 0 {
		p.scan(&p.tok)
		return
	}
	p.tok = p.ahead[0]
	p.ahead = p.ahead[:copy(p.ahead, p.ahead[1:])]
}

// peek returns the kind of the nth lexeme after the current one.
func (p *parser) peek(n int) kind {
	for len(p.ahead) < n {
		p.ahead = append(p.ahead, lexeme{})
		p.scan(&p.ahead[len(p.ahead)-1])
	}
	return p.ahead[n-1].kind
}

func (p *parser) at(k kind) bool { return p.tok.kind == k }

// starts reports whether the current lexeme can begin a construct.
func (p *parser) starts(r role) bool { return terminals[p.tok.kind].roles&r != 0 }

// continues is starts for a construct that would be an argument of what precedes it.
func (p *parser) continues(r role) bool { return p.starts(r) && p.tok.hole != lineHole }

// got moves past the current lexeme if it is a k.
func (p *parser) got(k kind) bool {
	if !p.at(k) {
		return false
	}
	p.next()
	return true
}

// want moves past the current lexeme, which must be a k.
func (p *parser) want(k kind) {
	if !p.got(k) {
		fail(p.unexpected(quoted(k)))
	}
}

// An opener is a bracket or a keyword that needs a partner.
type opener struct {
	kind kind
	loc  ast.Loc
}

func (o opener) start() ast.Pos { return o.loc.Start() }

// opener moves past the current lexeme, and returns it.
func (p *parser) opener() opener {
	o := opener{p.tok.kind, p.tok.loc}
	p.next()
	return o
}

// wantOpener is opener for a lexeme that must be a k.
func (p *parser) wantOpener(k kind) opener {
	o := opener{k, p.tok.loc}
	p.want(k)
	return o
}

// close moves past the k that is the partner of o.
func (p *parser) close(o opener, k kind) {
	if !p.got(k) {
		p.failUnclosed(o, k)
	}
}

func (p *parser) failUnclosed(o opener, k kind) {
	fail(p.unexpected(quoted(k)).Notef(o.loc, "This %s might be unmatched.", quoted(o.kind)))
}

func quoted(k kind) string { return `"` + terminals[k].text + `"` }

// unexpected returns the error for a current lexeme that does not fit.
func (p *parser) unexpected(expected string) *ast.Diagnostic {
	found := `"` + abridge(p.source(p.tok.loc)) + `"`
	switch k := p.tok.kind; {
	case k == kEOF:
		found = "the end of the input"
	case k == kString:
		found = "a string"
	case k == kChar:
		found = "a character"
	case k.isKeyword():
		found = "the keyword " + found
	}
	d := syntaxError(p.tok.loc, "found %s, expected %s", found, expected)
	if p.at(kEffect) {
		d = d.Notef(ast.Loc{}, `effect is a keyword from OCaml 5.3. As a name, it is written \#effect.`)
	}
	return d
}

// expected stops at a current lexeme that is not what the grammar needs.
func (p *parser) expected(what string) { fail(p.unexpected(what)) }

func syntaxError(loc ast.Loc, format string, args ...any) *ast.Diagnostic {
	return ast.Errorf(loc, "Syntax error: %s.", fmt.Sprintf(format, args...))
}

// abridge cuts text down to what suits a message.
func abridge(text string) string {
	const most = 40
	end := strings.IndexAny(text, "\r\n")
	if end < 0 || end > most {
		end = most
	}
	if len(text) > end {
		text = text[:end] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// start returns where the current lexeme starts.
func (p *parser) start() ast.Pos { return p.tok.loc.Start() }

// span returns the location from start to the end of the last lexeme parsed.
func (p *parser) span(start ast.Pos) ast.Loc { return ast.Span(start, p.prevEnd) }

func (p *parser) meta(start ast.Pos) ast.Meta  { return ast.Meta{Loc: p.span(start)} }
func (p *parser) ghost(start ast.Pos) ast.Meta { return ast.Meta{Loc: p.span(start).Ghost()} }

// widen makes a node take in the parentheses that began at start.
func (p *parser) widen(m *ast.Meta, start ast.Pos) {
	if !m.Loc.IsGhost() {
		m.Stack = p.locStacks.Put(ast.LocStack{Loc: m.Loc, Next: m.Stack})
	}
	m.Loc = p.span(start)
}

// enter begins a level of nesting, and leave ends it. Each cycle of calls in the
// parser passes through enter.
func (p *parser) enter() {
	p.depth++
	if p.depth > MaxNesting {
		p.failNesting()
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) failNesting() {
	fail(ast.Errorf(p.tok.loc, "The input is nested more than %d levels deep here, which is graft's limit.",
		MaxNesting))
}

// limitChain refuses a chain that is parsed in a loop as soon as it has more
// levels than a tree may, so that no more memory is spent on it.
func (p *parser) limitChain(levels int) {
	if levels > ast.MaxDepth {
		p.failChain()
	}
}

func (p *parser) failChain() {
	fail(ast.Errorf(p.tok.loc, "This chain makes the tree more than %d levels deep, which is graft's limit.",
		ast.MaxDepth).
		Notef(ast.Loc{}, "Each element of a list counts twice. Split the expression, or use an array."))
}

// limitDepth refuses n, which began at start, if it is too deep. No byte of source
// makes more than two levels, so that short nodes need no walk.
func (p *parser) limitDepth(n ast.Node, start ast.Pos) {
	if p.prevEnd.Offset()-start.Offset() < ast.MaxDepth/2 {
		return
	}
	if d := ast.CheckDepth(n); d != nil {
		fail(d)
	}
}

// separated parses one element or more, with a separator between them.
func separated[T any](p *parser, separator kind, element func() T) []T {
	list := []T{element()}
	for p.got(separator) {
		list = append(list, element())
	}
	return list[:len(list):len(list)]
}

// moreBefore moves past a semicolon, and reports whether an element follows it
// in place of the closing bracket.
func (p *parser) moreBefore(closer kind) bool { return p.got(kSemi) && !p.at(closer) }
