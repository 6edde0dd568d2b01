package mapper_test

import (
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/mapper"
)

// The files of a folder become neighbouring items, which the pass gets together.
func ExampleTexts() {
	pass := &mapper.Pass{
		Name:     "words",
		Language: &mapper.Language{Suffix: ".words", Folder: true},
		Rules: mapper.Texts("words", func(c *mapper.Context, texts []ast.Constant) ([]ast.Item, error) {
			var all []string
			for _, text := range texts {
				all = append(all, strings.Fields(text.Text)...)
			}
			return c.Items("let words = [$1...]", all), nil
		}),
	}
	file := &ast.File{Items: []ast.Item{host.GuestItem(pass.Name, "a.words", "one |}"), host.GuestItem(pass.Name, "b.words", "two")}}
	if instance, err := pass.Start(nil); err == nil {
		file, _ = instance.Rewrite(file, &mapper.Session{})
	}
	fmt.Print(printer.String(file))
	// Output: let words = ["one"; "|}"; "two"]
}
