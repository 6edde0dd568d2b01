package lambda

// Count counts the uses of f's variables, and lists its free ones. The functions
// in it must have been counted, and f ordered, so that a definition precedes its uses.
func (f *Function) Count() {
	f.Free, f.Size = f.Free[:0], 0
	c := counter{f: f}
	reset := func(v *Var) { v.Uses, v.Calls = 0, 0 }
	for _, v := range f.Params {
		reset(v)
	}
	for _, b := range f.Blocks {
		b.Definitions(reset)
		b.AllOperands(func(v **Var) { c.use(*v, 1, 0) })
		f.Size += len(b.Code) + max(len(b.Edges)-1, 0)
		for _, in := range b.Code {
			switch in.Op {
			case Call:
				// A call of an unknown function counts too: it tells that a parameter is called.
				if g := in.Args[0].Fn; g == nil || len(g.Params) == len(in.Args)-1 {
					c.use(in.Args[0], 0, 1)
				}
				f.Size += len(in.Args) / 2
			case Closure:
				for _, g := range in.Fns {
					f.Size += g.Size + 2
					// A nested function's uses of a variable count as f's.
					for _, free := range g.Free {
						c.use(free.Var, free.Uses, free.Calls)
					}
				}
			}
		}
	}
}

type counter struct {
	f     *Function
	index map[*Var]int // of f.Free, past the few that are searched
}

func (c *counter) use(v *Var, uses, calls int32) {
	if v.Owner == c.f {
		v.Uses += uses
		v.Calls += calls
	} else if v.Owner != nil {
		free := c.free(v)
		free.Uses += uses
		free.Calls += calls
	}
}

// free returns v's entry in the list of free variables, which it may add.
func (c *counter) free(v *Var) *FreeVar {
	const few = 24
	f := c.f
	for i := range min(len(f.Free), few) {
		if f.Free[i].Var == v {
			return &f.Free[i]
		}
	}
	if i, known := c.index[v]; known {
		return &f.Free[i]
	}
	if len(f.Free) == few {
		c.index = map[*Var]int{}
	}
	if c.index != nil {
		c.index[v] = len(f.Free)
	}
	f.Free = append(f.Free, FreeVar{Var: v})
	return &f.Free[len(f.Free)-1]
}
