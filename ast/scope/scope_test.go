package scope_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/internal/testing/randtree"
	"github.com/graft/graft/parse"
)

func file(t *testing.T, source string) *ast.File {
	t.Helper()
	items, err := parse.Items("a.ml", source, parse.Options{})
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return &ast.File{Items: items}
}

// describe writes a meaning as the number of its binder among those of that name in
// the source, or as its external path, or as "-". Each unseen construct adds "?".
func describe(table *scope.Table, m scope.Meaning) string {
	doubts := strings.Repeat("?", len(slices.Collect(m.AllUnseen())))
	if m.External != nil {
		return m.External.String() + doubts
	} else if m.Binder == nil {
		return "-" + doubts
	}
	number := 1
	for _, b := range table.Binders {
		if b.Name == m.Binder.Name && b.Loc.Start().Offset() < m.Binder.Loc.Start().Offset() {
			number++
		}
	}
	return fmt.Sprint(number, doubts)
}

func TestMeanings(t *testing.T) {
	for _, c := range []struct {
		source, name string
		want         string // for each use whose last name that is, in order
	}{
		{"let x = x let x = x and y = x let rec x = x", "x", "x 1 1 3"},
		{"let _ = fun x ?(y = x) ?(x = x) -> x", "x", "1 1 2"},
		{"let _ = match x with A x | B x when x -> x | _ as x -> x | _ -> x", "x", "x 1 1 2 x"},
		{"let _ = for x = x to x do x done; x", "x", "x x 1 x"},
		{"let _ = let* x = x and* y = x in x", "x", "x x 1"},
		{"let _ = let ( let* ) = f in let* x = a in let* y = b in c", "let*", "1 1"},
		{"external x : t = \"x\" let _ = x", "x", "1"},
		{"class c x = object (self) method a = x val x = 1 method b x = {< x = x >} method c = x <- 1 end",
			"x", "1 2 3 2"},
		{"class a = object val x = 1 end let x = 2 class b = object inherit a method m = x end", "x", "1"},
		{"let x = 1 class b = object inherit a method m = x end", "x", "1?"},
		{"class b = object inherit a method m = List.map end", "map", "List.map"},
		{"class b = object (x) method m = x inherit a as x method n = x end", "x", "1 2"},
		{"class c = object end type t = c * #c let _ = new c", "c", "1 1 1"},

		{"type t = t type nonrec t = t let f (type t) (x : t) : t = x let g : type t. t = (h : t)", "t", "1 1 3 3 4 4"},
		{"let f (C (type t) (x : t)) : t = x type u = t", "t", "1 1 t"},
		{"type 'a t = { f : 'a; g : 'a. 'a } let f : 'a = 1", "a", "1 2 a"},
		{"type t = A and u = A let _ = A exception A let _ = A, (let exception A in A)", "A", "1 3 4"},
		{"type t = { f : int } type u = C of { f : int } let g (C { f = a }) = C { f = a.f }", "f", "2 2 1"},
		{"module M = struct type t = { e : int; f : int } end let _ = { M.e = 1; f = 2 }", "f", "1"},
		{"type t += A let _ = A exception B = A", "A", "1 1"},

		{"let x = 1 module M = struct let x = 2 end let _ = x, M.x, M.(x), x open M let _ = x", "x", "1 2 2 1 2"},
		{"module M = struct let x = 1 end open M let x = 2 let _ = x, M.(x)", "x", "2 1"},
		{"module M = struct let x = 1 end module N = struct include M end module O = N let _ = O.x", "x", "1"},
		{"module M = struct open struct let x = 1 end let y = x end let _ = M.x", "x", "1 -"},
		{"module M : sig end = struct let x = 1 end let _ = M.(x)", "x", "x"},
		{"module M = struct type t = A end let f M.(A) A = 1", "A", "1 A"},
		{"let x = 1 open A open B let _ = x let x = 2 let _ = x", "x", "1?? 2"},
		{"module M = struct let x = 1 include A end let _ = M.x, M.(x)", "x", "1? 1?"},
		{"module M = struct include A let x = 1 end let _ = M.x, M.(x)", "x", "1 1"},
		{"module L = List module M = struct include L end let _ = L.map, M.map", "map", "List.map List.map"},
		{"module M = struct include A include B end let _ = M.x", "x", "-"},
		{"open Core module L = List let _ = L.map", "map", "List.map?"},
		{"module type S = sig val x : t end module F (X : S) (Y : T) = struct let _ = X.x, Y.x, X.(x) end",
			"x", "1 - 1"},
		{"module F (X : S) = struct type t end module M = F (A) type u = M.t * F(A).t", "t", "1 1"},
		{"module type S = sig type t end module F (X : S with type t := int) = struct open X type u = t end", "t", "t"},
		{"module F (X : sig module M : S end with module M = List) = struct let _ = X.M.map end", "map", "List.map"},
		{"module type S = sig val x : t end let f (module X : S) = X.x, let open (val m : S) in x", "x", "1 1"},
		{"module rec A : sig end = struct let _ = B.x end and B : sig val x : t end = B", "x", "1"},
		{"module type S = sig type t := int val x : t end module F (X : S) = struct type u = X.t end", "t", "1 -"},
		{"let%lwt x = x let _ = x [@a let x = 1], [%e let x = 2], x", "x", "x 1 1"},
	} {
		table := scope.Resolve(file(t, c.source))
		uses := slices.SortedStableFunc(slices.Values(table.Uses), func(a, b *scope.Use) int {
			return cmp.Compare(a.Path.Loc.Start().Offset(), b.Path.Loc.Start().Offset())
		})
		var got []string
		for _, use := range uses {
			if use.Path.Name == c.name {
				got = append(got, describe(table, use.Meaning))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s\n%s means %v, want %s", c.source, c.name, got, c.want)
		}
	}
}

func TestQuestionsAtANode(t *testing.T) {
	f := file(t, "let x = 1 module M = struct let x = 2 end open M open M let y = [%e fun z -> 0]")
	table := scope.Resolve(f)
	first, _ := table.At(f.Items[0])
	second, _ := table.After(f.Items[0])
	body, _ := table.At(slices.Collect(ast.All[*ast.Literal](f))[2])
	var got []string
	for _, env := range []scope.Env{{}, first, second, body, table.End()} {
		got = append(got, describe(table, env.LookupName(scope.Value, "x")))
	}
	if want := []string{"x", "x", "1", "2", "2"}; !slices.Equal(got, want) {
		t.Errorf("x means %v, want %v", got, want)
	}
	if got := body.Hidden(scope.Value, "x"); got != table.Binders[0] || second.Hidden(scope.Value, "x") != nil {
		t.Errorf("M.x hides %v", got)
	}
	if _, ok := body.Within().(*ast.Extension); !ok || table.End().Within() != nil {
		t.Error("only the payload is within an extension")
	}

	fragment := file(t, ";; fun (y, y) -> x, y, z").Items[0]
	inner := scope.ResolveWith(fragment, scope.Options{Outer: body})
	var kinds []scope.Kind
	for _, use := range inner.Uses {
		kinds = append(kinds, use.Binder.Kind)
	}
	if !slices.Equal(kinds, []scope.Kind{scope.Member, scope.Local, scope.Local}) || len(inner.Repeated) != 1 {
		t.Errorf("the fragment has the kinds %v, and repeats %v", kinds, inner.Repeated)
	}
}

func TestSharedNodeWithoutLocation(t *testing.T) {
	x := ast.NewIdent(ast.Loc{}, "x")
	binder := &ast.VarPattern{Name: ast.Name{Text: "x"}}
	table := scope.Resolve(&ast.Let{Bindings: []*ast.Binding{{Pattern: binder, Value: x}}, Body: x})
	uses := table.UsesAt(x)
	if len(uses) != 2 || uses[0].Binder != nil || uses[1].Binder != table.BindersAt(binder)[0] ||
		len(table.Places(x)) != 2 {
		t.Errorf("got %v", uses)
	}
}

func TestEveryNodeIsVisitedOnce(t *testing.T) {
	for seed := range 300 {
		version := ast.Versions()[seed%len(ast.Versions())]
		f := randtree.File(randtree.Options{Version: version}).Example(seed)
		table, places := scope.Resolve(f), map[ast.Node]int{}
		for n := range ast.All[ast.Node](f) {
			places[n]++
		}
		for n, want := range places {
			_, isIdent := n.(*ast.Ident)
			if got := len(table.Places(n)); got != want || isIdent && len(table.UsesAt(n)) < want {
				t.Fatalf("tree %d: a %T has %d places and %d uses, but stands at %d",
					seed, n, got, len(table.UsesAt(n)), want)
			}
		}
	}
}

func TestDeepestTree(t *testing.T) {
	var e ast.Expr = ast.NewIdent(ast.Loc{}, "x")
	bindings := []*ast.Binding{{Pattern: &ast.VarPattern{Name: ast.Name{Text: "x"}}, Value: e}}
	for i := range ast.MaxDepth - 2 {
		switch i % 3 {
		case 0:
			e = &ast.Let{Bindings: bindings, Body: e}
		case 1:
			e = &ast.Let{Bindings: []*ast.Binding{{Pattern: &ast.AnyPattern{}, Value: e}}, Body: bindings[0].Value}
		default:
			e = &ast.Function{Cases: &ast.FunctionCases{Cases: []*ast.Case{{Pattern: &ast.AnyPattern{}, Body: e}}}}
		}
	}
	table := scope.Resolve(e)
	innermost := table.Binders[len(table.Binders)-1]
	if !slices.ContainsFunc(table.Uses, func(u *scope.Use) bool { return u.Binder == innermost }) {
		t.Error("nothing means the innermost binder")
	}
}
