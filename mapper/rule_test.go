package mapper_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

type context = *mapper.Context

var twice = mapper.ExprExtension("acme.twice", mapper.Expr, func(c context, e ast.Expr) (ast.Expr, error) {
	return c.Expr("$1, $1", e), nil
})

// describe gives each diagnostic a line: place, pass, message and notes.
func describe(errs ast.Diagnostics) string {
	var b strings.Builder
	for _, d := range errs {
		fmt.Fprintf(&b, "%d:%d %s: %s", d.Loc.Start().Line().Number, d.Loc.Start().Column(), d.Pass, d.Message)
		for _, note := range d.Notes {
			b.WriteString(" | " + note.Message)
		}
		b.WriteString("\n")
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func expectErrors(t *testing.T, src, want string, rules ...mapper.Rule) {
	t.Helper()
	if _, errs := rewrite(t, src, rules...); describe(errs) != want {
		t.Errorf("%s\n got: %s\nwant: %s", src, describe(errs), want)
	}
}

func TestExtensionInEveryPlace(t *testing.T) {
	path := ast.Path{Name: "c"}
	rules := []mapper.Rule{
		mapper.ExprExtension("x", mapper.Empty, func(c context, _ struct{}) (ast.Expr, error) { return c.Expr("1"), nil }),
		mapper.PatternExtension("x", mapper.Empty, func(c context, _ struct{}) (ast.Pattern, error) { return c.Pattern("p"), nil }),
		mapper.TypeExtension("x", mapper.Empty, func(c context, _ struct{}) (ast.Type, error) { return c.Type("t"), nil }),
		mapper.ItemExtension("x", mapper.Items, func(_ context, items []ast.Item) ([]ast.Item, error) { return items, nil }),
		mapper.SigItemExtension("x", mapper.Empty, func(c context, _ struct{}) ([]ast.SigItem, error) { return c.SigItems("type a type b"), nil }),
		mapper.Extension("x", mapper.Empty, func(c context, _ struct{}) (ast.ModuleExpr, error) { return c.ModuleExpr("M"), nil }),
		mapper.Extension("x", mapper.Empty, func(c context, _ struct{}) (ast.ModuleType, error) { return c.ModuleType("S"), nil }),
		mapper.Extension("x", mapper.Empty, func(context, struct{}) (ast.ClassExpr, error) { return &ast.NamedClass{Path: path}, nil }),
		mapper.Extension("x", mapper.Empty, func(context, struct{}) (ast.ClassType, error) { return &ast.NamedClassType{Path: path}, nil }),
		mapper.Extension("x", mapper.Expr, func(_ context, e ast.Expr) (ast.ClassField, error) { return &ast.InitializerField{Value: e}, nil }),
		mapper.Extension("x", mapper.Empty, func(context, struct{}) (ast.ClassTypeField, error) {
			return &ast.InheritTypeField{Type: &ast.NamedClassType{Path: path}}, nil
		}),
	}
	expect(t,
		`[%%x] [%%x let [%x] : [%x] = [%x] [@a]] [@@b] module N : [%x] = [%x] module type T = sig [%%x] end
		class d : [%x] = [%x] class e : object [%%x] end = object [%%x [%x]] end`,
		`let p : t = 1 [@a] [@@b] module N : S = M module type T = sig type a type b end
		class d : c = c class e : object inherit c end = object initializer 1 end`,
		rules...)
}

func TestNames(t *testing.T) {
	expect(t, "[%twice [%acme.twice 1]], [%wice 1], [%other [%twice 2]]", "((1, 1), (1, 1)), [%wice 1], [%other 2, 2]", twice)
	expect(t, "module A = struct module B = struct [%in.M.N] end ;; [%in] end", `module A = struct module B = struct "X.A.B", "M.N" end ;; "X.A", "" end`,
		mapper.ExprExtension("in.*", mapper.Empty, func(c context, _ struct{}) (ast.Expr, error) {
			module, _ := c.ExtensionModule()
			return c.Expr("$1, $2", strings.Join(c.ModulePath(), "."), module.String()), nil
		}))
}

func TestSharedName(t *testing.T) {
	expect(t, "[%x 1], [%x: t]", "1, [%x: t]",
		mapper.ExprExtension("x", mapper.Shared(mapper.Expr), func(_ context, e ast.Expr) (ast.Expr, error) { return e, nil }))
}

func TestPrelude(t *testing.T) {
	expect(t, "module Stdlib = M ;; [%x]",
		`open struct module Stdlib__2 = Stdlib end [@@ocaml.warning "-33-60"]
		open struct let cell__1 = Stdlib__2.ref 0 end [@@ocaml.warning "-a"] module Stdlib = M ;; cell__1`,
		mapper.ExprExtension("x", mapper.Empty, func(c context, _ struct{}) (ast.Expr, error) {
			cell := c.Fresh("cell")
			c.Prelude(c.Items("let $1 = ref 0", cell)...)
			return c.Expr("$1", cell), nil
		}))
}

// A ppxlib driver that runs next reads the file's name from the first item.
func TestPreludeKeepsFileName(t *testing.T) {
	rule := mapper.ExprExtension("x", mapper.Empty, func(c context, _ struct{}) (ast.Expr, error) {
		return c.Helper("negate", "fun b -> not b"), nil
	})
	for _, source := range []string{"[%x]", "module Stdlib = M ;; [%x]"} {
		file, err := parse.Implementation("shop.ml", []byte(source), parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		instance, err := (&mapper.Pass{Name: "x", Rules: []mapper.Rule{rule}}).Start(nil)
		if err != nil {
			t.Fatal(err)
		}
		file, err = instance.Rewrite(file, &mapper.Session{})
		if err != nil {
			t.Fatal(err)
		}
		if name := file.Items[0].Location().Start().Line().File; name != "shop.ml" {
			t.Errorf("%s: the first item is in %q", source, name)
		}
	}
}

// A traversal is skipped if the tree does not mention it, but not if an earlier one adds the mention.
func TestMentionsFollowTheTree(t *testing.T) {
	expect(t, "[%%q]", "1, 1", quoting("[%twice 1]"), mapper.Traverse(func(c context) *mapper.Mapper {
		if !c.Mentions("acme.q") || c.Mentions("twice") {
			t.Error("Mentions does not describe the input")
		}
		return nil
	}), twice)
}

func TestAllErrorsOfARun(t *testing.T) {
	expectErrors(t, "[%pair 1],\n[%pair 1, [2; 3]],\n[%pair: t], [%boom], [%nothing]",
		"1:7 p: 'pair' takes an integer literal, a comma and a list, each element of which is an integer literal, but was given an integer.\n"+
			"2:0 p: 1\n2:0 p: [2 3]\n"+
			"3:2 p: 'pair' takes an integer literal, a comma and a list, each element of which is an integer literal, but was given a type.\n"+
			"3:12 p: boom\n3:21 p: The pass returned neither a node nor an error.",
		mapper.ExprExtension("pair", mapper.PairOf(mapper.Int, mapper.ListOf(mapper.Int)), func(_ context, p mapper.Pair[int, []int]) (ast.Expr, error) {
			return nil, errors.Join(fmt.Errorf("%v", p.Second), fmt.Errorf("%d", p.First))
		}),
		mapper.ExprExtension("boom", mapper.Empty, func(c context, _ struct{}) (ast.Expr, error) { return nil, c.Errorf("boom") }),
		mapper.ExprExtension("nothing", mapper.Empty, func(context, struct{}) (ast.Expr, error) { return nil, nil }))
}

func TestRescanLimit(t *testing.T) {
	_, errs := rewrite(t, "[%fork]", mapper.ExprExtension("fork", mapper.Empty, func(c context, _ struct{}) (ast.Expr, error) {
		return c.Expr("[%fork], [%fork]"), nil
	}))
	if len(errs) != 1 || !strings.Contains(errs[0].Message, "'fork' does not end") {
		t.Errorf("got %v", errs)
	}
	const n = 1000 // the input's own nesting is no runaway
	expect(t, strings.Repeat("let%id a = 1 in ", n)+"a", strings.Repeat("let a = 1 in ", n)+"a",
		mapper.ExprExtension("id", mapper.Expr, func(_ context, e ast.Expr) (ast.Expr, error) { return e, nil }))
}

func TestAttributeRules(t *testing.T) {
	rules := []mapper.Rule{
		mapper.OnAttribute("traced", mapper.Optional(mapper.String, "?"), func(c context, e ast.Expr, label string) (ast.Expr, error) {
			return c.Expr("trace $1 $2", label, e), nil
		}),
		mapper.OnItemAttribute("copies", mapper.Int, func(c context, item ast.Item, n int) (items []ast.Item, _ error) {
			for ; n > 0 && item != nil; n-- {
				items = append(items, item)
			}
			return items, nil
		}),
	}
	expect(t, `[@@@copies 1] let a = 1 and b = 2 [@a] [@traced] [@@copies 2] let c = 3 [@traced "c"]`,
		`let a = 1 and b = trace "?" (2 [@a]) let a = 1 and b = trace "?" (2 [@a]) let c = trace "c" 3`, rules...)
	expectErrors(t, "let a = 1 [@tarced] [@inline] [@_traced] [@@copies x]",
		"1:12 p: Unknown attribute 'tarced'. | Did you mean traced?\n1:51 p: 'copies' takes an integer literal, but was given the name x. | Write copies 1", rules...)
}

func TestRewriteCopiesNothingWhenIdle(t *testing.T) {
	simplify := mapper.Rewrite(func(_ context, e ast.Expr) ast.Expr {
		mapper.Match(e, "not (not $1)", &e)
		return e
	})
	expect(t, "not (not (not (not (not a))))", "not a", simplify)
	in, _ := (&mapper.Pass{Name: "p", Rules: []mapper.Rule{simplify, twice, counter}}).Start(nil)
	f := file(t, "type t = A [@@deriving other] let a = f [%other 1] [@b]")
	if out, _ := in.Rewrite(f, &mapper.Session{}); out != f {
		t.Error("the file was copied")
	}
}

var (
	weight  = mapper.NewAttribute("count.weight", mapper.Int)
	start   = mapper.NewOption("start", mapper.Int, 0)
	negate  = mapper.NewOption("negate", mapper.Bool, false)
	counter = &mapper.Deriver{
		Name: "count", Options: []mapper.AnyOption{start, negate}, Attributes: []mapper.Rule{weight},
		Items: func(c context, d *mapper.Derivation) ([]ast.Item, error) {
			total := start.Get(d)
			for _, decl := range d.Decls {
				n, ok := weight.Get(c, decl)
				if !ok {
					n = 1
				}
				total += n
			}
			return c.Items("let count = $1, $2", total, negate.Get(d)), nil
		},
	}
)

func TestDeriver(t *testing.T) {
	wrapped := func(items string) string {
		return ` include struct [@@@ocaml.warning "-32"] ` + items + ` end [@@ocaml.doc "@inline"] [@@merlin.hide]`
	}
	expect(t, "type a [@@deriving count] and b [@@deriving x, count, y { z }]", "type a and b [@@deriving x, y { z }]"+wrapped("let count = 2, false"), counter)
	expect(t, "type a [@@weight 2] [@@count.weight 5] [@@deriving count { start = 10; negate }]", "type a [@@weight 2] [@@count.weight 5]"+wrapped("let count = 15, true"), counter)
	expect(t, "type a [@@deriving count ~start:3 ~negate, x] [@@wieght]", "type a [@@deriving x] [@@wieght]"+wrapped("let count = 4, true"), counter)
	expect(t, "module type S = sig type a [@@deriving count] end", "module type S = sig type a end", counter)
	expectErrors(t, "type a [@@deriving count { stat = 1 }]\ntype b [@@deriving count ~start]\ntype c [@@wieght 1] [@@deriving count]\nexception E [@@deriving count]",
		"1:27 p: The deriver 'count' has no option 'stat'. | Did you mean start?\n"+
			"2:26 p: 'start' takes an integer literal, but was given the name start. | Write start 1\n"+
			"3:10 p: Unknown attribute 'wieght'. | Did you mean weight?\n"+
			"4:24 p: The deriver 'count' applies to type definitions only.", counter)
}

func TestLeftoversAndUnused(t *testing.T) {
	ran := &mapper.Pass{Name: "ran", Rules: []mapper.Rule{counter, twice}}
	idle := &mapper.Pass{Name: "idle", Rules: []mapper.Rule{quoting("")}}
	in, _ := ran.Start(nil)

	// The session travels through the tree, as it does to an external pass and back.
	s, inner := &mapper.Session{}, &mapper.Session{}
	s.Host().Mode().Check = true
	f := inner.Host().Detach(s.Host().Attach(file(t, "[%%q] [%%twice] [%%twcie]\ntype a [@@weight 1] [@@deriving count]\ntype b [@@weight 1] [@@inline] [@@deriving cuont, x { optional = true }]"), 0))
	f, _ = in.Rewrite(f, inner)
	f = s.Host().Detach(inner.Host().Answer(f, 0))

	want := "1:3 : Uninterpreted extension 'q'. | The pass idle handles it: add -pass idle.\n" +
		"1:9 : Uninterpreted extension 'twice'. | The pass ran handles [%twice] as an expression, and only if it is there when that pass runs.\n" +
		"1:19 : Uninterpreted extension 'twcie'. | Did you mean twice?\n" +
		"3:43 : Unknown deriver 'cuont'. | Did you mean count?"
	if got := describe(inner.Host().Leftovers(f, []*mapper.Pass{ran, idle})); got != want {
		t.Errorf(" got: %s\nwant: %s", got, want)
	}
	if got, want := describe(s.Host().Unused(f, nil)), "3:10 : The attribute 'weight' was not used by any pass. | The pass ran handles [@weight], but not in this place."; got != want {
		t.Errorf(" got: %s\nwant: %s", got, want)
	}
}

func TestContextIsTranslated(t *testing.T) {
	const old = `[@@@ocaml.ppx.context { tool_name = "ocamlc"; include_dirs = []; load_path = ["a"]; cookies = [("k", 1)] }]`
	const current = `[@@@ocaml.ppx.context { tool_name = "ocamlc"; include_dirs = []; hidden_include_dirs = []; load_path = (["a"], []); cookies = [("k", 1)] }]`
	for _, from := range []string{old, current} {
		for version, want := range map[ast.Version]string{ast.OCaml413: old, ast.OCaml503: current} {
			s := &mapper.Session{}
			if got := s.Host().Attach(s.Host().Detach(file(t, from)), version); !ast.Same(got, file(t, want)) {
				t.Errorf("for %s got %s", version, printer.String(got))
			}
		}
	}
}
