// Package slab allocates the nodes and lists of a tree in batches. The zero values
// of its types are ready for use.
package slab

import "slices"

// Batches start small, so that a template is cheap, and double up to a size at
// which the allocator's cost for each node no longer shows.
const (
	minBatch = 2
	maxBatch = 256
)

// A Slab allocates values in batches.
type Slab[T any] struct {
	batch []T
	used  int
}

// Reserve returns n zero values, with no room to append to.
func (s *Slab[T]) Reserve(n int) []T {
	if s.used+n > len(s.batch) {
		s.grow(n)
	}
	s.used += n
	return s.batch[s.used-n : s.used : s.used]
}

func (s *Slab[T]) grow(n int) {
	batch := slices.Grow([]T(nil), max(n, min(2*len(s.batch), maxBatch), minBatch))
	s.batch, s.used = batch[:cap(batch)], 0
}

// New returns a pointer to a zero value.
func (s *Slab[T]) New() *T {
	if s.used == len(s.batch) {
		s.grow(1)
	}
	s.used++
	return &s.batch[s.used-1]
}

// Put returns a pointer to a copy of value.
func (s *Slab[T]) Put(value T) *T {
	slot := s.New()
	*slot = value
	return slot
}

// A Stack collects the elements of lists whose lengths are not yet known. A nested
// List is pushed, and taken off, above the one that holds it.
type Stack[T any] struct {
	items   []T
	Slab[T] // holds the finished lists
}

// Mark returns the place where a new list starts.
func (s *Stack[T]) Mark() int { return len(s.items) }

// Push adds an element to the innermost list.
func (s *Stack[T]) Push(value T) { s.items = append(s.items, value) }

// Since returns what was pushed since the mark, which is valid until the next push.
func (s *Stack[T]) Since(mark int) []T { return s.items[mark:] }

// Drop removes what was pushed since the mark.
func (s *Stack[T]) Drop(mark int) { s.items = s.items[:mark] }

// Pop removes and returns the last element.
func (s *Stack[T]) Pop() T {
	last := len(s.items) - 1
	value := s.items[last]
	s.Drop(last)
	return value
}

// Take removes and returns what was pushed since the mark.
func (s *Stack[T]) Take(mark int) []T {
	list := s.List(s.items[mark:]...)
	s.Drop(mark)
	return list
}

// List returns a copy of values, or nil if there are none.
func (s *Stack[T]) List(values ...T) []T {
	if len(values) == 0 {
		return nil
	}
	list := s.Reserve(len(values))
	copy(list, values)
	return list
}
