//go:build linux || darwin

package overwrite

import (
	"errors"

	"golang.org/x/sys/unix"
)

const markName = "user.graft.output"

// mark says of the file at path that graft wrote it, if the file system lets it.
func mark(path string) { _ = unix.Setxattr(path, markName, []byte("1"), 0) }

// lacksMark reports whether the file at path could have the mark, and does not.
func lacksMark(path string) bool {
	if _, err := unix.Getxattr(path, markName, nil); err == nil {
		return false
	}
	// Replacing what is absent changes nothing, and its error tells whether marks can be set here.
	return errors.Is(unix.Setxattr(path, markName, []byte("1"), unix.XATTR_REPLACE), errNoAttribute)
}
