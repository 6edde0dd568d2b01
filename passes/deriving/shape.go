package deriving

import (
	"maps"
	"slices"

	"github.com/graft/graft/ast"
)

// A shape is a type as derivers see it.
type shape struct {
	kind kind
	node ast.Node // the type, with its field's attributes too; or the declaration

	name         string         // of a built-in type or a variable
	param        ast.Expr       // the function for a variable; nil if it has none
	path         *ast.Path      // of any named type, even a built-in one
	args         []*shape       // of a named type; those for which its function takes one
	alternatives []*alternative // of a composite
	fallback     ast.Expr       // the function for what an extension's alternatives leave out
	field        string         // that has this type, in a record; or its label, in a tuple
	generic      bool           // it involves a parameter of the type being defined
	recurs       bool           // it involves a type of the group being defined
}

type kind uint8

const (
	otherKind      kind = iota // nothing can be derived for it
	anyKind                    // _
	varKind                    // 'a
	arrowKind                  // a -> b
	namedKind                  // has functions of its own
	scalarKind                 // int, string, …
	listKind                   // a list
	arrayKind                  // a array, a iarray
	refKind                    // a ref
	lazyKind                   // a lazy_t
	privateKind                // type t = private a, where a is the one argument
	extensibleKind             // type t = ..
	compositeKind              // a tuple, a record or any variant, even option and result
)

// An alternative is one form that the values of a composite may have. Tuples and
// records have just one.
type alternative struct {
	form  form
	node  ast.Node // bears its attributes
	name  string   // of a constructor or a tag
	path  ast.Path // of a constructor or an inherited type
	parts []*shape
}

// callsOut reports whether the code for the part at index i may call a function of the user's.
func (a *alternative) callsOut(i int) bool {
	s := a.parts[i]
	return s.kind != scalarKind || len(s.node.Attributes()) > 0 || s.path.Prefix != nil
}

type form uint8

const (
	tupleForm        form = iota // (a, b)
	recordForm                   // { a; b }
	constructorForm              // C (a, b)
	inlineRecordForm             // C { a; b }
	tagForm                      // `T a
	inheritForm                  // #t, whose one part is of type t
)

// readDecl returns the shape of the type that d defines.
func (g *generator) readDecl(d *ast.TypeDecl) *shape {
	s := &shape{kind: compositeKind, node: d, generic: len(d.Params) > 0}
	switch {
	case d.Kind == ast.RecordKind:
		s.alternatives = []*alternative{{form: recordForm, node: d, parts: g.readFields(d.Fields)}}
	case d.Kind == ast.VariantKind:
		for _, c := range d.Constructors {
			s.alternatives = append(s.alternatives, g.readConstructor(c))
		}
	case isPrivateAbbreviation(d):
		s.kind, s.args = privateKind, []*shape{g.read(d.Manifest)}
	case d.Manifest != nil:
		return g.read(d.Manifest)
	case d.Kind == ast.OpenKind:
		s.kind, s.generic = extensibleKind, true
	default:
		s.kind, s.generic = otherKind, true
	}
	return s
}

func (g *generator) readConstructor(c *ast.ConstructorDecl) *alternative {
	if result, ok := c.Result.(*ast.NamedType); ok { // its variables are its own
		outer := g.params
		defer func() { g.params = outer }()
		g.params = map[string]ast.Expr{}
		for i, arg := range result.Args[:min(len(result.Args), len(g.decl.Params))] {
			_, wildcard := arg.(*ast.AnyType)
			if _, twice := g.params[varName(arg)]; !wildcard && (twice || varName(arg) == "") {
				g.fail(result, "the constructor "+c.Name.Text+", which fixes a parameter of its type", "Write the function by hand.")
				break
			} else if !wildcard {
				g.params[varName(arg)] = outer[varName(g.decl.Params[i].Type)]
			}
		}
	}
	a := &alternative{form: constructorForm, node: c, name: c.Name.Text, path: ast.NewPath(c.Loc.Ghost(), c.Name.Text)}
	if len(c.Fields) > 0 {
		a.form, a.parts = inlineRecordForm, g.readFields(c.Fields)
	} else {
		a.parts = g.readAll(c.Args)
	}
	return a
}

func (g *generator) readFields(fields []*ast.FieldDecl) []*shape {
	shapes := make([]*shape, len(fields))
	for i, f := range fields {
		shapes[i] = g.readWith(f.Type, f.Attrs)
		shapes[i].field = f.Name.Text
	}
	return shapes
}

func (g *generator) readAll(types []ast.Type) []*shape {
	shapes := make([]*shape, len(types))
	for i, t := range types {
		shapes[i] = g.read(t)
	}
	return shapes
}

func (g *generator) read(t ast.Type) *shape { return g.readWith(t, nil) }

// readWith returns the shape of t, as if it had the outer attributes too.
func (g *generator) readWith(t ast.Type, outer []*ast.Attribute) *shape {
	s := &shape{node: t}
	if len(outer) > 0 {
		s.node = ast.WithAttrs(t, slices.Concat(t.Attributes(), outer))
	}
	switch t := t.(type) {
	case *ast.AnyType:
		s.kind = anyKind
	case *ast.VarType:
		s.kind, s.name, s.param, s.generic = varKind, t.Name, g.params[t.Name], true
		if g.decl == nil && s.param == nil { // an inline form finds the function in the user's scope
			s.param = g.Expr("$1", g.Name("poly_"+t.Name))
		}
	case *ast.AliasType:
		return g.readWith(t.Type, s.node.Attributes())
	case *ast.PolyType:
		return g.readPoly(t, s.node.Attributes())
	case *ast.NamedType:
		g.readNamed(s, t)
	case *ast.TupleType:
		a := &alternative{form: tupleForm, node: t}
		for _, part := range t.Parts {
			labelled := g.read(part.Type)
			labelled.field = part.Label
			a.parts = append(a.parts, labelled)
		}
		s.compose(a)
	case *ast.VariantType:
		if !g.readRows(s, t.Rows) {
			return g.unreadable(s)
		}
	case *ast.ArrowType:
		g.unreadable(s).kind = arrowKind
	default:
		return g.unreadable(s)
	}
	return s
}

// unreadable makes s a shape that derivers cannot look into.
func (g *generator) unreadable(s *shape) *shape {
	s.kind, s.path, s.generic = otherKind, nil, g.mentionsParam(s.node)
	return s
}

// mentionsParam reports whether n involves a parameter of the type being defined.
func (g *generator) mentionsParam(n ast.Node) bool {
	for v := range ast.All[*ast.VarType](n) {
		if g.decl == nil || g.params[v.Name] != nil {
			return true
		}
	}
	return false
}

// readPoly reads the type of a polymorphic field, whose variables hide the parameters.
func (g *generator) readPoly(t *ast.PolyType, attrs []*ast.Attribute) *shape {
	outer := g.params
	defer func() { g.params = outer }()
	g.params = maps.Clone(outer)
	for _, v := range t.Vars {
		delete(g.params, v.Text)
	}
	s := g.readWith(t.Type, attrs)
	s.generic = g.mentionsParam(t)
	return s
}

// compose adds alternatives to s.
func (s *shape) compose(alternatives ...*alternative) {
	s.kind, s.alternatives = compositeKind, append(s.alternatives, alternatives...)
	for _, a := range alternatives {
		s.generic = s.generic || slices.ContainsFunc(a.parts, isGeneric)
		s.recurs = s.recurs || slices.ContainsFunc(a.parts, recurs)
	}
}

func isGeneric(s *shape) bool { return s.generic }

func recurs(s *shape) bool { return s.recurs }

// readRows adds the rows of a polymorphic variant to s, and reports whether it could.
func (g *generator) readRows(s *shape, rows []ast.Row) bool {
	for _, row := range rows {
		switch row := row.(type) {
		case *ast.TagRow:
			if len(row.Args) > 1 || row.Constant && len(row.Args) > 0 {
				return false
			}
			s.compose(&alternative{form: tagForm, node: row, name: row.Tag.Text, parts: g.readAll(row.Args)})
		case *ast.InheritRow:
			if inner, ok := row.Type.(*ast.VariantType); ok && g.readRows(s, inner.Rows) {
				continue
			}
			t, ok := row.Type.(*ast.NamedType)
			if !ok {
				return false
			}
			if g.request.NonRec && g.inGroup(t.Path) {
				g.fail(t, "a type that hides the type "+t.Path.Name+" that it inherits", "Give the inherited type a second name first, and inherit that.")
			}
			path := t.Path
			path.Loc = path.Loc.Ghost()
			s.compose(&alternative{form: inheritForm, node: row, path: path, parts: []*shape{g.readWith(t, row.Attrs)}})
		}
	}
	return len(rows) > 0
}

func (g *generator) readNamed(s *shape, t *ast.NamedType) {
	for p := &t.Path; p != nil; p = p.Prefix {
		if p.Arg != nil { // no value can be named through F(X)
			g.unreadable(s)
			return
		}
	}
	s.kind, s.path = namedKind, &t.Path
	if !g.fn.noBuiltin.Has(g.Context, s.node) {
		s.path = withoutStdlib(s.path)
		s.name, s.kind = g.builtin(t)
	}
	args := t.Args
	if s.kind == namedKind {
		args = g.functionArgs(t)
	}
	s.args = g.readAll(args)
	s.generic = slices.ContainsFunc(s.args, isGeneric) || len(args) < len(t.Args) && g.mentionsParam(t)
	s.recurs = g.inGroup(t.Path) || slices.ContainsFunc(s.args, recurs)
	constructor := func(name string, parts ...*shape) *alternative {
		return &alternative{form: constructorForm, node: t, name: name, path: g.Expr(name).(*ast.Construct).Path, parts: parts}
	}
	switch s.name {
	case "option":
		s.compose(constructor("None"), constructor("Some", s.args[0]))
	case "result":
		s.compose(constructor("Ok", s.args[0]), constructor("Error", s.args[1]))
	}
}
