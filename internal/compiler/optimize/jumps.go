package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// These passes shorten paths through the graph.
//
// Jump threading looks for a small join block that branches on one of its parameters, as
// comes of inlining a function that returns a bool or an option. A predecessor that passes
// a value which decides the branch gets its own copy of the block, and the next round folds
// the copy's branch away. A variable of the block that is used later then has several
// definitions, so single-assignment form is rebuilt for it (ssa.go).

// isLocal reports whether all the uses of v are in b.
func isLocal(b *lambda.Block, v *lambda.Var) bool {
	uses := int32(0)
	b.AllOperands(func(p **lambda.Var) {
		if *p == v {
			uses++
		}
	})
	return uses == v.Uses
}

// skipEmptyBlocks redirects the edges into each block that does nothing but jump.
func skipEmptyBlocks(f *lambda.Function) (changed bool) {
	if len(f.Blocks) == 1 {
		return false
	}
	empty := make([]bool, len(f.Blocks))
	skipped := make([]*lambda.Block, 0, 32)
	for _, b := range f.Blocks {
		empty[b.Index] = len(b.Code) == 0 && b.End == lambda.Jump && !b.IsHeader() && len(b.Params) <= 8 &&
			!slices.ContainsFunc(b.Params, func(p *lambda.Var) bool { return !isLocal(b, p) })
		if empty[b.Index] {
			skipped = append(skipped, b)
		}
	}
	// Going backwards, an empty block's own edge has been redirected already, so a chain of them is skipped whole.
	for _, b := range slices.Backward(f.Blocks) {
		for i, e := range b.Edges {
			if !empty[e.To.Index] || b.End == lambda.Try {
				continue
			}
			next := e.To.Edges[0]
			b.Edges[i] = lambda.Edge{To: next.To, Args: slices.Clone(next.Args)}
			changed = true
			// Substitute this edge's arguments for the skipped block's parameters.
			for j, arg := range next.Args {
				if k := slices.Index(e.To.Params, arg); k >= 0 {
					b.Edges[i].Args[j] = e.Args[k]
				}
			}
		}
	}
	if changed {
		f.Order()
	}
	for _, b := range skipped {
		if !f.Reaches(b) {
			f.Pool.PutBlock(b)
		}
	}
	return changed
}

// testedParam returns the position of the parameter that b branches on or returns, if b is
// a join that is cheap to copy. Otherwise it returns -1.
func testedParam(b *lambda.Block) int {
	const maxCode, maxEdges = 3, 12
	if len(b.Preds) < 2 || b.IsHeader() || b.Arg == nil || b.End == lambda.Raise {
		return -1
	}
	costly := func(in *lambda.Instr) bool { return !in.Movable() || in.Op == lambda.Closure || in.Allocates() }
	if len(b.Code) > maxCode || len(b.Edges) > maxEdges || slices.ContainsFunc(b.Code, costly) {
		return -1
	}
	// Trace the condition back through operations on one variable, as in "tag p = 1".
	v := b.Arg
	for b.End != lambda.Return && v.Def != nil && slices.Contains(b.Code, v.Def) && lambda.AllConstant(v.Def.Args[1:]) {
		v = v.Def.Args[0]
	}
	return slices.Index(b.Params, v)
}

// threadJumps gives a copy of a small block to each edge that passes it a value
// which decides its branch. The next round folds the copies away.
func threadJumps(f *lambda.Function) (changed bool) {
	var redefined []*mutableVar // by ID, the variables that now have a definition in each copy too
	for _, b := range f.Blocks {
		i := testedParam(b)
		if i < 0 {
			continue
		}
		for _, p := range b.Preds {
			arg := p.Edge().Args[i]
			_, _, isKnown := arg.Block()
			decides := isKnown || arg.Const != nil || arg.Def != nil && arg.Def.Op.IsPredicate()
			// A bare return is always copied, which may put a call in tail position.
			if b.End == lambda.Return && len(b.Code) == 0 || b.End != lambda.Return && decides {
				p.Edge().To, changed = duplicate(f, b, &redefined), true
			}
		}
	}
	if !changed {
		return false
	}
	f.Order()
	if redefined == nil {
		return true
	}
	// Give each use of those variables the definition that reaches it.
	r := newSSABuilder(f)
	for _, x := range redefined {
		if x != nil {
			r.placePhis(x)
		}
	}
	for _, b := range f.Blocks {
		rename(b, func(v *lambda.Var) *lambda.Var {
			if v.Owner == f && int(v.ID) < len(redefined) && redefined[v.ID] != nil {
				return r.valueAtEnd(redefined[v.ID], b)
			}
			return v
		})
	}
	r.finish()
	dropRedundantParams(f)
	return true
}

// duplicate returns a copy of b. Each variable of b that later blocks use is noted in
// redefined, with its definition in b and that in the copy.
func duplicate(f *lambda.Function, b *lambda.Block, redefined *[]*mutableVar) *lambda.Block {
	c := f.Pool.Block()
	c.End = b.End
	c.Arg = b.Arg
	c.Values = b.Values
	c.Rare = b.Rare
	copies := map[*lambda.Var]*lambda.Var{}
	fresh := func(v *lambda.Var) *lambda.Var {
		copies[v] = f.NewVar(v.Name, v.Kind)
		if isLocal(b, v) {
			return copies[v]
		}
		if *redefined == nil {
			*redefined = make([]*mutableVar, f.Vars)
		}
		x := &(*redefined)[v.ID]
		if *x == nil {
			*x = &mutableVar{name: v.Name, kind: v.Kind}
			(*x).assign(b, v)
		}
		(*x).assign(c, copies[v])
		return copies[v]
	}
	for _, p := range b.Params {
		c.Params = append(c.Params, fresh(p))
	}
	for _, in := range b.Code {
		again := f.Pool.Instr(in)
		again.Args = slices.Clone(in.Args)
		again.Dst = fresh(in.Dst)
		again.Dst.Def = again
		c.Code = append(c.Code, again)
	}
	for _, e := range b.Edges {
		c.Edges = append(c.Edges, lambda.Edge{To: e.To, Args: slices.Clone(e.Args)})
	}
	// Make the copy use its own variables.
	c.AllOperands(func(v **lambda.Var) {
		if to := copies[*v]; to != nil {
			*v = to
		}
	})
	return c
}
