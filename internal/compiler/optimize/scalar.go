package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Scalar replacement turns the fields of a mutable block, most often a ref, into variables.
//
// One walk over the function finds the cells: the blocks that are only read and written by
// field, and so do not escape. Each field is then a variable that is assigned in several
// places, which ssa.go puts into single-assignment form. A second walk deletes the
// allocation, the loads and the stores, and renames each load's result to the value that
// reaches it.
//
// The graph has no edge from an instruction that raises to its handler. So a cell that is
// written under another handler than its allocation's counts as escaping: the handler
// could not be told the latest value.

// A cell is a mutable block that is a candidate for scalar replacement.
type cell struct {
	home    *lambda.Block // where it is allocated
	escapes bool
	fields  []field
}

// A field is one field of a cell. While the code is rewritten, block and value tell of its
// latest store.
type field struct {
	mutableVar
	block *lambda.Block
	value *lambda.Var
}

// cells are those of one function.
type cells struct {
	f    *lambda.Function
	all  []*cell
	byID []*cell
}

// of returns the cell that v names, or nil if v is none or escapes.
func (cs *cells) of(v *lambda.Var) *cell {
	if v.Owner != cs.f || int(v.ID) >= len(cs.byID) || cs.byID[v.ID] == nil || cs.byID[v.ID].escapes {
		return nil
	}
	return cs.byID[v.ID]
}

// accessed returns the field that in reads or writes, if it is of a cell.
func (cs *cells) accessed(in *lambda.Instr) *field {
	if in.Op == lambda.Get || in.Op == lambda.Set {
		if c := cs.of(in.Args[0]); c != nil && int(in.Aux) < len(c.fields) {
			return &c.fields[in.Aux]
		}
	}
	return nil
}

// promoteCells replaces the mutable blocks of f that do not escape by variables.
func promoteCells(f *lambda.Function) (changed bool) {
	cs := findCells(f)
	if len(cs.all) == 0 {
		return false
	}
	// Each field may add an argument to each edge, which is quadratic. Once the allowance is
	// used up, the remaining cells stay in the heap.
	ssa, allowed := newSSABuilder(f), 10_000+32*len(f.Blocks)
	for _, c := range cs.all {
		c.escapes = allowed < 0
		for i := 0; i < len(c.fields) && !c.escapes; i++ {
			allowed -= ssa.placePhis(&c.fields[i].mutableVar)
		}
	}
	r := renaming{f: f}
	for _, b := range f.Blocks {
		// Delete each allocation of a cell and each access to one.
		b.Code = slices.DeleteFunc(b.Code, func(in *lambda.Instr) bool {
			switch x := cs.accessed(in); {
			case in.Op == lambda.MakeMutable && cs.of(in.Dst) != nil:
				for i, arg := range in.Args {
					x = &cs.of(in.Dst).fields[i]
					x.block, x.value = b, arg
				}
			case x == nil:
				return false
			case in.Op == lambda.Set:
				x.block, x.value = b, in.Args[1]
			case x.block == b: // a load after a store in the same block
				r.add(in.Dst, x.value)
			default: // a load of the value that the block starts with
				r.add(in.Dst, ssa.valueAtStart(&x.mutableVar, b))
			}
			return true
		})
	}
	ssa.finish()
	r.apply()
	return true
}

// findCells returns the cells that do not escape, with their assignments.
func findCells(f *lambda.Function) cells {
	cs := cells{f: f}
	for _, b := range f.Blocks {
		for _, in := range b.Code {
			if cs.all != nil {
				cs.use(b, in)
			}
			if in.Op == lambda.MakeMutable {
				cs.add(b, in)
			}
		}
		if cs.all != nil {
			b.Operands(func(v **lambda.Var) { cs.escape(*v) })
		}
	}
	cs.all = slices.DeleteFunc(cs.all, func(c *cell) bool { return c.escapes })
	return cs
}

func (cs *cells) add(b *lambda.Block, in *lambda.Instr) {
	const maxFields = 16
	if len(in.Args) > maxFields {
		return
	}
	if cs.byID == nil {
		cs.byID = make([]*cell, cs.f.Vars)
	}
	c := &cell{home: b, fields: make([]field, len(in.Args))}
	for i, arg := range in.Args {
		c.fields[i].name = in.Dst.Name
		c.fields[i].assign(b, arg)
	}
	cs.byID[in.Dst.ID] = c
	cs.all = append(cs.all, c)
}

// use notes the load or store that in, of the block b, makes on a cell. Any other use of a
// cell makes it escape, as does capture by a closure.
func (cs *cells) use(b *lambda.Block, in *lambda.Instr) {
	others := in.Args
	switch x := cs.accessed(in); {
	case x == nil:
	case in.Op == lambda.Get:
		others = nil
		// If a load and the initial value agree on a kind, the variable gets it, and can be unboxed.
		if in.Dst.Kind == in.Args[0].Def.Args[in.Aux].Kind && in.Dst.Kind != lambda.NoFloat {
			x.kind = in.Dst.Kind
		}
	case b.Handler == cs.of(in.Args[0]).home.Handler:
		others = others[1:]
		x.assign(b, in.Args[1])
	}
	for _, v := range others {
		cs.escape(v)
	}
	for _, g := range in.Fns {
		for _, free := range g.Free {
			cs.escape(free.Var)
		}
	}
}

func (cs *cells) escape(v *lambda.Var) {
	if c := cs.of(v); c != nil {
		c.escapes = true
	}
}
