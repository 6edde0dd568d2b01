package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/memory"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/driver/internal/toolchain"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/machine"
	"github.com/graft/graft/internal/machine/prim"
	compiled "github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/machine/standalone"
	"github.com/graft/graft/internal/typing/warning"
)

// units pairs the interfaces and implementations of ordered files.
func units(files []*ast.File) (list []compiler.Unit) {
	for _, f := range files {
		if name := toolchain.ModuleName(f.Name); len(list) == 0 || list[len(list)-1].Name != name {
			list = append(list, compiler.Unit{Name: name})
		}
		if u := &list[len(list)-1]; f.Interface {
			u.Intf = f
		} else {
			u.Impl = f
		}
	}
	return list
}

// compilerOptions returns what the flags ask of the compiler. Its warnings are added to a list.
func (c *cli) compilerOptions(warnings *[]error) compiler.Options {
	o := compiler.Options{Native: c.backend == backendNative, NoOptimize: c.noOptimize, Warnings: c.warningSettings()}
	o.Warn = func(w warning.Warning) { *warnings = append(*warnings, remark(w)) }
	if c.dumpLambda {
		o.Lambda = c.stderr
	}
	if c.dumpInstr || c.dumpAsm {
		o.Listing = c.stderr
	}
	return o
}

// withCompiler calls a stage of the compiler on p, and reports its warnings and its error.
func (c *cli) withCompiler(p *program, stage func([]compiler.Unit, compiler.Options) error) error {
	memory.Prefault()
	var messages []error
	err := stage(units(p.files), c.compilerOptions(&messages))
	if diagnostics(err) != nil {
		p.explain(diagnostics(err))
		messages = append(messages, err)
	}
	if len(messages) > 0 {
		report.StyleOf(c.stderr).Write(c.stderr, errors.Join(messages...), p.text)
	}
	if diagnostics(err) != nil || errors.Is(err, compiler.ErrWarnings) {
		return errReported
	}
	return err
}

func (c *cli) compileEmbedded(p *program) (result *compiled.Program, err error) {
	err = c.withCompiler(p, func(units []compiler.Unit, o compiler.Options) (err error) {
		result, err = compiler.Compile(units, o)
		return err
	})
	return result, err
}

// inferSignatures is -i.
func (c *cli) inferSignatures(ctx context.Context, operands []string) error {
	c.backend = backendBytecode
	p, err := c.loadProgram(ctx, operands)
	if err != nil {
		return err
	}
	return c.withCompiler(p, func(units []compiler.Unit, o compiler.Options) error { return compiler.Infer(c.stdout, units, o) })
}

// execute runs a compiled program in this process.
func (c *cli) execute(p *compiled.Program, args []string) error {
	var trace io.Writer
	if c.trace {
		trace = c.stderr
	}
	process.ObeySignals()
	executable, _ := os.Executable() // the program has no use for an error
	system := prim.System{Args: args, Executable: executable, Stdin: c.stdin, Stdout: c.stdout, Stderr: c.stderr}
	if status := machine.Run(p, compiled.Options{System: system}, trace); status != 0 {
		return exitCode(status)
	}
	return nil
}

// runAttached runs the program that graft build attached to this executable, and
// exits. It returns if there is none.
func runAttached() {
	p, err := standalone.Attached()
	if err != nil {
		fmt.Fprintln(os.Stderr, "Fatal error:", err)
		os.Exit(int(errReported))
	}
	if p != nil {
		c := &cli{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
		os.Exit(c.exitStatus(c.execute(p, os.Args)))
	}
}
