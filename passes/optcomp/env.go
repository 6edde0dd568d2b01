package optcomp

import (
	"maps"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
)

// An env holds the variables in scope.
type env struct {
	variables map[string]variable
	trail     []shadowed
	show      func(ast.Loc, value) // may be nil
}

// A variable has one of its fields set, or none if it is known to be undefined.
type variable struct {
	value func() value // a predefined one is worked out only if it is used
	macro *macro
}

func (v variable) isDefined() bool { return v.value != nil || v.macro != nil }

// shadowed is what a name meant before it was set.
type shadowed struct {
	name     string
	variable variable
	known    bool
}

// set gives name a value, or makes it undefined if v is nil.
func (e *env) set(name string, v value) {
	if v == nil {
		e.declare(name, variable{})
	} else {
		e.declare(name, variable{value: func() value { return v }})
	}
}

func (e *env) declare(name string, v variable) {
	old, known := e.variables[name]
	e.trail = append(e.trail, shadowed{name, old, known})
	e.variables[name] = v
}

// mark returns the point that restore goes back to.
func (e *env) mark() int { return len(e.trail) }

func (e *env) restore(mark int) {
	for _, s := range slices.Backward(e.trail[mark:]) {
		if s.known {
			e.variables[s.name] = s.variable
		} else {
			delete(e.variables, s.name)
		}
	}
	e.trail = e.trail[:mark]
}

// maxCandidates keeps the time for many errors among many variables linear.
const maxCandidates = 500

// defined fails for a name that was never heard of, which is likely a slip.
func (e *env) defined(name ast.Path) (bool, error) {
	if v, known := e.variables[name.String()]; known {
		return v.isDefined(), nil
	}
	hint := ""
	if len(e.variables) <= maxCandidates {
		hint = spell.Hint(name.String(), slices.Sorted(maps.Keys(e.variables)))
	}
	if hint == "" {
		hint = "Declare it with [%%define] or [%%undef], or the flag -define or -undef."
	}
	return false, ast.Errorf(name.Loc, "Unknown variable %s.", name).Notef(ast.Loc{}, "%s", hint)
}

func (e *env) lookup(name ast.Path) (value, error) {
	defined, err := e.defined(name)
	v := e.variables[name.String()]
	switch {
	case err != nil:
		return nil, err
	case !defined:
		return nil, ast.Errorf(name.Loc, "The variable %s is undefined.", name)
	case v.macro == nil:
		return v.value(), nil
	}
	result, err := e.macroValue(name.String(), v.macro)
	if err != nil {
		return nil, ast.Errorf(name.Loc, "The macro %s has no value: %v.", name, err).
			Notef(v.macro.loc, "It is defined here.")
	}
	return bounded(name.Loc, result, nil)
}
