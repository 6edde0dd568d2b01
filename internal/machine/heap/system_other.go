//go:build !linux

package heap

const mapLazily = 0 //nolint:unused // Windows has no use for it.

func adviseHuge([]byte) {}

// systemMemory returns a nominal size: these systems swap, or refuse a mapping.
func systemMemory() int { return 64 << 30 }
