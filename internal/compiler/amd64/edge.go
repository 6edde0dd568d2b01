package amd64

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/heap"
)

// join chooses where the variables are on entry to b, which jumps lead to, and
// completes those jumps that have been compiled.
func (e *emitter) join(b *lambda.Block) {
	var preds []*lambda.Block
	var model *state
	var args []*lambda.Var
	best := -1
	for _, p := range b.Preds {
		if p.From.Index >= b.Index {
			continue
		}
		preds = append(preds, p.From)
		// The hot way in that has the most in registers is the one that needs no moves.
		exit, score := &e.pieces[p.From.Index].exit, 0
		for _, v := range exit.holds {
			score += heap.Bool(v != nil).Int()
		}
		if !p.From.Cold() {
			score += len(exit.holds)
		}
		if score >= best {
			best, model, args = score, exit, p.Edge().Args
		}
	}
	all := func(holds func(*state) bool) bool {
		return !slices.ContainsFunc(preds, func(p *lambda.Block) bool { return !holds(&e.pieces[p.Index].exit) })
	}
	s, in := state{framed: !all(func(s *state) bool { return !s.framed })}, e.live.In[b.Index]
	for _, v := range in {
		saved := all(func(s *state) bool { return s.isSaved(v) })
		if r := model.find(v); r != noReg && (len(preds) == 1 || !e.isCalledOver(b, v) || !saved && !s.framed) {
			s.put(r, v, saved)
		} else {
			s.framed = true
		}
	}
	if b.IsHeader() {
		e.prepareLoop(&s, b)
	}
	for i, param := range b.Params {
		hint := e.hint(param)
		if from := model.find(args[i]); args[i].Const == nil && from != noReg && s.holds[from] == nil {
			hint = from
		}
		if r := s.free(param.Kind, hint, 0, 0); r != noReg {
			s.put(r, param, false)
			e.hints[param.ID] = r
		} else {
			s.framed = true
		}
	}
	e.pieces[b.Index].entry = s
	for _, p := range preds {
		e.assembler, e.state = &e.pieces[p.Index].assembler, e.pieces[p.Index].exit
		e.transfer(p.Edges[0])
	}
	e.state = s
}

// isCalledOver reports whether b makes a call before it uses v.
func (e *emitter) isCalledOver(b *lambda.Block, v *lambda.Var) bool {
	for _, in := range b.Code[:min(len(b.Code), 16)] {
		if slices.Contains(in.Args, v) || in.Op.IsCall() {
			return !slices.Contains(in.Args, v)
		}
	}
	return false
}

// prepareLoop moves the spills and loads that a loop would repeat to before it.
func (e *emitter) prepareLoop(s *state, header *lambda.Block) {
	const temporaries = 3 // registers to leave for what the loop computes
	l, in := e.loops[header.Index], slices.Clone(e.live.In[header.Index])
	if l.calls {
		*s = state{framed: true}
		return
	}
	slices.SortStableFunc(in, func(a, b *lambda.Var) int { return l.uses[b] - l.uses[a] })
	room := map[bool]int{false: generalCount - temporaries, true: len(allocatable) - generalCount - temporaries}
	for _, v := range header.Params {
		room[v.Kind == lambda.Float]--
	}
	var wanted []*lambda.Var
	for _, v := range in {
		class, r := v.Kind == lambda.Float, s.find(v)
		// What the loop does not use is worth a register only if there are plenty.
		room[class]--
		if room[class] < 0 || l.uses[v] == 0 && room[class] < temporaries {
			s.framed = true
			if r != noReg {
				s.holds[r] = nil
			}
		} else if r == noReg && l.uses[v] > 0 {
			wanted = append(wanted, v)
		}
	}
	for _, v := range wanted {
		s.put(s.free(v.Kind, noReg, 0, 0), v, true)
	}
}

// transfer puts the variables where the target of a jump has them.
func (e *emitter) transfer(edge lambda.Edge) {
	to := &e.pieces[edge.To.Index].entry
	if to.framed {
		e.frame()
	}
	var places []operand
	var values []*lambda.Var
	want := func(v, as *lambda.Var) {
		if r := to.find(as); r != noReg {
			places, values = append(places, r), append(values, v)
		}
		if to.isSaved(as) && (v != as || !e.isSaved(v)) {
			places, values = append(places, e.slot(as)), append(values, v)
		}
	}
	for _, v := range e.live.In[edge.To.Index] {
		want(v, v)
	}
	for i, v := range edge.Args {
		want(v, edge.To.Params[i])
	}
	e.assignAll(places, values)
	if !to.framed {
		e.unframe()
	}
}

// assignAll copies values to places, all at once.
func (e *emitter) assignAll(places []operand, values []*lambda.Var) {
	var moves []lower.Move[operand]
	for i, v := range values {
		if v.Const == nil {
			moves = append(moves, lower.Move[operand]{To: places[i], From: e.place(v)})
		}
	}
	lower.Sequence(moves, func(operand) operand { return r11 }, e.move)
	for i, v := range values {
		if v.Const != nil {
			e.assign(places[i], v)
		}
	}
}
