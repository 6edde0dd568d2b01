// Package userpath works on the paths that users give. Unlike [path/filepath], it never
// cancels ".." against the name before it: if that is a symbolic link, the system goes
// to the parent of the link's target, and the shorter path would name another file.
package userpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Clean is like [filepath.Clean], but leaves alone a path that has "..".
func Clean(path string) string {
	if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") {
		return path
	}
	return filepath.Clean(path)
}

// Join returns the path of name in dir, which is the working directory if it is empty.
func Join(dir, name string) string {
	if dir != "" && !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(filepath.Separator)
	}
	return Clean(dir + name)
}

// Dir returns the folder that holds path.
func Dir(path string) string {
	dir, _ := filepath.Split(path)
	return Clean(dir)
}

// Abs returns a clean absolute path for the file that path names, which need not
// exist. It follows only the links that come before a "..".
func Abs(path string) (string, error) {
	if filepath.Separator != '/' { // Windows itself cancels ".." before it looks at any link
		return filepath.Abs(path)
	}
	abs := "/"
	if !filepath.IsAbs(path) {
		var err error
		abs, err = os.Getwd()
		if err != nil {
			return "", err
		}
	}
	for name := range strings.SplitSeq(path, "/") {
		if name == ".." {
			abs = followed(abs)
		}
		abs = filepath.Join(abs, name)
	}
	return abs, nil
}

// Real returns the one path that all the spellings of a file's path lead to.
// The file need not exist.
func Real(path string) string {
	if abs, err := Abs(path); err == nil {
		return followed(abs)
	}
	return path
}

// followed returns path with no symbolic link in the part of it that exists.
func followed(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(followed(dir), filepath.Base(path))
	}
	return path
}
