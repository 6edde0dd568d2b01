package process

import (
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ObeySignals lets each of the [fatalSignals] but the spared ones end the process, as it
// ends any other program. No handler is involved, so this holds in machine code too,
// which Go's scheduler cannot preempt. Package os/signal cannot catch them afterwards.
func ObeySignals(spared ...syscall.Signal) {
	const maskSize = 8
	var defaultAction [4]uint64 // a struct sigaction whose handler is SIG_DFL
	for _, sig := range append(fatalSignals(), unix.SIGPWR) {
		if !slices.Contains(spared, sig) {
			// This fails only for a signal that cannot be caught.
			_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION,
				uintptr(sig), uintptr(unsafe.Pointer(&defaultAction)), 0, maskSize, 0, 0)
		}
	}
}
