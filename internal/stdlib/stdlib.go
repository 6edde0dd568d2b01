// Package stdlib embeds graft's standard library, which is written in OCaml and
// has the signatures and the behaviour of OCaml 5.3's.
//
// The compiler makes each module visible as List and as Stdlib.List, and opens
// Stdlib in all modules but CamlinternalFormatBasics, on which Stdlib depends.
// It ignores labels when it matches an implementation against its interface, and
// evaluates a top-level binding other than let () only if the program uses it.
// A program ends by calling Stdlib.do_at_exit, or CamlinternalUncaught.report with
// the exception that escapes it.
package stdlib

import (
	_ "embed"
	"strings"
)

// lacking has a line for each name of OCaml's library that this one does not have.
//
//go:embed lacking.txt
var lacking string

// Lacks reports whether OCaml's module has a member of that name, and this library's does not.
func Lacks(module, name string) bool {
	path := strings.TrimPrefix(module+"."+name, "Stdlib.")
	for line := range strings.Lines(lacking) {
		if missing := strings.Fields(line)[0]; missing == path || missing == "Stdlib."+path {
			return true
		}
	}
	return false
}

// FileName returns the name of a module's implementation.
func FileName(module string) string { return strings.ToLower(module[:1]) + module[1:] + ".ml" }

// IsFile reports whether name is the [FileName] of some module.
func IsFile(name string) bool {
	for i := range modules {
		if FileName(modules[i].name) == name {
			return true
		}
	}
	return false
}

// Source returns the implementation and the interface of a module, such as "List".
func Source(module string) (impl, intf string, ok bool) {
	for i := range modules {
		if m := &modules[i]; m.name == module {
			return *m.impl, *m.intf, true
		}
	}
	return "", "", false
}

// Modules returns the names of all modules, sorted.
func Modules() []string {
	names := make([]string, len(modules))
	for i, m := range modules {
		names[i] = m.name
	}
	return names
}
