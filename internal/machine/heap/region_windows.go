package heap

import "golang.org/x/sys/windows"

func mapMemory(size int) (Value, error) {
	p, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return Value(p), err
}

func unmapMemory(start Value, _ int) {
	_ = windows.VirtualFree(uintptr(start), 0, windows.MEM_RELEASE) // fails only on a range that is not a mapping
}
