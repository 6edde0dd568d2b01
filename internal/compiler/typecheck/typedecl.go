package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/typed"
	"github.com/graft/graft/internal/compiler/types"
	"github.com/graft/graft/internal/compiler/warning"
)

// maxConstructors is the number of tags that blocks of a variant can have.
const maxConstructors = 246

// typeDecls checks and binds a group of types.
func (c *checker) typeDecls(list []*ast.TypeDecl, nonRec bool) []*types.Symbol {
	scope := c.newScope()
	syms, decls := make([]*types.Symbol, len(list)), make([]*types.TypeDecl, len(list))
	for i, d := range list {
		syms[i] = c.outlineType(d, scope)
		decls[i] = syms[i].Type()
		decls[i].Follows, decls[i].NonRec = i > 0, nonRec
		if !nonRec {
			c.env.add(syms[i])
		}
	}
	// The definitions stay abstract until all are known to be free of cycles.
	defined := make([]types.TypeDecl, len(list))
	for i, d := range list {
		defined[i] = c.defineType(syms[i], d)
	}
	for i := range list {
		decls[i].Assign(&defined[i])
	}
	for i, d := range list {
		c.checkCycles(d.Loc, syms[i], syms)
	}
	c.w.InferVariance(decls)
	for i, d := range list {
		c.checkTypeDecl(syms[i], d)
		if nonRec {
			c.env.add(syms[i])
		} else {
			c.env.addParts(syms[i])
		}
	}
	return syms
}

// outlineType returns an abstract type that has d's name and parameters.
func (c *checker) outlineType(d *ast.TypeDecl, scope int32) *types.Symbol {
	decl := &types.TypeDecl{Params: c.w.Vars(len(d.Params))}
	for i, p := range d.Params {
		decl.Params[i].Level = types.Generic
		v := [...]types.Variance{ast.NoVariance: types.Invariant, ast.Covariant: types.Positive, ast.Contravariant: types.Negative, ast.Bivariant: 0}[p.Variance]
		if p.Injective || d.Kind == ast.OpenKind {
			v |= types.Injective
		}
		decl.Variance = append(decl.Variance, v)
	}
	s := c.symbol(types.TypeSymbol, d.Name, decl)
	s.Scope, s.Loc, s.Attrs = scope, d.Loc, d.Attrs
	return s
}

// typeParams binds the parameters of a declaration.
func (c *checker) typeParams(list []*ast.TypeParam) []*types.Type {
	params := c.w.Vars(len(list))
	for i, p := range list {
		params[i].Name = "_"
		if v, ok := p.Type.(*ast.VarType); ok {
			if c.typeVars[v.Name] != nil {
				fail(v.Loc, "A type parameter occurs several times")
			}
			params[i].Name = v.Name
			c.nameVar(v.Name, params[i])
		}
	}
	return params
}

// defineType returns the full declaration of s, which is an outline.
func (c *checker) defineType(s *types.Symbol, d *ast.TypeDecl) types.TypeDecl {
	defer func(before warning.Settings) { c.warnings = before }(c.obey(d.Attrs...))
	decl := *s.Type()
	decl.Private = d.Private
	decl.Unboxed = findAttribute(d.Attrs, "unboxed") != nil
	decl.Immediate = findAttribute(d.Attrs, "immediate") != nil || findAttribute(d.Attrs, "immediate64") != nil
	c.w.Enter()
	c.withTypeVars(func() {
		decl.Params = c.typeParams(d.Params)
		for _, k := range d.Constraints {
			c.unify(k.Loc, phrasing{has: "The type constraints are not consistent: type", wanted: "is not compatible with type"}, c.typ(k.Left), c.typ(k.Right))
		}
		c.sealed = true
		if d.Kind != ast.AbstractKind && d.Kind != ast.ExternalKind {
			decl.Kind, decl.Self = d.Kind, c.w.Named(s, decl.Params...)
		}
		if d.Manifest != nil {
			decl.Manifest = c.typ(d.Manifest)
			if m := decl.Manifest.Repr(); d.Private && m.Kind == types.Variant && m.IsVariable() {
				c.w.SetRow(m, &types.Row{Tags: m.Row.Tags, Closed: m.Row.Closed, Private: s})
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

// checkClosed rejects the variables of body that are neither generic yet nor in params.
func (c *checker) checkClosed(loc ast.Loc, params, body []*types.Type) {
	bound := c.w.Variables(params...)
	for _, v := range c.w.Variables(body...) {
		if v.Level != types.Generic && !slices.Contains(bound, v) {
			fail(loc, "A type variable is unbound in this type declaration.\nThe type %s is not a parameter.", c.show(v))
		}
	}
}

func (c *checker) fieldDecls(list []*ast.FieldDecl) (fields []*types.Field) {
	seen := make(map[string]bool, len(list))
	for i, f := range list {
		if seen[f.Name.Text] {
			fail(f.Name.Loc, "Two labels are named %s", f.Name.Text)
		}
		seen[f.Name.Text] = true
		field := &types.Field{Name: f.Name.Text, Attrs: f.Attrs, Mutable: f.Mutable, Index: i}
		if poly, ok := f.Type.(*ast.PolyType); ok {
			field.Vars, field.Type = c.polyType(poly.Vars, poly.Type)
		} else {
			field.Type = c.typ(f.Type)
		}
		fields = append(fields, field)
	}
	return fields
}

func (c *checker) constructorDecls(s *types.Symbol, d *ast.TypeDecl, self *types.Type) (list []*types.Constructor) {
	seen, blocks := make(map[string]bool, len(d.Constructors)), 0
	for _, k := range d.Constructors {
		if seen[k.Name.Text] {
			fail(d.Loc, "Two constructors are named %s", k.Name.Text)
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
	k := &types.Constructor{Name: d.Name.Text, Attrs: d.Attrs, Result: self, GADT: d.Result != nil}
	arguments := func() {
		k.Args = c.typeList(d.Args)
		if len(d.Fields) == 0 {
			return
		}
		record := &types.TypeDecl{Kind: ast.RecordKind, Fields: c.fieldDecls(d.Fields), InlineIn: k}
		record.Params = slices.DeleteFunc(c.w.Variables(record.Body()...), func(v *types.Type) bool { return v.Level == types.Generic })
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
		c.sealed = len(d.Vars) > 0
		arguments()
		k.Result = c.typ(d.Result)
	})
	c.w.Leave()
	if !k.Result.Repr().Is(s) {
		fail(d.Result.Location(), "Constraints are not satisfied in this type.\nType %s should be an instance of %s", c.show(k.Result), c.show(self))
	}
	c.generalizeConstructor(k)
	return k
}

func (c *checker) generalizeConstructor(k *types.Constructor) {
	for _, t := range append(k.Types(), k.Result) {
		c.w.Generalize(t)
	}
}

// checkCycles rejects an abbreviation that would expand for ever. A cycle may only
// go through a polymorphic variant, and must come back with the same parameters.
func (c *checker) checkCycles(loc ast.Loc, s *types.Symbol, group []*types.Symbol) {
	d := s.Type()
	if d.Manifest == nil {
		return
	}
	type state struct {
		node    *types.Type
		guarded bool
	}
	seen, open := map[state]bool{}, map[*types.Symbol]bool{}
	var visit func(t *types.Type, guarded bool)
	visit = func(t *types.Type, guarded bool) {
		if t = t.Repr(); seen[state{t, guarded}] {
			return
		}
		seen[state{t, guarded}] = true
		switch {
		case t.Is(s) && !guarded:
			fail(loc, "The type abbreviation %s is cyclic", s.Name)
		case t.Is(s) && !slices.EqualFunc(t.Args, d.Params, func(a, b *types.Type) bool { return a.Repr() == b.Repr() || b.Repr().Kind != types.Var }):
			fail(loc, "This recursive type is not regular.\nThe type constructor %s is used as %s.", s.Name, c.show(t))
		case t.Is(s):
		case t.Kind == types.Variant:
			for _, tag := range t.Row.Tags {
				for _, arg := range tag.Args {
					visit(arg, true)
				}
			}
		case t.Kind == types.Named && t.Sym.Type().Manifest != nil && !open[t.Sym] && (len(t.Args) > 0 || t.Sym.Scope >= group[0].Scope):
			open[t.Sym] = true
			visit(c.w.Manifest(t), guarded)
			open[t.Sym] = false
		default:
			for _, arg := range t.Args {
				visit(arg, guarded)
			}
		}
	}
	visit(d.Manifest, false)
}

// checkTypeDecl settles the representation of s, and checks what d claims of it.
func (c *checker) checkTypeDecl(s *types.Symbol, d *ast.TypeDecl) {
	decl := s.Type()
	if decl.Unboxed {
		fields := decl.Fields
		ok := len(decl.Constructors) == 1 && len(decl.Constructors[0].Args) == 1
		if ok && decl.Constructors[0].Inline != nil {
			record := decl.Constructors[0].Inline.Type()
			ok, fields, record.Unboxed = false, record.Fields, true
		}
		if !ok && (len(fields) != 1 || fields[0].Mutable) {
			fail(d.Loc, "This type cannot be unboxed because it does not have exactly one immutable argument or field.")
		}
	}
	decl.Flat = decl.Kind == ast.RecordKind && !decl.Unboxed &&
		!slices.ContainsFunc(decl.Fields, func(f *types.Field) bool { return c.w.Shape(f.Type) != types.FloatShape })
	if decl.Immediate && (decl.Manifest != nil || decl.Kind != ast.AbstractKind) {
		if decl.Immediate = false; c.w.Shape(c.w.Named(s, decl.Params...)) != types.IntShape {
			fail(d.Loc, "Types marked with the immediate attribute must be non-pointer types like int or bool.")
		}
		decl.Immediate = true
	}
	for i, declared := range c.outlineType(d, 0).Type().Variance {
		if !decl.Variance[i].Allows(declared) {
			fail(d.Loc, "In this definition, expected parameter variances are not satisfied.\nParameter %d does not have its declared variance.", i+1)
		}
	}
	if decl.Manifest == nil || decl.Kind == ast.AbstractKind {
		return
	}
	m := decl.Manifest.Repr()
	why := "The original is not a type constructor applied to the same parameters."
	if m.Kind == types.Named && slices.EqualFunc(m.Args, decl.Params, func(a, b *types.Type) bool { return a.Repr() == b.Repr() }) {
		why = c.w.DiffTypes(m.Sym, decl)
	}
	if why != "" {
		fail(d.Loc, "This variant or record definition does not match that of type %s\n%s", c.show(m), why)
	}
}

// typeExtension checks and binds the constructors that extend a type.
func (c *checker) typeExtension(d *ast.TypeExtension) []*typed.Extend {
	s := c.find(types.TypeSymbol, &d.Path)
	if s.Type().Kind != ast.OpenKind {
		fail(d.Path.Loc, "Type definition %s is not extensible", d.Path)
	}
	if len(d.Params) != len(s.Type().Params) {
		fail(d.Path.Loc, "This extension does not match the definition of type %s\nThey have different arities.", d.Path)
	}
	var list []*typed.Extend
	for i, k := range d.Constructors {
		e := c.extensionConstructor(s, d.Params, k)
		e.Sym.Extension().Tag, e.Sym.Extension().Private = i+1, d.Private
		list = append(list, e)
	}
	return list
}

// extensionConstructor checks and binds a constructor of the open type s.
func (c *checker) extensionConstructor(s *types.Symbol, params []*ast.TypeParam, d *ast.ExtensionConstructor) *typed.Extend {
	var k *types.Constructor
	var same *types.Symbol
	c.w.Enter()
	c.withTypeVars(func() {
		self := c.w.Named(s, c.typeParams(params)...)
		if c.sealed = true; d.Rebind == nil {
			k = c.constructorDecl(s, &ast.ConstructorDecl{Meta: d.Meta, Name: d.Name, Vars: d.Vars, Args: d.Args, Fields: d.Fields, Result: d.Result}, self)
			c.checkClosed(d.Loc, self.Args, k.Types())
			return
		}
		original := c.findConstructor(d.Rebind, nil)
		c.unify(d.Rebind.Loc, phrasing{has: "The constructor " + d.Rebind.String() + " has type", wanted: "but was expected to be of type"},
			c.w.Instance(original.Result), self)
		renamed := *original
		renamed.Name, renamed.Attrs, renamed.Tag = d.Name.Text, d.Attrs, 0
		k, same = &renamed, original.Extension
	})
	c.w.Leave()
	c.generalizeConstructor(k)
	k.Extension = c.symbol(types.ExtensionSymbol, d.Name, k)
	c.env.add(k.Extension)
	return &typed.Extend{Sym: k.Extension, Same: same}
}

// valueDecl checks and binds a value of a signature, or a primitive.
func (c *checker) valueDecl(d *ast.ValueDecl) *types.Symbol {
	before := c.obey(d.Attrs...)
	s := c.variable(d.Name, c.scheme(d.Type))
	c.warnings, s.Loc, s.Attrs = before, d.Loc, d.Attrs
	if v := s.Value(); len(d.Primitives) > 0 {
		v.Primitive = d.Primitives[0]
		for t, ok := d.Type.(*ast.ArrowType); ok; t, ok = t.Result.(*ast.ArrowType) {
			v.Arity++
		}
		if v.Arity == 0 && (v.Primitive == "" || v.Primitive[0] != '%') {
			fail(d.Type.Location(), "External identifiers must be functions")
		}
	}
	c.env.add(s)
	return s
}
