package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/compile"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/pipeline"
)

// resultOptions holds the flags that say what the default command makes of its trees.
type resultOptions struct {
	emit              string
	infer             bool
	inPlace, showDiff bool // turn the chain into an edit of its inputs
}

// A preprocessor is the default command.
type preprocessor struct {
	*pipeline.Config
	resultOptions
	flags *pflag.FlagSet // to refuse those that do not go together
}

func (c preprocessor) run(ctx context.Context, operands []string) error {
	if c.inPlace || c.showDiff {
		return c.editSources(ctx, operands)
	}
	if c.infer {
		return compile.Infer(ctx, c.Config, operands)
	}
	if len(operands) == 1 && c.emit == files.FormBinary && c.Writer.Path == "" {
		if buffer := files.MerlinBuffer(operands[0]); buffer != nil {
			return c.answerMerlin(ctx, operands[0], buffer)
		}
	}
	dumps := c.Reader.Stdout
	if c.AsPPX {
		dumps = c.Reader.Stderr
	}
	p, err := pipeline.New(ctx, c.Config, dumps)
	if err != nil {
		return err
	}
	if c.AsPPX {
		return c.actAsPPX(ctx, p, operands)
	}
	if c.OnlyAnalyzes() {
		return c.Analyze(ctx, operands)
	}
	sources, err := c.Reader.Sources(operands)
	if err != nil {
		return err
	}
	outputs, err := c.Writer.Paths(sources)
	if err != nil {
		return err
	}
	if outputs != nil {
		rewrite := func(ctx context.Context, j *files.Job) (*chain.Unit, error) { return p.Process(ctx, j, j.Stdout) }
		return c.Writer.WriteResults(ctx, sources, outputs, c.emit, rewrite)
	}
	prints := !c.DumpTree && !c.DumpSource && !c.DumpPasses
	switch {
	case !prints || c.emit != files.FormBinary:
	case len(sources) > 1:
		return errors.New("several binary trees cannot share standard output: name a folder with -o")
	case term.IsTerminal(int(c.Reader.Stdout.Fd())):
		return errors.New("a binary tree is not for a terminal: name a file with -o, or use -dparsetree")
	}
	return c.Reader.ForEach(ctx, sources, func(ctx context.Context, j *files.Job) error {
		u, err := p.Process(ctx, j, j.Stdout)
		if err != nil || !prints {
			return err
		}
		return files.WriteTree(j.Stdout, u.Tree, c.emit, u.Session.Version)
	})
}

// actAsPPX makes the chain one pass of a compiler's: it answers a binary tree with
// one of the same version, and hands the ppx context on.
func (c preprocessor) actAsPPX(ctx context.Context, p *pipeline.Pipeline, operands []string) error {
	for _, name := range []string{"o", "emit", "impl", "intf"} {
		if c.flags.Changed(name) {
			return fmt.Errorf("-%s does not go with -as-ppx, "+
				"which reads IN and writes a binary tree of the same version to OUT", name)
		}
	}
	if len(operands) != 2 {
		return exit.Usagef("", "-as-ppx takes two files, IN and OUT, but got %d", len(operands))
	}
	return c.Reader.ForEach(ctx, []files.Source{{Path: operands[0]}}, func(ctx context.Context, j *files.Job) error {
		if !codec.IsBinary(j.Data) {
			return fmt.Errorf("%s is not a binary tree\n"+
				"Use -as-ppx as in: ocamlc -ppx 'graft -as-ppx -pass NAME'", j.Name)
		}
		u, err := p.Process(ctx, j, j.Stderr)
		if err != nil {
			return err
		}
		return c.Writer.WriteFile(ctx, operands[1], 0o666, func(w io.Writer) error {
			version := chain.Origin(u)
			return files.WriteTree(w, u.Session.Host().Answer(u.Tree, version), files.FormBinary, version)
		})
	})
}
