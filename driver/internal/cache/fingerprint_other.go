//go:build !unix

package cache

// Fingerprint is always empty here, where all of a file's times can be set back.
func Fingerprint(string) string { return "" }
