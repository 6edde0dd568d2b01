package phrase

import (
	"fmt"
	"strings"
	"testing"
)

// outline feeds text by lines. For each line and then for the end, it lists the phrases:
// the number of items, # for a directive, or ! for an error.
func outline(text string) string {
	var out strings.Builder
	note := func(phrases []Phrase) {
		for _, p := range phrases {
			switch {
			case p.Err != nil:
				out.WriteString("!")
			case p.Directive != nil:
				out.WriteString("#")
			default:
				fmt.Fprint(&out, len(p.Items))
			}
		}
		out.WriteString("/")
	}
	r := &Reader{Name: "x"}
	for line := range strings.Lines(text) {
		note(r.Feed(line))
	}
	note(r.End())
	return out.String()
}

func TestCutting(t *testing.T) {
	for text, want := range map[string]string{
		"1;; let a = 1 let b = 2;; 3\n":      "12/1/",
		"\"a;;\n\";;\n":                      "/1//",
		"(* ;;\n*) {|;;|}\n;;\n":             "//1//",
		"module M = struct 1;;\n2;; end;;\n": "/1//",
		"[%%x 1;;\n2];;\n":                   "/1//",
		"begin 1;; (* open *)\n2;;\n":        "!/1//",
		"let;; 1;;\n":                        "!1//",
		"1;; \\ 2;;\n3;;\n":                  "1!/1//",
		"#quit;;\n(* end *)":                 "#///",
		"\"open\n":                           "/!/",
	} {
		if got := outline(text); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add("module M = struct 1;;\n\"a;;\" end;; #use \"x\";;\n# 3 \"f\"\n(* ;;")
	f.Fuzz(func(t *testing.T, text string) {
		r := &Reader{Name: "x"}
		for line := range strings.Lines(text) {
			r.Feed(line)
		}
		r.End()
		if r.Open() {
			t.Error("a phrase is open after the end")
		}
	})
}
