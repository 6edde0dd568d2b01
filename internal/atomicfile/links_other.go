//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// hasLinks cannot tell here whether a file has more than one name.
func hasLinks(fs.FileInfo) bool { return false }

func keepOwner(*os.File, fs.FileInfo) {}
