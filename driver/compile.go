package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/driver/internal/toolchain"
	"github.com/graft/graft/internal/base/atomicfile"
	compiled "github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/machine/standalone"
)

// A program is the files of a run or a build, after the chain.
type program struct {
	compiler *toolchain.Compiler // nil for graft's own
	files    []*ast.File         // in the order to compile them in
	inputs   []Input
	stages   [][]history.Stage // of each input, for graft's own compiler
}

// text returns the source that a location names, or nil.
func (p *program) text(file string) []byte {
	for _, in := range p.inputs {
		if text := in.text(file); text != nil {
			return text
		}
	}
	return nil
}

// run is the command "graft run".
func (c *cli) run(ctx context.Context, operands []string) error {
	operands, args := c.cutAtDashes(operands)
	return c.compile(ctx, operands, func(name string, p *compiled.Program) error {
		// Machine code cannot be preempted, so a signal must not need Go's scheduler.
		signal.Reset()
		return c.execute(p, append([]string{name}, args...))
	}, func(_ context.Context, executable string) error {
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
	if c.output == "-" {
		return usageErrorf("build", "build writes an executable, so -o must name a file")
	}
	return c.compile(ctx, operands, func(_ string, p *compiled.Program) error {
		return c.writeFile(ctx, c.output, 0o777, func(w io.Writer) error { return standalone.Write(w, p) })
	}, func(ctx context.Context, executable string) error {
		data, err := os.ReadFile(executable)
		if err != nil {
			return err
		}
		return c.writeFile(ctx, c.output, 0o777, atomicfile.Bytes(data))
	})
}

// compile builds the program. It passes own what graft's compiler made, with the name
// of the last file, or else passes installed an executable that is removed afterwards.
func (c *cli) compile(ctx context.Context, operands []string, own func(string, *compiled.Program) error, installed func(context.Context, string) error) error {
	if err := c.chooseBackend(); err != nil {
		return err
	}
	p, err := c.loadProgram(ctx, operands)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(p.files, func(f *ast.File) bool { return !f.Interface }) {
		return errors.New("a program needs an implementation (.ml), but only interfaces were given")
	}
	if p.compiler == nil {
		result, err := c.compileEmbedded(p)
		if err != nil {
			return err
		}
		return own(p.files[len(p.files)-1].Name, result)
	}
	return c.guard.InTempDir(ctx, func(ctx context.Context, dir string) error {
		executable, err := p.compiler.Link(ctx, dir, p.files, c.stderr)
		if errors.Is(err, toolchain.ErrRejected) {
			return errReported
		}
		if err != nil {
			return err
		}
		return installed(ctx, executable)
	})
}

// loadProgram sends the program's files through the chain.
func (c *cli) loadProgram(ctx context.Context, operands []string) (*program, error) {
	sources, err := c.sources(operands)
	if err != nil {
		return nil, err
	}
	sources = withInterfaces(sources)
	if c.output != "" {
		if err := c.protect(sources, c.output); err != nil {
			return nil, err
		}
	}
	result := &program{files: make([]*ast.File, len(sources)), inputs: make([]Input, len(sources))}
	if !c.isEmbedded() {
		result.compiler, err = toolchain.Find(ctx, c.backend, c.compiler)
		if err != nil {
			return nil, err
		}
		if c.version == 0 {
			c.version, c.patch = result.compiler.Version, result.compiler.Patch
		}
	}
	p, err := c.pipeline(ctx)
	if err != nil {
		return nil, err
	}
	p.toolName, p.foreign = c.backend, result.compiler != nil && result.compiler.Rewrites
	p.last = !p.foreign
	if c.isEmbedded() {
		p.toolName, p.remembers = "graft", true
	}
	result.stages = make([][]history.Stage, len(sources))
	err = c.forEach(ctx, sources, func(ctx context.Context, j *job) error {
		u, err := p.process(ctx, j, j.stderr)
		if err == nil {
			result.files[j.index], result.inputs[j.index], result.stages[j.index] = u.Tree, j.Input, j.stages
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	result.files, err = inOrder(result.files)
	return result, err
}

// withInterfaces adds the .mli that lies beside each .ml, unless it is listed.
func withInterfaces(sources []source) (all []source) {
	listed := make(map[string]bool, len(sources))
	for _, s := range sources {
		listed[toolchain.ModuleName(s.path)] = listed[toolchain.ModuleName(s.path)] || s.kind == Interface || suffixOf(s.path) == ".mli"
	}
	for _, s := range sources {
		if suffixOf(s.path) == ".ml" && !listed[toolchain.ModuleName(s.path)] {
			stem := strings.TrimSuffix(s.path, filepath.Ext(s.path))
			names := []string{stem + ".mli", stem + ".MLI", s.path + "i"}
			if i := slices.IndexFunc(names, exists); i >= 0 {
				all = append(all, source{path: names[i]})
			}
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
	return ordered, nil
}
