// Package bench is the pass for benchmarks that stand next to the code, as in ppx_bench.
// They register themselves with ppx_bench's runtime library, where core_bench finds them.
package bench

import (
	"cmp"
	"slices"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/enclose"
	"github.com/graft/graft/passes/internal/quoted"
)

// Pass expands let%bench, let%bench_fun and let%bench_module.
var Pass = &mapper.Pass{
	Name:  "bench",
	Doc:   `let%bench "name" = e is a benchmark for core_bench; it is dropped outside a library`,
	Setup: setup,
}

// A parameter is what a benchmark is repeated for: [@indexed name = values].
type parameter struct {
	name   ast.Name
	values ast.Expr
}

var (
	parameterShape = mapper.NewShape("a name, = and a list", func(e ast.Expr) (p parameter, ok bool) {
		ok = mapper.Match(e, "$1 = $2", &p.name, &p.values)
		return p, ok
	})
	indexed    = mapper.NewAttribute("bench.indexed", parameterShape)
	params     = mapper.NewAttribute("bench.params", parameterShape)
	nameSuffix = mapper.NewAttribute("bench.name_suffix", mapper.Expr)
)

// A suite is the benchmarks of one file.
type suite struct {
	library        string
	drop, deadCode bool
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	var given suite
	flags.StringVar(&given.library, "inline-test-lib", "", "the `NAME` of the library, in place of dune's")
	flags.BoolVar(&given.drop, "bench-drop", false, "drop the benchmarks")
	flags.BoolVar(&given.deadCode, "bench-drop-with-deadcode", false, "only type-check the benchmarks")
	return func(c *mapper.Context) []mapper.Rule {
		c.Checkpoint(nil)
		s := given
		return []mapper.Rule{
			mapper.Traverse(s.prepare),
			mapper.ItemExtension("bench", mapper.Items, s.rule(expression)),
			mapper.ItemExtension("bench_fun", mapper.Items, s.rule(function)),
			mapper.ItemExtension("bench_module", mapper.Items, s.rule(module)),
		}
	}
}

// cookie returns the string or the name that a cookie holds, or "".
func cookie(c *mapper.Context, name string) (text string) {
	if value := c.Cookie(name); value != nil {
		mapper.Match(value, "$1", &text)
	}
	return text
}

// prepare reads the cookies, and returns the mapper that tells the runtime the library's name.
func (s *suite) prepare(c *mapper.Context) *mapper.Mapper {
	if !slices.ContainsFunc([]string{"bench", "bench_fun", "bench_module"}, c.Mentions) {
		return nil
	}
	s.library = cmp.Or(s.library, cookie(c, "library-name"))
	switch setting := cookie(c, "inline-bench"); setting {
	case "":
	case "drop":
		s.drop = true
	case "drop_with_deadcode":
		s.deadCode = true
	default:
		c.Report(c.Errorf("The cookie inline-bench is %s, but must be drop or drop_with_deadcode.", setting))
	}
	s.drop = s.drop || s.library == ""
	if s.drop || s.deadCode {
		return nil
	}
	return &mapper.Mapper{OnFile: func(_ *mapper.Mapper, f *ast.File) *ast.File {
		return enclose.File(f,
			c.Items("let () = Ppx_bench_lib.Benchmark_accumulator.Current_libname.set $1", s.library),
			c.Items("let () = Ppx_bench_lib.Benchmark_accumulator.Current_libname.unset ()"))
	}}
}

// An entry is what a benchmark gives to the runtime.
type entry struct {
	register string // the runtime's function
	name     ast.Expr
	code     string
	end      ast.Pos
	value    ast.Expr
}

// A form makes the entry for one of the extensions.
type form func(c *mapper.Context, name string, b *ast.Binding) (entry, error)

func (s *suite) rule(f form) func(*mapper.Context, []ast.Item) ([]ast.Item, error) {
	return func(c *mapper.Context, items []ast.Item) ([]ast.Item, error) {
		name, binding, ok := named(items)
		if !ok {
			return nil, c.Errorf(`A benchmark is written let%%bench "name" = ….`)
		}
		e, err := f(c, name, binding)
		if err != nil || s.drop {
			return nil, err
		}
		runtime := ast.NewPath(c.Loc.Ghost(), "Ppx_bench_lib", "Benchmark_accumulator")
		wanted := c.Expr("$1", runtime.Dot("add_environment_var"))
		if s.deadCode {
			wanted = c.Expr("false")
		}
		start, line := c.Loc.Start(), c.Loc.Start().Line()
		path := derive.Place(c)
		return c.Items(`let () =
			if $1 then $2 ~name:$3 ~code:$4 ~type_conv_path:$5 ~filename:$6 ~line:$7 ~startpos:$8 ~endpos:$9 $10`,
			wanted, runtime.Dot(e.register), e.name, e.code, path, line.File, line.Number,
			start.Column(), e.end.Offset()-line.Start, e.value), nil
	}
}

// named returns the one binding of items, whose pattern must be a string.
func named(items []ast.Item) (name string, b *ast.Binding, ok bool) {
	if len(items) != 1 {
		return "", nil, false
	}
	item, ok := items[0].(*ast.ValueItem)
	if !ok || item.Rec || len(item.Bindings) != 1 {
		return "", nil, false
	}
	b = item.Bindings[0]
	literal, ok := b.Pattern.(*ast.LiteralPattern)
	if !ok || literal.Value.Kind != ast.StringConstant {
		return "", nil, false
	}
	return literal.Value.Text, b, true
}

func expression(c *mapper.Context, name string, b *ast.Binding) (entry, error) {
	return timed(c, name, b, c.Expr("fun () -> $1", b.Value)), nil
}

func function(c *mapper.Context, name string, b *ast.Binding) (entry, error) {
	return timed(c, name, b, b.Value), nil
}

// timed returns the entry that times the calls of thunk. The dead call of ignore makes the
// compiler warn if the benchmark is a partial application.
func timed(c *mapper.Context, name string, b *ast.Binding, thunk ast.Expr) entry {
	e := entry{register: "add_bench", name: c.Expr("$1", name), code: quoted.Expr(b.Value), end: c.Loc.End()}
	p, repeated := indexed.Get(c, b.Pattern)
	if repeated {
		p.values = c.Expr("List.map (fun i -> string_of_int i, i) $1", p.values)
	} else {
		p, repeated = params.Get(c, b.Pattern)
	}
	if !repeated {
		e.value = c.Expr("let f `init = $1 in if false then Ppx_bench_lib.Export.ignore (f `init ());"+
			"Ppx_bench_lib.Benchmark_accumulator.Entry.Regular_thunk f", thunk)
		return e
	}
	e.value = c.Expr(`
		let values = $1 and f $2 = $3 in
		if false then Ppx_bench_lib.Export.ignore (f (snd (List.hd values)) ());
		Ppx_bench_lib.Benchmark_accumulator.Entry.Parameterised_thunk
		  { Ppx_bench_lib.Benchmark_accumulator.Entry.arg_name = $4; params = values; thunk = f }`,
		p.values, p.name, thunk, p.name.Text)
	return e
}

func module(c *mapper.Context, name string, b *ast.Binding) (entry, error) {
	pack, ok := b.Value.(*ast.Pack)
	if !ok {
		return entry{}, c.At(b.Value).Errorf("let%%bench_module takes a module, as in (module struct … end).")
	}
	e := entry{register: "add_bench_module", name: c.Expr("$1", name), end: pack.Module.Location().End()}
	if suffix, ok := nameSuffix.Get(c, b.Pattern); ok {
		e.name = c.Expr("$1 ^ $2", name, suffix)
	}
	e.value = c.Expr("fun () -> let module _ = $1 in ()", pack.Module)
	return e, nil
}
