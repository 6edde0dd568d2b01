package main

import (
	"embed"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/machine/native"
)

//go:embed testdata/programs/*.ml testdata/part.ml
var programFiles embed.FS

// An ocamlProgram is one of those that the back ends are timed on.
type ocamlProgram struct{ name, kind, text string }

// writePrograms writes the programs into the workspace. The first line of each tells its kind.
func (w *workspace) writePrograms() (list []ocamlProgram, _ error) {
	entries, err := programFiles.ReadDir("testdata/programs")
	for _, entry := range entries {
		text, readErr := programFiles.ReadFile("testdata/programs/" + entry.Name())
		kind := regexp.MustCompile(`kind: (\S+)`).FindSubmatch(text)
		list = append(list, ocamlProgram{strings.TrimSuffix(entry.Name(), ".ml"), string(kind[1]), string(text)})
		err = errors.Join(err, readErr, w.write(entry.Name(), string(text)))
	}
	return list, err
}

// built returns what runs the commands, the first time that it is called.
func built(commands ...command) func() error {
	return sync.OnceValue(func() error {
		for _, c := range commands {
			if _, err := execute(c()); err != nil {
				return err
			}
		}
		return nil
	})
}

// sameOutput fails unless two commands print the same.
func sameOutput(a, b command) error {
	x, errA := execute(a())
	y, errB := execute(b())
	if err := errors.Join(errA, errB); err != nil || string(x) == string(y) {
		return err
	}
	return fmt.Errorf("graft's program prints %q, and OCaml's %q", x, y)
}

// A race is a program that graft and OCaml have each compiled.
type race struct {
	ocamlProgram
	graft, peer command
	prepare     func() error
}

// races compiles each program with one of graft's back ends, and with one of OCaml's compilers.
func (w *workspace) races(backend, compiler string) (list []race, _ error) {
	o, err := w.ocaml(ast.OCaml503)
	if err != nil {
		return nil, err
	}
	programs, err := w.writePrograms()
	for _, p := range programs {
		ours, theirs := w.path(p.name+"."+backend), w.path(p.name+"."+compiler)
		r := race{ocamlProgram: p, graft: w.command(ours), peer: w.command(theirs)}
		if compiler == "ocamlc" {
			r.peer = w.ocamlCommand(o, "ocamlrun", theirs)
		}
		build := built(
			w.graftCommand("build", "-backend", backend, p.name+".ml", "-o", ours),
			w.ocamlCommand(o, compiler+".opt", p.name+".ml", "-o", theirs))
		r.prepare = sync.OnceValue(func() error {
			if err := build(); err != nil {
				return err
			}
			return sameOutput(r.graft, r.peer)
		})
		list = append(list, r)
	}
	return list, err
}

func (r race) time(peer string, most float64) benchmark {
	return benchmark{r.name + " (" + r.kind + ")", peer, atMost(most), after(r.prepare, timed(r.graft, r.peer))}
}

// atMost is the target of taking no more than a share of the peer's time.
func atMost(share float64) target { return target{speedUp: 1 / share} }

// bytecodeRuns compares the VM with ocamlrun.
func bytecodeRuns(w *workspace) (list []benchmark, _ error) {
	races, err := w.races("bytecode", "ocamlc")
	if err != nil {
		return nil, err
	}
	var memory []benchmark
	for _, r := range races {
		list = append(list, r.time("ocamlrun", 1.5))
		if r.kind == "gc" {
			peaks := after(r.prepare, sized(w.peakMemory(r.graft), w.peakMemory(r.peer)))
			memory = append(memory, benchmark{"peak memory " + r.name, "ocamlrun", target{size: 2}, peaks})
		}
	}
	return append(withMean(list, atMost(0.7)), memory...), nil
}

// needNative returns an absentError if this system cannot run graft's machine code.
func needNative() error {
	if !native.Supported {
		return absentError{errors.New("native code needs linux/amd64")}
	}
	return nil
}

// nativeRuns compares native code with ocamlopt's.
func nativeRuns(w *workspace) (list []benchmark, _ error) {
	if err := needNative(); err != nil {
		return nil, err
	}
	races, err := w.races("native", "ocamlopt")
	if err != nil {
		return nil, err
	}
	for _, r := range races {
		most := 1.6
		if r.kind == "functors" || r.kind == "higher-order" {
			most = 0.7
		}
		list = append(list, r.time("ocamlopt", most))
	}
	return withMean(list, atMost(1)), nil
}

// compiling compares the time to compile, and to start.
func compiling(w *workspace) (list []benchmark, _ error) {
	o, err := w.ocaml(ast.OCaml503)
	if err != nil {
		return nil, err
	}
	programs, err := w.writePrograms()
	part, partErr := programFiles.ReadFile("testdata/part.ml")
	texts := map[string]string{"hello.ml": "let () = print_endline \"hello\"\n", "typical.ml": "module Names = Map.Make (String)\n"}
	for i := 0; strings.Count(texts["typical.ml"], "\n") < 1000; i++ {
		texts["typical.ml"] += fmt.Sprintf("\nmodule Part%d = struct\n%send\n", i, part)
	}
	for i, p := range programs {
		texts["varied.ml"] += fmt.Sprintf("module Part%d = struct\n%send\n", i, p.text)
	}
	for _, name := range []string{"hello.ml", "typical.ml", "varied.ml"} {
		err = errors.Join(err, w.write(name, texts[name]))
	}
	w.notef("typical.ml is %d lines that use Printf, List and Map; "+
		"varied.ml is all the back ends' programs, %d dense lines that use much of the library",
		strings.Count(texts["typical.ml"], "\n"), strings.Count(texts["varied.ml"], "\n"))
	build := func(backend, compiler, file string, goal target) benchmark {
		return benchmark{"build -backend " + backend + " " + file, compiler, goal,
			timed(w.graftCommand("build", "-backend", backend, file, "-o", "graft.out"), w.ocamlCommand(o, compiler+".opt", file, "-o", "peer.out"))}
	}
	list = []benchmark{
		{"run hello.ml", "ocaml", atMost(1.0 / 3), timed(w.graftCommand("run", "hello.ml"), w.ocamlCommand(o, "ocaml", "hello.ml"))},
		{"run -backend bytecode typical.ml", "ocamlc", atMost(0.5),
			timed(w.graftCommand("run", "-backend", "bytecode", "typical.ml"), w.ocamlCommand(o, "ocamlc.opt", "typical.ml", "-o", "peer.out"))},
		{"-i typical.ml", "ocamlc -i", target{}, timed(w.graftCommand("-i", "typical.ml"), w.ocamlCommand(o, "ocamlc.opt", "-i", "typical.ml"))},
		build("bytecode", "ocamlc", "typical.ml", target{}), build("bytecode", "ocamlc", "varied.ml", target{}),
	}
	hello := built(
		w.graftCommand("build", "hello.ml", "-o", "hello.graft"),
		w.ocamlCommand(o, "ocamlopt.opt", "hello.ml", "-o", "hello.opt"))
	start := after(hello, timed(w.command(w.path("hello.graft")), w.command(w.path("hello.opt"))))
	for _, b := range []benchmark{
		build("native", "ocamlopt", "typical.ml", atMost(0.25)),
		build("native", "ocamlopt", "varied.ml", target{}),
		{"start a built hello", "ocamlopt", atMost(3), start},
	} {
		b.measure = after(needNative, b.measure)
		list = append(list, b)
	}
	return list, errors.Join(err, partErr)
}
