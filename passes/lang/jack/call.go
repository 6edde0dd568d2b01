package jack

import (
	"fmt"
	"maps"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

func (l *lowering) call(c *call) value {
	if l.scope.isBuiltin() && c.First().Value == "Host" {
		return l.inOrder(l.arguments(c), writes, func(args []ast.Expr) ast.Expr {
			return l.host(c.Name.Value, args...)
		})
	}
	r, object := l.callee(c)
	if r != nil && len(c.Args.List) != len(r.Params.List) {
		d := l.errorf(l.scope.src.Span(c), "%v takes %s, but is given %d.", r,
			count(len(r.Params.List), "argument"), len(c.Args.List))
		if !r.class.isBuiltin() {
			d.notef(r.class.src.Loc(r.Name), "It is defined here.")
		}
	} else if r != nil && l.printsLiteral(r, c) {
		return value{expr: l.host("print_literal", l.literal(c.Args.First())), effect: writes}
	}
	args := append(object, l.arguments(c)...)
	if r == nil {
		return l.constant(0)
	}
	return l.invoke(r, c.Name, args...)
}

// printsLiteral reports whether c is Output.printString("…") with nothing replaced that
// could see the string. Making none keeps a loop that prints from filling the heap.
func (l *lowering) printsLiteral(r *routine, c *call) bool {
	return r.class.isBuiltin() && r.Name.Value == "printString" && len(c.Args.Tokens) == 1 &&
		c.Args.First().Type == grammar.String && l.own["String"] == nil &&
		l.own["Memory"] == nil && l.own["Array"] == nil
}

func (l *lowering) arguments(c *call) []value {
	args := make([]value, len(c.Args.List))
	for i, arg := range c.Args.List {
		args[i] = l.expression(arg)
	}
	return args
}

// callee returns what c calls, or nil once that is reported. For a method it also
// returns the object.
func (l *lowering) callee(c *call) (r *routine, object []value) {
	class, object := l.receiver(c)
	if class == nil {
		return nil, nil
	}
	if name := class.Name.Value; l.scope.isBuiltin() && class != l.scope && isSystemClass(name) {
		return l.service(name, c.Name.Value), object
	}
	loc := l.scope.src.Loc(c.Name)
	r = class.routines[c.Name.Value]
	switch {
	case r == nil || r.isPrivate() && class != l.scope:
		d := l.unknown(l.scope, c.Name,
			fmt.Sprintf("The class %s has no subroutine %s.", class.Name.Value, c.Name.Value), class.publicNames)
		if !class.isBuiltin() && isSystemClass(class.Name.Value) {
			d.notef(class.src.Loc(class.Name), "This class replaces the built-in one.")
		}
		return nil, object
	case r.kind() == "method" && object == nil:
		l.errorf(loc, "%v is a method, but is called as a function, with no object.", r)
	case r.kind() != "method" && object != nil:
		l.errorf(loc, "%v is a %s, but is called as a method.", r, r.kind()).notef(ast.Loc{}, "Write %v(…).", r)
	case c.Name == c.First():
		l.needObject(c.Name, "The method "+c.Name.Value)
	}
	return r, object
}

// receiver returns the class in which to look for what c calls, or nil once that is
// reported, and the object if c names one or means this.
func (l *lowering) receiver(c *call) (*classScope, []value) {
	first := c.First()
	if first == c.Name {
		return l.scope, []value{{expr: l.ident("this")}}
	}
	if v := l.lookUp(first); v != nil {
		if v.typ.Type != grammar.Ident {
			l.errorf(l.scope.src.Loc(first), "The variable %s has the type %s, which has no methods.",
				first.Value, v.typ.Value)
		}
		return l.class(v.typ.Value), []value{l.read(v)}
	}
	class := l.class(first.Value)
	if class == nil {
		message := fmt.Sprintf("There is no class or variable %s.", first.Value)
		l.hintAtFolder(l.unknown(l.scope, first, message, l.classNames(), maps.Keys(l.locals), maps.Keys(l.scope.vars)))
	}
	return class, nil
}

// invoke calls r. On the way into the operating system or round a recursion it notes
// the line, for the message if that fails.
func (l *lowering) invoke(r *routine, at grammar.Token, operands ...value) value {
	l.routine.callees = append(l.routine.callees, r)
	apply := func(args []ast.Expr) ast.Expr { return l.apply(l.ident(r.ocaml), args...) }
	if !r.class.isBuiltin() && !r.open || l.scope.isBuiltin() {
		return l.inOrder(operands, writes, apply)
	}
	note := value{expr: l.host("enter", l.int(l.site(at))), effect: writes}
	return l.inOrder(append(operands, note), writes, func(args []ast.Expr) ast.Expr {
		return &ast.Sequence{Meta: ast.Meta{Loc: l.loc}, First: note.expr, Rest: apply(args[:len(operands)])}
	})
}
