// Command calc is all of graft with one more guest language. docs/languages.md explains it.
package main

import (
	"github.com/graft/graft/driver"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes"
)

var pass = &mapper.Pass{
	Name:     "calc",
	Doc:      "A calculator with variables (.calc)",
	Rules:    []mapper.Rule{mapper.ItemExtension("calc", mapper.StringLiteral, expand)},
	Language: &mapper.Language{Suffix: ".calc", Syntax: syntax},
}

func main() { driver.Main(append(passes.All(), pass)...) }
