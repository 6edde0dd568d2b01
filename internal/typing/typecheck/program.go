package typecheck

import (
	"embed"
	"errors"
	"fmt"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/stdlib"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
	"github.com/graft/graft/parse"
)

// Options configures a [Program].
type Options struct {
	Warnings warning.Settings
	// Warn receives each warning that is on.
	Warn func(warning.Warning)
	// HasPrimitive reports whether an external of that name and arity can be compiled.
	HasPrimitive func(name string, arity int) bool
	// CheckOnly tells that the program will not be translated. It may then use objects, effects and any external.
	CheckOnly bool
	// distrust checks all of each module of the library, rather than what is used.
	distrust bool
}

// A Program checks units one after another. Each sees those before it, and the
// standard library, whose modules are checked when they are first named.
type Program struct {
	Options
	World   *types.World
	units   env // what a unit starts with: the library, and the units before it
	library map[string]*types.Symbol
	repl    *checker
	// interfaces has those of the units that have no implementation yet.
	interfaces map[string]pendingInterface
	at         ast.Node // what is being checked
	// hasRecursion is set once there are recursive modules, whose types may turn cyclic.
	hasRecursion bool
	anyWeak      bool // some item may have left a weak type variable
}

// A pendingInterface is a unit whose implementation may come later.
type pendingInterface struct {
	sym    *types.Symbol
	file   *ast.File
	hidden *types.Symbol // what its name meant before, or nil
}

// formats is the one module of the library that does not see Stdlib.
const formats = "CamlinternalFormatBasics"

// NewProgram returns a program that has no unit yet.
func NewProgram(options Options) *Program {
	p := &Program{Options: options, World: types.NewWorld(), library: map[string]*types.Symbol{}}
	p.interfaces = map[string]pendingInterface{}
	p.World.Library = p.Library
	p.World.Stdlib = p.Library("Stdlib")
	p.units = p.initial("")
	return p
}

func (p *Program) newChecker(e env) *checker {
	if e.names == nil {
		e.names = map[types.Key]*binding{}
	}
	c := &checker{Program: p, w: p.World, annotated: map[typed.Expr]bool{}, env: e}
	if p.CheckOnly {
		c.refined = map[*types.Symbol]bool{}
	}
	return c
}

// initial returns the env that a module starts with.
func (p *Program) initial(module string) env {
	e := env{names: map[types.Key]*binding{}}
	for _, s := range p.World.Initial {
		e.add(s)
	}
	if module != "Stdlib" && module != formats {
		e.open(p.World.Stdlib)
	}
	return e
}

// userChecker returns a checker that adds to the env of the units, so there is one at a time.
func (p *Program) userChecker() *checker {
	c := p.newChecker(p.units)
	c.warnings = p.Warnings
	return c
}

// inUnit checks one file, and then forgets the names that it has bound.
func (p *Program) inUnit(check func(c *checker)) {
	c := p.userChecker()
	defer func(start envMark) {
		c.env.restore(start)
		p.units = c.env
	}(c.env.mark())
	check(c)
	c.finish()
}

// inLibrary checks a part of the library, where an error is a fault of graft's.
func (p *Program) inLibrary(module string, e env, check func(c *checker) error) {
	p.World.Isolated(func() {
		var syntax error
		at := p.at
		c := p.newChecker(e)
		c.trusted = !p.distrust
		err := p.catchFailure(func() { syntax = check(c) })
		p.at, err = at, errors.Join(syntax, err)
		if err != nil {
			panic(fmt.Sprintf("the library's module %s: %v", module, err))
		}
	})
}

// interfaces has those of the library's modules that are only for checking, and have no implementation.
//
//go:embed interfaces
var interfaces embed.FS

// Library returns a module of the standard library, or nil.
func (p *Program) Library(name string) *types.Symbol {
	if s := p.library[name]; s != nil {
		return s
	}
	_, text, ok := stdlib.Source(name)
	if !ok && p.CheckOnly && stdlib.Lacks("Stdlib", name) {
		intf, err := interfaces.ReadFile("interfaces/" + stdlib.FileName(name) + "i")
		text, ok = string(intf), err == nil
	}
	if !ok {
		return nil
	}
	p.inLibrary(name, p.initial(name), func(c *checker) error {
		items, err := parse.SigItems(stdlib.FileName(name)+"i", text, parse.Options{})
		p.library[name] = p.World.NewSymbol(types.ModuleSymbol, name, 0, c.signature(items))
		return err
	})
	return p.library[name]
}

// LibraryCode returns the implementation of s, or nil if s is not a module of the library.
func (p *Program) LibraryCode(s *types.Symbol) (code *typed.Structure) {
	if p.library[s.Name] != s {
		return nil
	}
	text, _, _ := stdlib.Source(s.Name)
	p.inLibrary(s.Name, p.initial(s.Name), func(c *checker) error {
		items, err := parse.Items(stdlib.FileName(s.Name), text, parse.Options{})
		code = c.structure(items)
		return err
	})
	return code
}

// A Unit is a checked implementation.
type Unit struct {
	Sym  *types.Symbol // has the interface's type, if there is one
	Code *typed.Structure
}

// Unit checks a module that has an implementation, an interface or both, and makes
// it visible to later units. If sealed, it must have no weak type variable.
func (p *Program) Unit(name string, impl, intf *ast.File, sealed bool) (u Unit, err error) {
	err = p.catchFailure(func() { u = p.unit(name, impl, intf, sealed) })
	return u, err
}

func (p *Program) unit(name string, impl, intf *ast.File, sealed bool) (u Unit) {
	var sig *types.Signature
	key := types.Key{Kind: types.ModuleSymbol, Name: name}
	if pending, ok := p.interfaces[name]; ok && intf == nil {
		// Its interface came earlier, with other units in between. It does not see itself.
		u.Sym, intf = pending.sym, pending.file
		sig = u.Sym.ModuleType().(*types.Signature)
		p.units.bind(key, types.Part{Of: pending.hidden})
		delete(p.interfaces, name)
	} else if intf != nil {
		p.inUnit(func(c *checker) { sig = c.signature(intf.SigItems) })
	}
	if impl != nil {
		p.inUnit(func(c *checker) {
			u.Code = c.structure(impl.Items)
			if intf == nil {
				sig = u.Code.Sig
				c.export(sig)
			} else if bad := p.World.Include(u.Code.Sig, sig); bad != nil {
				title := "The implementation " + quote(impl.Name) + " does not match the interface " + quote(intf.Name)
				failInclusion(ast.AtLine(impl.Name, 1), title+":", bad)
			}
			if sealed {
				c.checkGeneralized(sig)
			}
		})
	}
	if u.Sym == nil {
		u.Sym = p.World.NewSymbol(types.ModuleSymbol, name, 0, sig)
	}
	if impl == nil {
		p.interfaces[name] = pendingInterface{u.Sym, intf, p.units.find(key)}
	}
	p.units.add(u.Sym)
	return u
}

func (c *checker) finish() {
	for _, check := range c.delayed {
		c.w.Refuel()
		check()
	}
	c.delayed = nil
}

// checkGeneralized rejects a signature that has weak type variables.
func (c *checker) checkGeneralized(mt types.ModuleType) {
	switch mt := mt.(type) {
	case *types.Functor:
		c.checkGeneralized(mt.Result)
	case *types.Signature:
		for _, item := range mt.Items {
			if item.Kind == types.ModuleSymbol {
				c.checkGeneralized(item.ModuleType())
			}
			if item.Kind != types.ValueSymbol {
				continue
			}
			c.w.Refuel()
			t := item.Value().Type
			vars := c.w.Variables(t)
			if i := slices.IndexFunc(vars, func(v *types.Type) bool { return v.Level != types.Generic }); i >= 0 {
				p := c.w.Printer(t)
				fail(item.Loc, "The type of this expression, %s,\ncontains the non-generalizable type variable(s): %s.",
					quote(p.Scheme(t)), quote(p.Scheme(vars[i])))
			}
		}
	}
}

// Phrase checks items after the earlier phrases, and passes them to use. Their
// names are forgotten if either fails. What ran may have filled a weak type
// variable, so only a type error restores those.
func (p *Program) Phrase(list []ast.Item, use func(*typed.Structure) error) error {
	if p.repl == nil {
		p.repl = p.userChecker()
		p.World.Shadowers = p.repl.env.shadowers
	}
	c := p.repl
	before, snapshot := *c, p.World.Snapshot()
	mark := c.env.mark()
	var code *typed.Structure
	err := p.catchFailure(func() {
		code = c.items(list, &items{})
		c.export(code.Sig)
		for _, o := range c.env.opens {
			o.usage.Note(types.Mentioned) // a later phrase may need it
		}
		c.finish()
	})
	if err != nil {
		p.World.Restore(snapshot)
	} else {
		p.World.Keep()
		err = use(code)
	}
	if err != nil {
		c.env.restore(mark)
		before.env = c.env
		*c = before
	}
	return err
}

// Names reports whether, after the phrases so far, key is a constructor or a field of the type s.
func (p *Program) Names(key types.Key, s *types.Symbol) (found bool) {
	p.repl.env.findParts(key, func(part types.Part) bool {
		found = part.Of == s
		return false
	})
	return found
}
