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
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/process"
)

// ErrRejected means that the compiler has printed why it refuses the program.
var ErrRejected = errors.New("the compiler rejected the program")

// A Compiler is an installed ocamlc or ocamlopt.
type Compiler struct {
	Version ast.Version

	name, path string
}

// Find looks the compiler up on PATH, and asks for its version.
func Find(ctx context.Context, name string) (*Compiler, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("-backend %s needs OCaml, but %s is not on PATH", name, name)
	}
	out, err := exec.CommandContext(ctx, path, "-version").Output()
	if err != nil {
		return nil, fmt.Errorf("%s -version failed: %w", path, err)
	}
	version, err := ast.ParseVersion(strings.TrimSpace(string(out)))
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", path, err)
	}
	return &Compiler{version, name, path}, nil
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
func ModuleName(path string) string {
	name := stem(path)
	if first := name[0]; 'a' <= first && first <= 'z' {
		return string(first-'a'+'A') + name[1:]
	}
	return name
}

// Link compiles files in order, and returns the path of the executable. All that
// it writes is inside dir. The compiler's messages go to log.
func (c *Compiler) Link(ctx context.Context, dir string, files []*ast.File, log io.Writer) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	executable := filepath.Join(dir, stem(files[len(files)-1].Name)+".exe")
	// The compiler runs in the user's folder, where it finds the sources to quote.
	cmd := process.Command{Path: c.path, Args: []string{"-g", "-I", dir, "-o", executable}, Env: []string{"TMPDIR=" + dir}}
	if c.Version >= ast.OCaml500 {
		cmd.Args = append(cmd.Args, "-nocwd")
	} else if stale, _ := filepath.Glob("*.cmi"); len(stale) > 0 {
		cmd.Dir = dir // they would hide the program's own
	}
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
		data, err := codec.Encode(f, c.Version)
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
	_, _ = strings.NewReplacer(append(renames, dir+string(filepath.Separator), "")...).WriteString(log, messages.String())
	if exit, ok := errors.AsType[process.ExitError](err); ok && exit.Exited() && messages.Len() > 0 {
		return "", ErrRejected
	}
	if err != nil {
		return "", fmt.Errorf("%s %w", c.name, err)
	}
	return executable, nil
}
