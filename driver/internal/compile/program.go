package compile

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/driver/internal/toolchain"
)

// A program is the files of a run or a build, after the chain.
type program struct {
	compiler *toolchain.Compiler // nil for graft's own
	files    []*ast.File         // in the order to compile them in
	inputs   []chain.Input
	stages   [][]history.Stage // of each input, for graft's own compiler
}

// text returns the source that a location names, or nil.
func (p *program) text(file string) []byte {
	for _, in := range p.inputs {
		if text := chain.Text(in)(file); text != nil {
			return text
		}
	}
	return nil
}

// explain adds to each of the compiler's errors the passes that made the code there.
func (p *program) explain(errs ast.Diagnostics) {
	for _, d := range errs {
		file := d.Loc.Start().Line().File
		i := slices.IndexFunc(p.inputs, func(in chain.Input) bool { return in.Name == file })
		for k, stages := range p.stages {
			if k == i || i < 0 { // a line directive or a pass may have named another file
				history.Explain(d, stages)
			}
		}
	}
}

// loadWhole loads a program that is to be linked, and so needs an implementation.
func (c command) loadWhole(ctx context.Context, operands []string) (*program, error) {
	p, err := c.loadProgram(ctx, operands)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.files, func(f *ast.File) bool { return !f.Interface }) {
		return nil, errors.New("a program needs an implementation (.ml), but only interfaces were given")
	}
	return p, nil
}

// loadProgram sends the program's files through the chain.
func (c command) loadProgram(ctx context.Context, operands []string) (*program, error) {
	sources, err := c.Reader.Sources(operands)
	if err != nil {
		return nil, err
	}
	sources, found, err := openFolders(sources)
	if err != nil {
		return nil, err
	}
	sources = withInterfaces(sources)
	if c.Writer.Path != "" {
		if err := c.Writer.Protect(sources, c.Writer.Path); err != nil {
			return nil, err
		}
	}
	result := &program{files: make([]*ast.File, len(sources)), inputs: make([]chain.Input, len(sources))}
	if !c.isEmbedded() {
		result.compiler, err = toolchain.Find(ctx, c.Backend, c.Toolchain)
		if err != nil {
			return nil, err
		}
		if c.Reader.Version == 0 {
			c.Reader.Version, c.Patch = result.compiler.Version, result.compiler.Patch
		}
	}
	p, err := pipeline.New(ctx, c.Config, c.Reader.Stderr)
	if err != nil {
		return nil, err
	}
	p.Compiles = true
	p.ToolName = c.Backend
	p.Foreign = result.compiler != nil && result.compiler.Rewrites
	p.Last = !p.Foreign
	if c.isEmbedded() {
		p.ToolName, p.Remembers = "graft", true
	}
	result.stages = make([][]history.Stage, len(sources))
	err = c.Reader.ForEach(ctx, sources, func(ctx context.Context, j *files.Job) error {
		u, err := p.Process(ctx, j, j.Stderr)
		if err == nil {
			result.files[j.Index] = u.Tree
			result.inputs[j.Index] = j.Input
			result.stages[j.Index] = j.Stages
		}
		return err
	})
	c.Guard.CloseServers(c.Reader.Stderr) // before the program runs
	if err != nil {
		return nil, err
	}
	result.files, err = paired(result.files)
	if err != nil {
		return nil, err
	}
	result.files, err = byDependency(result.files, found)
	if err != nil {
		report.StyleOf(c.Reader.Stderr).Write(c.Reader.Stderr, err, result.text)
		return nil, exit.Reported
	}
	return result, nil
}

// withInterfaces adds the .mli that lies beside each .ml, unless it is listed.
func withInterfaces(sources []files.Source) (all []files.Source) {
	listed := make(map[string]bool, len(sources))
	for _, s := range sources {
		if s.Kind == chain.Interface || chain.Suffix(s.Path) == ".mli" {
			listed[toolchain.ModuleName(s.Path)] = true
		}
	}
	for _, s := range sources {
		if chain.Suffix(s.Path) == ".ml" && !listed[toolchain.ModuleName(s.Path)] {
			stem := strings.TrimSuffix(s.Path, filepath.Ext(s.Path))
			names := []string{stem + ".mli", stem + ".MLI", s.Path + "i"}
			if i := slices.IndexFunc(names, files.Exists); i >= 0 {
				all = append(all, files.Source{Path: names[i]})
			}
		}
		all = append(all, s)
	}
	return all
}

// paired moves each interface that follows its implementation to just before it.
// It fails if two files define the same module.
func paired(files []*ast.File) (ordered []*ast.File, _ error) {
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
