package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// dropRedundantParams removes each parameter of a block that gets only one value, apart from
// itself around a loop. Removing one can make another redundant, so it runs to a fixed point.
func dropRedundantParams(f *lambda.Function) bool {
	r := renaming{f: f}
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			for i, param := range b.Params {
				// only is the one value that the predecessors pass, or nil if there are two.
				var only *lambda.Var
				for _, p := range b.Preds {
					if arg := r.find(p.Edge().Args[i]); only == nil && arg != param {
						only = arg
					} else if arg != param && !sameValue(arg, only) {
						only = nil
						break
					}
				}
				if only != nil {
					r.add(param, only)
					changed = true
				}
			}
			dropParams(b, r.has)
		}
	}
	r.apply()
	return r.to != nil
}

// dropParams removes parameters from b, and their arguments from the edges into it.
func dropParams(b *lambda.Block, drop func(*lambda.Var) bool) {
	if !slices.ContainsFunc(b.Params, drop) {
		return
	}
	keep := func(list []*lambda.Var) (kept []*lambda.Var) {
		for i, p := range b.Params {
			if !drop(p) {
				kept = append(kept, list[i])
			}
		}
		return kept
	}
	for _, p := range b.Preds {
		p.Edge().Args = keep(p.Edge().Args)
	}
	b.Params = keep(b.Params)
}

// maxUnboxedFields is the size of the largest block that is passed as its fields.
const maxUnboxedFields = 8

// unboxParams passes the fields of a block in place of the block, where every predecessor
// builds one of the same shape only to pass it, as in "let a, b = if c then x, y else y, x".
// The block is rebuilt after the join, and the next round removes that unless it is needed whole.
func unboxParams(f *lambda.Function) (changed bool) {
	for _, b := range f.Blocks {
		for i := 0; i < len(b.Params) && len(b.Preds) > 1; i++ {
			tag, size, ok := commonShape(b, i)
			if !ok {
				continue
			}
			// The parameter becomes the result of a Make, whose operands are the new parameters.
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

// commonShape returns the tag and size of the blocks that b's predecessors pass for
// parameter i, if they agree and unboxing saves at least one allocation.
func commonShape(b *lambda.Block, i int) (tag heap.Tag, size int, ok bool) {
	const maxParams = 12
	built := false
	for j, p := range b.Preds {
		arg := p.Edge().Args[i]
		t, fields, isKnown := arg.Block()
		neededElsewhere := arg.Const == nil && (arg.Uses > 1 || arg.Owner != b.Params[i].Owner)
		if !isKnown || neededElsewhere || j > 0 && (t != tag || len(fields) != size) {
			return 0, 0, false
		}
		tag = t
		size = len(fields)
		built = built || arg.Const == nil
	}
	return tag, size, built && size <= maxUnboxedFields && len(b.Params)+size <= maxParams && tag != heap.ExceptionTag
}
