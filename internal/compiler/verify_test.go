package compiler_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/compiler/optimize"
	"github.com/graft/graft/internal/compiler/translate"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/testing/randprog"
	"github.com/graft/graft/internal/typing/typecheck"
	"github.com/graft/graft/parse"
)

// A verifier checks the rules of the lambda form.
type verifier struct {
	inScope map[*lambda.Var]bool // has each variable that has been defined
	faults  []error
}

func verify(functions ...*lambda.Function) error {
	v := &verifier{inScope: map[*lambda.Var]bool{}}
	for _, f := range functions {
		v.function(f)
	}
	return errors.Join(v.faults[:min(len(v.faults), 5)]...)
}

func (v *verifier) require(holds bool, f *lambda.Function, b *lambda.Block, rule string) {
	if !holds {
		v.faults = append(v.faults, fmt.Errorf("%s, block %d: %s", f.Name, b.Index, rule))
	}
}

// dominated returns the blocks that each block of the ordered f dominates directly.
func dominated(f *lambda.Function) [][]*lambda.Block {
	parent, children := make([]int, len(f.Blocks)), make([][]*lambda.Block, len(f.Blocks))
	for _, b := range f.Blocks[1:] {
		common := b.Preds[0].From.Index
		for _, p := range b.Preds {
			if common >= b.Index {
				common = p.From.Index
			}
			for other := p.From.Index; other < b.Index && other != common; {
				other, common = min(other, common), parent[max(other, common)]
			}
		}
		parent[b.Index], children[common] = common, append(children[common], b)
	}
	return children
}

func (v *verifier) function(f *lambda.Function) {
	f.Order()
	children := dominated(f)
	var visit func(b *lambda.Block, params []*lambda.Var)
	visit = func(b *lambda.Block, params []*lambda.Var) {
		defined := v.block(f, b, params)
		v.edges(f, b)
		for _, child := range children[b.Index] {
			visit(child, child.Params)
		}
		for _, x := range defined {
			v.inScope[x] = false
		}
	}
	visit(f.Entry, f.Params)
}

func (v *verifier) block(f *lambda.Function, b *lambda.Block, params []*lambda.Var) (defined []*lambda.Var) {
	define := func(x *lambda.Var) {
		_, again := v.inScope[x]
		v.require(!again && x.Owner == f, f, b, "a variable is assigned twice, or outside its function")
		v.inScope[x], defined = true, append(defined, x)
	}
	use := func(x **lambda.Var) {
		v.require((*x).Const != nil || v.inScope[*x], f, b, "a use is not dominated by its definition")
	}
	for _, x := range params {
		define(x)
	}
	for _, in := range b.Code {
		for i := range in.Args {
			use(&in.Args[i])
		}
		if in.Dst != nil {
			define(in.Dst)
		} else if in.Op == lambda.Closure {
			for _, g := range in.Fns {
				define(g.Self)
			}
			for _, g := range in.Fns {
				v.function(g)
			}
		}
	}
	b.Operands(use)
	return defined
}

func (v *verifier) edges(f *lambda.Function, b *lambda.Block) {
	count := map[lambda.End]int{lambda.Jump: 1, lambda.If: 2, lambda.Try: 2, lambda.EndTry: 1}[b.End]
	v.require(len(b.Edges) == count || b.End == lambda.Switch, f, b, "the wrong number of edges")
	v.require(b.Handler == nil || b.End != lambda.Return && b.End != lambda.TailCall, f, b, "a return from inside a try")
	for i, e := range b.Edges {
		v.require(len(e.Args) == len(e.To.Params), f, b, "an edge with the wrong number of arguments")
		handler := b.Handler
		if b.End == lambda.Try && i == 0 {
			handler = b.Edges[1].To
		} else if b.End == lambda.EndTry && handler != nil {
			handler = handler.Handler
		}
		v.require(e.To.Handler == handler, f, b, "the ways into a block have different handlers")
	}
}

func TestEachStageKeepsTheRules(t *testing.T) {
	var sources []source
	for _, path := range slices.Concat(must(filepath.Glob("testdata/run/*.ml")), must(filepath.Glob("../tools/bench/testdata/programs/*.ml"))) {
		sources = append(sources, readSource(path))
	}
	for seed := range *seeds {
		sources = append(sources, source{fmt.Sprintf("seed%d.ml", *firstSeed+seed), randprog.Program(*firstSeed + seed)})
	}
	for _, s := range sources {
		checker := typecheck.NewProgram(typecheck.Options{HasPrimitive: translate.HasPrimitive})
		unit := must(checker.Unit("Test", must(parse.Implementation(s.name, []byte(s.text), parse.Options{})), nil, true))
		main := must(translate.New(checker, false).Program([]typecheck.Unit{unit}))
		if err := verify(main); err != nil {
			t.Fatalf("%s, translated: %v", s.name, err)
		}
		main = optimize.Program(main, true)
		if err := verify(main); err != nil {
			t.Fatalf("%s, optimized: %v", s.name, err)
		}
		if err := verify(lower.Lower(main, heap.NewImage(), false).Functions...); err != nil {
			t.Fatalf("%s, lowered: %v", s.name, err)
		}
	}
}

func TestVerifierFindsUseOutOfScope(t *testing.T) {
	f := lambda.NewFunction("f", nil)
	b := lambda.Build(f)
	then := &lambda.Block{}
	join := &lambda.Block{}
	b.If(f.NewParam("", lambda.Int), then, join)
	b.Block = then
	x := b.Op(lambda.Not, lambda.Int, f.Params[0])
	b.Join(join)
	b.Finish(lambda.Return, x)
	if verify(f) == nil {
		t.Error("no fault was found")
	}
}
