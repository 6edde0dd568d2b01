package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
)

// TestScripts runs each testdata/*.txtar with testscript. UPDATE_GOLDEN=1 rewrites
// the files that cmp finds different. Besides testscript's own, a script has:
//
//	exec graft, custom, append-pass   the programs of TestMain
//	exits N PROG ARG…                 exec, which must end with status N
//	unescape FILE…                    turns the Go escapes in each file into bytes
//	await FILE                        wait until FILE has something in it
//	gone FILE                         no process whose id FILE lists is alive
//	marshal FILE OBJECTS HEX…         write a 5.3 implementation with this Marshal data
//	[ocaml5.3] [ocaml4.14] …          that OCaml is installed
//	ocaml 5.3                         put that OCaml on PATH, until the next such command
//	[tool:NAME] [findlib:NAME]        that program is on PATH; ocamlfind has that package
//	[dune3]                           GRAFT_DUNE names a recent dune, which OCaml 5 needs
//	ppx_graft 5.3                     use that OCaml, a dune for it, and the package in opam/, at $PPX_GRAFT
//	usego                             let go use the test's own caches and settings
//	$EXAMPLES, $ROOT                  the examples folder, and the checkout
//
// A script fails if graft leaves a temporary file behind.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	goEnv, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOFLAGS", "GOTOOLCHAIN", "GOPROXY", "GOSUMDB").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := newInstaller(root, t.TempDir())
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		UpdateScripts:       os.Getenv("UPDATE_GOLDEN") != "",
		Condition:           condition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":     command(2, exits),
			"await":     command(1, await),
			"gone":      command(1, gone),
			"marshal":   command(3, marshal),
			"ocaml":     command(1, useOCaml),
			"ppx_graft": command(1, packages.use),
			"unescape":  command(1, unescape),
			"usego":     command(0, func(ts *testscript.TestScript, _ []string) { useGo(ts, goEnv) }),
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("EXAMPLES", filepath.Join(root, "examples"))
			env.Setenv("GRAFT_CACHE", filepath.Join(env.WorkDir, ".cache"))
			temp := env.Getenv("TMPDIR")
			env.Defer(func() {
				left, _ := filepath.Glob(filepath.Join(temp, "graft-*"))
				beside, _ := filepath.Glob(filepath.Join(env.WorkDir, ".graft-*"))
				left = append(left, beside...)
				if len(left) > 0 {
					t.Errorf("temporary files are left: %q", left)
				}
			})
			return nil
		},
	})
}

// command makes a script command that takes at least n arguments and cannot be negated.
func command(n int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < n {
			ts.Fatalf("this command takes no !, and at least %d arguments", n)
		}
		run(ts, args)
	}
}

func findOCaml(version string) (*oracle.OCaml, error) {
	v, err := ast.ParseVersion(version)
	if err != nil {
		return nil, err
	}
	return oracle.Find(v)
}

// condition tells whether an outside tool is there. A missing one is an error if
// tools are required.
func condition(text string) (_ bool, err error) {
	kind, name, _ := strings.Cut(text, ":")
	version, isOCaml := strings.CutPrefix(text, "ocaml")
	switch _, unknown := ast.ParseVersion(version); {
	case text == "dune3":
		_, err = recentDune()
	case kind == "tool":
		_, err = exec.LookPath(name)
	case kind == "findlib":
		err = exec.Command("ocamlfind", "query", name).Run()
	case isOCaml && unknown == nil:
		_, err = findOCaml(version)
	default:
		return false, fmt.Errorf("unknown condition %q", text)
	}
	if err != nil && oracle.Required() {
		return false, fmt.Errorf("%s: %w", text, err)
	}
	return err == nil, nil
}

func useGo(ts *testscript.TestScript, goEnv []byte) {
	var settings map[string]string
	ts.Check(json.Unmarshal(goEnv, &settings))
	for name, value := range settings {
		ts.Setenv(name, value)
	}
}

func useOCaml(ts *testscript.TestScript, args []string) {
	o, err := findOCaml(args[0])
	ts.Check(err)
	for _, setting := range o.Vars {
		name, value, _ := strings.Cut(setting, "=")
		if name == "PATH" {
			value = o.Bin + string(filepath.ListSeparator) + ts.Getenv("PATH")
		}
		ts.Setenv(name, value)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

// eventually fails the script unless holds becomes true.
func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting until %s", what)
		}
	}
}

func await(ts *testscript.TestScript, args []string) {
	eventually(ts, args[0]+" is written", func() bool {
		info, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil && info.Size() > 0
	})
}

func gone(ts *testscript.TestScript, args []string) {
	pids := strings.Fields(ts.ReadFile(args[0]))
	if len(pids) == 0 {
		ts.Fatalf("%s lists no process", args[0])
	}
	for _, pid := range pids {
		eventually(ts, "process "+pid+" is gone", func() bool { return !alive(pid) })
	}
}

// alive reports whether a process runs. A zombie, which only waits for init, does not.
func alive(pid string) bool {
	if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil {
		return !strings.Contains(string(stat), ") Z ")
	}
	return exec.Command("sh", "-c", `kill -0 "$1"`, "sh", pid).Run() == nil
}

// unescape replaces each file, which has one line, with the bytes that its Go escapes stand for.
func unescape(ts *testscript.TestScript, files []string) {
	for _, name := range files {
		line := strings.TrimRight(ts.ReadFile(name), "\r\n")
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(line, `"`, `\"`) + `"`)
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
	}
}
