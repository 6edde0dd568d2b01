package deriving_test

import (
	"testing"

	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
	"github.com/graft/graft/passes/deriving"
)

func TestFailingPhrasesTakeLinearWork(t *testing.T) {
	phrase, err := parse.Implementation("phrase.ml", []byte("type t = A [@@deriving show]"), parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	in, err := deriving.Pass.Start(nil)
	if err != nil {
		t.Fatal(err)
	}
	allocations := func(n int) float64 {
		return testing.AllocsPerRun(1, func() {
			session := &mapper.Session{}
			session.Host().Mode().Phrases = true
			for i := range n {
				if _, err := in.Rewrite(phrase, session); err != nil {
					t.Fatal(err)
				}
				if i%2 == 0 {
					session.Host().KeepPhrase()
				} else {
					session.Host().DropPhrase(0)
				}
			}
		})
	}
	if ratio := allocations(200) / allocations(50); ratio > 6 {
		t.Errorf("four times the phrases allocate %.1f times as often", ratio)
	}
}
