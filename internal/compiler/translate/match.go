package translate

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/typing/matrix"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// An action is the block that a case's patterns lead to. It takes their variables.
type action struct {
	block *lambda.Block
	vars  []*types.Symbol
	guard typed.Expr
}

func (t *Translator) newAction(p *typed.Pattern, guard typed.Expr) action {
	a := action{&lambda.Block{}, p.Bound(nil), guard}
	for _, s := range a.vars {
		a.block.Params = append(a.block.Params, t.Fn.NewVar(s.Name, t.symbolKind(s)))
	}
	return a
}

func (t *Translator) symbolKind(s *types.Symbol) lambda.Kind {
	if s.Kind != types.ValueSymbol {
		return lambda.Any
	}
	return t.kind(s.Value().Type)
}

// enter goes on in an action's block.
func (t *Translator) enter(a action) {
	t.Block = a.block
	for i, s := range a.vars {
		t.bind(s, a.block.Params[i])
	}
}

// failure returns the block for a value that no case matches, or nil if there is none.
func (t *Translator) failure(total bool, loc ast.Loc) *lambda.Block {
	if total {
		return nil
	}
	return t.Aside(&lambda.Block{}, func() { t.raiseAt(heap.MatchFailure, loc) })
}

// destructure binds the variables of one pattern.
func (t *Translator) destructure(p *typed.Pattern, v *lambda.Var, total bool, loc ast.Loc) {
	switch {
	case p.Kind == typed.AnyPattern, p.Kind == typed.ConstructPattern && total && len(p.Args) == 0:
	case p.Variable() != nil:
		t.bind(p.Sym, v)
	default:
		a := t.newAction(p, nil)
		t.decide([]action{a}, []matrix.Row{{Cols: []*typed.Pattern{p}}}, v, t.failure(total, loc))
		t.enter(a)
	}
}

func (t *Translator) match(m *typed.Match, to destination) {
	actions := make([]action, len(m.Cases))
	var values, exceptions []matrix.Row
	for i, k := range m.Cases {
		if k.Body == nil {
			continue
		}
		if k.Pattern != nil {
			actions[i] = t.newAction(k.Pattern, k.Guard)
			values = append(values, matrix.Row{Cols: []*typed.Pattern{k.Pattern}, Case: i})
		}
		if k.Exception != nil {
			actions[i] = t.newAction(k.Exception, k.Guard)
			exceptions = append(exceptions, matrix.Row{Cols: []*typed.Pattern{k.Exception}, Case: i})
		}
	}
	// A handler covers only the scrutinee. The bodies of all cases are emitted outside it.
	var v *lambda.Var
	if tuple, ok := m.Value.(*typed.Tuple); ok && exceptions == nil && !m.Try {
		// As in ocamlc, a tuple that is matched at once is evaluated from left to right.
		parts := make([]*lambda.Var, len(tuple.Parts))
		for i, part := range tuple.Parts {
			parts[i] = t.value(part)
		}
		v = t.Make(0, parts...)
	} else if exceptions == nil {
		v = t.value(m.Value)
	} else {
		t.withHandler(func() { v = t.value(m.Value) }, func(exception *lambda.Var) {
			t.decide(actions, exceptions, exception, t.Aside(&lambda.Block{}, func() {
				t.Finish(lambda.Raise, exception)
			}))
		})
	}
	t.at(m)
	if m.Try {
		t.deliver(to, v)
	} else {
		t.decide(actions, values, v, t.failure(m.Total, m.Loc))
	}
	for i, k := range m.Cases {
		if k.Body != nil {
			t.enter(actions[i])
			t.emitTo(k.Body, to)
		}
	}
}
