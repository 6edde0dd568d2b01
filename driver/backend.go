package driver

import (
	"slices"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"github.com/graft/graft/internal/machine/native"
	"github.com/graft/graft/internal/typing/warning"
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
			possible = slices.DeleteFunc(possible, func(b string) bool { return !slices.Contains(allowed, b) })
			if len(possible) == 0 {
				err = usageErrorf(o.flags.Name(), "-%s needs -backend %s", f.Name, allowed[0])
			}
		}
	})
	if err != nil {
		return err
	}
	o.backend = possible[0]
	if o.backend == backendNative && !native.Supported {
		o.backend = backendBytecode
	}
	return nil
}

func backendFlags(o *options, fs *pflag.FlagSet) {
	choice(fs, &o.backend, "backend", "compile with this `BACKEND`", backendNative, backendBytecode, "ocamlopt", "ocamlc")
	fs.StringSliceVar(&o.compiler.Packages, "package", nil, "compile and link with these findlib packages (`A,B`)")
	fs.Func("ocaml-flags", "give these `'WORDS'` to ocamlc or ocamlopt", func(text string) error {
		words, err := shellquote.Split(text)
		o.compiler.Flags = append(o.compiler.Flags, words...)
		return err
	})
}

func buildFlags(o *options, fs *pflag.FlagSet) {
	fs.StringVar(&o.output, "o", "", "write the executable to `PROG`")
}
