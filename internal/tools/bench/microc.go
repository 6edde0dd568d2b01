package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/graft/graft/internal/testing/oracle"
)

// microCBenchmarks compares graft run, which compiles first, with executables from gcc -O0.
// The programs are the examples, and two from the checkout that GRAFT_MICROC_REPO names.
func microCBenchmarks(w *workspace) (list []benchmark, _ error) {
	if _, err := exec.LookPath("gcc"); err != nil {
		return nil, absentError{errors.New("gcc is not on PATH")}
	}
	add := func(dir string, runs ...string) error {
		for _, run := range runs {
			name, arg, _ := strings.Cut(run, " ")
			source, err := os.ReadFile(filepath.Join(dir, name+".c"))
			if err == nil {
				err = os.WriteFile(w.path(name+".c"), source, 0o644)
			}
			if err != nil {
				return err
			}
			program := w.path(name + ".exe")
			build := func() error { return oracle.BuildC(oracle.MicroCAsC(string(source)), program) }
			list = append(list, benchmark{run, "gcc -O0", target{}, after(build, timed(w.graftCommand("run", name+".c", "--", arg), w.command(program, arg)))})
		}
		return nil
	}
	err := add(filepath.Join("examples", "micro-c"), "fib 40", "matrix 500", "queens 13", "sieve 100000000", "sort 2000000")
	if repo := os.Getenv("GRAFT_MICROC_REPO"); repo == "" {
		w.notef("Left out: micro-C's ex11 and ex23, since GRAFT_MICROC_REPO is not set")
	} else if err == nil {
		err = add(filepath.Join(repo, "example"), "ex11 13", "ex23 40")
	}
	if err != nil {
		return nil, err
	}
	return withMean(list, target{speedUp: 1}), nil
}

// microCProgram returns functions that each call the one before, so that none is dead code.
func microCProgram(lines int) string {
	const function = `/* Sums a part of the table. */
int step%[1]d(int table[], int count) {
  int index, total;
  while (index < count) {
    if (table[index] > %[1]d && total != 0) {
      total += table[index] * 3;
    } else {
      table[index] = total - index > 7 ? total - index : 7;
    }
    index++;
  }
  return total + step%[2]d(table, count);
}
`
	var b strings.Builder
	b.WriteString("int step0(int table[], int count) { return count; }\n")
	n := lines / strings.Count(function, "\n")
	for i := range n {
		fmt.Fprintf(&b, function, i+1, i)
	}
	fmt.Fprintf(&b, "void main() { int table[4]; print step%d(table, 4); }\n", n)
	return b.String()
}
