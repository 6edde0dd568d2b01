package heap

import (
	"errors"
	"strings"
	"testing"
)

// A testStack is roots that claim to take up depth bytes.
type testStack struct {
	values []Value
	depth  int
}

func (s *testStack) Roots(h *Heap) int {
	for i := range s.values {
		h.Root(&s.values[i])
	}
	return s.depth
}

type cleaner interface {
	Cleanup(func())
	Fatal(...any)
}

func newHeap(t cleaner, options Options, image *Image) (*Heap, *testStack) {
	static, err := Map(1 << 16)
	if err != nil {
		t.Fatal(err)
	}
	h, err := New(static, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close(); static.Free() })
	if err := h.Load(image, 0); err != nil {
		t.Fatal(err)
	}
	stack := &testStack{values: []Value{Unit}}
	h.Stack = stack
	return h, stack
}

func outOfMemory(f func()) (ran bool) {
	defer func() {
		r := recover()
		if err, _ := r.(error); r != nil && !errors.Is(err, ErrOutOfMemory) {
			panic(r)
		}
		ran = r != nil
	}()
	f()
	return false
}

// grow adds n cells to the list at the bottom of the stack, which counts down to 0.
func grow(h *Heap, stack *testStack, n int) {
	for range n {
		next := 0
		if list := stack.values[0]; !list.IsInt() {
			next = list.Field(0).Int() + 1
		}
		stack.values[0] = h.Block(0, Int(next), stack.values[0])
	}
}

func length(t *testing.T, list Value) (n int) {
	t.Helper()
	for ; !list.IsInt(); list = list.Field(1) {
		if next := list.Field(1); !next.IsInt() && next.Field(0) != list.Field(0)-2 {
			t.Fatalf("cell %d is damaged", n)
		}
		n++
	}
	return n
}

func TestValues(t *testing.T) {
	h, _ := newHeap(t, Options{Stress: true}, NewImage())
	for _, n := range []int{0, -1, 1<<62 - 1, -1 << 62} {
		if v := Int(n); !v.IsInt() || v.Int() != n {
			t.Errorf("Int(%d) is %d", n, v.Int())
		}
	}
	for n := range 20 {
		text := strings.Repeat("x", n)
		v := h.String(text)
		if end := (*[WordSize]byte)((v + Value(n)).Pointer())[:WordSize-n%WordSize]; v.Text() != text || strings.Trim(string(end), "\x00") != "" {
			t.Errorf("%q became %q, followed by %q", text, v.Text(), end)
		}
	}
	if v := h.Float(-1.5); v.Tag() != FloatTag || v.Float() != -1.5 {
		t.Errorf("-1.5 became %v", v.Float())
	}
	if v := h.Alloc(FloatArrayTag, 0); v != h.Static(EmptyArray) || v.Len() != 0 {
		t.Error("an empty array is not the static one")
	}
}

func TestImages(t *testing.T) {
	first := NewImage()
	h, _ := newHeap(t, Options{}, first)
	if e := h.Static(NotFound.Offset()); e.Tag() != ExceptionTag || e.Field(0).Text() != "Not_found" || e.Field(1) != Int(-7) {
		t.Errorf("Not_found is %q, number %d", e.Field(0).Text(), e.Field(1).Int())
	}
	if e := h.Static(IndexError); e.Field(0) != h.Static(InvalidArgument.Offset()) || e.Field(1).Text() != "index out of bounds" {
		t.Error("IndexError is wrong")
	}
	second := &Image{Start: first.End()}
	closure := second.Block(ClosureTag, 2)
	second.Set(closure, 16)
	second.Code = append(second.Code, closure)
	second.SetPointer(closure+WordSize, IndexError)
	if err := h.Load(second, 4096); err != nil {
		t.Fatal(err)
	}
	if v := h.Static(closure); v.Field(0) != 4096+16 || v.Field(1) != h.Static(IndexError) {
		t.Errorf("the closure holds %x", v.Fields())
	}
	second.Block(0, 1<<16)
	if err := h.Load(second, 0); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("loading too much gave %v", err)
	}
}

func TestGrowthAndStats(t *testing.T) {
	const n = 1_500_000
	h, stack := newHeap(t, Options{}, NewImage())
	grow(h, stack, n)
	h.CollectAll()
	if got := length(t, stack.values[0]); got != n {
		t.Errorf("%d cells are left", got)
	}
	if s := h.Stats(); s.Allocated != 3*n || s.OldWords != 3*n || s.Major < 2 || s.Major > 5 {
		t.Errorf("with a long list: %+v", s)
	}
	stack.values[0] = Unit
	h.CollectAll()
	if s := h.Stats(); s.OldWords != 0 || s.PeakWords != 3*n {
		t.Errorf("without it: %+v", s)
	}
}

func TestNurseryShrinksAfterDeepStack(t *testing.T) {
	h, stack := newHeap(t, Options{}, NewImage())
	stack.depth = 64<<20 + WordSize
	for range 12 {
		if v := h.Float(1); v%WordSize != 0 {
			t.Fatalf("a block is at %x", v)
		}
		for range 1000 {
			h.Float(0)
		}
		h.Collect(0)
		stack.depth = 0
	}
	if h.youngSize != firstYoungSize {
		t.Errorf("the nursery still has %d bytes", h.youngSize)
	}
}

func TestLogOverflow(t *testing.T) {
	const n = 3 * firstLogSize / WordSize
	h, stack := newHeap(t, Options{}, NewImage())
	array := h.Alloc(0, n)
	for i := range n {
		*array.At(i) = Unit
	}
	stack.values[0] = array
	young := [...]Value{h.Float(0), h.Float(1), h.Float(2)}
	for i := range n {
		h.Store(array.At(i%7), young[0])
	}
	if h.log.Size != firstLogSize {
		t.Error("storing in a few places grew the log")
	}
	for i := range n {
		h.Store(array.At(i), young[i%3])
	}
	h.Collect(0)
	for i, v := range stack.values[0].Fields() {
		if h.IsYoung(v) || v.Float() != float64(i%3) {
			t.Fatalf("field %d was not updated", i)
		}
	}
}

func TestLimit(t *testing.T) {
	const limit = 48 << 20
	h, stack := newHeap(t, Options{Limit: limit}, NewImage())
	grow(h, stack, 300_000)
	for _, size := range []int{limit / 2, limit/2 - 4<<20, MaxLength * WordSize} {
		if !outOfMemory(func() { h.Alloc(StringTag, size) }) {
			t.Errorf("%d more bytes fitted", size)
		}
	}
	if outOfMemory(func() {
		for range 10 {
			h.Alloc(StringTag, limit/4)
		}
	}) {
		t.Error("garbage counted against the limit")
	}
	if !outOfMemory(func() { grow(h, stack, limit/WordSize) }) {
		t.Fatal("a list outgrew the limit")
	}
	if size := 3 * WordSize * length(t, stack.values[0]); size < limit/3 || size > limit/2+2*maxYoungSize {
		t.Errorf("the list reached %d bytes", size)
	}
	stack.values[0] = Unit
	h.pushed = nil
	if outOfMemory(func() { grow(h, stack, 500_000) }) {
		t.Error("dropping the list did not help")
	}
}
