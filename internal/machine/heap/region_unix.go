//go:build unix

package heap

import "golang.org/x/sys/unix"

func mapMemory(size int) (Value, error) {
	p, err := unix.MmapPtr(-1, 0, nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|mapLazily)
	return Value(uintptr(p)), err
}

func unmapMemory(start Value, size int) {
	_ = unix.MunmapPtr(start.Pointer(), uintptr(size)) // fails only on a range that is not a mapping
}
