package lambda

import (
	"errors"
	"fmt"
)

// The verifier walks the dominator tree, with the variables that are in scope, and checks that:
//
//   - a variable is defined once, in the function that owns it;
//   - each use is dominated by its definition, and a closure's free variables are in scope;
//   - a block has as many edges as its end needs, and an edge as many arguments as its target has parameters;
//   - all edges into a block agree on its handler, and no return leaves a try.
//
// It finds the dominators by itself, so that it shares no fault with the passes that it checks.

// Verify checks the invariants of a closed function and of those nested in it. It orders their blocks.
func (f *Function) Verify() error { return verify(f, true) }

// VerifyBody is like [Function.Verify] for f's own blocks only. It trusts the variables of
// the functions around f, and the lists of free variables of those in it.
func (f *Function) VerifyBody() error { return verify(f, false) }

type verifier struct {
	nested  bool          // also check the functions that closures define
	inScope map[*Var]bool // has a key for each variable that has been defined
	faults  []error
}

func verify(f *Function, nested bool) error {
	const maxFaults = 5
	v := &verifier{nested: nested, inScope: map[*Var]bool{}}
	v.function(f)
	return errors.Join(v.faults[:min(len(v.faults), maxFaults)]...)
}

func (v *verifier) require(holds bool, f *Function, b *Block, fault string) {
	if !holds {
		v.faults = append(v.faults, fmt.Errorf("function %s, block %d: %s", f.Name, b.Index, fault))
	}
}

// dominatorTree returns the children of each block of the ordered function f.
func dominatorTree(f *Function) [][]*Block {
	parent, children := make([]int, len(f.Blocks)), make([][]*Block, len(f.Blocks))
	for _, b := range f.Blocks[1:] {
		// The parent is the nearest common ancestor of the predecessors, back edges aside.
		common := b.Preds[0].From.Index
		for _, p := range b.Preds {
			if common >= b.Index {
				common = p.From.Index
			}
			for other := p.From.Index; other < b.Index && other != common; {
				other, common = min(other, common), parent[max(other, common)]
			}
		}
		parent[b.Index] = common
		children[common] = append(children[common], b)
	}
	return children
}

func (v *verifier) function(f *Function) {
	f.Order()
	children := dominatorTree(f)
	var visit func(b *Block, params []*Var)
	visit = func(b *Block, params []*Var) {
		defined := v.block(f, b, params)
		v.edges(f, b)
		for _, child := range children[b.Index] {
			visit(child, child.Params)
		}
		for _, x := range defined {
			v.inScope[x] = false
		}
	}
	visit(f.Entry, f.Params)
}

// block checks the definitions and uses in b, and returns the variables that it has brought into scope.
func (v *verifier) block(f *Function, b *Block, params []*Var) (defined []*Var) {
	define := func(x *Var) {
		_, again := v.inScope[x]
		v.require(!again && x.Owner == f, f, b, "a variable is assigned twice, or outside its function")
		v.inScope[x] = true
		defined = append(defined, x)
	}
	use := func(x *Var) {
		trusted := x.Const != nil || !v.nested && x.Owner != f
		v.require(trusted || v.inScope[x], f, b, "a use is not dominated by its definition")
	}
	for _, x := range params {
		define(x)
	}
	for _, in := range b.Code {
		for _, x := range in.Args {
			use(x)
		}
		if in.Dst != nil {
			define(in.Dst)
		}
		if in.Op != Closure {
			continue
		}
		for _, g := range in.Fns {
			define(g.Self)
		}
		for _, g := range in.Fns {
			if v.nested {
				v.function(g)
				continue
			}
			for _, free := range g.Free {
				use(free.Var)
			}
		}
	}
	b.Operands(func(x **Var) { use(*x) })
	return defined
}

func (v *verifier) edges(f *Function, b *Block) {
	count := 0
	switch b.End {
	case Jump, EndTry:
		count = 1
	case If, Try:
		count = 2
	}
	v.require(len(b.Edges) == count || b.End == Switch, f, b, "the wrong number of edges")
	v.require(b.Handler == nil || b.End != Return && b.End != TailCall, f, b, "a return from inside a try")
	for i, e := range b.Edges {
		v.require(len(e.Args) == len(e.To.Params), f, b, "an edge with the wrong number of arguments")
		handler := b.Handler
		if b.End == Try && i == 0 {
			handler = b.Edges[1].To
		} else if b.End == EndTry && handler != nil {
			handler = handler.Handler
		}
		v.require(e.To.Handler == handler, f, b, "the predecessors of a block have different handlers")
	}
}

// A PassError tells that a pass of the compiler has broken an invariant.
type PassError struct {
	Pass string
	Err  error // from the verifier
}

func (e *PassError) Error() string {
	return fmt.Sprintf("a bug in graft: the intermediate code is invalid after the pass %s: %v", e.Pass, e.Err)
}
