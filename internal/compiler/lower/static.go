package lower

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// constant returns the constant v as a value: an integer, or a block in the static data.
func (l *lowerer) constant(v *lambda.Var) *lambda.Var {
	if v.Kind == lambda.Int || v.Const.Code != nil {
		return v
	}
	// A constant list may be too long to recurse on, so last fields are followed by this loop.
	// link is the last field of the previous block, which is to point to x.
	var link heap.Offset
	for x := v; ; {
		c, placed := x.Const, x.Const.Offset != 0
		switch {
		case placed:
		case x.Kind == lambda.String:
			c.Offset = l.Image.String(c.Text)
		case x.Kind.Boxed():
			c.Offset = l.Image.Block(x.Kind.BoxTag(), 1)
			l.Image.Set(c.Offset, heap.Value(c.Int))
		default:
			c.Offset = l.Image.Block(c.Tag, len(c.Fields))
		}
		if link != 0 {
			l.Image.SetPointer(link, c.Offset)
		}
		link = 0
		for i, field := range c.Fields {
			switch at := c.Offset + heap.Offset(i)*heap.WordSize; {
			case placed:
			case i == len(c.Fields)-1 && field.Kind == lambda.NoFloat:
				link, x = at, field
			default:
				l.initialize(at, field, c.Tag == heap.FloatArrayTag)
			}
		}
		if link == 0 {
			break
		}
	}
	if v.Kind.Boxed() {
		return lambda.Static(v.Const.Offset)
	}
	return v
}

// initialize sets a static word to a constant.
func (l *lowerer) initialize(at heap.Offset, v *lambda.Var, bare bool) {
	switch {
	case v.Const.Code != nil:
		l.Image.Set(at, heap.Value(v.Const.Code.Index))
		l.Image.Code = append(l.Image.Code, at)
	case bare:
		l.Image.Set(at, heap.Value(v.Const.Int))
	case v.Kind == lambda.Int:
		l.Image.Set(at, heap.Int(int(v.Const.Int)))
	default:
		l.Image.SetPointer(at, l.constant(v).Const.Offset)
	}
}

// place gives g a word of static data, which holds a value if traced.
func (l *lowerer) place(g *lambda.Global, traced bool) *lambda.Global {
	if g.Offset == 0 {
		g.Offset = l.Image.Word()
		l.Image.Set(g.Offset, heap.Unit)
		if traced {
			l.Image.Globals = append(l.Image.Globals, g.Offset)
		}
	}
	return g
}

// global returns where the global variable v is kept, or nil if it is no global. A
// small block is itself allocated statically, which saves a load at each use.
func (l *lowerer) global(v *lambda.Var) *global {
	const maxFields = 8
	g := l.globals[v]
	if g == nil || g.slot != nil || g.block != nil {
		return g
	}
	if v.Def == nil || !v.Def.Allocates() || len(v.Def.Args) > maxFields {
		g.slot = l.place(&lambda.Global{Name: v.Name}, v.Kind.Traced())
		return g
	}
	at := l.Image.Block(heap.Tag(v.Def.Aux), len(v.Def.Args))
	g.block = lambda.Static(at)
	// Its fields are outside the heap, so each is a root for the collector.
	for range v.Def.Args {
		l.Image.Set(at, heap.Unit)
		if v.Def.Kind != lambda.Float {
			l.Image.Globals = append(l.Image.Globals, at)
		}
		at += heap.WordSize
	}
	return g
}
