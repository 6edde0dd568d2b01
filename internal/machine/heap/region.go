package heap

import (
	"cmp"
	"fmt"
	"unsafe"
)

// A Region is memory from the system, zero at first. A page costs nothing until
// it is used.
type Region struct {
	Start, Size Value
}

// slack is mapped after each region, since the collector copies a small block as four
// words whatever its size.
const slack = 4096

// Map returns a readable and writable region.
func Map(size int) (Region, error) {
	if !mayMap(size) {
		return Region{}, fmt.Errorf("%w: the system refused %d MB", ErrOutOfMemory, size>>20)
	}
	start, err := mapMemory(size + slack)
	if err != nil {
		return Region{}, fmt.Errorf("%w: the system refused %d MB: %w", ErrOutOfMemory, size>>20, err)
	}
	return Region{Start: start, Size: Value(size)}, nil
}

// reserve returns a region of at least size bytes, and much more where addresses are
// free, so that it seldom has to be replaced.
func reserve(size int) (r Region, err error) {
	r, err = Map(size + min(max(size*spareFactor, spareFactor<<24), spareAddresses()))
	if err != nil {
		r, err = Map(size)
	}
	r.preferHugePages()
	return r, err
}

func mustReserve(size Value) Region { return must(reserve(int(size))) }

func must(r Region, err error) Region {
	if err != nil {
		panic(ErrOutOfMemory)
	}
	return r
}

// MaxStack is the size that a program's stack may grow to, as in OCaml.
const MaxStack = 1 << 30

// MapStack returns a region for a stack. It is smaller than the options ask only if
// the process's memory is capped.
func MapStack(options Options) (r Region, err error) {
	for size := min(cmp.Or(options.Stack, MaxStack), systemMemory()/4&^(1<<20-1)); ; size /= 2 {
		r, err = Map(size)
		if err == nil || size <= 1<<20 {
			return r, err
		}
	}
}

// End returns the address after r.
func (r Region) End() Value { return r.Start + r.Size }

// Bytes returns r's memory.
func (r Region) Bytes() []byte { return unsafe.Slice((*byte)(r.Start.Pointer()), r.Size) }

// Free gives r back to the system, and leaves it empty.
func (r *Region) Free() {
	if r.Size != 0 {
		unmapMemory(r.Start, int(r.Size)+slack)
	}
	*r = Region{}
}

// preferHugePages makes the part of r that only a large program reaches cheaper to use.
func (r Region) preferHugePages() { adviseHuge(r.Bytes()[min(r.Size, hugePage):]) }

const hugePage = 2 << 20

// release gives back the pages of r from an offset on. They can be used again.
func (r Region) release(offset Value) {
	adviseFree(r.Bytes()[min(r.Size, (offset+hugePage)&^(hugePage-1)):])
}
