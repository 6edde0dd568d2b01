package types

import (
	"github.com/graft/graft/ast"
)

// InferVariance computes the variances of a recursive group of declarations. An
// abstract type, and a parameter that a GADT refines, keep what they were declared with.
func (w *World) InferVariance(group []*TypeDecl) {
	declared := make([][]Variance, len(group))
	for i, d := range group {
		declared[i] = d.Variance
		if d.Manifest != nil || d.Kind == ast.VariantKind || d.Kind == ast.RecordKind {
			d.Variance = make([]Variance, len(d.Params))
		}
	}
	for changed := true; changed; {
		changed = false
		for i, d := range group {
			if len(d.Params) > 0 && w.refineVariance(d, declared[i]) {
				changed = true
			}
		}
	}
}

func (w *World) refineVariance(d *TypeDecl, declared []Variance) (changed bool) {
	uses := occurrences{}
	if d.Manifest != nil {
		uses.add(d.Manifest, Positive|Injective)
	}
	uses.addFields(d.Fields)
	found := make([]Variance, len(d.Params))
	for _, c := range d.Constructors {
		uses.addArguments(c)
		if !c.GADT {
			continue
		}
		for i, arg := range c.Result.Repr().Args {
			if arg = arg.Repr(); arg.Kind == Var && declared[i]&Invariant != Invariant {
				found[i] |= uses[arg]
			} else {
				found[i] |= Invariant
			}
		}
	}
	for i, param := range d.Params {
		v := found[i] | uses[param.Repr()]
		if param.Repr().Kind != Var || d.Private && d.Kind == ast.AbstractKind {
			v |= declared[i] & Invariant
		}
		if d.Kind != ast.AbstractKind {
			v |= Injective
		}
		if v|d.Variance[i] != d.Variance[i] {
			d.Variance[i] |= v
			changed = true
		}
	}
	return changed
}

// occurrences tells how each node is used.
type occurrences map[*Type]Variance

func (o occurrences) addArguments(c *Constructor) {
	if c.Inline != nil {
		o.addFields(c.Inline.Type().Fields)
		return
	}
	for _, arg := range c.Args {
		o.add(arg, Positive|Injective)
	}
}

func (o occurrences) addFields(fields []*Field) {
	for _, f := range fields {
		if f.Mutable {
			o.add(f.Type, Invariant|Injective)
		} else {
			o.add(f.Type, Positive|Injective)
		}
	}
}

func (o occurrences) add(t *Type, v Variance) {
	if t = t.Repr(); o[t]|v == o[t] {
		return
	}
	o[t] |= v
	switch t.Kind {
	case Arrow:
		o.add(t.Args[0], v.within(Negative|Injective))
		o.add(t.Args[1], v)
	case Named:
		for i, param := range t.Sym.Type().Variance {
			o.add(t.Args[i], v.within(param))
		}
	case Package:
		for _, arg := range t.Args {
			o.add(arg, v.within(Invariant|Injective))
		}
	default:
		t.parts(func(part *Type) { o.add(part, v) })
	}
}

// within returns the variance of a parameter of a type that is itself used with v.
func (v Variance) within(param Variance) Variance {
	result := v & param & Injective
	for _, sign := range []Variance{Positive, Negative} {
		if v&sign != 0 && param&sign != 0 {
			result |= Positive
		}
		if v&sign != 0 && param&(Invariant^sign) != 0 {
			result |= Negative
		}
	}
	return result
}

// Allows reports whether a type of variance v may be declared to have another.
func (v Variance) Allows(declared Variance) bool {
	return v&Invariant&^declared == 0 && declared&Injective&^v == 0
}
