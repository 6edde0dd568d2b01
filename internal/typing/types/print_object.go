package types

import (
	"slices"
	"strings"
)

// This file prints object types, the types of methods, and classes.

// shownClass returns the name that the Object node t is written with, or nil.
func (p *Printer) shownClass(t *Type) *Type {
	name, rest := t.className(), t.Rest()
	if name == nil || t == p.unfolded || name.Sym.unnamable() || rest.Kind != Var && rest.Sym != nil {
		return nil
	}
	if rest.Kind == Nil && p.w.occurs(t, name, true) { // 'a c as 'a would tell little
		return nil
	}
	return name
}

// methodsMention reports whether t is an object type whose methods lead to s.
func (w *World) methodsMention(t *Type, s *Symbol) bool {
	return t.Kind == Object && slices.ContainsFunc(t.Args, func(arg *Type) bool { return w.mentions(arg, s) })
}

func (p *Printer) object(t *Type) {
	methods, rest := p.w.Methods(t)
	if name := p.shownClass(t); name != nil {
		p.arguments(name.Args, func(i, level int) { p.typ(name.Args[i], level) })
		if rest.Kind == Var {
			p.write("#")
		}
		p.write(p.path(name.Sym))
		return
	}
	p.write("< ")
	separator := ""
	for _, m := range methods {
		p.write(separator, m.Name, " : ")
		p.typ(m.Type, aliasLevel)
		separator = "; "
	}
	if rest.Kind != Nil || rest.Sym != nil {
		p.write(separator, "..")
	}
	p.write(" >")
}

// poly writes the Poly node t. Those of a class's public methods are written without quantifiers.
func (p *Printer) poly(t *Type, quantifiers bool) {
	vars := mapAll(t.Args[1:], (*Type).Repr)
	if quantifiers && len(vars) > 0 {
		var names []string
		for _, v := range vars {
			names = append(names, p.nameOf(v))
		}
		p.write(strings.Join(names, " "), ". ")
	}
	p.typ(t.Args[0], aliasLevel)
	for _, v := range vars {
		if name, ok := p.names[v]; ok {
			p.taken[strings.TrimPrefix(name, "'")] = false
		}
		delete(p.names, v)
		delete(p.named, v)
	}
}

// shownName returns the name that t is written with, or nil. A name leaves no place for the constraints on
// params, nor for a name of self.
func (p *Printer) shownName(t *ClassType, params []*Type) *Type {
	if t.Name == nil || t.Name.Repr().Kind != Named || t.Name.Repr().Sym.unnamable() ||
		slices.ContainsFunc(params, func(param *Type) bool { return param.Repr().Kind != Var }) {
		return nil
	}
	outside := []*Type{t.Name}
	for _, arrow := range t.arrows() {
		outside = append(outside, arrow.Args[0])
	}
	if slices.Contains(p.w.Variables(outside...), t.Self.Rest()) {
		return nil
	}
	return t.Name.Repr()
}

// findClassAliases prepares to print a class type that has type parameters.
func (p *Printer) findClassAliases(t *ClassType, params []*Type) {
	shown := slices.Clone(params)
	for _, arrow := range t.arrows() {
		shown = append(shown, arrow.Args[0])
	}
	if name := p.shownName(t, params); name != nil {
		shown = append(shown, name.Args...)
	} else {
		shown = slices.Concat(shown, t.Vars.Types(), t.Methods.Types())
	}
	p.reset(shown...)

	// Self is named by "object ('a)" if anything mentions it, and its methods are not written twice.
	self := t.Self.Identity()
	p.self = self
	p.findAliases(shown...)
	p.self = nil
	p.named[self] = p.aliased[self] && !t.HasParameters()
}

// ClassType returns the text of t.
func (p *Printer) ClassType(t *ClassType) string {
	p.findClassAliases(t, nil)
	return p.classType(t, nil, 1)
}

func (p *Printer) classDecl(s *Symbol, depth int) string {
	d := s.Class()
	p.findClassAliases(&d.ClassType, d.Params)
	head, separator := "class ", " :"
	if s.Kind == ClassTypeSymbol {
		head, separator = "class type ", " ="
	}
	if d.Follows {
		head = "and "
	}
	if d.Virtual {
		head += "virtual "
	}
	var names []string
	var constrained []*Type
	for i, param := range p.distinctParams(d.Params) {
		if param.Name == "_" && !slices.Contains(p.w.Variables(d.Function), param) {
			names = append(names, "_")
			continue
		}
		names = append(names, p.nameOf(param))
		if param.Kind != Var {
			names[i] = d.Object.Type().Variance[i].sign() + names[i]
			p.named[param.Identity()] = true
			constrained = append(constrained, param)
		}
	}
	if names != nil {
		head += "[" + strings.Join(names, ", ") + "] "
	}
	return joinIndented(head+s.Name+separator, p.classType(&d.ClassType, constrained, depth+1), depth)
}

// classType returns the text of t, with a constraint for each of some type parameters.
func (p *Printer) classType(t *ClassType, constrained []*Type, depth int) string {
	params := p.capture(func() {
		for _, arrow := range t.arrows() {
			p.parameter(arrow)
		}
	})
	if name := p.shownName(t, constrained); name != nil {
		return params + p.capture(func() {
			for i, arg := range name.Args {
				p.write([]string{"[", ", "}[min(i, 1)])
				p.typ(arg, aliasLevel)
			}
			if len(name.Args) > 0 {
				p.write("] ")
			}
			p.write(p.path(name.Sym))
		})
	}

	head := "object"
	if self := t.Self.Identity(); p.aliased[self] {
		p.named[self] = true
		head += " (" + p.nameOf(self) + ")"
	}
	var fields []string
	for _, param := range constrained {
		fields = append(fields, p.capture(func() {
			p.write("constraint ", p.nameOf(param), " = ")
			if param.Identity() == t.Self.Identity() {
				p.unfolded = param // or the class would be constrained by its own name
			}
			p.node(param)
			p.unfolded = nil
		}))
	}
	for _, v := range t.Vars {
		fields = append(fields, p.member("val ", v))
	}
	for _, m := range t.Methods {
		fields = append(fields, p.member("method ", m))
	}
	if line := params + strings.Join(slices.Concat([]string{head}, fields, []string{"end"}), " "); fits(line, depth) {
		return line
	}
	if params != "" {
		params = strings.TrimSpace(params) + newline(depth)
	}
	return params + strings.Join(append([]string{head}, fields...), newline(depth+1)) + newline(depth) + "end"
}

func (p *Printer) member(keyword string, m Member) string {
	return p.capture(func() {
		p.write(keyword)
		if m.Mutable {
			p.write("mutable ")
		}
		if m.Private {
			p.write("private ")
		}
		if m.Virtual {
			p.write("virtual ")
		}
		p.write(m.Name, " : ")
		if t := m.Type.Repr(); t.Kind == Poly {
			p.poly(t, m.Private)
		} else {
			p.typ(t, aliasLevel)
		}
	})
}

// implied reports whether s is an item that comes with a class or a class type, and is not written.
func (s *Symbol) implied() bool {
	return s.Kind == TypeSymbol && s.Type().OfClass || s.Kind == ClassTypeSymbol && s.Class().Implied
}
