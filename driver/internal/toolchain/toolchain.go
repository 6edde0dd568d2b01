// Package toolchain hands binary trees to an installed ocamlc or ocamlopt.
package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/parse"
)

// ErrRejected means that the compiler has printed why it refuses the program.
var ErrRejected = errors.New("the compiler rejected the program")

// A Compiler is an installed ocamlc or ocamlopt.
type Compiler struct {
	Version ast.Version
	Patch   int // the third number of its version

	// Rewrites is set if the flags or the packages make it run rewriters of its own.
	Rewrites bool

	name, path string
	args       []string // that go before the files
	flagsStart int      // where the user's flags start in args
}

// Options are the user's additions to the compiler's command line.
type Options struct {
	Flags    []string
	Packages []string // for ocamlfind
}

// Find looks the compiler up on PATH, and asks for its version.
func Find(ctx context.Context, name string, opts Options) (_ *Compiler, err error) {
	c := &Compiler{name: name, Rewrites: slices.Contains(opts.Flags, "-ppx")}
	if len(opts.Packages) > 0 {
		err = c.useFindlib(ctx, strings.Join(opts.Packages, ","))
	} else {
		c.path, err = exec.LookPath(name)
		if err != nil {
			err = fmt.Errorf("-backend %s needs OCaml, but %s is not on PATH", name, name)
		}
	}
	if err != nil {
		return nil, err
	}
	version, err := c.ask(ctx, append(c.args, "-version")...)
	if err != nil {
		return nil, err
	}
	c.Version, err = ast.ParseVersion(version)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", c.path, err)
	}
	c.Patch = host.ParsePatch(version)
	c.flagsStart, c.args = len(c.args), append(c.args, opts.Flags...)
	return c, nil
}

// useFindlib has ocamlfind run the compiler that the packages were built for.
func (c *Compiler) useFindlib(ctx context.Context, packages string) (err error) {
	c.path, err = exec.LookPath("ocamlfind")
	if err != nil {
		return errors.New("-package needs ocamlfind, which is not on PATH")
	}
	rewriters, err := c.ask(ctx, append([]string{"printppx"}, strings.Split(packages, ",")...)...)
	c.Rewrites = c.Rewrites || rewriters != ""
	c.args = []string{c.name, "-package", packages, "-linkpkg"}
	return err
}

// ask returns what the compiler's program prints for these arguments.
func (c *Compiler) ask(ctx context.Context, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, c.path, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("%s %s failed: %w", c.path, strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}

// stem returns a source's name without its folder and suffixes.
func stem(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	if name == "" || name == "-" {
		return "main"
	}
	return name
}

// ModuleName returns the module that the file at path defines.
func ModuleName(path string) string { return parse.ModuleName(stem(path), ast.DefaultVersion) }

// Link compiles files in order, and returns the path of the executable. All that
// it writes is inside dir. The compiler's messages go to log.
func (c *Compiler) Link(ctx context.Context, dir string, files []*ast.File, log io.Writer) (string, error) {
	dir, err := userpath.Abs(dir)
	if err != nil {
		return "", err
	}
	executable := filepath.Join(dir, stem(files[len(files)-1].Name)+".exe")
	// The compiler runs in the user's folder, where it finds the sources to quote.
	cmd := process.Command{Path: c.path, Args: slices.Clone(c.args), Env: []string{"TMPDIR=" + dir}}
	if c.Version >= ast.OCaml500 {
		cmd.Args = append(cmd.Args, "-nocwd")
	} else if stale, _ := filepath.Glob("*.cmi"); len(stale) > 0 {
		cmd.Dir = dir // they would hide the program's own
		for i, arg := range cmd.Args {
			mayBePath := strings.ContainsAny(arg, "./") || i > 0 && cmd.Args[i-1] == "-I"
			if _, err := os.Stat(arg); err == nil && mayBePath {
				cmd.Args[i], _ = userpath.Abs(arg)
			}
		}
	}
	// The program's own modules hide those of the user's -I, and follow the user's libraries.
	cmd.Args = slices.Insert(cmd.Args, c.flagsStart, "-g", "-I", dir)
	cmd.Args = append(cmd.Args, "-o", executable)
	var renames []string
	stems := map[string]string{} // X.mli and x.ml must get one spelling
	for _, f := range files {
		module := ModuleName(f.Name)
		if stems[module] == "" {
			stems[module] = stem(f.Name)
		}
		path := filepath.Join(dir, stems[module]+".ml")
		if f.Interface {
			renames = append([]string{path + "i", f.Name, strings.TrimSuffix(path, "ml") + "cmi", f.Name}, renames...)
			path += "i"
		} else {
			renames = append(renames, path, f.Name)
		}
		data, err := codec.Encode(host.UnwrapDerived(f), c.Version)
		if err != nil {
			return "", err
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return "", err
		}
		cmd.Args = append(cmd.Args, path)
	}
	var messages strings.Builder
	err = cmd.Run(ctx, &messages)
	renamer := strings.NewReplacer(append(renames, dir+string(filepath.Separator), "")...)
	_, _ = renamer.WriteString(log, messages.String())
	if exit, ok := errors.AsType[process.ExitError](err); ok && exit.Exited() && messages.Len() > 0 {
		return "", ErrRejected
	}
	if err != nil {
		return "", fmt.Errorf("%s %w", c.name, err)
	}
	return executable, nil
}
