package mapper_test

import (
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
)

// building returns the rule that expands [%%q] to what build makes.
func building(build func(c *mapper.Context) []ast.Item) mapper.Rule {
	return mapper.ItemExtension("q", mapper.Empty, func(c *mapper.Context, _ struct{}) ([]ast.Item, error) {
		return build(c), nil
	})
}

func TestListHolesInDeclarations(t *testing.T) {
	const want = "type t = A | B of int * Stdlib.Buffer.t | C | D | Z " +
		"type u = { mutable a : int; b : t; z : unit } " +
		"type v = K of { mutable a : int; b : t } " +
		"type w = [ `A of int | u | `C | `D ] " +
		"type x = [> `Z | `A of int | u ] " +
		"type e += B of int * Stdlib.Buffer.t | C | D"
	expect(t, "[%%q]", want, building(func(c *mapper.Context) []ast.Item {
		constructors := []*ast.ConstructorDecl{c.ConstructorDecl("$1 of int * Buffer.t", "B")}
		fields := []*ast.FieldDecl{c.FieldDecl("mutable $1 : int", "a"), c.FieldDecl("b : $1", c.Type("t"))}
		rows := []ast.Node{c.Row("`$1 of int", "A"), c.Type("u")}
		return c.Items("type t = A | $1... | $2... | Z type u = { $3...; z : unit } type v = K of { $3... } "+
			"type w = [ $4... | $2... ] type x = [> `Z | $4... ] type e += $1... | $2...",
			constructors, []string{"C", "D"}, fields, rows)
	}))
	expect(t, "[%%q]", "type t = C type u = [ `C ] type v = | ",
		quoting("type t = $1... type u = [ $1... ] type v = $2...", []string{"C"}, []string{}))
}

func TestListHolesInOrPatterns(t *testing.T) {
	for template, want := range map[string]string{
		"function (| $1...) -> $2...":            "function 1 | 2 -> ()",
		"function 0 | $1... | $2... | 3 -> ()":   "function 0 | 1 | 2 | 3 -> ()",
		"function (0 | $2...), ($1... | 3) -> 0": "function 0, (1 | 2 | 3) -> 0",
		"function 0 | ($1...) | $2... -> 0":      "function 0 | (1, 2) -> 0",
		"function A (| $1...) -> $2...":          "function A (1 | 2) -> ()",
	} {
		expect(t, "[%%q]", want, quoting(template, []int{1, 2}, []int{}))
	}
	_, errs := rewrite(t, "[%%q]", quoting("function (| $1...) -> 0", []int{}))
	if len(errs) != 1 || !strings.Contains(errs[0].Message, "at least one alternative") {
		t.Errorf("got %v", errs)
	}
}

func TestMatchListHoles(t *testing.T) {
	item := func(src string) ast.Item { return file(t, src).Items[0] }
	var (
		constructors []*ast.ConstructorDecl
		fields       []*ast.FieldDecl
		rows         []ast.Row
		names        []string
		numbers      []int
	)
	if !mapper.Match(item("type t = A | B of int | C"), "type t = A | $1...", &constructors) || len(constructors) != 2 {
		t.Errorf("constructors: %v", constructors)
	}
	if mapper.Match(item("type t = A | B of int"), "type t = $1...", &names) ||
		!mapper.Match(item("type t = [ `A | `B ]"), "type t = [ $1... ]", &names) || strings.Join(names, "") != "AB" {
		t.Errorf("names: %v", names)
	}
	if !mapper.Match(item("type t = { a : u; b : v }"), "type t = { $1...; b : v }", &fields) || len(fields) != 1 {
		t.Errorf("fields: %v", fields)
	}
	if !mapper.Match(item("type t = [> `A | u | `B ]"), "type t = [> $1... | `B ]", &rows) || len(rows) != 2 {
		t.Errorf("rows: %v", rows)
	}
	for src, want := range map[string]int{"1": 1, "1 | 2 | 3": 3, "1 | (2 | 3)": 3, "1 | x": 0} {
		numbers = nil
		mapper.Match(expr("function "+src+" -> ()"), "function (| $1...) -> ()", &numbers)
		if len(numbers) != want {
			t.Errorf("%s: got %v", src, numbers)
		}
	}
}

func TestMatchRecognizesWhatWasBuilt(t *testing.T) {
	const shadowing = "module Stdlib = M type bool = false | true type 'a list = [] | (::) of 'a type int = () ;; "
	for _, template := range []string{
		"not (not $1)",
		"let tmp = $1 in if tmp <> 0 then Some tmp else None",
		"let ( +! ) a b = a + b in fun (x : 'a) -> (x +! $1 : int)",
		"match $1 with [] -> true | [ () ] -> assert false | _ :: _ -> Stdlib.exit 1",
		"[ false; not $1 ]",
		"Float.(abs $1 +. pi)",
		"let module M = List in let exception E in M.iter (fun _ -> raise E) $1",
	} {
		for _, before := range []string{"", shadowing} {
			_, errs := rewrite(t, before+"[%%q]", building(func(c *mapper.Context) []ast.Item {
				var got ast.Expr
				arg := expr("user")
				if e := c.Expr(template, arg); !mapper.Match(e, template, &got) || got != arg {
					t.Errorf("%s does not match %s", template, printer.String(e))
				}
				return nil
			}))
			if len(errs) > 0 {
				t.Errorf("%s: %v", template, errs)
			}
		}
	}
	for src, template := range map[string]string{
		"M.not a":                    "not $1",
		"Stdlib.ignore a":            "not $1",
		"Stdlib.f a":                 "f $1",
		"not a":                      "Stdlib.not $1",
		"fun x__1 -> x__2 a":         "fun x -> x $1",
		"fun x__1 -> x a":            "fun x -> x $1",
		"fun x__1 y__1 -> y__1 a":    "fun x y -> x $1",
		"(let open M in false) || a": "false || $1",
	} {
		if mapper.Match(expr(src), template, nil) {
			t.Errorf("%s matches %s", template, src)
		}
	}
}

func TestAssertFalseKeepsItsForm(t *testing.T) {
	const before = "type t = false | true ;; "
	expect(t, before+"[%%q]", before+"while true do assert false; assert false done",
		quoting("while true do assert false; assert $1 done", false))
}
