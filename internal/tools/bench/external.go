package main

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
)

// identityRewriter returns a function that links identity.exe, a native rewriter that
// maps the whole tree to itself.
func (w *workspace) identityRewriter(o *oracle.OCaml) func() error {
	return sync.OnceValue(func() error {
		if err := w.write("identity.ml", "let () = Ast_mapper.run_main (fun _ -> Ast_mapper.default_mapper)\n"); err != nil {
			return err
		}
		_, err := execute(w.ocamlCommand(o, "ocamlopt", "-I", "+compiler-libs", "ocamlcommon.cmxa", "identity.ml", "-o", "identity.exe")())
		return err
	})
}

// externalPasses compares what one more external pass costs under graft and under
// ocamlc 5.3.
func externalPasses(w *workspace) (list []benchmark, err error) {
	o, err := w.ocaml(ast.OCaml503)
	if err != nil {
		return nil, err
	}
	if err := w.writeSources(o, ""); err != nil {
		return nil, err
	}
	link := w.identityRewriter(o)
	for _, file := range []string{"small.ml", "medium.ml", "large.ml"} {
		graft := func(flags ...string) command {
			return w.graftCommand(slices.Concat(flags, []string{"-emit", "binary", file})...)
		}
		ocamlc := func(flags ...string) command {
			return w.ocamlCommand(o, "ocamlc.opt", slices.Concat(flags, []string{"-stop-after", "parsing", file})...)
		}
		// The pass runs alone on the very bytes that each side gives it.
		saving := func(name string) string { return `save() { tee ` + name + ` <"$1" >"$2"; }; save` }
		alone := func(name string) command {
			return func() *exec.Cmd {
				// A new, empty output, as both drivers give. If this fails, so does the pass.
				_ = os.Remove(w.path(name + ".out"))
				_ = os.WriteFile(w.path(name+".out"), nil, 0o644)
				return w.command(w.path("identity.exe"), name, name+".out")()
			}
		}
		var times []figures // shared by the two rows
		difference := func(minus ...int) measurement {
			return after(link, func(runs int) (graftSide, peerSide figures, err error) {
				if times == nil {
					times, err = timeAll(runs,
						graft("-pass", "./identity.exe"), graft(), alone("graft.in"),
						ocamlc("-ppx", "./identity.exe"), ocamlc(), alone("ocamlc.in"))
				}
				if err != nil {
					return figures{}, figures{}, err
				}
				graftSide, peerSide = times[0], times[3]
				for _, i := range minus {
					graftSide, peerSide = graftSide.minus(times[i]), peerSide.minus(times[3+i])
				}
				return graftSide, peerSide, nil
			})
		}
		save := sync.OnceValue(func() error {
			_, graftErr := execute(graft("-ppx", saving("graft.in"))())
			_, peerErr := execute(ocamlc("-ppx", saving("ocamlc.in"))())
			return errors.Join(graftErr, peerErr)
		})
		const withoutPass, passAlone = 1, 2
		list = append(list,
			benchmark{"cost of a pass " + file, "ocamlc -ppx", target{speedUp: 1}, after(save, difference(withoutPass))},
			benchmark{"driver's share " + file, "ocamlc -ppx", target{speedUp: 3}, after(save, difference(withoutPass, passAlone))},
		)
	}
	return list, nil
}

// minus returns a difference of times. One that is lost in the noise counts as the
// smallest time that a table shows.
func (f figures) minus(g figures) figures {
	const least = 100 * time.Microsecond
	return figures{cpu: max(f.cpu-g.cpu, least)}
}
