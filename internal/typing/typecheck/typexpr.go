package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// withTypeVars runs f with no named type variable in scope. New ones get the current level.
func (c *checker) withTypeVars(f func()) {
	vars := c.typeVars
	level := c.varLevel
	sealed := c.noNewTypeVars
	c.typeVars = nil
	c.varLevel = c.w.Level
	c.noNewTypeVars = false
	f()
	c.typeVars = vars
	c.varLevel = level
	c.noNewTypeVars = sealed
}

func (c *checker) nameVar(name string, t *types.Type) {
	if c.typeVars == nil {
		c.typeVars = map[string]*types.Type{}
	}
	c.typeVars[name] = t
}

// scheme returns the generic type that t denotes on its own.
func (c *checker) scheme(t ast.Type) (result *types.Type) {
	c.w.Enter()
	c.withTypeVars(func() {
		if poly, ok := t.(*ast.PolyType); ok {
			c.noNewTypeVars = len(poly.Vars) > 0
			_, result = c.polyType(poly.Vars, poly.Type)
		} else {
			result = c.typ(t)
		}
	})
	c.w.Leave()
	c.w.Generalize(result)
	return result
}

// typ returns the type that t, a whole annotation, denotes.
func (c *checker) typ(t ast.Type) *types.Type { return c.annotation(t, nil) }

// innerType returns the type that a part of an annotation denotes.
func (c *checker) innerType(t ast.Type) *types.Type {
	c.visit(t)
	if attrs := t.Attributes(); len(attrs) > 0 {
		defer c.popWarnings(c.pushWarnings(attrs...))
	}
	result := c.typeNode(t)
	if r := result.Repr(); !r.IsVariable() && r.Level != types.Generic {
		r.Annotated = true
	}
	return result
}

func readAll(list []ast.Type, read func(ast.Type) *types.Type) []*types.Type {
	result := make([]*types.Type, len(list))
	for i, t := range list {
		result[i] = read(t)
	}
	return result
}

func (c *checker) typeNode(t ast.Type) *types.Type {
	switch t := t.(type) {
	case *ast.AnyType:
		if c.noNewTypeVars {
			fail(t.Loc, "A type wildcard \"_\" is not allowed in this type declaration.")
		}
		return c.w.Var()
	case *ast.VarType:
		return c.typeVar(t.Name, t.Loc)
	case *ast.ArrowType:
		param := c.innerType(t.Param)
		if t.Label.Kind == ast.Optional {
			param = c.w.Named(c.w.Option, param)
		}
		return c.w.Arrow(t.Label, param, c.innerType(t.Result))
	case *ast.TupleType:
		return c.tupleType(t, c.innerType)
	case *ast.NamedType:
		return c.namedType(t)
	case *ast.AliasType:
		return c.aliasType(t)
	case *ast.VariantType:
		return c.variantType(t)
	case *ast.PolyType:
		if len(t.Vars) > 0 {
			fail(t.Loc, "A polymorphic type is not allowed here.")
		}
		return c.innerType(t.Type)
	case *ast.PackageType:
		return c.packageType(t.Package, c.innerType)
	case *ast.OpenType:
		defer c.env.restore(c.env.mark())
		c.env.open(c.findStructure(&t.Path, t.Path.Loc))
		return c.innerType(t.Type)
	case *ast.ObjectType:
		return c.objectType(t)
	case *ast.SubclassType:
		return c.subclassType(t)
	case *ast.FunctorType:
		notCovered(t.Loc, "module-dependent functions")
	case *ast.ExtensionType:
		uninterpreted(t.Ext)
	}
	panic(unexpected(t))
}

func (c *checker) tupleType(t *ast.TupleType, read func(ast.Type) *types.Type) *types.Type {
	parts := make([]*types.Type, len(t.Parts))
	for i, part := range t.Parts {
		parts[i] = read(part.Type)
	}
	return c.w.Tuple(tupleLabels(t.Loc, t.Parts, func(p *ast.TypePart) string { return p.Label }), parts...)
}

// tupleLabels returns the labels of a tuple's parts, or nil if there is none.
func tupleLabels[P any](loc ast.Loc, parts []P, label func(P) string) (labels []string) {
	for i, part := range parts {
		if name := label(part); name != "" {
			if labels == nil {
				labels = make([]string, len(parts))
			}
			if slices.Contains(labels, name) {
				fail(loc, "The label %s is used more than once in this tuple.", name)
			}
			labels[i] = name
		}
	}
	return labels
}

func checkVarName(loc ast.Loc, name string) {
	if name[0] == '_' {
		fail(loc, "The type variable name %s is not allowed in programs", quote("'"+name))
	}
}

func (c *checker) typeVar(name string, loc ast.Loc) *types.Type {
	v := c.typeVars[name]
	switch {
	case v != nil:
		return v
	case c.noNewTypeVars && name[0] != '_':
		fail(loc, "The type variable %s is unbound in this type declaration.", quote("'"+name))
	}
	checkVarName(loc, name)
	v = c.w.Var()
	v.Name, v.Level = name, c.varLevel
	c.nameVar(name, v)
	return v
}

func (c *checker) namedType(t *ast.NamedType) *types.Type {
	s := c.find(types.TypeSymbol, &t.Path)
	params, args := s.Type().Params, t.Args
	// One _ stands for all the arguments.
	if len(args) == 1 && len(params) > 1 {
		if _, isAny := args[0].(*ast.AnyType); isAny {
			args = slices.Repeat(args, len(params))
		}
	}
	if len(args) != len(params) {
		fail(t.Loc, "The type constructor %s expects %d argument(s),\nbut is here applied to %d argument(s)",
			quote(t.Path.String()), len(params), len(args))
	}
	result := c.w.Named(s, readAll(args, c.innerType)...)
	// The parameters of a class are not generic in its own group, so all the uses there must agree.
	if isConstrained(params) || s.Type().OfClass {
		for i, param := range c.w.Instantiate().All(params) {
			// A type that is being defined is still abstract, so a failure on it is not final.
			if !c.mentionsGroup(result.Args[i]) {
				c.unify(args[i].Location(), aType, result.Args[i], param)
			} else if !c.w.Unifiable(result.Args[i], param) {
				c.group.unchecked = true
			}
		}
	}
	return result
}

// isConstrained reports whether a type's parameters are not distinct variables.
func isConstrained(params []*types.Type) bool {
	for i, p := range params {
		p = p.Repr()
		if p.Kind != types.Var || slices.ContainsFunc(params[:i], func(q *types.Type) bool { return q.Repr() == p }) {
			return true
		}
	}
	return false
}

func (c *checker) variantType(t *ast.VariantType) *types.Type {
	var tags []types.Tag
	var name *types.Type
	byHash := map[int]int{}
	add := func(loc ast.Loc, tag types.Tag) {
		tag.Present = !t.AtMost || slices.Contains(t.Present, tag.Name)
		if tag.Present && (len(tag.Args) > 1 || tag.Constant && len(tag.Args) > 0) {
			fail(loc, "The present constructor %s has a conjunctive type", quote(tag.Name))
		}
		c.w.NoteTag(tag.Name)
		i, seen := byHash[types.HashTag(tag.Name)]
		if !seen {
			byHash[types.HashTag(tag.Name)] = len(tags)
			tags = append(tags, tag)
			return
		}
		if tags[i].Name != tag.Name {
			fail(t.Loc, "%s", c.w.Collision([]types.Tag{tags[i], tag}))
		}
		c.unify(loc, phrasing{has: "This variant type contains a constructor", wanted: "which should be"},
			c.w.Variant(types.NewRow(true, tag)), c.w.Variant(types.NewRow(true, tags[i])))
	}
	for _, r := range t.Rows {
		switch r := r.(type) {
		case *ast.TagRow:
			add(r.Loc, types.Tag{Name: r.Tag.Text, Constant: r.Constant, Args: readAll(r.Args, c.innerType)})
		case *ast.InheritRow:
			// What other annotations have made of a variable is not known here.
			if v, ok := r.Type.(*ast.VarType); ok && !slices.Contains(c.aliasNames, v.Name) {
				fail(r.Loc, "The type %s does not expand to a polymorphic variant type", quote("'"+v.Name))
			}
			inherited := c.innerType(r.Type)
			for _, tag := range c.staticRow(r.Loc, inherited).Tags() {
				add(r.Loc, tag)
			}
			if len(t.Rows) == 1 && inherited.Repr().Kind == types.Named {
				name = inherited
			}
		}
	}
	row := types.NewRow(!t.Open, tags...)
	row.Name = name
	for _, name := range t.Present {
		if row.Find(name) == nil {
			fail(t.Loc, "The constructor %s is missing from the upper bound of this polymorphic variant",
				quote("`"+name))
		}
	}
	return c.w.Variant(row)
}

// staticRow returns the tags of a type that must be an exact polymorphic variant.
func (c *checker) staticRow(loc ast.Loc, t *types.Type) *types.Row {
	e := c.w.Expand(t)
	if e.Kind != types.Variant || e.IsVariable() || e.Row.Private != nil {
		fail(loc, "The type %s does not expand to a polymorphic variant type", c.show(t))
	}
	return e.Row
}

func (c *checker) packageType(p *ast.Package, read func(ast.Type) *types.Type) *types.Type {
	s := c.find(types.ModuleTypeSymbol, &p.Path)
	constraints := slices.SortedStableFunc(slices.Values(p.Types), func(a, b *ast.PackageConstraint) int {
		return strings.Compare(a.Path.String(), b.Path.String())
	})
	var names []string
	var args []*types.Type
	for _, constraint := range constraints {
		name := constraint.Path.String()
		if slices.Contains(names, name) {
			fail(constraint.Path.Loc, "Multiple constraints for type %s", quote(name))
		}
		names, args = append(names, name), append(args, read(constraint.Type))
	}
	result := c.w.Package(s, names, args)
	for i, constraint := range constraints {
		if !c.provisional {
			c.checkPackageConstraint(p.Path.Loc, s, constraint.Path.String(), args[i])
		}
	}
	return result
}

func (c *checker) checkPackageConstraint(loc ast.Loc, moduleType *types.Symbol, name string, t *types.Type) {
	m := c.w.NewSymbol(types.ModuleSymbol, "", 0, c.asSignature(loc, &types.NamedModuleType{Sym: moduleType}))
	switch s := m.Lookup(types.TypeSymbol, strings.Split(name, ".")); {
	case s == nil:
		fail(loc, "The signature constrained by \"with\" has no component named %s", quote(name))
	case s.Type().Manifest != nil:
		fail(loc, "In the constrained signature, type %s is defined to be %s.\n"+
			"Package \"with\" constraints may only be used on abstract types.", quote(name), c.show(s.Type().Manifest))
	case len(s.Type().Params) > 0, s.Type().Kind != ast.AbstractKind,
		s.Type().Immediate && c.w.Shape(t) != types.IntShape:
		fail(loc, "In this \"with\" constraint, the new definition of %s\n"+
			"does not match its original definition in the constrained signature.", quote(name))
	}
}

// polyType returns the body of 'vars. t, which is generic in the variables that it returns.
func (c *checker) polyType(names []ast.Name, t ast.Type) (vars []*types.Type, body *types.Type) {
	var outer []*types.Type
	c.w.Enter()
	for _, name := range names {
		v := c.w.Var()
		v.Name = name.Text
		vars, outer = append(vars, v), append(outer, c.typeVars[name.Text])
		c.nameVar(name.Text, v)
	}
	body = c.annotation(t, vars)
	c.w.Leave()
	for i, name := range names {
		delete(c.typeVars, name.Text)
		if outer[i] != nil {
			c.typeVars[name.Text] = outer[i]
		}
	}
	return c.quantify(t.Location(), vars, body), body
}

// quantify makes body generic in vars and in the rows that depend on them, and
// returns all those.
func (c *checker) quantify(loc ast.Loc, vars []*types.Type, body *types.Type) []*types.Type {
	for i, v := range vars {
		vars[i] = v.Identity()
		if !vars[i].IsVariable() || vars[i].Level <= c.w.Level || slices.Contains(vars[:i], vars[i]) {
			fail(loc, "The universal type variable %s cannot be generalized.", quote("'"+v.Name))
		}
	}
	// An open row that mentions a universal variable is universal too. Other variables stay outside.
	written := func(v *types.Type) bool { return slices.Contains(vars, v) }
	for _, v := range c.w.Variables(body) {
		switch {
		case written(v):
		case v.Kind == types.Variant && v.Level > c.w.Level && slices.ContainsFunc(c.w.Variables(v), written):
			vars = append(vars, v)
		default:
			c.w.Lower(v, c.w.Level)
		}
	}
	c.w.Generalize(body)
	for _, v := range vars {
		c.w.Generalize(v)
	}
	return vars
}

// fixRows keeps the rows among the instances of universal variables from changing.
func fixRows(vars []*types.Type) {
	for _, v := range vars {
		v.Rigid = v.Kind == types.Variant
	}
}

// withLocalTypes binds locally abstract types while f finds a type, and returns
// that type with variables in their place.
func (c *checker) withLocalTypes(names []ast.Name, f func() *types.Type) (vars []*types.Type, t *types.Type) {
	s := c.enter()
	locals := c.bindLocalTypes(names)
	t = f()
	c.leave(s)
	vars = c.w.Vars(len(names))
	for i, local := range locals {
		vars[i].Name = local.Name
		c.w.Abstract(local, vars[i], t)
	}
	return vars, t
}

func (c *checker) bindLocalTypes(names []ast.Name) (locals []*types.Symbol) {
	for _, name := range names {
		locals = append(locals, c.w.LocalType(name.Text, c.w.Level))
		c.env.add(locals[len(locals)-1])
	}
	return locals
}
