//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// hasLinks reports whether a file has more than one name.
func hasLinks(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}

// keepOwner gives f the owner and the group of old, or what it may of them.
func keepOwner(f *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && f.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = f.Chown(-1, int(stat.Gid)) // only root may give a file away
	}
}
