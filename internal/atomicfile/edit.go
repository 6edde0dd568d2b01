package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
)

// CanEdit returns the error that would keep the file at path from being written.
func CanEdit(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return f.Close()
}

// Edit is like [Write] for an existing text file, and also keeps its hard links. A file
// that has some cannot be replaced, so it is overwritten by one system call. Meanwhile
// a copy of its old text lies beside it, with the suffix .graft-backup.
func Edit(path string, text []byte) error {
	info, err := os.Stat(path)
	if err != nil || !hasLinks(info) {
		return Write(path, text, 0o666)
	}
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	backup := path + ".graft-backup"
	if err := Write(backup, old, info.Mode().Perm()); err != nil {
		return err
	}
	if err = overwrite(path, text, len(old)); err != nil && overwrite(path, old, 0) != nil {
		return fmt.Errorf("%w (its old text is in %s)", err, backup)
	}
	return errors.Join(err, os.Remove(backup))
}

// overwrite puts text in the place of a file's own. Blank lines cover the rest of its
// first bytes until that is cut off.
func overwrite(path string, text []byte, covered int) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	padding := bytes.Repeat([]byte("\n"), max(covered-len(text), 0))
	if _, err = f.Write(slices.Concat(text, padding)); err == nil {
		err = f.Truncate(int64(len(text)))
	}
	return closeAfter(f, err)
}
