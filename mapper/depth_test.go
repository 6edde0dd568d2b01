package mapper_test

import (
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// The expansion is a cycle, which stands for a tree of any depth, in a category that has no rule.
func TestExpansionPastTheDepthLimit(t *testing.T) {
	endless := &ast.LazyPattern{}
	endless.Pattern = endless
	expand := func(*mapper.Context, struct{}) (ast.Expr, error) {
		return &ast.Let{Bindings: []*ast.Binding{{Pattern: endless, Value: &ast.Unreachable{}}}, Body: &ast.Unreachable{}}, nil
	}
	pass := &mapper.Pass{Name: "deep", Rules: []mapper.Rule{mapper.ExprExtension("deep", mapper.Empty, expand)}}
	instance, err := pass.Start(nil)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parse.Implementation("x.ml", []byte("let x = [%deep]"), parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := instance.Rewrite(file, &mapper.Session{}); err == nil || !strings.Contains(err.Error(), "graft's limit") {
		t.Errorf("got %v, want the limit's message", err)
	}
}
