package quoted

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// application shows a call, an operation or an access by index.
func (c context) application(e *ast.Apply) doc {
	name, first := nameOf(e.Fn), e.Args[0].Value
	arity := len(e.Args)
	if slices.ContainsFunc(e.Args, func(a *ast.Arg) bool { return a.Label.Kind != ast.NoLabel }) {
		arity = 0 // no operator's syntax has labels
	}
	if name != "" && arity >= 2 {
		if d := c.indexing(e.Fn.(*ast.Ident).Path, e.Args); d != nil {
			return d
		}
	}
	switch {
	case name == "!" && arity == 1:
		return fill(0, text("!"), c.simple(first))
	case isInfix(name) && arity == 2:
		return block(2, words(anywhere.operand(first), text(name), c.operand(e.Args[1].Value)))
	case isPrefix(name) && arity == 1:
		if _, isLiteral := first.(*ast.Literal); !isLiteral && slices.Contains([]string{"~-", "~-.", "~+", "~+."}, name) {
			name = name[1:]
		}
		return block(2, text(name), space, c.simple(first))
	case isInfix(name) || isPrefix(name):
		return block(2, c.simple(e.Fn), text(" "), join(e.Args, c.argument, space))
	}
	return fill(2, c.operand(e.Fn), space, join(e.Args, anywhere.argument, space))
}

// indexing shows a call of fn as a.(i), a.{i,j} <- v or the like. It returns nil if there is no such syntax for it.
func (c context) indexing(fn ast.Path, args []*ast.Arg) doc {
	var (
		opening, closing string
		separator        = text(",")
		show             = c.simple
		count            = 1 // of the arguments that are indices
		isPacked         bool
		assigns          = fn.Name == "set"
	)
	module := ""
	if fn.Prefix != nil {
		module = fn.Prefix.String()
	}
	switch {
	case strings.HasPrefix(fn.Name, "."): // as in .%{;..}<-
		var operator string
		operator, assigns = strings.CutSuffix(fn.Name, "<-")
		opening, closing = operator[:strings.IndexAny(operator, "([{")+1], operator[len(operator)-1:]
		if module != "" {
			opening = "." + module + opening
		}
		if strings.Contains(operator, ";") {
			isPacked, separator, show = true, ";", c.expr
		}
	case fn.Name != "get" && fn.Name != "set":
		return nil
	case module == "Array":
		opening, closing, show = ".(", ")", c.expr
	case module == "String":
		opening, closing, show = ".[", "]", c.expr
	case module == "Bigarray.Genarray":
		opening, closing, isPacked = ".{", "}", true
	default:
		opening, closing = ".{", "}"
		count = slices.Index([]string{"Bigarray.Array1", "Bigarray.Array2", "Bigarray.Array3"}, module) + 1
	}
	arity := 1 + count
	if assigns {
		arity++
	}
	if count == 0 || len(args) != arity {
		return nil
	}
	var indices []ast.Expr
	for _, arg := range args[1 : 1+count] {
		indices = append(indices, arg.Value)
	}
	if isPacked {
		array, ok := indices[0].(*ast.Array)
		if !ok {
			return nil
		}
		indices = array.Elems
	}
	access := cat{c.simple(args[0].Value), text(opening), join(indices, show, separator), text(closing)}
	if assigns {
		return block(0, access, space, text("<-"), gap{spaces: 1, offset: 2}, c.simple(args[arity-1].Value))
	}
	return block(0, access)
}

func label(l ast.Label) doc {
	if l.Kind == ast.Optional {
		return text("?" + l.Name)
	}
	return text("~" + l.Name)
}

func (c context) argument(a *ast.Arg) doc {
	switch {
	case a.Label.Kind == ast.NoLabel:
		return c.operand(a.Value)
	case nameOf(a.Value) == a.Label.Name:
		return label(a.Label)
	}
	return cat{label(a.Label), text(":"), c.simple(a.Value)}
}
