package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
)

// A deriver is one of graft's, with the rewriter that it replaces.
type deriver struct {
	name     string // in [@@deriving …]
	pass     string
	original string // findlib's package
	runtime  string // the packages that either one's code needs, with commas between them
	opens    string // the module that has the functions for built-in types, if one is needed
	uses     []use
}

// A use times one derived function. Its code sees Parsetree's names, and two equal syntax
// trees a and b.
type use struct {
	name   string
	rounds int
	code   string // an expression of type unit -> _
}

func derivers() []deriver {
	return []deriver{
		{"show", "deriving", "ppx_deriving.show", "ppx_deriving.runtime", "", []use{
			{"show", 3, "fun () -> show_structure a"},
		}},
		{"eq", "deriving", "ppx_deriving.eq", "ppx_deriving.runtime", "", []use{
			{"equal", 200, "fun () -> assert (equal_structure a b)"},
		}},
		{"ord", "deriving", "ppx_deriving.ord", "ppx_deriving.runtime", "", []use{
			{"compare of ord", 200, "fun () -> assert (compare_structure a b = 0)"},
		}},
		{"yojson", "deriving", "ppx_deriving_yojson", "ppx_deriving_yojson.runtime,yojson", "", []use{
			{"to_yojson", 20, "fun () -> structure_to_yojson a"},
			{"of_yojson", 20, "let json = structure_to_yojson a in fun () -> Result.get_ok (structure_of_yojson json)"},
		}},
		{"sexp", "sexp_conv", "ppx_sexp_conv", "ppx_sexp_conv.runtime-lib", "Sexplib0.Sexp_conv", []use{
			{"sexp_of", 15, "fun () -> sexp_of_structure a"},
			{"of_sexp", 15, "let sexp = sexp_of_structure a in fun () -> structure_of_sexp sexp"},
		}},
		{"compare", "compare", "ppx_compare", "ppx_compare.runtime-lib", "Ppx_compare_lib.Builtin", []use{
			{"compare", 200, "fun () -> assert (compare_structure a b = 0)"},
		}},
		{"hash", "hash", "ppx_hash", "ppx_hash.runtime-lib", "Ppx_hash_lib.Std.Hash.Builtin", []use{
			{"hash", 100, "fun () -> hash_structure a"},
		}},
		{"bin_io", "bin_prot", "ppx_bin_prot", "bin_prot", "Bin_prot.Std", []use{
			{"bin_size and bin_write", 50, "fun () -> Bin_prot.Utils.bin_dump bin_writer_structure a"},
			{"bin_read", 50, "let bytes = Bin_prot.Utils.bin_dump bin_writer_structure a in " +
				"fun () -> bin_read_structure bytes ~pos_ref:(ref 0)"},
		}},
	}
}

// derivedCode compares derivers with Debian's originals, on the types of OCaml's own
// interfaces: the time to preprocess and compile with ocamlopt, and the speed of the result.
func derivedCode(w *workspace) ([]benchmark, error) {
	o, err := w.ocaml(ast.OCaml413)
	if err != nil {
		return nil, err
	}
	modules, err := realTypes(o)
	if err != nil {
		return nil, err
	}
	if err := w.writeSources(o, "4.13-"); err != nil {
		return nil, err
	}
	writeTree := sync.OnceValue(func() error {
		_, err := execute(w.graftCommand("-ocaml-version", "4.13", "-emit", "binary", "-o", "tree.ast", "4.13-medium.ml")())
		return err
	})
	var builds, runs []benchmark
	for _, d := range derivers() {
		driver := d.name + "-driver.exe"
		graft := &derivedProject{w, o, d, modules, d.name + "-graft", "../graft.exe -as-ppx -pass " + d.pass, nil}
		peer := &derivedProject{w, o, d, modules, d.name + "-peer", "../" + driver + " -as-ppx", nil}
		link := w.ppxlibDriver(o, driver, "ppxlib", d.original)
		prepare := sync.OnceValue(func() error {
			if err := link(); err != nil {
				return err
			}
			return errors.Join(graft.write(), peer.write())
		})
		builds = append(builds, benchmark{"build " + d.name, d.original, target{speedUp: 1.3},
			after(prepare, timed(graft.compile, peer.compile))})
		linkPrograms := sync.OnceValue(func() error {
			if err := prepare(); err != nil {
				return err
			}
			return errors.Join(writeTree(), graft.link(), peer.link())
		})
		for _, u := range d.uses {
			runs = append(runs, benchmark{"run " + u.name, d.original, target{speedUp: 1},
				after(linkPrograms, timed(graft.run(u), peer.run(u)))})
		}
	}
	builds = withMean(builds, target{speedUp: 2.5})
	builds[len(builds)-1].peer = "the originals"
	return append(builds, runs...), nil
}

// A derivedProject is a folder of modules that one rewriter preprocesses.
type derivedProject struct {
	w        *workspace
	o        *oracle.OCaml
	deriver  deriver
	modules  []typesModule
	dir      string
	ppx      string
	includes []string // flags for the folders of the runtime packages; set by write
}

func (p *derivedProject) write() error {
	args := append([]string{"query", "-r", "-i-format"}, strings.Split(p.deriver.runtime, ",")...)
	out, err := p.w.ocamlCommand(p.o, "ocamlfind", args...)().Output()
	if err != nil {
		return absentError{fmt.Errorf("ocamlfind has no %s", p.deriver.runtime)}
	}
	p.includes = strings.Fields(string(out))
	for _, m := range p.modules {
		err = errors.Join(err, p.w.write(p.dir+"/"+m.name+".ml", m.source(p.deriver.name, p.deriver.opens)))
	}
	return err
}

func (p *derivedProject) command(tool string, args ...string) *exec.Cmd {
	cmd := p.o.Command(tool, args...)
	cmd.Dir = p.w.path(p.dir)
	return cmd
}

// files returns the modules' files with an extension, in the order of their dependencies.
func (p *derivedProject) files(extension string) (names []string) {
	for _, m := range p.modules {
		names = append(names, m.name+extension)
	}
	return names
}

// compile preprocesses and compiles the modules, with -g as dune does.
func (p *derivedProject) compile() *exec.Cmd {
	flags := []string{"-g", "-w", "-a", "-c", "-ppx", p.ppx}
	return p.command("ocamlopt.opt", slices.Concat(flags, p.includes, p.files(".ml"))...)
}

// usesProgram runs the use that its argument names. The copies of Parsetree's types have the
// layout of the compiler's, so it reads a binary tree after its magic number and file name.
const usesProgram = `open Parsetree
let read () : structure =
  let file = open_in_bin "tree.ast" in
  seek_in file 12;
  ignore (input_value file : string);
  input_value file
let a = read () and b = read ()
let repeat rounds f = for _ = 1 to rounds do ignore (Sys.opaque_identity (f ())) done
`

// link builds the program that runs the derived functions.
func (p *derivedProject) link() error {
	text := usesProgram
	for _, u := range p.deriver.uses {
		text += fmt.Sprintf("let () = if Sys.argv.(1) = %q then repeat %d (%s)\n", u.name, u.rounds, u.code)
	}
	if err := p.w.write(p.dir+"/main.ml", text); err != nil {
		return err
	}
	if _, err := execute(p.compile()); err != nil {
		return err
	}
	objects := p.files(".cmx")
	objects = objects[:slices.Index(objects, "parsetree.cmx")+1]
	flags := []string{"ocamlopt", "-linkpkg", "-package", p.deriver.runtime, "-o", "main.exe"}
	_, err := execute(p.command("ocamlfind", slices.Concat(flags, objects, []string{"main.ml"})...))
	return err
}

func (p *derivedProject) run(u use) command { return p.w.command(p.w.path(p.dir+"/main.exe"), u.name) }
