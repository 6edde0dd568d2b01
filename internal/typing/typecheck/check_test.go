package typecheck

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/parse"
	"golang.org/x/tools/txtar"
)

// A testCase is a program of testdata/*.txtar. A comment on a line says what is
// reported there: (* ERROR text *), (* WARNING 8 text *) or (* WARNING Alert text *).
// If a file NAME.mli follows NAME.ml, it is the inferred signature.
type testCase struct {
	name  string
	src   []byte
	want  outcome
	texts []string // that the messages contain
}

var expectation = regexp.MustCompile(`\(\* (?:ERROR|WARNING (\w+)) ?(.*?) ?\*\)`)

func testCases(t testing.TB) (cases []testCase) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no test case was found")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasSuffix(file.Name, ".mli") {
				cases[len(cases)-1].want.signature = string(file.Data)
				continue
			}
			c := testCase{name: file.Name, src: file.Data}
			for i, line := range strings.Split(string(file.Data), "\n") {
				for _, m := range expectation.FindAllStringSubmatch(line, -1) {
					c.texts = append(c.texts, m[2])
					if m[1] == "" {
						c.want.errorLine = i + 1
					} else {
						c.want.warnings = append(c.want.warnings, fmt.Sprint(m[1], "@", i+1))
					}
				}
			}
			slices.Sort(c.want.warnings)
			cases = append(cases, c)
		}
	}
	return cases
}

func (c testCase) verify(t *testing.T, got outcome) {
	if got.errorLine != c.want.errorLine || c.want.errorLine == 0 && !slices.Equal(got.warnings, c.want.warnings) {
		t.Fatalf("error at line %d and warnings %v, want %d and %v\n%s", got.errorLine, got.warnings, c.want.errorLine, c.want.warnings, got.messages)
	}
	for _, text := range c.texts {
		if !strings.Contains(words(got.messages), words(text)) {
			t.Errorf("the messages lack %s:\n%s", text, got.messages)
		}
	}
	if c.want.signature != "" && words(got.signature) != words(c.want.signature) {
		t.Errorf("the signature is\n%s\nwant\n%s", got.signature, c.want.signature)
	}
}

func TestCases(t *testing.T) {
	for _, c := range testCases(t) {
		t.Run(c.name, func(t *testing.T) { c.verify(t, check(c.name, c.src)) })
	}
}

func TestCasesAreOCamls(t *testing.T) {
	ocaml, dir := oracle.Need(t, ast.OCaml503), t.TempDir()
	for _, c := range testCases(t) {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(dir, c.name)
			if err := os.WriteFile(path, c.src, 0o600); err != nil {
				t.Fatal(err)
			}
			c.verify(t, askOCaml(ocaml, path))
		})
	}
}

// No program that parses makes the checker or the printer panic.
func FuzzCheck(f *testing.F) {
	for _, c := range testCases(f) {
		f.Add(c.src)
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		if o := check("fuzz.ml", src); o.failure != nil && o.failure.Message == "" {
			t.Error("an error has no message")
		}
	})
}

// numbered repeats text, with its number in the place of each #, and the next for #+.
func numbered(n int, text string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#+", strconv.Itoa(i+1)), "#", strconv.Itoa(i)))
	}
	return b.String()
}

// Any of these takes minutes if some step is quadratic.
func TestLongShapes(t *testing.T) {
	many := func(text string) string { return numbered(100_000, text) }
	for name, src := range map[string]string{
		"list":         "let l = [" + many("#; ") + "]",
		"list pattern": "let f [" + many("x#; ") + "] = x0",
		"sequence":     "let f g = " + many("g #; ") + "()",
		"let":          "let v = " + many("let x# = # in ") + "x0",
		"else if":      "let f c = " + many("if c then # else ") + "0",
		"constructors": "type t = " + many("| C#") + " let f = function " + many("| C# -> # "),
		"fields":       "type t = {" + many("f# : int; ") + "} let f {" + many("f#; ") + "} = {" + many("f#; ") + "}",
		"recursion":    "let rec f x = x " + many("and f# x = f x "),
	} {
		t.Run(name, func(t *testing.T) {
			if o := check("long.ml", []byte("include (struct "+src+" end : sig end)")); o.failure != nil {
				t.Error(o.failure)
			}
		})
	}
}

func TestHugeTypesAreRefused(t *testing.T) {
	for name, src := range map[string]string{
		"deep":          "let f0 x = (x, x)\n" + numbered(40, "let f#+ x = f# (f# x)\n"),
		"wide":          "let x0 x = x\n" + numbered(60, "let x#+ = (x#, x#)\n"),
		"abbreviations": "type t0 = int type u0 = int\n" + numbered(60, "type t#+ = t# * t# type u#+ = u# * u#\n") + "let f (x : t60) : u60 = x",
	} {
		t.Run(name, func(t *testing.T) {
			if o := check("huge.ml", []byte(src)); !strings.Contains(o.messages, "too large") {
				t.Errorf("the messages are %q", o.messages)
			}
		})
	}
}

func TestFailedPhraseLeavesNothing(t *testing.T) {
	p := testProgram(nil)
	for _, step := range []struct{ src, failure string }{
		{"let r = ref []", ""},
		{"let x = r := [1] let y = let module M = struct let z = 1 + true end in ()", "bool"},
		{"let y = x", "Unbound value"},
		{`let () = r := ["a"]`, ""},
		{"let () = r := [1]", "string"},
	} {
		items, err := parse.Items("phrase", step.src, parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		err = p.Phrase(items, func(*typed.Structure) error { return nil })
		if (err == nil) != (step.failure == "") || !strings.Contains(fmt.Sprint(err), step.failure) {
			t.Errorf("%s: the error is %v, want %q", step.src, err, step.failure)
		}
	}
}

func TestUncoveredFeaturesAreNamed(t *testing.T) {
	for src, feature := range map[string]string{
		"let f o = o#m":                             "objects",
		"class c = object end":                      "classes",
		"let _ = Unix.time ()":                      "the module Unix",
		"let f g = try g () with effect _, _ -> ()": "effect handlers",
	} {
		if o := checkFor(false, "x.ml", []byte(src)); !strings.Contains(o.messages, "does not cover "+feature) {
			t.Errorf("%s: the messages are %q", src, o.messages)
		}
	}
}

// ocamlc finds this only when it compiles, so it is not among the cases.
func TestWrongPrimitiveArity(t *testing.T) {
	if o := check("x.ml", []byte(`external plus : int -> int = "%addint"`)); !strings.Contains(o.messages, `Wrong arity for builtin primitive "%addint"`) {
		t.Errorf("the messages are %q", o.messages)
	}
}
