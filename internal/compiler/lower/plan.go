package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// A plan tells how a function gets its free variables, and how it is called.
type plan struct {
	source *lambda.Function
	// free is what it needs from the functions around it. With none, its closure is static.
	free []*lambda.Var
	// lifted passes those as arguments, as it is only ever called directly.
	lifted bool
	result *lambda.Var // has the kind of what it returns
	bare   bool        // its result is not boxed

	code    *lambda.Function
	entry   *lambda.Function // takes and returns values, for its closure
	closure *lambda.Var      // the static one
}

func (p *plan) escapes() bool {
	return p.source.Self == nil || p.source.Self.Uses > p.source.Self.Calls
}

func (p *plan) hasEnv() bool { return len(p.free) > 0 && !p.lifted }

// A global is a variable of the main function that other functions read from the static data.
type global struct {
	slot  *lambda.Global
	block *lambda.Var // instead, the block that it is, allocated statically
}

func (l *lowerer) plan(f *lambda.Function) *plan {
	p := &plan{source: f, result: &lambda.Var{Kind: f.Result}}
	l.plans[f], l.order = p, append(l.order, p)
	return p
}

// findGlobals chooses among the variables that main defines just once. A global is
// never freed, so a block becomes one only if a top-level function keeps it anyway.
func (l *lowerer) findGlobals(main *lambda.Function) {
	once := make([]bool, main.Vars)
	for _, b := range main.Blocks {
		b.Definitions(func(v *lambda.Var) { once[v.ID] = b.Loop == nil })
	}
	var work []*lambda.Function
	kept := map[*lambda.Function]bool{}
	capture := func(f *lambda.Function) {
		for _, free := range f.Free {
			switch v := free.Var; {
			case !once[v.ID]:
			case v.Fn == nil && (kept[f] || !v.Kind.Traced()):
				l.globals[v] = &global{}
			case v.Fn != nil && kept[f] && !kept[v.Fn]:
				kept[v.Fn], work = true, append(work, v.Fn)
			}
		}
	}
	main.Nested(func(f *lambda.Function) {
		kept[f], work = f.TopLevel && once[f.Self.ID], append(work, f)
	})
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

func (l *lowerer) planGroup(group *lambda.Instr) {
	var all varSet
	direct, arity := true, 0
	for _, f := range group.Fns {
		p := l.plan(f)
		direct, arity = direct && !p.escapes(), max(arity, len(f.Params))
		l.needs(&all, f, func(v *lambda.Var) bool { return v.Def == group })
	}
	lifted := direct && len(all.list) <= maxLifted && arity+len(all.list) <= maxLiftedArgs
	for _, f := range group.Fns {
		p := l.plans[f]
		p.free, p.lifted = all.list, lifted
		if !lifted && len(all.list) > 0 && len(group.Fns) > 1 {
			p.free = all.list[:1] // for now, so that the others see that it is not static
		}
	}
	for _, f := range group.Fns {
		if p := l.plans[f]; p.hasEnv() && len(group.Fns) > 1 {
			var own varSet
			l.needs(&own, f, func(v *lambda.Var) bool { return v == f.Self })
			p.free = own.list
		}
	}
	for _, f := range group.Fns {
		l.planNested(f)
	}
}

// needs adds what f needs at run time for its free variables, but for those to skip.
func (l *lowerer) needs(set *varSet, f *lambda.Function, skip func(*lambda.Var) bool) {
	for _, free := range f.Free {
		switch v, p := free.Var, l.plans[free.Var.Fn]; {
		case skip(v) || l.globals[v] != nil:
		case p == nil || p.hasEnv():
			set.add(v)
		default:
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
		s.has[v], s.list = true, append(s.list, v)
	}
}

// callee returns the plan of the function that a Call is known to call with all its arguments.
func (l *lowerer) callee(call *lambda.Instr) *plan {
	if g := call.Args[0].Fn; g != nil && len(g.Params) == len(call.Args)-1 {
		return l.plans[g]
	}
	return nil
}

// inferKinds finds the parameters and results that are declared generic, but always
// get one kind of number.
func (l *lowerer) inferKinds() {
	flows := map[*lambda.Var][]*lambda.Var{}
	open := map[*lambda.Var]bool{} // those that nothing has reached yet are true
	var sources []*lambda.Var
	flow := func(from, to *lambda.Var) {
		if to.Kind == lambda.Any {
			open[to] = true
			if flows[from] == nil {
				sources = append(sources, from)
			}
			flows[from] = append(flows[from], to)
		}
	}
	for _, p := range l.order {
		for _, b := range p.source.Blocks {
			for _, in := range b.Code {
				if in.Op != lambda.Call || l.callee(in) == nil {
					continue
				}
				g := l.callee(in)
				flow(g.result, in.Dst)
				for i := 0; i < len(g.source.Params) && !g.escapes(); i++ {
					flow(in.Args[i+1], g.source.Params[i])
				}
			}
			for _, e := range b.Edges {
				for i, arg := range e.Args {
					flow(arg, e.To.Params[i])
				}
			}
			if b.End == lambda.Return {
				flow(b.Arg, p.result)
			}
		}
	}
	work := slices.DeleteFunc(sources, func(v *lambda.Var) bool { return open[v] })
	for len(work) > 0 {
		from := work[len(work)-1]
		work = work[:len(work)-1]
		for _, to := range flows[from] {
			if open[to] {
				open[to], to.Kind = false, from.Kind
			} else if to.Kind != from.Kind && to.Kind != lambda.Any {
				to.Kind = lambda.Any
			} else {
				continue
			}
			work = append(work, to)
		}
	}
}

// unboxResults lets a function return a bare number if each of its tail calls does.
func (l *lowerer) unboxResults() {
	callers := map[*plan][]*plan{}
	var boxed []*plan
	for _, p := range l.order {
		p.bare = p.result.Kind.Boxed() && p.source.Self != nil && p.source.Self.Calls > 0
		for _, b := range p.source.Blocks {
			if call := b.TailCall(); call != nil {
				g := l.callee(call)
				p.bare = p.bare && g != nil && g.result.Kind == p.result.Kind
				callers[g] = append(callers[g], p)
			}
		}
		if !p.bare {
			boxed = append(boxed, p)
		}
	}
	for i := 0; i < len(boxed); i++ {
		for _, caller := range callers[boxed[i]] {
			if caller.bare {
				caller.bare, boxed = false, append(boxed, caller)
			}
		}
	}
}

// representation returns the kind of the lowered variable for a parameter of kind k.
func representation(k lambda.Kind) lambda.Kind {
	if k.Traced() {
		return lambda.Any
	}
	return k
}

// asValue returns the kind of the lowered variable that holds a value of kind k.
func asValue(k lambda.Kind) lambda.Kind {
	if k == lambda.Int {
		return k
	}
	return lambda.Any
}

// declare makes p's functions, with their parameters.
func (l *lowerer) declare(p *plan) {
	f := l.newFunction(p.source.Name, p.source)
	p.code, p.entry, f.Result = f, f, asValue(p.result.Kind)
	if p.bare {
		f.Result = p.result.Kind
	}
	// A function that is never called directly would only have its numbers unboxed at once.
	direct, differs := p.source.Self != nil && p.source.Self.Calls > 0, p.bare
	for _, v := range p.source.Params {
		if kind := representation(v.Kind); direct {
			differs = differs || kind.Boxed()
			f.NewParam(v.Name, kind)
		} else {
			f.NewParam(v.Name, asValue(kind))
		}
	}
	for i := 0; p.lifted && i < len(p.free); i++ {
		f.NewParam(p.free[i].Name, representation(p.free[i].Kind))
	}
	if p.hasEnv() {
		f.NewParam("env", lambda.Any)
	}
	if differs && p.escapes() {
		p.entry = l.newFunction(f.Name+"_boxed", f)
	}
}

// staticClosure returns the closure of a function that has no free variable.
func (l *lowerer) staticClosure(p *plan) *lambda.Var {
	if p.closure == nil {
		p.closure = l.constant(lambda.BlockConst(heap.ClosureTag, lambda.CodeConst(p.entry), lambda.IntConst(len(p.source.Params))))
	}
	return p.closure
}
