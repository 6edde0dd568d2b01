package atomicfile

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// createUnnamed returns a file in dir that vanishes with the process unless [link]
// names it, or nil if there cannot be one.
func createUnnamed(dir string, perm fs.FileMode) *os.File {
	fd, err := unix.Open(dir, unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, uint32(perm.Perm()))
	if err != nil {
		return nil
	}
	f := os.NewFile(uintptr(fd), "/proc/self/fd/"+strconv.Itoa(fd))
	if unix.Access(f.Name(), unix.F_OK) != nil { // link needs /proc
		_ = f.Close()
		return nil
	}
	return f
}

// link gives a file from [createUnnamed] a name, which must be free.
func link(f *os.File, path string) error {
	if err := unix.Linkat(unix.AT_FDCWD, f.Name(), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW); err != nil {
		return &fs.PathError{Op: "link", Path: path, Err: err}
	}
	return nil
}
