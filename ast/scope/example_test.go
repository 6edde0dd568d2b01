package scope_test

import (
	"fmt"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/parse"
)

func Example() {
	items, err := parse.Items("a.ml", `module L = List
let f x = L.map x
open Printf
let g = f`, parse.Options{})
	if err != nil {
		panic(err)
	}
	for _, use := range scope.Resolve(&ast.File{Items: items}).Uses {
		switch {
		case use.Binder == nil:
			fmt.Println(use.Path, "is", use.External)
		case use.Unseen != nil:
			fmt.Println(use.Path, "is bound here, unless", use.Unseen.Module, "has one")
		default:
			fmt.Println(use.Path, "is bound here")
		}
	}
	// Output:
	// List is List
	// L.map is List.map
	// x is bound here
	// Printf is Printf
	// f is bound here, unless Printf has one
}
