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

// A renaming maps some variables of a function to others, which may be renamed too. It is a
// union-find forest, by ID.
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

// find returns what v is renamed to in the end, and compresses the path there.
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
