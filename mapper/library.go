package mapper

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/internal/host"
)

// This file finds the standard library of the compiler that the result is for, whose
// files tell how it was built. ocamlc and ocamlopt send a rewriter their load path, which
// has the library. ocamldep sends none, so the ocamlc beside it is asked, and failing
// that the one on PATH. A library of another version never counts.

// A library is the folder that ocamlc -where prints.
type library struct {
	dir   string
	patch int // the third number of its version
}

func (c *Context) findLibrary() (library, bool) {
	for _, dir := range c.session.loadPath() {
		if found, ok := c.libraryIn(dir); ok {
			return found, true
		}
	}
	path, _ := c.LookupEnv("PATH")
	dirs := filepath.SplitList(path)
	if c.session.settings != nil {
		dirs = append(callerFolders(), dirs...)
	}
	for _, bin := range dirs {
		if dir, ok := askWhere(bin); ok {
			if found, ok := c.libraryIn(dir); ok {
				return found, true
			}
		}
	}
	return library{}, false
}

// libraryIn reports whether dir is the library of the right version.
func (c *Context) libraryIn(dir string) (library, bool) {
	header, _ := c.ReadFile(userpath.Join(dir, "caml/version.h")) // most folders have none
	_, rest, _ := strings.Cut(string(header), `OCAML_VERSION_STRING "`)
	text, _, _ := strings.Cut(rest, `"`)
	v, err := ast.ParseVersion(text)
	return library{dir, host.ParsePatch(text)}, err == nil && v == c.Version()
}

// readTarget returns the configuration that is recorded in a library.
func (c *Context) readTarget(dir string) Target {
	t := hostTarget()
	config, _ := c.ReadFile(userpath.Join(dir, "Makefile.config")) // without it, the host is the best guess
	cygwin := false
	for line := range strings.Lines(string(config)) {
		name, value, _ := strings.Cut(line, "=")
		value = strings.TrimSpace(value)
		switch name {
		case "ARCH":
			t.Architecture = value
		case "FLAMBDA":
			t.Flambda = value == "true"
		case "SYSTEM":
			cygwin = value == "cygwin"
		case "UNIX_OR_WIN32":
			t.OSType = "Unix"
			if value == "win32" {
				t.OSType = "Win32"
			}
		}
	}
	if cygwin {
		t.OSType = "Cygwin"
	}
	return t
}

// askWhere returns the library of the ocamlc in the folder bin, if there is one.
func askWhere(bin string) (dir string, ok bool) {
	if !filepath.IsAbs(bin) { // as in package exec, nothing is run from the working directory
		return "", false
	}
	ocamlc, err := exec.LookPath(userpath.Join(bin, "ocamlc"))
	if err != nil {
		return "", false
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, ocamlc, "-where").Output()
	return strings.TrimRight(string(output), "\r\n"), err == nil
}

// callerFolders returns the folders of OCaml's tools among the nearest ancestors of this
// process, where the system tells them. Shells and graft's driver may stand in between.
func callerFolders() (dirs []string) {
	const generations = 4
	pid := strconv.Itoa(os.Getppid())
	for range generations {
		program, _ := os.Readlink("/proc/" + pid + "/exe")
		if strings.HasPrefix(filepath.Base(program), "ocaml") {
			dirs = append(dirs, filepath.Dir(program))
		}
		status, err := os.ReadFile("/proc/" + pid + "/status")
		if err != nil {
			break
		}
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		pid, _, _ = strings.Cut(rest, "\n")
	}
	return dirs
}

// loadPath returns the folders in which the compiler that sent the tree looks for modules.
func (s *Session) loadPath() (dirs []string) {
	for _, f := range s.settings {
		if !f.Path.Is("load_path") {
			continue
		}
		visible, _ := ast.ListElems(ast.TupleValues(f.Value)[0])
		for _, e := range visible {
			if dir, ok := ast.StringValue(e); ok {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}
