// Package rising finds the elements of a reordered list that have kept their order,
// which diffs and codemods leave in place.
package rising

import "sort"

// Longest returns a longest subsequence of list whose keys rise strictly.
func Longest[T any](list []T, key func(T) int) []T {
	var ends []int // of the best run of each length
	previous := make([]int, len(list))
	for i, x := range list {
		n := sort.Search(len(ends), func(k int) bool { return key(list[ends[k]]) >= key(x) })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	run := make([]T, len(ends))
	for k := len(ends) - 1; k >= 0; k-- {
		run[k] = list[ends[k]]
		if k > 0 {
			ends[k-1] = previous[ends[k]]
		}
	}
	return run
}
