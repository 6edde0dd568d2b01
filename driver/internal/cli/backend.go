package cli

import (
	"context"
	"slices"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"github.com/graft/graft/driver/internal/compile"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/internal/machine/native"
	"github.com/graft/graft/internal/typing/warning"
)

func warningFlags(o *options, fs *pflag.FlagSet) {
	declare := func(name, usage string, apply func(*warning.Settings, string) error) {
		fs.Func(name, usage, func(spec string) error {
			o.Warnings = append(o.Warnings, func(s *warning.Settings) error { return apply(s, spec) })
			o.compile.Toolchain.Flags = append(o.compile.Toolchain.Flags, "-"+name, spec)
			return apply(&warning.Settings{}, spec)
		})
	}
	declare("w", "turn warnings on and off by a `LIST` such as +a-4, as in ocamlc", (*warning.Settings).Enable)
	declare("warn-error", "make the warnings of a `LIST` errors", (*warning.Settings).MakeFatal)
}

func inferFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.result.infer, "i", false, "type-check after the chain, and print the inferred signature")
}

func codeFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.compile.NoOptimize, "O0", false, "turn the optimizer off")
	fs.BoolVar(&o.compile.DumpLambda, "dlambda", false, "dump the intermediate code, after the optimizer")
	fs.BoolVar(&o.compile.Verify, "dverify", false, "check the intermediate code after each pass of the compiler")
	fs.BoolVar(&o.compile.DumpInstr, "dinstr", false, "dump the bytecode")
}

func nativeFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.compile.DumpAsm, "dasm", false, "dump the machine code")
}

func traceFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.compile.Trace, "trace", false, "print each instruction of bytecode as it is run")
}

func backendFlags(o *options, fs *pflag.FlagSet) {
	choice(fs, &o.compile.Backend, "backend", "compile with this `BACKEND`",
		compile.Native, compile.Bytecode, compile.OCamlopt, compile.OCamlc)
	fs.StringSliceVar(&o.compile.Toolchain.Packages, "package", nil,
		"compile and link with these findlib packages (`A,B`)")
	fs.Func("ocaml-flags", "give these `'WORDS'` to ocamlc or ocamlopt", func(text string) error {
		words, err := shellquote.Split(text)
		o.compile.Toolchain.Flags = append(o.compile.Toolchain.Flags, words...)
		return err
	})
}

func buildFlags(o *options, fs *pflag.FlagSet) {
	fs.StringVar(&o.Writer.Path, "o", "", "write the executable to `PROG`")
}

// chooseBackend settles -backend, which the flags gave as named. Without that flag, the
// other flags and the system decide.
func chooseBackend(flags *pflag.FlagSet, named string) (string, error) {
	embedded := []string{compile.Native, compile.Bytecode}
	installed := []string{compile.OCamlopt, compile.OCamlc}
	needs := map[string][]string{
		"dasm":        {compile.Native},
		"dinstr":      {compile.Bytecode},
		"trace":       {compile.Bytecode},
		"O0":          embedded,
		"dlambda":     embedded,
		"dverify":     embedded,
		"package":     installed,
		"ocaml-flags": installed,
	}
	possible := slices.Concat(embedded, installed)
	if flags.Changed("backend") {
		possible = []string{named}
	}
	var err error
	flags.Visit(func(f *pflag.Flag) {
		if allowed := needs[f.Name]; allowed != nil && err == nil {
			possible = slices.DeleteFunc(possible, func(b string) bool { return !slices.Contains(allowed, b) })
			if len(possible) == 0 {
				err = exit.Usagef(flags.Name(), "-%s needs -backend %s", f.Name, allowed[0])
			}
		}
	})
	if err != nil {
		return "", err
	}
	if possible[0] == compile.Native && !native.Supported {
		return compile.Bytecode, nil
	}
	return possible[0], nil
}

// runProgram is the command "graft run".
func runProgram(ctx context.Context, c *pipeline.Config, o compile.Options, flags *pflag.FlagSet,
	operands []string) (err error) {
	o.Backend, err = chooseBackend(flags, o.Backend)
	if err != nil {
		return err
	}
	operands, args := cutAtDashes(flags, operands)
	return compile.Run(ctx, c, o, operands, args)
}

// buildProgram is the command "graft build".
func buildProgram(ctx context.Context, c *pipeline.Config, o compile.Options, flags *pflag.FlagSet,
	operands []string) (err error) {
	switch c.Writer.Path {
	case "":
		return exit.Usagef("build", "build needs -o, with the name of the executable")
	case "-":
		return exit.Usagef("build", "build writes an executable, so -o must name a file")
	}
	o.Backend, err = chooseBackend(flags, o.Backend)
	if err != nil {
		return err
	}
	return compile.Build(ctx, c, o, operands)
}
