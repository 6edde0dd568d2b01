package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/report"
)

// This file names the files in the output of -diff. For its own safety, patch refuses a
// symbolic link, a name with .. in it, and an absolute name unless it runs in the root
// folder. So a file goes by its real path: from the current folder if all the files are
// under that, and else from the root.

// A fileDiff is the changes to one input, without the heading that names it.
type fileDiff struct {
	path, hunks string
}

// writeDiffs prints the diffs that are not empty, and one only for a file that has two names.
func (c preprocessor) writeDiffs(diffs []fileDiff) error {
	diffs = slices.DeleteFunc(diffs, func(d fileDiff) bool { return d.hunks == "" })
	here, _ := realPath(".") // without it, no file is under it
	absolute, relative := make([]string, len(diffs)), make([]string, len(diffs))
	outside := ""
	for i, d := range diffs {
		absolute[i], relative[i] = d.path, d.path
		resolved, err := realPath(d.path)
		if err != nil || d.path == chain.StandardInput || !isRegular(resolved) {
			continue // a stream, which there is no patching
		}
		absolute[i] = resolved
		relative[i], err = filepath.Rel(here, resolved)
		if err != nil || !filepath.IsLocal(relative[i]) {
			outside = resolved
		}
	}
	names := relative
	if outside != "" {
		names = absolute
	}
	style, written := report.StyleOf(c.Reader.Stdout), map[fileDiff]bool{}
	for i, d := range diffs {
		d.path = report.PatchName(filepath.ToSlash(names[i]))
		if written[d] {
			continue
		}
		written[d] = true
		if _, err := io.WriteString(c.Reader.Stdout, style.Heading(d.path, d.path)+d.hunks); err != nil {
			return err
		}
	}
	if outside != "" && !c.inPlace {
		fmt.Fprintf(c.Reader.Stderr,
			"Note: %s is outside the current folder, so apply this diff with: patch -d / -p0\n", outside)
	}
	return nil
}

// realPath returns the absolute path of a file, without symbolic links.
func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		dir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = dir + string(filepath.Separator) + path // Join would drop a link before a ..
	}
	return filepath.EvalSymlinks(path)
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
