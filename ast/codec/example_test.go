package codec_test

import (
	"fmt"
	"log"
	"os"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/parse"
)

func ExampleDecode() {
	data, err := os.ReadFile("testdata/hello.ml.ast") // as OCaml wrote it
	if err != nil {
		log.Fatal(err)
	}
	file, version, err := codec.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("OCaml", version)
	for name := range ast.All[*ast.VarPattern](file) {
		fmt.Printf("%s: %s\n", name.Loc, name.Name.Text)
	}
	// Output:
	// OCaml 5.3
	// File "testdata/hello.ml", line 1, characters 4-9: greet
	// File "testdata/hello.ml", line 1, characters 10-14: name
}

func ExampleDecode_error() {
	_, _, err := codec.Decode([]byte("let x = 1"))
	fmt.Println("The pass wrote", err)
	// Output: The pass wrote text rather than a binary tree: it starts with "let x = 1"
}

func ExampleEncode() {
	unit := &ast.Construct{Path: ast.NewPath(ast.Loc{}, "()")}
	file := &ast.File{Name: "unit.ml", Items: []ast.Item{&ast.EvalItem{Value: unit}}}
	data, err := codec.Encode(file, ast.OCaml503)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %t\n", data[:12], codec.IsBinary(data))
	// Output: Caml1999M035 true
}

func ExampleCarry() {
	f, err := parse.Implementation("x.ml", []byte("let _ = try f () with effect Ask, k -> 1"), parse.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = codec.Encode(f, ast.OCaml414)
	fmt.Println(err)

	data, cargo, err := codec.Carry(f, ast.OCaml414)
	if err != nil {
		log.Fatal(err)
	}
	back, _, err := cargo.Decode(data) // as if a pass had changed nothing
	fmt.Println(ast.Equal(back, f), err)
	// Output:
	// File "x.ml", line 1, characters 22-35: An effect pattern needs OCaml 5.3, but this is for OCaml 4.14.
	// true <nil>
}

func ExampleDecodeJSON() {
	_, err := codec.DecodeJSON([]byte(`{"version": 1, "items": [{"node": "EvalItem", "value": {"node": "Lazy"}}]}`))
	fmt.Println(err)
	// Output: JSON that is not a tree: at .items[0].value, the key "value" is missing
}
