package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// loxBenchmarks compares graft run with clox, on the benchmarks of Crafting Interpreters in
// the checkout that GRAFT_LOX_REPO names.
func loxBenchmarks(w *workspace) (list []benchmark, _ error) {
	clox, err := exec.LookPath("clox")
	repo := os.Getenv("GRAFT_LOX_REPO")
	if err != nil || repo == "" {
		return nil, absentError{errors.New("it needs clox on PATH, and GRAFT_LOX_REPO")}
	}
	w.notef("Of the book's benchmarks, clox cannot compile string_equality, and zoo_batch always runs for ten seconds")
	for name := range strings.FieldsSeq("binary_trees equality fib instantiation invocation method_call properties trees zoo") {
		path, err := filepath.Abs(filepath.Join(repo, "test", "benchmark", name+".lox"))
		if err != nil {
			return nil, err
		}
		list = append(list, benchmark{name, "clox", target{speedUp: 1}, timed(w.graftCommand("run", path), w.command(clox, path))})
	}
	return withMean(list, target{speedUp: 3}), nil
}

// loxProgram returns classes and functions that each use the one before, so that none is dead code.
func loxProgram(lines int) string {
	const part = `// An account that keeps a running total.
class Account%[1]d {
  init(owner, balance) {
    this.owner = owner;
    this.balance = balance;
  }
  deposit(amount) {
    if (amount > %[1]d and this.balance != 0) print "large deposit for " + this.owner;
    this.balance = this.balance + amount * 3;
  }
}

fun step%[1]d(count) {
  var account = Account%[1]d("someone", 0);
  for (var index = 0; index < count; index = index + 1) {
    account.deposit(index - count);
  }
  return account.balance + step%[2]d(count);
}

`
	var b strings.Builder
	b.WriteString("fun step0(count) { return count; }\n")
	n := lines / strings.Count(part, "\n")
	for i := range n {
		fmt.Fprintf(&b, part, i+1, i)
	}
	fmt.Fprintf(&b, "print step%d(4);\n", n)
	return b.String()
}
