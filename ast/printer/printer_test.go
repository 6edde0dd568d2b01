package printer_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/testing/golden"
	"github.com/graft/graft/parse"
)

func source(n ast.Node, opts printer.Options) string {
	var b strings.Builder
	if err := printer.Fprint(&b, n, opts); err != nil {
		return "error: " + err.Error() + "\n"
	}
	return b.String()
}

func reprint(t *testing.T, from ast.Version) func(name, src string) string {
	return func(name, src string) string {
		f, err := parse.File("x", []byte(src), strings.HasSuffix(name, ".mli"), parse.Options{Version: from})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		return source(f, printer.Options{Version: golden.Version(name)})
	}
}

func TestLayout(t *testing.T) { golden.Run(t, "testdata/layout.txtar", reprint(t, ast.OCaml503)) }

func TestVersions(t *testing.T) { golden.Run(t, "testdata/versions.txtar", reprint(t, ast.OCaml505)) }

func TestTreesThatNoSourceDenotes(t *testing.T) {
	var none ast.Loc
	x := ast.NewIdent(none, "x")
	literal := func(c ast.Constant) ast.Expr { return &ast.Literal{Value: c} }
	for want, n := range map[string]ast.Node{
		"1.":         literal(ast.Constant{Kind: ast.FloatConstant, Text: "1"}),
		`"|}"`:       literal(ast.Constant{Kind: ast.StringConstant, Text: "|}", Quoted: true}),
		"{|\r\r\n|}": literal(ast.Constant{Kind: ast.StringConstant, Text: "\r\n", Quoted: true}),

		"error: \"a b\" is not a valid name for a value.\n":         ast.NewIdent(none, "a b"),
		"error: \"1.5\" is not a valid number of its kind.\n":       literal(ast.Constant{Text: "1.5"}),
		"error: OCaml has no syntax for an empty list of cases.\n":  &ast.Match{Value: x},
		"error: Apply.Args has 0 elements, but needs at least 1.\n": &ast.Apply{Fn: x},
	} {
		if got := source(n, printer.Options{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkFprint(b *testing.B) {
	f := dumpSample(b, "syntax.ml")
	b.ReportAllocs()
	for b.Loop() {
		if err := printer.Fprint(io.Discard, f, printer.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleFprint() {
	f, err := parse.Implementation("x.ml", []byte("let rec len=function []->0|_::t->(1+(len t))"), parse.Options{})
	if err == nil {
		err = printer.Fprint(os.Stdout, f, printer.Options{})
	}
	if err != nil {
		panic(err)
	}
	// Output:
	// let rec len = function
	//   | [] -> 0
	//   | _ :: t -> 1 + len t
}

func ExampleString() {
	var none ast.Loc
	pair := &ast.Tuple{Parts: []*ast.Part{
		{Label: "x", Value: ast.NewInt(none, -1)},
		{Value: ast.NewList(none, ast.NewString(none, "a"))},
	}}
	fmt.Println(printer.String(pair))
	// Output: (~x:(-1), ["a"])
}
