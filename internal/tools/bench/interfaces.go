package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// interfaces times the ways to run a pass, each beside an OCaml rewriter that does
// nothing; then the REPL, and a file ten times as large as the others.
func interfaces(w *workspace) (list []benchmark, _ error) {
	o, err := w.ocaml(ast.OCaml503)
	if err != nil {
		return nil, err
	}
	if err := w.writeSources(o, ""); err != nil {
		return nil, err
	}
	goPass, err := filepath.Abs("examples/trace")
	if err != nil {
		return nil, err
	}
	ocamlc := func(args ...string) command {
		return w.ocamlCommand(o, "ocamlc.opt", slices.Concat([]string{"-stop-after", "parsing"}, args)...)
	}
	link := w.identityRewriter(o)
	for _, file := range []string{"small.ml", "medium.ml", "large.ml"} {
		add := func(name string, graft command) {
			list = append(list, benchmark{name + " " + file, "ocamlc -ppx", target{}, after(link, timed(graft, ocamlc("-ppx", "./identity.exe", file)))})
		}
		add("a linked-in pass,", w.graftCommand("-pass", "getenv", "-emit", "binary", file))
		add("a pass in Go source,", w.graftCommand("-pass", goPass, "-emit", "binary", file))
		add("the OCaml rewriter,", w.graftCommand("-pass", "./identity.exe", "-emit", "binary", file))
		add("-pass-json cat,", w.graftCommand("-pass-json", "cat", "-emit", "binary", file))
		add("-as-ppx under ocamlc,", ocamlc("-ppx", "./"+filepath.Base(w.graft)+" -as-ppx -pass getenv", file))
	}
	for _, n := range []int{1, 1000} {
		phrases := strings.Repeat("let f x = List.map (fun y -> y + 1) x;;\nf [1; 2];;\n", n)
		list = append(list, benchmark{fmt.Sprintf("repl, %d phrases", 2*n), "ocaml", target{},
			timed(reading(phrases, w.graftCommand("repl")), reading(phrases, w.ocamlCommand(o, "ocaml", "-noprompt")))})
	}
	large, err := os.ReadFile(w.path("large.ml"))
	list = append(list, benchmark{"-emit binary, large.ml ten times over", "ocamlc", target{},
		timed(w.graftCommand("-emit", "binary", "huge.ml"), ocamlc("huge.ml"))})
	return list, errors.Join(err, w.write("huge.ml", strings.Repeat(string(large), 10)))
}

// reading gives a command some text as its standard input.
func reading(text string, c command) command {
	return func() *exec.Cmd {
		cmd := c()
		cmd.Stdin = strings.NewReader(text)
		return cmd
	}
}

// duneBuilds compares a clean build of a library that derives show and eq in each of its modules.
func duneBuilds(w *workspace) ([]benchmark, error) {
	o, err := w.ocaml(ast.OCaml413)
	if err != nil {
		return nil, err
	}
	const modules = 30
	build := func(dir, preprocess string) command {
		err = errors.Join(err, w.write(dir+"/dune-project", "(lang dune 2.0)\n"), w.write(dir+"/dune", "(library (name lib) (preprocess "+preprocess+"))\n"))
		for i := range modules {
			err = errors.Join(err, w.write(fmt.Sprintf("%s/m%d.ml", dir, i), string(derivingTypes(10))))
		}
		return func() *exec.Cmd {
			_ = os.RemoveAll(w.path(dir + "/_build")) // dune reports what is left in its way
			return w.ocamlCommand(o, "dune", "build", "--root", dir, "lib.cma")()
		}
	}
	graft := build("with-graft", fmt.Sprintf("(action (run %q -pass deriving -emit binary -ocaml-version %%{ocaml_version} %%{input-file}))", w.graft))
	peer := build("with-ppxlib", "(pps ppx_deriving.show ppx_deriving.eq)")
	installed := func() error {
		if _, err := execute(w.ocamlCommand(o, "dune", "--version")()); err != nil {
			return absentError{errors.New("there is no dune beside OCaml 4.13")}
		}
		return w.ppxlibDriver(o, "deriving.exe", "ppxlib", "ppx_deriving.show", "ppx_deriving.eq")()
	}
	return []benchmark{{fmt.Sprintf("dune build, %d modules of 10 types", modules), "ppx_deriving", target{}, after(installed, timed(graft, peer))}}, err
}
