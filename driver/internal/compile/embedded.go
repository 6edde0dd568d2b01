package compile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/machine"
	"github.com/graft/graft/internal/machine/prim"
	compiled "github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/machine/standalone"
)

// units pairs the interfaces and implementations of ordered files.
func units(files []*ast.File) (list []compiler.Unit) {
	for _, module := range modules(files, nil) {
		u := compiler.Unit{Name: module.Name}
		for _, f := range module.Files {
			if f.Interface {
				u.Intf = f
			} else {
				u.Impl = f
			}
		}
		list = append(list, u)
	}
	return list
}

// withCompiler calls a stage of the compiler on p, and reports its warnings and its error.
func (c command) withCompiler(p *program, stage func([]compiler.Unit, compiler.Options) error) error {
	var messages []error
	err := stage(units(p.files), c.Embedded(c.Config, &messages))
	if errs := chain.Diagnostics(err); errs != nil {
		errs = p.withAllMissing(errs)
		p.explain(errs)
		messages = append(messages, errs)
	}
	if len(messages) > 0 {
		report.StyleOf(c.Reader.Stderr).Write(c.Reader.Stderr, errors.Join(messages...), p.text)
	}
	if chain.Diagnostics(err) != nil || errors.Is(err, compiler.ErrWarnings) {
		return exit.Reported
	}
	return err
}

func (c command) compileEmbedded(p *program) (result *compiled.Program, err error) {
	err = c.withCompiler(p, func(units []compiler.Unit, o compiler.Options) (err error) {
		result, err = compiler.Compile(units, o)
		return err
	})
	return result, err
}

// execute runs a compiled program in this process.
func execute(p *compiled.Program, system prim.System, trace io.Writer) error {
	process.ObeySignals()
	system.Executable, _ = os.Executable() // the program has no use for an error
	status := machine.Run(p, compiled.Options{System: system}, trace)
	if status != 0 {
		return exit.Code(status)
	}
	return nil
}

// RunAttached runs the program that graft build attached to this executable, and
// exits. It returns if there is none.
func RunAttached() {
	p, err := standalone.Attached()
	if err != nil {
		fmt.Fprintln(os.Stderr, "Fatal error:", err)
		os.Exit(int(exit.Reported))
	}
	if p != nil {
		system := prim.System{Args: os.Args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
		os.Exit(exit.Status(os.Stderr, execute(p, system, nil)))
	}
}
