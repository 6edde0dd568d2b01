package types

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A variance is a set of facts about a parameter: it may occur positively, it may occur negatively,
// and it is injective (equal types have equal arguments). The relaxed value restriction and subtyping
// use the signs, and GADT equations use injectivity.
//
// For a recursive group of declarations it is a least fixed point. Each parameter starts with no
// facts. A round walks each body, composing variances on the way down and joining them at each node,
// and adds what it finds at the parameters. Facts are only added, so the rounds end.
//
// A parameter with a constraint, or an index of a GADT, is a type rather than a variable. The
// variables inside it must then be deducible from it, with the variance that the body needs.

// InferVariance computes the variances of a recursive group of declarations. An
// abstract type, and a parameter that a GADT refines, keep what they were declared with.
func (w *World) InferVariance(group []*TypeDecl) {
	// Start from the bottom, except for a type with no definition to infer from.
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

// refineVariance does one round for d, and reports whether it added a fact.
func (w *World) refineVariance(d *TypeDecl, declared []Variance) (changed bool) {
	uses := occurrences{}
	if d.Manifest != nil {
		uses.addWhole(d.Manifest, Positive|Injective)
	}
	uses.addFields(d.Fields)
	found := make([]Variance, len(d.Params))
	for _, c := range d.Constructors {
		uses.addArguments(c)
		if !c.GADT {
			continue
		}
		// A GADT constructor has variables of its own. An index can vary only if that was declared,
		// and the constructor leaves it unconstrained.
		args := c.Result.Repr().Args
		for i, arg := range args {
			arg = arg.Repr()
			if declared[i]&Invariant != Invariant && w.isFree(args, i) {
				found[i] |= uses[arg] &^ direct
			} else {
				found[i] |= Invariant
			}
		}
	}
	for i, param := range d.Params {
		v := found[i] | uses[param.Repr()]&^direct
		// A private type or a constrained parameter may hide uses, so its annotation counts.
		if param.Repr().Kind != Var || d.Private {
			v |= declared[i] & Invariant
		}
		// A constrained parameter is injective if all the variables in it are.
		if param.Repr().Kind != Var && w.isDetermined(w.Expand(param), uses) {
			v |= Injective
		}
		// The unknown part of a private row is an abstract type, which is as it is declared.
		if d.isPrivateRow() {
			v |= declared[i] & Injective
		}
		// Variants and records are nominal, so they are injective even in an unused parameter.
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

// isDetermined reports whether each variable of t is in a part of t that is used injectively.
func (w *World) isDetermined(t *Type, uses occurrences) bool {
	determined := true
	w.Walk(func(part *Type) bool {
		injective := uses[part]&Injective != 0
		determined = determined && (injective || !part.IsVariable())
		return !injective
	}, t)
	return determined
}

// isFree reports whether args[i] is a variable that the others do not mention.
func (w *World) isFree(args []*Type, i int) bool {
	v := args[i].Repr()
	return v.Kind == Var && !slices.Contains(w.Variables(slices.Concat(args[:i], args[i+1:])...), v)
}

// Undeducible returns a variable inside params that is used with a variance which params, with their
// declared variances, do not guarantee for it; or nil. The uses are those of the constructor c or, if
// that is nil, of d's body.
func (w *World) Undeducible(params []*Type, variance []Variance, d *TypeDecl, c *Constructor) *Type {
	if !slices.ContainsFunc(params, func(p *Type) bool { return p.Repr().Kind != Var }) {
		return nil
	}
	uses, known := occurrences{}, occurrences{}
	if c != nil {
		uses.addArguments(c)
	} else {
		if d.Manifest != nil {
			uses.addWhole(d.Manifest, Positive|Injective)
		}
		uses.addFields(d.Fields)
		for _, c := range d.Constructors {
			if !c.GADT {
				uses.addArguments(c)
			}
		}
	}
	for i, p := range params {
		w.determine(known, p, variance[i]&Invariant)
	}
	covered := occurrences{} // the uses inside a part that a parameter fixes
	for _, t := range params {
		w.Walk(func(part *Type) bool {
			if part.Kind != Var && known[part] != 0 {
				covered[part] = known[part]
			}
			return true
		}, t)
	}
	for _, v := range w.Variables(params...) {
		if need := uses[v] & Invariant; v.Kind == Var && need&^known[v] != 0 && !w.usedOnlyWithin(v, uses, covered) {
			return v
		}
	}
	return nil
}

// usedOnlyWithin reports whether v occurs only as an argument of types that the parameters determine
// as wholes, in which case v itself need not be deducible.
func (w *World) usedOnlyWithin(v *Type, uses, known occurrences) (found bool) {
	for t, use := range uses {
		has := false
		t.parts(func(part *Type) { has = has || part.Repr() == v })
		if !has {
			continue
		}
		fixed := false
		for k, how := range known {
			fixed = fixed || sameNode(k, t) && use&Invariant&^how == 0
		}
		if !fixed {
			return false
		}
		found = true
	}
	return found && uses[v]&direct == 0
}

// determine records in known the variance with which t, and each part that t determines injectively,
// follows from a parameter. t itself follows with v.
func (w *World) determine(known occurrences, t *Type, v Variance) {
	t = t.Repr()
	if known[t]|v == known[t] {
		return
	}
	known[t] |= v
	switch t.Kind {
	case Named:
		for i, param := range t.Sym.Type().Variance {
			// Only an injective position tells anything of its argument.
			if param&Injective != 0 && v == Invariant {
				w.determine(known, t.Args[i], v)
			} else if param&Injective != 0 {
				w.determine(known, t.Args[i], v.within(param))
			}
		}
	case Arrow:
		w.determine(known, t.Args[0], v.within(Negative))
		w.determine(known, t.Args[1], v)
	case Variant:
		for _, tag := range t.Row.Tags() {
			if tag.Present && len(tag.Args) > 0 {
				w.determine(known, tag.Args[0], v)
			}
		}
	default:
		t.parts(func(part *Type) { w.determine(known, part, v) })
	}
}

// Misused returns the index of a parameter that the extension c uses against its
// variance, or -1.
func (w *World) Misused(variance []Variance, c *Constructor) int {
	uses, args := occurrences{}, c.Result.Repr().Args
	uses.addArguments(c)
	for i, v := range variance {
		if v&Invariant != Invariant && (c.GADT && !w.isFree(args, i) || uses[args[i].Repr()]&Invariant&^v != 0) {
			return i
		}
	}
	return -1
}

// direct marks an occurrence that is a whole argument, field or manifest.
const direct Variance = 1 << 7

// occurrences tells how each node is used.
type occurrences map[*Type]Variance

func (o occurrences) addArguments(c *Constructor) {
	if c.Inline != nil {
		o.addFields(c.Inline.Type().Fields)
		return
	}
	for _, arg := range c.Args {
		o.addWhole(arg, Positive|Injective)
	}
}

func (o occurrences) addFields(fields []*Field) {
	for _, f := range fields {
		// A mutable field is both read and written.
		if f.Mutable {
			o.addWhole(f.Type, Invariant|Injective)
		} else {
			o.addWhole(f.Type, Positive|Injective)
		}
	}
}

func (o occurrences) addWhole(t *Type, v Variance) {
	o.add(t, v)
	o[t.Repr()] |= direct
}

// add records that t occurs with variance v, and its parts accordingly. It stops at a node that gains
// no fact, so it ends on a cyclic type.
func (o occurrences) add(t *Type, v Variance) {
	t = t.Repr()
	if o[t]|v == o[t] {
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
	case Object:
		for _, arg := range t.Args {
			o.add(arg, v)
		}
	case Nil:
	case Package:
		for _, arg := range t.Args {
			o.add(arg, v.within(Invariant|Injective))
		}
	case Variant:
		for _, tag := range t.Row.Tags() {
			for _, arg := range tag.Args {
				if tag.Present {
					o.add(arg, v)
				} else {
					// The tag may yet be dropped, so the type does not determine its argument.
					o.add(arg, v&^Injective)
				}
			}
		}
	default:
		t.parts(func(part *Type) { o.add(part, v) })
	}
}

// within composes variances: a type that occurs with v has a parameter of variance param, and the
// result is how its argument occurs. Signs multiply, and injectivity needs both.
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
