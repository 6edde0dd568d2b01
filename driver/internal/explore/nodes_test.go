package explore

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"testing"
)

func TestConstantNamesAreThoseOfPackageAST(t *testing.T) {
	paths, _ := filepath.Glob("../../../ast/*.go")
	found := 0
	for _, path := range paths {
		f, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range f.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok != token.CONST {
				continue
			}
			typ, ok := group.Specs[0].(*ast.ValueSpec).Type.(*ast.Ident)
			if !ok || !typ.IsExported() || typ.Name == "Version" {
				continue
			}
			var want []string
			for _, spec := range group.Specs {
				want = append(want, spec.(*ast.ValueSpec).Names[0].Name)
			}
			found++
			if !slices.Equal(constantNames(typ.Name), want) {
				t.Errorf("the constants of %s are %v, want %v", typ.Name, constantNames(typ.Name), want)
			}
		}
	}
	if found == 0 {
		t.Error("package ast has no enumerations")
	}
}
