package conformance

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/internal/testing/randtree"
	"github.com/graft/graft/parse"
)

var (
	mutants = flag.Int("mutants", 600, "how many mutated sources to compare with ocamlc")
	seed    = flag.Int("seed", 1, "for the sources that are compared with ocamlc")
)

// Flags on the command line override these.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	debug.SetGCPercent(400) // little stays alive, so the usual pace collects all the time
	debug.SetMemoryLimit(1 << 30)
	os.Exit(m.Run())
}

func TestRandomTrees(t *testing.T) {
	for _, v := range ast.Versions() {
		t.Run(v.String(), rapid.MakeCheck(func(t *rapid.T) {
			f := randtree.File(randtree.Options{Version: v}).Draw(t, "tree")
			opts := printer.Options{
				Version: v,
				Width:   rapid.SampledFrom([]int{80, 20, printer.OneLine}).Draw(t, "width"),
			}
			if err := errors.Join(checkInvariants(f), checkPrinter(f, opts),
				checkCodec(f, max(v, ast.OCaml503), false)); err != nil {
				var text strings.Builder
				_ = printer.Fprint(&text, f, opts)
				t.Fatalf("%v\n%s", err, &text)
			}
		}))
	}
}

// Any tree is either refused, or printed as source that the version accepts.
func TestLooseTrees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		versions := rapid.SampledFrom(ast.Versions())
		f := randtree.File(randtree.Options{Version: versions.Draw(t, "from"), Loose: true}).Draw(t, "tree")
		opts := printer.Options{Version: versions.Draw(t, "to")}
		if err := checkInvariants(f); err != nil {
			t.Fatal(err)
		}
		var text bytes.Buffer
		if err := printer.Fprint(&text, f, opts); err != nil {
			if _, ok := errors.AsType[*ast.Diagnostic](err); !ok || text.Len() > 0 {
				t.Fatalf("got %v after %d bytes, want only a diagnostic", err, text.Len())
			}
			return
		}
		back, err := parseAs(opts.Version, f.Name, text.Bytes())
		if err == nil {
			err = checkPrinter(back, opts)
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, &text)
		}
	})
}

func TestRandomTreesHaveEveryNode(t *testing.T) {
	trees := randtree.File(randtree.Options{Version: ast.OCaml505})
	requireEveryNode(t, func(yield func(*ast.File)) {
		for i := range 1000 {
			yield(trees.Example(i))
		}
	})
}

// randomSources writes n files, each a random tree's source after an edit.
func randomSources(t *testing.T, v ast.Version, n int, edit func(string) string) (paths []string) {
	t.Helper()
	dir, trees := t.TempDir(), randtree.File(randtree.Options{Version: v})
	for i := range n {
		f := trees.Example(*seed*n + i)
		f.Items, f.SigItems = f.Items[:min(len(f.Items), 1+i%3)], f.SigItems[:min(len(f.SigItems), 1+i%3)]
		var text strings.Builder
		if err := printer.Fprint(&text, f, printer.Options{Version: v}); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, write(t, dir, fmt.Sprint("m", i, filepath.Ext(f.Name)), edit(text.String())))
	}
	return paths
}

// sampleSources writes n files, each an item of a sample after an edit.
func sampleSources(t *testing.T, r *rand.Rand, n int, edit func(string) string) (paths []string) {
	t.Helper()
	var items []struct{ suffix, text string }
	for _, path := range samples(t) {
		src, f := mustParse(t, ast.OCaml503, path)
		ast.Inspect(f, func(n ast.Node) bool {
			if loc := n.Location(); n != ast.Node(f) {
				items = append(items, struct{ suffix, text string }{
					filepath.Ext(path), string(src[loc.Start().Offset():loc.End().Offset()]),
				})
			}
			return n == ast.Node(f)
		})
	}
	dir := t.TempDir()
	for i := range n {
		item := items[r.IntN(len(items))]
		paths = append(paths, write(t, dir, fmt.Sprint("s", i, item.suffix), edit(item.text)))
	}
	return paths
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Each old compiler accepts what is printed for it.
func TestOldCompilersReadPrintedSource(t *testing.T) {
	for _, v := range []ast.Version{ast.OCaml413, ast.OCaml414} {
		t.Run(v.String(), func(t *testing.T) {
			o := oracle.Need(t, v)
			paths := randomSources(t, v, *mutants, func(src string) string { return src })
			messages, err := o.Reject(paths...)
			if err != nil {
				t.Fatal(err)
			}
			for _, message := range messages {
				t.Error(message)
			}
		})
	}
}

// graft accepts exactly what ocamlc accepts, with the same tree, near valid source too.
func TestMutantsAgainstOCaml(t *testing.T) {
	for _, v := range []ast.Version{ast.OCaml503, ast.OCaml504} {
		t.Run(v.String(), func(t *testing.T) { compareMutants(t, oracle.Need(t, v)) })
	}
}

func compareMutants(t *testing.T, o *oracle.OCaml) {
	r := rand.New(rand.NewPCG(uint64(*seed), 0))
	edit := func(src string) string {
		// An error costs a process, and most edits make one: favour those that graft accepts.
		for range r.IntN(12) {
			mutant := mutate(t, r, src)
			_, implErr := parse.Items("", mutant, parse.Options{Version: o.Version})
			_, intfErr := parse.SigItems("", mutant, parse.Options{Version: o.Version})
			if implErr == nil || intfErr == nil {
				src = mutant
			} else if r.IntN(16) == 0 {
				return mutant
			}
		}
		return src
	}
	compareAll(t, o,
		slices.Concat(randomSources(t, o.Version, *mutants/2, edit), sampleSources(t, r, *mutants/2, edit)))
}

const insertions = "( ) [ ] { } ; ;; , | : :> :: = -> <- . .. # ' ` ~ ? _ - + * ! < > & x M 1 'c' ~l: ?l: %e [@a] [@@a] [@@@a] [%e] [%%e] " +
	"and as begin end class constraint effect else exception fun function functor if in lazy let match module mutable nonrec " +
	"object of open private rec then type val virtual when with (**d*) (**/**)"

// mutate deletes, inserts, replaces or swaps tokens, joins or splits them,
// or drops a pair of parentheses.
func mutate(t *testing.T, r *rand.Rand, src string) string {
	t.Helper()
	tokens, err := parse.Tokens("", src, parse.Options{})
	if err != nil || len(tokens) < 2 {
		return src
	}
	words := make([]string, len(tokens))
	for i, token := range tokens {
		words[i] = token.Text
	}
	i, extra := r.IntN(len(words)-1), strings.Fields(insertions)
	switch r.IntN(9) {
	case 5:
		at := r.IntN(len(src))
		const bytes = " \n'\"\\.#*(){}|%_1ex:~<-"
		return src[:at] + []string{"", string(bytes[r.IntN(len(bytes))])}[r.IntN(2)] + src[at+r.IntN(2):]
	case 0:
		words[i] = ""
	case 1:
		words[i] = extra[r.IntN(len(extra))]
	case 2:
		words[i] += " " + extra[r.IntN(len(extra))]
	case 3:
		words[i], words[i+1] = words[i+1], words[i]
	case 4:
		words[i] += []string{"\n\n", " (** d *)", "\n\n(** d *)", "\n(** d *)\n\n"}[r.IntN(4)]
	default:
		dropParentheses(words[i:])
	}
	var b strings.Builder
	done := 0
	for i, token := range tokens {
		b.WriteString(src[done:token.Loc.Start().Offset()])
		done = token.Loc.End().Offset()
		if words[i] == token.Text {
			b.WriteString(words[i])
		} else {
			b.WriteString(" " + words[i] + " ")
		}
	}
	return b.String() + src[done:]
}

func dropParentheses(words []string) {
	open, depth := slices.Index(words, "("), 0
	for i := open; open >= 0 && i < len(words); i++ {
		switch words[i] {
		case "(":
			depth++
		case ")":
			depth--
			if depth == 0 {
				words[open], words[i] = "", ""
				return
			}
		}
	}
}
