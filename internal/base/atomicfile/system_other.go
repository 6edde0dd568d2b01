//go:build !unix

package atomicfile

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/graft/graft/internal/base/filelock"
)

// An ID is the same for all the names of one file, but for hard links.
type ID struct{ path string }

// IDOf returns the ID of the file at path, of which info tells.
func IDOf(path string, _ fs.FileInfo) ID {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved // in the case that the disk has, too
	}
	return ID{path}
}

// isDenied reports whether the file is marked read-only.
func isDenied(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&0o200 == 0
}

// lock keeps other runs of graft from editing any file, until release is called. The file
// itself cannot bear the lock here, since an open file cannot be replaced.
func lock(ctx context.Context, _ string) (release func(), _ error) {
	return filelock.Acquire(ctx, filepath.Join(os.TempDir(), "graft.lock"))
}

// hasLinks cannot tell here whether a file has more than one name.
func hasLinks(fs.FileInfo) bool { return false }

func keepOwner(*os.File, fs.FileInfo) {}
