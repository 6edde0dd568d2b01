// Bench times graft beside its peers, as whole processes in one run, and prints
// the results as Markdown. From the module's root:
//
//	go run ./internal/tools/bench [-all | -only REGEXP] [-runs N]
//
// Package oracle says how the peers are found. Each group of benchmarks is one
// file, and one entry in groups.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// A group is a set of benchmarks that share their inputs and a table.
type group struct {
	name string
	// setup writes the inputs and lists the benchmarks. If a peer is missing, it
	// returns an absentError.
	setup func(*workspace) ([]benchmark, error)
	// headlines names the rows that are printed by default, which docs/performance.md shows.
	headlines []string
}

func groups() []group {
	return []group{
		{"pipeline", pipeline, []string{
			"-emit binary small.ml",
			"-emit binary medium.ml",
			"-emit binary large.ml",
			"peak memory large.ml",
		}},
		{"passes", builtinPasses, []string{
			"show and eq for 200 types, graft writing 4.13",
			"all passes 4.13-medium.ml",
		}},
		{"derivers", derivedCode, []string{"build show", "build yojson", "geometric mean"}},
		{"external", externalPasses, []string{"cost of a pass medium.ml"}},
		{"interfaces", interfaces, []string{
			"a linked-in pass, medium.ml",
			"a pass in Go source, medium.ml",
			"-as-ppx under ocamlc, medium.ml",
		}},
		{"dune", duneBuilds, []string{"dune build, 30 modules of 10 types"}},
		{"bytecode", bytecodeRuns, []string{"geometric mean", "peak memory forest"}},
		{"native", nativeRuns, []string{"geometric mean"}},
		{"compiling", compiling, []string{
			"run hello.ml",
			"build -backend bytecode varied.ml",
			"build -backend native varied.ml",
			"start a built hello",
		}},
		{"codemods", codemods, []string{"-in-place `'compare $1 $2' 'compare $2 $1'`"}},
		{"guests", guests, nil},
		{"lox", loxBenchmarks, []string{"geometric mean"}},
		{"micro-c", microCBenchmarks, []string{"geometric mean"}},
	}
}

// A benchmark is one comparison, and one row of a table.
type benchmark struct {
	name    string
	peer    string // what graft is compared with
	target  target
	measure measurement
}

// A measurement may return an absentError.
type measurement = func(runs int) (graft, peer figures, err error)

// An absentError says why a group or a benchmark is left out.
type absentError struct{ error }

// A workspace is what the groups of one run share.
type workspace struct {
	dir   string   // for inputs and outputs
	graft string   // the executable under test
	notes []string // tools' versions and inputs' sizes
}

func (w *workspace) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(w.notes, note) {
		w.notes = append(w.notes, note)
	}
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

// write makes a file in the workspace, and the folders that it needs.
func (w *workspace) write(name, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(w.path(name)), 0o755), os.WriteFile(w.path(name), []byte(text), 0o644))
}

func main() {
	all := flag.Bool("all", false, "run every benchmark, not just the headlines")
	var only *regexp.Regexp
	flag.Func("only", "run the benchmarks whose GROUP/NAME matches this `regexp`", func(text string) (err error) {
		only, err = regexp.Compile(text)
		return err
	})
	runs := flag.Int("runs", 11, "how often to time each command, unless it is very fast or very slow")
	flag.Parse()
	if *runs < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if *all && only == nil {
		only = regexp.MustCompile("")
	}
	if err := run(os.Stdout, only, *runs); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run prints the rows that only matches, or the headlines if it is nil.
func run(out io.Writer, only *regexp.Regexp, runs int) (err error) {
	dir, err := os.MkdirTemp("", "graft-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.Setenv("GRAFT_CACHE", filepath.Join(dir, "cache")); err != nil {
		return err
	}
	w := &workspace{dir: dir, graft: filepath.Join(dir, "graft.exe")}
	build := exec.Command("go", "build", "-o", w.graft, "github.com/graft/graft/cmd/graft")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if _, err := execute(build); err != nil {
		return err
	}
	w.notef("Machine: %s", machine())
	w.notef("Times are CPU times, the least of %d or more interleaved runs, or of those that start within %v", runs, mostTime)
	for _, g := range groups() {
		if err := w.runGroup(out, g, only, runs); err != nil {
			return fmt.Errorf("%s: %w", g.name, err)
		}
	}
	for _, note := range w.notes {
		fmt.Fprintf(out, "- %s.\n", note)
	}
	return nil
}

// leftOut reports whether err is an absentError, and notes it if so.
func (w *workspace) leftOut(name string, err error) bool {
	_, absent := errors.AsType[absentError](err)
	if absent {
		w.notef("Left out: %s, since %v", name, err)
	}
	return absent
}

// choose returns those of g's benchmarks that only matches, or the headlines if it is nil.
func (g group) choose(list []benchmark, only *regexp.Regexp) (chosen []benchmark, _ error) {
	if only != nil {
		for _, b := range list {
			if only.MatchString(g.name + "/" + b.name) {
				chosen = append(chosen, b)
			}
		}
		return chosen, nil
	}
	for _, name := range g.headlines {
		i := slices.IndexFunc(list, func(b benchmark) bool { return b.name == name })
		if i < 0 {
			return nil, fmt.Errorf("the headline %q is not one of the benchmarks", name)
		}
		chosen = append(chosen, list[i])
	}
	return chosen, nil
}

func (w *workspace) runGroup(out io.Writer, g group, only *regexp.Regexp, runs int) error {
	list, err := g.setup(w)
	if w.leftOut(g.name, err) {
		return nil
	}
	if err != nil {
		return err
	}
	list, err = g.choose(list, only)
	if err != nil {
		return err
	}
	var rows []string
	for _, b := range list {
		name := g.name + "/" + b.name
		graft, peer, err := b.measure(runs)
		if err == nil {
			rows = append(rows, b.row(graft, peer))
		} else if !w.leftOut(name, err) {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	printTable(out, g.name, rows)
	return nil
}
