package layout

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"testing"
)

// hiddenStatements lists the calls and assignments that stand in the header of an if or a
// switch. They run whatever the condition says, so they belong on a line of their own.
// A declaration is different: the header limits the scope of its variables.
func hiddenStatements(file *ast.File) (found []token.Pos) {
	for n := range ast.Preorder(file) {
		var init ast.Stmt
		switch n := n.(type) {
		case *ast.IfStmt:
			init = n.Init
		case *ast.SwitchStmt:
			init = n.Init
		case *ast.TypeSwitchStmt:
			init = n.Init
		}
		assignment, assigns := init.(*ast.AssignStmt)
		if init != nil && (!assigns || assignment.Tok != token.DEFINE) {
			found = append(found, init.Pos())
		}
	}
	return found
}

func TestHeadersHideNothing(t *testing.T) {
	positions := token.NewFileSet()
	for _, name := range goFiles(t) {
		file, err := parser.ParseFile(positions, root+"/"+name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, pos := range hiddenStatements(file) {
			t.Errorf("%s:%d: put this statement on its own line", name, positions.Position(pos).Line)
		}
	}
}

func TestHiddenStatementsAreFound(t *testing.T) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", `package p; func f() {
		if g(); x {}
		if err := g(); err != nil {} else if x = 1; x > 0 {}
		switch x++; x {}
		switch y := x; y {}
	}`, 0)
	if err != nil {
		t.Fatal(err)
	}
	var lines []int
	for _, pos := range hiddenStatements(file) {
		lines = append(lines, positions.Position(pos).Line)
	}
	if want := []int{2, 3, 4}; !slices.Equal(lines, want) {
		t.Errorf("got the lines %v, want %v", lines, want)
	}
}
