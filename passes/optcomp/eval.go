package optcomp

import (
	"github.com/graft/graft/ast"
)

// holds evaluates a condition.
func (e *env) holds(condition ast.Expr) (bool, error) {
	v, err := evaluateAs[boolean](e, condition)
	return bool(v), err
}

func evaluateAs[V value](e *env, x ast.Expr) (want V, err error) {
	v, err := e.evaluate(x)
	if err != nil {
		return want, err
	}
	got, ok := v.(V)
	if !ok {
		return want, mismatch(x, v, want.typeName())
	}
	return got, nil
}

func mismatch(x ast.Expr, got value, want string) error {
	return ast.Errorf(x.Location(), "This expression has type %s, but %s was expected.", got.typeName(), want)
}

func unsupported(n ast.Node) error {
	return ast.Errorf(n.Location(), "This cannot be evaluated at compile time.")
}

func (e *env) evaluate(x ast.Expr) (value, error) {
	switch x := x.(type) {
	case *ast.Literal:
		return constant(x)
	case *ast.Ident:
		return e.lookup(x.Path)
	case *ast.Construct:
		if v := builtIn(x.Path); v != nil {
			return v, nil
		} else if x.Arg == nil {
			return e.lookup(x.Path)
		}
	case *ast.Tuple:
		parts, err := e.evaluateAll(ast.TupleValues(x))
		return bounded(x.Loc, parts, err)
	case *ast.Apply:
		v, err := e.apply(x)
		return bounded(x.Loc, v, err)
	case *ast.If:
		if yes, err := e.holds(x.Cond); err != nil {
			return nil, err
		} else if yes {
			return e.evaluate(x.Then)
		} else if x.Else != nil {
			return e.evaluate(x.Else)
		}
	case *ast.Let:
		if !x.Rec {
			return e.let(x)
		}
	case *ast.Match:
		return e.match(x)
	}
	return nil, unsupported(x)
}

func bounded(loc ast.Loc, v value, err error) (value, error) {
	if err == nil && size(v) > maxSize {
		err = ast.Errorf(loc, "This value has more than %d parts or bytes, which is the limit.", maxSize)
	}
	return v, err
}

func (e *env) evaluateAll(list []ast.Expr) (values tuple, err error) {
	values = make(tuple, len(list))
	for i := 0; i < len(list) && err == nil; i++ {
		values[i], err = e.evaluate(list[i])
	}
	return values, err
}

func constant(x *ast.Literal) (value, error) {
	if n, ok := ast.IntValue(x); ok {
		return integer(n), nil
	}
	switch x.Value.Kind {
	case ast.CharConstant:
		return char(x.Value.Text[0]), nil
	case ast.StringConstant:
		return text(x.Value.Text), nil
	}
	return nil, unsupported(x)
}

// builtIn returns the value of true, false or (), and nil for any other name.
func builtIn(name ast.Path) value {
	switch {
	case name.Is("true"), name.Is("false"):
		return boolean(name.Is("true"))
	case name.Is("()"):
		return tuple{}
	}
	return nil
}

func (e *env) let(x *ast.Let) (value, error) {
	defer e.restore(e.mark())
	sides := make([]ast.Expr, len(x.Bindings))
	for i, b := range x.Bindings {
		sides[i] = b.Value
	}
	values, err := e.evaluateAll(sides)
	if err != nil {
		return nil, err
	}
	for i, b := range x.Bindings {
		if ok, err := e.bind(b.Pattern, values[i]); err != nil {
			return nil, err
		} else if !ok {
			return nil, ast.Errorf(b.Pattern.Location(), "This pattern does not match %s.", values[i])
		}
	}
	return e.evaluate(x.Body)
}

func (e *env) match(x *ast.Match) (value, error) {
	v, err := e.evaluate(x.Value)
	if err != nil {
		return nil, err
	}
	mark := e.mark()
	defer e.restore(mark)
	for _, k := range x.Cases {
		e.restore(mark)
		ok, err := e.bind(k.Pattern, v)
		if ok && k.Guard != nil {
			ok, err = e.holds(k.Guard)
		}
		if err != nil {
			return nil, err
		} else if ok {
			return e.evaluate(k.Body)
		}
	}
	return nil, ast.Errorf(x.Location(), "No case matches %s.", v)
}

// bind reports whether v matches p, and sets the variables of p.
func (e *env) bind(p ast.Pattern, v value) (bool, error) {
	equals := func(other value) bool { return other.typeName() == v.typeName() && compare(other, v) == 0 }
	switch p := p.(type) {
	case *ast.AnyPattern:
		return true, nil
	case *ast.VarPattern:
		e.set(p.Name.Text, v)
		return true, nil
	case *ast.AliasPattern:
		e.set(p.Name.Text, v)
		return e.bind(p.Pattern, v)
	case *ast.LiteralPattern:
		want, err := constant(&ast.Literal{Meta: p.Meta, Value: p.Value})
		return err == nil && equals(want), err
	case *ast.ConstructPattern:
		if want := builtIn(p.Path); want != nil {
			return equals(want), nil
		} else if p.Arg == nil { // variables may be in capitals
			e.set(p.Path.String(), v)
			return true, nil
		}
	case *ast.OrPattern:
		if ok, err := e.bind(p.Left, v); ok || err != nil {
			return ok, err
		}
		return e.bind(p.Right, v)
	case *ast.TuplePattern:
		parts, _ := v.(tuple)
		ok, err := len(parts) == len(p.Parts), error(nil)
		for i := 0; ok && i < len(parts); i++ {
			ok, err = e.bind(p.Parts[i].Pattern, parts[i])
		}
		return ok, err
	}
	return false, unsupported(p)
}
