// Package stdlib embeds graft's standard library, which is written in OCaml and
// has the signatures and the behaviour of OCaml 5.3's.
//
// The compiler makes each module visible as List and as Stdlib.List, and opens
// Stdlib in all modules but CamlinternalFormatBasics, on which Stdlib depends.
// It ignores labels when it matches an implementation against its interface, and
// evaluates a top-level binding other than let () only if the program uses it.
// A program ends by calling Stdlib.do_at_exit.
package stdlib

import (
	"embed"
	"io/fs"
	"strings"
	"unsafe"
)

//go:embed src/*.ml src/*.mli
var files embed.FS

// Source returns the implementation and the interface of a module, such as "List".
func Source(module string) (impl, intf string, ok bool) {
	if module == "" || module[0] < 'A' || module[0] > 'Z' {
		return "", "", false
	}
	base := "src/" + strings.ToLower(module[:1]) + module[1:]
	if impl, ok = read(base + ".ml"); !ok {
		return "", "", false
	}
	intf, ok = read(base + ".mli")
	return impl, intf, ok
}

func read(name string) (string, bool) {
	text, err := files.ReadFile(name)
	return unsafe.String(unsafe.SliceData(text), len(text)), err == nil
}

// Modules returns the names of all modules, in the order of their files' names.
func Modules() []string {
	var names []string
	entries, _ := fs.ReadDir(files, "src") // The folder is embedded.
	for _, entry := range entries {
		if base, ok := strings.CutSuffix(entry.Name(), ".ml"); ok {
			names = append(names, strings.ToUpper(base[:1])+base[1:])
		}
	}
	return names
}
