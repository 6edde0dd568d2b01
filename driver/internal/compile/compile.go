// Package compile gives the files that leave the chain to a compiler: graft's own, or an
// installed ocamlc or ocamlopt.
package compile

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"

	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/driver/internal/toolchain"
	"github.com/graft/graft/internal/base/atomicfile"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/machine/prim"
	"github.com/graft/graft/internal/machine/standalone"
)

// A command is one run, build or -i.
type command struct {
	*pipeline.Config
	Options
}

// Run compiles the program in these files, and runs it with args.
func Run(ctx context.Context, config *pipeline.Config, o Options, operands, args []string) error {
	c, r := command{config, o}, config.Reader
	p, err := c.loadWhole(ctx, operands)
	if err != nil {
		return err
	}
	if !c.isEmbedded() {
		return c.link(ctx, p, func(_ context.Context, executable string) error {
			status, err := c.Guard.Foreground(executable, args, r.Stdin, r.Stdout, r.Stderr)
			if err != nil || status == 0 {
				return err
			}
			return exit.Code(status)
		})
	}
	code, err := c.compileEmbedded(p)
	if err != nil {
		return err
	}
	// Machine code cannot be preempted, so a signal must not need Go's scheduler.
	signal.Reset()
	var trace io.Writer
	if c.Trace {
		trace = r.Stderr
	}
	args = append([]string{p.files[len(p.files)-1].Name}, args...)
	return execute(code, prim.System{Args: args, Stdin: r.Stdin, Stdout: r.Stdout, Stderr: r.Stderr}, trace)
}

// Build compiles the program in these files to the executable that -o names.
func Build(ctx context.Context, config *pipeline.Config, o Options, operands []string) error {
	c, out := command{config, o}, config.Writer
	p, err := c.loadWhole(ctx, operands)
	if err != nil {
		return err
	}
	if !c.isEmbedded() {
		return c.link(ctx, p, func(ctx context.Context, executable string) error {
			data, err := os.ReadFile(executable)
			if err != nil {
				return err
			}
			return out.WriteFile(ctx, out.Path, 0o777, atomicfile.Bytes(data))
		})
	}
	code, err := c.compileEmbedded(p)
	if err != nil {
		return err
	}
	return out.WriteFile(ctx, out.Path, 0o777, func(w io.Writer) error { return standalone.Write(w, code) })
}

// Infer type-checks these files, and prints their signatures.
func Infer(ctx context.Context, config *pipeline.Config, operands []string) error {
	c := command{config, Options{Backend: Bytecode}}
	p, err := c.loadProgram(ctx, operands)
	if err != nil {
		return err
	}
	return c.withCompiler(p, func(units []compiler.Unit, o compiler.Options) error {
		return compiler.Infer(c.Reader.Stdout, units, o)
	})
}

// link has the installed compiler build p, and passes use an executable that is removed afterwards.
func (c command) link(ctx context.Context, p *program, use func(context.Context, string) error) error {
	return c.Guard.InTempDir(ctx, func(ctx context.Context, dir string) error {
		executable, err := p.compiler.Link(ctx, dir, p.files, c.Reader.Stderr)
		if errors.Is(err, toolchain.ErrRejected) {
			return exit.Reported
		}
		if err != nil {
			return err
		}
		return use(ctx, executable)
	})
}
