package passes_test

import (
	"fmt"

	"github.com/graft/graft/passes"
)

func ExampleAll() {
	for _, p := range passes.All() {
		if p.Language != nil {
			fmt.Println(p.Name, "is a language")
		}
	}
	// Output:
	// jack is a language
	// lox is a language
	// microc is a language
	// plus is a language
}
