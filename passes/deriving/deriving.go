// Package deriving is the pass that writes functions from type definitions, as
// ppx_deriving and ppx_deriving_yojson do:
//
//	type t = Leaf | Node of t * int * t [@@deriving show, eq, ord]
//
// Each derived function says what to do for each kind of shape, and package derive does
// the rest: parameters, recursion, signatures and calls to the functions of other types.
package deriving

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Pass serves [@@deriving …] and the inline forms such as [%show: t].
var Pass = &mapper.Pass{
	Name: "deriving",
	Doc:  "[@@deriving show, eq, ord, enum, iter, map, fold, make, yojson] writes functions from a type",
	Setup: func(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		yojson3 := flags.Bool("yojson3", false, "in signatures and for extensible types, use the JSON type of Yojson 3, which has no tuples or variants")
		leave := flags.StringSlice(leaveFlag, nil, "leave the derivers with these `NAMES` to another pass")
		return func(c *mapper.Context) []mapper.Rule {
			f := &file{yojson3: *yojson3 || hasYojson3(c), leave: *leave}
			c.Checkpoint(f.save)
			return slices.DeleteFunc(f.rules(), f.leaves)
		}
	},
	Validate: func(flags *pflag.FlagSet) error {
		leave, err := flags.GetStringSlice(leaveFlag)
		for _, name := range leave {
			if !slices.ContainsFunc(new(file).rules(), func(r mapper.Rule) bool { return isDeriver(r, name) }) {
				return fmt.Errorf("-%s names %q, which is none of its derivers", leaveFlag, name)
			}
		}
		return err
	},
}

// hasYojson3 reports whether ppx_graft has found Yojson 3 or later.
func hasYojson3(c *mapper.Context) bool {
	version, _ := ast.StringValue(c.Cookie("graft.version.yojson"))
	first, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(first)
	return major >= 3
}

const leaveFlag = "leave-deriver"

// isDeriver reports whether r is a deriver with one of these names.
func isDeriver(r mapper.Rule, names ...string) bool {
	d, ok := r.(*mapper.Deriver)
	return ok && slices.Contains(names, d.Name)
}

// leaves reports whether r is for a deriver that is left to another pass.
func (f *file) leaves(r mapper.Rule) bool { return r == nil || isDeriver(r, f.leave...) }

// A file is the state of the pass over one file.
type file struct {
	yojson3 bool
	leave   []string
	names   names // see [generator.names]
}

// save notes the state before a phrase. The survey need not go back, as it may list too much.
func (f *file) save() (restore func()) {
	saved := *f
	return func() { *f = saved }
}

func (f *file) rules() []mapper.Rule {
	pp, show := printFunction(), showWrapper()
	equal, compare := equalFunction(), compareFunction()
	iter := iterFunction()
	mapping := mapFunction()
	fold := foldFunction()
	encode, decode := encodeFunction(), decodeFunction()
	f.names.functions = map[string][]*function{
		"show": {pp}, "pp": {pp}, "eq": {equal}, "ord": {compare}, "iter": {iter}, "map": {mapping}, "fold": {fold},
		"yojson": {encode, decode}, "to_yojson": {encode}, "of_yojson": {decode},
	}
	return []mapper.Rule{
		f.deriver("show", showOptions(), pp.attributes, func(g *generator) { g.define(pp, show) }),
		f.deriver("pp", showOptions(), pp.attributes, func(g *generator) { g.define(pp, nil) }),
		f.plainDeriver("eq", equal),
		f.plainDeriver("ord", compare),
		f.plainDeriver("iter", iter),
		f.plainDeriver("map", mapping),
		f.plainDeriver("fold", fold),
		f.deriver("enum", nil, []mapper.Rule{valueAttr}, deriveEnum),
		f.makeDeriver("make"),
		f.makeDeriver("create"),
		f.jsonDeriver("yojson", encode, decode),
		f.jsonDeriver("to_yojson", encode, nil),
		f.jsonDeriver("of_yojson", nil, decode),

		f.inline("show", pp, show),
		f.inline("pp", pp, nil),
		f.inline("eq", equal, nil),
		f.inline("ord", compare, nil),
		f.inline("iter", iter, nil),
		f.inline("fold", fold, nil),
		f.inline("to_yojson", encode, nil),
		f.inline("of_yojson", decode, nil),
		f.inline("map", mapping, nil),
	}
}

// deriver returns the rule that runs generate, in structures and signatures alike.
func (f *file) deriver(name string, options []mapper.AnyOption, attrs []mapper.Rule, generate func(*generator)) *mapper.Deriver {
	d := derive.New(name, func(kit *derive.Generator) {
		g := &generator{Generator: kit, file: f}
		if !g.InSignature {
			g.names() // a later phrase may ask about this one
		}
		generate(g)
	})
	d.Options, d.Attributes = options, attrs
	d.Repeats = false // the options on the first type of a group hold for all
	return d
}

func (f *file) plainDeriver(name string, fn *function) *mapper.Deriver {
	return f.deriver(name, nil, fn.attributes, func(g *generator) { g.define(fn, nil) })
}

// inline returns the rule for [%name: t] and [%derive.name: t], or nil if the deriver is left to another pass.
func (f *file) inline(name string, fn *function, w *wrapper) mapper.Rule {
	if slices.Contains(f.leave, name) || strings.HasSuffix(name, "_yojson") && slices.Contains(f.leave, "yojson") {
		return nil
	}
	payload := mapper.Type
	if name == "map" { // let%map belongs to another pass
		payload = mapper.Shared(payload)
	}
	return mapper.ExprExtension("derive."+name, payload, func(c *mapper.Context, t ast.Type) (ast.Expr, error) {
		return f.expand(c, name, fn, w, t), nil
	})
}

// expand returns fn, or its wrapper w, for the type t.
func (f *file) expand(c *mapper.Context, name string, fn *function, w *wrapper, t ast.Type) ast.Expr {
	g := &generator{Generator: derive.NewInline(c, name), file: f}
	g.use(fn)
	g.Function.ParamPrefix = paramPrefix
	params, _ := g.BindVariables(derive.FreeVariables(t))
	if !fn.inlineParams { // the functions for the variables are those in the user's scope
		params = nil
	}
	e := g.Fun(params, g.Closure(g.Read(t)))
	if w != nil {
		e = w.body(g, e)
	}
	return g.Quiet(e)
}
