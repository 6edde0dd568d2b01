package lambda

import "testing"

func TestEachOperationIsDescribed(t *testing.T) {
	for op := range opCount {
		if info := opInfos[op]; info.name == "" || info.effect == 0 {
			t.Errorf("operation %d has no name or no effect", op)
		}
	}
}

func TestNegatedAndSwapped(t *testing.T) {
	holds := func(op Op, a, b int) bool {
		return map[Op]bool{Eq: a == b, Ne: a != b, Lt: a < b, Ge: a >= b, Gt: a > b, Le: a <= b}[op]
	}
	for _, op := range []Op{Eq, Ne, Lt, Ge, Gt, Le} {
		for a := range 3 {
			if want := holds(op, a, 1); holds(op.Negated(), a, 1) == want || holds(op.Swapped(), 1, a) != want {
				t.Errorf("%v of %d and 1: negated is %v, and swapped %v", op, a, op.Negated(), op.Swapped())
			}
		}
	}
}
