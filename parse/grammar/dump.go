package grammar

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/ast"
)

// A sink is a buffered writer that keeps its first error for Flush.
type sink struct{ *bufio.Writer }

func (s sink) print(parts ...string) {
	for _, part := range parts {
		_, _ = s.WriteString(part)
	}
}

func (s sink) printf(format string, args ...any) { _, _ = fmt.Fprintf(s, format, args...) }

// WriteTokens lists the tokens of text, one on each line, even those that precede an
// error. The form is "xml", or else plain text with or without locations.
func (g *Grammar[T]) WriteTokens(w io.Writer, text ast.Constant, form string, locations bool) error {
	tokens, src, err := g.Tokens(text)
	out := sink{bufio.NewWriter(w)}
	if form == "xml" {
		out.print("<tokens>\n")
		for _, t := range tokens {
			out.xmlToken(t)
		}
		out.print("</tokens>\n")
		return cmp.Or(out.Flush(), err)
	}
	for _, t := range tokens {
		if loc := src.Loc(t); locations {
			out.printf("%d:%d-%d:%d\t", t.Pos.Line, loc.Start().Column(), loc.End().Line().Number, loc.End().Column())
		}
		out.print(kindName(t.Type), "\t", oneLine(t.Value), "\n")
	}
	return cmp.Or(out.Flush(), err)
}

// Trees returns the concrete trees of text, as [Concrete] does. T must embed [Node].
func (g *Grammar[T]) Trees(text ast.Constant) ([]*Tree, *Source, error) {
	parsed, src, err := g.Parse(text)
	if err != nil {
		return nil, src, err
	}
	root, ok := reflect.TypeAssert[Spanned](reflect.ValueOf(parsed))
	if !ok {
		return nil, src, fmt.Errorf("the grammar has no concrete tree, because %T does not embed grammar.Node", parsed)
	}
	return Concrete(root), src, nil
}

// WriteTree writes the concrete tree of text. The form is "xml", "svg", or else
// LISP's. T must embed [Node].
func (g *Grammar[T]) WriteTree(w io.Writer, text ast.Constant, form string) error {
	trees, _, err := g.Trees(text)
	if err != nil {
		return err
	}
	out := sink{bufio.NewWriter(w)}
	switch form {
	case "svg":
		out.svg(trees)
	case "xml":
		if len(trees) != 1 { // a document has one root
			trees = []*Tree{{Name: "program", Children: trees}}
		}
		out.xml(trees[0], 0)
	default:
		for _, t := range trees {
			out.lisp(t)
			out.print("\n")
		}
	}
	return out.Flush()
}

// lisp writes t as ANTLR's -tree does.
func (s sink) lisp(t *Tree) {
	if len(t.Children) == 0 {
		s.print(t.label())
		return
	}
	s.print("(", t.Name)
	for _, child := range t.Children {
		s.print(" ")
		s.lisp(child)
	}
	s.print(")")
}

func (t *Tree) label() string { return cmp.Or(t.Name, oneLine(t.Token.Value)) }

// xml writes t as the analyzer of Nand2Tetris does. The indentation stops growing
// at a depth that nobody reads, so that the size stays linear.
func (s sink) xml(t *Tree, depth int) {
	const deepest = 200
	indent := strings.Repeat("  ", min(depth, deepest))
	s.print(indent)
	if t.Name == "" {
		s.xmlToken(t.Token)
		return
	}
	s.print("<", t.Name, ">\n")
	for _, child := range t.Children {
		s.xml(child, depth+1)
	}
	s.print(indent, "</", t.Name, ">\n")
}

func (s sink) xmlToken(t Token) {
	tag, text := "", t.Value
	switch t.Type {
	case Keyword:
		tag = "keyword"
	case Symbol:
		tag = "symbol"
	case Ident:
		tag = "identifier"
	case Int:
		tag = "integerConstant"
	case Float:
		tag = "floatConstant"
	case Char:
		tag, text = "charConstant", Unquote(t)
	default:
		tag, text = "stringConstant", Unquote(t)
	}
	s.print("<", tag, "> ")
	s.xmlText(text)
	s.print(" </", tag, ">\n")
}

// xmlText escapes no more than it must, unlike encoding/xml: the analyzer's files
// have quotes as they are.
func (s sink) xmlText(text string) {
	for _, r := range text {
		switch {
		case r == '<':
			s.print("&lt;")
		case r == '>':
			s.print("&gt;")
		case r == '&':
			s.print("&amp;")
		case r == '\n', r == '\r':
			s.printf("&#%d;", r)
		case r < ' ' && r != '\t', r == 0xFFFE, r == 0xFFFF: // XML has no way to write these
			s.print(string(unicode.ReplacementChar))
		default:
			_, _ = s.WriteRune(r)
		}
	}
}

func oneLine(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	text = strconv.Quote(strings.ReplaceAll(text, "\r\n", "\n"))
	return text[1 : len(text)-1]
}
