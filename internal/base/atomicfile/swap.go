package atomicfile

// This file replaces the text of one file, provided that it is still the expected one.
//
// Runs of graft take turns by a lock, under which each compares and then renames. An
// editor takes no lock, and may save between those two steps. So, where the system can, the
// draft and the file exchange their names instead. The old file is then out of others'
// reach; it is compared once more, and put back if it has changed.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"
)

// lockLimit is how long a file's lock is waited for. graft itself holds one only briefly.
const lockLimit = 10 * time.Second

// prepare returns a draft with the new text, on the disk. It may return one with an error.
func (c Change) prepare() (*draft, error) {
	path, err := follow(c.Path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	d := newDraft(path, info, 0o600)
	text := c.New
	if hasLinks(info) {
		text = c.Old // the draft is to be the backup
	}
	if err := d.fill(Bytes(text)); err != nil {
		return d, err
	}
	return d, d.file.Sync()
}

// swap makes the change with the draft that was prepared for it.
func (c Change) swap(d *draft) error {
	late := fmt.Errorf("cannot write %s: another program has it locked", c.Path)
	ctx, cancel := context.WithTimeoutCause(context.Background(), lockLimit, late)
	defer cancel()
	release, err := lock(ctx, d.path)
	if err != nil {
		return err
	}
	defer release()
	if err := d.finish(); err != nil {
		return err
	}
	if hasLinks(d.old) {
		return c.overwriteLinked(d)
	}
	if !holds(d.path, c.Old) {
		return c.conflict()
	}
	return c.displace(d)
}

// displace puts a finished draft in the place of a file that had the old text a moment ago.
func (c Change) displace(d *draft) error {
	if exchange(d.temp, d.path) != nil {
		return d.rename()
	}
	awaitWriters(d.temp)
	if holds(d.temp, c.Old) {
		return nil
	}
	if exchange(d.temp, d.path) == nil {
		awaitWriters(d.temp)
		if holds(d.temp, c.New) {
			return c.conflict()
		}
	}
	d.atTemp = false // each of the two files has an edit that the other lacks
	return fmt.Errorf("%w, and a second version of it is in %s", c.conflict(), d.temp)
}

// overwriteLinked changes a file that has hard links, which a new file would break.
// Meanwhile the finished draft lies beside it as a backup.
func (c Change) overwriteLinked(d *draft) error {
	backup := d.path + ".graft-backup"
	if err := os.Link(d.temp, backup); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("cannot write %s: an earlier run has left %s; compare the two, and remove it", c.Path, backup)
	} else if err != nil {
		return err
	}
	awaitWriters(d.path)
	if !holds(d.path, c.Old) {
		return errors.Join(c.conflict(), os.Remove(backup))
	}
	err := cannotWrite(c.Path, overwrite(d.path, c.New, len(c.Old)))
	if err != nil && overwrite(d.path, c.Old, 0) != nil {
		return fmt.Errorf("%w (its old text is in %s)", err, backup)
	}
	_ = os.Remove(backup) // one that stays does no harm to the file
	return err
}

// overwrite puts text in the place of a file's own, by one system call. Blank lines cover
// the rest of its first bytes until that is cut off.
func overwrite(path string, text []byte, covered int) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	padding := bytes.Repeat([]byte("\n"), max(covered-len(text), 0))
	_, err = f.Write(slices.Concat(text, padding))
	if err == nil {
		err = f.Truncate(int64(len(text)))
	}
	if err == nil {
		err = f.Sync()
	}
	return closeAfter(f, err)
}
