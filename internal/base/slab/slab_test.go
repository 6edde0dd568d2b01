package slab

import (
	"slices"
	"testing"
)

func TestListsDoNotOverlap(t *testing.T) {
	var s Stack[int]
	var lists [][]int
	s.Push(-1)
	for n := range 2 * maxBatch {
		mark := s.Mark()
		for range n {
			s.Push(n)
		}
		lists = append(lists, s.Take(mark))
	}
	for n, list := range lists {
		if cap(list) != n || !slices.Equal(list, slices.Repeat([]int{n}, n)) {
			t.Fatalf("list %d is %v, with room for %d", n, list, cap(list))
		}
	}
	if lists[0] != nil || !slices.Equal(s.Take(0), []int{-1}) {
		t.Error("an empty list is not nil, or the outer list is damaged")
	}
}
