// Package optcomp is the pass for conditional compilation, as in ppx_optcomp.
package optcomp

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// Pass obeys [%%if], [%%define] and the other directives, and [@if].
var Pass = &mapper.Pass{
	Name:  "optcomp",
	Doc:   "[%%if ocaml_version >= (5, 0, 0)] … [%%else] … [%%endif] keeps code on a condition",
	Setup: setup,
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	var given []definition
	flags.Func("define", "define a variable, as `NAME[=EXPR]`", func(argument string) error {
		d, err := parseDefinition(argument)
		given = append(given, d)
		return err
	})
	undefined := flags.StringArray("undef", nil, "make `NAME` known but not defined")
	names := directiveNames()
	return func(c *mapper.Context) []mapper.Rule {
		variables := sync.OnceValue(func() *env {
			e := predefined(c)
			for _, d := range given {
				e.set(d.name, d.value)
			}
			for _, name := range *undefined {
				e.set(name, nil)
			}
			return e
		})
		c.Checkpoint(func() func() {
			mark := variables().mark()
			return func() { variables().restore(mark) }
		})
		return []mapper.Rule{mapper.Traverse(func(c *mapper.Context) *mapper.Mapper {
			if !slices.ContainsFunc(names, c.Mentions) {
				return nil
			}
			return (&processor{c: c, env: variables(), importing: map[string]int{}}).mapper()
		}, names...)}
	}
}

// predefined returns the variables that ppx_optcomp has. Asking for the patch or the
// target may read files and run the compiler.
func predefined(c *mapper.Context) *env {
	patch, target := sync.OnceValue(c.Patch), sync.OnceValue(c.Target)
	hostIs := func(architecture string) variable {
		return variable{value: func() value { return boolean(target().Architecture == architecture) }}
	}
	version := func() value { return tuple{integer(c.Version() / 100), integer(c.Version() % 100), integer(patch())} }
	e := &env{variables: map[string]variable{
		"ocaml_version": {value: version},
		"os_type":       {value: func() value { return text(target().OSType) }},
		"flambda":       {value: func() value { return boolean(target().Flambda) }},
		"host_is_i386":  hostIs("i386"),
		"host_is_amd64": hostIs("amd64"),
		"host_is_arm64": hostIs("arm64"),
	}}
	e.set("flambda_backend", boolean(false))
	e.set("flambda2", boolean(false))
	return e
}

// A definition is one -define.
type definition struct {
	name  string
	value value
}

func parseDefinition(argument string) (definition, error) {
	name, source, ok := strings.Cut(argument, "=")
	if !ok {
		source = "()"
	}
	e, err := parse.Expr("-define", source, parse.Options{})
	if err != nil {
		return definition{}, err
	}
	v, err := (&env{variables: map[string]variable{}}).evaluate(e)
	if err != nil {
		return definition{}, fmt.Errorf("%w (a string needs its double quotes)", err)
	}
	return definition{name, v}, nil
}

// A processor works on one file.
type processor struct {
	c         *mapper.Context
	env       *env
	importing map[string]int // how many times over each file is being read, by its real path
	imports   int            // so far
	depth     int            // of lists of items
}

func (p *processor) mapper() *mapper.Mapper {
	p.env.show = func(loc ast.Loc, v value) { p.c.AtLoc(loc).Warn("SHOW " + v.String()) }
	return &mapper.Mapper{
		OnItems:           block(p, (*mapper.Mapper).Item),
		OnSigItems:        block(p, (*mapper.Mapper).SigItem),
		OnClassFields:     block(p, (*mapper.Mapper).ClassField),
		OnClassTypeFields: block(p, (*mapper.Mapper).ClassTypeField),
		OnConstructorDecls: func(m *mapper.Mapper, list []*ast.ConstructorDecl) []*ast.ConstructorDecl {
			return filterMap(list, func(d *ast.ConstructorDecl) (*ast.ConstructorDecl, bool) {
				if d, ok := guarded(p, d); ok {
					return m.ConstructorDecl(d), true
				}
				return nil, false
			})
		},
		OnCases: p.cases,
	}
}

func (p *processor) cases(m *mapper.Mapper, list []*ast.Case) []*ast.Case {
	kept := filterMap(list, func(k *ast.Case) (*ast.Case, bool) {
		pattern, ok := guarded(p, k.Pattern)
		if !ok {
			return nil, false
		}
		if pattern != k.Pattern {
			k = &ast.Case{Pattern: pattern, Guard: k.Guard, Body: k.Body}
		}
		return m.Case(k), true
	})
	if len(kept) == 0 && len(list) > 0 {
		p.c.Report(p.c.At(list[0].Pattern).Errorf("The conditions leave no case here."))
		return list
	}
	return kept
}

// guarded returns n without its [@if], and whether that lets it stay.
func guarded[N ast.Node](p *processor, n N) (N, bool) {
	condition, ok := mapper.NewAttribute(prefix+"if", mapper.Expr).Get(p.c, n)
	if !ok {
		return n, true
	}
	keep, err := p.env.holds(condition)
	p.c.Report(err)
	isIf := func(a *ast.Attribute) bool { return strings.TrimPrefix(a.Name.Text, prefix) == "if" }
	return ast.WithAttrs(n, slices.DeleteFunc(slices.Clone(n.Attributes()), isIf)), keep || err != nil
}

// filterMap returns what f makes of the elements that it keeps, or list itself if
// that is no change.
func filterMap[N comparable](list []N, f func(N) (N, bool)) []N {
	var out []N
	for i, n := range list {
		mapped, keep := f(n)
		if out == nil && (!keep || mapped != n) {
			out = append(make([]N, 0, len(list)), list[:i]...)
		}
		if out != nil && keep {
			out = append(out, mapped)
		}
	}
	if out == nil {
		return list
	}
	return out
}
