package grammar_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
	"github.com/graft/graft/parse/grammar"
)

type (
	file struct {
		grammar.Node
		List []stmt `parser:"@@*"`
	}
	say struct {
		grammar.Node
		Value expr `parser:"'say' @@? ';'"`
	}
	when struct {
		grammar.Node
		Cond expr `parser:"'when' @@ ('then' | ':')"`
		Body stmt `parser:"@@"`
	}
	op struct {
		grammar.Node
		Operands []expr
	}
	atom struct{ grammar.Node }

	stmt interface{ grammar.Spanned }
	expr interface{ grammar.Spanned }
)

func (*file) SyntaxName() string { return "" }
func (*atom) SyntaxName() string { return "" }

var syntax = &grammar.Grammar[file]{
	Lexicon: grammar.Lexicon{
		Keywords: "say when then", Symbols: "; : = == < + - * ! [ ]", LineComment: "//", BlockComment: [2]string{"/*", "*/"},
		Floats: true, Strings: true, MultilineStrings: true, Chars: true, Escapes: true,
	},
	Choices: func() []grammar.Production {
		return []grammar.Production{grammar.Choice("a statement", parseStmt), grammar.Choice("an expression", operators().Parse)}
	},
}

func parseStmt(p *grammar.Parser) stmt {
	if p.Peek().Value == "when" {
		return grammar.Struct[when](p)
	}
	return grammar.Struct[say](p)
}

func operators() *grammar.Operators[expr] {
	ops := &grammar.Operators[expr]{
		Levels: []grammar.Level{{Right: "="}, {Prefix: "!"}, {Left: "== <"}, {Left: "+ -"}, {Left: "*"}, {Prefix: "-"}, {Postfix: "["}},
		Operand: func(p *grammar.Parser) expr {
			start := p.Mark()
			if t := p.Peek(); t.EOF() || t.Type == grammar.Keyword || t.Type == grammar.Symbol {
				p.Expected("an expression")
			}
			p.Next()
			return &atom{p.Since(start)}
		},
		Prefix: func(_ *grammar.Parser, n grammar.Node, _ grammar.Token, e expr) expr { return &op{n, []expr{e}} },
		Infix:  func(_ *grammar.Parser, n grammar.Node, _ grammar.Token, a, b expr) expr { return &op{n, []expr{b, a}} },
	}
	ops.Postfix = func(p *grammar.Parser, start grammar.Mark, _ grammar.Token, e expr) expr {
		index := ops.Parse(p)
		p.Want("]")
		return &op{p.Since(start), []expr{e, index}}
	}
	return ops
}

var cases = []struct{ text, want string }{
	{"", ""},
	{"say;", "(say say ;)"},
	{"say 1-2-3*4.5;", "(say say (op (op 1 - 2) - (op 3 * 4.5)) ;)"},
	{"say a=b==-c[0][1];", "(say say (op a = (op b == (op - (op (op c [ 0 ]) [ 1 ])))) ;)"},
	{"say a = b = !c < d;", "(say say (op a = (op b = (op ! (op c < d)))) ;)"},
	{"\uFEFFwhen \"say\" /* ; */ then // ;\r\n say '\\'';", `(when when "say" then (say say '\'' ;))`},
	{"say \"a\r\n<b>\";", `(say say \"a\n<b>\" ;)`},

	{"say 1 2;", "line 1, characters 6-7: Syntax error: expected ';', but found '2'."},
	{"say 1\n\nsay;", "line 1, characters 4-5: Syntax error: expected ';' after this, but found 'say' on line 3."},
	{"say 1 + ;", "line 1, characters 8-9: Syntax error: expected an expression, but found ';'."},
	{"when then", "line 1, characters 5-9: Syntax error: expected an expression, but found 'then'."},
	{"when a \"then\"", "line 1, characters 7-13: Syntax error: expected 'then' or ':', but found a string."},
	{"when a: ;", "line 1, characters 8-9: Syntax error: expected a statement, but found ';'."},
	{"say; ]", "line 1, characters 5-6: Syntax error: did not expect ']'."},
	{"\uFEFFsay é", `line 1, characters 4-6: Unexpected character "é".`},
	{"say \"a\nb\" \xFF", `line 2, characters 3-4: Unexpected character "\xff".`},
	{"say 'a\n';", "line 1, characters 4-5: This character is not closed on its line."},

	{"say a[1\n\n", "incomplete line 1, characters 6-7: Syntax error: expected ']', but found the end of the text."},
	{"say\n\"a\n", "incomplete line 2, characters 0-1: This string is never closed."},
	{"/*/", "incomplete line 1, characters 0-2: This comment is never closed."},
}

// read returns the tree of a text, or its error.
func read(text string) string {
	var out strings.Builder
	if err := syntax.WriteTree(&out, grammar.Text("x", text), "lisp"); err != nil {
		if errors.Is(err, grammar.ErrIncomplete) {
			out.WriteString("incomplete ")
		}
		out.WriteString(strings.TrimPrefix(err.Error(), `File "x", `))
	}
	return strings.TrimSpace(out.String())
}

func TestTreesAndErrors(t *testing.T) {
	for _, c := range cases {
		if got := read(c.text); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestNestingLimit(t *testing.T) {
	for _, shape := range [][2]string{{"when a: ", ""}, {"-", ""}, {"a = ", ""}, {"a + ", ""}, {"a[", "]"}, {"", "[0]"}} {
		nest := func(n int) string {
			if opens := strings.Repeat(shape[0], n); strings.HasPrefix(opens, "when") {
				return opens + "say;"
			}
			return "say " + strings.Repeat(shape[0], n) + "a" + strings.Repeat(shape[1], n) + ";"
		}
		if _, _, err := syntax.Parse(grammar.Text("x", nest(grammar.MaxDepth/2-5))); err != nil {
			t.Errorf("%q: %v", shape, err)
		}
		if got := read(nest(5 * grammar.MaxDepth)); !strings.Contains(got, "nested more than 10000 deep") {
			t.Errorf("%q: got %.100s", shape, got)
		}
	}
}

func TestLocationsInsideOCaml(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		source := strings.ReplaceAll("let x = 1\n  {%%g|say one;\n\n say \"t\nwo\";|}", "\n", lineEnd)
		items, err := parse.Items("host.ml", source, parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		text := ast.PayloadExpr(items[1].(*ast.ExtensionItem).Ext.Payload).(*ast.Literal).Value
		f, src, err := syntax.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range f.List {
			loc := src.Span(s.(*say).Value)
			got = append(got, fmt.Sprint(loc, " ", source[loc.Start().Offset():loc.End().Offset()]))
		}
		want := []string{`File "host.ml", line 2, characters 11-14 one`, `File "host.ml", lines 4-5, characters 5-3 "t` + lineEnd + `wo"`}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func leaves(trees []*grammar.Tree) (tokens []grammar.Token) {
	for _, t := range trees {
		tokens = append(tokens, leaves(t.Children)...)
		if t.Name == "" {
			tokens = append(tokens, t.Token)
		}
	}
	return tokens
}

// FuzzGrammar checks that an error lies within the text, that a tree's leaves are
// the tokens, and that each dump in XML is well formed.
func FuzzGrammar(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Add("say \"</text>&\x01\xFF]]>\" < 'a';")
	f.Fuzz(func(t *testing.T, source string) {
		text := grammar.Text("x", source)
		parsed, _, err := syntax.Parse(text)
		if err != nil {
			if d, ok := errors.AsType[*ast.Diagnostic](err); !ok || d.Loc.IsNone() || d.Loc.End().Offset() > len(source) {
				t.Fatalf("the error has no place in the text: %v", err)
			}
			return
		}
		if tokens, _, _ := syntax.Tokens(text); !slices.Equal(leaves(grammar.Concrete(parsed)), tokens) {
			t.Error("the leaves are not the tokens")
		}
		var out strings.Builder
		err = errors.Join(syntax.WriteTokens(&out, text, "xml", false), syntax.WriteTree(&out, text, "xml"), syntax.WriteTree(&out, text, "svg"))
		for d := xml.NewDecoder(strings.NewReader(out.String())); err == nil; {
			_, err = d.Token()
		}
		if !errors.Is(err, io.EOF) {
			t.Errorf("%v in\n%s", err, out.String())
		}
	})
}
