package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Numbers cross direct calls unboxed where their kinds are known. Inlining and specializing
// leave many variables generic that only ever hold one kind, so kinds are first propagated
// through the whole program, along calls, returns and edges. This is optimistic, like constant
// propagation: a variable goes from unreached to one kind to Any, so it changes at most twice.
//
// A call through a closure always passes boxed values. A function that escapes and has unboxed
// parameters or an unboxed result gets a wrapper for that.

// inferKinds finds the parameters and results that are declared generic, but always
// get one kind of number.
func (l *lowerer) inferKinds() {
	flows := map[*lambda.Var][]*lambda.Var{}
	open := map[*lambda.Var]bool{} // true for a generic variable that no kind has reached yet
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
	// Build the graph of flows. A function that escapes has unknown callers, so its parameters get none.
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
	// Propagate from the variables whose kinds are fixed. A variable takes the first kind that
	// reaches it, and falls back to Any if another does.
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

// unboxResults chooses the functions that return an unboxed number. A tail call leaves no
// room to convert a result, so a function may do so only if all that it tail-calls do too.
func (l *lowerer) unboxResults() {
	callers := map[*plan][]*plan{}
	var boxed []*plan
	for _, p := range l.order {
		p.unboxedResult = p.result.Kind.Boxed() && p.source.Self != nil && p.source.Self.Calls > 0
		for _, b := range p.source.Blocks {
			if call := b.TailCall(); call != nil {
				g := l.callee(call)
				p.unboxedResult = p.unboxedResult && g != nil && g.result.Kind == p.result.Kind
				callers[g] = append(callers[g], p)
			}
		}
		if !p.unboxedResult {
			boxed = append(boxed, p)
		}
	}
	// A boxed result spreads to the tail callers.
	for i := 0; i < len(boxed); i++ {
		for _, caller := range callers[boxed[i]] {
			if caller.unboxedResult {
				caller.unboxedResult = false
				boxed = append(boxed, caller)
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
	p.code = f
	p.entry = f
	f.Result = asValue(p.result.Kind)
	if p.unboxedResult {
		f.Result = p.result.Kind
	}
	// Parameters are unboxed only if there is a direct call to gain by it. differs is set if
	// the function then does not follow the convention of closures.
	direct, differs := p.source.Self != nil && p.source.Self.Calls > 0, p.unboxedResult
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
