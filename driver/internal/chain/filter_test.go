package chain

import (
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
)

// answer returns what a filter's output makes of a file.
func answer(output string) (*ast.File, error) {
	return new(filter).accept(&Unit{Tree: &ast.File{Name: "x.ml"}}, nil, []byte(output), false)
}

func evaluating(expr string) string {
	return `{"version":1,"items":[{"node":"EvalItem","value":` + expr + `}]}`
}

func template(text, args string) string {
	return `{"node":"Template","text":"` + text + `","args":[` + args + `]}`
}

func badAnswers() map[string]string {
	doubling := "1"
	for range 64 {
		doubling = template("$1 + $1", doubling)
	}
	return map[string]string{
		evaluating(template("1 +", "")):                       `at .items[0].value, the template "1 +" cannot be filled as Expr`,
		evaluating(template("$2", "1")):                       "take 2 arguments, but it was given 1",
		evaluating(template("f $1", "[1]")):                   "needs an expression, but was given a list",
		evaluating(template("f $1...", "1")):                  "needs a slice",
		evaluating(template("$1", `{"node":"AnyType"}`)):      "needs an expression, but was given *ast.AnyType",
		evaluating(template("$1", `{"node":"Nope"}`)):         "at .items[0].value.args[0].node, expected a kind of node",
		evaluating(template("$1", "null")):                    "expected an argument, found null",
		evaluating(template("$1", "{}")):                      "an argument needs one of the keys",
		evaluating(template("$1", "1e999")):                   "expected a number",
		evaluating(template("$1", `{"fresh":"a b"}`)):         "expected the start of a name",
		evaluating(template("$1", `{"fresh":"a","id":[]}`)):   "expected an integer",
		evaluating(`{"node":"Template","kind":"Type"}`):       `expected "Expr"`,
		evaluating(`{"node":"Template","text":"1","arg":[]}`): "the key is unknown",
		evaluating(doubling):                                  "the templates expand to more than",
		`{"version":1,"setCookies":{"a":[1]}}`:                "at .setCookies.a, expected an expression",
		`{"version":1,"reads":"a"}`:                           "at .reads, expected an array",
		`{"version":1,"persistent":true}`:                     `must keep the file's "name"`,
		`{"version":1,"deep":[` + template("$1", `{"node":"Deep","index":0}`) + `],` +
			`"items":[{"node":"Deep","index":0}]}`: "at .deep[0]",
	}
}

func TestBadAnswers(t *testing.T) {
	for output, want := range badAnswers() {
		if _, err := answer(output); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100s: got %v, want %s", output, err, want)
		}
	}
}

// Any answer gives an error, or a tree that can be checked and then printed.
func FuzzAnswer(f *testing.F) {
	for output := range badAnswers() {
		f.Add(output)
	}
	f.Add(evaluating(template("let open M in $1 $2... (function (| $3...) -> $4.x)",
		`{"path":"A.f"},[1.5,"s",true],[{"kind":"char","text":"c"},{"text":"_"}],{"fresh":"M","id":"a"}`)))
	f.Add(`{"version":1,"items":[` + template("type t = $1... let $2 = 1",
		`["A",{"node":"Template","kind":"ConstructorDecl","text":"B of 'a"}],{"fresh":"x"}`) + `]}`)
	f.Fuzz(func(t *testing.T, output string) {
		if tree, err := answer(output); err == nil && len(ast.Check(tree)) == 0 {
			printer.String(tree)
		}
	})
}

// No argument makes any hole panic.
func TestAnyArgumentInAnyHole(t *testing.T) {
	holes := []string{
		"$1", "$1...", "f $1...", "$1 $1", "$1.x", "r.$1.x", "M.$1", "`$1", "[$1...; 1]", "$1...; 1", "fun $1... -> 1",
		"fun ~$1 -> 1", "function $1", "function $1...", "function (| $1...) -> 1", "let $1... in 1", "{ $1... }",
		"(x : $1... -> '$1)", "(x : [ $1... ])", "(x : < $1... >)", "(module $1 : $1)", "let open M in f $1.x",
		"(module struct $1... type t = $1... end)", "(module struct type t = { $1... } end)", "assert $1", "[%e $1]",
		"(module M : sig $1 end)",
	}
	args := []string{
		`""`, `"a"`, `1`, `true`, `{"text":""}`, `{"path":"A.B"}`, `{"prefix":"F","arg":"X"}`, `{"node":"AnyType"}`,
		`{"node":"AnyPattern"}`, `{"node":"Unreachable"}`, `{"node":"Template","kind":"Items","text":""}`,
	}
	filled := 0
	for _, text := range holes {
		for _, arg := range args {
			for _, value := range []string{arg, "[" + arg + "]", "[]"} {
				if tree, err := answer(evaluating(template(text, value))); err == nil && len(ast.Check(tree)) == 0 {
					filled++
				}
			}
		}
	}
	if filled < len(holes) {
		t.Errorf("only %d were filled", filled)
	}
}
