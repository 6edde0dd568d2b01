package plus_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/internal/testing/guesttest"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/lang/plus"
)

func TestMain(m *testing.M) { guesttest.Main(m, plus.Pass) }

func TestPrograms(t *testing.T) { guesttest.Golden(t, "testdata/*.txtar", "../../../examples/plus") }

// steps lists the reads and the sums that lowered code asks of the runtime.
func steps(items []ast.Item) (list []string) {
	m := &mapper.Mapper{
		OnModuleBinding: func(m *mapper.Mapper, b *ast.ModuleBinding) *ast.ModuleBinding {
			if b.Name.Text == "Plus" {
				return b
			}
			return m.DefaultModuleBinding(b)
		},
		OnExpr: func(m *mapper.Mapper, e ast.Expr) ast.Expr {
			m.DefaultExpr(e)
			var n int
			var left, right ast.Expr
			if mapper.Match(e, "Int $1", &n) || mapper.Match(e, "Plus.read $1", &n) {
				list = append(list, fmt.Sprint("read ", n))
			} else if mapper.Match(e, "Sum ($1, $2)", &left, &right) || mapper.Match(e, "Plus.add $1 $2", &left, &right) {
				list = append(list, "add")
			}
			return e
		},
	}
	m.Items(items)
	return list
}

func converse() host.Conversation {
	v, err := new(mapper.Session).Host().Converse(plus.Pass, "typed")
	if err != nil {
		panic(err)
	}
	return v
}

// Each line is answered at once, even inside an open list.
func Example() {
	v := converse()
	for _, line := range []string{"(+", "(+ 1 2)", "4) 5", "(+ 6 )", "7 ?", "(+ 8"} {
		items, more, err := v.Feed(line)
		fmt.Println(steps(items), more, err)
	}
	fmt.Println(v.End())
	fmt.Println(v.End())
	// Output:
	// [] true <nil>
	// [read 1 read 2 add] true <nil>
	// [read 4 add read 5] false <nil>
	// [read 6] false File "typed", line 4, characters 5-6: Syntax error: expected an expression, but found ')'.
	// [read 7] false File "typed", line 5, characters 2-3: Unexpected character "?".
	// [read 8] true <nil>
	// File "typed", line 6, characters 0-1: Syntax error: this list is never closed.
	// <nil>
}

// FuzzPlus checks that a text means the same in a file and typed line by line.
func FuzzPlus(f *testing.F) {
	for _, seed := range []string{"", "(+ (+ 1 1)\n(+ 5 5)) 3", "(+ 1)", "(+ 1 2 3)", "(1", ")", "+", "x", "(+ 4611686018427387903 1)", "99999999999999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "\n\uFEFF") {
			t.Skip("each typed line may start with a byte order mark")
		}
		pass, err := plus.Pass.Start(nil)
		if err != nil {
			t.Fatal(err)
		}
		whole, err := pass.Rewrite(&ast.File{Items: []ast.Item{host.GuestItem(plus.Pass.Name, "x.plus", text)}}, &mapper.Session{})
		if err != nil {
			t.Fatal(err)
		}
		v, refused := converse(), false
		var typed []ast.Item
		for line := range strings.Lines(text) {
			items, _, err := v.Feed(line)
			typed, refused = append(typed, items...), refused || err != nil
		}
		errs := mapper.Errors(whole)
		refused = v.End() != nil || refused
		if refused != (errs != nil) {
			t.Fatalf("the file gives %v, but the dialogue's refusal is %v", errs, refused)
		}
		if want, got := fmt.Sprint(steps(whole.Items)), fmt.Sprint(steps(typed)); !refused && got != want {
			t.Errorf("the dialogue gives %s, and the file %s", got, want)
		}
	})
}
