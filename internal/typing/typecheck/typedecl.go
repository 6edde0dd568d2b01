package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// A group of type declarations is checked in phases. Each type is first bound as an abstract one of
// the right arity, and the definitions are read against those. Only when all are read are they
// installed, and checked for cycles before anything can expand them. Then come constraints, the fixed
// point of variances, and each declaration's own claims (wellformed.go).

// maxConstructors is the number of tags that blocks of a variant can have.
const maxConstructors = 246

// A typeGroup is some recursive types, which are abstract while they are read.
type typeGroup struct {
	scope int32
	// unchecked is set if one of them is an argument that must meet a constraint.
	unchecked bool
}

func (c *checker) mentionsGroup(t *types.Type) (found bool) {
	if c.group != nil {
		c.w.Walk(func(t *types.Type) bool {
			found = found || t.Kind == types.Named && t.Sym.Scope == c.group.scope
			return !found
		}, t)
	}
	return found
}

// typeDecls checks and binds a group of types.
func (c *checker) typeDecls(list []*ast.TypeDecl, nonRec bool) []*types.Symbol {
	scope := c.newScope()
	syms, decls := make([]*types.Symbol, len(list)), make([]*types.TypeDecl, len(list))
	for i, d := range list {
		syms[i] = c.abstractType(d, scope)
		decls[i] = syms[i].Type()
		decls[i].Follows, decls[i].NonRec = i > 0, nonRec
		if !nonRec {
			c.env.add(syms[i])
		}
	}
	// The definitions stay abstract until all are known to be free of cycles.
	defined := make([]types.TypeDecl, len(list))
	group := &typeGroup{scope: scope}
	c.group = group
	for i, d := range list {
		used := syms[i].Used
		defined[i] = c.defineType(syms[i], d)
		syms[i].Used = used // its own definition does not count
	}
	c.group = nil
	for i := range list {
		decls[i].Assign(&defined[i])
	}
	for i, d := range list {
		c.checkCycles(d.Loc, syms[i], scope)
	}
	constrained := func(d *types.TypeDecl) bool { return isConstrained(d.Params) }
	if group.unchecked || !nonRec && slices.ContainsFunc(decls, constrained) {
		for i, d := range list {
			c.checkConstraints(d.Loc, decls[i])
		}
	}
	c.w.InferVariance(decls)
	for i, d := range list {
		c.checkTypeDecl(syms[i], d)
	}
	for _, s := range slices.Backward(syms) { // the first type has a name that several declare
		if nonRec {
			c.env.add(s)
		} else {
			c.env.addParts(s)
		}
	}
	return syms
}

// abstractType returns an abstract type that has d's name and parameters.
func (c *checker) abstractType(d *ast.TypeDecl, scope int32) *types.Symbol {
	decl := &types.TypeDecl{Params: c.w.Vars(len(d.Params))}
	for i, p := range d.Params {
		decl.Params[i].Level = types.Generic
		v := declaredVariance(p)
		if p.Injective || d.Kind == ast.OpenKind {
			v |= types.Injective
		}
		decl.Variance = append(decl.Variance, v)
	}
	s := c.symbol(types.TypeSymbol, d.Name, decl)
	s.Scope = scope
	s.Loc = d.Loc
	s.Attrs = d.Attrs
	return s
}

func declaredVariance(p *ast.TypeParam) types.Variance {
	return [...]types.Variance{
		ast.NoVariance:    types.Invariant,
		ast.Covariant:     types.Positive,
		ast.Contravariant: types.Negative,
		ast.Bivariant:     0,
	}[p.Variance]
}

// typeParams binds the parameters of a declaration.
func (c *checker) typeParams(list []*ast.TypeParam) []*types.Type {
	params := c.w.Vars(len(list))
	for i, p := range list {
		params[i].Name = "_"
		if v, ok := p.Type.(*ast.VarType); ok {
			checkVarName(v.Loc, v.Name)
			if c.typeVars[v.Name] != nil {
				fail(v.Loc, "A type parameter occurs several times")
			}
			params[i].Name = v.Name
			c.nameVar(v.Name, params[i])
		}
	}
	return params
}

// defineType returns the full declaration of s, which so far is abstract.
func (c *checker) defineType(s *types.Symbol, d *ast.TypeDecl) types.TypeDecl {
	defer c.popWarnings(c.pushWarnings(d.Attrs...))
	c.visit(d)
	decl := *s.Type()
	decl.Private = d.Private
	decl.Unboxed = findAttribute(d.Attrs, "unboxed") != nil
	decl.Immediate = findAttribute(d.Attrs, "immediate") != nil || findAttribute(d.Attrs, "immediate64") != nil
	c.w.Enter()
	c.withTypeVars(func() {
		decl.Params = c.typeParams(d.Params)
		for _, k := range d.Constraints {
			c.unify(k.Loc, phrasing{
				has:    "The type constraints are not consistent: type",
				wanted: "is not compatible with type",
			}, c.typ(k.Left), c.typ(k.Right))
		}
		c.noNewTypeVars = true
		if d.Kind != ast.AbstractKind && d.Kind != ast.ExternalKind {
			decl.Kind, decl.Self = d.Kind, c.w.Named(s, decl.Params...)
		}
		if d.Manifest != nil {
			decl.Manifest = c.typ(d.Manifest)
			if d.Private {
				c.privateRow(s, d, &decl)
			}
		}
		decl.Fields = c.fieldDecls(d.Fields)
		if d.Kind == ast.VariantKind {
			decl.SetConstructors(c.constructorDecls(s, d, decl.Self))
		}
	})
	c.w.Leave()
	c.checkClosed(d.Loc, decl.Params, decl.Body())
	for _, t := range slices.Concat(decl.Params, decl.Body(), []*types.Type{decl.Self}) {
		if t != nil {
			c.w.Generalize(t)
		}
	}
	return decl
}

// privateRow makes the row that s is defined as its own, if that could still change.
func (c *checker) privateRow(s *types.Symbol, d *ast.TypeDecl, decl *types.TypeDecl) {
	written := d.Manifest
	for alias, ok := written.(*ast.AliasType); ok; alias, ok = written.(*ast.AliasType) {
		written = alias.Type
	}
	row, isRow := written.(*ast.VariantType)
	m := decl.Manifest.Repr()
	free := m.Kind == types.Variant && m.IsVariable() && !slices.Contains(c.w.Variables(decl.Params...), m)
	object, isObject := written.(*ast.ObjectType)
	_, isSubclass := written.(*ast.SubclassType)
	if rest := m.Rest(); m.Kind == types.Object && rest.Kind == types.Var &&
		!slices.Contains(c.w.Variables(decl.Params...), rest) {
		c.w.ClosePrivately(m, s, decl.Params)
	} else if free {
		row := *m.Row
		row.Private, row.Name = s, nil
		c.w.SetRow(m, &row)
	} else if isRow && (row.Open || row.AtMost) || isObject && object.Open || isSubclass {
		fail(d.Loc, "This private row type declaration is invalid.\n"+
			"The type expression on the right-hand side reduces to\n  %s\n"+
			"which does not have a free row type variable.", c.show(m))
	}
}

func (c *checker) fieldDecls(list []*ast.FieldDecl) (fields []*types.Field) {
	seen := make(map[string]bool, len(list))
	for i, f := range list {
		if seen[f.Name.Text] {
			fail(f.Name.Loc, "Two labels are named %s", quote(f.Name.Text))
		}
		seen[f.Name.Text] = true
		field := &types.Field{Name: f.Name.Text, Attrs: f.Attrs, Mutable: f.Mutable, Index: i}
		before := c.pushWarnings(f.Attrs...)
		if poly, ok := f.Type.(*ast.PolyType); ok {
			field.Vars, field.Type = c.polyType(poly.Vars, poly.Type)
		} else {
			field.Type = c.typ(f.Type)
		}
		c.warnings, fields = before, append(fields, field)
	}
	return fields
}

func (c *checker) constructorDecls(s *types.Symbol, d *ast.TypeDecl, self *types.Type) (list []*types.Constructor) {
	seen, blocks := make(map[string]bool, len(d.Constructors)), 0
	for _, k := range d.Constructors {
		if seen[k.Name.Text] {
			fail(d.Loc, "Two constructors are named %s", quote(k.Name.Text))
		}
		seen[k.Name.Text] = true
		list = append(list, c.constructorDecl(s, k, self))
		blocks += min(len(k.Args)+len(k.Fields), 1)
	}
	if blocks > maxConstructors {
		fail(d.Loc, "Too many non-constant constructors -- maximum is %d non-constant constructors", maxConstructors)
	}
	return list
}

// constructorDecl returns a constructor of the type s, which is self unless it says otherwise.
func (c *checker) constructorDecl(s *types.Symbol, d *ast.ConstructorDecl, self *types.Type) *types.Constructor {
	defer c.popWarnings(c.pushWarnings(d.Attrs...))
	k := &types.Constructor{Name: d.Name.Text, Attrs: d.Attrs, Result: self, GADT: d.Result != nil}
	arguments := func() {
		k.Args = readAll(d.Args, c.typ)
		if len(d.Fields) == 0 {
			return
		}
		record := &types.TypeDecl{Kind: ast.RecordKind, Fields: c.fieldDecls(d.Fields), InlineIn: k}
		record.Params = slices.DeleteFunc(c.w.Variables(record.Body()...), func(v *types.Type) bool {
			return v.Level == types.Generic
		})
		record.Variance = slices.Repeat([]types.Variance{types.Invariant | types.Injective}, len(record.Params))
		k.Inline = c.w.NewSymbol(types.TypeSymbol, s.Name+"."+k.Name, 0, record)
		record.Self = c.w.Named(k.Inline, record.Params...)
		record.Assign(record)
		k.Args = []*types.Type{record.Self}
	}
	if !k.GADT {
		arguments()
		return k
	}
	c.w.Enter()
	c.withTypeVars(func() {
		for _, v := range d.Vars {
			c.typeVar(v.Text, v.Loc)
		}
		c.noNewTypeVars = len(d.Vars) > 0
		arguments()
		k.Result = c.typ(d.Result)
	})
	c.w.Leave()
	if !k.Result.Repr().Is(s) {
		fail(d.Result.Location(), "Constraints are not satisfied in this type.\nType %s should be an instance of %s",
			c.show(k.Result), c.show(self))
	}
	c.generalizeConstructor(k)
	return k
}

func (c *checker) generalizeConstructor(k *types.Constructor) {
	for _, t := range append(k.Types(), k.Result) {
		c.w.Generalize(t)
	}
}
