//go:build !linux

package batch

func useHugePages(int) {}
