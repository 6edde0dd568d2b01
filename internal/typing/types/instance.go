package types

// This file instantiates type schemes.

// An Instantiation copies the generic nodes of type schemes, each once. It is good
// until any other operation on types.
type Instantiation struct {
	w     *World
	rigid bool
}

// Instantiate starts an instantiation.
func (w *World) Instantiate() Instantiation {
	w.copies++
	return Instantiation{w: w}
}

// Instance returns a fresh instance of a scheme.
func (w *World) Instance(t *Type) *Type { return w.Instantiate().Of(t) }

// rigidInstance returns an instance of a scheme whose variables cannot be refined.
func (w *World) rigidInstance(t *Type) *Type {
	w.copies++
	return Instantiation{w, true}.Of(t)
}

// Set decides what a generic node becomes.
func (in Instantiation) Set(generic, t *Type) {
	generic = generic.Repr()
	generic.copy, generic.copied = t, in.w.copies
}

// All returns the instances of several types.
func (in Instantiation) All(list []*Type) []*Type { return mapAll(list, in.Of) }

// Of returns the instance of t.
func (in Instantiation) Of(t *Type) *Type {
	t = in.w.repr(t)
	// Only generic nodes are copied. No part of any other node is generic.
	if t.Level != Generic {
		return t
	}
	// The stamp makes t.copy valid for this instantiation alone, which keeps sharing and cycles with
	// no table and no cleaning up.
	if t.copied == in.w.copies {
		return t.copy
	}
	c := in.w.node(t.Kind, t.Args...)
	t.copy, t.copied = c, in.w.copies
	if t.Kind == Var {
		c.Rigid = in.rigid
		return c
	}
	c.Label = t.Label
	c.Guessed = t.Guessed
	c.Name = t.Name
	c.Names = t.Names
	c.Sym = t.Sym
	c.ambiguity = t.ambiguity
	c.universal = t.universal
	in.w.descend()
	for i, arg := range c.Args {
		c.Args[i] = in.Of(arg)
	}
	if t.Row != nil {
		c.Row, c.Rigid = t.Row.mapTypes(in.Of), in.rigid && t.IsVariable()
	}
	in.w.depth--
	return c
}

// Apply returns body with args in the place of params.
func (w *World) Apply(params []*Type, body *Type, args []*Type) *Type {
	in := w.Instantiate()
	var constrained []int
	for i, param := range params {
		// A parameter is usually a variable of its own. One with a constraint is any type.
		if p := param.Repr(); p.Kind == Var && p.copied != w.copies {
			in.Set(p, args[i])
		} else {
			constrained = append(constrained, i)
		}
	}
	if constrained == nil {
		return in.Of(body)
	}
	body, params = in.Of(body), in.All(params)
	for _, i := range constrained {
		// The arguments are known to fit. This only names their parts.
		w.bindParts(params[i], args[i])
	}
	return body
}

// bindParts links the variables of a fresh pattern to the parts of t that face them.
func (w *World) bindParts(pattern, t *Type) {
	w.spend(10)
	pattern, t = pattern.Repr(), t.Repr()
	if pattern == t {
		return
	}
	if pattern.Kind != Var && (pattern.Kind != t.Kind || pattern.Sym != t.Sym) {
		pattern, t = w.Expand(pattern), w.Expand(t)
	}
	// A row is both a variable and a structure: link it, and still go into its old parts.
	was := *pattern
	if pattern.Kind == Object && t.Kind == Object && pattern != t {
		wanted, _ := w.Methods(pattern)
		methods, _ := w.Methods(t)
		w.link(pattern, t)
		for _, m := range wanted {
			if other := methods.Find(m.Name); other != nil {
				w.bindParts(m.Type, other.Type)
			}
		}
		return
	}
	if pattern.IsVariable() && pattern != t {
		w.link(pattern, t)
	}
	switch {
	case was.Kind != t.Kind, t.Kind == Object:
	case t.Kind == Variant:
		for _, tag := range was.Row.Tags() {
			if other := t.Row.Find(tag.Name); other != nil && len(tag.Args) > 0 && len(other.Args) > 0 {
				w.bindParts(tag.Args[0], other.Args[0])
			}
		}
	case len(was.Args) == len(t.Args):
		for i, arg := range was.Args {
			w.bindParts(arg, t.Args[i])
		}
	}
}
