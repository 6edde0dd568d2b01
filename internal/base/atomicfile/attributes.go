//go:build linux || darwin

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// accessList is the attribute in which Linux keeps a file's ACL.
const accessList = "system.posix_acl_access"

// keepAttributes gives f those extended attributes of the file at path that this user may set.
func keepAttributes(f *os.File, path string) error {
	_ = unix.Fremovexattr(int(f.Fd()), accessList) // a new file may have one from its folder
	names := fetch(func(buffer []byte) (int, error) { return unix.Listxattr(path, buffer) })
	for name := range strings.SplitSeq(string(names), "\x00") {
		switch name {
		case "", "security.capability", "security.ima", "security.evm": // these vouch for the old contents
			continue
		}
		value := fetch(func(buffer []byte) (int, error) { return unix.Getxattr(path, name, buffer) })
		if value == nil {
			continue
		}
		err := unix.Fsetxattr(int(f.Fd()), name, value, 0)
		if err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	return nil
}

// fetch returns the bytes of a system call that tells their number when it has no buffer.
// It returns nil if the call fails.
func fetch(call func(buffer []byte) (int, error)) []byte {
	size, err := call(nil)
	if err != nil {
		return nil
	}
	buffer := make([]byte, size)
	if size > 0 {
		size, err = call(buffer)
	}
	if err != nil {
		return nil
	}
	return buffer[:size]
}
