//go:build !linux

package batch

func useHugePages(int) {}

// Prefault does nothing: only Linux can fault pages in ahead of their use.
func Prefault() {}
