// Package jsofocaml is the pass for js_of_ocaml's syntax, as in js_of_ocaml-ppx:
//
//	element##.title := (new%js date)##toString
//
// Each form becomes a call of an untyped primitive of Js.Unsafe, inside a small function
// whose annotations give it the right type. See [wrapper].
package jsofocaml

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands o##m, o##.p, o##.p := v, new%js and object%js.
var Pass = &mapper.Pass{
	Name:  "js_of_ocaml",
	Doc:   "o##m, o##.p, new%js and object%js work on JavaScript's objects, with js_of_ocaml",
	Rules: []mapper.Rule{mapper.Traverse(newMapper, "js")},
}

// An expander rewrites one file.
type expander struct {
	c      *mapper.Context
	mapper *mapper.Mapper
	types  int // how many local types have been named
}

func newMapper(c *mapper.Context) *mapper.Mapper {
	if c.File().Interface {
		return nil
	}
	x := &expander{c: c}
	x.mapper = &mapper.Mapper{OnExpr: x.expr}
	return x.mapper
}

func (x *expander) expr(m *mapper.Mapper, e ast.Expr) ast.Expr {
	out, err := x.expand(e)
	if err != nil {
		x.c.Report(err)
		return x.c.At(e).Expr("assert false")
	}
	if out == nil {
		return m.DefaultExpr(e)
	}
	out.Attrs = slices.Concat(out.Attrs, e.Attributes())
	return out
}

// expand returns what e becomes, or nil if e is none of the forms.
func (x *expander) expand(e ast.Expr) (*ast.Apply, error) {
	loc := e.Location()
	if access, ok := infix(e, "##."); ok {
		return x.get(access)
	}
	if assignment, ok := infix(e, ":="); ok {
		if access, ok := infix(assignment.left, "##."); ok {
			return x.set(loc, access, assignment.right)
		}
	}
	if access, ok := infix(e, "##"); ok {
		inner, ok := access.right.(*ast.Apply)
		if !ok {
			return x.call(loc, access, nil)
		}
		// In o##(m a b), no piece of the source is o##m.
		return x.call(loc, operation{loc.Ghost(), access.left, inner.Fn}, inner.Args)
	}
	if call, ok := e.(*ast.Apply); ok {
		if access, ok := infix(call.Fn, "##"); ok {
			return x.call(loc, access, call.Args)
		}
		if constructor, ok := jsPayload(call.Fn).(*ast.New); ok {
			return x.construct(loc, constructor.Path, call.Args), nil
		}
	}
	switch payload := jsPayload(e).(type) {
	case nil:
		return nil, nil
	case *ast.New:
		return x.construct(loc, payload.Path, nil), nil
	case *ast.Object:
		return x.literal(loc, payload), nil
	default:
		return nil, ast.Errorf(loc, "%%js goes with new or object, as in new%%js c x or object%%js … end.")
	}
}

// An operation is a use of an infix operator.
type operation struct {
	loc         ast.Loc
	left, right ast.Expr
}

// infix returns the parts of e if it is a use of operator.
func infix(e ast.Expr, operator string) (operation, bool) {
	call, ok := e.(*ast.Apply)
	if !ok || len(call.Args) != 2 {
		return operation{}, false
	}
	fn, ok := call.Fn.(*ast.Ident)
	left, right := call.Args[0], call.Args[1]
	if !ok || !fn.Path.Is(operator) || left.Label.Kind != ast.NoLabel || right.Label.Kind != ast.NoLabel {
		return operation{}, false
	}
	return operation{call.Loc, left.Value, right.Value}, true
}

// jsPayload returns the expression in e if that is [%js …], and else nil.
func jsPayload(e ast.Expr) ast.Expr {
	if ext, ok := e.(*ast.ExtensionExpr); ok && ext.Ext.Name.Text == "js" {
		return ast.PayloadExpr(ext.Ext.Payload)
	}
	return nil
}

// memberName returns the OCaml method that stands for what follows ## or ##. in the source.
// A method cannot start with a capital, so o##.URL means _URL.
func memberName(e ast.Expr) (ast.Name, error) {
	switch e := e.(type) {
	case *ast.Ident:
		if e.Path.Prefix == nil {
			return ast.Name{Text: e.Path.Name, Loc: e.Loc}, nil
		}
	case *ast.Construct:
		name := e.Path.Name
		if e.Path.Prefix == nil && e.Arg == nil && 'A' <= name[0] && name[0] <= 'Z' {
			return ast.Name{Text: "_" + name, Loc: e.Loc}, nil
		}
	}
	return ast.Name{}, ast.Errorf(e.Location(), "A JavaScript method or property must be a plain identifier.")
}

// javaScriptName returns the name that an OCaml method has in JavaScript. One leading underscore
// is dropped, which allows _type and _URL. So is all from the last underscore on, which allows
// one function to have several types, as draw_image and draw_canvas.
func javaScriptName(method string) string {
	name := strings.TrimPrefix(method, "_")
	if i := strings.LastIndexByte(name, '_'); i > 0 {
		return name[:i]
	}
	return name
}
