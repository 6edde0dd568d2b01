package passtest

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/internal/machine"
	"github.com/graft/graft/internal/machine/prim"
	"github.com/graft/graft/internal/machine/program"
)

// A compiled program needs a process of its own, since it has a current folder and may crash.
// The only executable at hand is the test's. So that is started again, for just the test that
// has the case, and with childVariable set. When the copy comes to Run, it runs the program
// in place of the cases, leaves the outcome in files, and skips the rest of the test.

// childVariable names the folder through which the two processes talk.
const childVariable = "GRAFT_PASSTEST_FOLDER"

// What that folder holds.
const (
	workFolder  = "work"    // where the program runs
	programFile = "program" // in workFolder
	stdoutFile  = "stdout"
	stderrFile  = "stderr"
	statusFile  = "status" // written last
)

// startFolder is where the copy must start, since a test or its TestMain may move from there.
var startFolder, _ = os.Getwd()

// runInChild runs p in a copy of this process.
func runInChild(t testing.TB, p *program.Program) outcome {
	dir := t.TempDir()
	self, err := os.Executable()
	err = errors.Join(err, os.Mkdir(filepath.Join(dir, workFolder), 0o777),
		os.WriteFile(filepath.Join(dir, workFolder, programFile), p.Encode(), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	child := exec.Command(self, childArgs(t.Name())...)
	child.Dir = startFolder
	child.Env = append(os.Environ(), childVariable+"="+dir)
	log, failure := child.CombinedOutput()
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(dir, name)) // without a status, nothing else counts
		return string(data)
	}
	status, err := strconv.Atoi(read(statusFile))
	if err != nil {
		t.Fatalf("%s was started again to run the output, which did not run to its end (%v)\n%s%s",
			t.Name(), cmp.Or(failure, errors.New("passtest.Run was not reached")), log, read(stderrFile))
	}
	return outcome{read(stdoutFile), read(stderrFile), status}
}

// childArgs selects the test with this name, and hands on the flags that the tests declare themselves.
func childArgs(name string) []string {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	args := []string{"-test.run=" + strings.Join(levels, "/")}
	for _, arg := range os.Args[1:] {
		if !strings.HasPrefix(strings.TrimLeft(arg, "-"), "test.") {
			args = append(args, arg)
		}
	}
	return args
}

// serveParent returns at once, unless this process is such a copy. Then it runs the
// program and ends the test.
func serveParent(t testing.TB) {
	dir := os.Getenv(childVariable)
	if dir == "" {
		return
	}
	if err := runProgram(dir); err != nil {
		t.Fatal(err)
	}
	t.SkipNow()
}

func runProgram(dir string) error {
	back, err := os.Getwd()
	if err := errors.Join(err, os.Unsetenv(childVariable), os.Chdir(filepath.Join(dir, workFolder))); err != nil {
		return err
	}
	defer func() { _ = os.Chdir(back) }() // for the test's own clean-up
	data, err := os.ReadFile(programFile)
	if err != nil {
		return err
	}
	p, err := program.Decode(data)
	if err != nil {
		return err
	}
	stdout, err := os.Create(filepath.Join(dir, stdoutFile))
	if err != nil {
		return err
	}
	defer func() { _ = stdout.Close() }()
	stderr, err := os.Create(filepath.Join(dir, stderrFile))
	if err != nil {
		return err
	}
	defer func() { _ = stderr.Close() }()
	system := prim.System{
		Args: []string{programFile}, Executable: programFile,
		Stdin: os.Stdin, Stdout: stdout, Stderr: stderr,
	}
	status := machine.Run(p, program.Options{System: system}, nil)
	// A process would have exited with only the low byte.
	return os.WriteFile(filepath.Join(dir, statusFile), []byte(strconv.Itoa(status&0xFF)), 0o666)
}
