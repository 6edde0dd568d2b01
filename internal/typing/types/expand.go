package types

// This file expands abbreviations, and the abstract types that have an equation.

// maxExpansions stops a cycle of abbreviations that recursive modules hid from the check.
const maxExpansions = 100_000

// expand returns what the node t abbreviates, or nil.
func (w *World) expand(t *Type) *Type {
	if t.Kind != Named || t.Sym.equation == nil && !t.Sym.Type().IsAbbreviation() {
		return nil
	}
	return w.Manifest(t)
}

// Manifest returns what the Named node t equals, even if privately, or nil.
func (w *World) Manifest(t *Type) *Type {
	d := t.Sym.Type()
	body := d.Manifest
	if t.Sym.equation != nil {
		body, w.usedScope = t.Sym.equation.Type, max(w.usedScope, t.Sym.equation.Scope)
	}
	if body == nil {
		return nil
	}
	w.spend(1)
	// The expansion gets t's level, as if it had been written in t's place.
	level := w.Level
	w.Level = t.Level
	// A fresh node must not be generic, or the next instantiation would copy it.
	if t.Level == Generic {
		w.Level = Generic - 1
	} else if t.Sym.equation != nil {
		w.Level = max(t.Level, level) // the equation may mention newer types
	}
	body = w.Apply(d.Params, body, t.Args).Repr()
	w.Level = level
	return body
}

// Expand returns t without the abbreviations at its head.
func (w *World) Expand(t *Type) *Type {
	t = w.repr(t)
	if t.Kind != Named {
		return t
	}
	level := min(t.Level, Generic-1)
	cacheable := !w.hasEquations() // an expansion by an equation holds only in its case
	// A long variant type is expanded once, and its immutable row is then shared.
	if known, ok := w.longVariants[t]; ok && known.level == t.Level && cacheable {
		e := w.Variant(known.row)
		e.Level = level
		return e
	}
	e := t
	for range maxExpansions {
		next := w.expand(e)
		if next == nil {
			break
		}
		e = next
	}
	if e.Kind == Variant && e.Row.size >= longRow && e.Row.Static() && e.Level == level && cacheable && !w.isCyclic(e) {
		w.longVariants[t] = expansion{e.Row, t.Level}
	}
	return e
}

// isCyclic reports whether the parts of the node t lead back to it.
func (w *World) isCyclic(t *Type) (found bool) {
	w.walks++
	t.parts(func(part *Type) { found = found || w.reaches(t, part, true) })
	return found
}

// An expansion is the row that an abbreviation stood for, when its node had some level.
// It is remembered since each case of a match expands the type of the value.
type expansion struct {
	row   *Row
	level int32
}

// ExpandPrivate is [World.Expand] that also sees through private abbreviations.
func (w *World) ExpandPrivate(t *Type) *Type {
	t = w.Expand(t)
	for i := 0; i < maxExpansions && t.Kind == Named && t.Sym.Type().Manifest != nil; i++ {
		t = w.Expand(w.Manifest(t))
	}
	return t
}
