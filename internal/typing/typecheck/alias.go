package typecheck

import (
	"slices"

	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// aliasedType returns the type of x in (p as x). It can be more general than p's,
// since x is known to have the constructors or tags that p has.
func (b *binder) aliasedType(p *typed.Pattern) *types.Type {
	if b.constrained[p] {
		return p.Type
	}
	b.w.Refuel()
	switch p.Kind {
	case typed.TuplePattern:
		whole := b.w.Expand(p.Type)
		if whole.Kind != types.Tuple || slices.Contains(p.Args, typed.Any) {
			break
		}
		t := b.w.Tuple(whole.Names, whole.Args...)
		for i, arg := range p.Args {
			t.Args[i] = b.aliasedType(arg)
		}
		return t
	case typed.ConstructPattern:
		if k := p.Constructor; !isPrivate(k) && (len(k.Result.Repr().Args) > 0 || b.w.Equations() > 0) &&
			len(b.existentials(k)) == 0 {
			in := b.w.Instantiate()
			t, args := in.Of(k.Result), in.All(k.Args)
			for i, arg := range p.Args {
				b.unify(arg.Loc, aPattern, b.aliasedType(arg), args[i])
			}
			return t
		}
	case typed.ConstantPattern:
		if b.w.Equations() > 0 {
			return b.w.Expand(p.Type)
		}
	case typed.RecordPattern:
		if !p.Record.Private && p.Record.InlineIn == nil && len(p.Record.Params) > 0 {
			return b.aliasedRecord(p)
		}
	case typed.VariantPattern:
		tag := types.Tag{Name: p.Tag, Present: true, Constant: len(p.Args) == 0}
		for _, arg := range p.Args {
			tag.Args = append(tag.Args, b.aliasedType(arg))
		}
		return b.w.Variant(types.NewRow(false, tag))
	case typed.OrPattern:
		t := b.w.Var()
		for _, arg := range p.Args {
			b.unify(arg.Loc, aPattern, b.aliasedType(arg), t)
		}
		if p.Abbreviation != nil && len(p.Args) > 0 {
			row := *t.Repr().Row
			row.Name = p.Abbreviation
			b.w.SetRow(t.Repr(), &row)
		}
		return t
	case typed.BindPattern:
		if p.Args[0] != typed.Any {
			return b.aliasedType(p.Args[0])
		}
	}
	return p.Type
}

func (b *binder) aliasedRecord(p *typed.Pattern) *types.Type {
	t := b.w.Instance(p.Record.Self)
	for i, f := range p.Record.Fields {
		record, field, _ := b.fieldType(f)
		b.w.Unify(record, t)
		if arg := p.Args[i]; arg != typed.Any && !f.Mutable && len(f.Vars) == 0 {
			b.unify(arg.Loc, aPattern, b.aliasedType(arg), field)
			continue
		}
		same, kept, _ := b.fieldType(f)
		b.w.Unify(same, p.Type)
		b.unify(p.Loc, aPattern, kept, field)
	}
	return t
}
