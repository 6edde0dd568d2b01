package explore_test

import (
	"fmt"
	"strings"
)

// stopsAtEachChange has rewrites that share lines and hunks, and one that is inside another.
func stopsAtEachChange(b browser) {
	const lines, perLine = 15, 3
	var text strings.Builder
	var want []string
	for i := range lines {
		fmt.Fprintf(&text, "let f%d = (old (old a%[1]d), %s, old b%[1]d)\n", i, strings.Repeat("x", 3*i+1))
		if i%5 == 4 {
			text.WriteString(strings.Repeat("let same = 0\n", 60))
		}
		want = append(want, fmt.Sprintf("old (old a%d)", i), fmt.Sprintf("(old a%d)", i), fmt.Sprintf("old b%d", i))
	}
	for _, width := range []int64{1280, narrow} {
		b.resize(width)
		b.open(map[string]string{"a.ml": text.String()}, 0, "-pass", "rewrite 'old $1' 'fresh ~label:0 $1'", "a.ml")
		b.press("]")
		isAt := func(i int) {
			b.Helper()
			b.is("#position", fmt.Sprintf("%d of %d", i+1, lines*perLine))
			b.is("#source .chosen", want[i])
			b.isInSight("#diff .chosen")
		}
		for i := range want {
			isAt(i)
			b.press("n")
		}
		for i := len(want) - 1; i >= 0; i-- {
			isAt(i)
			b.press("p")
		}
		isAt(0)
	}
	b.resize(1280)
	b.click("#source .row", "f2")
	b.is("#position", "45 changes")
	b.press("n")
	b.is("#position", "7 of 45")
	b.click("#source .row", "f2")
	b.press("p")
	b.is("#position", "6 of 45")
}

func stopsAtDeletions(b browser) {
	b.open(map[string]string{"a.ml": "let%test _ = first\nlet x = 1\nlet%test _ = second\nlet%test _ = third\n"},
		0, "-pass", "test", "a.ml")
	b.press("]")
	for i, name := range []string{"first", "second", "third"} {
		b.is("#position", fmt.Sprintf("%d of 3", i+1))
		b.is("#source .chosen", "let%test _ = "+name)
		b.has("#diff .deleted .chosen", name)
		b.press("n")
	}
}

func followsSelectionToExpansion(b browser) {
	files := map[string]string{"a.ml": `type s = S [@@deriving eq]
type t = A | B [@@deriving show]
let f a b =
  let%bind x = a in
  let%map y = b in
  [%string "hi %{x}"]
`}
	passes := []string{"-pass", "deriving", "-pass", "let", "-pass", "string"}
	external := []string{"-ppx", `"$GRAFT" -as-ppx ` + strings.Join(passes, " ")}
	for _, chain := range [][]string{passes, external} {
		eq, show, last := "include struct", "include struct", "let show"
		if chain[0] == "-ppx" { // a tree for the compiler has derived values with no block around them
			eq, show, last = "let equal_s", "let pp", `"A.B"`
		}
		for _, test := range []struct{ click, starts, has string }{
			{"[@@deriving eq", eq, "equal_s"},
			{"deriving show", show, last},
			{"show]", show, last},
			{"let%bind", "Let_syntax.bind a", ""},
			{"bind x", "Let_syntax.bind a", ""},
			{"%map", "Let_syntax.map b", ""},
			{`"hi`, "Stdlib.String.concat", ""},
			{"string", "Stdlib.String.concat", ""},
		} {
			b.open(files, 0, append(chain, "a.ml")...)
			b.click("#source .row", test.click)
			b.press("]]]w")
			if got := b.text("#diff .chosen"); !strings.HasPrefix(got, test.starts) || !strings.Contains(got, test.has) {
				b.Errorf("%v: %s leads to %q, want %s … %s", chain, test.click, got, test.starts, test.has)
			}
		}
		b.press("[[[")
		b.click("#source .row", "b in")
		b.press("]]]")
		b.selected("*ast.Ident", "b") // the user's own code stays itself
	}
}

func opensAtFirstError(b browser) {
	text := "let a = [%string \"\"]\n" + strings.Repeat("let same = 0\n", 200) +
		"let b = (\"" + strings.Repeat("wide ", 30) + "\", [%getenv 1])\nlet c = [%getenv 2]\nlet d = [%blob 3]\n"
	for _, width := range []int64{narrow, 1280} {
		b.resize(width)
		b.open(map[string]string{"a.ml": text}, 2,
			"-pass", "string", "-pass", "getenv", "-pass", "blob", "-pass", "let", "a.ml")
		b.has("#steps [aria-selected=true]", "getenv")
		b.has("#node", "line 202,")
		b.is("#position", "1 of 2")
		b.isInSight("#errors b")
		b.isInSight("#source .chosen")
		b.fitsWindow()
		b.is("#steps .minus:not(.plus + .minus)", "2 errors1 error")
		b.press("]")
		b.is("#errors b", "Error at line 204, characters 15-16: ")
		b.has("#node", "line 204,")
		b.press("]")
		b.is("#errors", "")
	}
}

// coveragePage is here, though the page is the pass's, since this is where the browser is.
func coveragePage(b browser) {
	name := strings.Repeat("long_name_", 8) + ".ml"
	dir := b.TempDir()
	b.write(dir, map[string]string{"stale.ml": "let () = ignore 1", name: `let f c x = (if c then 0 else 1) + x
let g x = (* ` + strings.Repeat("wide ", 30) + ` *)
  succ
    x
let () = ignore (f true 1)`})
	b.graft(dir, 0, "run", "-pass", "coverage", "stale.ml", name)
	b.write(dir, map[string]string{"stale.ml": "let () = ignore 2"})
	b.graft(dir, 0, "coverage", "-html", "page.html")
	b.resize(narrow)
	b.load(dir)
	b.is("pre mark", "1succx")
	b.has(".warning", "stale.ml")
	b.isInSight("pre mark")
	b.fitsWindow()
}
