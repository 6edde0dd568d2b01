package mapper_test

import (
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// rewrite runs rules on src, and returns the result with its errors.
func rewrite(t *testing.T, src string, rules ...mapper.Rule) (*ast.File, ast.Diagnostics) {
	t.Helper()
	in, err := (&mapper.Pass{Name: "p", Rules: rules}).Start(nil)
	if err != nil {
		t.Fatal(err)
	}
	out, err := in.Rewrite(file(t, src), &mapper.Session{})
	if err != nil {
		t.Fatal(err)
	}
	if broken := ast.Check(out); broken != nil {
		t.Fatal(broken)
	}
	return out, mapper.Errors(out)
}

func file(t *testing.T, src string) *ast.File {
	t.Helper()
	f, err := parse.Implementation("dir/x.ml", []byte(src), parse.Options{})
	if err != nil {
		t.Fatalf("%s: %v", src, err)
	}
	return f
}

func expr(src string) ast.Expr {
	e, err := parse.Expr("x.ml", src, parse.Options{})
	if err != nil {
		panic(err)
	}
	return e
}

// expect checks that rules turn src into want, with no error.
func expect(t *testing.T, src, want string, rules ...mapper.Rule) {
	t.Helper()
	if got, errs := rewrite(t, src, rules...); errs != nil || !ast.Same(got, file(t, want)) {
		t.Errorf("%s\n got: %s\nwant: %s\n%v", src, printer.String(got), want, errs)
	}
}

// quoting returns the rule that expands [%%q] to a template.
func quoting(template string, args ...any) mapper.Rule {
	return mapper.ItemExtension("q", mapper.Empty, func(c *mapper.Context, _ struct{}) ([]ast.Item, error) {
		return c.Items(template, args...), nil
	})
}

func TestHoles(t *testing.T) {
	name := func(text string) ast.Name { return ast.Name{Text: text} }
	ab, none := []ast.Name{name("a"), name("b")}, []ast.Expr{}
	one := ab[:1]
	cases := expr("function A -> 1 | B -> 2").(*ast.Function).Cases.Cases
	for _, c := range []struct {
		template, want string
		args           []any
	}{
		{`f $1 $2 $3 $4 $5`, `f "a\"b" (-1) true 2. 'c'`, []any{`a"b`, -1, true, 2.0, byte('c')}},
		{`g $1.x`, `g (a; b).x`, []any{expr("a; b")}},
		{`$1.x, $1.N.y`, `M.x, M.N.y`, []any{name("M")}},
		{`r.$1 ~$1:1, M.$1`, `r.a ~a:1, M.a`, []any{"a"}},
		{`$1 x, $1, M.$1 x`, `C x, C, M.C x`, []any{name("C")}},
		{"`$1 1", "`A 1", []any{"A"}},
		{`$1 [@a]`, `(x [@b]) [@a]`, []any{expr("x [@b]")}},
		{`f $1... z`, `f a b z`, []any{ab}},
		{`f $1...`, `f`, []any{none}},
		{`f ($1...), f ($2...), f ($3...)`, `f (a, b), f a, f ()`, []any{ab, one, none}},
		{`$1 ($2...), $1 ($3...), C ($3...)`, `K (a, b), K, C`, []any{name("K"), ab, none}},
		{`[0; $1...; 9], [|$1...|], [$2...]`, `[0; a; b; 9], [|a; b|], []`, []any{ab, none}},
		{`$1...; z`, `a; b; z`, []any{ab}},
		{`z; $1...`, `z`, []any{none}},
		{`fun $1... -> z`, `fun a b -> z`, []any{ab}},
		{`fun $1... -> z`, `z`, []any{none}},
		{`match z with $1... | _ -> 0`, `match z with A -> 1 | B -> 2 | _ -> 0`, []any{cases}},
		{`function $1 ($2...) | $1 ($3...) | [$2...] | $4 -> 0`, `function K (a, b) | K | [a; b] | "s" -> 0`, []any{name("K"), ab, none, "s"}},
		{`let $1 : ($2...) $1 = z`, `let t : (a, b) t = z`, []any{name("t"), ab}},
		{`let z : $1... -> ($1...) = z`, `let z : a -> b -> a * b = z`, []any{ab}},
		{`type $1 = '$2 list`, `type t = 'a list`, []any{"t", "a"}},
		{`module $1 = F ($2)`, `module M = F (N)`, []any{"M", "N"}},
		{"let a = 1\n$1...\nlet z = 2", `let a = 1 let b = 1 let c = 1 let z = 2`, []any{file(t, "let b = 1 let c = 1").Items}},
		{`a $$ "$1"`, `a $ "$1"`, nil},
	} {
		expect(t, "[%%q]", c.want, quoting(c.template, c.args...))
	}
}

func TestHygiene(t *testing.T) {
	x := expr("x")
	for _, c := range []struct{ context, template, want string }{
		{"", `let x = x in x, $1`, `let x__1 = x in x__1, x`},
		{"let x__7 = 0 ;;", `let rec x () = x $1 in x`, `let rec x__8 () = x__8 x in x__8`},
		{"", `fun ~x ?(y = x) {x} -> {x}, $1`, `fun ~x:x__1 ?y:(y__1 = x__1) {x = x__1} -> {x = x__1}, x`},
		{"", `match x with x when x -> $1 | _ -> x`, `match x with x__1 when x__1 -> x | _ -> x`},
		{"", `for x = x to x do x $1 done`, `for x__1 = x to x do x__1 x done`},
		{"", `let* x = x and* y = x in x $1`, `let* x__1 = x and* y__1 = x in x__1 x`},
		{"", `let ( + ) = f in $1 + y`, `let op'1__1 = f in op'1__1 x y`},
		{"", `let module List = List in List.f $1`, `let module List__1 = Stdlib.List in List__1.f x`},
		{"", `let exception E in try f E with E -> $1`, `let exception E__1 in try f E__1 with E__1 -> x`},
		{"", `fun (type a) (y : a) : 'a -> $1`, `fun (type a__1) (y__1 : a__1) : 'a__1 -> x`},
		{"", `not ($1.(0) = Some 1)`, `Stdlib.not (Stdlib.( = ) (Stdlib.Array.get x 0) (Stdlib.Option.Some 1))`},
		{"", `f $1 [@a compare]`, `f x [@a compare]`},
		{"", `let open M in $1`, `let open M in x`},
		{"", `open M let y = abs $1`, `open M let y = abs x`},
		{"let ( let*^^+ ) = f ;;", `let ( let* ) = f in let* y = $1 in y`, `let ( let*^^- ) = f in let*^^- y__4 = x in y__4`},
		{"", `class c y = object (self) val x = y method m = $1 end`, `class c y__1 = object (self__1) val x__1 = y__1 method m = x end`},
		{"", `class c = object inherit d val! x = 1 method m = $1 end`, `class c = object inherit d val! x = 1 method m = x end`},
		{"", `class virtual c = object val virtual x : t method m = $1 end`, `class virtual c = object val virtual x : t method m = x end`},
		{"", `let compare y = compare y let z = compare $1`, `let compare y__1 = Stdlib.compare y__1 let z = compare x`},
		{"", `object val x = $1 method m = x end`, `object val x = x method m = x end`},
		{"", `($1 : string list), [true]`, `(x : string list), [true]`},
		{"type string = [] ;;", `($1 : string list), []`, `(x : Stdlib.String.t list), let open! Stdlib.List in []`},
		{"type t = true | (::) ;;", `function true :: _ -> $1`, `function Stdlib.List.(::) (Stdlib.Bool.(true), _) -> x`},
	} {
		expect(t, c.context+"[%%q]", c.context+c.want, quoting(c.template, x))
	}
	expect(t, "module Stdlib = M [%%q]",
		`open struct module Stdlib__1 = Stdlib end [@@ocaml.warning "-33-60"] module Stdlib = M ;; Stdlib__1.not Stdlib__1.y`,
		quoting("not Stdlib.y"))
	expect(t, "[%q]", "let x = not y in x", mapper.ExprExtension("q", mapper.Empty, func(c *mapper.Context, _ struct{}) (ast.Expr, error) {
		return c.Verbatim().Expr("let x = not y in x"), nil
	}))
}

func TestGeneratedNodesAreGhosts(t *testing.T) {
	out, _ := rewrite(t, "\n[%%q]", quoting(`let f = fun ~a (M.B b) -> ({ c = "s" } : t)`))
	count := 0
	(&mapper.Mapper{OnLoc: func(_ *mapper.Mapper, loc ast.Loc) ast.Loc {
		count++
		if !loc.IsGhost() || loc.String() != `File "dir/x.ml", line 2, characters 0-5` {
			t.Errorf("got %s, ghost %t", loc, loc.IsGhost())
		}
		return loc
	}}).File(out)
	if count < 15 {
		t.Errorf("saw only %d locations", count)
	}
}

func TestBadTemplateIsAnErrorOfThePass(t *testing.T) {
	for want, rule := range map[string]mapper.Rule{
		"take 2 arguments, but it was given 1": quoting("$2", 1),
		"needs an expression, but was given":   quoting("f $1", struct{}{}),
		"needs a slice":                        quoting("f $1...", 1),
		`template "let ="`:                     quoting("let ="),
	} {
		_, errs := rewrite(t, "[%%q]", rule)
		if len(errs) != 1 || errs[0].Pass != "p" || !strings.Contains(errs[0].Message, want) || !strings.Contains(errs[0].Notes[0].Message, "quote_test.go") {
			t.Errorf("got %v, want an error with %q", errs, want)
		}
	}
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		src, template string
		want          bool
	}{
		{"not (not (a b))", "not (not $1)", true},
		{"not (not a [@x])", "not (not $1)", false},
		{"not (not a) [@x]", "not (not $1)", true},
		{"not a", "not (not $1)", false},
		{"f a + f (a)", "$1 + $1", true},
		{"f a + f b", "$1 + $1", false},
		{"f ~l:a", "f $1", false},
		{"f ~l:a", "f ~l:$1", true},
		{"f a b", "f $1", false},
		{"g {|s|} a", `g "s" $1`, true},
		{"fun x -> x", "fun $1 -> $1", true},
		{"fun x -> y", "fun $1 -> $1", false},
		{"M.N.x", "M.N.$1", true},
		{"M.O.x", "M.N.$1", false},
		{"[1; 2; 3]", "[1; $1...; 3]", true},
		{"[1]", "[1; $1...; 1]", false},
	} {
		if got := mapper.Match(expr(c.src), c.template, nil); got != c.want {
			t.Errorf("Match(%s, %s) = %t", c.src, c.template, got)
		}
	}

	var (
		text  string
		n     int
		name  ast.Name
		tuple *ast.Tuple
		rest  []ast.Expr
	)
	const template = "f $1 $2 $3 $4 $5..."
	if mapper.Match(expr(`f "s" 1 M.x (a, b)`), template, &text, &n, &name, &tuple, &rest) || text != "" {
		t.Error("a qualified name matched an ast.Name, or a failed match stored something")
	}
	ok := mapper.Match(expr(`f "s" 0x10 x (a, b) c d`), template, &text, &n, &name, &tuple, &rest)
	if !ok || text != "s" || n != 16 || name.Text != "x" || len(tuple.Parts) != 2 || len(rest) != 2 {
		t.Errorf("got %t %q %d %v %v %v", ok, text, n, name, tuple, rest)
	}
	var value ast.Expr
	if !mapper.Match(file(t, "let a = 1").Items[0], "let $1 = $2", &name, &value) || name.Text != "a" {
		t.Errorf("an item did not match: %v", name)
	}
}
