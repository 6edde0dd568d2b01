package guesttest

import (
	"io"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/mapper"
)

// Fuzz checks that the pass either reports a mistake in a text, or lowers it to OCaml that
// has a type. The seeds are the programs in the archives that glob matches.
func Fuzz(f *testing.F, glob string, pass *mapper.Pass) {
	for _, path := range archives(f, glob) {
		archive, err := txtar.ParseFile(path)
		check(f, err)
		for _, file := range archive.Files {
			if isInput(file) && strings.HasSuffix(file.Name, pass.Language.Suffix) {
				f.Add(string(file.Data))
			}
		}
	}
	instance, err := pass.Start(nil)
	check(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		lowered, err := instance.Rewrite(&ast.File{Name: "fuzz", Items: []ast.Item{host.GuestItem(pass.Name, "fuzz", text)}}, &mapper.Session{})
		check(t, err)
		errs := mapper.Errors(lowered)
		for _, d := range errs {
			if strings.Contains(d.Message, "panicked") {
				t.Fatal(d)
			}
		}
		if len(errs) == 0 {
			check(t, compiler.Infer(io.Discard, []compiler.Unit{{Name: "Fuzz", Impl: lowered}}, compiler.Options{}))
		}
	})
}
