//go:build !linux

package memory

func useHugePages(int) {}

// Prefault does nothing: only Linux can fault pages in ahead of their use.
func Prefault() {}
