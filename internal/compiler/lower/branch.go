package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// fusedTest returns the instructions that become part of b's branch, and so need no
// register for their result: a test, the Tag of a Switch, or an equality with the Tag that it is on.
func fusedTest(b *lambda.Block) (fused []*lambda.Instr) {
	// Only the branch may use v, which is computed shortly before it.
	here := func(v *lambda.Var) bool {
		return v.Def != nil && v.Uses == 1 && slices.Contains(b.Code[max(len(b.Code)-8, 0):], v.Def)
	}
	v := b.Arg
	if b.End == lambda.If && here(v) && v.Def.Op.IsTest() {
		fused = append(fused, v.Def)
		if !v.Def.Op.IsEquality() || v.Def.Args[1].Const == nil {
			return fused
		}
		v = v.Def.Args[0]
	}
	if (b.End == lambda.If && fused != nil || b.End == lambda.Switch) && here(v) && v.Is(lambda.Tag) {
		fused = append(fused, v.Def)
	}
	return fused
}

// edge lowers e, and converts its arguments to the representations of its target's parameters.
func (b *body) edge(e lambda.Edge) lambda.Edge {
	to := b.blocks[e.To.Index]
	args := make([]*lambda.Var, len(e.Args))
	for i, param := range to.Params {
		args[i] = b.as(e.Args[i], param.Kind)
	}
	return lambda.Edge{To: to, Args: args}
}

// branchEdge lowers an edge of a branch. Its arguments are converted in a new block on the
// edge, so that the other edges do not pay for that.
func (b *body) branchEdge(e lambda.Edge) lambda.Edge {
	if len(e.Args) == 0 {
		return b.edge(e)
	}
	cache := b.cache
	b.cache = map[conversion]*lambda.Var{}
	between := b.Aside(&lambda.Block{Rare: e.To.Cold()}, func() { b.Finish(lambda.Jump, nil, b.edge(e)) })
	b.cache = cache
	return lambda.Edge{To: between}
}

func (b *body) end(block *lambda.Block, fused []*lambda.Instr) {
	if block.End == lambda.Jump {
		b.Finish(lambda.Jump, nil, b.edge(block.Edges[0]))
		return
	}
	edges := make([]lambda.Edge, len(block.Edges))
	for i, e := range block.Edges {
		edges[i] = b.branchEdge(e)
	}
	switch block.End {
	case lambda.Return:
		b.returnValue(b.find(block.Arg))
	case lambda.Raise:
		b.Finish(lambda.Raise, b.value(block.Arg))
	case lambda.If:
		b.condition(block.Arg, fused, edges)
	case lambda.Switch:
		s := switcher{body: b}
		if fused != nil {
			s.tagOf = b.value(fused[0].Args[0])
		} else {
			s.number = b.value(block.Arg)
		}
		s.lower(block.Values, edges)
	default:
		b.Finish(block.End, nil, edges...)
	}
}

func (b *body) branch(test *lambda.Instr, then, otherwise lambda.Edge) {
	test.Line, b.Block.Test = b.Line, test
	b.Finish(lambda.If, nil, then, otherwise)
}

func compare(op lambda.Op, v *lambda.Var, n int64) *lambda.Instr {
	return &lambda.Instr{Op: op, Kind: lambda.Int, Args: []*lambda.Var{v, lambda.Number(lambda.Int, n)}}
}

func hasTag(block *lambda.Var, tag int64) *lambda.Instr {
	return &lambda.Instr{Op: lambda.HasTag, Aux: int32(tag), Args: []*lambda.Var{block}}
}

// condition lowers an If, with the instructions that fusedTest has found.
func (b *body) condition(cond *lambda.Var, fused []*lambda.Instr, edges []lambda.Edge) {
	switch len(fused) {
	case 0:
		b.branch(compare(lambda.Ne, b.value(cond), 0), edges[0], edges[1])
	case 1:
		in := fused[0]
		test := &lambda.Instr{Op: in.Op, Kind: machineKind(in.Kind), Args: b.all(in.Args, in.Kind)}
		b.branch(test, edges[0], edges[1])
	default:
		then, otherwise := edges[0], edges[1]
		if fused[0].Op == lambda.Ne {
			then, otherwise = otherwise, then
		}
		b.branch(hasTag(b.value(fused[1].Args[0]), fused[0].Args[1].Const.Int), then, otherwise)
	}
}
