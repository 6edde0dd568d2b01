// Package oracle finds the outside tools and sources that tests and benchmarks
// compare graft with. The environment says where they are:
//
//	GRAFT_OCAML          prefixes of OCaml installations, listed like PATH
//	GRAFT_OCAML_REPO     a checkout of ocaml/ocaml
//	GRAFT_REQUIRE_TOOLS  if set, a missing tool fails a test instead of skipping it
//
// The OCaml on PATH is used too.
package oracle

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/graft/graft/ast"
)

// An OCaml is one installation of the compiler.
type OCaml struct {
	Version ast.Version
	Bin     string   // the folder of ocamlc
	Lib     string   // what ocamlc -where prints
	Vars    []string // the KEY=value settings that its tools need
}

var installed = sync.OnceValue(func() (found []*OCaml) {
	prefixes := filepath.SplitList(os.Getenv("GRAFT_OCAML"))
	if path, err := exec.LookPath("ocamlc"); err == nil {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(path)))
	}
	for _, prefix := range prefixes {
		if o, err := probe(prefix); err == nil {
			found = append(found, o)
		}
	}
	return found
})

func probe(prefix string) (*OCaml, error) {
	o := &OCaml{Bin: filepath.Join(prefix, "bin"), Lib: filepath.Join(prefix, "lib", "ocaml")}
	// Conda's builds are relocated, and learn where they are from these.
	o.Vars = []string{
		"PATH=" + o.Bin + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"OCAML_PREFIX=" + prefix,
		"OCAMLLIB=" + o.Lib,
	}
	out, err := o.Command("ocamlc", "-version").Output()
	if err != nil {
		return nil, err
	}
	o.Version, err = ast.ParseVersion(strings.TrimSpace(string(out)))
	return o, err
}

// Find returns the installation of OCaml v.
func Find(v ast.Version) (*OCaml, error) {
	for _, o := range installed() {
		if o.Version == v {
			return o, nil
		}
	}
	return nil, fmt.Errorf("OCaml %s is neither on PATH nor listed in GRAFT_OCAML", v)
}

// Need returns the installation of OCaml v, or ends the test as [Missing] does.
func Need(t testing.TB, v ast.Version) *OCaml {
	t.Helper()
	o, err := Find(v)
	if err != nil {
		Missing(t, err)
	}
	return o
}

// NeedTool returns the path of a program on PATH, or ends the test as [Missing] does.
func NeedTool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, err)
	}
	return path
}

// Required reports whether a missing tool is a failure.
func Required() bool { return os.Getenv("GRAFT_REQUIRE_TOOLS") != "" }

// Missing skips a test that lacks a tool, or fails it if tools are [Required].
func Missing(t testing.TB, reason error) {
	t.Helper()
	if Required() {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Command returns a command that runs one of the installation's programs.
func (o *OCaml) Command(tool string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(o.Bin, tool), args...)
	cmd.Env = append(os.Environ(), o.Vars...)
	return cmd
}

// Sources lists the .ml and .mli files under dir.
func Sources(dir string) (paths []string, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err == nil && entry.Type().IsRegular() && (ext == ".ml" || ext == ".mli") {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// Suite returns the folder of an outside suite, which the environment variable
// names. Suites are never installed by CI, so the test skips without one.
func Suite(t testing.TB, variable string) string {
	t.Helper()
	dir := os.Getenv(variable)
	if dir == "" {
		t.Skipf("%s is not set", variable)
	}
	return dir
}
