package codec

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/parse"
)

func mustJSON(t testing.TB, f *ast.File) []byte {
	t.Helper()
	data, err := EncodeJSON(f)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fromJSON(t testing.TB, data []byte) *ast.File {
	t.Helper()
	f, err := DecodeJSON(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func longList(n int) *ast.File {
	elems := make([]ast.Expr, n)
	for i := range elems {
		elems[i] = ast.NewInt(ast.Loc{}, i)
	}
	return program(ast.NewList(ast.Loc{}, elems...))
}

func jsonSamples(t *testing.T) []*ast.File {
	other := &ast.Line{File: "\xff.ml", Number: 3, Start: 9}
	var operators ast.Expr = ast.NewString(ast.Span(other.At(10), ast.Pos{}), "\xe9\x00")
	for range 500 {
		operators = &ast.Apply{Fn: ast.NewIdent(ast.Loc{}, "A", "+."), Args: []*ast.Arg{{Value: operators}}}
	}
	files := []*ast.File{longList(500), program(operators), program(ast.NewString(ast.Loc{}, "é\"\\\n\x01\x7f😀"))}
	for _, path := range fixtures() {
		files = append(files, mustDecode(t, readFile(t, path+".ast")))
	}
	return files
}

func TestJSONRoundTrip(t *testing.T) {
	for _, f := range jsonSamples(t) {
		data := mustJSON(t, f)
		if !json.Valid(data) {
			t.Fatalf("not JSON: %.200s", data)
		}
		equal(t, f, fromJSON(t, data))
	}
	f := longList(100_000)
	equal(t, f, fromJSON(t, mustJSON(t, f)))
}

func TestJSONThroughJq(t *testing.T) {
	jq := oracle.NeedTool(t, "jq")
	for _, f := range jsonSamples(t) {
		for filter, locations := range map[string]bool{
			".": true,
			`walk(if type == "object" then del(.loc, .stack, .textLoc) | with_entries(select(.value != [] and .value != false)) else . end)`: false,
		} {
			cmd := exec.Command(jq, "--sort-keys", "--ascii-output", filter)
			cmd.Stdin = bytes.NewReader(mustJSON(t, f))
			out, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}
			if diff := ast.Diff(f, fromJSON(t, out), locations); diff != "" {
				t.Errorf("jq %s: %s", filter, diff)
			}
		}
	}
}

func jsonProgram(expr string) []byte {
	return []byte(`{"version":1,"name":"x.ml","deep":[{"node":"Deep","index":0},{"node":"Lazy","value":{"node":"Deep","index":1}}],
		"items":[{"node":"EvalItem","loc":[1,2,2,1,5,5],"value":` + expr + `}]}`)
}

func TestJSONShorthand(t *testing.T) {
	f := fromJSON(t, jsonProgram(`{"node":"Send","method":"m","object":{"node":"Ident","path":"A.B.+."}}`))
	loc := f.Items[0].Location().Ghost()
	want := &ast.Send{Meta: ast.Meta{Loc: loc}, Object: ast.NewIdent(loc, "A", "B", "+."), Method: ast.Name{Text: "m", Loc: loc}}
	if diff := ast.Diff(f.Items[0].(*ast.EvalItem).Value, want, true); diff != "" || loc.String() != `File "x.ml", line 1, characters 2-5` {
		t.Error(loc, diff)
	}
}

func TestJSONOfTheManual(t *testing.T) {
	_, example, _ := bytes.Cut(readFile(t, "../../docs/json.md"), []byte("```json"))
	example, _, _ = bytes.Cut(example, []byte("```"))
	if diff := ast.Diff(fromJSON(t, example), source(t, "let x = f 1", 0), false); diff != "" {
		t.Error(diff)
	}
}

func TestJSONErrors(t *testing.T) {
	for expr, want := range map[string]string{
		`3`:                                    "at .items[0].value, expected an object, found 3",
		`{"node":"AnyType"}`:                   "at .items[0].value.node, expected a kind of Expr (Ident, ",
		`{"node":"Lazy"}`:                      `at .items[0].value, the key "value" is missing`,
		`{"node":"Array","elem":[]}`:           "at .items[0].value.elem, the key is unknown: this object takes node, loc, attrs, stack, elems",
		`{"node":"Tuple","parts":[]}`:          "at .items[0].value.parts, expected at least 2 elements, found 0",
		`{"node":"Array","elems":[null]}`:      "at .items[0].value.elems[0], expected an object, found null",
		`{"node":"Array","loc":[1]}`:           "at .items[0].value.loc, expected a location",
		`{"node":"Variant","tag":{"hex":"f"}}`: "at .items[0].value.tag.hex, expected pairs of hexadecimal digits",
		`{"node":"Deep","index":2}`:            "expected an index into .deep, found 2",
		`{"node":"Deep","index":0}`:            "form a cycle",
		`{"node":"Deep","index":1}`:            "form a cycle",
		`{"node" 1}`:                           `malformed JSON: expected a colon at line 2, column 67, found "1}}]}"`,
		"\"\xff\"":                             "expected a string in UTF-8",
		`1}]} {`:                               "expected nothing after the first value",
		strings.Repeat(`{"node":"Lazy","value":`, ast.MaxDepth) + "1" + strings.Repeat("}", ast.MaxDepth): "levels deep, which is graft's limit",
	} {
		if _, err := DecodeJSON(jsonProgram(expr)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", expr, err, want)
		}
	}
	if _, err := DecodeJSON([]byte(`{"version":2}`)); err == nil || !strings.Contains(err.Error(), "at .version, expected version 1") {
		t.Errorf("another version: got %v", err)
	}
}

func FuzzDecodeJSON(f *testing.F) {
	f.Add(mustJSON(f, mustDecode(f, readFile(f, "testdata/hello.ml.ast"))))
	f.Add(jsonProgram(`{"node":"Literal","value":{"kind":"char","text":{"hex":"ff"},"loc":[1,1,1,1,1,1,true,"a"]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if tree, err := DecodeJSON(data); err == nil && len(ast.Check(tree)) == 0 {
			equal(t, tree, fromJSON(t, mustJSON(t, tree)))
		}
	})
}

// The first release wrote this sample. It must open for ever, so never write it again.
func TestJSONVersion1(t *testing.T) {
	data := readFile(t, "testdata/syntax.ml.v1")
	tree := fromJSON(t, data)
	want, err := parse.Implementation("syntax.ml", readFile(t, "testdata/syntax.ml"), parse.Options{Version: ast.OCaml503})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, want, tree)
	if !bytes.Equal(mustJSON(t, tree), data) {
		t.Error("the sample does not come back as it was")
	}
}
