package report

import (
	"strings"
	"testing"

	"github.com/graft/graft/ast"
)

// marked returns text without its « and », and the location between them.
func marked(text string) ([]byte, ast.Loc) {
	before, rest, _ := strings.Cut(text, "«")
	inside, after, _ := strings.Cut(rest, "»")
	end := func(s string) ast.Pos {
		s = strings.TrimPrefix(s, "\uFEFF")
		line := ast.Line{File: "x.ml", Number: 1 + strings.Count(s, "\n"), Start: strings.LastIndex(s, "\n") + 1}
		return line.At(len(s))
	}
	return []byte(before + inside + after), ast.Span(end(before), end(before+inside))
}

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("a", 1000)
	for text, want := range map[string]string{
		"a\r\nb «cd» e\r\n":                   "2 | b cd e\n      ^^\n",
		"\uFEFFa «b»":                         "1 | a b\n      ^\n",
		"\t\"é\" «é» \x1b":                    "1 | \t\"é\" é \uFFFD\n    \t    ^\n",
		"let«»":                               "1 | let\n       ^\n",
		"a\n«»":                               "",
		"ab «c\r\n d» e":                      "1 | ...c\n2 |  d\n",
		long + "«b»" + long:                   "1 | ..." + long[:60] + "b" + long[:199] + "...\n" + strings.Repeat(" ", 67) + "^\n",
		"«1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11»": " 1 | 1\n 2 | 2\n 3 | 3\n 4 | 4\n 5 | 5\n...\n 8 | 8\n 9 | 9\n10 | 10\n11 | 11\n",
	} {
		var r reporter
		r.excerpt(marked(text))
		if r.String() != want {
			t.Errorf("the excerpt of %q is\n%s\nwant\n%s", text, r.String(), want)
		}
	}
}

func TestPlaceThatDoesNotFitIsNotQuoted(t *testing.T) {
	_, loc := marked("one\ntwo «three»")
	for _, text := range []string{"", "short", "a text that has been edited since"} {
		var out strings.Builder
		Plain.Write(&out, ast.Errorf(loc, "First.\nSecond.").Notef(ast.Loc{}, "Hint."), func(string) []byte { return []byte(text) })
		if want := "File \"x.ml\", line 2, characters 4-9:\nError: First.\n       Second.\n       Hint.\n"; out.String() != want {
			t.Errorf("with the text %q, the report is\n%s", text, out.String())
		}
	}
}
