package customprintf

import (
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Any format gives a tree that is well formed, or an error of the pass's own.
func FuzzFormat(f *testing.F) {
	seeds := []string{"%{M#x} %-08.*Ld", "@[<%{sexp:int}>@;<1 2>@<3>@]", "%{}@<", "%{.}", "%{M}%.", "%{M}@;<>"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, format string) {
		loc := ast.AtLine("x.ml", 1)
		meta := ast.Meta{Loc: loc}
		args := []*ast.Arg{{Value: ast.NewString(loc, format)}}
		call := &ast.Apply{Meta: meta, Fn: ast.NewIdent(loc, "!"), Args: args}
		instance, err := Pass.Start(nil)
		if err != nil {
			t.Fatal(err)
		}
		file := &ast.File{Name: "x.ml", Items: []ast.Item{&ast.EvalItem{Meta: meta, Value: call}}}
		file, err = instance.Rewrite(file, &mapper.Session{})
		if err != nil {
			t.Fatal(err)
		}
		if errs := ast.Check(file); len(errs) > 0 {
			t.Error(errs)
		}
	})
}
