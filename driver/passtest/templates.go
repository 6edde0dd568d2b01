package passtest

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/internal/quote"
)

// CheckTemplates reads the Go package in dir, and checks that each constant
// template parses and is given as many arguments as its holes take. That finds
// the slips in code that no case reaches. It fails if there is no template.
//
// A template is a constant string that is the first argument of a method named
// like one of mapper.Context's, such as Expr, or the second of mapper.Match.
func CheckTemplates(t testing.TB, dir string) {
	t.Helper()
	positions, files := readPackage(t, dir)
	// Constants need no imports, so the errors that their absence causes do not matter.
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	pkg, _ := (&types.Config{Error: func(error) {}}).Check(dir, positions, files, info)
	found := false
	for _, file := range files {
		for n := range ast.Preorder(file) {
			call, ok := n.(*ast.CallExpr)
			if !ok {
				continue
			}
			kinds, args := templateCall(call, info)
			if len(args) == 0 {
				continue
			}
			value, err := types.Eval(positions, pkg, args[0].Pos(), types.ExprString(args[0]))
			if err != nil || value.Value == nil || value.Value.Kind() != constant.String {
				continue
			}
			found = true
			template, err := parseAsAny(kinds, constant.StringVal(value.Value))
			if err == nil && !call.Ellipsis.IsValid() {
				err = template.CheckCount(len(args) - 1)
			}
			if err != nil {
				t.Errorf("%s: bad template: %v", positions.Position(args[0].Pos()), err)
			}
		}
	}
	if !found {
		t.Errorf("there is no constant template in %s", dir)
	}
}

func readPackage(t testing.TB, dir string) (positions *token.FileSet, files []*ast.File) {
	t.Helper()
	positions = token.NewFileSet()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return positions, files
}

// templateCall returns the kinds of template that call may take, and its arguments
// from the template on. Both are nil if it takes none.
func templateCall(call *ast.CallExpr, info *types.Info) ([]quote.Kind, []ast.Expr) {
	callee, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return nil, nil
	}
	receiver, _ := callee.X.(*ast.Ident)
	imported, isFunction := info.Uses[receiver].(*types.PkgName)
	switch kind := quote.Kind(callee.Sel.Name); {
	case isFunction && strings.HasSuffix(imported.Imported().Path(), "/mapper") &&
		kind == "Match" && len(call.Args) > 1:
		return quote.Kinds(), call.Args[1:]
	case !isFunction && slices.Contains(quote.Kinds(), kind):
		return []quote.Kind{kind}, call.Args
	}
	return nil, nil
}

// parseAsAny parses text as the first kind that fits, or returns the first error.
func parseAsAny(kinds []quote.Kind, text string) (*quote.Template, error) {
	for _, kind := range kinds {
		if template, err := quote.Parse(kind, text); err == nil {
			return template, nil
		}
	}
	return quote.Parse(kinds[0], text)
}
