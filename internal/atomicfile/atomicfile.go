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
)

// Write replaces the file at path with data, as [WriteFunc] does.
func Write(path string, data []byte, perm fs.FileMode) error {
	return WriteFunc(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteFunc replaces the file at path with what write produces. If anything
// fails, the old file is untouched. An existing file keeps its permissions, and
// gains the execute bits of perm; a new one gets perm less the umask. A symbolic
// link is followed, and a device or a pipe is written directly.
func WriteFunc(path string, perm fs.FileMode, write func(io.Writer) error) error {
	err := replace(path, perm, write)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err) // not the temporary name
	}
	return err
}

func replace(path string, perm fs.FileMode, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return closeAfter(f, write(f))
	}
	if exists {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	// Not os.CreateTemp, which would ignore the umask.
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf(".graft-%x.tmp", rand.Uint64()))
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if exists {
		err = f.Chmod(old.Mode().Perm() | perm&0o111)
	}
	if err == nil {
		err = write(f)
	}
	if err = closeAfter(f, err); err == nil {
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
