package variantsconv

// This file writes the derived values.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/iterate"
)

// emit defines the values, in ppx_variants_conv's order.
func (v *variant) emit() {
	var functions, described, testers, getters []derive.Value
	var members []iterate.Member
	for rank, c := range v.constructors {
		values := make([]ast.Expr, len(c.params))
		for i, param := range c.params {
			values[i] = param.Expr
		}
		function := v.Lambda(c.params, term{Expr: v.Construct(c.Alternative, values), Type: c.result})
		functions = append(functions, v.Value(c.name, function))

		t := v.Type("$1 Variantslib.Variant.t", function.Type)
		build := function.Expr // the function's name may be hidden by then, as is_a for Is_a is by the test for A
		if !strings.HasPrefix(c.name, "is_") && !strings.HasSuffix(c.name, "_val") {
			build = v.Ident(c.name)
		}
		record := v.Expr("{ Variantslib.Variant.name = $1; rank = $2; constructor = $3 }", c.Name, rank, build)
		described = append(described, v.Value(c.name, term{Expr: record, Type: t}))
		members = append(members, iterate.Member{Label: c.name, Args: []term{{Expr: v.Ident(c.name), Type: t}}})

		testers = append(testers, v.Value("is_"+c.name, v.tester(c)))
		if !c.isGADT { // its arguments may have types that cannot escape
			getters = append(getters, v.Value(c.name+"_val", v.getter(c)))
		}
	}
	v.Emit(false, functions...)
	v.Emit(false, testers...)
	v.Emit(false, getters...)
	v.Module(v.ModuleName("Variants"), func() {
		v.Emit(false, described...)
		v.Emit(false, v.iterators(members)...)
	})
}

func (v *variant) iterators(members []iterate.Member) []derive.Value {
	values := []derive.Value{
		v.Value("fold", v.Lambda(v.Fold(members))),
		v.Value("iter", v.Lambda(v.Iter(members))),
	}
	if !v.isGADT {
		values = append(values, v.Value("map", v.mapper(members)), v.Value("make_matcher", v.matcher(members)))
	}
	loc := v.Loc.Ghost()
	rank := v.match(func(i int, _ []term) ast.Expr { return ast.NewInt(loc, i) })
	name := v.match(func(i int, _ []term) ast.Expr { return ast.NewString(loc, v.constructors[i].Name) })
	descriptions := make([]ast.Expr, len(v.constructors))
	for i, c := range v.constructors {
		descriptions[i] = v.Expr("$1, $2", c.Name, len(c.params))
	}
	return append(values,
		v.Value("to_rank", v.reader(rank, v.Type("int"))),
		v.Value("to_name", v.reader(name, v.Type("string"))),
		v.Value("descriptions", term{Expr: v.Expr("[$1...]", descriptions), Type: v.Type("(string * int) list")}),
	)
}

// reader returns the function of v.self whose body is a match on it.
func (v *variant) reader(body ast.Expr, result ast.Type) term {
	f := v.Lambda([]term{v.self}, term{Expr: body, Type: result})
	if !v.isGADT {
		return f
	}
	// Each case may refine the parameters, so they must be locally abstract.
	instance := v.Instance(v.Decl, "")
	locals := make([]ast.Name, len(instance.Args))
	for i := range locals {
		locals[i] = v.Fresh("param")
		instance.Args[i] = v.Type("$1", locals[i])
	}
	f.Expr = v.Expr("fun ($1 : $2) -> $3", v.Binder(v.self), instance, body)
	for _, local := range locals {
		f.Expr = &ast.NewType{Meta: v.Meta(), Name: local, Body: f.Expr}
	}
	return f
}

// match takes v.self apart, and goes on with what body makes of a constructor's rank and arguments.
func (v *variant) match(body func(rank int, args []term) ast.Expr) ast.Expr {
	rank := -1
	return v.Cases(v.shape, v.self.Expr, func(_ *derive.Alternative, parts []ast.Expr) ast.Expr {
		rank++
		args := slices.Clone(v.constructors[rank].params)
		for i, part := range parts {
			args[i].Expr = part
		}
		return body(rank, args)
	})
}

// matchOne is the match of v.self that has one case of its own, and the template otherwise for the rest.
func (v *variant) matchOne(pattern ast.Pattern, body ast.Expr, otherwise string) ast.Expr {
	cases := []*ast.Case{{Pattern: pattern, Body: body}}
	if len(v.constructors) > 1 {
		cases = append(cases, &ast.Case{Pattern: &ast.AnyPattern{Meta: v.Meta()}, Body: v.Constant(otherwise)})
	}
	return v.Match(v.self.Expr, cases)
}

func (v *variant) tester(c constructor) term {
	pattern, _ := v.Destruct(c.Alternative, "x")
	return v.reader(v.matchOne(pattern, v.Constant("true"), "false"), v.Type("bool"))
}

// getter returns the function that gives the arguments of c. Each field of an inline record is under a tag.
func (v *variant) getter(c constructor) term {
	pattern, parts := v.Destruct(c.Alternative, "x")
	types := make([]ast.Type, len(parts))
	for i, param := range c.params {
		types[i] = param.Type
		if param.Label != "" {
			parts[i] = &ast.Variant{Meta: v.Meta(), Tag: param.Label, Arg: parts[i]}
			types[i] = v.Type("[ `$1 of $2 ]", param.Label, param.Type)
		}
	}
	if len(parts) == 0 {
		parts, types = []ast.Expr{v.Constant("()")}, []ast.Type{v.Type("unit")}
	}
	body := v.matchOne(pattern, v.Expr("Some $1", ast.NewTuple(v.Loc.Ghost(), parts...)), "None")
	return v.Lambda([]term{v.self}, term{Expr: body, Type: v.Type("$1 option", v.Type("($1...)", types))})
}

// mapper returns Variants.map, which hands the arguments of a value to its constructor's callback.
func (v *variant) mapper(members []iterate.Member) term {
	result := v.NewType("result")
	params := []term{v.self}
	body := v.match(func(rank int, args []term) ast.Expr {
		callback, call := v.Callback(members[rank], slices.Concat(members[rank].Args, args), result)
		params = append(params, callback)
		return call.Expr
	})
	return v.Lambda(params, term{Expr: body, Type: result})
}

// matcher returns Variants.make_matcher, which first asks each callback for its constructor's function.
func (v *variant) matcher(members []iterate.Member) term {
	result := v.NewType("result")
	orUnit := func(args []term) []term {
		if len(args) > 0 {
			return args
		}
		return []term{{Expr: v.Constant("()"), Type: v.Type("unit")}}
	}
	stages := make([]ast.Type, len(members))
	for i, c := range v.constructors {
		stages[i] = v.Arrow(orUnit(c.params), result)
	}
	return v.Lambda(v.Staged(members, stages, func(functions []ast.Expr) term {
		body := v.match(func(rank int, args []term) ast.Expr { return v.Call(functions[rank], orUnit(args)...) })
		return v.reader(body, result)
	}))
}
