package mapper_test

import (
	"slices"
	"testing"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// A pass forgets what failed with or without a checkpoint, but with one it sees no phrase again.
func TestFailedPhrasesAreForgotten(t *testing.T) {
	for _, checkpoint := range []bool{false, true} {
		var state *[]string // of the latest start
		calls := 0
		pass := &mapper.Pass{Name: "note", Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
			return func(c *mapper.Context) []mapper.Rule {
				var notes []string
				state = &notes
				if checkpoint {
					c.Checkpoint(func() func() {
						n := len(notes)
						return func() { notes = notes[:n] }
					})
				}
				note := func(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
					text, _ := ast.StringValue(e)
					notes = append(notes, text)
					calls++
					return e, nil
				}
				return []mapper.Rule{mapper.ExprExtension("note", mapper.Expr, note)}
			}
		}}
		in, err := pass.Start(nil)
		if err != nil {
			t.Fatal(err)
		}
		session := &mapper.Session{}
		session.Host().Mode().Phrases = true
		enter := func(text string) {
			f, err := parse.Implementation("phrase.ml", []byte(text), parse.Options{})
			if err == nil {
				_, err = in.Rewrite(f, session)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		const rounds, first = 20, `let _ = [%note "half"] `
		var want []string
		for range rounds {
			enter(`let _ = [%note "failed"]`)
			session.Host().DropPhrase(0)
			enter(first + `let _ = [%note "other half"]`)
			session.Host().DropPhrase(len(first))
			enter(`let _ = [%note "kept"]`)
			session.Host().KeepPhrase()
			want = append(want, "half", "kept")
		}
		if !slices.Equal(*state, want) {
			t.Errorf("checkpoint %v: the pass remembers %q", checkpoint, *state)
		}
		if checkpoint && calls != 5*rounds {
			t.Errorf("the rule ran %d times, want %d", calls, 5*rounds)
		}
	}
}
