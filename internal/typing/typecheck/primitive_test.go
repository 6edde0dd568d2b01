package typecheck_test

import (
	"strings"

	"github.com/graft/graft/internal/compiler/translate"
	"github.com/graft/graft/internal/typing/typecheck"
)

// The tests inside the package cannot import translate. To them, every external
// exists, but a built-in one only with its real arity.
func init() {
	typecheck.TestPrimitives = func(name string, arity int) bool {
		for other := 0; other < 8 && strings.HasPrefix(name, "%"); other++ {
			if translate.HasPrimitive(name, other) {
				return translate.HasPrimitive(name, arity)
			}
		}
		return true
	}
}
