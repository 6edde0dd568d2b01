// Package show prints the values of a running program by their types, as OCaml's
// toplevel does. It reads the heap and never allocates there.
package show

import (
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/typing/types"
)

// Past these limits, the rest of a value is "...".
const (
	maxDepth = 100
	maxSteps = 300 // parts of a value, or bytes of a string
)

// A Scope is what is known where values are shown.
type Scope struct {
	World *types.World
	// Names reports whether a constructor or a field of a type needs no module before it.
	Names func(part types.Key, of *types.Symbol) bool
	// Extension returns the extension constructor that has a number, or nil.
	Extension func(number int) *types.Symbol
}

// Result returns "- : type = v".
func (s Scope) Result(v heap.Value, t *types.Type) string {
	return box(0, text("- : "+s.World.Printer(t).Scheme(t)), space(), text("="), space(), s.whole(v, t)).String()
}

// Binding returns "val name : type = v".
func (s Scope) Binding(name string, v heap.Value, t *types.Type) string {
	head := box(2, text("val "+types.ValueName(name)+" :"), space(), text(s.World.Printer(t).Scheme(t)))
	return box(2, head, text(" ="), space(), s.whole(v, t)).String()
}

// Raised returns "Exception: e.".
func (s Scope) Raised(e heap.Value) string {
	return box(0, text("Exception:"), space(), s.whole(e, s.World.Exn.Type().Self), text(".")).String()
}

func (s Scope) whole(v heap.Value, t *types.Type) (d doc) {
	// Obj.magic can give a value a type that it does not have.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			d = text("<not of its type>")
		}
	}()
	p := &printer{Scope: s, steps: maxSteps, open: map[heap.Value]bool{}}
	return p.value(v, s.World.Instance(t)).doc
}

type printer struct {
	Scope
	steps, depth int
	open         map[heap.Value]bool // the blocks around the one being shown, to detect cycles
}

// A shown is the layout of a value. If it is loose, it needs parentheses as a constructor's argument.
type shown struct {
	doc
	loose bool
}

const ellipsis = "..."

func atom(s string) shown { return shown{doc: text(s)} }

func number(s string) shown { return shown{text(s), s[0] == '-' || s == "neg_infinity"} }

// sequence returns the parts of a box: the elements between brackets, up to the first ellipsis.
func sequence(open, separator, closer string, elements []shown) []doc {
	parts := []doc{text(open)}
	for i, e := range elements {
		if i > 0 {
			parts = append(parts, text(separator), space())
		}
		parts = append(parts, e.doc)
		if e.text == ellipsis {
			break
		}
	}
	return append(parts, text(closer))
}

// apply returns a constructor with its arguments.
func apply(indent int, name string, args ...shown) shown {
	switch {
	case len(args) == 0:
		return atom(name)
	case len(args) > 1:
		return shown{box(indent, append([]doc{text(name), space()}, sequence("(", ",", ")", args)...)...), true}
	case args[0].loose:
		return shown{box(indent, text(name), space(), box(1, text("("), args[0].doc, text(")"))), true}
	}
	return shown{box(indent, text(name), space(), args[0].doc), true}
}

func (p *printer) exhausted() bool { return p.steps < 0 || p.depth > maxDepth }

// value shows v, or that it is inside itself.
func (p *printer) value(v heap.Value, t *types.Type) shown {
	if !v.IsInt() {
		if p.open[v] {
			return atom("<cycle>")
		}
		p.open[v] = true
		defer delete(p.open, v)
	}
	return p.contents(v, t)
}

// contents shows v by its type, with no check for a cycle. The contents of an unboxed value are the
// same block as the value, and would be taken for one.
func (p *printer) contents(v heap.Value, t *types.Type) shown {
	p.steps--
	if p.exhausted() {
		return atom(ellipsis)
	}
	p.depth++
	defer func() { p.depth-- }()
	t = p.World.ExpandPrivate(t)
	switch t.Kind {
	case types.Arrow:
		return atom("<fun>")
	case types.Object:
		return atom("<obj>")
	case types.Package:
		return atom("<module>")
	case types.Tuple:
		parts := p.values(v.Fields(), t.Args)
		for i, label := range t.Names {
			if label != "" {
				parts[i].doc = box(0, text("~"+label+":"), parts[i].doc)
			}
		}
		return shown{doc: box(1, sequence("(", ",", ")", parts)...)}
	case types.Variant:
		return p.variant(v, t.Row)
	case types.Named:
		return p.named(v, t)
	}
	return atom("<poly>")
}

func (p *printer) values(values []heap.Value, list []*types.Type) (parts []shown) {
	for i, t := range list {
		parts = append(parts, p.value(values[i], t))
	}
	return parts
}

// flat shows a field of a block of floats. Its address serves as its box, since a
// float's header is never read.
func (p *printer) flat(v heap.Value, i int, t *types.Type) shown {
	return p.contents(heap.Address(v.At(i)), t)
}

func (p *printer) variant(v heap.Value, row *types.Row) shown {
	hash := v
	if !v.IsInt() {
		hash = v.Field(0)
	}
	for _, tag := range row.Tags() {
		switch {
		case types.HashTag(tag.Name) != hash.Int():
		case v.IsInt():
			return atom("`" + tag.Name)
		case len(tag.Args) > 0:
			return apply(2, "`"+tag.Name, p.value(v.Field(1), tag.Args[0]))
		}
	}
	return atom("<variant>")
}

func (p *printer) named(v heap.Value, t *types.Type) shown {
	switch w := p.World; t.Sym {
	case w.Int:
		return number(strconv.Itoa(v.Int()))
	case w.Int32:
		return number(strconv.FormatInt(v.Int64(), 10) + "l")
	case w.Int64:
		return number(strconv.FormatInt(v.Int64(), 10) + "L")
	case w.Nativeint:
		return number(strconv.FormatInt(v.Int64(), 10) + "n")
	case w.Float:
		return number(floatLiteral(v.Float()))
	case w.Char:
		return atom(quote(string([]byte{byte(v.Int())}), '\'', false))
	case w.String:
		return atom(p.stringLiteral(v.Text(), true))
	case w.Bytes:
		return shown{text("Bytes.of_string " + p.stringLiteral(v.Text(), false)), true}
	case w.List:
		return p.list(v, t.Args[0])
	case w.Array:
		return p.array(v, t.Args[0])
	case w.Lazy:
		if v.Field(0) != heap.Int(0) {
			return atom("<lazy>")
		}
		return apply(2, "lazy", p.value(v.Field(1), t.Args[0]))
	}
	switch t.Sym.Type().Kind {
	case ast.VariantKind:
		return p.constructed(v, t)
	case ast.RecordKind:
		return p.record(v, t, 0)
	case ast.OpenKind:
		return p.extension(v, t)
	}
	return atom("<abstr>")
}

func (p *printer) list(v heap.Value, element *types.Type) shown {
	var elements []shown
	for !v.IsInt() {
		elements = append(elements, p.value(v.Field(0), element))
		if p.exhausted() {
			elements = append(elements, atom(ellipsis))
			break
		}
		v = v.Field(1)
		if p.open[v] {
			elements = append(elements, atom("<cycle>"))
			break
		}
		if !v.IsInt() {
			p.open[v] = true
			defer delete(p.open, v)
		}
	}
	return shown{doc: box(1, sequence("[", ";", "]", elements)...)}
}

func (p *printer) array(v heap.Value, element *types.Type) shown {
	var elements []shown
	for i := range min(v.Len(), maxSteps+1) {
		if v.Tag() == heap.FloatArrayTag {
			elements = append(elements, p.flat(v, i, element))
		} else {
			elements = append(elements, p.value(v.Field(i), element))
		}
	}
	return shown{doc: box(2, sequence("[|", ";", "|]", elements)...)}
}

// qualified returns the name of a constructor or a field, with its module if it needs one.
func (p *printer) qualified(kind types.SymbolKind, name string, of *types.Symbol) string {
	module := strings.TrimSuffix(of.String(), of.Name)
	if module == "" || p.Names(types.Key{Kind: kind, Name: name}, of) {
		module = ""
	}
	return module + types.ConstructorName(name)
}

func (p *printer) constructed(v heap.Value, t *types.Type) shown {
	d := t.Sym.Type()
	i := slices.IndexFunc(d.Constructors, func(c *types.Constructor) bool {
		if v.IsInt() || d.Unboxed {
			return d.Unboxed || len(c.Args) == 0 && c.Tag == v.Int()
		}
		return len(c.Args) > 0 && c.Tag == int(v.Tag())
	})
	if i < 0 {
		return atom("<unknown constructor>")
	}
	c := d.Constructors[i]
	return apply(1, p.qualified(types.ConstructorPart, c.Name, t.Sym), p.arguments(v, t, c, 0)...)
}

// arguments shows those of c in v, which start at a field.
func (p *printer) arguments(v heap.Value, t *types.Type, c *types.Constructor, first int) []shown {
	args := make([]*types.Type, len(c.Args))
	for i, arg := range c.Args {
		args[i] = p.World.Apply(c.Result.Repr().Args, arg, t.Args)
	}
	switch {
	case len(args) == 0:
		return nil
	case c.Inline != nil:
		return []shown{p.record(v, args[0].Repr(), first)}
	case c.Owner != nil && c.Owner.Unboxed:
		return []shown{p.contents(v, args[0])}
	}
	return p.values(v.Fields()[first:], args)
}

func (p *printer) record(v heap.Value, t *types.Type, first int) shown {
	var fields []shown
	d := t.Sym.Type()
	for i, f := range d.Fields {
		var value shown
		switch typ := p.World.Apply(d.Params, f.Type, t.Args); {
		case d.Unboxed:
			value = p.contents(v, typ)
		case d.Flat:
			value = p.flat(v, i, typ)
		default:
			value = p.value(v.Field(first+i), typ)
		}
		name := f.Name
		if i == 0 && d.InlineIn == nil {
			name = p.qualified(types.FieldPart, name, t.Sym)
		}
		fields = append(fields, shown{doc: box(1, text(name), space(), text("="), space(), value.doc)})
	}
	return shown{doc: box(1, sequence("{", ";", "}", fields)...)}
}

func (p *printer) extension(v heap.Value, t *types.Type) shown {
	identity := v
	if v.Tag() != heap.ExceptionTag {
		identity = v.Field(0)
	}
	name := strings.Clone(identity.Field(0).Text())
	if s := p.Extension(identity.Field(1).Int()); s != nil {
		return apply(1, name, p.arguments(v, t, s.Extension(), 1)...)
	}
	if t.Sym != p.World.Exn {
		return atom("<extension>")
	}
	// The types of a local exception's arguments are unknown.
	var args []shown
	for i := 1; v != identity && i < v.Len(); i++ {
		switch arg := v.Field(i); {
		case arg.IsInt():
			args = append(args, number(strconv.Itoa(arg.Int())))
		case arg.Tag() == heap.StringTag:
			args = append(args, atom(p.stringLiteral(arg.Text(), true)))
		case arg.Tag() == heap.FloatTag:
			args = append(args, number(floatLiteral(arg.Float())))
		default:
			args = append(args, atom("_"))
		}
	}
	return apply(1, name, args...)
}
