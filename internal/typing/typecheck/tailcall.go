package typecheck

import (
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/warning"
)

// This file checks [@tailcall].

// checkTailcalls warns of the calls with [@tailcall] since a mark that are not in
// tail position in f, which is nil outside functions.
func (c *checker) checkTailcalls(mark int, f *typed.Function) {
	if len(c.tailcalls) == mark {
		return
	}
	calls, settings := append([]*typed.Apply(nil), c.tailcalls[mark:]...), c.warnings
	c.tailcalls = c.tailcalls[:mark]
	c.delayed = append(c.delayed, func() { // by then, f has its binding's attributes
		if f != nil {
			markTail(f.Body, f.TailModCons)
		}
		for _, call := range calls {
			if call.Tail {
				c.warnWith(&settings, warning.WrongTailcall, call.Loc, "expected tailcall")
			}
		}
	})
}

// markTail clears Tail on the calls in tail position in e. With modCons, that includes the arguments
// of a constructor.
func markTail(e typed.Expr, modCons bool) {
	visit := func(e typed.Expr) { markTail(e, modCons) }
	switch e := e.(type) {
	case *typed.Apply:
		e.Tail = false
		if name := typed.Primitive(e.Fn); (name == "%sequand" || name == "%sequor") && len(e.Args) == 2 {
			visit(e.Args[1])
		}
	case *typed.Construct, *typed.Tuple, *typed.Record, *typed.Variant:
		if modCons {
			typed.Children(e, visit)
		}
	default:
		typed.Results(e, visit)
	}
}
