package grammar_test

import (
	"fmt"
	"os"

	"github.com/graft/graft/parse/grammar"
)

func Example() {
	type setting struct {
		grammar.Node
		Name  grammar.Token `parser:"@Ident '='"`
		Value grammar.Token `parser:"@(Int | String) ';'"`
	}
	type settings struct {
		grammar.Node
		List []*setting `parser:"@@*"`
	}
	syntax := &grammar.Grammar[settings]{Lexicon: grammar.Lexicon{Symbols: "= ;", Strings: true}}

	text := grammar.Text("app.conf", "width = 80;\ntitle = \"Hello\";")
	if parsed, src, err := syntax.Parse(text); err == nil {
		fmt.Println(src.Loc(parsed.List[1].Value))
	}
	_ = syntax.WriteTree(os.Stdout, text, "lisp")

	_, _, err := syntax.Parse(grammar.Text("app.conf", "width = wide;"))
	fmt.Println(err)
	// Output:
	// File "app.conf", line 2, characters 8-15
	// (settings (setting width = 80 ;) (setting title = "Hello" ;))
	// File "app.conf", line 1, characters 8-12: Syntax error: expected an integer or a string, but found 'wide'.
}
