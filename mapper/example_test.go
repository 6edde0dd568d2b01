package mapper_test

import (
	"fmt"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// show runs a pass on source, and prints the result.
func show(pass *mapper.Pass, source string) {
	file, _ := parse.Implementation("x.ml", []byte(source), parse.Options{})
	instance, _ := pass.Start(nil)
	file, _ = instance.Rewrite(file, &mapper.Session{})
	fmt.Print(printer.String(file))
}

func Example() {
	square := func(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
		return c.Expr("let x = $1 in mul x x", e), nil
	}
	show(&mapper.Pass{
		Name:  "square",
		Rules: []mapper.Rule{mapper.ExprExtension("square", mapper.Expr, square)},
	}, "let n = [%square next x]")
	// Output:
	// let n =
	//   let x__1 = next x in
	//   mul x__1 x__1
}

func ExampleTraverse() {
	dropAttributes := func(*mapper.Context) *mapper.Mapper {
		return &mapper.Mapper{OnAttributes: func(*mapper.Mapper, []*ast.Attribute) []*ast.Attribute { return nil }}
	}
	show(&mapper.Pass{Name: "plain", Rules: []mapper.Rule{mapper.Traverse(dropAttributes)}}, "let n = 1 [@a] [@@b]")
	// Output: let n = 1
}

func ExampleMatch() {
	e, _ := parse.Expr("x.ml", `List.length (f x) = 0`, parse.Options{})
	var list ast.Expr
	if mapper.Match(e, "List.length $1 = 0", &list) {
		fmt.Println(printer.String(list))
	}
	// Output: f x
}

func ExampleDeriver() {
	size := &mapper.Deriver{
		Name: "size",
		Items: func(c *mapper.Context, d *mapper.Derivation) (items []ast.Item, err error) {
			for _, decl := range d.Decls {
				items = append(items, c.Items("let $1 = $2", c.Name(decl.Name.Text+"_size"), len(decl.Constructors))...)
			}
			return items, nil
		},
	}
	show(&mapper.Pass{Name: "size", Rules: []mapper.Rule{size}}, "type t = A | B [@@deriving size]")
	// Output:
	// type t = A | B
	//
	// (**@inline*)
	// include struct
	//   [@@@ocaml.warning "-32"]
	//
	//   let t_size = 2
	// end
	// [@@merlin.hide]
}

func ExampleShape() {
	matches := func(c *mapper.Context, p ast.Pattern) (ast.Expr, error) {
		return c.Expr("function $1 -> true | _ -> false", p), nil
	}
	signature := func(_ *mapper.Context, items []ast.SigItem) (ast.ModuleType, error) {
		return &ast.SigModuleType{SigItems: items}, nil
	}
	show(&mapper.Pass{Name: "shapes", Rules: []mapper.Rule{
		mapper.ExprExtension("matches", mapper.Pattern, matches),
		mapper.Extension("signature", mapper.SigItems, signature),
	}}, "let is_zero = [%matches? 0] module type S = [%signature: val x : int]")
	// Output:
	// let is_zero = function
	//   | 0 -> true
	//   | _ -> false
	//
	// module type S = sig val x : int end
}
