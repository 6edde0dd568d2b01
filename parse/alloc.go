package parse

import (
	"slices"

	"github.com/graft/graft/ast"
)

// Batches start small, so that a template is cheap, and double up to a size at
// which the allocator's cost for each node no longer shows.
const (
	minBatch = 2
	maxBatch = 256
)

// A slab allocates values in batches.
type slab[T any] struct {
	batch []T
	used  int
}

// reserve returns n zero values, with no room to append to.
func (s *slab[T]) reserve(n int) []T {
	if s.used+n > len(s.batch) {
		s.grow(n)
	}
	s.used += n
	return s.batch[s.used-n : s.used : s.used]
}

func (s *slab[T]) grow(n int) {
	batch := slices.Grow([]T(nil), max(n, min(2*len(s.batch), maxBatch), minBatch))
	s.batch, s.used = batch[:cap(batch)], 0
}

// put returns a pointer to a copy of value.
func (s *slab[T]) put(value T) *T {
	slot := &s.reserve(1)[0]
	*slot = value
	return slot
}

// A stack collects the elements of lists whose lengths are not yet known. A nested
// list is pushed, and taken off, above the one that holds it.
type stack[T any] struct {
	items []T
	lists slab[T]
}

func (s *stack[T]) mark() int     { return len(s.items) }
func (s *stack[T]) push(value T)  { s.items = append(s.items, value) }
func (s *stack[T]) drop(mark int) { s.items = s.items[:mark] }

func (s *stack[T]) pop() T {
	last := len(s.items) - 1
	value := s.items[last]
	s.drop(last)
	return value
}

// take removes and returns what was pushed since the mark.
func (s *stack[T]) take(mark int) []T {
	list := s.list(s.items[mark:]...)
	s.drop(mark)
	return list
}

// list returns a copy of values, or nil if there are none.
func (s *stack[T]) list(values ...T) []T {
	if len(values) == 0 {
		return nil
	}
	list := s.lists.reserve(len(values))
	copy(list, values)
	return list
}

// join concatenates two lists that have no room to append to, and gives another.
func join[T any](a, b []T) []T {
	switch {
	case len(b) == 0:
		return a
	case len(a) == 0:
		return b
	}
	return slices.Clip(slices.Concat(a, b))
}

// An arena allocates the nodes and the lists that make up most of a tree.
type arena struct {
	applies           slab[ast.Apply]
	args              slab[ast.Arg]
	arrowTypes        slab[ast.ArrowType]
	bindings          slab[ast.Binding]
	cases             slab[ast.Case]
	constructPatterns slab[ast.ConstructPattern]
	constructs        slab[ast.Construct]
	fields            slab[ast.Field]
	functions         slab[ast.Function]
	idents            slab[ast.Ident]
	lets              slab[ast.Let]
	literals          slab[ast.Literal]
	locs              slab[ast.Loc]
	locStacks         slab[ast.LocStack]
	namedTypes        slab[ast.NamedType]
	params            slab[ast.Param]
	parts             slab[ast.Part]
	paths             slab[ast.Path]
	patternParts      slab[ast.PatternPart]
	sequences         slab[ast.Sequence]
	tuplePatterns     slab[ast.TuplePattern]
	tuples            slab[ast.Tuple]
	varPatterns       slab[ast.VarPattern]

	argLists         stack[*ast.Arg]
	attrLists        stack[*ast.Attribute]
	bindingLists     stack[*ast.Binding]
	caseLists        stack[*ast.Case]
	exprLists        stack[ast.Expr]
	itemLists        stack[ast.Item]
	paramLists       stack[*ast.Param]
	partLists        stack[*ast.Part]
	patternLists     stack[ast.Pattern]
	patternPartLists stack[*ast.PatternPart]
	sigItemLists     stack[ast.SigItem]
	typeLists        stack[ast.Type]
}
