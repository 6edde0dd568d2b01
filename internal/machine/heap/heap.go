package heap

import "errors"

// ErrOutOfMemory is what the heap panics with when the system has no more memory
// for it. The back ends recover it. The heap is intact after it.
var ErrOutOfMemory = errors.New("out of memory")

const (
	// YoungSpan is the size of the addresses set aside for new blocks. A value is
	// young if it is less than this above State.YoungBase.
	YoungSpan = 256 << 20
	// MaxYoungWords is the size of the largest block that compiled code allocates
	// by itself, and of the largest that starts out young.
	MaxYoungWords = 1024
	// MaxArgs is the most arguments that a primitive takes.
	MaxArgs = 6

	firstYoungSize = 512 << 10 // half of a second-level cache
	firstOldSize   = 2 << 20
	firstLogSize   = 256 << 10
)

// State is what compiled code reads and writes. It is at the start of the static
// data. New blocks are allocated by moving Young down towards YoungLimit.
type State struct {
	Young, YoungLimit, YoungBase Value
	// Log to LogEnd is the free part of the remembered set's buffer. There is always
	// room for one entry: see barrier.go.
	Log, LogEnd Value
	// Args holds a primitive's arguments. The collector updates the first Arity.
	Arity Value
	Args  [MaxArgs]Value
}

// A Stack is a back end's running frames.
type Stack interface {
	// Roots calls [Heap.Root] on each live value, and returns the stack's size in bytes.
	Roots(h *Heap) int
}

// Options configures a heap.
type Options struct {
	// Stress collects at every allocation and overwrites what was freed, to find
	// values that the collector was not told of.
	Stress bool
	// Limit is the most bytes that the old generation may use. Zero means what
	// the machine has.
	Limit int
	// Stack is the most bytes that the stack may use, in whole megabytes. Zero means [MaxStack].
	Stack int
}

// Stats counts a heap's work.
type Stats struct {
	Minor, Major        int // collections
	Allocated, Promoted int // words
	OldWords, PeakWords int
}

// A Heap has two generations, each collected by copying. Any allocation may move
// every block: a value survives one only if it is in Args, on the Stack, in static
// data or passed to [Heap.Push].
type Heap struct {
	*State
	Stack Stack

	options    Options
	static     Region
	globals    []Value // the addresses of static words that may point into the heap
	pushed     []Value
	young      Region // the nursery is its first youngSize bytes
	youngTop   Value  // where Young started from
	youngSize  Value
	log        Region // the remembered set
	old, spare Region // the old generation's two semispaces
	oldNext    Value  // the first free word of old
	oldBudget  Value  // a major collection is due when oldNext passes it
	from       Region // from-space during a major collection, and else empty
	shift      Value  // how far that collection's copies will slide when it ends
	copied     Value  // bytes promoted that count towards growing the nursery
	weak       weakArrays
	stats      Stats
}

// New returns an empty heap. Its static data will be loaded into static.
func New(static Region, options Options) (_ *Heap, err error) {
	h := &Heap{State: (*State)(static.Start.Pointer()), options: options, static: static, youngSize: firstYoungSize}
	var errs [3]error
	h.young, errs[0] = Map(YoungSpan)
	h.log, errs[1] = Map(firstLogSize)
	h.old, errs[2] = reserve(firstOldSize + 2*firstYoungSize)
	if err := errors.Join(errs[:]...); err != nil {
		h.Close()
		return nil, err
	}
	h.young.preferHugePages()
	h.YoungBase, h.Log, h.LogEnd = h.young.Start, h.log.Start, h.log.End()
	h.oldNext, h.oldBudget = h.old.Start, h.old.Start+firstOldSize
	h.resetYoung(0)
	return h, nil
}

// Close frees the heap's memory, but for the static data.
func (h *Heap) Close() {
	for _, r := range []*Region{&h.young, &h.log, &h.old, &h.spare} {
		r.Free()
	}
}

// Stats returns the figures so far.
func (h *Heap) Stats() Stats {
	s := h.stats
	s.Allocated += int(h.youngTop-h.Young) / WordSize
	s.OldWords = int(h.oldNext-h.old.Start) / WordSize
	s.PeakWords = max(s.PeakWords, s.OldWords)
	return s
}

// Push keeps v alive and up to date until the matching Pop.
func (h *Heap) Push(v Value) { h.pushed = append(h.pushed, v) }

// Pop returns the value that was pushed last.
func (h *Heap) Pop() Value {
	v := h.pushed[len(h.pushed)-1]
	h.pushed = h.pushed[:len(h.pushed)-1]
	return v
}

// Alloc returns a block whose fields must all be set before the next allocation.
// A string is terminated, but its bytes are arbitrary.
func (h *Heap) Alloc(tag Tag, length int) Value {
	if length == 0 && tag != StringTag {
		return h.Static(EmptyArray)
	}
	size := Value(Words(tag, length)) * WordSize
	var v Value
	if size > MaxYoungWords*WordSize {
		v = h.allocOld(size)
	} else {
		if h.Young-size < h.YoungLimit {
			h.Collect(int(size))
		}
		h.Young -= size
		v = h.Young
	}
	if tag == StringTag {
		*(v + size).At(-1) = 0 // the last word has the terminator
	}
	*v.At(0) = Header(tag, length)
	return v + WordSize
}

// allocOld allocates size bytes directly in the old space, and returns their start.
func (h *Heap) allocOld(size Value) Value {
	if h.oldNext+size > h.oldBudget || h.options.Stress {
		h.major(size)
		h.resetYoung(0)
	}
	h.stats.Allocated += int(size) / WordSize
	h.oldNext += size
	return h.oldNext - size
}

// Block returns a new block of these fields.
func (h *Heap) Block(tag Tag, fields ...Value) Value {
	// The allocation may move the fields, so they are roots meanwhile.
	base := len(h.pushed)
	h.pushed = append(h.pushed, fields...)
	v := h.Alloc(tag, len(fields))
	h.Copy(v, 0, h.pushed[base:])
	h.pushed = h.pushed[:base]
	return v
}

// String returns a copy of s, which must not be a view of the heap.
func (h *Heap) String(s string) Value {
	v := h.Alloc(StringTag, len(s))
	copy(v.Bytes(), s)
	return v
}

// Box returns a block that holds one raw word.
func (h *Heap) Box(tag Tag, bits Value) Value {
	v := h.Alloc(tag, 1)
	*v.At(0) = bits
	return v
}

// Float boxes f.
func (h *Heap) Float(f float64) Value { return h.Box(FloatTag, FloatBits(f)) }
