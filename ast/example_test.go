package ast_test

import (
	"fmt"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/parse"
)

func ExampleAll() {
	file, _ := parse.Implementation("x.ml", []byte("let n = List.length xs"), parse.Options{})
	for id := range ast.All[*ast.Ident](file) {
		fmt.Println(id.Path, "at", id.Loc)
	}
	// Output:
	// List.length at File "x.ml", line 1, characters 8-19
	// xs at File "x.ml", line 1, characters 20-22
}

func ExampleMapper() {
	double := &ast.Mapper{OnExpr: func(m *ast.Mapper, e ast.Expr) ast.Expr {
		if n, ok := ast.IntValue(e); ok {
			return ast.NewInt(e.Location(), 2*n)
		}
		return m.DefaultExpr(e)
	}}
	e, _ := parse.Expr("x.ml", "f 1 [2; 3]", parse.Options{})
	fmt.Println(printer.String(double.Expr(e)))
	// Output: f 2 [4; 6]
}

func ExampleCheck() {
	fmt.Println(ast.Check(&ast.Apply{Fn: ast.NewIdent(ast.Loc{}, "f")}))
	// Output: Apply.Args has 0 elements, but needs at least 1.
}
