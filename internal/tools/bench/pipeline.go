package main

import (
	"slices"

	"github.com/graft/graft/ast"
)

// pipeline compares reading a source file and writing its tree with ocamlc 5.3.
func pipeline(w *workspace) (list []benchmark, err error) {
	o, err := w.ocaml(ast.OCaml503)
	if err != nil {
		return nil, err
	}
	if err := w.writeSources(o, ""); err != nil {
		return nil, err
	}
	for _, in := range []struct {
		file                 string
		binary, dump, source float64 // the speed-ups to reach
	}{
		{"small.ml", 3, 0, 0},
		{"medium.ml", 3, 5, 3},
		{"large.ml", 2, 5, 3},
	} {
		ocamlc := func(flags ...string) command {
			return w.ocamlCommand(o, "ocamlc.opt", slices.Concat([]string{"-stop-after", "parsing"}, flags, []string{in.file})...)
		}
		emit := w.graftCommand("-emit", "binary", "-o", "graft.ast", in.file)
		// "cp IN OUT" is the smallest rewriter. The other one also keeps its input.
		identity, saving := ocamlc("-ppx", "cp"), ocamlc("-ppx", `save() { tee ocamlc.ast <"$1" >"$2"; }; save`)
		list = append(list,
			benchmark{"-emit binary " + in.file, "ocamlc", target{speedUp: in.binary}, timed(emit, ocamlc())},
			benchmark{"-dparsetree " + in.file, "ocamlc -dparsetree", target{speedUp: in.dump},
				timed(w.graftCommand("-dparsetree", in.file), ocamlc("-dparsetree"))},
			benchmark{"-dsource " + in.file, "ocamlc -dsource", target{speedUp: in.source},
				timed(w.graftCommand("-dsource", in.file), ocamlc("-dsource"))},
			benchmark{"peak memory " + in.file, "ocamlc -ppx cp", target{size: 1},
				sized(w.peakMemory(emit), w.peakMemory(identity))},
			benchmark{"binary tree " + in.file, "ocamlc", target{size: 1.25},
				sized(w.outputSize(emit, "graft.ast"), w.outputSize(saving, "ocamlc.ast"))},
		)
	}
	return list, nil
}
