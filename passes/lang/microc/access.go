package microc

import "github.com/graft/graft/ast"

// A place is a variable or a cell of the store, whose address has been worked out.
type place struct {
	read  func() value
	write func(x value) ast.Expr
}

// address returns the address of one of v's words.
func (l *lowering) address(v *variable, word int) ast.Expr {
	if v.global {
		return l.c.Expr(`$1`, v.offset+word)
	}
	return l.c.Expr(`sp + $1`, v.offset+word)
}

// cell returns the address of v's value, which for an array is the address of its cells.
func (l *lowering) cell(v *variable) ast.Expr {
	if v.sizes != nil {
		return l.address(v, v.sizes[0])
	}
	return l.address(v, 0)
}

func (l *lowering) storePlace(address ast.Expr) place {
	return place{
		func() value { return value{Expr: l.c.Expr(`load $1`, address)} },
		func(x value) ast.Expr { return l.c.Expr(`save $1 $2`, address, l.as(word, x)) },
	}
}

func (l *lowering) variablePlace(v *variable) place {
	if v.inStore() {
		return l.storePlace(l.cell(v))
	}
	k := machine
	if v.global {
		k = word
	}
	return place{
		func() value { return value{Expr: l.c.Expr(`!$1`, l.ident(v.code)), kind: k} },
		func(x value) ast.Expr { return l.c.Expr(`$1 := $2`, l.ident(v.code), l.as(k, x)) },
	}
}

func (l *lowering) read(v *variable) value {
	switch {
	case v.assigned || v.addressed:
	case v.sizes != nil:
		return value{Expr: l.address(v, 0), atom: true}
	case !v.global:
		return value{l.ident(v.code), v.fixed, true}
	}
	return l.variablePlace(v).read()
}

// addressOf returns the address of a place, unchecked.
func (l *lowering) addressOf(e expression) value {
	switch e := ungrouped(e).(type) {
	case *name:
		return value{Expr: l.cell(e.variable), atom: true}
	case *index:
		return l.binary("+", e.Last(), l.expression(e.Array), l.expression(e.Index))
	default:
		return l.expression(e.(*unary).Operand)
	}
}

func (l *lowering) checkedAddress(e expression) ast.Expr {
	var address value
	if i, ok := ungrouped(e).(*index); ok {
		address = l.element(i)
	} else {
		address = l.addressOf(e)
	}
	return l.check(l.c.Expr(`checked $1 $2`, e.First().Pos.Line, l.as(word, address)))
}

// element returns the address of a[i]. A sum that would wrap is outside the store anyway.
func (l *lowering) element(e *index) value {
	sum := func(a, i value) value {
		return l.inOrder(a, i, func(a, i value) value {
			return value{Expr: l.c.Expr(`$1 + $2`, l.as(word, a), l.as(word, i))}
		})
	}
	v := e.matrix
	if v == nil || v.exposed { // then the addresses of its rows may change
		return sum(l.expression(e.Array), l.expression(e.Index))
	}
	_, indexes := e.chain()
	offset := l.expression(indexes[0])
	for i, size := range v.sizes[1:] {
		offset = sum(value{Expr: l.c.Expr(`$1 * $2`, l.as(word, offset), size)}, l.expression(indexes[i+1]))
	}
	return sum(offset, value{Expr: l.address(v, v.lastCells()), atom: true})
}

// load reads *p or a[i].
func (l *lowering) load(e expression) value {
	return l.storePlace(l.checkedAddress(e)).read()
}

// inPlace works out the place that e names, once, before what use does with it.
func (l *lowering) inPlace(e expression, use func(place) value) value {
	if n, ok := ungrouped(e).(*name); ok {
		return use(l.variablePlace(n.variable))
	}
	return l.then(value{Expr: l.checkedAddress(e)}, func(address value) value {
		return use(l.storePlace(address.Expr))
	})
}
