// Package compiler runs the stages of graft's own compiler, in order:
//
//	typecheck → translate → optimize → lower → bytecode or amd64
package compiler

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/amd64"
	"github.com/graft/graft/internal/compiler/bytecode"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/compiler/optimize"
	"github.com/graft/graft/internal/compiler/translate"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/typing/typecheck"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// A Unit is a module of the program. It has an implementation, an interface, or both.
type Unit struct {
	Name       string
	Impl, Intf *ast.File
}

// Options configures a compilation.
type Options struct {
	Native     bool
	NoOptimize bool
	// Verify checks the intermediate code after each pass, and names the pass that broke it.
	Verify   bool
	Warnings warning.Settings
	// Warn receives each warning that is on. It may be nil.
	Warn func(warning.Warning)
	// Lambda gets the optimized code, and Listing the bytecode or machine code, if set.
	Lambda, Listing io.Writer
}

// ErrWarnings is the error of a program that has warnings which were made errors.
var ErrWarnings = errors.New("some warnings are errors")

// A checker is a type checker that remembers whether a warning was fatal.
type checker struct {
	*typecheck.Program
	fatal bool
}

// newChecker returns a checker for a program that will be translated or, if checkOnly, will not.
func newChecker(options *Options, checkOnly bool) *checker {
	c := &checker{}
	warn := func(w warning.Warning) {
		c.fatal = c.fatal || w.IsError
		if options.Warn != nil {
			options.Warn(w)
		}
	}
	c.Program = typecheck.NewProgram(typecheck.Options{
		Warnings:     options.Warnings,
		HasPrimitive: translate.HasPrimitive,
		Warn:         warn,
		CheckOnly:    checkOnly,
	})
	return c
}

// verdict returns err, or ErrWarnings if there was a fatal warning since the last verdict.
func (c *checker) verdict(err error) error {
	if err == nil && c.fatal {
		err = ErrWarnings
	}
	c.fatal = false
	return err
}

func (c *checker) units(units []Unit, sealed bool) (checked []typecheck.Unit, err error) {
	for _, u := range units {
		unit, err := c.Unit(u.Name, u.Impl, u.Intf, sealed)
		err = c.verdict(err)
		if err != nil {
			return nil, err
		}
		checked = append(checked, unit)
	}
	return checked, nil
}

// Compile compiles a whole program.
func Compile(units []Unit, options Options) (*program.Program, error) {
	c := newChecker(&options, false)
	checked, err := c.units(units, true)
	if err != nil {
		return nil, err
	}
	main, err := translate.New(c.Program, false).Program(checked)
	if err != nil {
		return nil, err
	}
	lowered, err := options.lower(main, heap.NewImage(), false)
	if err != nil {
		return nil, err
	}
	if options.Native {
		return amd64.Compile(lowered, options.Listing)
	}
	return bytecode.Compile(lowered, bytecode.Options{Listing: options.Listing})
}

// lower runs the stages between translation and a back end. See [lower.Lower] for image and open.
func (o *Options) lower(main *lambda.Function, image *heap.Image, open bool) (*lower.Program, error) {
	if err := o.verify("translate", main); err != nil {
		return nil, err
	}
	main, err := optimize.Program(main, optimize.Options{Disabled: o.NoOptimize, Verify: o.Verify})
	if err != nil {
		return nil, err
	}
	if o.Lambda != nil {
		if err := lambda.Fprint(o.Lambda, main); err != nil {
			return nil, err
		}
	}
	lowered := lower.Lower(main, image, open)
	return lowered, o.verify("lower", lowered.Functions...)
}

// verify checks the functions that a pass has made, if that is asked for.
func (o *Options) verify(pass string, functions ...*lambda.Function) error {
	if !o.Verify {
		return nil
	}
	for _, f := range functions {
		if err := f.Verify(); err != nil {
			return &lambda.PassError{Pass: pass, Err: err}
		}
	}
	return nil
}

// Infer writes the signature of each unit's implementation, or else of its interface.
func Infer(w io.Writer, units []Unit, options Options) error {
	c := newChecker(&options, true)
	checked, err := c.units(units, false)
	for _, u := range checked {
		sig := u.Sym.ModuleType().(*types.Signature)
		if u.Code != nil {
			sig = u.Code.Sig
		}
		if lines := c.World.Printer().Items(sig.Items, 0); err == nil && len(lines) > 0 {
			_, err = fmt.Fprintln(w, strings.Join(lines, "\n"))
		}
	}
	return err
}
