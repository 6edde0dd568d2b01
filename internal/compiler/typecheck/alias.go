package typecheck

import (
	"slices"

	"github.com/graft/graft/internal/compiler/typed"
	"github.com/graft/graft/internal/compiler/types"
)

// aliasedType returns the type of x in (p as x). It can be more general than p's,
// since x is known to have the constructors or tags that p has.
func (c *checker) aliasedType(p *typed.Pattern) *types.Type {
	switch p.Kind {
	case typed.TuplePattern:
		whole := c.w.Expand(p.Type)
		if whole.Kind != types.Tuple || slices.Contains(p.Args, typed.Any) {
			break
		}
		t := c.w.Tuple(whole.Names, whole.Args...)
		for i, arg := range p.Args {
			t.Args[i] = c.aliasedType(arg)
		}
		return t
	case typed.ConstructPattern:
		if k := p.Constructor; !isPrivate(k) && len(k.Result.Repr().Args) > 0 && len(c.existentials(k)) == 0 {
			in := c.w.Instantiate()
			t, args := in.Of(k.Result), in.All(k.Args)
			for i, arg := range p.Args {
				c.unify(arg.Loc, aPattern, c.aliasedType(arg), args[i])
			}
			return t
		}
	case typed.RecordPattern:
		if !p.Record.Private && p.Record.InlineIn == nil && len(p.Record.Params) > 0 {
			return c.aliasedRecord(p)
		}
	case typed.VariantPattern:
		tag := types.Tag{Name: p.Tag, Present: true, Constant: len(p.Args) == 0}
		for _, arg := range p.Args {
			tag.Args = append(tag.Args, c.aliasedType(arg))
		}
		return c.w.Variant(types.NewRow(false, tag))
	case typed.OrPattern:
		t := c.w.Var()
		for _, arg := range p.Args {
			c.unify(arg.Loc, aPattern, c.aliasedType(arg), t)
		}
		if p.Abbreviation != nil && len(p.Args) > 0 {
			c.w.SetRow(t.Repr(), &types.Row{Tags: t.Repr().Row.Tags, Name: p.Abbreviation})
		}
		return t
	case typed.BindPattern:
		if p.Args[0] != typed.Any {
			return c.aliasedType(p.Args[0])
		}
	}
	return p.Type
}

func (c *checker) aliasedRecord(p *typed.Pattern) *types.Type {
	t := c.w.Instance(p.Record.Self)
	for i, f := range p.Record.Fields {
		record, field, _ := c.fieldType(f)
		c.w.Unify(record, t)
		if arg := p.Args[i]; arg != typed.Any && !f.Mutable && len(f.Vars) == 0 {
			c.unify(arg.Loc, aPattern, c.aliasedType(arg), field)
			continue
		}
		same, kept, _ := c.fieldType(f)
		c.w.Unify(same, p.Type)
		c.unify(p.Loc, aPattern, kept, field)
	}
	return t
}
