package parse_test

import (
	"errors"
	"fmt"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

func ExampleImplementation() {
	f, err := parse.Implementation("x.ml", []byte("let double x = 2 * x"), parse.Options{})
	if err != nil {
		panic(err)
	}
	for id := range ast.All[*ast.Ident](f) {
		fmt.Println(id.Path, "at", id.Loc)
	}
	// Output:
	// * at File "x.ml", line 1, characters 17-18
	// x at File "x.ml", line 1, characters 19-20
}

func ExampleExpr() {
	_, err := parse.Expr("x.ml", "f (1 + 2]", parse.Options{})
	if d, ok := errors.AsType[*ast.Diagnostic](err); ok {
		fmt.Println(d)
		fmt.Println(d.Notes[0].Message)
	}
	// Output:
	// File "x.ml", line 1, characters 8-9: Syntax error: found "]", expected ")".
	// This "(" might be unmatched.
}

func ExampleOptions() {
	e, err := parse.Expr("x.ml", "~width:80, 24", parse.Options{Version: ast.OCaml504})
	if err != nil {
		panic(err)
	}
	fmt.Println(e.(*ast.Tuple).Parts[0].Label)
	// Output: width
}

func ExampleTokens() {
	tokens, err := parse.Tokens("x.ml", "if f ~n:1 (* why *)", parse.Options{})
	if err != nil {
		panic(err)
	}
	for _, t := range tokens {
		fmt.Println(t.Kind, t.Text)
	}
	// Output:
	// keyword if
	// lowercase f
	// label ~n:
	// int 1
	// comment (* why *)
}
