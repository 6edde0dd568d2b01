package optimize

import (
	"errors"
	"slices"
	"testing"

	"github.com/graft/graft/internal/compiler/lambda"
)

func TestVerifierNamesThePassAtFault(t *testing.T) {
	sound := cleanupPasses
	t.Cleanup(func() { cleanupPasses = sound })
	faulty := func(f *lambda.Function) bool {
		f.Entry.Code = nil // which defines the result
		return true
	}
	cleanupPasses = slices.Insert(slices.Clone(sound), 2, cleanupPass{name: "faulty", run: faulty})
	main := lambda.NewFunction("main", nil)
	b := lambda.Build(main)
	b.Finish(lambda.Return, b.Op(lambda.Opaque, lambda.Int, lambda.Unit()))

	_, err := Program(main, Options{Verify: true})
	var fault *lambda.PassError
	if !errors.As(err, &fault) || fault.Pass != "prepare/faulty" {
		t.Errorf("got %v, want a fault of prepare/faulty", err)
	}
}
