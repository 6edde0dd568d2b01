// Package cache keeps what graft would otherwise work out on every run. All of it
// may be deleted at any time.
package cache

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"time"

	"github.com/graft/graft/internal/base/userpath"
)

// Path returns the place of the entry that the key's words name, among the entries
// of one kind. It makes no file or folder.
func Path(kind string, key ...string) (string, error) {
	root := os.Getenv("GRAFT_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("graft has no folder for its cache (%w): set GRAFT_CACHE to one", err)
		}
		root = filepath.Join(user, "graft")
	}
	return userpath.Abs(userpath.Join(root, filepath.Join(kind, Digest(key...))))
}

// Scratch makes a new folder inside an entry. Its name sorts after those of earlier ones.
func Scratch(entry string) (dir string, err error) {
	err = os.MkdirAll(entry, 0o777)
	if err == nil {
		dir, err = os.MkdirTemp(entry, fmt.Sprintf("build-%016x-", time.Now().UnixNano()))
	}
	if err != nil {
		return "", fmt.Errorf("graft's cache cannot be written (%w)\nSet GRAFT_CACHE to a folder that can", err)
	}
	return dir, nil
}

// Digest returns a short name for a list of words.
func Digest(words ...string) string {
	h := fnv.New128a()
	for _, word := range words {
		fmt.Fprintf(h, "%d:%s", len(word), word)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// Stamp returns a text that changes with the size and the time of the file at path.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
