package parse

import "github.com/graft/graft/ast"

// comment reads the comment at i, and tells whether it is a doc comment.
func (l *lexer) comment(i int) (end int, doc docComment, isDoc bool) {
	opening := l.loc(i, i+2)
	end = l.commentBody(i+2, opening)
	doc.loc = ast.Span(opening.Start(), l.pos(end))
	isDoc = l.src[i+2] == '*' && l.src[i+3] != '*'
	if isDoc && end > i+len("(**)") {
		doc.text = l.unixLines(l.src[i+3 : end-2])
	}
	if l.onComment != nil {
		l.onComment(doc.loc, isDoc)
	}
	return end, doc, isDoc
}

// commentBody returns the end of the comment whose text starts at i. Comments nest,
// and the strings and characters in them hide what would open or close one.
func (l *lexer) commentBody(i int, opening ast.Loc) int {
	open := append(make([]ast.Loc, 0, 4), opening)
	for {
		plain := i
		i = l.seek(i, cInComment)
		if i == len(l.src) {
			d := ast.Errorf(open[len(open)-1],
				"This comment is not terminated: found the end of the input, expected *).")
			if len(open) > 1 {
				d = d.Notef(opening, "It is inside this comment.")
			}
			fail(d)
		}
		switch c, next := l.src[i], l.byteAt(i+1); {
		case c == '\n':
			i++
			l.newLine(i)
		case c == '(' && next == '*':
			open = append(open, l.loc(i, i+2))
			i += 2
		case c == '*' && next == ')':
			i += 2
			open = open[:len(open)-1]
			if len(open) == 0 {
				return i
			}
		case c == '\'':
			i = l.quoteInComment(plain, i)
		case c == '"' || c == '{':
			i = l.stringInComment(i, open[len(open)-1])
		default:
			i++
		}
	}
}

// quoteInComment returns the end of the name or the character that the quote at i
// belongs to. The bytes from plain to i are ordinary text.
func (l *lexer) quoteInComment(plain, i int) int {
	for j := i - 1; j >= plain && l.is(j, cName); j-- {
		if l.is(j, cLetter) {
			return l.skip(i, cName)
		}
	}
	if l.byteAt(i+1) == '\'' {
		return i + 2
	}
	if value, end := l.charLiteral(i); end > i && (value <= 0xFF || l.src[i+2] != 'o') {
		return end
	}
	return i + 1
}

// stringInComment returns the end of the string that the quote or brace at i opens.
func (l *lexer) stringInComment(i int, comment ast.Loc) (end int) {
	opening, closed := l.loc(i, i+1), false
	if l.src[i] == '"' {
		_, end, closed = l.stringBody(i+1, true)
	} else {
		o, ok := l.quoteOpening(i)
		if !ok {
			return i + 1
		}
		delim, ok := compose(l.src[o.delim:o.bar])
		if !ok || !isDelimiter(delim) {
			return o.bar + 1
		}
		_, end, closed = l.quotedBody(o.bar+1, delim)
	}
	if !closed {
		fail(ast.Errorf(comment, "This comment contains a string that is not terminated.").
			Notef(opening, "The string begins here."))
	}
	return end
}
