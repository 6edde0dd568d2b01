package heap

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const mapLazily = unix.MAP_NORESERVE

// spareFactor is how many times the room that it needs a space asks for.
const spareFactor = 16

// spareAddresses returns how much of a capped address space one region may waste.
func spareAddresses() int {
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_AS, &limit) // fails only on a bad argument
	return int(limit.Cur >> 5 &^ 4095)
}

func adviseFree(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_DONTNEED) // only advice
}

func adviseHuge(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only advice
}

// addressesForGo is what a program must leave of a capped address space. Go's own heap
// grows by arenas of 64 MB, maps twice that to align one, and ends the process if it cannot.
const addressesForGo = 144 << 20

// freeAddresses returns how much a program may still map under ulimit -v, if that is set.
func freeAddresses() (size int, capped bool) {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil || limit.Cur == unix.RLIM_INFINITY {
		return 0, false
	}
	text, _ := os.ReadFile("/proc/self/statm") // without it, nothing counts as mapped
	first, _, _ := strings.Cut(string(text), " ")
	pages, _ := strconv.Atoi(first)
	return max(int(limit.Cur)-pages*os.Getpagesize()-addressesForGo, 16<<20), true
}

// mayMap reports whether a region of that size leaves Go enough addresses.
func mayMap(size int) bool {
	free, capped := freeAddresses()
	return !capped || size <= free
}

// systemMemory returns the bytes that a program can use. Under ulimit -v, that is what
// is not mapped yet: a collection that could not map its space would free nothing.
func systemMemory() int {
	if free, capped := freeAddresses(); capped {
		return min(physicalMemory(), free)
	}
	return physicalMemory()
}

// physicalMemory returns the bytes that the process can use before the kernel kills it.
var physicalMemory = sync.OnceValue(func() int {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on a bad address
	total := int(info.Totalram) * int(info.Unit)
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max") // a container's limit, if there is one
	if limit, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
		return min(total, limit)
	}
	return total
})
