// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
)

// Write replaces the file at path with data, as [WriteFunc] does.
func Write(path string, data []byte, perm fs.FileMode) error {
	return WriteFunc(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteFunc replaces the file at path with what write produces. If anything
// fails, the old file is untouched. An existing file keeps its permissions and, where
// that is allowed, its owner, and gains the execute bits of perm; a new one gets perm less
// the umask. A symbolic link is followed, and a device, a pipe or /dev/stdout is written directly.
func WriteFunc(path string, perm fs.FileMode, write func(io.Writer) error) error {
	return WriteGuarded(path, perm, write, func(work func() error) error { return work() })
}

// WriteGuarded is like [WriteFunc]. On Linux a file is written before it has a name,
// and a temporary one lasts only from one system call to the next. Elsewhere the
// work goes through guard, which should keep the process from dying meanwhile.
func WriteGuarded(path string, perm fs.FileMode, write func(io.Writer) error, guard func(work func() error) error) error {
	err := replace(path, perm, write, guard)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err) // not the temporary name
	}
	return err
}

func replace(path string, perm fs.FileMode, write func(io.Writer) error, guard func(func() error) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && (!old.Mode().IsRegular() || isDescriptor(path)) {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return closeAfter(f, write(f))
	}
	if path, err = follow(path); err != nil {
		return err
	}
	dir, _ := filepath.Split(path) // not Dir, which would cancel a link against ".."
	fill := func(f *os.File) error {
		if exists {
			keepOwner(f, old)
			if err := f.Chmod(old.Mode().Perm() | perm&0o111); err != nil {
				return err
			}
		}
		return write(f)
	}
	// Not os.CreateTemp, which would ignore the umask.
	temp := fmt.Sprintf("%s.graft-%x.tmp", dir, rand.Uint64())
	if f := createUnnamed(dir+".", perm); f != nil {
		if err = fill(f); err == nil && (exists || link(f, path) != nil) {
			if err = link(f, temp); err == nil {
				err = moveOrRemove(temp, path, nil)
			}
		}
		return closeAfter(f, err)
	}
	return guard(func() error {
		f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		if err != nil {
			return err
		}
		return moveOrRemove(temp, path, closeAfter(f, fill(f)))
	})
}

// isDescriptor reports whether path stands for a file that is open already. Replacing
// that would lose what others write to it.
func isDescriptor(path string) bool {
	dir := filepath.Dir(path)
	return path == "/dev/stdout" || path == "/dev/stderr" || dir == "/dev/fd" || dir == "/proc/self/fd"
}

// follow returns where the symbolic links at the end of path lead, even if nothing
// is there yet.
func follow(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
	}
	return "", &fs.PathError{Op: "open", Path: path, Err: syscall.ELOOP}
}

// moveOrRemove renames temp to path unless err is set, and returns the first error.
func moveOrRemove(temp, path string, err error) error {
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// closeAfter closes f, and returns the first error.
func closeAfter(f *os.File, err error) error {
	if closeErr := f.Close(); err == nil {
		return closeErr
	}
	return err
}
