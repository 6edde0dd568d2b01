package prim

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/graft/graft/internal/machine/heap"
)

const tree = `(0 1 (0 "key" f3ff0000000000000 ) (0 2 (0 3 0 ) ) ) `

// hotCalls are the calls that programs make most.
var hotCalls = [...]struct{ title, call string }{
	{"compare ints", "compare 1 2"},
	{"compare pairs", "compare (0 1 2 ) (0 1 3 )"},
	{"compare strings", `compare "abcdef" "abcdeg"`},
	{"equal trees", "equal " + tree + tree},
	{"hash int", "hash 10 100 0 12345"},
	{"hash string", `hash 10 100 0 "identifier"`},
	{"hash pair", "hash 10 100 0 (0 1 2 )"},
	{"create", "create_bytes 20"},
	{"blit", `blit_string "abcdefghijkl" 1 "abcdefghijkl" 0 10`},
	{"fill", `fill_bytes "abcdefghijklabcdefghijkl" 0 24 32`},
	{"make 8", "array_make 8 0"},
	{"make 500", "array_make 500 0"},
	{"sub", "array_sub (0 1 2 3 4 5 6 ) 1 4"},
	{"output", `ml_output (0 0 0 ) "abcdefghijkl" 0 12`},
	{"output char", "ml_output_char (0 0 0 ) 65"},
	{"format int", `format_int "%d" 1234567`},
	{"format float", `format_float "%.12g" f400921fb54442d18`},
	{"random", `lxm_next "0123456789abcdef0123456789abcdef"`},
}

func prepare(t testing.TB, call string) (*Machine, func(*Machine) heap.Value) {
	m, words := newMachine(t, heap.Options{}, System{Stdout: io.Discard}), strings.Fields(call)
	m.call(t, "ml_open_descriptor_out", heap.Int(1))
	n, _ := m.read(t, words[1:])
	for m.Arity = heap.Value(n); n > 0; n-- {
		m.Args[n-1] = m.Pop()
	}
	return m, primitive(t, words[0]).Call
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	for _, c := range hotCalls {
		m, call := prepare(t, c.call)
		if n := testing.AllocsPerRun(100, func() { call(m) }); n != 0 {
			t.Errorf("%s allocates %v times", c.title, n)
		}
	}
}

func BenchmarkCalls(b *testing.B) {
	for _, c := range hotCalls {
		b.Run(c.title, func(b *testing.B) {
			m, call := prepare(b, c.call)
			for b.Loop() {
				call(m)
			}
		})
	}
}

func BenchmarkFloats(b *testing.B) {
	run := func(name string, f func(x, y float64) float64) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				f(0.1+float64(i&255)/32, 1.7)
			}
		})
	}
	for name, peer := range map[string]func(float64) float64{"exp": math.Exp, "log": math.Log, "sin": math.Sin, "tan": math.Tan, "atan": math.Atan} {
		run(name, primitive(b, name+"_float").Float)
		run(name+" in Go", func(x, _ float64) float64 { return peer(x) })
	}
	for name, peer := range map[string]func(x, y float64) float64{"power": math.Pow, "fmod": math.Mod} {
		run(name, primitive(b, name+"_float").Float)
		run(name+" in Go", peer)
	}
}
