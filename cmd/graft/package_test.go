package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/graft/graft/ast"
)

// An installer installs the OCaml package for the scripts, once for each compiler.
type installer struct {
	root, dir string // the checkout, and where the installations go
	binary    func() (string, error)
	installs  sync.Map // from a version to a func() error
}

func newInstaller(root, dir string) *installer {
	binary := sync.OnceValues(func() (string, error) {
		path := filepath.Join(dir, "graft")
		return path, runQuietly(exec.Command("go", "build", "-o", path, "."))
	})
	return &installer{root: root, dir: dir, binary: binary}
}

func runQuietly(cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// recentDune returns the path of a dune that works with OCaml 5.
func recentDune() (string, error) {
	prefix := os.Getenv("GRAFT_DUNE")
	if prefix == "" {
		return "", errors.New("GRAFT_DUNE is not set")
	}
	return exec.LookPath(filepath.Join(prefix, "bin", "dune"))
}

// use is the script command ppx_graft. OCaml 4 has the system's dune and libraries.
// OCaml 5 has the recent dune and no libraries, not even ppxlib.
func (in *installer) use(ts *testscript.TestScript, args []string) {
	useOCaml(ts, args)
	o, err := findOCaml(args[0])
	ts.Check(err)
	binary, err := in.binary()
	ts.Check(err)
	prefix := filepath.Join(in.dir, "ppx_graft for "+args[0])
	findlibConf := ""
	dune, err := exec.LookPath("dune")
	if o.Version >= ast.OCaml500 {
		findlibConf = filepath.Join(ts.Getenv("WORK"), ".findlib.conf")
		ts.Check(os.WriteFile(findlibConf, fmt.Appendf(nil, "path=%q\n", o.Lib), 0o666))
		dune, err = recentDune()
	}
	ts.Check(err)
	path := []string{o.Bin, filepath.Dir(dune), ts.Getenv("PATH")}
	ts.Setenv("PATH", strings.Join(path, string(filepath.ListSeparator)))
	ts.Setenv("GRAFT_BINARY", binary)
	env := append(os.Environ(), o.Vars...)
	env = append(env, "GRAFT_BINARY="+binary, "OCAMLPATH=")
	if findlibConf != "" {
		ts.Setenv("OCAMLFIND_CONF", findlibConf)
		env = append(env, "OCAMLFIND_CONF="+findlibConf)
	}

	install, _ := in.installs.LoadOrStore(o.Version, sync.OnceValue(func() error {
		return in.install(dune, env, prefix)
	}))
	ts.Check(install.(func() error)())
	ts.Setenv("PPX_GRAFT", prefix)
	ts.Setenv("OCAMLPATH", filepath.Join(prefix, "lib"))
}

// install builds a copy of the package, and leaves nothing of that for it to depend on.
func (in *installer) install(dune string, env []string, prefix string) error {
	build := prefix + " build"
	if err := copySources(build, filepath.Join(in.root, "opam")); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"build", "@install"},
		{"install", "--prefix", prefix, "--libdir", filepath.Join(prefix, "lib")},
	} {
		cmd := exec.Command(dune, append(args, "--root", build)...)
		cmd.Env = env
		if err := runQuietly(cmd); err != nil {
			return err
		}
	}
	return os.RemoveAll(build)
}

// copySources copies a dune project without its _build.
func copySources(to, from string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == "_build":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o777)
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), data, 0o666)
	})
}
