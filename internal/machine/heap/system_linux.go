package heap

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const mapLazily = unix.MAP_NORESERVE

func adviseHuge(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only advice
}

// systemMemory returns the bytes that the process can use before the kernel kills it.
var systemMemory = sync.OnceValue(func() int {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on a bad address
	total := int(info.Totalram) * int(info.Unit)
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max") // a container's limit, if there is one
	if limit, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
		return min(total, limit)
	}
	return total
})
