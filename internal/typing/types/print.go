package types

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
)

// A Printer writes types as OCaml does. A variable keeps its name from one type to the next.
type Printer struct {
	w       *World
	out     strings.Builder
	names   map[*Type]string
	taken   map[string]bool
	next    int
	aliased map[*Type]bool // nodes that need "as 'a"
	named   map[*Type]bool // those of them that have had it
	// bound has the items of the signatures being printed that are in scope, innermost last.
	bound map[Key][]*Symbol
	// unfolded is an object type that is written with its methods, even if it has the name of a class.
	unfolded *Type
	// self stands for the type of self in a class that is about to be written.
	self *Type
	weak bool // name the variables that are not generic '_weak1
}

// Printer returns a printer that keeps the names which users gave variables in types.
func (w *World) Printer(types ...*Type) *Printer {
	p := &Printer{w: w, bound: map[Key][]*Symbol{}}
	p.reset(types...)
	return p
}

func (p *Printer) reset(types ...*Type) {
	p.names = map[*Type]string{}
	p.taken = map[string]bool{}
	p.next = 0
	p.aliased, p.named = map[*Type]bool{}, map[*Type]bool{}
	p.w.Walk(func(v *Type) bool {
		if (v.IsVariable() || v.universal) && v.Name != "" && v.Name != "_" {
			p.taken[v.Name] = false
		}
		return true
	}, types...)
}

// Type returns the text of t.
func (p *Printer) Type(t *Type) string {
	clear(p.aliased)
	clear(p.named)
	p.findAliases(t)
	return p.capture(func() { p.typ(t, aliasLevel) })
}

// Scheme is [Printer.Type] for the type of a definition, which may have weak variables.
func (p *Printer) Scheme(t *Type) string {
	p.weak = true
	defer func() { p.weak = false }()
	return p.Type(t)
}

// Quote marks a name or a type in a message, as ocamlc does where there is no colour.
func Quote(code string) string { return `"` + code + `"` }

// Expanded returns the quoted text of t, and of what it abbreviates.
func (p *Printer) Expanded(t *Type) string {
	text := Quote(p.Type(t))
	if e := p.w.Expand(t); e != t.Repr() {
		p.unfolded = e
		text += " = " + Quote(p.Type(e))
		p.unfolded = nil
	}
	return text
}

// path returns s's name, marked as OCaml does if its first part is shadowed here.
func (p *Printer) path(s *Symbol) string {
	first := s
	for first.Parent != nil && first.Parent != p.w.Stdlib {
		first = first.Parent
	}
	text, stack := s.String(), p.bound[first.Key()]
	switch i := slices.Index(stack, first); {
	case len(stack) == 0 && first.Parent == nil && p.w.Shadowers != nil && p.w.Shadowers(first) > 0:
		return first.Name + "/" + strconv.Itoa(p.w.Shadowers(first)+1) + strings.TrimPrefix(text, first.Name)
	case len(stack) == 0 || i == len(stack)-1:
	case i < 0 && (first.Parent != nil || first.Kind == ModuleSymbol && p.w.Library(first.Name) == first):
		return "Stdlib." + text
	case i >= 0 || slices.Contains(p.w.Initial, first):
		return first.Name + "/" + strconv.Itoa(len(stack)-i) + strings.TrimPrefix(text, first.Name)
	}
	return text
}

func (p *Printer) capture(write func()) string {
	p.out.Reset()
	write()
	return p.out.String()
}

func (p *Printer) write(parts ...string) {
	for _, s := range parts {
		p.out.WriteString(s)
	}
}

// findAliases marks the rows that occur twice, and the nodes that contain themselves.
func (p *Printer) findAliases(types ...*Type) {
	// open has the nodes on the path from the root; meeting one of those again is a cycle.
	open, seen := map[*Type]bool{}, map[*Type]int{}
	var visit func(*Type)
	visit = func(t *Type) {
		t = t.Repr()
		if t.Kind == Var {
			return
		}
		id := t.Identity()
		if open[id] || seen[id] > 0 && id.IsVariable() || id == p.self || id.universal && seen[id] > 0 {
			p.aliased[id] = true
			return
		}
		if seen[id] > 1 || seen[id] > 0 && p.aliased[id] {
			return
		}
		open[id] = true
		seen[id]++
		p.aliased[id] = p.aliased[id] || id.universal
		if t.Kind == Variant && p.showsName(t) {
			visit(t.Row.Name)
		} else if t.Kind != Object {
			t.parts(visit)
		} else if name := p.shownClass(t); name != nil {
			visit(name)
		} else {
			methods, _ := p.w.Methods(t)
			for _, m := range methods {
				visit(m.Type)
			}
		}
		open[id] = false
	}
	for _, t := range types {
		visit(t)
	}
}

// maxPrinted bounds the text of one type, which can be exponential in its nodes.
const maxPrinted = 1 << 22

// nameOf returns the name of a variable or an aliased node: the user's, with a number if that is
// taken, or else the next free one of 'a, 'b and so on.
func (p *Printer) nameOf(v *Type) string {
	v = v.Identity()
	if name, ok := p.names[v]; ok {
		return name
	}
	if p.weak && v.Level != Generic && v.IsVariable() {
		if p.w.weakNames[v] == "" {
			p.w.weakNames[v] = "'_weak" + strconv.Itoa(len(p.w.weakNames)+1)
			if v.Name != "" {
				p.w.weakNames[v] = "'_" + v.Name
			}
		}
		return p.w.weakNames[v]
	}
	name := v.Name
	if v.Kind == Arrow || name == "_" {
		name = ""
	}
	for i := 0; name != "" && p.taken[name]; i++ {
		name = v.Name + strconv.Itoa(i)
	}
	for ; name == ""; p.next++ {
		name = string(rune('a' + p.next%26))
		if p.next >= 26 {
			name += strconv.Itoa(p.next / 26)
		}
		if _, reserved := p.taken[name]; reserved {
			name = ""
		}
	}
	p.taken[name], p.names[v] = true, "'"+name
	return p.names[v]
}

// The levels of precedence, loosest first.
const (
	aliasLevel = iota
	arrowLevel
	tupleLevel
	atomLevel
)

// typ writes t, in parentheses if it binds less tightly than level.
func (p *Printer) typ(t *Type, level int) {
	t = t.Repr()
	if t.Kind == Named && !p.aliased[t] && t.Sym.unnamable() && t.Sym.Type().IsAbbreviation() {
		if e := p.w.Manifest(t); e.Kind != Variant && !p.w.methodsMention(e, t.Sym) {
			p.typ(e, level)
			return
		}
	}
	id := t.Identity()
	if t.Kind == Var || p.named[id] {
		p.write(p.nameOf(t))
		return
	}
	if p.out.Len() > maxPrinted {
		p.write("...")
		return
	}
	own := atomLevel
	alias := p.aliased[id] || p.weak && id.Level != Generic && id.IsVariable()
	switch {
	case alias:
		own, p.named[id] = aliasLevel, true
		p.nameOf(t)
	case t.Kind == Arrow:
		own = arrowLevel
	case t.Kind == Tuple:
		own = tupleLevel
	}
	if own < level {
		p.write("(")
		defer p.write(")")
	}
	p.node(t)
	if alias {
		p.write(" as ", p.nameOf(t))
	}
}

func (p *Printer) node(t *Type) {
	switch t.Kind {
	case Arrow:
		p.parameter(t)
		p.typ(t.Args[1], arrowLevel)
	case Tuple:
		p.product(t.Names, t.Args)
	case Named:
		p.arguments(t.Args, func(i int, level int) { p.typ(t.Args[i], level) })
		p.write(p.path(t.Sym))
	case Variant:
		p.row(t)
	case Object:
		p.object(t)
	case Poly:
		p.poly(t, true)
	case Package:
		p.write("(module ", p.path(t.Sym))
		for i, name := range t.Names {
			p.write(" ", []string{"with", "and"}[min(i, 1)], " type ", name, " = ")
			p.typ(t.Args[i], aliasLevel)
		}
		p.write(")")
	}
}

// parameter writes the Arrow node t up to its result.
func (p *Printer) parameter(t *Type) {
	param := t.Args[0].Repr()
	if t.Label == ast.Optional {
		p.write("?")
		if param.Is(p.w.Option) {
			param = param.Args[0]
		}
	}
	if t.Label != ast.NoLabel {
		p.write(t.Name, ":")
	}
	p.typ(param, tupleLevel)
	p.write(" -> ")
}

func (p *Printer) product(labels []string, parts []*Type) {
	for i, part := range parts {
		if i > 0 {
			p.write(" * ")
		}
		if labels != nil && labels[i] != "" {
			p.write(labels[i], ":")
		}
		p.typ(part, atomLevel)
	}
}

// arguments writes what precedes a type constructor.
func (p *Printer) arguments(args []*Type, each func(i, level int)) {
	if len(args) == 1 {
		each(0, atomLevel)
		p.write(" ")
	} else if len(args) > 1 {
		for i := range args {
			p.write([]string{"(", ", "}[min(i, 1)])
			each(i, aliasLevel)
		}
		p.write(") ")
	}
}

// showsName reports whether the Variant node t can be written with its abbreviation.
func (p *Printer) showsName(t *Type) bool {
	name := t.Row.Name
	return name != nil && name.Repr().Kind == Named && !slices.ContainsFunc(t.Row.Tags(), func(tag Tag) bool {
		return len(p.w.distinct(tag.Args)) > 1 || tag.Constant && len(tag.Args) > 0 || !tag.Present && !t.Row.Closed
	})
}

func (p *Printer) row(t *Type) {
	r := t.Row
	all := r.optional == 0
	if p.showsName(t) && r.Closed && all {
		p.typ(r.Name, atomLevel)
		return
	}
	switch {
	case r.Closed && all:
		p.write("[ ")
	case r.Closed:
		p.write("[< ")
	case all:
		p.write("[> ")
	default:
		p.write("[? ")
	}
	if p.showsName(t) {
		p.typ(r.Name, atomLevel)
	} else {
		p.tags(r.Tags())
	}
	separator := " > "
	for _, tag := range r.Tags() {
		if tag.Present && !all {
			p.write(separator, "`", tag.Name)
			separator = " "
		}
	}
	p.write(" ]")
}

func (p *Printer) tags(tags []Tag) {
	for i, tag := range tags {
		if i > 0 {
			p.write(" | ")
		}
		p.write("`", tag.Name)
		for j, arg := range p.w.distinct(tag.Args) {
			if j == 0 {
				p.write(" of")
			}
			if j > 0 || tag.Constant {
				p.write(" &")
			}
			p.write(" ")
			p.typ(arg, aliasLevel)
		}
	}
}
