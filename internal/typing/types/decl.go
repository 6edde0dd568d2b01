package types

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A Decl is what a [Symbol] stands for: a *[Value], a *[TypeDecl], a *[ClassDecl], the *[Constructor]
// of an extension, or a [ModuleType], which is nil for an abstract module type.
type Decl interface{ substitute(s *substitution) Decl }

// A Value is a variable, or a primitive.
type Value struct {
	Type      *Type
	Primitive string
	Arity     int    // of the primitive
	Native    string // the primitive's second name, if it has one
}

// A Variance tells how a type depends on a parameter.
type Variance uint8

// The facts that make up a variance.
const (
	Positive Variance = 1 << iota
	Negative
	Injective

	Invariant = Positive | Negative
)

// A TypeDecl defines a type. All the types in it are generic.
type TypeDecl struct {
	Params       []*Type
	Variance     []Variance
	Self         *Type // the type applied to Params, unless it is abstract
	Manifest     *Type
	Kind         ast.TypeKind
	Private      bool
	Constructors []*Constructor
	Fields       []*Field
	Constants    int  // how many constructors have no argument
	Unboxed      bool // represented as its only field or argument
	Flat         bool // a record of unboxed floats
	Immediate    bool // declared to hold no pointer
	Local        bool // a locally abstract type
	OfClass      bool // the type of the objects of the class, or class type, that has its name
	// InlineIn is the constructor whose argument this record is, if any.
	InlineIn *Constructor
	// Follows tells that the declaration is joined to the one before it by "and".
	Follows, NonRec bool

	positions map[string]int // of the constructors or fields, if they are many
}

// Position returns the index of the constructor or field of that name, or -1.
func (d *TypeDecl) Position(name string) int {
	if len(d.Constructors)+len(d.Fields) < 16 {
		return max(slices.IndexFunc(d.Constructors, func(c *Constructor) bool { return c.Name == name }),
			slices.IndexFunc(d.Fields, func(f *Field) bool { return f.Name == name }))
	}
	if d.positions == nil {
		d.positions = make(map[string]int, len(d.Constructors)+len(d.Fields))
		for i, c := range d.Constructors {
			d.positions[c.Name] = i
		}
		for i, f := range d.Fields {
			d.positions[f.Name] = i
		}
	}
	if i, ok := d.positions[name]; ok {
		return i
	}
	return -1
}

// IsAbbreviation reports whether the type may be replaced by its Manifest.
func (d *TypeDecl) IsAbbreviation() bool {
	if d.Manifest == nil {
		return false
	}
	return !d.Private || d.Kind != ast.AbstractKind || d.Manifest.Repr().isPrivateRow()
}

// isPrivateRow reports whether d defines a private row type.
func (d *TypeDecl) isPrivateRow() bool {
	return d.Private && d.Manifest != nil && d.Manifest.Repr().isPrivateRow()
}

// Assign makes d a copy of from, and the owner of its constructors and fields.
func (d *TypeDecl) Assign(from *TypeDecl) {
	*d = *from
	for _, c := range d.Constructors {
		c.Owner = d
	}
	for _, f := range d.Fields {
		f.Owner = d
	}
}

// Body lists the types in d that share its parameters.
func (d *TypeDecl) Body() (list []*Type) {
	if d.Manifest != nil {
		list = append(list, d.Manifest)
	}
	for _, f := range d.Fields {
		list = append(list, f.Type)
	}
	for _, c := range d.Constructors {
		if !c.GADT {
			list = append(list, c.Types()...)
		}
	}
	return list
}

// AllTypes is [TypeDecl.Body] followed by the types of the constructors that have their own variables.
func (d *TypeDecl) AllTypes() []*Type {
	list := d.Body()
	for _, c := range d.Constructors {
		if c.GADT {
			list = append(append(list, c.Types()...), c.Result)
		}
	}
	return list
}

// Types lists the types of c's arguments, and of its inline record's fields.
func (c *Constructor) Types() []*Type {
	if c.Inline != nil {
		return append(c.Inline.Type().Body(), c.Args...)
	}
	return c.Args[:len(c.Args):len(c.Args)]
}

// A Constructor builds values of a variant or of an extensible type.
type Constructor struct {
	Name   string
	Attrs  []*ast.Attribute
	Args   []*Type
	Result *Type
	GADT   bool
	// Inline is the type of its only argument, if that is an inline record.
	Inline *Symbol
	// Tag numbers the constant constructors of Owner, and the others apart. An
	// extension's is 0 for an exception, else its position in its declaration, from 1.
	Tag   int
	Owner *TypeDecl // nil for an extension
	// Extension is the symbol that holds an extension's identity.
	Extension *Symbol
	Private   bool
	Usage     *Usage
	// Params has the names that an extension gave the type's parameters, for printing.
	Params []string
}

// A Field belongs to a record.
type Field struct {
	Name    string
	Attrs   []*ast.Attribute
	Type    *Type
	Vars    []*Type // those that the field is polymorphic in
	Mutable bool
	Index   int
	Owner   *TypeDecl
}

// A ModuleType is a *[Signature], a *[Functor], an *[Alias] or a *[NamedModuleType].
type ModuleType interface {
	Decl
	moduleType()
}

// A Functor is a functor's type. Param is nil if it is generative.
type Functor struct {
	Param  *Symbol
	Result ModuleType
}

// An Alias is the type of a module that is the same as another.
type Alias struct{ Module *Symbol }

// A NamedModuleType refers to a module type.
type NamedModuleType struct{ Sym *Symbol }

// A Signature binds its items, which may mention one another.
type Signature struct {
	Items []*Symbol
	index *index // shared with copies, which keep the order
}

func (*Signature) moduleType()       {}
func (*Functor) moduleType()         {}
func (*Alias) moduleType()           {}
func (*NamedModuleType) moduleType() {}

// A Key identifies an item among those of a signature.
type Key struct {
	Kind SymbolKind
	Name string
}

// A Part is a constructor or a field: the item that declares it, and its position there.
type Part struct {
	Of    *Symbol
	Index int
}

// Constructor returns the constructor that p is.
func (p Part) Constructor() *Constructor {
	if p.Of.Kind == ExtensionSymbol {
		return p.Of.Extension()
	}
	return p.Of.Type().Constructors[p.Index]
}

// Field returns the field that p is.
func (p Part) Field() *Field { return p.Of.Type().Fields[p.Index] }

// Parts calls f on the name of each constructor and field that s declares.
func (s *Symbol) Parts(f func(key Key, index int)) {
	switch s.Kind {
	case ExtensionSymbol:
		f(Key{ConstructorPart, s.Name}, 0)
	case TypeSymbol:
		for s.origin != nil { // the names are the same, and need no substitution
			s = s.origin
		}
		for i, c := range s.Type().Constructors {
			f(Key{ConstructorPart, c.Name}, i)
		}
		for i, field := range s.Type().Fields {
			f(Key{FieldPart, field.Name}, i)
		}
	}
}

// An index finds items and their parts by name.
type index struct {
	items map[Key]int32
	parts map[Key][][2]int32
}

// NewSignature returns the signature that binds items.
func NewSignature(items []*Symbol) *Signature { return &Signature{items, &index{}} }

// Find returns an item, or nil.
func (sig *Signature) Find(key Key) *Symbol {
	x := sig.index
	if x.items == nil {
		x.items = make(map[Key]int32, len(sig.Items))
		for i, item := range sig.Items {
			x.items[item.Key()] = int32(i)
		}
	}
	if i, ok := x.items[key]; ok {
		return sig.Items[i]
	}
	return nil
}

// FindParts appends the constructors or fields of that name to list, latest first.
func (sig *Signature) FindParts(list []Part, key Key) []Part {
	x := sig.index
	if x.parts == nil {
		x.parts = map[Key][][2]int32{}
		for i := len(sig.Items) - 1; i >= 0; i-- {
			if !sig.Items[i].Hidden() {
				sig.Items[i].Parts(func(key Key, j int) {
					x.parts[key] = append(x.parts[key], [2]int32{int32(i), int32(j)})
				})
			}
		}
	}
	for _, at := range x.parts[key] {
		list = append(list, Part{sig.Items[at[0]], int(at[1])})
	}
	return list
}
