package memory

import (
	"runtime"
	"sync/atomic"
	"unsafe"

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

const (
	prefaultStep = 256 << 10
	// A heap that has not grown during this many naps of 0.1 ms is taken to be complete.
	prefaultPatience = 50
)

var (
	prefaulting atomic.Bool
	// frontier is a block too large for the runtime's caches of pages, so it lies where
	// the heap is about to grow.
	frontier *[128 << 10]byte
)

// Prefault has another processor fault in the heap's pages before they are used, for as
// long as the heap keeps growing. That saves a quarter of the time of a job that fills
// some megabytes, and costs at most the 4 MB that the runtime maps ahead.
func Prefault() {
	if runtime.GOMAXPROCS(0) == 1 || prefaulting.Swap(true) {
		return
	}
	go func() {
		defer prefaulting.Store(false)
		frontier = new([128 << 10]byte)
		next := uintptr(unsafe.Pointer(frontier)) &^ (prefaultStep - 1)
		for naps := 0; naps < prefaultPatience; naps++ {
			// This changes no byte, and fails where the runtime has yet to map the heap.
			if _, _, errno := unix.Syscall(unix.SYS_MADVISE, next, prefaultStep, unix.MADV_POPULATE_WRITE); errno == 0 {
				next, naps = next+prefaultStep, 0
			} else {
				_ = unix.Nanosleep(&unix.Timespec{Nsec: 100_000}, nil) // time.Sleep would take a millisecond
			}
		}
	}()
}
