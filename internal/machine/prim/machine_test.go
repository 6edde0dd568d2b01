package prim

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/internal/machine/heap"
)

func newMachine(t testing.TB, options heap.Options, sys System) *Machine {
	t.Helper()
	static, err := heap.Map(1 << 16)
	check(t, err)
	h, err := heap.New(static, options)
	check(t, err)
	check(t, h.Load(heap.NewImage(), 0))
	m := New(h, sys)
	t.Cleanup(func() {
		_ = m.Close() // Some tests leave a channel that cannot be flushed.
		h.Close()
		static.Free()
	})
	return m
}

func stressed(t testing.TB, sys System) *Machine {
	return newMachine(t, heap.Options{Stress: true}, sys)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func primitive(t testing.TB, name string) Primitive {
	t.Helper()
	i, ok := Find("caml_" + name)
	if !ok {
		t.Fatalf("there is no caml_%s", name)
	}
	return Table()[i]
}

func (m *Machine) call(t testing.TB, name string, args ...heap.Value) heap.Value {
	t.Helper()
	p := primitive(t, name)
	if p.Arity != len(args) {
		t.Fatalf("%s takes %d arguments, not %d", name, p.Arity, len(args))
	}
	m.Arity = heap.Value(copy(m.Args[:], args))
	switch { // Tests name a channel by its index.
	case strings.HasPrefix(name, "ml_open_descriptor"):
		return p.Call(m).Field(1)
	case strings.HasPrefix(name, "ml_") && name != "ml_out_channels_list", name == "sys_isatty":
		m.Args[0] = m.channelValue(args[0].Int())
		defer func(index heap.Value) { m.Args[0] = index }(args[0])
	}
	return p.Call(m)
}

// read builds values from the notation of testdata/calls.ml, up to a ")". It pushes
// them, and returns how many there are and the words that remain.
func (m *Machine) read(t testing.TB, words []string) (n int, rest []string) {
	for ; len(words) > 0 && words[0] != ")"; n++ {
		word := words[0]
		words = words[1:]
		number, _ := strconv.ParseInt(word[1:], 10, 64)
		switch box := strings.IndexByte("lLn", word[0]); {
		case word == "fun":
			m.Push(m.Block(heap.ClosureTag, heap.Unit, heap.Unit))
		case box >= 0:
			m.Push(m.Box(heap.Int32Tag+heap.Tag(box), heap.Value(number)))
		case word[0] == '"':
			text, err := strconv.Unquote(word)
			check(t, err)
			m.Push(m.String(text))
		case word[0] == 'f':
			m.Push(m.Float(parseBits(t, word[1:])))
		case word[0] == '(':
			var size int
			size, words = m.read(t, words)
			words = words[1:]
			v := m.Alloc(heap.Tag(number), size)
			for i := size - 1; i >= 0; i-- {
				if field := m.Pop(); v.Tag() == heap.FloatArrayTag {
					*v.At(i) = field.Field(0)
				} else {
					m.Store(v.At(i), field)
				}
			}
			m.Push(v)
		default:
			i, err := strconv.Atoi(word)
			check(t, err)
			m.Push(heap.Int(i))
		}
	}
	return n, words
}

func escape(s string) string {
	var text strings.Builder
	for _, b := range []byte(s) {
		if b > ' ' && b <= '~' && !strings.ContainsRune("\"\\;", rune(b)) {
			text.WriteByte(b)
		} else {
			fmt.Fprintf(&text, "\\x%02x", b)
		}
	}
	return "\"" + text.String() + "\""
}

// show is the inverse of read.
func show(values ...heap.Value) string {
	var words []string
	for _, v := range values {
		switch {
		case v.IsInt():
			words = append(words, strconv.Itoa(v.Int()))
		case v.Tag() == heap.ClosureTag:
			words = append(words, "fun")
		case v.Tag() == heap.StringTag:
			words = append(words, escape(v.Text()))
		case v.Tag() == heap.FloatTag:
			words = append(words, fmt.Sprintf("f%x", uint64(v.Field(0))))
		case heap.Int32Tag <= v.Tag() && v.Tag() <= heap.NativeintTag:
			words = append(words, fmt.Sprintf("%c%d", "lLn"[v.Tag()-heap.Int32Tag], v.Int64()))
		default:
			words = append(words, fmt.Sprint("(", v.Tag()))
			for _, field := range v.Fields() {
				if v.Tag() == heap.FloatArrayTag {
					words = append(words, fmt.Sprintf("f%x", uint64(field)))
				} else {
					words = append(words, show(field))
				}
			}
			words = append(words, ")")
		}
	}
	return strings.Join(words, " ")
}

// replay makes the calls that a trace has, in the notation of testdata/calls.ml.
func (m *Machine) replay(t *testing.T, trace string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(trace)) {
		request, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		words := strings.Fields(request)
		n, _ := m.read(t, words[1:])
		args := make([]heap.Value, n)
		for i := range slices.Backward(args) {
			args[i] = m.Pop()
		}
		before, result := show(args...), m.call(t, words[0], args...)
		prefix := ""
		if result == 0 {
			if primitive(t, words[0]).Pure {
				t.Errorf("%s is pure, but raised", words[0])
			}
			prefix, result = "!", m.String(strings.Replace(m.printException(), "Out_of_memory", "Out of memory", 1))
		}
		// What the primitive stored must have been made known to the collector.
		m.Push(result)
		m.Collect(0)
		got := prefix + show(m.Pop())
		if after := show(m.Args[:n]...); after != before {
			got += " ; " + after
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", request, got, want)
		}
	}
}

func (m *Machine) printException() string {
	first := m.Args[0]
	m.Push(first)
	m.Args[0] = m.Exception
	text := strings.Clone(exceptionToString(m).Text())
	m.Args[0] = m.Pop()
	return text
}

func TestTable(t *testing.T) {
	for i, p := range Table() {
		if first, _ := Find(p.Name); first != i {
			t.Errorf("%s is there twice", p.Name)
		}
		if (p.Call == nil) == (p.Float == nil) || p.Arity < 1 || p.Arity > heap.MaxArgs || p.Float != nil && (p.Arity > 2 || !p.Pure) {
			t.Errorf("%s is malformed", p.Name)
		}
	}
}

func TestLibraryHasItsPrimitives(t *testing.T) {
	compilers := []string{"caml_sqrt_float", "caml_int64_float_of_bits", "caml_int64_bits_of_float", "caml_obj_magic"}
	external := regexp.MustCompile(`external\s+(?:\w+|\([^)]*\))\s*:([^="]*)=\s*"(caml_\w+)"`)
	brackets := regexp.MustCompile(`\([^()]*\)`)
	library := os.DirFS("../../stdlib/src")
	names, err := fs.Glob(library, "*.ml*")
	check(t, err)
	total := 0
	for _, name := range names {
		source, err := fs.ReadFile(library, name)
		check(t, err)
		matches := external.FindAllStringSubmatch(string(source), -1)
		total += len(matches)
		if len(matches) != strings.Count(string(source), `"caml_`) {
			t.Errorf("%s: cannot read all the externals", name)
		}
		for _, match := range matches {
			signature := match[1]
			for brackets.MatchString(signature) {
				signature = brackets.ReplaceAllString(signature, "")
			}
			i, ok := Find(match[2])
			if arity := strings.Count(signature, "->"); ok && Table()[i].Arity != arity {
				t.Errorf("%s: %s has arity %d, not %d", name, match[2], Table()[i].Arity, arity)
			} else if !ok && !slices.Contains(compilers, match[2]) {
				t.Errorf("%s: %s is missing", name, match[2])
			}
		}
	}
	if total == 0 {
		t.Error("found no externals")
	}
}
