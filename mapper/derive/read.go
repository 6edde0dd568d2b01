package derive

// This file is the one walk over the syntax of types. It also binds each type variable
// to the function that stands for it, so a shape can be used outside its variables' scope.

import (
	"maps"
	"slices"

	"github.com/graft/graft/ast"
)

// ReadDecl returns the shape of the type that d defines. Its variables have functions
// if [Generator.BindParams] has been called for d.
func (g *Generator) ReadDecl(d *ast.TypeDecl) *Shape {
	s := &Shape{Kind: Composite, Node: d, Generic: len(d.Params) > 0}
	switch {
	case d.Kind == ast.RecordKind:
		s.compose(&Alternative{Form: Record, Node: d, Parts: g.readFields(d.Fields)})
	case d.Kind == ast.VariantKind:
		for _, c := range d.Constructors {
			s.compose(g.readConstructor(d, c))
		}
	case isPrivateAbbreviation(d):
		s.Kind, s.Args = Private, []*Shape{g.Read(d.Manifest)}
		s.include(s.Args)
	case d.Manifest != nil:
		return g.Read(d.Manifest)
	case d.Kind == ast.OpenKind:
		s.Kind, s.Generic = Extensible, true
	default:
		s.Kind, s.Generic = Other, true
	}
	return s
}

// isPrivateAbbreviation reports whether d has the form type t = private u.
func isPrivateAbbreviation(d *ast.TypeDecl) bool {
	if row, ok := d.Manifest.(*ast.VariantType); ok && (row.Open || row.AtMost) {
		return false // only the row is private, and patterns see its tags
	}
	return d.Private && d.Kind == ast.AbstractKind && d.Manifest != nil
}

// ExtensionDecl returns a variant type with the constructors that x adds, for
// [Generator.ReadDecl]. It leaves out those that only rename another.
func ExtensionDecl(x *ast.TypeExtension) *ast.TypeDecl {
	name := ast.Name{Text: x.Path.Name, Loc: x.Path.Loc.Ghost()}
	d := &ast.TypeDecl{Meta: x.Meta, Name: name, Params: x.Params, Kind: ast.VariantKind}
	for _, c := range x.Constructors {
		if c.Rebind == nil {
			added := &ast.ConstructorDecl{Meta: c.Meta, Name: c.Name, Args: c.Args, Fields: c.Fields, Result: c.Result}
			d.Constructors = append(d.Constructors, added)
		}
	}
	return d
}

func (g *Generator) readConstructor(d *ast.TypeDecl, c *ast.ConstructorDecl) *Alternative {
	if result, ok := c.Result.(*ast.NamedType); ok {
		outer := g.params
		defer func() { g.params = outer }()
		g.params = g.paramsOfResult(d, c, result)
	}
	a := &Alternative{Form: Constructor, Node: c, Name: c.Name.Text, Path: ast.NewPath(c.Loc.Ghost(), c.Name.Text)}
	if len(c.Fields) > 0 {
		a.Form, a.Parts = InlineRecord, g.readFields(c.Fields)
	} else {
		a.Parts = g.readAll(c.Args)
	}
	return a
}

// paramsOfResult returns the functions for the variables of a constructor that states its
// result type. Those variables are its own: one stands for a parameter of d only if it
// is in that parameter's place in the result.
func (g *Generator) paramsOfResult(d *ast.TypeDecl, c *ast.ConstructorDecl, result *ast.NamedType) map[string]ast.Expr {
	params := map[string]ast.Expr{}
	for i, arg := range result.Args[:min(len(result.Args), len(d.Params))] {
		if _, isWildcard := arg.(*ast.AnyType); isWildcard {
			continue
		}
		name := VariableName(arg)
		if _, seen := params[name]; name != "" && !seen {
			params[name] = g.params[paramKey(d, i)]
		} else if g.Function != nil && !g.Function.GADTs {
			what := "the constructor " + c.Name.Text + ", which fixes a parameter of its type"
			g.Fail(result, what, "Write the function by hand.")
			break
		}
	}
	return params
}

func (g *Generator) readFields(fields []*ast.FieldDecl) []*Shape {
	shapes := make([]*Shape, len(fields))
	for i, f := range fields {
		shapes[i] = g.readWith(f.Type, f.Attrs)
		shapes[i].Label, shapes[i].Field = f.Name.Text, f
	}
	return shapes
}

func (g *Generator) readAll(types []ast.Type) []*Shape {
	shapes := make([]*Shape, len(types))
	for i, t := range types {
		shapes[i] = g.Read(t)
	}
	return shapes
}

// Read returns the shape of t.
func (g *Generator) Read(t ast.Type) *Shape { return g.readWith(t, nil) }

// readWith returns the shape of t, as if it had the outer attributes too.
func (g *Generator) readWith(t ast.Type, outer []*ast.Attribute) *Shape {
	s := &Shape{Node: t}
	if len(outer) > 0 {
		s.Node = ast.WithAttrs(t, slices.Concat(t.Attributes(), outer))
	}
	switch t := t.(type) {
	case *ast.AnyType:
		s.Kind = Wildcard
	case *ast.VarType:
		s.Kind, s.Generic = Variable, true
		s.Name, s.Param = t.Name, g.params[t.Name]
	case *ast.AliasType:
		return g.readWith(t.Type, s.Node.Attributes())
	case *ast.PolyType:
		return g.readPoly(t, s.Node.Attributes())
	case *ast.NamedType:
		g.readNamed(s, t)
	case *ast.TupleType:
		a := &Alternative{Form: Tuple, Node: t}
		for _, part := range t.Parts {
			labelled := g.Read(part.Type)
			labelled.Label = part.Label
			a.Parts = append(a.Parts, labelled)
		}
		s.compose(a)
	case *ast.VariantType:
		if !g.readRows(s, t.Rows) {
			g.leaveUnread(s, Other)
		}
	case *ast.ArrowType:
		g.leaveUnread(s, Arrow)
	default:
		g.leaveUnread(s, Other)
	}
	return s
}

// leaveUnread makes s a shape that derivers cannot look into.
func (g *Generator) leaveUnread(s *Shape, kind Kind) {
	*s = Shape{Kind: kind, Node: s.Node, Generic: g.mentionsParam(s.Node)}
}

// mentionsParam reports whether n involves a parameter of the type being defined.
func (g *Generator) mentionsParam(n ast.Node) bool {
	for v := range ast.All[*ast.VarType](n) {
		if g.Decl == nil || g.params[v.Name] != nil {
			return true
		}
	}
	return false
}

// readPoly reads the type of a polymorphic field, whose variables hide the parameters.
func (g *Generator) readPoly(t *ast.PolyType, attrs []*ast.Attribute) *Shape {
	outer := g.params
	defer func() { g.params = outer }()
	g.params = maps.Clone(outer)
	for _, v := range t.Vars {
		delete(g.params, v.Text)
	}
	s := g.readWith(t.Type, attrs)
	s.Generic = g.mentionsParam(t)
	return s
}

// readRows adds the rows of a polymorphic variant to s, and reports whether it could.
func (g *Generator) readRows(s *Shape, rows []ast.Row) bool {
	for _, row := range rows {
		switch row := row.(type) {
		case *ast.TagRow:
			if len(row.Args) > 1 || row.Constant && len(row.Args) > 0 {
				return false
			}
			s.compose(&Alternative{Form: Tag, Node: row, Name: row.Tag.Text, Parts: g.readAll(row.Args)})
		case *ast.InheritRow:
			if !g.readInherited(s, row) {
				return false
			}
		}
	}
	return len(rows) > 0
}

func (g *Generator) readInherited(s *Shape, row *ast.InheritRow) bool {
	switch t := row.Type.(type) {
	case *ast.VariantType:
		return g.readRows(s, t.Rows)
	case *ast.NamedType:
		if g.Request.NonRec && g.InGroup(t.Path) && (g.Function == nil || !g.Function.Coerces) {
			g.Fail(t, "a type that hides the type "+t.Path.Name+" that it inherits",
				"Give the inherited type a second name first, and inherit that.")
		}
		path := t.Path
		path.Loc = path.Loc.Ghost()
		s.compose(&Alternative{Form: Inherit, Node: row, Path: path, Parts: []*Shape{g.readWith(t, row.Attrs)}})
		return true
	}
	return false
}

func (g *Generator) readNamed(s *Shape, t *ast.NamedType) {
	fn := g.Function
	if fn == nil {
		fn = &Function{Functors: true}
	}
	if !canName(t.Path, fn.Functors) {
		g.leaveUnread(s, Other)
		return
	}
	s.Kind, s.Path = Named, &t.Path
	if fn.Path != nil {
		s.Path = fn.Path(g, s.Node.(*ast.NamedType))
	}
	if fn.Builtin != nil {
		s.Name = fn.Builtin(g, s.Node.(*ast.NamedType), t)
	}
	args := t.Args
	if s.Name != "" {
		s.Kind, _ = BuiltinKind(s.Name)
	} else if fn.TypeArgs != nil {
		args = fn.TypeArgs(g, t)
	}
	s.Args = g.readAll(args)
	s.Generic = len(args) < len(t.Args) && g.mentionsParam(t)
	s.Recurs = g.InGroup(t.Path)
	s.include(s.Args)
	constructor := func(name string, parts ...*Shape) *Alternative {
		path := g.Expr(name).(*ast.Construct).Path // the library's, whatever is shadowed
		return &Alternative{Form: Constructor, Node: t, Name: name, Path: path, Parts: parts}
	}
	switch s.Name {
	case "option":
		s.compose(constructor("None"), constructor("Some", s.Args[0]))
	case "result":
		s.compose(constructor("Ok", s.Args[0]), constructor("Error", s.Args[1]))
	}
}
