// Package lower turns an optimized program into what the back ends take: a list of
// closed functions, and static data.
//
// In a lowered function, a variable's kind is its representation, and Box and Unbox
// change it. Arithmetic is on Int, Int64 or Float. An If has a Test; a Switch is a
// dense table; and only a Jump passes arguments or leads to a block that has other
// ways in. A closure is a block of its code, its arity and its free variables, and
// is passed after the arguments.
package lower

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// A Program is lowered code. The words that Image lists as Code hold indexes of Functions.
type Program struct {
	Functions []*lambda.Function // the first is the main one
	Image     *heap.Image
}

// Link replaces the indexes in the image by the offsets of the functions' code.
func (p *Program) Link(offset func(*lambda.Function) int) {
	for _, at := range p.Image.Code {
		word := p.Image.At(at)
		*word = heap.Value(offset(p.Functions[*word]))
	}
}

type lowerer struct {
	Program
	plans   map[*lambda.Function]*plan
	order   []*plan
	globals map[*lambda.Var]*global
	// applies[n-1] calls a closure with n arguments, which it does not take at once.
	applies []*lambda.Function
}

// Lower closes main's functions, and adds their data to image. If open, closures
// may come from and go to other programs, as among the phrases of a REPL.
func Lower(main *lambda.Function, image *heap.Image, open bool) *Program {
	l := &lowerer{Program: Program{Image: image}, plans: map[*lambda.Function]*plan{}, globals: map[*lambda.Var]*global{}}
	l.plan(main)
	l.findGlobals(main)
	l.planNested(main)
	l.inferKinds()
	l.unboxResults()
	for _, p := range l.order {
		l.declare(p)
	}
	for _, p := range l.order {
		l.define(p)
	}
	l.definePartial(open)
	for _, f := range l.Functions {
		f.Order()
		shortenLives(f)
		splitEdges(f)
		f.Count()
	}
	return &l.Program
}

func (l *lowerer) newFunction(name string, like *lambda.Function) *lambda.Function {
	f := lambda.NewFunction(name, nil)
	if like != nil {
		f.Line = like.Line
	}
	f.Index, l.Functions = len(l.Functions), append(l.Functions, f)
	return f
}

// splitEdges gives a block of its own to each edge of a branch that has moves to make.
func splitEdges(f *lambda.Function) {
	changed := false
	for _, b := range f.Blocks {
		var shared map[*lambda.Block]*lambda.Block
		for i, e := range b.Edges {
			if b.End == lambda.Jump || len(e.Args) == 0 && len(e.To.Preds) == 1 {
				continue
			}
			between := shared[e.To]
			if between == nil {
				between = &lambda.Block{End: lambda.Jump, Edges: []lambda.Edge{e}, Rare: e.To.Cold()}
			}
			if len(e.Args) == 0 && b.End == lambda.Switch {
				if shared == nil {
					shared = map[*lambda.Block]*lambda.Block{}
				}
				shared[e.To] = between
			}
			b.Edges[i], changed = lambda.Edge{To: between}, true
		}
	}
	if changed {
		f.Order()
	}
}
