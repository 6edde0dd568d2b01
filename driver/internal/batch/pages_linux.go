package batch

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages has the next size bytes of the heap backed by huge pages, where the
// kernel gives those only on request. The runtime has no way to ask, so this asks
// for a block that it never touches, and frees it for the allocations that follow.
func useHugePages(size int) {
	if unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
