//go:build unix

package atomicfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/graft/graft/internal/base/filelock"
)

// An ID is the same for all the names of one file.
type ID struct{ device, inode uint64 }

// IDOf returns the ID of the file at path, of which info tells.
func IDOf(_ string, info fs.FileInfo) ID {
	stat := info.Sys().(*syscall.Stat_t)
	return ID{uint64(stat.Dev), stat.Ino} //nolint:unconvert,nolintlint // Dev is narrower on macOS.
}

// isDenied reports whether this user may not write the file at path.
func isDenied(path string) bool { return errors.Is(unix.Access(path, unix.W_OK), fs.ErrPermission) }

// lock keeps other runs of graft from editing the file at path, until release is called.
func lock(ctx context.Context, path string) (release func(), _ error) {
	for {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		if err := filelock.Lock(ctx, f); err != nil {
			return nil, closeAfter(f, err)
		}
		// The run that had the lock may have put another file there.
		locked, err := f.Stat()
		if err != nil {
			return nil, closeAfter(f, err)
		}
		if current, err := os.Stat(path); err == nil && os.SameFile(locked, current) {
			return func() { _ = f.Close() }, nil
		}
		_ = f.Close()
	}
}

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
