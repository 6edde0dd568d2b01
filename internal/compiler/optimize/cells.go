package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// A cell is a mutable block that may not need to exist.
type cell struct {
	home    *lambda.Block
	escapes bool
	fields  []field
}

// A field has the value that it was last given, and the block that did.
type field struct {
	variable
	block *lambda.Block
	value *lambda.Var
}

// cells are those of one function.
type cells struct {
	f    *lambda.Function
	all  []*cell
	byID []*cell
}

// of returns the cell that v is, unless that has to exist.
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

// promoteCells turns the fields of each mutable block that is only read and written
// into variables. One that is written inside a try stays, as the handler may read it.
func promoteCells(f *lambda.Function) (changed bool) {
	cs := findCells(f)
	if len(cs.all) == 0 {
		return false
	}
	// The arguments that cells add to edges could be the square of the function's size.
	repair, allowed := newRepair(f), 10_000+32*len(f.Blocks)
	for _, c := range cs.all {
		c.escapes = allowed < 0
		for i := 0; i < len(c.fields) && !c.escapes; i++ {
			allowed -= repair.locate(&c.fields[i].variable)
		}
	}
	r := renaming{f: f}
	for _, b := range f.Blocks {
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
			case x.block == b:
				r.add(in.Dst, x.value)
			default:
				r.add(in.Dst, repair.before(&x.variable, b))
			}
			return true
		})
	}
	repair.finish()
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
	cs.byID[in.Dst.ID], cs.all = c, append(cs.all, c)
}

// use notes what in, of the block b, does with cells.
func (cs *cells) use(b *lambda.Block, in *lambda.Instr) {
	others := in.Args
	switch x := cs.accessed(in); {
	case x == nil:
	case in.Op == lambda.Get:
		others = nil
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
