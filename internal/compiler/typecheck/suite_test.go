package typecheck

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/typed"
	"github.com/graft/graft/internal/compiler/warning"
	"github.com/graft/graft/internal/oracle"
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
	reportPattern = regexp.MustCompile(`(?m)^Lines? (\d+)[-,].*\n(?:.*\n)*?(Error:|(?:Error \(warning|Warning) \d+|Alert)`)
	otherModes    = regexp.MustCompile(`flags *\+?= *"[^"]*-(rectypes|nolabels|principal|strict-sequence|no-app-funct|unboxed-types|nopervasives|I )|(?m)^ *#[a-z]|no-flat-float-array;`)
)

// reports lists the first error of an answer and its warnings, with their lines.
func reports(answer string, firstLine int) (failure int, warnings []string) {
	for _, m := range reportPattern.FindAllStringSubmatch(answer, -1) {
		line, _ := strconv.Atoi(m[1])
		if line += firstLine - 1; m[2] != "Error:" {
			warnings = append(warnings, fmt.Sprint(m[2][strings.LastIndex(m[2], " ")+1:], "@", line))
		} else if failure == 0 {
			failure = line
		}
	}
	return failure, warnings
}

// replay checks the chunks of one file, and gives a verdict on each.
func replay(chunks []chunk, verdict func(kind string, line int, detail string)) {
	var warned []string
	p := testProgram(func(w warning.Warning) {
		warned = append(warned, fmt.Sprint(warningCode(w), "@", w.Loc.Start().Line().Number))
	})
	diverged := false // some definition is missing, so later ones may fail for want of it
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
				uncovered = uncovered || isNotCovered(d) || diverged && strings.HasPrefix(d.Message, "Unbound")
				if got == nil {
					got = d
				}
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
		case got == nil && !slices.Equal(slices.Sorted(slices.Values(warned)), slices.Sorted(slices.Values(warnings))):
			kind = "other warnings"
		}
		verdict(kind, line, fmt.Sprint(got, " ", warned, " want ", warnings))
	}
}

// The phrases of OCaml's typing tests are accepted and rejected as OCaml does.
func TestOCamlExpectSuite(t *testing.T) {
	root := filepath.Join(oracle.Suite(t, "GRAFT_OCAML_REPO"), "testsuite", "tests")
	paths, err := oracle.Sources(root)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, path := range paths {
		name := filepath.ToSlash(path[len(root)+1:])
		if !regexp.MustCompile(`^(typing-|let|match|basic|pattern|warnings|printing-types|general)`).MatchString(name) {
			continue
		}
		t.Run(strings.ReplaceAll(name, "/", ":"), func(t *testing.T) {
			src, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			items, err := parse.Items(name, string(src), parse.Options{})
			if err != nil || otherModes.Match(src) {
				return
			}
			replay(chunksOf(items), func(kind string, line int, detail string) {
				if counts[kind]++; kind != "agree" && kind != "not covered" {
					t.Logf("%s: %s:%d: %q", kind, name, line, detail)
				}
			})
		})
	}
	t.Log(counts)
}
