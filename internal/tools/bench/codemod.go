package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
)

// codemods compares editing a copy of OCaml's installed sources with one run of
// ocamlc that only parses them. Each rule undoes itself, so every run has work to do.
func codemods(w *workspace) (list []benchmark, err error) {
	o, err := w.ocaml(ast.OCaml503)
	if err != nil {
		return nil, err
	}
	paths, err := oracle.Sources(o.Lib)
	if err != nil {
		return nil, err
	}
	size := 0
	for i, path := range paths {
		text, err := os.ReadFile(path)
		paths[i], size = filepath.Join("sources", fmt.Sprintf("m%d_%s", i, filepath.Base(path))), size+len(text)
		if err := errors.Join(err, w.write(paths[i], string(text))); err != nil {
			return nil, err
		}
	}
	w.notef("Codemods: the %d sources that OCaml %s installs, %v", len(paths), o.Version, figures{bytes: size})
	parse := w.ocamlCommand(o, "ocamlc.opt", slices.Concat([]string{"-w", "-a", "-stop-after", "parsing"}, paths)...)
	for _, rule := range []string{"'compare $1 $2' 'compare $2 $1'", "'$1 + $2' '$2 + $1'"} {
		edit := w.graftCommand(slices.Concat([]string{"-in-place", "-pass", "rewrite " + rule}, paths)...)
		list = append(list, benchmark{"-in-place `" + rule + "`", "ocamlc, parsing only", target{speedUp: 3}, timed(edit, parse)})
	}
	return list, nil
}
