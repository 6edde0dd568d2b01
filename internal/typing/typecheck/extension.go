package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// typeExtension checks and binds the constructors that extend a type.
func (c *checker) typeExtension(d *ast.TypeExtension, inSignature bool) []*typed.Extend {
	defer c.popWarnings(c.pushWarnings(d.Attrs...))
	s := c.find(types.TypeSymbol, &d.Path)
	if s.Type().Kind != ast.OpenKind {
		fail(d.Path.Loc, "Type definition %s is not extensible", quote(d.Path.String()))
	}
	if len(d.Params) != len(s.Type().Params) {
		fail(d.Path.Loc, "This extension does not match the definition of type %s\nThey have different arities.",
			quote(d.Path.String()))
	}
	variance := s.Type().Variance
	names := slices.Repeat([]string{"_"}, len(d.Params))
	for i, p := range d.Params {
		if v, ok := p.Type.(*ast.VarType); ok {
			names[i] = "'" + v.Name
		}
		if !(variance[i] &^ types.Injective).Allows(declaredVariance(p)) {
			fail(d.Path.Loc, "This extension does not match the definition of type %s\nTheir variances do not agree.",
				quote(d.Path.String()))
		}
	}
	var list []*typed.Extend
	for i, k := range d.Constructors {
		if s.Type().Private && k.Rebind == nil && !inSignature {
			fail(k.Loc, "Cannot extend private type definition %s", d.Path)
		}
		e := c.extensionConstructor(s, d.Params, k)
		added := e.Sym.Extension()
		if added.Private && !d.Private {
			fail(k.Rebind.Loc, "The constructor %s is private", quote(k.Rebind.String()))
		}
		if i := c.w.Misused(variance, added); i >= 0 {
			wrongVariance(d.Path.Loc, i)
		}
		c.checkDeducible(k.Loc, added.Result.Repr().Args, variance, nil, added)
		added.Tag = i + 1
		added.Private = d.Private
		added.Params = names
		list = append(list, e)
	}
	return list
}

// extensionConstructor checks and binds a constructor of the open type s.
func (c *checker) extensionConstructor(
	s *types.Symbol, params []*ast.TypeParam, d *ast.ExtensionConstructor,
) *typed.Extend {
	var k *types.Constructor
	var same *types.Symbol
	c.w.Enter()
	c.withTypeVars(func() {
		self := c.w.Named(s, c.typeParams(params)...)
		for i, param := range c.w.Instantiate().All(s.Type().Params) {
			c.w.Unify(param, self.Args[i]) // fresh variables take on the type's constraints
		}
		c.noNewTypeVars = true
		if d.Rebind == nil {
			k = c.constructorDecl(s, &ast.ConstructorDecl{
				Meta:   d.Meta,
				Name:   d.Name,
				Vars:   d.Vars,
				Args:   d.Args,
				Fields: d.Fields,
				Result: d.Result,
			}, self)
			c.checkClosed(d.Loc, self.Args, k.Types())
			return
		}
		defer c.popWarnings(c.pushWarnings(d.Attrs...))
		original := c.findConstructor(d.Rebind, nil)
		c.unify(d.Rebind.Loc, phrasing{
			has:    "The constructor " + quote(d.Rebind.String()) + " has type",
			wanted: "but was expected to be of type",
		},
			c.w.Instance(original.Result), self)
		renamed := *original
		renamed.Name = d.Name.Text
		renamed.Attrs = d.Attrs
		renamed.Tag = 0
		k, same = &renamed, original.Extension
	})
	c.w.Leave()
	c.generalizeConstructor(k)
	k.Extension = c.symbol(types.ExtensionSymbol, d.Name, k)
	c.env.add(k.Extension)
	return &typed.Extend{Sym: k.Extension, Same: same}
}

// constructorValue checks [%extension_constructor C]. Its value is what C alone
// would be if it took no arguments.
func (c *checker) constructorValue(e *ast.ExtensionExpr, want *types.Type) typed.Expr {
	named, ok := ast.PayloadExpr(e.Ext.Payload).(*ast.Construct)
	if !ok || named.Arg != nil {
		fail(e.Loc, "Invalid [%%extension_constructor] payload, a constructor is expected.")
	}
	k := c.findConstructor(&named.Path, c.w.Var())
	if k.Extension == nil {
		fail(e.Loc, "This constructor is not an extension constructor.")
	}
	i := slices.IndexFunc(c.w.Initial, func(s *types.Symbol) bool { return s.Name == "extension_constructor" })
	return &typed.Construct{Node: c.expectType(e, c.w.Named(c.w.Initial[i]), want), Constructor: k}
}
