package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/batch"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/driver/internal/toolchain"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/compiler/warning"
	"github.com/graft/graft/internal/machine"
	"github.com/graft/graft/internal/machine/native"
	"github.com/graft/graft/internal/machine/prim"
	compiled "github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/machine/standalone"
)

// The back ends of graft's own compiler.
const (
	backendNative   = "native"
	backendBytecode = "bytecode"
)

// embeddedOptions holds the flags of graft's own compiler.
type embeddedOptions struct {
	infer, noOptimize                     bool
	dumpLambda, dumpInstr, dumpAsm, trace bool
	// warnings has the changes that -w and -warn-error make, in order.
	warnings []func(*warning.Settings) error
}

func warningFlags(o *options, fs *pflag.FlagSet) {
	declare := func(name, usage string, apply func(*warning.Settings, string) error) {
		fs.Func(name, usage, func(spec string) error {
			o.warnings = append(o.warnings, func(s *warning.Settings) error { return apply(s, spec) })
			o.compiler.Flags = append(o.compiler.Flags, "-"+name, spec)
			return apply(&warning.Settings{}, spec)
		})
	}
	declare("w", "turn warnings on and off by a `LIST` such as +a-4, as in ocamlc", (*warning.Settings).Enable)
	declare("warn-error", "make the warnings of a `LIST` errors", (*warning.Settings).MakeFatal)
}

func inferFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.infer, "i", false, "type-check after the chain, and print the inferred signature")
}

func codeFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.noOptimize, "O0", false, "turn the optimizer off")
	fs.BoolVar(&o.dumpLambda, "dlambda", false, "dump the intermediate code, after the optimizer")
	fs.BoolVar(&o.dumpInstr, "dinstr", false, "dump the bytecode")
}

func nativeFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.dumpAsm, "dasm", false, "dump the machine code")
}

func traceFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.trace, "trace", false, "print each instruction of bytecode as it is run")
}

func (o *options) isEmbedded() bool {
	return o.backend == backendNative || o.backend == backendBytecode
}

// chooseBackend settles -backend. Without it, the other flags and the system decide.
func (o *options) chooseBackend() error {
	needs := map[string][]string{
		"dasm": {backendNative}, "dinstr": {backendBytecode}, "trace": {backendBytecode},
		"O0": {backendNative, backendBytecode}, "dlambda": {backendNative, backendBytecode},
		"package": {"ocamlopt", "ocamlc"}, "ocaml-flags": {"ocamlopt", "ocamlc"},
	}
	possible := []string{backendNative, backendBytecode, "ocamlopt", "ocamlc"}
	if o.flags.Changed("backend") {
		possible = []string{o.backend}
	}
	var err error
	o.flags.Visit(func(f *pflag.Flag) {
		if allowed := needs[f.Name]; allowed != nil && err == nil {
			if possible = slices.DeleteFunc(possible, func(b string) bool { return !slices.Contains(allowed, b) }); len(possible) == 0 {
				err = usageErrorf(o.flags.Name(), "-%s needs -backend %s", f.Name, allowed[0])
			}
		}
	})
	if err != nil {
		return err
	}
	if o.backend = possible[0]; o.backend == backendNative && !native.Supported {
		o.backend = backendBytecode
	}
	return nil
}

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
	o := compiler.Options{Native: c.backend == backendNative, NoOptimize: c.noOptimize, Warnings: warning.Default()}
	for _, change := range c.warnings {
		_ = change(&o.Warnings) // it was tried when the flag was read
	}
	o.Warn = func(w warning.Warning) {
		*warnings = append(*warnings, &report.Remark{Loc: w.Loc, Title: w.Title(), Message: w.Message})
	}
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
	batch.Prefault()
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
