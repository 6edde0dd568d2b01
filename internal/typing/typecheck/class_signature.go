package typecheck

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// The members of a class, or of a class type, are collected in tables. Only the public methods are also in
// the type of self. Unification may add others to that type: such a method is public from then on, and
// virtual if the class has not defined it.

// A classKind tells what "object … end" is the body of.
type classKind struct {
	noun    string // for messages
	virtual bool
	// mark is what the type of self may not do.
	mark types.SelfMark
	// final is set for an immediate object. Nothing inherits from it, so its type is closed.
	final bool
	// class is the class that is being defined, if any.
	class *classDefinition
}

var immediateObject = classKind{noun: "object", final: true}

// A classSignature collects the members between "object" and "end".
type classSignature struct {
	*checker
	types.ClassType
	kind  classKind
	level int32
	// isType is set in a class type, where an instance variable may be declared again with another type.
	isType bool
}

func (c *checker) newClassSignature(kind classKind) *classSignature {
	self := c.w.Object(nil, c.w.Var())
	c.w.MarkSelf(self, kind.mark)
	empty := types.ClassType{Function: self, Self: self}
	return &classSignature{checker: c, ClassType: empty, kind: kind, level: c.w.Level}
}

// newVar returns a variable that the methods share, so that none of them generalizes it.
func (s *classSignature) newVar() *types.Type {
	v := s.w.Var()
	v.Level = s.level
	return v
}

func memberPhrasing(kind, name string) phrasing {
	return phrasing{has: "The " + kind + " " + quote(name) + " has type", wanted: "but is expected to have type"}
}

// addMethod declares or defines a method. It stays private, or virtual, only if each mention of it is.
func (s *classSignature) addMethod(loc ast.Loc, m types.Member) {
	s.w.Refuel()
	how := memberPhrasing("method", m.Name)
	if m.Private {
		known, _ := s.w.Methods(s.w.Expand(s.Self))
		m.Private = known.Find(m.Name) == nil
	}
	if old := s.Methods.Find(m.Name); old != nil {
		old.Private, old.Virtual = old.Private && m.Private, old.Virtual && m.Virtual
		s.unify(loc, how, m.Type, old.Type)
	} else {
		s.Methods.Add(m)
	}
	if m.Private {
		return
	}
	public := s.w.Method(s.Self, m.Name)
	if public == nil {
		fail(loc, "This object is expected to have type %s\nThis type does not have a method %s.", s.show(s.Self),
			quote(m.Name))
	}
	s.unify(loc, how, m.Type, public)
}

// addVariable declares or defines an instance variable.
func (s *classSignature) addVariable(loc ast.Loc, v types.Member) {
	old := s.Vars.Find(v.Name)
	if old == nil {
		s.Vars.Add(v)
		return
	}
	v.Virtual = old.Virtual && v.Virtual
	if s.isType {
		*old = v
		return
	}
	if old.Mutable != v.Mutable {
		words := map[bool]string{true: "mutable", false: "immutable"}
		fail(loc, "The instance variable is %s; it cannot be redefined as %s", words[old.Mutable], words[v.Mutable])
	}
	old.Virtual = v.Virtual
	s.unify(loc, memberPhrasing("instance variable", v.Name), v.Type, old.Type)
}

// inherit adds the members of a parent, whose self becomes this one.
func (s *classSignature) inherit(loc ast.Loc, parent *types.ClassType) {
	if parent.HasParameters() {
		fail(loc, "This class expression is not a class structure; it has type\n%s",
			quote(s.w.Printer().ClassType(parent)))
	}
	s.w.MarkSelf(parent.Self, types.NotSelf)
	how := phrasing{has: "This inherited class has self type", wanted: "but is expected to have type"}
	s.unify(loc, how, parent.Self, s.Self)
	s.w.MarkSelf(s.Self, s.kind.mark)
	for _, m := range parent.Methods {
		s.addMethod(loc, m)
	}
	for _, v := range parent.Vars {
		s.addVariable(loc, v)
	}
}

func (s *classSignature) constrain(loc ast.Loc, left, right ast.Type) {
	how := phrasing{has: "The class constraints are not consistent. Type", wanted: "is not compatible with type"}
	s.unify(loc, how, s.typ(left), s.typ(right))
}

// settle takes in the methods that the type of self has gained, and rejects virtual members where there
// can be none.
func (s *classSignature) settle(loc ast.Loc) {
	public, _ := s.w.Methods(s.w.Expand(s.Self))
	for _, m := range public {
		m.Virtual = true
		s.addMethod(loc, m)
	}
	checkConcrete(loc, &s.ClassType, s.kind)
}

// completeClass returns t with the methods that its type of self has gained from its arguments.
func (c *checker) completeClass(loc ast.Loc, t types.ClassType) types.ClassType {
	s := &classSignature{checker: c, ClassType: t, kind: classKind{virtual: true}}
	s.settle(loc)
	if len(s.Methods) > len(t.Methods) {
		s.Name = nil
	}
	return s.ClassType
}

// checkConcrete rejects the virtual members of t, unless its kind may have some.
func checkConcrete(loc ast.Loc, t *types.ClassType, kind classKind) {
	if kind.virtual {
		return
	}
	var groups, names []string
	for i, members := range []types.Members{t.Methods, t.Vars} {
		before := len(names)
		for _, m := range members {
			if m.Virtual {
				names = append(names, quote(m.Name))
			}
		}
		if len(names) > before {
			groups = append(groups, []string{"methods", "variables"}[i])
		}
	}
	if names != nil {
		what := strings.Join(groups, " and ")
		fail(loc, "This %s has virtual %s.\nThe following %s are virtual : %s", kind.noun, what, what,
			strings.Join(names, " "))
	}
}

// classType returns the class type that t denotes.
func (c *checker) classType(t ast.ClassType, kind classKind) types.ClassType {
	defer c.popWarnings(c.pushWarnings(t.Attributes()...))
	c.visit(t)
	switch t := t.(type) {
	case *ast.NamedClassType:
		return c.namedClass(t.Loc, c.find(types.ClassTypeSymbol, &t.Path), t.Args, kind)
	case *ast.ObjectClassType:
		return c.objectClassType(t, kind)
	case *ast.ArrowClassType:
		param := c.typ(t.Param)
		if t.Label.Kind == ast.Optional {
			param = c.w.Named(c.w.Option, param)
		}
		result := c.classType(t.Result, kind)
		result.Function = c.w.Arrow(t.Label, param, result.Function)
		return result
	case *ast.OpenClassType:
		defer c.env.restore(c.env.mark())
		c.open(t.Decl.Loc, &t.Decl.Path, t.Decl.Override)
		return c.classType(t.Body, kind)
	case *ast.ExtensionClassType:
		uninterpreted(t.Ext)
	}
	panic(unexpected(t))
}

// namedClass returns an instance of a class or a class type, for some type arguments.
func (c *checker) namedClass(loc ast.Loc, s *types.Symbol, args []ast.Type, kind classKind) types.ClassType {
	d := s.Class()
	if d.Self == nil {
		fail(loc, "The %s %s is not yet completely defined", s.Kind, quote(s.String()))
	}
	if d.Approximate {
		fail(loc, "Illegal recursive module reference")
	}
	t, params := c.w.InstantiateClass(d)
	c.w.MarkSelf(t.Self, kind.mark)
	if len(args) != len(params) {
		fail(loc, "The class constructor %s expects %d type argument(s),\nbut is here applied to %d type argument(s)",
			quote(s.String()), len(params), len(args))
	}
	how := phrasing{has: "The type parameter", wanted: "does not meet its constraint: it should be"}
	for i, arg := range args {
		c.unify(arg.Location(), how, c.typ(arg), params[i])
	}
	t.Name = c.w.Named(d.Object, params...)
	return t
}

func (c *checker) objectClassType(t *ast.ObjectClassType, kind classKind) types.ClassType {
	defer c.popWarnings(c.warnings)
	s := c.newClassSignature(kind)
	s.isType = true
	if self := c.typ(t.Self); !c.w.Unifiable(self, s.Self) {
		fail(t.Self.Location(), "This pattern cannot match self: it only matches values of type %s", c.show(self))
	}
	// Which variables a public method is polymorphic in is known only when the other fields have named theirs.
	var public []*ast.MethodTypeField
	for _, field := range t.Fields {
		c.visit(field)
		before := c.pushWarnings(field.Attributes()...)
		switch f := field.(type) {
		case *ast.InheritTypeField:
			parent := c.classType(f.Type, kind)
			s.inherit(f.Type.Location(), &parent)
		case *ast.ValTypeField:
			v := types.Member{Name: f.Name.Text, Type: c.typ(f.Type), Mutable: f.Mutable, Virtual: f.Virtual}
			s.addVariable(f.Loc, v)
		case *ast.MethodTypeField:
			m := types.Member{Name: f.Name.Text, Type: c.w.Var(), Private: f.Private, Virtual: f.Virtual}
			if f.Private {
				m.Type = c.methodType(f.Type, c.typ)
			} else {
				public = append(public, f)
			}
			s.addMethod(f.Loc, m)
		case *ast.ConstraintTypeField:
			s.constrain(f.Loc, f.Left, f.Right)
		case *ast.AttributeTypeField:
			c.pushWarnings(f.Attr)
			continue
		case *ast.ExtensionTypeField:
			uninterpreted(f.Ext)
		}
		c.popWarnings(before)
	}
	for _, f := range public {
		before := c.pushWarningsQuietly(f.Attrs)
		s.addMethod(f.Loc, types.Member{Name: f.Name.Text, Type: c.specifiedMethodType(f.Type), Virtual: f.Virtual})
		c.popWarnings(before)
	}
	s.settle(t.Loc)
	return s.ClassType
}
