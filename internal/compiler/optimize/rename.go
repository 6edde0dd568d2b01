package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// rename replaces each variable that b uses, also in its closures.
func rename(b *lambda.Block, to func(*lambda.Var) *lambda.Var) {
	b.AllOperands(func(v **lambda.Var) { *v = to(*v) })
	for _, in := range b.Code {
		for _, g := range in.Fns {
			if slices.ContainsFunc(g.Free, func(free lambda.FreeVar) bool { return to(free.Var) != free.Var }) {
				for _, inner := range g.Blocks {
					rename(inner, to)
				}
				g.Count()
			}
		}
	}
}

// A renaming maps some variables of a function to others, which may be renamed too.
type renaming struct {
	f  *lambda.Function
	to []*lambda.Var
}

func (r *renaming) add(from, to *lambda.Var) {
	if n := int(r.f.Vars) - len(r.to); n > 0 {
		r.to = append(r.to, make([]*lambda.Var, n)...)
	}
	r.to[from.ID] = to
}

func (r *renaming) has(v *lambda.Var) bool {
	return v.Owner == r.f && int(v.ID) < len(r.to) && r.to[v.ID] != nil
}

func (r *renaming) find(v *lambda.Var) *lambda.Var {
	root := v
	for r.has(root) {
		root = r.to[root.ID]
	}
	for v != root {
		v, r.to[v.ID] = r.to[v.ID], root
	}
	return root
}

func (r *renaming) apply() {
	if r.to != nil {
		for _, b := range r.f.Blocks {
			rename(b, r.find)
		}
	}
}

// dropSameParams removes each parameter of a block that always gets the same value.
func dropSameParams(f *lambda.Function) bool {
	r := renaming{f: f}
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			for i, param := range b.Params {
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
