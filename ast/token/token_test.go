package token_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/graft/graft/ast/token"
)

func TestClassify(t *testing.T) {
	for want, names := range map[token.Class]string{
		token.NotOperator: "x :: | -> <- ~ ? # let letx let. +a .() .%( .%(] .%(;.)",
		token.Infix:       "+ -. ** |> := != or mod asr $ @@",
		token.Prefix:      "! !! ~- ?+ !#",
		token.Hash:        "## #=",
		token.Let:         "let* let<+",
		token.And:         "and+",
		token.Index:       ".%() .@[]<- .+{;..}",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := token.Classify(name); got != want {
				t.Errorf("%s: got class %d, want %d", name, got, want)
			}
		}
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string][2]bool{
		"x'": {true, false}, "_x": {true, false}, "été": {true, false}, "Été": {false, true}, "M1": {false, true},
		"": {}, "_": {}, "1a": {}, "λ": {}, "a×": {}, "a b": {},
	} {
		if got := [2]bool{token.IsLower(name), token.IsUpper(name)}; got != want {
			t.Errorf("%q: lower and upper are %v, want %v", name, got, want)
		}
	}
}

func ExampleInfixPrecedence() {
	fmt.Println(token.InfixPrecedence("*.") > token.InfixPrecedence("+"), token.InfixPrecedence("^").RightAssociative())
	// Output: true true
}

func ExampleIsKeyword() {
	fmt.Println(token.IsKeyword("effect", 502), token.IsKeyword("effect", 503))
	// Output: false true
}
