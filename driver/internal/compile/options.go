package compile

import (
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/driver/internal/toolchain"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/typing/warning"
)

// The back ends: those of graft's own compiler, and the installed compilers.
const (
	Native   = "native"
	Bytecode = "bytecode"
	OCamlopt = "ocamlopt"
	OCamlc   = "ocamlc"
)

// Options holds what the flags ask of a compiler.
type Options struct {
	Backend   string
	Toolchain toolchain.Options // for an installed compiler

	// The rest is for graft's own.
	NoOptimize                     bool
	DumpLambda, DumpInstr, DumpAsm bool
	// Verify checks the intermediate code after each pass.
	Verify bool
	Trace  bool
}

func (o Options) isEmbedded() bool { return o.Backend == Native || o.Backend == Bytecode }

// Embedded returns the options of graft's own compiler. Its warnings are added to a list.
func (o Options) Embedded(config *pipeline.Config, warnings *[]error) compiler.Options {
	result := compiler.Options{
		Native:     o.Backend == Native,
		NoOptimize: o.NoOptimize,
		Verify:     o.Verify,
		Warnings:   config.WarningSettings(),
		Warn:       func(w warning.Warning) { *warnings = append(*warnings, pipeline.Remark(w)) },
	}
	if o.DumpLambda {
		result.Lambda = config.Reader.Stderr
	}
	if o.DumpInstr || o.DumpAsm {
		result.Listing = config.Reader.Stderr
	}
	return result
}
