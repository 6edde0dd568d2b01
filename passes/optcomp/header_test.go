package optcomp_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
	"github.com/graft/graft/passes/optcomp"
)

// importHeader returns the errors of importing a header and testing X = 8, or else what is kept.
func importHeader(t *testing.T, header string) string {
	const source = `[%%import "x.h"] [%%if X = 8] let eight = () [%%endif]`
	file, err := parse.Implementation("x.ml", []byte(source), parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pass, err := optcomp.Pass.Start(nil)
	if err != nil {
		t.Fatal(err)
	}
	file, err = pass.Rewrite(file, &mapper.Session{ToolName: "graft", ReadFile: func(path string) ([]byte, error) {
		if path != "x.h" {
			return nil, fs.ErrNotExist
		}
		return []byte(header), nil
	}})
	if err != nil {
		t.Fatalf("the pass broke down: %v", err)
	}
	if errs := mapper.Errors(file); errs != nil {
		return errs.Error()
	}
	return printer.String(file)
}

// headers maps each header to a part of its result.
var headers = map[string]string{
	"\uFEFF#define X 010":                     "let eight",
	"// a\r#define Y 4 // b\r#define X Y*2\r": "let eight",
	"#def\\\r\nine X \\\r\n 8\r\n":            "let eight",
	"#define X /* a\nb */ 8 \\":               "let eight",
	"#define X (1 ? 0b1000 : 1 % 0)":          "let eight",
	"#define X -(-17 >> 1) - 1":               "let eight",
	"#if 0\n#elifndef X\n#define X 8\n#endif": "let eight",
	"#define X 08":                            "expected an integer of at most 64 bits, but found 08",
	"#define X 1.5":                           "but found 1.5",
	"#define X Y":                             "but found Y",
	"#define X ~0u":                           "too large",
	"#define X(a) a":                          "it has parameters",
	"#define X 1 << 64":                       "shifts by 64",
	"#define X \"\\x100\"":                    "has no value",
	"#\x00d\x00":                              "UTF-16",
	"\\\n\n/* a":                              "line 3",
	"/*\n*/\n#if 1 / 0\n#endif":               "line 3",
	"#if 1":                                   "has no #endif",
	"#else":                                   "has no #if",
	"#if 1\n#else\n#elif 1\n#endif":           "cannot follow #else",
	"#if F(1)\n#endif":                        "F has arguments",
	"#if 1 2\n#endif":                         "expected an operator",
	"#define":                                 "takes a name",
	"#include <stdio.h>":                      "Cannot include <stdio.h>",
	"#include \"x.h\"\n#include \"x.h\"":      "imports itself",
	"#error don't":                            "#error don't",
	"#defin X":                                "Unknown directive #defin",
	"#define X " + strings.Repeat("(", 5000):  "nested more than 1000",
	"#define A B B B B B B B B\n#define B C C C C C C C C\n#define C D D D D D D D D\n#define D E E E E E E E E\n" +
		"#define E F F F F F F F F\n#define F\n#define X A A A A": "more than 65536 tokens",
}

func TestHeaders(t *testing.T) {
	for header, want := range headers {
		if got := importHeader(t, header); !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", header, got, want)
		}
	}
}

// No header makes the pass break down, and the kind of line end changes nothing.
func FuzzHeader(f *testing.F) {
	for header := range headers {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		importHeader(t, header)
		header = strings.ReplaceAll(header, "\r", "")
		want := importHeader(t, header)
		for _, end := range []string{"\r", "\r\n"} {
			if got := importHeader(t, strings.ReplaceAll(header, "\n", end)); got != want {
				t.Errorf("with %q the result is %q, not %q", end, got, want)
			}
		}
	})
}
