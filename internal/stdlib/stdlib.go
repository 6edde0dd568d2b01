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
	"embed"
	"slices"
	"strings"
)

// sources has an implementation and an interface for each module.
//
//go:embed src/*.ml src/*.mli
var sources embed.FS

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
	_, err := sources.Open("src/" + name) // an embedded file needs no closing
	return err == nil && strings.HasSuffix(name, ".ml")
}

// Source returns the implementation and the interface of a module, such as "List".
func Source(module string) (impl, intf string, ok bool) {
	if module == "" || moduleName(FileName(module)) != module {
		return "", "", false
	}
	path := "src/" + FileName(module)
	ml, mlErr := sources.ReadFile(path)
	mli, mliErr := sources.ReadFile(path + "i")
	return string(ml), string(mli), mlErr == nil && mliErr == nil
}

// Modules returns the names of all modules, sorted.
func Modules() []string {
	entries, _ := sources.ReadDir("src") // it is embedded, so it is there
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".ml") {
			names = append(names, moduleName(entry.Name()))
		}
	}
	slices.Sort(names)
	return names
}

// moduleName is the inverse of [FileName].
func moduleName(file string) string {
	return strings.ToUpper(file[:1]) + strings.TrimSuffix(file[1:], ".ml")
}
