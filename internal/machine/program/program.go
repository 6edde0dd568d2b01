// Package program holds a compiled program, as either back end makes and runs it.
package program

import (
	"errors"
	"slices"

	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/prim"
)

// A Program is position-independent code and its data.
type Program struct {
	Native bool // Code is x86-64 rather than bytecode
	Code   []byte
	Entry  int32 // an offset into the code
	Static *heap.Image
	Frames Frames
}

// Frames holds the stack maps, which tell the collector where the values are at each safepoint.
// A place is the offset of the code that follows a call or an allocation.
type Frames struct {
	Places []int32 // ascending
	Starts []int32 // in Data, of each place's length and words
	Data   []uint16

	cache *[cacheSize]cached
}

// cacheSize is the size of a direct-mapped cache of look-ups. Without it, a binary search for
// each frame of a deep stack would take most of a collection.
const cacheSize = 1024

type cached struct{ place, start int32 }

// Add records the words that a back end needs at the next place.
func (f *Frames) Add(place int32, words []uint16) {
	f.Places, f.Starts = append(f.Places, place), append(f.Starts, int32(len(f.Data)))
	f.Data = append(append(f.Data, uint16(len(words))), words...)
}

// Append adds the places of code that follows f's.
func (f *Frames) Append(more *Frames) {
	for _, place := range more.Places {
		f.Add(place, more.At(place))
	}
}

// At returns the words of a place.
func (f *Frames) At(place int32) []uint16 {
	if f.cache == nil {
		f.cache = new([cacheSize]cached)
	}
	c := &f.cache[uint32(place^place>>10)%cacheSize]
	if c.place != place {
		i, found := slices.BinarySearch(f.Places, place)
		if !found {
			panic("program: a collection where none was expected")
		}
		*c = cached{place, f.Starts[i]}
	}
	return f.Data[c.start+1:][:f.Data[c.start]]
}

// Options configures a run.
type Options struct {
	prim.System
	Heap heap.Options
}

// Catch turns the panics that end a program into an exit status. It must be deferred.
func Catch(status *int, err *error) {
	switch r := recover().(type) {
	case nil:
	case prim.Exit:
		*status = int(r)
	case error:
		if !errors.Is(r, heap.ErrOutOfMemory) && !errors.Is(r, prim.ErrInterrupted) {
			panic(r)
		}
		*err = r
	default:
		panic(r)
	}
}
