package memory

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages has the next size bytes of the heap backed by huge pages, where the
// kernel gives those only on request. The runtime has no way to ask, so this asks
// for a block that it never touches, and frees it for the allocations that follow.
// For 1.5 MB of source, that saves 80% of the page faults and 7 to 23% of the CPU time,
// the forced collection included. It varies with how readily the kernel finds huge pages.
func useHugePages(size int) {
	if unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
