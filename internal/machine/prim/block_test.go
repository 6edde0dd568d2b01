package prim

import (
	"strings"
	"testing"

	"github.com/graft/graft/internal/machine/heap"
)

func TestCompilerSupport(t *testing.T) {
	stressed(t, System{}).replay(t, `
		fresh_exception_id 0 => 4294967296
		fresh_exception_id 0 => 4294967297
		alloc_dummy 3 2 => (3 0 0 )
		alloc_dummy 254 2 => (254 f0 f0 )
		update_dummy (0 0 0 ) (2 "a" 5 ) => 0 ; (2 "a" 5 ) (2 "a" 5 )
		update_dummy (254 f0 ) (254 f1 ) => 0 ; (254 f1 ) (254 f1 )
		make_array (0 f1 f2 ) => (254 f1 f2 )
		make_array (254 f2 f2 ) => (254 f2 f2 )
		make_array (0 "a" "b" ) => (0 "a" "b" )
		make_array (0 1 ) => (0 1 )
		make_array (0 ) => (0 )
		lazy_is_val (246 0 7 ) => 1
		lazy_is_val (246 1 fun ) => 0
		lazy_is_val (246 2 0 ) => 0
		equal (246 1 fun ) (246 1 fun ) => !"Invalid_argument(\x22compare:\x20functional\x20value\x22)"
		format_exception (0 (248 "E" 1 ) -1 "a\x0a" f0 ) => "E(-1,\x20\x22a\x0a\x22,\x20_)"
		format_exception (248 "Stdlib.Exit" 1 ) => "Stdlib.Exit"`)
}

func TestFormatException(t *testing.T) {
	m := stressed(t, System{})
	e := m.Block(0, m.Static(heap.AssertFailure.Offset()), m.Block(0, m.String("a.ml"), heap.Int(1), heap.Int(2)))
	if got := m.FormatException(e); got != `Assert_failure("a.ml", 1, 2)` {
		t.Errorf("got %s", got)
	}
	m.raiseWith(heap.Failure, strings.Repeat("x", 300))
	if got := m.FormatException(m.Exception); len(got) != 255 {
		t.Errorf("a long message has %d bytes", len(got))
	}
}

// Large blocks are old from the start, so what is stored in them must be remembered.
func TestLargeArraysKeepYoungElements(t *testing.T) {
	for _, n := range []int{heap.MaxYoungWords - 1, heap.MaxYoungWords, 5 * heap.MaxYoungWords} {
		for _, stress := range []bool{false, true} {
			m := newMachine(t, heap.Options{Stress: stress}, System{})
			all := func(what string, array heap.Value, size int, want string) heap.Value {
				t.Helper()
				m.Push(array)
				m.Collect(0)
				array = m.Pop()
				for _, v := range array.Fields() {
					if array.Len() != size || m.IsYoung(v) || v.Text() != want {
						t.Fatalf("%s lost an element of %d", what, n)
					}
				}
				return array
			}
			refill := func(array heap.Value, text string) heap.Value {
				m.Push(array)
				x := m.String(text)
				m.call(t, "array_fill", m.Pop(), heap.Int(0), heap.Int(n), x)
				return m.Args[0]
			}
			a := all("make", m.call(t, "array_make", heap.Int(n), m.String("made")), n, "made")
			a = all("fill", refill(a, "filled"), n, "filled")
			a = all("sub", m.call(t, "array_sub", refill(a, "sub"), heap.Int(0), heap.Int(n)), n, "sub")
			a = all("dup", m.call(t, "obj_dup", refill(a, "dup")), n, "dup")
			m.Push(a)
			b := refill(m.call(t, "obj_dup", a), "blit")
			m.call(t, "array_blit", b, heap.Int(0), m.Pop(), heap.Int(0), heap.Int(n))
			a = refill(all("blit", m.Args[2], n, "blit"), "append")
			all("append", m.call(t, "array_append", a, a), 2*n, "append")
		}
	}
}

func TestCompareDeepAndCyclic(t *testing.T) {
	m := newMachine(t, heap.Options{}, System{})
	// The values nest in their first field, so each level leaves a field pending.
	nested := func(bottom int) heap.Value {
		v := heap.Int(bottom)
		for range 500_000 {
			v = m.Block(0, v, heap.Unit)
		}
		return v
	}
	m.Push(nested(1))
	b := nested(2)
	if got := m.call(t, "compare", m.Pop(), b); got != heap.Int(-1) {
		t.Errorf("compare gave %d", got.Int())
	}
	cycle := m.Block(0, heap.Unit, heap.Unit)
	m.Store(cycle.At(0), cycle)
	if m.call(t, "compare", cycle, cycle) != heap.Int(0) {
		t.Error("a value differs from itself")
	}
	if m.call(t, "equal", cycle, cycle) != 0 || m.Exception != m.Static(heap.OutOfMemory.Offset()) {
		t.Error("an endless comparison did not raise Out_of_memory")
	}
	loop := m.Block(heap.LazyTag, forced, heap.Unit)
	m.Store(loop.At(1), loop)
	if got := m.call(t, "hash", heap.Int(10), heap.Int(100), heap.Int(0), loop); got != heap.Int(0) {
		t.Errorf("a lazy value that is itself hashes to %d", got.Int())
	}
}
