package lower

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// Closure conversion chooses, for each group of functions that are defined together, the
// cheapest of three ways to reach their free variables:
//
//   - Static: they have none but globals and other static functions. Their closures are in the static data.
//   - Lambda-lifted: they are only ever called directly and have few, which callers pass as
//     extra arguments. There is no closure.
//   - A flat closure, which is allocated where the function is defined and passed as its last argument.
//
// To call a lifted function one needs its free variables, so those become the caller's own.
// Functions are therefore planned from the outside in. Before that, variables of the main
// function are made globals where they can be, which leaves most top-level functions static.

// A plan tells how a function gets its free variables, and how it is called.
type plan struct {
	source *lambda.Function
	// free is what it needs at run time from the functions around it. With none, its closure is static.
	free []*lambda.Var
	// lifted is set if callers pass those as arguments.
	lifted        bool
	result        *lambda.Var // has the kind of what it returns
	unboxedResult bool        // its result is not boxed

	code    *lambda.Function // the lowered function, for direct calls
	entry   *lambda.Function // for its closure: code, or a wrapper that takes and returns boxed values
	closure *lambda.Var      // the static one
}

// escapes reports whether the function has a use that is not a full call.
func (p *plan) escapes() bool {
	return p.source.Self == nil || p.source.Self.Uses > p.source.Self.Calls
}

// hasEnv reports whether the function takes its closure as an argument.
func (p *plan) hasEnv() bool { return len(p.free) > 0 && !p.lifted }

// A global is a variable of the main function that other functions read from the static data.
type global struct {
	slot  *lambda.Global
	block *lambda.Var // instead, the block that it is, allocated statically
}

func (l *lowerer) plan(f *lambda.Function) *plan {
	p := &plan{source: f, result: &lambda.Var{Kind: f.Result}}
	l.plans[f] = p
	l.order = append(l.order, p)
	return p
}

// findGlobals chooses the variables of main that other functions read from the static data.
// They must be defined outside any loop, so as to have one value. A global is never freed, so
// a pointer becomes one only if a top-level function keeps it alive anyway.
func (l *lowerer) findGlobals(main *lambda.Function) {
	once := make([]bool, main.Vars)
	for _, b := range main.Blocks {
		b.Definitions(func(v *lambda.Var) { once[v.ID] = b.Loop == nil })
	}
	var work []*lambda.Function
	kept := map[*lambda.Function]bool{} // the top-level functions, and those that they mention
	capture := func(f *lambda.Function) {
		for _, free := range f.Free {
			switch v := free.Var; {
			case !once[v.ID]:
			case v.Fn == nil && (kept[f] || !v.Kind.Traced()):
				l.globals[v] = &global{}
			case v.Fn != nil && kept[f] && !kept[v.Fn]:
				kept[v.Fn] = true
				work = append(work, v.Fn)
			}
		}
	}
	main.Nested(func(f *lambda.Function) {
		kept[f] = f.TopLevel && once[f.Self.ID]
		work = append(work, f)
	})
	// A function is visited again if it turns out to be kept.
	for i := 0; i < len(work); i++ {
		capture(work[i])
	}
}

// The most free variables that are passed as arguments, and the most arguments then.
const maxLifted, maxLiftedArgs = 6, 10

// planNested plans the functions in f, each after those that it can see.
func (l *lowerer) planNested(f *lambda.Function) {
	for _, b := range f.Blocks {
		for _, in := range b.Code {
			if in.Op == lambda.Closure {
				l.planGroup(in)
			}
		}
	}
}

// planGroup plans functions that are defined together. They are all static, all lifted, or all have closures.
func (l *lowerer) planGroup(group *lambda.Instr) {
	// all is what the group needs from outside.
	var all varSet
	direct, arity := true, 0
	for _, f := range group.Fns {
		p := l.plan(f)
		direct = direct && !p.escapes()
		arity = max(arity, len(f.Params))
		l.addCaptured(&all, f, func(v *lambda.Var) bool { return v.Def == group })
	}
	lifted := direct && len(all.list) <= maxLifted && arity+len(all.list) <= maxLiftedArgs
	for _, f := range group.Fns {
		p := l.plans[f]
		p.free, p.lifted = all.list, lifted
		if !lifted && len(all.list) > 0 && len(group.Fns) > 1 {
			p.free = all.list[:1] // a placeholder that makes hasEnv true for the loop below
		}
	}
	// Each closure holds only what its own function needs, which may include other members of the group.
	for _, f := range group.Fns {
		if p := l.plans[f]; p.hasEnv() && len(group.Fns) > 1 {
			var own varSet
			l.addCaptured(&own, f, func(v *lambda.Var) bool { return v == f.Self })
			p.free = own.list
		}
	}
	for _, f := range group.Fns {
		l.planNested(f)
	}
}

// addCaptured adds what f needs at run time for its free variables, but for those to skip.
func (l *lowerer) addCaptured(set *varSet, f *lambda.Function, skip func(*lambda.Var) bool) {
	for _, free := range f.Free {
		switch v, p := free.Var, l.plans[free.Var.Fn]; {
		case skip(v) || l.globals[v] != nil:
		case p == nil || p.hasEnv():
			set.add(v)
		default: // a lifted or static function
			for _, v := range p.free {
				set.add(v)
			}
		}
	}
}

type varSet struct {
	list []*lambda.Var
	has  map[*lambda.Var]bool
}

func (s *varSet) add(v *lambda.Var) {
	if !s.has[v] {
		if s.has == nil {
			s.has = map[*lambda.Var]bool{}
		}
		s.has[v] = true
		s.list = append(s.list, v)
	}
}

// callee returns the plan of the function that a Call is known to call with all its arguments.
func (l *lowerer) callee(call *lambda.Instr) *plan {
	if g := call.Args[0].Fn; g != nil && len(g.Params) == len(call.Args)-1 {
		return l.plans[g]
	}
	return nil
}

// staticClosure returns the closure of a function that has no free variable.
func (l *lowerer) staticClosure(p *plan) *lambda.Var {
	if p.closure == nil {
		arity := lambda.IntConst(len(p.source.Params))
		p.closure = l.constant(lambda.BlockConst(heap.ClosureTag, lambda.CodeConst(p.entry), arity))
	}
	return p.closure
}
