package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/passes"
)

// builtinPasses compares the built-in passes with ppxlib drivers. Both sides read
// source and write a binary tree for OCaml 4.13, which is what Debian's ppxlib has.
func builtinPasses(w *workspace) (list []benchmark, err error) {
	o, err := w.ocaml(ast.OCaml413)
	if err != nil {
		return nil, err
	}
	if err := w.writeSources(o, "4.13-"); err != nil {
		return nil, err
	}
	if err := os.WriteFile(w.path("types.ml"), derivingTypes(200), 0o644); err != nil {
		return nil, err
	}
	graft := func(file, version string, chain ...string) command {
		return w.graftCommand(slices.Concat(chain, []string{"-ocaml-version", version, "-emit", "binary", "-o", "graft.ast", file})...)
	}
	ppxlib := func(driver, file string) command {
		return w.command(w.path(driver), "-dump-ast", "-o", "ppxlib.ast", file)
	}
	deriving := w.ppxlibDriver(o, "deriving.exe", "ppxlib", "ppx_deriving.show", "ppx_deriving.eq")
	for _, version := range []string{"4.13", "5.3"} { // the second needs no migration
		list = append(list, benchmark{"show and eq for 200 types, graft writing " + version, "ppx_deriving", target{speedUp: 5},
			after(deriving, timed(graft("types.ml", version, "-pass", "deriving"), ppxlib("deriving.exe", "types.ml")))})
	}

	var all []string
	for _, p := range passes.All() {
		if p.Name != "coverage" && p.Name != "rewrite" { // which do not wait for syntax of their own
			all = append(all, "-pass", p.Name)
		}
	}
	link := w.ppxlibDriver(o, "empty.exe", "ppxlib")
	for _, file := range []string{"4.13-small.ml", "4.13-medium.ml", "4.13-large.ml"} {
		list = append(list, benchmark{"all passes " + file, "ppxlib, no rewriters", target{speedUp: 3},
			after(link, timed(graft(file, "4.13", all...), ppxlib("empty.exe", file)))})
	}
	return list, nil
}

// ppxlibDriver returns a function that links the packages into a native driver, once.
func (w *workspace) ppxlibDriver(o *oracle.OCaml, name string, packages ...string) func() error {
	return sync.OnceValue(func() error {
		args := []string{"ocamlopt", "-predicates", "ppx_driver", "-linkall", "-linkpkg", "-o", name}
		for _, p := range packages {
			version, err := w.ocamlCommand(o, "ocamlfind", "query", "-format", "%v", p)().Output()
			if err != nil {
				return absentError{fmt.Errorf("ocamlfind has no %s for OCaml %s", p, o.Version)}
			}
			w.notef("%s %s", p, bytes.TrimSpace(version))
			args = append(args, "-package", p)
		}
		if err := os.WriteFile(w.path("driver.ml"), []byte("let () = Ppxlib.Driver.standalone ()\n"), 0o644); err != nil {
			return err
		}
		_, err := execute(w.ocamlCommand(o, "ocamlfind", append(args, "driver.ml")...)())
		return err
	})
}

// derivingTypes returns n types, variants and records in turn, each using the last.
func derivingTypes(n int) (text []byte) {
	shapes := []string{
		"type t%d = A%[1]d | B%[1]d of int * string | C%[1]d of %[2]s list | D%[1]d of { x : float; y : bool }",
		"type t%d = { id%[1]d : int; name%[1]d : string; last%[1]d : %[2]s option; tags%[1]d : (string * int) list }",
	}
	last := "unit"
	for i := range n {
		text = fmt.Appendf(text, shapes[i%len(shapes)]+"\n[@@deriving show, eq]\n\n", i, last)
		last = fmt.Sprintf("t%d", i)
	}
	return text
}
