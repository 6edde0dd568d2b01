package optimize

import "github.com/graft/graft/internal/compiler/lambda"

// A summary is what the simplifier knows of a function that it has finished.
type summary struct {
	singleUse bool // it had one use, and has not been inlined since
	recursive bool // it mentions itself, or a function that is defined with it
	closures  bool // it defines functions
	calls     int  // in it and in its functions; not counted if it is too large to inline
	params    []paramUse

	// changedIn is the last round that copied it or left it with a single use. Its callers
	// have to be copied in that round too, to weigh inlining it.
	changedIn int

	// What is left to do in it, or in the functions that it defines:
	needsRound bool // a cleanup pass has exposed more to fold, or a local function has a single call
	generic    bool // an operation has to be expanded
	compares   bool // a Cmp has to be expanded in the last round
	unrollable bool // a small recursive function can be unrolled
}

// A paramUse tells what knowing an argument would gain.
type paramUse struct {
	called    bool // it is called, or passed to a function that may call it
	tested    bool // it decides a branch, or is the operand of something that would fold
	invariant bool // each recursive call passes it on unchanged
}

// summarize describes the counted function f.
func summarize(f *lambda.Function) *summary {
	sum := &summary{params: make([]paramUse, len(f.Params))}
	// selfOnly is set if f's only recursion is by full calls of itself. Only then are all the
	// recursive calls in sight, so that a parameter can be known to be invariant.
	selfOnly := false
	for _, free := range f.Free {
		if free.Var.Def == f.Self.Def {
			selfOnly = !sum.recursive && free.Var == f.Self && free.Uses == free.Calls
			sum.recursive = true
		}
	}
	for i, p := range f.Params {
		sum.params[i] = paramUse{called: p.Calls > 0, invariant: selfOnly}
	}
	// param returns the entry for v, or one to throw away if v is no parameter. Parameters have the first IDs.
	param := func(v *lambda.Var) *paramUse {
		if v.Owner == f && int(v.ID) < len(f.Params) {
			return &sum.params[v.ID]
		}
		return &paramUse{}
	}
	var visit func(g *lambda.Function)
	visit = func(g *lambda.Function) {
		for _, b := range g.Blocks {
			if b.End == lambda.If || b.End == lambda.Switch {
				param(b.Arg).tested = true
			}
			for _, in := range b.Code {
				if in.Op == lambda.Call {
					sum.calls++
				}
				switch {
				case in.Op == lambda.Closure:
					sum.closures = true
					for _, h := range in.Fns {
						visit(h)
					}
				case in.Op == lambda.Call && in.Args[0] == f.Self && len(in.Args) == len(f.Params)+1:
					// A recursive call.
					for i, p := range f.Params {
						sum.params[i].invariant = sum.params[i].invariant && in.Args[i+1] == p
					}
				case in.Op == lambda.Call:
					for _, arg := range in.Args[1:] {
						param(arg).called = true // perhaps, by the callee
					}
				case gainsFromKnownOperand(in):
					for _, arg := range in.Args {
						param(arg).tested = true
					}
				}
			}
		}
	}
	if f.Size <= closureSize {
		visit(f)
	}
	return sum
}

// gainsFromKnownOperand reports whether in would fold, or get much cheaper, if one operand were known.
func gainsFromKnownOperand(in *lambda.Instr) bool {
	if in.Op.IsArithmetic() && len(in.Args) == 2 {
		return in.Op == lambda.Div || in.Op == lambda.Mod
	}
	return in.Op.IsPure() && !in.Allocates()
}
