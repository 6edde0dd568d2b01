package typecheck

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/warning"
	"github.com/graft/graft/parse"
)

// A chunk is some phrases of one of OCaml's expect tests, and what OCaml answers.
type chunk struct {
	items  []ast.Item // each is a phrase
	answer string
}

func chunksOf(items []ast.Item) (chunks []chunk) {
	var c chunk
	for _, item := range items {
		if e, ok := item.(*ast.ExtensionItem); ok && e.Ext.Name.Text == "expect" {
			answer := ast.PayloadExpr(e.Ext.Payload)
			if both, ok := answer.(*ast.Tuple); ok { // the second is for -principal
				answer = both.Parts[0].Value
			}
			c.answer, _ = ast.StringValue(answer)
			chunks, c = append(chunks, c), chunk{}
			continue
		}
		c.items = append(c.items, item)
	}
	return chunks
}

var (
	suiteFolders = regexp.MustCompile(`^(typing-|let|match|basic|misc|warnings|printing-types|general|lib-(list|map|set|seq|string|hashtbl|printf))`)
	warningFlag  = regexp.MustCompile(`flags *\+?= *"[^"]*-w +([^ "]+)`)
	otherModes   = regexp.MustCompile(`flags *\+?= *"[^"]*-(rectypes|nolabels|principal|strict-sequence|no-app-funct|unboxed-types|nopervasives|I )|(?m)^ ?#[a-z]|no-flat-float-array;`)
)

// staleTypes has the types whose last definition was not covered, so that their names
// still mean an earlier one.
type staleTypes map[string]bool

func (s staleTypes) note(phrase ast.Item, stale bool) {
	if item, ok := phrase.(*ast.TypeItem); ok {
		for _, d := range item.Decls {
			s[d.Name.Text] = stale
		}
	}
}

func (s staleTypes) in(phrase ast.Item) bool {
	for t := range ast.All[*ast.NamedType](phrase) {
		if s[t.Path.String()] {
			return true
		}
	}
	return false
}

// replay checks the chunks of one file, and gives a verdict on each.
func replay(t *testing.T, src []byte, chunks []chunk, verdict verdictFunc) {
	var warned []string
	p := testProgram(func(w warning.Warning) {
		warned = append(warned, fmt.Sprint(warningCode(w), "@", w.Loc.Start().Line().Number))
	})
	if flag := warningFlag.FindSubmatch(src); flag != nil {
		if err := p.Warnings.Enable(string(flag[1])); err != nil {
			t.Fatal(err)
		}
	}
	diverged := false // some definition is missing, so later ones may fail for want of it
	stale := staleTypes{}
	for _, c := range chunks {
		if c.items == nil {
			continue
		}
		line := c.items[0].Location().Start().Line().Number
		var got *ast.Diagnostic
		uncovered := false
		warned = nil
		for _, phrase := range c.items {
			var d *ast.Diagnostic
			if errors.As(p.Phrase([]ast.Item{phrase}, func(*typed.Structure) error { return nil }), &d) {
				uncovered = uncovered || isNotCovered(d) || diverged && strings.HasPrefix(d.Message, "Unbound") ||
					stale.in(phrase)
				if got == nil {
					got = d
				}
			}
			if d == nil || uncovered {
				stale.note(phrase, d != nil)
			}
		}
		want, warnings := reports(c.answer, line)
		rejected := strings.Contains(c.answer, "Error:")
		kind := "agree"
		switch {
		case uncovered:
			kind, diverged = "not covered", true
		case got == nil && rejected:
			kind = "wrongly accepted"
		case got != nil && !rejected:
			kind, diverged = "wrongly rejected", true
		case got != nil && want != 0 && got.Loc.Start().Line().Number != want:
			kind = "other line"
		case got == nil && !slices.Equal(slices.Sorted(slices.Values(warned)), warnings):
			kind = "other warnings"
		}
		verdict(kind, line, fmt.Sprint(got, " ", warned, " want ", warnings))
	}
}

// compare gives the verdict on a whole file.
func compare(ours, theirs outcome) string {
	switch {
	case ours.failure != nil && isNotCovered(ours.failure):
		return "not covered"
	case theirs.errorLine < 0 && strings.Contains(ours.messages, "Error (warning"):
		// Both reject it for a warning that the file makes an error.
	case ours.errorLine == 0 && theirs.errorLine != 0:
		return "wrongly accepted"
	case ours.errorLine != 0 && theirs.errorLine == 0:
		return "wrongly rejected"
	case ours.errorLine != theirs.errorLine:
		return "other line"
	case words(ours.signature) != words(theirs.signature):
		return "other signature"
	}
	return "agree"
}

// A verdictFunc records how a case that starts at some line compares with OCaml.
type verdictFunc func(kind string, line int, detail string)

// eachSuiteFile calls f on the files of OCaml's test suite that concern types, and
// compares the verdicts that f gives with a file of expectations.
func eachSuiteFile(t *testing.T, expectations string, f func(name, path string, src []byte, verdict verdictFunc)) {
	root := filepath.Join(oracle.Suite(t, "GRAFT_OCAML_REPO"), "testsuite", "tests")
	paths, err := oracle.Sources(root)
	if err != nil {
		t.Fatal(err)
	}
	known, err := os.ReadFile(expectations)
	if err != nil {
		t.Fatal(err)
	}
	results := newSuiteResults()
	for _, path := range paths {
		name := filepath.ToSlash(path[len(root)+1:])
		if !suiteFolders.MatchString(name) || filepath.Ext(name) != ".ml" {
			continue
		}
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		results.addFile(name, src)
		f(name, path, src, func(kind string, line int, detail string) {
			results.add(kind, fmt.Sprintf("%s:%d", name, line), detail)
		})
	}
	t.Log(results.counts)
	if !results.areFor(string(known)) {
		t.Logf("%s is for another checkout than %q, so only the share of agreements is checked",
			expectations, results.checkout())
	}
	for _, problem := range results.problems(string(known)) {
		t.Errorf("%s: %s", expectations, problem)
	}
}

// The phrases of OCaml's expect tests are accepted and rejected as they say.
func TestOCamlExpectSuite(t *testing.T) {
	eachSuiteFile(t, "testdata/expect-suite.txt", func(name, _ string, src []byte, verdict verdictFunc) {
		if items, err := parse.Items(name, string(src), parse.Options{}); err == nil && !otherModes.Match(src) {
			replay(t, src, chunksOf(items), verdict)
		}
	})
}

// Its other files get the signature or the error that ocamlc gives them.
func TestOCamlFileSuite(t *testing.T) {
	ocaml := oracle.Need(t, ast.OCaml503)
	eachSuiteFile(t, "testdata/file-suite.txt", func(name, path string, src []byte, verdict verdictFunc) {
		if !bytes.Contains(src, []byte("%%expect")) {
			ours := check(name, src)
			verdict(compare(ours, askOCaml(ocaml, path)), 1, ours.messages)
		}
	})
}
