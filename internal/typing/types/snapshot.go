package types

// This file undoes changes to types, by a trail as in Prolog. Snapshots nest.

// A change is a node as it was before it was changed.
type change struct {
	node *Type
	was  Type
}

// A Snapshot is a state of all types that can be gone back to.
type Snapshot struct{ trail, equations, outer int }

// Snapshot starts recording changes. End with [World.Restore] or [World.Keep].
func (w *World) Snapshot() Snapshot {
	w.snapshots++
	return Snapshot{len(w.trail), len(w.equations), w.snapshots - 1}
}

// Restore undoes the changes since s.
func (w *World) Restore(s Snapshot) {
	for i := len(w.trail) - 1; i >= s.trail; i-- {
		*w.trail[i].node = w.trail[i].was
	}
	w.trail = w.trail[:s.trail]
	clear(w.longVariants) // they may rest on what was undone
	w.DropEquations(s.equations)
	w.snapshots = s.outer
}

// Keep accepts the changes since the last snapshot.
func (w *World) Keep() {
	w.snapshots--
	if w.snapshots == 0 {
		w.trail = w.trail[:0]
	}
}

// Isolated runs f as a compilation of its own: at the outermost level, with no equation, and out of reach
// of the open snapshots. A part of the library is checked so, on demand, in the middle of checking
// something else.
func (w *World) Isolated(f func()) {
	level := w.Level
	snapshots := w.snapshots
	equations := w.equations
	patternScope := w.patternScope
	probing := w.probing
	fuel := w.fuel
	w.Level = 1
	w.snapshots = 0
	w.equations = nil
	w.patternScope = 0
	w.probing = false
	defer func() {
		w.Level = level
		w.snapshots = snapshots
		w.equations = equations
		w.patternScope = patternScope
		w.probing = probing
		w.fuel = fuel
	}()
	f()
}

// modify saves t on the trail if a snapshot is open, and returns it. Each write to a node that a
// snapshot may have to undo goes through it.
func (w *World) modify(t *Type) *Type {
	if w.snapshots > 0 {
		w.trail = append(w.trail, change{t, *t})
	}
	return t
}
