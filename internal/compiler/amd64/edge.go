package amd64

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/heap"
)

// Where paths meet, they have to agree on where each live variable is, and on whether there is a
// frame. Blocks are compiled in order, so all the forward predecessors of a join have been
// compiled before it, each up to its final jump. The join takes its entry state from one of them,
// the model, and then moves are appended to each of them to match that state. A back edge
// comes later, and matches the state that its header has. Lowering has split the critical edges,
// so such moves run on no other path.

// startJoin chooses the register state on entry to b, whose predecessors all end in jumps, and
// appends the moves for that to those that have been compiled.
func (e *emitter) startJoin(b *lambda.Block) {
	var preds []*lambda.Block
	var model *regState
	var args []*lambda.Var
	best := -1
	for _, p := range b.Preds {
		if p.From.Index >= b.Index {
			continue
		}
		preds = append(preds, p.From)
		// The model is a predecessor that is not cold, if there is one, with the most variables in registers.
		exit, score := &e.blocks[p.From.Index].exit, 0
		for _, v := range exit.holds {
			score += heap.Bool(v != nil).Int()
		}
		if !p.From.Cold() {
			score += len(exit.holds)
		}
		if score >= best {
			best = score
			model = exit
			args = p.Edge().Args
		}
	}
	all := func(holds func(*regState) bool) bool {
		return !slices.ContainsFunc(preds, func(p *lambda.Block) bool { return !holds(&e.blocks[p.Index].exit) })
	}
	// There is a frame if any predecessor has one.
	s := regState{hasFrame: !all(func(s *regState) bool { return !s.hasFrame })}
	for _, v := range e.live.In[b.Index] {
		// v keeps the model's register, unless a call is about to destroy that and v can be
		// left in its slot without a new frame. It counts as spilled only if it is on every path.
		spilled := all(func(s *regState) bool { return s.isSpilled(v) })
		if r := model.find(v); r != noReg && (len(preds) == 1 || !e.callsBeforeUse(b, v) || !spilled && !s.hasFrame) {
			s.put(r, v, spilled)
		} else {
			s.hasFrame = true
		}
	}
	if b.IsHeader() {
		e.prepareLoop(&s, b)
	}
	// A parameter takes the register of the model's argument if that is free, else any, else its slot.
	for i, param := range b.Params {
		hint := e.hint(param)
		if from := model.find(args[i]); args[i].Const == nil && from != noReg && s.holds[from] == nil {
			hint = from
		}
		if r := s.findFree(param.Kind, hint, 0, 0); r != noReg {
			s.put(r, param, false)
			e.hints[param.ID] = r
		} else {
			s.hasFrame = true
		}
	}
	e.blocks[b.Index].entry = s
	// Go back to the end of each predecessor's code, and add its moves.
	for _, p := range preds {
		e.assembler, e.regState = &e.blocks[p.Index].assembler, e.blocks[p.Index].exit
		e.resolveEdge(p.Edges[0])
	}
	e.regState = s
}

// callsBeforeUse reports whether b, near its start, makes a call before it uses v.
func (e *emitter) callsBeforeUse(b *lambda.Block, v *lambda.Var) bool {
	for _, in := range b.Code[:min(len(b.Code), 16)] {
		if slices.Contains(in.Args, v) || in.Op.IsCall() {
			return !slices.Contains(in.Args, v)
		}
	}
	return false
}

// prepareLoop adjusts s, the state on entry to a loop, so that spills and reloads happen once
// before the loop and not in each iteration. The registers go to the variables that it uses most.
func (e *emitter) prepareLoop(s *regState, header *lambda.Block) {
	const temporaries = 3 // registers to leave for what the loop computes
	l := e.loops[header.Index]
	in := slices.Clone(e.live.In[header.Index])
	if l.calls {
		// The call would spill them all anyway.
		*s = regState{hasFrame: true}
		return
	}
	slices.SortStableFunc(in, func(a, b *lambda.Var) int { return l.uses[b] - l.uses[a] })
	// room counts the registers left in each class, by whether it is that of floats.
	room := map[bool]int{false: generalCount - temporaries, true: len(allocatable) - generalCount - temporaries}
	for _, v := range header.Params {
		room[v.Kind == lambda.Float]--
	}
	var wanted []*lambda.Var // to be reloaded before the loop
	for _, v := range in {
		class, r := v.Kind == lambda.Float, s.find(v)
		// What the loop does not use is worth a register only if there are plenty.
		room[class]--
		if room[class] < 0 || l.uses[v] == 0 && room[class] < temporaries {
			s.hasFrame = true
			if r != noReg {
				s.holds[r] = nil
			}
		} else if r == noReg && l.uses[v] > 0 {
			wanted = append(wanted, v)
		}
	}
	for _, v := range wanted {
		s.put(s.findFree(v.Kind, noReg, 0, 0), v, true)
	}
}

// resolveEdge emits the moves, spills and reloads that turn the current state into that on entry to the edge's target.
func (e *emitter) resolveEdge(edge lambda.Edge) {
	to := &e.blocks[edge.To.Index].entry
	if to.hasFrame {
		e.ensureFrame()
	}
	var places []operand
	var values []*lambda.Var
	// want asks for the value v in each place where the target expects the variable as: a
	// register, a slot, or both. A variable that is spilled already is not stored again.
	want := func(v, as *lambda.Var) {
		if r := to.find(as); r != noReg {
			places, values = append(places, r), append(values, v)
		}
		if to.isSpilled(as) && (v != as || !e.isSpilled(v)) {
			places, values = append(places, e.slot(as)), append(values, v)
		}
	}
	for _, v := range e.live.In[edge.To.Index] {
		want(v, v)
	}
	for i, v := range edge.Args {
		want(v, edge.To.Params[i])
	}
	e.parallelMove(places, values)
	if !to.hasFrame {
		e.popFrame()
	}
}

// parallelMove copies values to places as if all at once. Constants come last, when the places
// that they overwrite have been read.
func (e *emitter) parallelMove(places []operand, values []*lambda.Var) {
	var moves []lower.Move[operand]
	for i, v := range values {
		if v.Const == nil {
			moves = append(moves, lower.Move[operand]{To: places[i], From: e.location(v)})
		}
	}
	lower.ParallelMove(moves, func(operand) operand { return r11 }, e.move)
	for i, v := range values {
		if v.Const != nil {
			e.assign(places[i], v)
		}
	}
}
