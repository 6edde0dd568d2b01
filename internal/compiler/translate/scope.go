package translate

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/typing/types"
)

// A scope maps bound symbols to what they stand for. Each symbol is bound at one
// place, so only an application of a functor needs a new scope.
type scope struct {
	names  map[*types.Symbol]entry
	parent *scope
}

func newScope(parent *scope) *scope { return &scope{map[*types.Symbol]entry{}, parent} }

// An entry is a *value, a primitive, a *cell or a [module].
type entry interface{ entry() }

// A value is a variable or an extension constructor.
type value struct {
	v      *lambda.Var
	force  func()         // sets v, if its definition has been deferred
	global *lambda.Global // where the REPL keeps it after its phrase
	// dps is the destination-passing variant of a [@tail_mod_cons] function: see modcons.go.
	dps *value
}

// A primitive is an external.
type primitive struct{ *types.Value }

// A cell holds a function of a recursive module that may not be defined yet.
type cell struct{ box *value }

func (*value) entry()    {}
func (primitive) entry() {}
func (*cell) entry()     {}

// newValue returns an entry for v.
func (t *Translator) newValue(v *lambda.Var) *value { return t.set(&value{}, v) }

func (t *Translator) set(x *value, v *lambda.Var) *value {
	if v.Fn != nil && t.once {
		v.Fn.TopLevel = true
	}
	if t.interactive && t.once {
		t.noteValue(x)
	}
	x.v, x.force = v, nil
	return x
}

func (t *Translator) bind(s *types.Symbol, v *lambda.Var) {
	if s.Kind == types.ModuleSymbol {
		t.scope.names[s] = &dynamic{t.newValue(v), s.ModuleType(), nil}
		return
	}
	if v.Name == "" && v.Const == nil {
		v.Name = s.Name
	}
	t.scope.names[s] = t.newValue(v)
}

// resolve returns what a path stands for.
func (t *Translator) resolve(s *types.Symbol) entry {
	if s.IsPrimitive() {
		return primitive{s.Value()}
	}
	if s.Parent != nil {
		return t.resolve(s.Parent).(module).member(t, s.Key())
	}
	if e := t.scope.find(s); e != nil {
		return e
	}
	// An unbound root is a module of the library that is needed for the first time.
	code := t.program.LibraryCode(s)
	if code == nil {
		panic(failure{ast.Errorf(ast.Loc{}, "No implementation is provided for the module %s.", s.Name)})
	}
	path := "Stdlib." + s.Name
	if s == t.w.Stdlib || s.Name == "CamlinternalLazy" {
		path = s.Name
	}
	t.noteModule(s)
	library := context{scope: t.root, path: path, unit: path, mode: inLibrary, once: true}
	t.inPrelude(library, func() { t.root.names[s] = t.structure(code) })
	return t.root.names[s]
}

func (s *scope) find(sym *types.Symbol) entry {
	for ; s != nil; s = s.parent {
		if e := s.names[sym]; e != nil {
			return e
		}
	}
	return nil
}

// variable returns the value of a symbol.
func (t *Translator) variable(s *types.Symbol) *lambda.Var {
	return t.asValue(t.resolve(s), nil, ast.Loc{})
}

// asValue returns an entry that is no module as a value. A primitive is given its type and place.
func (t *Translator) asValue(e entry, typ *types.Type, loc ast.Loc) *lambda.Var {
	switch e := e.(type) {
	case primitive:
		return t.primitiveValue(e, typ, loc)
	case *cell:
		return t.closure("recursive", 1, func(params []*lambda.Var) *lambda.Var {
			return t.Call(lambda.Any, t.current(e), params...)
		})
	}
	return t.read(e.(*value))
}

// read returns the variable that holds x, after emitting its definition if that was deferred.
func (t *Translator) read(x *value) *lambda.Var {
	if x.force != nil {
		x.force()
	}
	if x.global != nil && x.v.Const == nil {
		return t.Append(&lambda.Instr{Op: lambda.GetGlobal, Global: x.global}, x.v.Kind)
	}
	return x.v
}

// current returns the function that is in c now.
func (t *Translator) current(c *cell) *lambda.Var {
	return t.Append(&lambda.Instr{Op: lambda.Get, Args: []*lambda.Var{t.read(c.box)}}, lambda.NoFloat)
}
