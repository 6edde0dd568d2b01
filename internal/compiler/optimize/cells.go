package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// A cell is a mutable block that may not need to exist.
type cell struct {
	home   *lambda.Block
	uses   int32 // by Get and Set
	fields []*variable
}

// promoteCells turns the fields of each mutable block that is only read and written
// into variables. One that is written inside a try stays, as the handler may read it.
func promoteCells(f *lambda.Function) (changed bool) {
	cells := findCells(f)
	if len(cells) == 0 {
		return false
	}
	cellOf := func(in *lambda.Instr) *cell {
		switch in.Op {
		case lambda.MakeMutable:
			return cells[in.Dst]
		case lambda.Get, lambda.Set:
			return cells[in.Args[0]]
		}
		return nil
	}
	type read struct {
		dst   *lambda.Var
		field *variable
		block *lambda.Block
	}
	var pending []read // those whose block has not assigned the field yet
	r := renaming{f: f}
	for _, b := range f.Blocks {
		b.Code = slices.DeleteFunc(b.Code, func(in *lambda.Instr) bool {
			c := cellOf(in)
			switch {
			case c == nil:
				return false
			case in.Op == lambda.MakeMutable:
				for _, arg := range in.Args {
					x := newVariable(f, &lambda.Var{Name: in.Dst.Name})
					x.atEnd[b], c.fields = arg, append(c.fields, x)
				}
			case in.Op == lambda.Set:
				c.fields[in.Aux].atEnd[b] = in.Args[1]
			case c.fields[in.Aux].atEnd[b] != nil:
				r.add(in.Dst, c.fields[in.Aux].atEnd[b])
			default:
				pending = append(pending, read{in.Dst, c.fields[in.Aux], b})
			}
			if in.Op == lambda.Get && in.Dst.Kind == in.Args[0].Def.Args[in.Aux].Kind && in.Dst.Kind != lambda.NoFloat {
				c.fields[in.Aux].like.Kind = in.Dst.Kind
			}
			return true
		})
	}
	for _, p := range pending {
		r.add(p.dst, p.field.before(p.block))
	}
	r.apply()
	return true
}

func findCells(f *lambda.Function) (cells map[*lambda.Var]*cell) {
	const maxFields = 16
	for _, b := range f.Blocks {
		for _, in := range b.Code {
			switch {
			case in.Op == lambda.MakeMutable && len(in.Args) <= maxFields && len(cells)*len(f.Blocks) < maxRepair:
				if cells == nil {
					cells = map[*lambda.Var]*cell{}
				}
				cells[in.Dst] = &cell{home: b}
			case in.Op == lambda.Get || in.Op == lambda.Set:
				c := cells[in.Args[0]]
				if c != nil && int(in.Aux) < len(in.Args[0].Def.Args) && (in.Op == lambda.Get || b.Handler == c.home.Handler) {
					c.uses++
				}
			}
		}
	}
	if cells != nil {
		f.Count()
	}
	for v, c := range cells {
		if c.uses != v.Uses {
			delete(cells, v)
		}
	}
	return cells
}
