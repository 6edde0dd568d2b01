package quote_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/internal/quote"
	"github.com/graft/graft/parse"
)

type counter int

func (c *counter) Number() int         { *c++; return int(*c) }
func (*counter) Stdlib() string        { return "Stdlib" }
func (*counter) Redefines(string) bool { return false }

// Each item of the parser's samples, under an open, gives valid code that leaves the
// hole after it outside the open.
func TestAllSyntaxUnderAnOpen(t *testing.T) {
	paths, _ := filepath.Glob("../../parse/testdata/valid/*.ml")
	filler, count := quote.NewFiller(new(counter)), 0
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		f, err := parse.Implementation(path, src, parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, item := range f.Items {
			text := printer.String(item)
			if strings.Contains(text, "$") {
				continue
			}
			template, err := quote.Parse(quote.Expr, "let open M in let module _ = struct\n"+text+"\nend in own $1")
			if err != nil {
				t.Fatalf("%s\n%v", text, err)
			}
			hole := ast.NewIdent(ast.Loc{}, "user")
			filled := filler.Fill(template, ast.Loc{}, true, []any{hole})
			_, err = parse.Expr("", printer.String(filled), parse.Options{})
			if err != nil || ast.Check(filled) != nil {
				t.Fatalf("%s\ngives\n%s\n%v", text, printer.String(filled), err)
			}
			if scope.Resolve(filled).UsesAt(hole)[0].Unseen != nil && !mayKeepOpen(item) {
				t.Errorf("the open reaches the hole after\n%s", text)
			}
			count++
		}
	}
	if count < 100 {
		t.Errorf("only %d items were tried", count)
	}
}

func mayKeepOpen(item ast.Item) (keeps bool) {
	ast.Inspect(item, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.TypeExtension, *ast.NamedClass, *ast.NamedClassType:
			keeps = true
		}
		constructor, ok := n.(*ast.ExtensionConstructor)
		keeps = keeps || ok && constructor.Rebind != nil
		return true
	})
	return keeps
}

func BenchmarkFill(b *testing.B) {
	const text = `let tmp = $1 in if tmp <> 0 && not (List.mem tmp [1; 2]) then Some tmp else $2`
	template, err := quote.Parse(quote.Expr, text)
	if err != nil {
		b.Fatal(err)
	}
	filler, args := quote.NewFiller(new(counter)), []any{1, ast.NewIdent(ast.Loc{}, "x")}
	b.ReportAllocs()
	for b.Loop() {
		filler.Fill(template, ast.Loc{}, true, args)
	}
}
