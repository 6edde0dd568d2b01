package microc

import (
	"math/bits"
	"strconv"

	"github.com/graft/graft/parse/grammar"
)

// The measures of the store, in words. The globals come first, from address 1 so that no
// variable's address is false, and then the stack.
const (
	minWords   = 1 << 22
	maxWords   = 1 << 27
	stackWords = 1 << 21 // what is left at least, once each function has a frame
	callWords  = 4       // what a call takes besides its variables, which bounds the depth
)

// A variable is in the store only if it is an array or its address is taken.
type variable struct {
	name   grammar.Token
	code   string
	global bool
	sizes  []int // of an array, outermost first

	assigned, addressed bool
	exposed             bool // it is used other than to reach a cell of its last dimension
	offset              int  // of its first word, in the store or in its frame
	fixed               kind // of a local that is neither: that of its first value
}

func (v *variable) inStore() bool { return v.addressed || v.sizes != nil }

// words returns the room that v takes, or more than maxWords. An array is its cells, a
// cell with their address, and the cells of each further dimension.
func (v *variable) words() int {
	total, cells := 1, 1
	for _, n := range v.sizes {
		cells = min(cells*n, maxWords)
		total += cells
	}
	return total
}

// lastCells returns the offset in v of the cells of its last dimension, which is not its first.
func (v *variable) lastCells() int {
	outer := variable{sizes: v.sizes[:len(v.sizes)-1]}
	return outer.words()
}

// describe returns the name that d declares and, if that is an array, its sizes. An
// array with no size takes that of its list of values, or else is a pointer.
func describe(d *declarator, value initial) (name grammar.Token, sizes []int, isPointer bool) {
	name = d.Name
	if d.Inner != nil {
		name, sizes, isPointer = describe(d.Inner, value)
	}
	for _, s := range d.Sizes {
		list, hasList := value.(*initialList)
		switch n, _ := strconv.Atoi(s.Count.Value); {
		case isPointer:
		case s.Count.Value != "":
			sizes = append(sizes, min(n, maxWords))
		case hasList && sizes == nil:
			sizes = []int{len(list.Values)}
		default:
			isPointer = true
		}
	}
	return name, sizes, isPointer || d.Pointer
}

// place gives offsets to those of the variables that are in the store, and returns the
// offset after them.
func (r *resolver) place(list []*variable, offset int) int {
	for _, v := range list {
		if !v.inStore() {
			continue
		}
		v.offset = offset
		offset += v.words()
		r.usesStore = true
		if r.placed <= maxWords-stackWords && r.placed+v.words() > maxWords-stackWords {
			r.errorf(v.name, "With %s, the variables take more than %d words, which is graft's limit.",
				v.name.Value, maxWords-stackWords)
		}
		r.placed += v.words()
	}
	return offset
}

// storeWords returns the size of a store for variables that take this many words.
func storeWords(placed int) int { return max(minWords, 1<<bits.Len(uint(placed+stackWords-1))) }
