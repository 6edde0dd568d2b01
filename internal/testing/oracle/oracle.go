// Package oracle finds the outside tools and sources that tests and benchmarks
// compare graft with. The environment says where they are:
//
//	GRAFT_OCAML          prefixes of OCaml installations, listed like PATH
//	GRAFT_OCAML_REPO     a checkout of ocaml/ocaml, at the tag 5.3.0-alpha1
//	GRAFT_REQUIRE_TOOLS  if set, a missing tool fails a test instead of skipping it
//
// The OCaml on PATH is used too.
package oracle

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/installed"
)

// An OCaml is one installation of the compiler.
type OCaml struct{ installed.OCaml }

// Find returns the installation of OCaml v.
func Find(v ast.Version) (*OCaml, error) {
	o, err := installed.Find(v)
	if err != nil {
		return nil, err
	}
	return &OCaml{*o}, nil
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
func Required() bool { return installed.Required() }

// Missing skips a test that lacks a tool, or fails it if tools are [Required].
func Missing(t testing.TB, reason error) {
	t.Helper()
	if Required() {
		t.Fatal(reason)
	}
	t.Skip(reason)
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

// OCamlRepo returns the checkout of ocaml/ocaml that GRAFT_OCAML_REPO names. The tests expect
// exact counts, so it fails on any version but the one on which those were taken.
func OCamlRepo(t testing.TB) string {
	t.Helper()
	const want = "5.3.0~alpha1"
	dir := Suite(t, "GRAFT_OCAML_REPO")
	text, err := os.ReadFile(filepath.Join(dir, "VERSION"))
	if err != nil {
		t.Fatal(err)
	}
	firstLine, _, _ := strings.Cut(string(text), "\n")
	if got := strings.TrimSpace(firstLine); got != want {
		t.Fatalf("GRAFT_OCAML_REPO holds OCaml %s, but the expected counts are for %s", got, want)
	}
	return dir
}
