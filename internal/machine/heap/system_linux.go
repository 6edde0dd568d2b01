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

// systemMemory returns the bytes that a program can use. Under ulimit -v, that is what
// is not mapped yet: a collection that could not map its space would free nothing.
func systemMemory() int {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil || limit.Cur == unix.RLIM_INFINITY {
		return physicalMemory()
	}
	text, _ := os.ReadFile("/proc/self/statm") // without it, nothing counts as mapped
	first, _, _ := strings.Cut(string(text), " ")
	pages, _ := strconv.Atoi(first)
	return min(physicalMemory(), max(int(limit.Cur)-pages*os.Getpagesize(), 16<<20))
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
