package parse

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// A history is what hints need to know of the lexemes before an error. A field that
// has found no lexeme is zero.
type history struct {
	last, secondLast lexeme

	comment   lexeme   // the latest that opens a comment in another language; it may be the error's own
	operators []string // such openers that the source has named as operators, as in ( // )
	elseIf    lexeme   // the other language's word for else if, since the latest if or then

	// let is the latest that looks like a definition, but follows the then or the else in
	// beforeLet: it starts a line, and is indented no further than the if.
	let       ast.Loc
	beforeLet lexeme
	margin    int // the column where the line of the latest if starts
	indent    int // the column where the current line starts
}

// readHistory scans src again, as far as the lexeme at the place of an error.
func readHistory(name, src string, opts Options, place ast.Loc) (h *history) {
	h = &history{}
	var again error // if the error was the lexer's
	defer catch(&again)
	var l lexer
	var t lexeme
	l.open(name, src, opts)
	for l.scan(&t); t.kind != kEOF && t.loc.Start().Offset() < place.Start().Offset(); l.scan(&t) {
		h.add(t)
	}
	if sameStart(t.loc, place) {
		h.noteComment(t)
	}
	return h
}

func (h *history) add(t lexeme) {
	startsLine := !sameLine(h.last.loc, t.loc)
	if startsLine {
		h.indent = t.loc.Start().Column()
	}
	h.noteComment(t)
	switch {
	case t.kind == kRParen && h.secondLast.kind == kLParen && h.last.loc == h.comment.loc:
		h.operators = append(h.operators, commentOpener(h.comment))
		h.comment = lexeme{}
	case t.kind == kLower && (t.text == "elif" || t.text == "elsif" || t.text == "elseif"):
		h.elseIf = t
	case t.kind == kIf:
		h.elseIf, h.margin = lexeme{}, h.indent
	case t.kind == kThen:
		h.elseIf = lexeme{}
	case t.kind == kLet && startsLine && opensBranch(h.last.kind) && h.indent <= h.margin:
		h.let, h.beforeLet = t.loc, h.last
	}
	h.secondLast, h.last = h.last, t
}

// noteComment records t if it is the first on its line to open a comment. In the middle
// of a line, # and -- are too common in OCaml to count.
func (h *history) noteComment(t lexeme) {
	opener := commentOpener(t)
	if opener == "" || sameLine(h.comment.loc, t.loc) || slices.Contains(h.operators, opener) {
		return
	}
	if opener[0] == '/' || !sameLine(h.last.loc, t.loc) {
		h.comment = t
	}
}

// commentOpener returns the start of t, if another language opens a comment with that.
func commentOpener(t lexeme) string {
	if t.kind == kHash {
		return "#"
	}
	if t.kind.isOperator() {
		for _, opener := range []string{"//", "/*", "--"} {
			if strings.HasPrefix(t.text, opener) {
				return opener
			}
		}
	}
	return ""
}

func opensBranch(k kind) bool { return k == kThen || k == kElse }

// sameLine reports whether b starts on the line where a ends. A may be none.
func sameLine(a, b ast.Loc) bool {
	return a != ast.Loc{} && a.End().Line().Start == b.Start().Line().Start
}

// sameStart compares places from two scans, which do not share their lines. A may be none.
func sameStart(a, b ast.Loc) bool { return a != ast.Loc{} && a.Start().Offset() == b.Start().Offset() }
