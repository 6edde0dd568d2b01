package ast_test

import (
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

func mustParse(t *testing.T, src string) *ast.File {
	t.Helper()
	f, err := parse.Implementation("x.ml", []byte(src), parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestLocIsLossless(t *testing.T) {
	line := &ast.Line{File: "x.ml", Number: 3, Start: 20}
	for _, offset := range []int{ast.MinOffset, -1, 0, 25, ast.MaxOffset} {
		loc := ast.Span(line.At(offset), line.At(offset))
		if loc.IsGhost() || !loc.Ghost().IsGhost() || loc.Ghost().Start().Offset() != offset || loc.End().Offset() != offset {
			t.Errorf("offset %d came back as %d", offset, loc.Ghost().Start().Offset())
		}
	}
	none := &ast.Line{File: "_none_"}
	if !ast.Span(none.At(-1), none.At(-1)).Ghost().Equal(ast.Loc{}) {
		t.Error("the zero Loc is not Location.none")
	}
}

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]ast.Version{
		"5.3": 503, "5.3.0": 503, "4.14.2": 414, "5.4.0~beta1": 504, "5.1+flambda": 501, "5.0": 500,
		"4.12": 0, "5": 0, "": 0, "5.x": 0, "-5.3": 0, "4.103": 0,
	} {
		if got, err := ast.ParseVersion(text); got != want || (err == nil) != (want != 0) {
			t.Errorf("ParseVersion(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestEqualAndSame(t *testing.T) {
	base := mustParse(t, "let x = f 1")
	for _, c := range []struct {
		src         string
		equal, same bool
		diff        string
	}{
		{"let x = f 1", true, true, ""},
		{"let x = f  1", false, true, ".Loc is"},
		{"let x = f 2", false, false, "*ast.Literal.Value"},
		{"let x = f y", false, false, "*ast.Literal against *ast.Ident"},
		{"let x = f 1 [@a]", false, false, ""},
	} {
		other := mustParse(t, c.src)
		diff := ast.Diff(base, other, true)
		if ast.Equal(base, other) != c.equal || ast.Same(base, other) != c.same || (diff == "") != c.equal || !strings.Contains(diff, c.diff) {
			t.Errorf("%s: Equal %t, Same %t, Diff %q", c.src, ast.Equal(base, other), ast.Same(base, other), diff)
		}
	}
}

func TestMapperCopiesOnlyThePath(t *testing.T) {
	f := mustParse(t, "let a = g 0\nlet b = (h 1, k 2)")
	m := &ast.Mapper{}
	if allocs := testing.AllocsPerRun(1, func() { m.File(f) }); allocs != 0 || m.File(f) != f {
		t.Errorf("the identity allocated %v times", allocs)
	}
	m.OnExpr = func(m *ast.Mapper, e ast.Expr) ast.Expr {
		if n, _ := ast.IntValue(e); n == 2 {
			return ast.NewInt(e.Location(), 3)
		}
		return m.DefaultExpr(e)
	}
	g := m.File(f)
	parts := func(f *ast.File) []ast.Expr { return ast.TupleValues(f.Items[1].(*ast.ValueItem).Bindings[0].Value) }
	if !ast.Same(g, mustParse(t, "let a = g 0\nlet b = (h 1, k 3)")) || !ast.Same(f, mustParse(t, "let a = g 0\nlet b = (h 1, k 2)")) {
		t.Error("the result is wrong, or the input was changed")
	}
	if g.Items[0] != f.Items[0] || parts(g)[0] != parts(f)[0] {
		t.Error("untouched subtrees were copied")
	}
}

func TestCheck(t *testing.T) {
	x := ast.NewIdent(ast.Loc{}, "x")
	cycle := &ast.Sequence{}
	cycle.First, cycle.Rest = cycle, cycle
	applied := ast.Path{Prefix: &ast.Path{Name: "F"}, Arg: &ast.Path{Name: "X"}}.Dot("x")
	for want, n := range map[string]ast.Node{
		"Apply.Fn is nil":              &ast.Apply{Args: []*ast.Arg{{Value: x}}},
		"*Arg is nil":                  &ast.Apply{Fn: x, Args: []*ast.Arg{nil}},
		"*Ident is nil":                &ast.Lazy{Value: (*ast.Ident)(nil)},
		"an element of Array.Elems":    &ast.Array{Elems: []ast.Expr{nil}},
		"Apply.Args has 0 elements":    &ast.Apply{Fn: x},
		"Tuple.Parts has 1 elements":   &ast.Tuple{Parts: []*ast.Part{{Value: x}}},
		"at least one value parameter": &ast.Function{Body: x},
		"at least one variable":        &ast.PolyType{Type: &ast.AnyType{}},
		"functor application":          &ast.Ident{Path: applied},
		"needs at least one field":     &ast.TypeDecl{Kind: ast.RecordKind},
		"one byte long":                &ast.Literal{Value: ast.Constant{Kind: ast.CharConstant}},
		"levels deep":                  cycle,
	} {
		if got := ast.Check(n); len(got) != 1 || !strings.Contains(got[0].Message, want) {
			t.Errorf("got %v, want one error with %q", got, want)
		}
	}
}

func TestIntValue(t *testing.T) {
	for text, want := range map[string]int{"010": 10, "-0x1_F": -31, "0b11": 3, "0o17": 15, "1_000": 1000} {
		if got, ok := ast.IntValue(&ast.Literal{Value: ast.Constant{Text: text}}); got != want || !ok {
			t.Errorf("IntValue(%s) = %d, %t", text, got, ok)
		}
	}
	if _, ok := ast.IntValue(&ast.Literal{Value: ast.Constant{Text: "4611686018427387904"}}); ok {
		t.Error("2^62 does not fit in an int")
	}
}
