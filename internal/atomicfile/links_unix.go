//go:build unix

package atomicfile

import (
	"io/fs"
	"syscall"
)

// hasLinks reports whether a file has more than one name.
func hasLinks(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
