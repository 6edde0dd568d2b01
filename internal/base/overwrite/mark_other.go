//go:build !linux && !darwin

package overwrite

func mark(string) {}

func lacksMark(string) bool { return false }
