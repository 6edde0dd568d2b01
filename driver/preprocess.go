package driver

import (
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/term"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/ast/printer"
)

// The forms that -emit takes.
const (
	emitSource = "source"
	emitBinary = "binary"
	emitJSON   = "json"
)

// writeResult writes a tree in one of the forms of -emit.
func writeResult(w io.Writer, tree *ast.File, form string, version ast.Version) error {
	if form == emitSource {
		return printer.Fprint(w, tree, printer.Options{Version: version})
	}
	var data []byte
	var err error
	if form == emitJSON {
		data, err = codec.EncodeJSON(tree)
	} else {
		data, err = codec.Encode(tree, version)
	}
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// preprocess is the default command.
func (c *cli) preprocess(ctx context.Context, operands []string) error {
	if c.inPlace || c.showDiff {
		return c.editSources(ctx, operands)
	}
	if c.infer {
		return c.inferSignatures(ctx, operands)
	}
	p, err := c.pipeline(ctx)
	if err != nil {
		return err
	}
	if c.asPPX {
		return c.actAsPPX(ctx, p, operands)
	}
	if c.onlyAnalyzes() {
		return c.analyze(ctx, operands)
	}
	sources, err := c.sources(operands)
	if err != nil {
		return err
	}
	outputs, err := c.outputs(sources)
	if err != nil {
		return err
	}
	if outputs != nil {
		return c.writeResults(ctx, p, sources, outputs)
	}
	prints := !c.dumpTree && !c.dumpSource && !c.dumpPasses
	switch {
	case !prints || c.emit != emitBinary:
	case len(sources) > 1:
		return errors.New("several binary trees cannot share standard output: name a folder with -o")
	case term.IsTerminal(int(c.stdout.Fd())):
		return errors.New("a binary tree is not for a terminal: name a file with -o, or use -dparsetree")
	}
	return c.forEach(ctx, sources, func(ctx context.Context, j *job) error {
		u, err := p.process(ctx, j, j.stdout)
		if err != nil || !prints {
			return err
		}
		return writeResult(j.stdout, u.Tree, c.emit, u.Session.Version)
	})
}

// actAsPPX makes the chain one pass of a compiler's: it answers a binary tree with
// one of the same version, and hands the ppx context on.
func (c *cli) actAsPPX(ctx context.Context, p *pipeline, operands []string) error {
	for _, name := range []string{"o", "emit", "impl", "intf"} {
		if c.flags.Changed(name) {
			return fmt.Errorf("-%s does not go with -as-ppx, which reads IN and writes a binary tree of the same version to OUT", name)
		}
	}
	if len(operands) != 2 {
		return usageErrorf("", "-as-ppx takes two files, IN and OUT, but got %d", len(operands))
	}
	return c.forEach(ctx, []source{{path: operands[0]}}, func(ctx context.Context, j *job) error {
		if !codec.IsBinary(j.Data) {
			return fmt.Errorf("%s is not a binary tree\nUse -as-ppx as in: ocamlc -ppx 'graft -as-ppx -pass NAME'", j.Name)
		}
		u, err := p.process(ctx, j, j.stderr)
		if err != nil {
			return err
		}
		return c.writeFile(ctx, operands[1], 0o666, func(w io.Writer) error {
			return writeResult(w, u.Session.Answer(u.Tree, u.origin), emitBinary, u.origin)
		})
	})
}
