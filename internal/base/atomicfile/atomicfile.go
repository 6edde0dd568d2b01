// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Write replaces the file at path with data, as [WriteFunc] does.
func Write(path string, data []byte, perm fs.FileMode) error {
	return WriteFunc(path, perm, Bytes(data))
}

// Bytes returns the function that writes data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// WriteFunc replaces the file at path with what write produces. If anything
// fails, the old file is untouched. An existing file keeps its permissions and, where that
// is allowed, its owner and extended attributes, and gains the execute bits of perm; a new
// one gets perm less the umask. A symbolic link is followed, and a device, a pipe or
// /dev/stdout is written directly. It does not wait for the disk, as [Edit] does.
func WriteFunc(path string, perm fs.FileMode, write func(io.Writer) error) error {
	return WriteGuarded(path, perm, write, func(work func() error) error { return work() })
}

// WriteGuarded is like [WriteFunc]. On Linux a file is written before it has a name,
// and a temporary one lasts only from one system call to the next. Elsewhere the
// work goes through guard, which should keep the process from dying meanwhile.
func WriteGuarded(path string, perm fs.FileMode, write func(io.Writer) error,
	guard func(work func() error) error) error {
	return cannotWrite(path, replace(path, perm, write, guard))
}

// cannotWrite words an error of the system with path, in place of a temporary name.
func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, linkErr.Err)
	}
	return err
}

func replace(path string, perm fs.FileMode, write func(io.Writer) error, guard func(func() error) error) error {
	old, _ := os.Stat(path) // nil for a new file
	if old != nil && (!old.Mode().IsRegular() || IsDescriptor(path)) {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return closeAfter(f, write(f))
	}
	path, err := follow(path)
	if err != nil {
		return err
	}
	d := newDraft(path, old, perm)
	work := func() error {
		defer d.discard()
		if err := d.fill(write); err != nil {
			return err
		}
		return d.publish()
	}
	if d.unnamed {
		return work()
	}
	return guard(work)
}

// IsDescriptor reports whether path stands for a file that is open already. Such a file
// is added to, since replacing it would lose what others write to it.
func IsDescriptor(path string) bool {
	dir := filepath.Dir(path)
	return path == "/dev/stdout" || path == "/dev/stderr" || dir == "/dev/fd" || dir == "/proc/self/fd"
}

// IsReadOnly reports whether the file at path, of which info tells, is not to be written.
// The system would let anyone replace it who may write its folder, and root write it too.
func IsReadOnly(path string, info fs.FileInfo) bool {
	return info.Mode().Perm()&0o200 == 0 || isDenied(path)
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

// closeAfter closes f, and returns the first error.
func closeAfter(f *os.File, err error) error {
	if closeErr := f.Close(); err == nil {
		return closeErr
	}
	return err
}
