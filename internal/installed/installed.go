// Package installed finds the installations of OCaml that tests compare graft with: those
// whose prefixes GRAFT_OCAML lists, and the one on PATH.
package installed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/graft/graft/ast"
)

// An OCaml is one installation of the compiler.
type OCaml struct {
	Version ast.Version
	Bin     string   // the folder of ocamlc
	Lib     string   // what ocamlc -where prints
	Vars    []string // the KEY=value settings that its tools need
}

var all = sync.OnceValue(func() (found []*OCaml) {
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
	for _, o := range all() {
		if o.Version == v {
			return o, nil
		}
	}
	return nil, fmt.Errorf("OCaml %s is neither on PATH nor listed in GRAFT_OCAML", v)
}

// Command returns a command that runs one of the installation's programs.
func (o *OCaml) Command(tool string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(o.Bin, tool), args...)
	cmd.Env = append(os.Environ(), o.Vars...)
	return cmd
}

// Required reports whether a missing tool is a failure, as GRAFT_REQUIRE_TOOLS asks.
func Required() bool { return os.Getenv("GRAFT_REQUIRE_TOOLS") != "" }
