package atomicfile

// This file edits a set of files as one: either each gets its new text, or all keep
// their old. It goes through them in groups. The drafts of a group are written and synced
// side by side, since that is mostly waiting, and then swapped in one by one (swap.go).
// A failure swaps the earlier files back in the same way, so neither direction can
// overwrite what somebody has saved meanwhile.

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
)

// groupSize bounds the number of drafts that are open at once.
const groupSize = 32

// A Change is the text of a file before and after an edit.
type Change struct {
	Path     string
	Old, New []byte
}

// Edit makes all of the changes or none, and fails if a file does not have its old text.
// A file keeps what it does under [Write], and its hard links. Its new text is on the disk
// before the old one goes. The error's last line says what has become of the files.
func Edit(changes []Change) error {
	changes, err := distinct(changes)
	if err != nil {
		return fmt.Errorf("%w\n%s", err, revert(nil))
	}
	done, err := apply(changes)
	if err != nil {
		return fmt.Errorf("%w\n%s", err, revert(changes[:done]))
	}
	return nil
}

// distinct returns one change for each file, however many names lead to it. It fails if
// it can tell already that one cannot be made.
func distinct(changes []Change) (list []Change, _ error) {
	seen := make(map[ID]Change, len(changes))
	for _, c := range changes {
		info, err := os.Stat(c.Path)
		if err != nil || !holds(c.Path, c.Old) {
			return nil, c.conflict()
		}
		if isDenied(c.Path) { // root may edit any file, as with other editors, and it keeps its mode
			return nil, fmt.Errorf("cannot write %s: it is read-only", c.Path)
		}
		id := IDOf(c.Path, info)
		first, known := seen[id]
		if known && !bytes.Equal(first.New, c.New) {
			return nil, fmt.Errorf("%s and %s are one file, but would get different texts", first.Path, c.Path)
		}
		if !known {
			seen[id] = c
			list = append(list, c)
		}
	}
	return list, nil
}

// apply makes the changes in order up to the first that fails, and returns how many it made.
func apply(changes []Change) (done int, _ error) {
	for group := range slices.Chunk(changes, groupSize) {
		n, err := applyGroup(group)
		done += n
		if err != nil {
			return done, cannotWrite(changes[done].Path, err)
		}
	}
	return done, nil
}

func applyGroup(group []Change) (done int, _ error) {
	drafts, errs := make([]*draft, len(group)), make([]error, len(group))
	var preparing sync.WaitGroup
	for i, c := range group {
		preparing.Go(func() { drafts[i], errs[i] = c.prepare() })
	}
	preparing.Wait()
	defer func() {
		for _, d := range drafts {
			if d != nil {
				d.discard()
			}
		}
	}()
	for i, c := range group {
		if errs[i] != nil {
			return i, errs[i]
		}
		if err := c.swap(drafts[i]); err != nil {
			return i, err
		}
	}
	return len(group), nil
}

// revert gives files their old text again, and says how that went.
func revert(made []Change) string {
	var undo []Change
	for _, c := range slices.Backward(made) {
		undo = append(undo, Change{Path: c.Path, Old: c.New, New: c.Old})
	}
	var failures []error
	for len(undo) > 0 {
		done, err := apply(undo)
		if err == nil {
			break
		}
		failures = append(failures, err)
		undo = undo[done+1:]
	}
	if failures == nil {
		return "No file was changed"
	}
	list := strings.ReplaceAll(errors.Join(failures...).Error(), "\n", "\n  ")
	return "These files had got their new text, and did not get the old one back:\n  " + list
}

func (c Change) conflict() error {
	return fmt.Errorf("%s changed while graft was working on it", c.Path)
}

// holds reports whether the file at path has this text.
func holds(path string, text []byte) bool {
	now, err := os.ReadFile(path)
	return err == nil && bytes.Equal(now, text)
}
