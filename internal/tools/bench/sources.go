package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
)

// ocaml finds an installation of OCaml, and notes its version.
func (w *workspace) ocaml(v ast.Version) (*oracle.OCaml, error) {
	o, err := oracle.Find(v)
	if err != nil {
		return nil, absentError{err}
	}
	version, err := execute(o.Command("ocamlc.opt", "-version"))
	w.notef("OCaml %s", bytes.TrimSpace(version))
	return o, err
}

// ocamlCommand runs one of OCaml's programs in the workspace, with no wrapper.
func (w *workspace) ocamlCommand(o *oracle.OCaml, tool string, args ...string) command {
	return func() *exec.Cmd {
		cmd := o.Command(tool, args...)
		cmd.Dir = w.dir
		return cmd
	}
}

// writeSources writes three real programs from o's standard library, with prefix
// before their names: small.ml and medium.ml are the files nearest to 50 and 1,000
// lines, and large.ml has each file in turn as a module, up to 1.4 MB.
func (w *workspace) writeSources(o *oracle.OCaml, prefix string) error {
	paths, err := oracle.Sources(o.Lib)
	if err != nil {
		return err
	}
	type source struct {
		origin string
		text   []byte
	}
	var library []source
	for _, path := range paths {
		if filepath.Dir(path) == o.Lib && filepath.Ext(path) == ".ml" {
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			library = append(library, source{filepath.Base(path), text})
		}
	}
	if len(library) == 0 {
		return absentError{fmt.Errorf("%s has no .ml files", o.Lib)}
	}
	lines := func(s source) int { return bytes.Count(s.text, []byte("\n")) }
	nearest := func(n int) source {
		distance := func(s source) int { return max(lines(s)-n, n-lines(s)) }
		return slices.MinFunc(library, func(a, b source) int { return cmp.Compare(distance(a), distance(b)) })
	}
	large := source{origin: "the modules"}
	for i := 0; len(large.text) < 1_400_000; i++ {
		large.text = fmt.Appendf(large.text, "module M%d = struct\n%s\nend\n", i, library[i%len(library)].text)
	}
	for i, s := range []source{nearest(50), nearest(1000), large} {
		name := prefix + []string{"small.ml", "medium.ml", "large.ml"}[i]
		w.notef("%s: %s of the standard library of OCaml %s, %d lines, %v", name, s.origin, o.Version, lines(s), figures{bytes: len(s.text)})
		if err := os.WriteFile(w.path(name), s.text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
