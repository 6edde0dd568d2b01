package derive

// This file writes the types of derived values.

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
)

// VariableName returns the name of t if it is a type variable, and else "".
func VariableName(t ast.Type) string {
	if v, ok := t.(*ast.VarType); ok {
		return v.Name
	}
	return ""
}

// FreeVariables returns the free variables of t, in the order of their first use.
func FreeVariables(t ast.Type) (names []string) {
	ReplaceVariables(t, func(v *ast.VarType) ast.Type {
		if !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
		return v
	})
	return names
}

// ReplaceVariables returns t with no attributes, and with what replace gives for each free variable.
func ReplaceVariables(t ast.Type, replace func(*ast.VarType) ast.Type) ast.Type {
	var bound []ast.Name
	m := &ast.Mapper{OnType: func(m *ast.Mapper, t ast.Type) ast.Type {
		switch t := t.(type) {
		case *ast.VarType:
			if !slices.ContainsFunc(bound, func(n ast.Name) bool { return n.Text == t.Name }) {
				return ast.WithAttrs(replace(t), nil)
			}
		case *ast.PolyType:
			outer := bound
			defer func() { bound = outer }()
			bound = slices.Concat(bound, t.Vars)
		}
		return m.DefaultType(ast.WithAttrs(t, nil))
	}}
	return m.Type(t)
}

// Instance returns the type that d defines, with a variable for each parameter. A suffix
// makes those differ from d's own.
func (g *Generator) Instance(d *ast.TypeDecl, suffix string) *ast.NamedType {
	t := &ast.NamedType{Meta: g.Meta(), Path: ast.NewPath(g.Loc.Ghost(), d.Name.Text)}
	for i, p := range d.Params {
		switch name := VariableName(p.Type); {
		case name == "":
			t.Args = append(t.Args, g.NewVariable(d, "any"+strconv.Itoa(i)+suffix))
		case suffix != "":
			t.Args = append(t.Args, g.NewVariable(d, name+suffix))
		default:
			t.Args = append(t.Args, &ast.VarType{Meta: g.Meta(), Name: name})
		}
	}
	return t
}

// AnyInstance returns the type that d defines, with a wildcard for each parameter.
func (g *Generator) AnyInstance(d *ast.TypeDecl) ast.Type { return g.Erase(g.Instance(d, "")) }

// Erase returns t with no attributes, and with a wildcard for each free variable.
func (g *Generator) Erase(t ast.Type) ast.Type {
	return ReplaceVariables(t, func(*ast.VarType) ast.Type { return &ast.AnyType{Meta: g.Meta()} })
}

// NewVariable returns a type variable that is none of d's parameters.
func (g *Generator) NewVariable(d *ast.TypeDecl, name string) ast.Type {
	for slices.ContainsFunc(d.Params, func(p *ast.TypeParam) bool { return VariableName(p.Type) == name }) {
		name += "0"
	}
	return &ast.VarType{Meta: g.Meta(), Name: name}
}

// Typed gives e the type of s, so that e may use constructors and fields that are not in
// scope. It returns e if the definition hides a type that it would have to write.
func (g *Generator) Typed(e ast.Expr, s *Shape) ast.Expr {
	t, ok := s.Node.(ast.Type)
	if !ok {
		t = g.Instance(s.Node.(*ast.TypeDecl), "")
	} else if g.Request.NonRec && g.MentionsGroup(t) {
		return e
	}
	return g.Expr("($1 : $2)", e, g.Erase(t))
}

// Generalise quantifies the variables of t, the type of a value for d, so that a function
// may call itself at other types. Constrained parameters forbid that. Variables that t
// binds with "as", or that are inside such an alias, are left to inference.
func (g *Generator) Generalise(d *ast.TypeDecl, t ast.Type) ast.Type {
	if len(d.Params) == 0 || len(d.Constraints) > 0 {
		return t
	}
	for range ast.All[*ast.AliasType](d) {
		return t
	}
	var vars []ast.Name
	ast.Inspect(t, func(n ast.Node) bool {
		if v, ok := n.(*ast.VarType); ok && !slices.Contains(vars, g.Name(v.Name)) {
			vars = append(vars, g.Name(v.Name))
		}
		_, isAlias := n.(*ast.AliasType)
		return !isAlias
	})
	if len(vars) == 0 {
		return t
	}
	return &ast.PolyType{Meta: g.Meta(), Vars: vars, Type: t}
}

// annotation returns t as the annotation of a value for d. To match the constructors of
// a GADT, the variables must be locally abstract types.
func (g *Generator) annotation(d *ast.TypeDecl, t ast.Type) *ast.Annotation {
	general := g.Generalise(d, t)
	poly, isPoly := general.(*ast.PolyType)
	statesResult := func(c *ast.ConstructorDecl) bool { return c.Result != nil }
	if !isPoly || g.Function == nil || !g.Function.GADTs || !slices.ContainsFunc(d.Constructors, statesResult) {
		return &ast.Annotation{Type: general}
	}
	annotation := &ast.Annotation{}
	locals := map[string]ast.Type{}
	for _, v := range poly.Vars {
		local := g.Fresh("param")
		annotation.Vars = append(annotation.Vars, local)
		locals[v.Text] = g.Type("$1", local)
	}
	annotation.Type = ReplaceVariables(t, func(v *ast.VarType) ast.Type {
		if local, ok := locals[v.Name]; ok {
			return local
		}
		return v
	})
	return annotation
}
