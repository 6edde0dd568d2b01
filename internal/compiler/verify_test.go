package compiler_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/testing/randprog"
)

// Each mode verifies the code after each pass. Users get code that has not been through
// the verifier, so this checks that it is the same.
func TestVerifyingChangesNothing(t *testing.T) {
	var sources []source
	programs := must(filepath.Glob("testdata/run/*.ml"))
	for _, path := range slices.Concat(programs, must(filepath.Glob("../tools/bench/testdata/programs/*.ml"))) {
		sources = append(sources, readSource(path))
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		sources = append(sources, source{fmt.Sprintf("seed%d.ml", seed), randprog.Program(seed)})
	}
	for _, s := range sources {
		verified := mode{options: compiler.Options{Verify: true}}.mustCompile(t, s)
		unverified := mode{}.mustCompile(t, s)
		if !bytes.Equal(verified.Encode(), unverified.Encode()) {
			t.Errorf("%s: the code differs", s.name)
		}
	}
}
