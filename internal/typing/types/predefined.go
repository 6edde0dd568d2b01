package types

import (
	"slices"

	"github.com/graft/graft/ast"
)

// Predefined has the types that need no library.
type Predefined struct {
	Int, Char, String, Bytes, Float, Bool, Unit, Exn *Symbol
	Array, List, Option, Lazy                        *Symbol
	Int32, Int64, Nativeint, FloatArray              *Symbol
	Eff, Continuation                                *Symbol
	// Initial lists the predefined types and exceptions.
	Initial []*Symbol
}

func (w *World) predefine() {
	w.Level = Generic
	declare := func(name string, variance ...Variance) *Symbol {
		d := &TypeDecl{Params: w.Vars(len(variance)), Variance: variance}
		s := w.NewSymbol(TypeSymbol, name, 0, d)
		d.Self = w.Named(s, d.Params...)
		w.Initial = append(w.Initial, s)
		return s
	}
	constructors := func(s *Symbol, list ...*Constructor) {
		d := s.Type()
		for _, c := range list {
			c.Result = d.Self
		}
		d.SetConstructors(list)
	}
	w.Int = declare("int")
	w.Char = declare("char")
	w.String = declare("string")
	w.Bytes = declare("bytes")
	w.Float = declare("float")
	w.Int32 = declare("int32")
	w.Int64 = declare("int64")
	w.Nativeint = declare("nativeint")
	w.FloatArray = declare("floatarray")
	w.Bool = declare("bool")
	w.Unit = declare("unit")
	w.Exn = declare("exn")
	w.Array = declare("array", Invariant|Injective)
	w.Lazy = declare("lazy_t", Positive|Injective)
	w.List = declare("list", Positive|Injective)
	w.Option = declare("option", Positive|Injective)
	w.Eff = declare("eff", Invariant|Injective)
	w.Continuation = declare("continuation", Negative|Injective, Positive|Injective)
	declare("extension_constructor")
	w.Int.Type().Immediate = true
	w.Char.Type().Immediate = true
	w.Exn.Type().Kind = ast.OpenKind
	w.Eff.Type().Kind = ast.OpenKind
	constructors(w.Bool, &Constructor{Name: "false"}, &Constructor{Name: "true"})
	constructors(w.Unit, &Constructor{Name: "()"})
	list := w.List.Type()
	constructors(w.List, &Constructor{Name: "[]"}, &Constructor{Name: "::", Args: []*Type{list.Params[0], list.Self}})
	constructors(w.Option, &Constructor{Name: "None"}, &Constructor{Name: "Some", Args: w.Option.Type().Params})

	text := []*Type{w.String.Type().Self}
	place := []*Type{w.Tuple(nil, text[0], w.Int.Type().Self, w.Int.Type().Self)}
	for _, c := range []Constructor{
		{Name: "Out_of_memory"}, {Name: "Sys_error", Args: text}, {Name: "Failure", Args: text},
		{Name: "Invalid_argument", Args: text}, {Name: "End_of_file"}, {Name: "Division_by_zero"}, {Name: "Not_found"},
		{Name: "Match_failure", Args: place}, {Name: "Stack_overflow"}, {Name: "Sys_blocked_io"},
		{Name: "Assert_failure", Args: place}, {Name: "Undefined_recursive_module", Args: place},
	} {
		c.Result, c.Extension = w.Exn.Type().Self, w.NewSymbol(ExtensionSymbol, c.Name, 0, &c)
		w.Initial = append(w.Initial, c.Extension)
	}
	w.Level = 1
}

// SetConstructors makes d a variant, and numbers its constructors.
func (d *TypeDecl) SetConstructors(list []*Constructor) {
	d.Kind = ast.VariantKind
	d.Constructors = list
	d.Constants = 0
	for i, c := range list {
		c.Owner, c.Tag = d, i-d.Constants
		if len(c.Args) == 0 {
			c.Tag = d.Constants
			d.Constants++
		}
	}
}

// A Shape is what all values of a type have in common at run time.
type Shape uint8

// The shapes.
const (
	AnyShape     Shape = iota // may be a float
	IntShape                  // never a block
	FloatShape                // a boxed float
	StringShape               // a string or bytes
	Int32Shape                // a boxed int32
	Int64Shape                // a boxed int64
	NativeShape               // a boxed nativeint
	NoFloatShape              // anything but a float
)

// Unbox returns the type whose values are those of t at run time, or nil if t is
// unboxed and contains only itself.
func (w *World) Unbox(t *Type) *Type {
	// The bound stops at a cycle, as in type t = A of t [@@unboxed].
	for range 100 {
		t = w.ExpandPrivate(t)
		if t.Kind != Named || !t.Sym.Type().Unboxed {
			return t
		}
		d := t.Sym.Type()
		if len(d.Fields) > 0 {
			t = w.Apply(d.Params, d.Fields[0].Type, t.Args)
			continue
		}
		c := d.Constructors[0]
		// In a GADT, the argument may be one of the type's indexes.
		isArgument := func(index *Type) bool { return index.Repr() == c.Args[0].Repr() }
		switch i := slices.IndexFunc(c.Result.Repr().Args, isArgument); {
		case !c.GADT:
			t = w.Apply(d.Params, c.Args[0], t.Args)
		case i >= 0:
			t = t.Args[i]
		default:
			t = c.Args[0]
		}
	}
	return nil
}

// Shape classifies the values of t.
func (w *World) Shape(t *Type) Shape {
	t = w.Unbox(t)
	switch {
	case t == nil, t.Kind == Var:
		return AnyShape
	case t.Kind == Named:
		return w.namedShape(t.Sym, t.Sym.Type())
	case t.Kind == Variant && t.Row.Closed && t.Row.withArgs == 0:
		return IntShape
	}
	return NoFloatShape
}

func (w *World) namedShape(s *Symbol, d *TypeDecl) Shape {
	switch {
	case d.Immediate, d.Kind == ast.VariantKind && d.Constants == len(d.Constructors):
		return IntShape
	case s == w.Float:
		return FloatShape
	case s == w.String, s == w.Bytes:
		return StringShape
	case s == w.Int32:
		return Int32Shape
	case s == w.Int64:
		return Int64Shape
	case s == w.Nativeint:
		return NativeShape
	case d.Kind != ast.AbstractKind, s == w.Array, s == w.Lazy, s == w.FloatArray:
		return NoFloatShape
	}
	return AnyShape
}
