package log

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/here"
	"github.com/graft/graft/passes/jane/internal/sexps"
)

// jsonAttr marks a type whose value is logged as JSON, through ppx_jsonaf_conv.
var jsonAttr = mapper.NewAttribute("j", mapper.Empty)

// structured returns the message that has a label, if its first argument is a string, and tags.
func (o *options) structured(c *mapper.Context, args []*ast.Arg, parentheses bool) ast.Expr {
	label := c.Expr("None")
	first := args[0].Value
	if _, typed := first.(*ast.Constraint); !typed && args[0].Label.Kind == ast.NoLabel && !here.Is(first) {
		label, args = labelOf(c, first), args[1:]
	}
	tags := c.Expr("[]")
	for _, arg := range slices.Backward(args) {
		tags = o.prependTag(c.At(arg.Value), sexps.Tag(c, arg), arg.Value, tags)
	}
	if parentheses {
		return c.Expr("Ppx_log_types.Message_sexp.create $1 ~tags:$2 ~legacy_render_with_additional_parentheses:true",
			label, tags)
	}
	return c.Expr("Ppx_log_types.Message_sexp.create $1 ~tags:$2", label, tags)
}

func labelOf(c *mapper.Context, e ast.Expr) ast.Expr {
	literal, ok := e.(*ast.Literal)
	switch {
	case !ok:
		return c.Expr("Some (Ppx_log_types.Message_sexp.Label.String $1)", e)
	case literal.Value.Kind != ast.StringConstant:
		e = c.Expr("match $1 with Sexplib0.Sexp.Atom text -> text | Sexplib0.Sexp.List _ -> assert false",
			sexps.Constant(c, literal))
	case literal.Value.Text == "":
		return c.Expr("None")
	}
	return c.Expr("Some (Ppx_log_types.Message_sexp.Label.String_literal $1)", e)
}

// prependTag returns the list of tags with one more, unless its value is left out.
func (o *options) prependTag(c *mapper.Context, name string, e, tags ast.Expr) ast.Expr {
	constructor, part := o.data(c, e)
	part = part.Then(func(value ast.Expr) ast.Expr {
		data := &ast.Construct{
			Meta: ast.Meta{Loc: c.Loc.Ghost()},
			Path: ast.NewPath(c.Loc.Ghost(), "Ppx_log_types", "Tag_data", constructor),
			Arg:  value,
		}
		return c.Expr("{ Ppx_log_types.Log_tag.name = $1; data = $2 }", name, data)
	})
	return sexps.Elements(c, []sexps.Part{part}, tags)
}

// data returns the constructor of Tag_data for e, and its argument.
func (o *options) data(c *mapper.Context, e ast.Expr) (string, sexps.Part) {
	switch e := e.(type) {
	case *ast.Literal:
		constructors := [...]string{
			ast.IntConstant: "Int", ast.CharConstant: "Char", ast.StringConstant: "String", ast.FloatConstant: "Float",
		}
		return constructors[e.Value.Kind], sexps.Part{Value: e}
	case *ast.Constraint:
		if named, ok := e.Type.(*ast.NamedType); ok && len(named.Args) == 0 {
			for _, scalar := range []string{"Int", "Char", "String", "Float", "Bool"} {
				if named.Path.Is(strings.ToLower(scalar)) {
					return scalar, sexps.Part{Value: e.Value}
				}
			}
		}
		if jsonAttr.Has(c, e.Type) {
			isMark := func(attr *ast.Attribute) bool { return attr.Name.Text == jsonAttr.Name }
			t := ast.WithAttrs(e.Type, slices.DeleteFunc(slices.Clone(e.Type.Attributes()), isMark))
			return "Json", sexps.Part{Value: c.Expr("[%jsonaf_of: $1] $2", t, e.Value)}
		}
		return "Sexp", o.marks.Part(c, e, false)
	}
	if here.Is(e) {
		e = c.Expr("$1", o.places.Text(c, e))
	}
	return "String", sexps.Part{Value: e}
}
