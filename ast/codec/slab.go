package codec

// maxBatch is the most elements that a slab allocates ahead of need.
const maxBatch = 256

// A slab allocates in batches, which grow so that small trees waste little.
type slab[T any] struct {
	batch []T
	used  int
}

func (s *slab[T]) new() *T {
	if s.used == len(s.batch) {
		s.refill(1)
	}
	s.used++
	return &s.batch[s.used-1]
}

func (s *slab[T]) refill(least int) {
	s.batch, s.used = make([]T, max(least, min(2*len(s.batch)+2, maxBatch))), 0
}

// lists builds slices whose lengths are not known ahead. The elements of lists
// within each other wait on one stack.
type lists[T any] struct {
	slab[T]
	pending []T
}

func (l *lists[T]) push(x T) { l.pending = append(l.pending, x) }

// finish returns the elements that were pushed since there were base of them.
// The slice has no spare capacity, so appending to it cannot harm its neighbour.
func (l *lists[T]) finish(base int) []T {
	n := len(l.pending) - base
	if n > len(l.batch)-l.used {
		l.refill(n)
	}
	list := l.batch[l.used : l.used+n : l.used+n]
	l.used += copy(list, l.pending[base:])
	l.pending = l.pending[:base]
	return list
}
