package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/toolchain"
)

// A program is the files of a run or a build, after the chain.
type program struct {
	compiler *toolchain.Compiler
	files    []*ast.File // in the order to compile them in
}

// run is the command "graft run".
func (c *cli) run(ctx context.Context, operands []string) error {
	var args []string
	if dash := c.flags.ArgsLenAtDash(); dash >= 0 {
		operands, args = operands[:dash], operands[dash:]
	}
	return c.compile(ctx, operands, func(_ context.Context, executable string) error {
		status, err := c.guard.Foreground(executable, args, c.stdin, c.stdout, c.stderr)
		if err != nil || status == 0 {
			return err
		}
		return exitCode(status)
	})
}

// build is the command "graft build".
func (c *cli) build(ctx context.Context, operands []string) error {
	if c.output == "" {
		return usageErrorf("build", "build needs -o, with the name of the executable")
	}
	return c.compile(ctx, operands, func(ctx context.Context, executable string) error {
		data, err := os.ReadFile(executable)
		if err != nil {
			return err
		}
		return c.writeFile(ctx, c.output, 0o777, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	})
}

// compile builds the program, and calls use on an executable that is removed afterwards.
func (c *cli) compile(ctx context.Context, operands []string, use func(ctx context.Context, executable string) error) error {
	p, err := c.loadProgram(ctx, operands)
	if err != nil {
		return err
	}
	return c.guard.InTempDir(ctx, func(ctx context.Context, dir string) error {
		executable, err := p.compiler.Link(ctx, dir, p.files, c.stderr)
		if errors.Is(err, toolchain.ErrRejected) {
			return errReported
		}
		if err != nil {
			return err
		}
		return use(ctx, executable)
	})
}

// loadProgram sends the program's files through the chain.
func (c *cli) loadProgram(ctx context.Context, operands []string) (*program, error) {
	sources, err := c.sources(operands)
	if err != nil {
		return nil, err
	}
	sources = withInterfaces(sources)
	if err := protect(sources, c.output); err != nil {
		return nil, err
	}
	compiler, err := toolchain.Find(ctx, c.backend, c.compiler)
	if err != nil {
		return nil, err
	}
	if c.version == 0 {
		c.version, c.patch = compiler.Version, compiler.Patch
	}
	p, err := c.pipeline(ctx)
	if err != nil {
		return nil, err
	}
	p.toolName, p.last, p.foreign = c.backend, !compiler.Rewrites, compiler.Rewrites
	files := make([]*ast.File, len(sources))
	err = c.forEach(ctx, sources, func(ctx context.Context, j *job) error {
		u, err := p.process(ctx, j, j.stderr)
		if err == nil {
			files[j.index] = u.Tree
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	files, err = inOrder(files)
	return &program{compiler, files}, err
}

// withInterfaces adds the .mli that lies beside each .ml, unless it is listed.
func withInterfaces(sources []source) (all []source) {
	listed := make(map[string]bool, len(sources))
	for _, s := range sources {
		listed[toolchain.ModuleName(s.path)] = listed[toolchain.ModuleName(s.path)] || s.kind == Interface || filepath.Ext(s.path) == ".mli"
	}
	for _, s := range sources {
		if mli := s.path + "i"; strings.HasSuffix(mli, ".mli") && !listed[toolchain.ModuleName(s.path)] && exists(mli) {
			all = append(all, source{path: mli})
		}
		all = append(all, s)
	}
	return all
}

// inOrder moves each interface that follows its implementation to just before it.
// It fails if two files define the same module.
func inOrder(files []*ast.File) (ordered []*ast.File, _ error) {
	type part struct {
		module      string
		isInterface bool
	}
	pending := make(map[part]*ast.File, len(files))
	for _, f := range files {
		key := part{toolchain.ModuleName(f.Name), f.Interface}
		if other := pending[key]; other != nil {
			return nil, fmt.Errorf("%s and %s both define the module %s", other.Name, f.Name, key.module)
		}
		pending[key] = f
	}
	for _, f := range files {
		module := toolchain.ModuleName(f.Name)
		for _, key := range []part{{module, true}, {module, f.Interface}} {
			if next := pending[key]; next != nil {
				ordered = append(ordered, next)
				delete(pending, key)
			}
		}
	}
	if !slices.ContainsFunc(ordered, func(f *ast.File) bool { return !f.Interface }) {
		return nil, errors.New("a program needs an implementation (.ml), but only interfaces were given")
	}
	return ordered, nil
}
