// Package lower turns an optimized program into what the back ends take: a list of
// closed functions, and static data.
//
// It first plans for the whole program: how each function gets its free variables
// (closure.go), and which parameters and results are unboxed (unbox.go). Then it
// translates each body (body.go). Lowered code is still in lambda form, and has more invariants:
//
//   - No function has a free variable. A closure is a block of its code, its arity and its
//     free variables, and is passed after the arguments.
//   - A variable's kind is its representation, and only Box and Unbox change that.
//     Arithmetic is on Int, Int64 or Float.
//   - An If has a Test, a Switch is a dense table, and a tail call is a block's end.
//   - There is no critical edge: only a Jump passes arguments, or leads to a block that has
//     another predecessor. So the moves for an edge always have a place.
//
// The package also has the analyses that both back ends use: liveness, the assignment of
// slots, the layout of blocks, and parallel moves.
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
	order   []*plan // outer functions first
	globals map[*lambda.Var]*global
	// applies[n-1] calls a closure with n arguments, which it does not take at once.
	applies []*lambda.Function
}

// Lower closes main's functions, and adds their data to image. If open, closures
// may come from and go to other programs, as among the phrases of a REPL.
func Lower(main *lambda.Function, image *heap.Image, open bool) *Program {
	l := &lowerer{
		Program: Program{Image: image},
		plans:   map[*lambda.Function]*plan{},
		globals: map[*lambda.Var]*global{},
	}
	l.plan(main)
	l.findGlobals(main)
	l.planNested(main)
	l.inferKinds()
	l.unboxResults()
	// A call needs its callee's parameters, so all functions are declared before any is defined.
	for _, p := range l.order {
		l.declare(p)
	}
	for _, p := range l.order {
		l.define(p)
	}
	l.definePartial(open)
	for _, f := range l.Functions {
		f.Order()
		spillToHeap(f)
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
	f.Index = len(l.Functions)
	l.Functions = append(l.Functions, f)
	return f
}

// splitEdges puts an empty block on each edge of a branch that passes arguments or is critical.
func splitEdges(f *lambda.Function) {
	changed := false
	for _, b := range f.Blocks {
		// The cases of a Switch that have one target share one new block.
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
