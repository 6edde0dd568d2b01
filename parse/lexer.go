package parse

import (
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/charset"
	"github.com/graft/graft/internal/base/slab"
)

// A lexeme is one terminal as it stands in the source.
type lexeme struct {
	kind   kind
	suffix byte     // of a number
	hole   holeKind // a hole has the kind kLower
	loc    ast.Loc
	text   string     // a name without escapes, or the Text of a constant
	docs   *docGap    // the doc comments before it, if any
	quote  *quotation // of a string in braces
}

// A lexer cuts source into lexemes. Its offsets index src; those of the positions
// that it makes are greater by base.
type lexer struct {
	src     string
	offset  int
	base    int
	version ast.Version
	holes   bool

	current ast.Line  // the line that offset is on
	line    *ast.Line // the shared copy of current, made when first needed
	lines   slab.Slab[ast.Line]

	onComment func(loc ast.Loc, doc bool) // optional
}

// open prepares l to read src.
func (l *lexer) open(name, src string, opts Options) {
	tablesOnce.Do(fillTables)
	l.src = src
	l.version = opts.Version.OrDefault()
	l.holes = opts.Holes
	l.current = ast.Line{File: name, Number: 1}
	if opts.Start != (ast.Pos{}) {
		l.line, l.base = opts.Start.Line(), opts.Start.Offset()
		l.current = *l.line
	} else {
		l.src = strings.TrimPrefix(src, "\uFEFF")
		if strings.HasPrefix(l.src, "#!") {
			first, _, _ := strings.Cut(l.src, "\n")
			l.offset = len(first)
		}
	}
	if len(l.src) > ast.MaxOffset-l.base {
		fail(ast.Errorf(l.loc(0, 0), "The input is longer than %d bytes, which is graft's limit.", ast.MaxOffset))
	}
	if charset.IsWide(src) {
		fail(ast.Errorf(l.loc(0, 0), charset.WideMessage))
	}
}

// pos returns the position of offset i, which is on the current line.
func (l *lexer) pos(i int) ast.Pos {
	if l.line == nil {
		l.shareLine()
	}
	return l.line.At(l.base + i)
}

func (l *lexer) shareLine() { l.line = l.lines.Put(l.current) }

// loc returns the location from offset i to offset j of the current line.
func (l *lexer) loc(i, j int) ast.Loc { return ast.Span(l.pos(i), l.pos(j)) }

// source returns the text at loc.
func (l *lexer) source(loc ast.Loc) string {
	return l.src[loc.Start().Offset()-l.base : loc.End().Offset()-l.base]
}

// holds reports whether loc starts in the source.
func (l *lexer) holds(loc ast.Loc) bool {
	offset := loc.Start().Offset() - l.base
	return !loc.IsNone() && 0 <= offset && offset <= len(l.src)
}

// newLine notes that a line starts at offset i.
func (l *lexer) newLine(i int) {
	l.current.Number++
	l.current.Start = l.base + i
	l.line = nil
}

// failf stops with an error from offset i to offset j of the current line.
func (l *lexer) failf(i, j int, format string, args ...any) {
	fail(ast.Errorf(l.loc(i, min(j, len(l.src))), format, args...))
}

// need stops at loc unless the source is of the version that added what, or later.
func (l *lexer) need(version ast.Version, loc ast.Loc, what string) {
	if l.version < version {
		fail(ast.Errorf(loc, "%s needs -ocaml-version %s or later: this is read as OCaml %s.",
			what, version, l.version))
	}
}

// scan reads the next lexeme into t.
func (l *lexer) scan(t *lexeme) {
	docs := l.skipSpace()
	i := l.offset
	start := l.pos(i)
	*t = lexeme{docs: docs}
	switch c := l.byteAt(i); {
	case charClasses[c]&cLetter != 0:
		l.offset = l.word(t, i)
	case i < len(l.src):
		l.offset = l.nonWord(t, i)
	}
	t.loc = ast.Span(start, l.pos(l.offset))
}

// skipSpace moves past blanks, comments and line directives, and returns the doc
// comments among them.
func (l *lexer) skipSpace() (docs *docGap) {
	src, i := l.src, l.offset
	breaks := 0 // in a row; from two on, there has been a blank line
scan:
	for uint(i) < uint(len(src)) {
		switch src[i] {
		case ' ', '\t', '\f':
			i++
		case '\n':
			i++
			breaks++
			l.newLine(i)
		case '\r':
			end := l.lineEnd(i)
			if end == i {
				l.failf(i, i+1,
					"Illegal character: a carriage return without a line feed. Save the file with LF or CRLF line ends.")
			}
			i = end - 1
		case '(':
			if l.byteAt(i+1) != '*' {
				break scan
			}
			var doc docComment
			var isDoc bool
			i, doc, isDoc = l.comment(i)
			if isDoc {
				docs = docs.add(doc, breaks > 1)
			}
			if isDoc || breaks == 1 {
				breaks = 0
			}
		case '#':
			end := l.directive(i)
			if end == i {
				break scan
			}
			i = end
		default:
			break scan
		}
	}
	if docs != nil {
		docs.blankAfter = breaks > 1
	}
	l.offset = i
	return docs
}

// directive obeys the line directive at i and returns its end, or i if there is none.
//
//	# 42 "file.ml" anything
func (l *lexer) directive(i int) int {
	if l.base+i != l.current.Start {
		return i
	}
	rest := strings.TrimLeft(l.src[i+1:], " \t")
	first := len(l.src) - len(rest)
	digits := l.src[first:l.skip(first, cDigit)]
	rest, quoted := strings.CutPrefix(strings.TrimLeft(rest[len(digits):], " \t"), `"`)
	if digits == "" || !quoted {
		return i
	}
	end := len(l.src)
	if n := strings.IndexAny(rest, "\r\n"); n >= 0 {
		end, rest = end-len(rest)+n, rest[:n]
	}
	file, _, closed := strings.Cut(rest, `"`)
	if !closed {
		return i
	}
	number, err := strconv.ParseInt(digits, 10, 63)
	if err != nil {
		l.failf(i, end, "Invalid line directive: the line number is out of range.")
	}
	l.current, l.line = ast.Line{File: file, Number: int(number) - 1, Start: l.base + end}, nil
	return end
}

// The methods that read one sort of lexeme take its start, fill in t and return its end.

// word reads a keyword or a name that starts with an ASCII letter.
func (l *lexer) word(t *lexeme, i int) int {
	end := l.skip(i+1, cName)
	if l.byteAt(end) >= utf8Lead {
		return l.unusualName(t, i)
	}
	t.text = l.src[i:end]
	if c := l.src[i]; 'A' <= c && c <= 'Z' {
		t.kind = kUpper
		return end
	}
	t.kind = spellings.find(t.text).kind
	switch t.kind {
	case kEOF:
		t.kind = kLower
	case kEffect:
		if l.version < ast.OCaml503 {
			t.kind = kLower
		}
	case kLet, kAnd:
		if l.is(end, cBinderSymbol) && !l.isHole(end) {
			return l.bindingOperator(t, i, end)
		}
	}
	return end
}

func (l *lexer) bindingOperator(t *lexeme, i, symbols int) int {
	if t.kind == kLet {
		t.kind = kLetOp
	} else {
		t.kind = kAndOp
	}
	if l.src[symbols] == '<' { // the one symbol that can only come first
		symbols++
	}
	return l.symbols(t, i, symbols, cDotSymbol)
}

func (l *lexer) nonWord(t *lexeme, i int) int {
	switch c := l.src[i]; c {
	case '(':
		return t.fixed(kLParen, i)
	case ')':
		return t.fixed(kRParen, i)
	case ',':
		return t.fixed(kComma, i)
	case ']':
		return t.fixed(kRBracket, i)
	case '}':
		return t.fixed(kRBrace, i)
	case '`':
		return t.fixed(kBackquote, i)
	case ';':
		return l.longest(t, i, kSemiSemi, kSemi)
	case ':':
		return l.longest(t, i, kColonColon, kColonEqual, kColonGreater, kColon)
	case '[':
		return l.longest(t, i, kFloatingAttribute, kItemAttribute, kAttribute, kItemExtension, kExtension,
			kLBracketBar, kLBracketLess, kLBracketGreater, kLBracket)
	case '{':
		if end := l.quotedString(t, i); end > i {
			return end
		}
		return l.longest(t, i, kLBraceLess, kLBrace)
	case '"':
		return l.plainString(t, i)
	case '\'':
		return l.character(t, i)
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return l.number(t, i)
	case '.':
		return l.dot(t, i)
	case '~', '?':
		if end := l.label(t, i); end > i {
			return end
		}
		return l.operator(t, i, cSymbol|cHash, kPrefixOp)
	case '!':
		return l.operator(t, i, cSymbol|cHash, kPrefixOp)
	case '#':
		return l.operator(t, i, cSymbol|cHash, kHashOp)
	case '|', '>':
		if next := l.byteAt(i + 1); next == ']' || next == '}' && c == '>' {
			return l.longest(t, i, kBarRBracket, kGreaterRBrace, kGreaterRBracket)
		}
		return l.operator(t, i, cSymbol, kCompareOp)
	case '$', '=', '<', '&', '@', '^', '+', '-', '*', '/', '%':
		if l.isHole(i) {
			return l.hole(t, i)
		}
		end := l.operator(t, i, cSymbol, kEOF)
		if t.kind == kEOF {
			t.kind = infixKind(t.text)
		}
		return end
	}
	return l.unusualName(t, i)
}

// fixed makes t the terminal k, which has one spelling.
func (t *lexeme) fixed(k kind, i int) int {
	t.kind, t.text = k, terminals[k].text
	return i + len(t.text)
}

// longest reads the first of the kinds that is spelled at i. The last one is
// known to be there if no other is.
func (l *lexer) longest(t *lexeme, i int, kinds ...kind) int {
	last, second := len(kinds)-1, l.byteAt(i+1)
	for _, k := range kinds[:last] {
		if text := terminals[k].text; text[1] == second && strings.HasPrefix(l.src[i:], text) {
			return t.fixed(k, i)
		}
	}
	return t.fixed(kinds[last], i)
}

func (l *lexer) dot(t *lexeme, i int) int {
	if l.is(i+1, cDotSymbol) && !l.isHole(i+1) {
		t.kind = kDotOp
		return l.symbols(t, i, i+1, cSymbol)
	}
	if l.byteAt(i+1) == '~' {
		l.failf(i, i+2, "The characters .~ are reserved for MetaOCaml.")
	}
	return l.longest(t, i, kDotDot, kDot)
}

// operator reads a run of symbols, which has the kind otherwise unless it is a
// terminal of its own.
func (l *lexer) operator(t *lexeme, i int, class charClass, otherwise kind) int {
	end := l.symbols(t, i, i, class)
	t.kind = spellings.find(t.text).kind
	if t.kind == kEOF {
		t.kind = otherwise
	}
	return end
}

// symbols sets t's text to what lies between i and the end of the run of symbols
// that starts at from.
func (l *lexer) symbols(t *lexeme, i, from int, class charClass) int {
	if l.holes {
		return l.templateSymbols(t, i, from, class)
	}
	end := l.skip(from, class)
	t.text = l.src[i:end]
	return end
}
