package typecheck

import (
	"strings"
	"testing"
)

// A chain that nests a type once for each link takes quadratic time. A long one is
// accepted, and one past the limit is refused.
func TestDeeplyNestedType(t *testing.T) {
	chain := func(links int) outcome {
		const pair = "let ( ** ) a b = (a, b)\n"
		return check("test.ml", []byte(pair+"let () = ignore (0"+strings.Repeat(" ** 0", links)+")"))
	}
	if o := chain(2_000); o.failure != nil {
		t.Error(o.messages)
	}
	if o := chain(50_000); !strings.Contains(o.messages, "nested more than 10000 deep") {
		t.Errorf("got %.200q, want the limit named", o.messages)
	}
}
