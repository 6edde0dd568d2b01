package lox

import "github.com/graft/graft/ast"

// A layout is what is known of a class before the program runs. The nil layout is that
// of a class about which nothing is.
type layout struct {
	super   *layout
	methods map[string]*function
	fields  []string // that its methods assign, and no known superclass has

	// The slots of those fields, and the count of all, are known only if all the superclasses are.
	slots map[string]int
	size  int
}

func (l *lowering) layout(c *classDecl) *layout {
	if c == nil || l.layouts[c] != nil {
		return l.layouts[c]
	}
	y := &layout{methods: map[string]*function{}}
	if c.Super == nil {
		y.slots = map[string]int{}
	} else {
		y.super = l.layout(known(c.Super).class)
		if y.super != nil && y.super.slots != nil {
			y.slots, y.size = map[string]int{}, y.super.size
		}
	}
	seen := map[string]bool{}
	for _, m := range c.Methods {
		y.methods[m.Name.text()] = m
		for _, field := range m.sets {
			if _, inherited := y.super.slot(field); inherited || seen[field] {
				continue
			}
			seen[field], y.fields = true, append(y.fields, field)
			if y.slots != nil {
				y.slots[field], y.size = y.size, y.size+1
			}
		}
	}
	l.layouts[c] = y
	return y
}

func (y *layout) slot(field string) (int, bool) {
	for ; y != nil; y = y.super {
		if slot, ok := y.slots[field]; ok {
			return slot, true
		}
	}
	return 0, false
}

// method returns the method that the class has for a name, or nil if that is not known.
func (y *layout) method(text string) *function {
	for ; y != nil; y = y.super {
		if m := y.methods[text]; m != nil {
			return m
		}
	}
	return nil
}

func (y *layout) inherited(text string) *function { return y.super.method(text) }

func (l *lowering) classDecl(c *classDecl) {
	super := l.c.Expr(`root`)
	if c.Super != nil {
		l.bind(c.superVar.code, l.c.Expr(`superclass $1 $2`, l.at(c.Super.Token), l.boxed(l.load(c.Super))))
		super = l.ident(c.superVar.code)
	}
	var fields []int
	for _, field := range l.layout(c).fields {
		fields = append(fields, intern(l.keys, field))
	}
	methods := make([]ast.Expr, len(c.Methods))
	for i, m := range c.Methods {
		if l.block == nil { // the declaration runs once, and its code stays in scope
			l.ids[m], l.methods[m.Name.text()] = len(l.ids)+1, append(l.methods[m.Name.text()], m)
		}
		methods[i] = l.c.Expr(`$1, $2, $3`, intern(l.keys, m.Name.text()), l.ids[m], l.closure(m))
	}
	l.declareLate(c.Name.variable, func() ast.Expr {
		l.bindCode(c.Methods...)
		return l.c.Expr(`new_class $1 $2 [$3...] [$4...]`, c.Name.text(), super, fields, methods)
	})
}

func (l *lowering) superMethod(e *super) ast.Expr {
	t := e.Last()
	return l.c.Expr(`find_method $1 $2 $3 $4`, l.at(t), l.ident(e.class.superVar.code),
		intern(l.keys, t.Value), t.Value)
}

// ownSlot returns the slot of p, if it is a field of this whose slot is known.
func (l *lowering) ownSlot(p *property) (int, bool) {
	if m := methodOf(p.Object); m != nil {
		return l.layout(m.class).slot(p.Last().Value)
	}
	return 0, false
}

func (l *lowering) get(p *property) value {
	t, this := p.Last(), l.boxed(l.expression(p.Object))
	if slot, ok := l.ownSlot(p); ok {
		return value{Expr: l.helper(l.c.Expr(`get_own $1 $2 $3 $4 $5`, l.at(t),
			this, slot, intern(l.keys, t.Value), t.Value))}
	}
	return value{Expr: l.helper(l.c.Expr(`get $1 $2 $3 $4`, l.at(t), this, intern(l.keys, t.Value), t.Value))}
}

func (l *lowering) set(p *property, this, x ast.Expr) ast.Expr {
	if slot, ok := l.ownSlot(p); ok {
		return l.helper(l.c.Expr(`set_own $1 $2 $3`, this, slot, x))
	}
	return l.helper(l.c.Expr(`set $1 $2 $3 $4`, l.at(p.Last()), this, intern(l.keys, p.Last().Value), x))
}
