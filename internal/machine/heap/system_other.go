//go:build !linux

package heap

const mapLazily = 0 //nolint:unused,nolintlint // macOS uses it, and Windows does not.

const spareFactor = 2

func spareAddresses() int { return 1 << 30 }

func adviseHuge([]byte) {}
func adviseFree([]byte) {}

// systemMemory returns a nominal size: these systems swap, or refuse a mapping.
func systemMemory() int { return 64 << 30 }

// mayMap leaves it to the system to refuse a region.
func mayMap(int) bool { return true }
