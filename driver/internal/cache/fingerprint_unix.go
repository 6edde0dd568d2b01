//go:build unix

package cache

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// Fingerprint returns a text that stays the same only as long as the file at path does,
// without reading it. Unlike a [Stamp], it cannot be set back: it has the time of the
// inode's last change. It is empty if there can be no such promise.
func Fingerprint(path string) string {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return ""
	}
	// A file system rounds its times down, so a second change may get the time of the first.
	changed, tick := time.Unix(stat.Ctim.Unix()), 20*time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if time.Since(changed) < tick {
		return ""
	}
	return fmt.Sprintf("%x.%x.%x.%x.%x", stat.Dev, stat.Ino, stat.Size, stat.Mtim.Nano(), changed.UnixNano())
}
