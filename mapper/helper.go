package mapper

import "github.com/graft/graft/ast"

// Helper returns the name of a value that the file has once, in its [Context.Prelude],
// however often generated code uses it. The first call with a template defines the value
// as [Context.Expr] would, under a fresh name that starts with stem. Its holes are for
// other helpers, and must get the same ones each time.
//
// A function is marked [@inline never], since a helper is there to keep the code small.
// It stands above all that the user has defined, so it can name only other libraries.
func (c *Context) Helper(stem, template string, helpers ...ast.Expr) ast.Expr {
	name, defined := c.helpers[template]
	if !defined {
		name = c.defineHelper(stem, template, helpers)
	}
	return ast.NewIdent(c.Loc.Ghost(), name)
}

func (c *Context) defineHelper(stem, template string, helpers []ast.Expr) string {
	args := make([]any, len(helpers))
	for i, helper := range helpers {
		args[i] = helper
	}
	loc, name := c.Loc.Ghost(), c.Fresh(stem)
	meta := ast.Meta{Loc: loc}
	binding := &ast.Binding{Meta: meta, Pattern: &ast.VarPattern{Meta: meta, Name: name}, Value: c.Expr(template, args...)}
	if _, isFunction := binding.Value.(*ast.Function); isFunction {
		binding.Attrs = []*ast.Attribute{ast.NewAttribute(loc, "ocaml.inline", ast.NewIdent(loc, "never"))}
	}
	c.Prelude(&ast.ValueItem{Loc: loc, Bindings: []*ast.Binding{binding}})
	if c.helpers == nil {
		c.helpers = map[string]string{}
	}
	c.helpers[template] = name.Text
	return name.Text
}
