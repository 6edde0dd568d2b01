package mapper

import (
	"runtime"

	"github.com/graft/graft/ast"
)

// Version returns the version of OCaml that the result is for.
func (c *Context) Version() ast.Version { return c.session.Version.OrDefault() }

// Patch returns the third number of that version, or zero if it is not known. A binary
// tree does not tell it, but the library of the compiler that sent the tree does.
func (c *Context) Patch() int {
	sentByCompiler := c.session.settings != nil && c.ToolName() != "graft"
	if c.session.Patch != 0 || !sentByCompiler {
		return c.session.Patch
	}
	found, _ := c.findLibrary()
	return found.patch
}

// A Target is how the compiler that the result is for was configured.
type Target struct {
	OSType       string // as in Sys.os_type: "Unix", "Win32" or "Cygwin"
	Architecture string // as ocamlc -config has it: "amd64", "arm64", "i386" and so on
	Flambda      bool
}

// Target returns the configuration of the installed compiler that the result is for, and
// may run a program to find it. For graft's own compiler, or if there is none of the
// right version, it describes this machine.
func (c *Context) Target() Target {
	if c.session.ToolName != "graft" { // a driver that only prints the result names no tool
		if found, ok := c.findLibrary(); ok {
			return c.readTarget(found.dir)
		}
	}
	return hostTarget()
}

func hostTarget() Target {
	t := Target{OSType: "Unix", Architecture: runtime.GOARCH}
	if runtime.GOOS == "windows" {
		t.OSType = "Win32"
	}
	switch runtime.GOARCH {
	case "386":
		t.Architecture = "i386"
	case "ppc64", "ppc64le":
		t.Architecture = "power"
	case "riscv64":
		t.Architecture = "riscv"
	}
	return t
}
