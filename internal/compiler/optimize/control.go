package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// This is the simplifier's handling of control flow. When it copies a block's end, the targets
// do not exist yet, so each edge is left pending, with the values that it passes and what is
// known at its start. When the walk reaches a block, its pending edges are merged: that decides
// whether a new block is needed at all, which parameters it has, and what is still known in it.

// A join collects the output's edges into one block of the source.
type join struct {
	preds   []pendingEdge
	started bool          // the walk has reached it, so any further edge is a back edge
	block   *lambda.Block // its copy, for those
}

// A pendingEdge is an edge of the output whose target has not been made yet.
type pendingEdge struct {
	point
	from  *lambda.Block
	index int // among from's edges
	args  []*lambda.Var
	// If the edge leaves an If, tested is its condition, and holds the value of that on this side.
	tested *lambda.Var
	holds  bool
}

// A handlerScope is a try that the output is inside.
type handlerScope struct {
	join  *join // its first edge is the Try's; the others are raises that have become jumps
	outer *handlerScope
}

// addPredecessor adds a pending edge to t.
func (s *simplifier) addPredecessor(t *join, at pendingEdge) {
	if t.preds == nil {
		t.preds = pop(&s.sparePreds)
	}
	t.preds = append(t.preds, at)
}

// startJoin continues the output where the pending edges of t meet, and returns the values of params there.
func (s *simplifier) startJoin(t *join, params []*lambda.Var, loop bool) []*lambda.Var {
	values := s.merge(t.preds, params, loop)
	s.sparePreds = append(s.sparePreds, t.preds[:0])
	t.preds = nil
	return values
}

// startBlock continues the output at the source's block b. It reports false if nothing reaches b.
func (s *simplifier) startBlock(b *lambda.Block) bool {
	t := &s.frame.joins[b.Index]
	t.started = true
	if len(t.preds) == 0 {
		return false
	}
	params := b.Params
	if len(b.Code) > 0 && b.Code[0].Op == lambda.Caught {
		// b is a handler. Only the Try's own edge goes through Caught; what that catches then
		// joins the exceptions of the raises that have become jumps.
		s.merge(t.preds[:1], nil, false)
		s.clobberMemory()
		t.preds[0] = s.pendingJump([]*lambda.Var{s.Append(&lambda.Instr{Op: lambda.Caught}, lambda.NoFloat)})
		params = []*lambda.Var{b.Code[0].Dst}
	}
	for i, v := range s.startJoin(t, params, b.IsHeader()) {
		s.define(params[i], v)
	}
	t.block = s.Block
	// If b has been merged into a block that has code, that one does not become rare.
	if len(s.Block.Code) == 0 && s.Block != s.Fn.Entry {
		s.Block.Rare = s.Block.Rare || b.Rare
	}
	return true
}

// pendingJump ends the block with a jump that has no target yet.
func (s *simplifier) pendingJump(args []*lambda.Var) pendingEdge {
	from := s.Block
	s.endWithEdges(lambda.Jump, nil, 0)
	return pendingEdge{point: s.point, from: from, args: args}
}

// endWithEdges ends the block with n blank edges.
func (s *simplifier) endWithEdges(end lambda.End, arg *lambda.Var, n int) {
	s.Finish(end, arg, zeroed(&s.Block.Edges, n)...)
}

// edge returns the edge itself. A jump gets one only now, since most are merged away.
func (at *pendingEdge) edge() *lambda.Edge {
	if len(at.from.Edges) == 0 {
		zeroed(&at.from.Edges, 1)
	}
	return &at.from.Edges[at.index]
}

// merge continues the output where preds meet, and returns the values of params there. The
// header of a loop keeps all its parameters, since its back edges are still to come.
func (s *simplifier) merge(preds []pendingEdge, params []*lambda.Var, loop bool) []*lambda.Var {
	first := preds[0]
	s.point = first.point
	if len(preds) == 1 && !loop && first.from.End == lambda.Jump {
		// Reopen the only predecessor.
		s.Block = first.from
		return first.args
	}
	s.Block = s.pool.Block()
	values := make([]*lambda.Var, len(params))
	for i, p := range params {
		// Do all the edges pass the same value, or at least the same kind?
		same, kind := !loop, first.args[i].Kind
		for _, pred := range preds[1:] {
			same = same && sameValue(pred.args[i], first.args[i])
			if pred.args[i].Kind != kind {
				kind = lambda.Any
			}
		}
		values[i] = first.args[i]
		if same {
			continue
		}
		// The arguments' common kind is used only where the parameter's own says less.
		if loop || kind == lambda.Any || p.Kind != lambda.Any && p.Kind != lambda.NoFloat {
			kind = p.Kind
		}
		// The values differ, so the block needs a parameter.
		values[i] = s.Fn.NewVar(p.Name, kind)
		s.Block.Params = append(s.Block.Params, values[i])
		for _, pred := range preds {
			edge := pred.edge()
			edge.Args = append(edge.Args, pred.args[i])
		}
	}
	// The new block's dominator is the common one of its predecessors.
	for _, pred := range preds {
		pred.edge().To = s.Block
		s.node = commonDominator(s.node, pred.node)
		// Loads stay available only if no path, and no back edge still to come, can have stored.
		if loop || pred.memory != s.memory {
			s.clobberMemory()
		}
	}
	s.node = &domNode{s.node, s.node.depth + 1}
	// On one side of a branch, its condition is known.
	if len(preds) == 1 && first.tested != nil {
		s.record(outcome(first.tested, first.holds), lambda.BoolConst(first.holds))
	}
	return values
}

func sameValue(a, b *lambda.Var) bool { return operandOf(a) == operandOf(b) }

// copyEnd copies the end of b.
func (s *simplifier) copyEnd(b *lambda.Block) {
	var arg *lambda.Var
	if b.Arg != nil {
		arg = s.value(b.Arg)
	}
	switch b.End {
	case lambda.Return:
		s.copyReturn(arg)
	case lambda.Raise:
		if h := s.handler; s.fold && h != nil && !h.join.started {
			// The handler is in this function, so the raise becomes a jump to it.
			s.endTry()
			s.addPredecessor(h.join, s.pendingJump([]*lambda.Var{arg}))
			return
		}
		s.Finish(lambda.Raise, arg)
	case lambda.EndTry:
		s.endTry()
		fallthrough
	case lambda.Jump:
		s.jump(b.Edges[0])
	case lambda.Try:
		from := s.Block
		s.endWithEdges(lambda.Try, nil, 2)
		// The handler's edge is outside the try, and the body's inside.
		s.connect(b.Edges[1], pendingEdge{point: s.point, from: from, index: 1})
		s.handler = &handlerScope{&s.frame.joins[b.Edges[1].To.Index], s.handler}
		s.connect(b.Edges[0], pendingEdge{point: s.point, from: from})
	case lambda.If, lambda.Switch:
		s.copyBranch(b, arg)
	default:
		s.Finish(lambda.Unreachable, nil)
	}
}

// copyReturn returns v from the function that is being copied.
func (s *simplifier) copyReturn(v *lambda.Var) {
	if t := s.frame.returns; t != nil {
		s.addPredecessor(t, s.pendingJump([]*lambda.Var{v}))
	} else {
		s.Finish(lambda.Return, v)
	}
}

// endTry leaves the innermost try, and goes on in a new block.
func (s *simplifier) endTry() {
	next := s.pool.Block()
	s.Finish(lambda.EndTry, nil, lambda.Edge{To: next})
	s.Block = next
	s.handler = s.handler.outer
	s.node = &domNode{s.node, s.node.depth + 1}
}

func (s *simplifier) jump(e lambda.Edge) { s.connect(e, s.pendingJump(nil)) }

// connect makes at the copy of the source's edge e. A back edge gets its target at once; any other is left pending.
func (s *simplifier) connect(e lambda.Edge, at pendingEdge) {
	at.args = s.values(e.Args)
	if t := &s.frame.joins[e.To.Index]; t.started {
		*at.edge() = lambda.Edge{To: t.block, Args: at.args}
	} else {
		s.addPredecessor(t, at)
	}
}

// copyBranch copies an If or a Switch on arg. If arg is known, it becomes a jump.
func (s *simplifier) copyBranch(b *lambda.Block, arg *lambda.Var) {
	edges, values := b.Edges, b.Values
	if b.End == lambda.If {
		// An If is a Switch with one case, true, and a default. Negations only swap the two.
		values = []int64{1}
		for s.fold && arg.Is(lambda.Not) {
			arg = arg.Def.Args[0]
			edges = []lambda.Edge{edges[1], edges[0]}
		}
	}
	if known := s.knownOutcome(arg); known != nil {
		arg = known
	}
	// A known value takes its case, or else the last edge, which is the default.
	n, isConstant := arg.Int()
	if i, found := slices.BinarySearch(values, n); isConstant && found {
		s.jump(edges[i])
		return
	}
	if isConstant || len(edges) == 1 {
		s.jump(edges[len(edges)-1])
		return
	}
	end, from := b.End, s.Block
	if end == lambda.Switch && len(edges) == 2 {
		// A Switch with two edges is an If.
		end = lambda.If
		arg = s.emit(lambda.Eq, lambda.Int, arg, lambda.Number(lambda.Int, values[0]))
		s.copyBranch(&lambda.Block{End: end, Edges: edges}, arg)
		return
	}
	// The branch stays. Each side of an If will know the condition's value.
	s.endWithEdges(end, arg, len(edges))
	from.Values = nil
	if end == lambda.Switch {
		from.Values = values
	}
	for i, e := range edges {
		at := pendingEdge{point: s.point, from: from, index: i}
		if end == lambda.If && s.cse {
			at.tested, at.holds = arg, i == 0
		}
		s.connect(e, at)
	}
}
