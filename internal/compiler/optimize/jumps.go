package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// loopify turns the calls that f makes of itself in tail position into jumps.
func loopify(f *lambda.Function) bool {
	var header *lambda.Block
	for _, b := range f.Blocks {
		call := b.TailCall()
		if call == nil || call.Args[0] != f.Self || len(call.Args) != len(f.Params)+1 {
			continue
		}
		header = f.Entry
		b.Code = b.Code[:len(b.Code)-1]
		b.End = lambda.Jump
		b.Arg = nil
		b.Edges = []lambda.Edge{{To: header, Args: call.Args[1:]}}
	}
	if header == nil {
		return false
	}
	r := renaming{f: f}
	for _, p := range f.Params {
		header.Params = append(header.Params, f.NewVar(p.Name, p.Kind))
		r.add(p, header.Params[len(header.Params)-1])
	}
	r.apply()
	f.Entry = &lambda.Block{End: lambda.Jump, Edges: []lambda.Edge{{To: header, Args: slices.Clone(f.Params)}}}
	f.Order()
	return true
}

// isLocal reports whether b's own code and end have all the uses of v.
func isLocal(b *lambda.Block, v *lambda.Var) bool {
	uses := int32(0)
	b.AllOperands(func(p **lambda.Var) {
		if *p == v {
			uses++
		}
	})
	return uses == v.Uses
}

// skipEmptyBlocks sends the edges into a block that only jumps straight to its target,
// and leaves f ordered.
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
	for _, b := range slices.Backward(f.Blocks) {
		for i, e := range b.Edges {
			if !empty[e.To.Index] || b.End == lambda.Try {
				continue
			}
			next := e.To.Edges[0]
			b.Edges[i], changed = lambda.Edge{To: next.To, Args: slices.Clone(next.Args)}, true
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

// testedParam returns the position of the parameter that the small block b branches
// on or returns, or -1.
func testedParam(b *lambda.Block) int {
	const maxCode, maxEdges = 3, 12
	if len(b.Preds) < 2 || b.IsHeader() || len(b.Code) > maxCode || len(b.Edges) > maxEdges || b.Arg == nil || b.End == lambda.Raise ||
		slices.ContainsFunc(b.Code, func(in *lambda.Instr) bool { return !in.Movable() || in.Op == lambda.Closure || in.Allocates() }) {
		return -1
	}
	v := b.Arg
	for b.End != lambda.Return && v.Def != nil && slices.Contains(b.Code, v.Def) && lambda.AllConstant(v.Def.Args[1:]) {
		v = v.Def.Args[0]
	}
	return slices.Index(b.Params, v)
}

// threadJumps gives a copy of a small block to each edge that passes it a value
// which decides its branch. The next round folds the copies away.
func threadJumps(f *lambda.Function) (changed bool) {
	var repairs []*variable // by the variables that are defined in a block and its copies
	for _, b := range f.Blocks {
		i := testedParam(b)
		if i < 0 {
			continue
		}
		for _, p := range b.Preds {
			arg := p.Edge().Args[i]
			_, _, isKnown := arg.Block()
			decides := isKnown || arg.Const != nil || arg.Def != nil && arg.Def.Op.IsPredicate()
			if b.End == lambda.Return && len(b.Code) == 0 || b.End != lambda.Return && decides {
				p.Edge().To, changed = duplicate(f, b, &repairs), true
			}
		}
	}
	if !changed {
		return false
	}
	f.Order()
	if repairs == nil {
		return true
	}
	r := newRepair(f)
	for _, x := range repairs {
		if x != nil {
			r.locate(x)
		}
	}
	for _, b := range f.Blocks {
		rename(b, func(v *lambda.Var) *lambda.Var {
			if v.Owner == f && int(v.ID) < len(repairs) && repairs[v.ID] != nil {
				return r.after(repairs[v.ID], b)
			}
			return v
		})
	}
	r.finish()
	dropSameParams(f)
	return true
}

// duplicate returns a copy of b, and notes in repairs what both define for later blocks.
func duplicate(f *lambda.Function, b *lambda.Block, repairs *[]*variable) *lambda.Block {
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
		if *repairs == nil {
			*repairs = make([]*variable, f.Vars)
		}
		x := &(*repairs)[v.ID]
		if *x == nil {
			*x = &variable{name: v.Name, kind: v.Kind}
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
		again.Args, again.Dst = slices.Clone(in.Args), fresh(in.Dst)
		again.Dst.Def, c.Code = again, append(c.Code, again)
	}
	for _, e := range b.Edges {
		c.Edges = append(c.Edges, lambda.Edge{To: e.To, Args: slices.Clone(e.Args)})
	}
	c.AllOperands(func(v **lambda.Var) {
		if to := copies[*v]; to != nil {
			*v = to
		}
	})
	return c
}

// spreadParams passes the fields of a block in place of the block, where every edge
// builds one of the same shape for the purpose. It is rebuilt after the join, which
// the next round undoes unless it is needed whole.
func spreadParams(f *lambda.Function) (changed bool) {
	for _, b := range f.Blocks {
		for i := 0; i < len(b.Params) && len(b.Preds) > 1; i++ {
			tag, size, ok := commonShape(b, i)
			if !ok {
				continue
			}
			whole := b.Params[i]
			whole.Def = &lambda.Instr{Op: lambda.Make, Aux: int32(tag), Dst: whole}
			kind := lambda.Any
			if tag == heap.FloatArrayTag {
				kind, whole.Def.Kind = lambda.Float, lambda.Float
			}
			for range size {
				whole.Def.Args = append(whole.Def.Args, f.NewVar("", kind))
			}
			b.Params = slices.Concat(b.Params[:i], whole.Def.Args, b.Params[i+1:])
			b.Code = slices.Insert(b.Code, 0, whole.Def)
			for _, p := range b.Preds {
				args := p.Edge().Args
				_, fields, _ := args[i].Block()
				p.Edge().Args = slices.Concat(args[:i], fields, args[i+1:])
			}
			i, changed = i+size-1, true
		}
	}
	return changed
}

func commonShape(b *lambda.Block, i int) (tag heap.Tag, size int, ok bool) {
	const maxParams = 12
	built := false
	for j, p := range b.Preds {
		arg := p.Edge().Args[i]
		t, fields, isKnown := arg.Block()
		if !isKnown || j > 0 && (t != tag || len(fields) != size) || arg.Const == nil && (arg.Uses > 1 || arg.Owner != b.Params[i].Owner) {
			return 0, 0, false
		}
		tag = t
		size = len(fields)
		built = built || arg.Const == nil
	}
	return tag, size, built && size <= maxSpread && len(b.Params)+size <= maxParams && tag != heap.ExceptionTag
}
