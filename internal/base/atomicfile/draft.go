package atomicfile

import (
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// A draft is a new file on its way to a path. It lies in the same folder, with no
// name if the system allows that, and else with a temporary one.
type draft struct {
	path string      // which does not end in a symbolic link
	old  fs.FileInfo // of the file at path, or nil if there is none
	perm fs.FileMode

	file    *os.File // nil unless it is open
	unnamed bool
	temp    string
	atTemp  bool // there is a file called temp, for discard to remove
}

// newDraft leaves nothing to be seen in the folder yet.
func newDraft(path string, old fs.FileInfo, perm fs.FileMode) *draft {
	dir, _ := filepath.Split(path) // not Dir, which would cancel a link against ".."
	d := &draft{path: path, old: old, perm: perm, temp: fmt.Sprintf("%s.graft-%x.tmp", dir, rand.Uint64())}
	d.file = createUnnamed(dir+".", perm)
	d.unnamed = d.file != nil
	return d
}

// fill gives the draft its contents, and all else that it keeps of the old file.
func (d *draft) fill(write func(io.Writer) error) error {
	if !d.unnamed {
		// Not os.CreateTemp, which would ignore the umask.
		f, err := os.OpenFile(d.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, d.perm)
		if err != nil {
			return err
		}
		d.file, d.atTemp = f, true
	}
	if d.old != nil {
		keepOwner(d.file, d.old)
		if err := keepAttributes(d.file, d.path); err != nil {
			return &fs.PathError{Op: "setxattr", Path: d.path, Err: err}
		}
		if err := d.file.Chmod(d.old.Mode().Perm() | d.perm&0o111); err != nil {
			return err
		}
	}
	return write(d.file)
}

// finish closes the draft, and leaves it under its temporary name.
func (d *draft) finish() (err error) {
	if d.unnamed {
		err = link(d.file, d.temp)
		d.atTemp = err == nil
	}
	err = closeAfter(d.file, err)
	d.file = nil
	return err
}

// publish puts the draft at its path.
func (d *draft) publish() error {
	if d.unnamed && d.old == nil && link(d.file, d.path) == nil {
		err := d.file.Close()
		d.file = nil
		return err
	}
	if err := d.finish(); err != nil {
		return err
	}
	return d.rename()
}

// rename moves a finished draft to its path.
func (d *draft) rename() error {
	err := os.Rename(d.temp, d.path)
	d.atTemp = err != nil
	return err
}

// discard cleans up, whether the draft was published or not.
func (d *draft) discard() {
	if d.file != nil {
		_ = d.file.Close()
	}
	if d.atTemp {
		_ = os.Remove(d.temp)
	}
}
