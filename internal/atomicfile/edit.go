package atomicfile

import (
	"bytes"
	"fmt"
	"os"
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
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		// Blank lines cover the rest of the old text until it is cut off.
		padding := bytes.Repeat([]byte("\n"), max(len(old)-len(text), 0))
		if _, err = f.Write(append(text[:len(text):len(text)], padding...)); err == nil {
			err = f.Truncate(int64(len(text)))
		}
		err = closeAfter(f, err)
	}
	if err != nil {
		return fmt.Errorf("%w (its old text is in %s)", err, backup)
	}
	return os.Remove(backup)
}
