package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// Constructors and fields are disambiguated by type, as in OCaml. If the expected type is already
// known to be a variant or a record, that type's constructor or field is taken, with a warning if it
// is not in scope. Otherwise the latest one in scope is taken; for fields, the latest record that has
// all those that are written.

// concrete returns the variant, record or open type that t is known to be, or nil.
func (c *checker) concrete(t *types.Type) *types.Symbol {
	if t == nil {
		return nil
	}
	for t = t.Repr(); t.Kind == types.Named; {
		d := t.Sym.Type()
		if d.Kind != ast.AbstractKind {
			return t.Sym
		}
		if d.Private {
			return nil
		}
		next := c.w.Manifest(t)
		if next == nil || next.Is(t.Sym) {
			break
		}
		t = next
	}
	return nil
}

// original returns the type that the concrete type s is another name for, or s.
func (c *checker) original(s *types.Symbol) *types.Symbol {
	return c.w.Expand(s.Type().Self).Sym
}

// findConstructor returns the constructor that path means where want is expected.
func (c *checker) findConstructor(path *ast.Path, want *types.Type) (found *types.Constructor) {
	var first *types.Constructor
	owner := c.concrete(want)
	c.eachPart(types.ConstructorPart, path, func(part types.Part) bool {
		k := part.Constructor()
		if first == nil {
			first = k
		}
		if head := k.Result.Repr().Sym; owner == nil || head == owner || c.w.Expand(k.Result).Sym == c.original(owner) {
			found = k
		}
		return found == nil
	})
	if found == nil && owner != nil && path.Prefix == nil && owner.Type().Kind == ast.VariantKind {
		i := owner.Type().Position(path.Name)
		if i < 0 {
			c.noSuchPart(path, "variant", want, owner, partNames(owner))
		}
		found = owner.Type().Constructors[i]
		c.warnOutOfScope(path, owner)
	}
	if first == nil && found == nil && owner != nil && path.Prefix == nil && owner.Type().Kind == ast.OpenKind {
		c.rejectUncovered(path.Loc, types.Key{Kind: types.ConstructorPart, Name: path.Name}, nil)
		c.noSuchPart(path, "variant", want, owner, c.namesOf(types.ConstructorPart, nil))
	}
	if found == nil {
		found = first
		if first == nil {
			c.unbound(path.Loc, types.Key{Kind: types.ConstructorPart, Name: path.Name}, path, nil)
		}
	}
	c.checkAlerts(path.Loc, found.Attrs, path.String)
	found.Result.Repr().Sym.Use()
	return found
}

// noSuchPart fails on a constructor or a field that owner, the head of t, does not have.
func (c *checker) noSuchPart(path *ast.Path, form string, t *types.Type, owner *types.Symbol, candidates []string) {
	subject, part := "This "+form+" expression is expected to have type", "field"
	if form == "variant" {
		part = "constructor"
	}
	switch c.at.(type) {
	case ast.Pattern:
		subject = "This " + form + " pattern is expected to have type"
	case *ast.Field, *ast.SetField:
		subject = "This expression has type"
	}
	failWithHint(path.Loc, subject+" "+c.show(t)+"\nThere is no "+part+" "+quote(path.Name)+" within type "+
		quote(owner.String()), path.Name, candidates)
}

func partNames(s *types.Symbol) (names []string) {
	s.Parts(func(key types.Key, _ int) { names = append(names, key.Name) })
	return names
}

func (c *checker) warnOutOfScope(path *ast.Path, owner *types.Symbol) {
	if c.warns(warning.NameOutOfScope) && owner.Type().InlineIn == nil {
		c.warn(warning.NameOutOfScope, path.Loc, "%s was selected from type %s.\n"+
			"It is not visible in the current scope, and will not\nbe selected if the type becomes unknown.",
			path.Name, owner)
	}
}

// findFields returns the fields that paths mean in a record of type want. If
// complete, they should be all its fields.
func (c *checker) findFields(paths []*ast.Path, want *types.Type, complete bool) []*types.Field {
	// One qualified field qualifies them all.
	lead := *paths[0]
	if i := slices.IndexFunc(paths, func(p *ast.Path) bool { return p.Prefix != nil }); i >= 0 {
		lead.Prefix = paths[i].Prefix
	}
	owner := c.concrete(want)
	if owner != nil && owner.Type().Kind != ast.RecordKind {
		owner = nil
	}
	// Score the records that have the first field: 2 is a perfect fit and ends the search, 1 has all
	// the written fields and more, and 0 is kept only for the error message.
	var record *types.TypeDecl
	best := -1
	c.eachPart(types.FieldPart, &lead, func(part types.Part) bool {
		d, score := part.Of.Type(), 0
		switch {
		case owner != nil:
			if part.Of == owner || c.original(part.Of) == c.original(owner) {
				score = 2
			}
		case len(paths) == 1 || hasFields(d, paths):
			score = 1
			if !complete || len(d.Fields) == len(paths) {
				score = 2
			}
		}
		if score > best {
			record, best = d, score
		}
		return best < 2
	})
	if owner != nil && best < 2 && (lead.Prefix == nil || record == nil) {
		record = owner.Type()
		c.warnOutOfScope(&lead, owner)
	}
	if record == nil {
		c.unbound(lead.Loc, types.Key{Kind: types.FieldPart, Name: lead.Name}, &lead, nil)
	}
	record.Self.Repr().Sym.Use()
	fields := make([]*types.Field, len(paths))
	for i, path := range paths {
		at := record.Position(path.Name)
		if at < 0 {
			c.strayField(path, record, owner != nil)
		}
		fields[i] = record.Fields[at]
		if path.Prefix != nil && path.Prefix != lead.Prefix {
			c.findStructure(path.Prefix, path.Loc)
		}
		c.checkAlerts(path.Loc, fields[i].Attrs, path.String)
	}
	return fields
}

func hasFields(d *types.TypeDecl, paths []*ast.Path) bool {
	return !slices.ContainsFunc(paths, func(p *ast.Path) bool { return d.Position(p.Name) < 0 })
}

// strayField fails on a field that record does not have.
func (c *checker) strayField(path *ast.Path, record *types.TypeDecl, expected bool) {
	if !expected {
		c.eachPart(types.FieldPart, path, func(part types.Part) bool {
			fail(path.Loc, "The record field %s belongs to the type %s\nbut is mixed here with fields of type %s",
				quote(path.String()), c.show(part.Of.Type().Self), c.show(record.Self))
			return false
		})
		c.unbound(path.Loc, types.Key{Kind: types.FieldPart, Name: path.Name}, path, nil)
	}
	owner := record.Self.Repr().Sym
	c.noSuchPart(path, "record", record.Self, owner, partNames(owner))
}

// arguments splits what a constructor is applied to, by the number of its arguments.
func arguments[N ast.Node](loc ast.Loc, k *types.Constructor, arg N, given bool, split func(N) []N) (args []N) {
	if given {
		args = []N{arg}
		if len(k.Args) != 1 {
			args = split(arg)
		}
	}
	if len(args) != len(k.Args) {
		fail(loc, "The constructor %s expects %d argument(s),\nbut is applied here to %d argument(s)", quote(k.Name),
			len(k.Args), len(args))
	}
	return args
}

// fieldType returns the type of f in a record of type record, which it instantiates.
// The variables that f is polymorphic in become the fresh ones that it returns.
func (c *checker) fieldType(f *types.Field) (record, field *types.Type, vars []*types.Type) {
	in := c.w.Instantiate()
	return in.Of(f.Owner.Self), in.Of(f.Type), in.All(f.Vars)
}
