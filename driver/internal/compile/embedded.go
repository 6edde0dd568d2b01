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
	"github.com/graft/graft/driver/internal/toolchain"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/machine"
	"github.com/graft/graft/internal/machine/prim"
	compiled "github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/machine/standalone"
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

// withCompiler calls a stage of the compiler on p, and reports its warnings and its error.
func (c command) withCompiler(p *program, stage func([]compiler.Unit, compiler.Options) error) error {
	var messages []error
	err := stage(units(p.files), c.Embedded(c.Config, &messages))
	if chain.Diagnostics(err) != nil {
		p.explain(chain.Diagnostics(err))
		messages = append(messages, err)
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
