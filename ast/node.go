package ast

// MaxDepth limits how deep a tree may be, counting the expressions, patterns,
// types, items, modules and classes on one path from the root. Each element of
// a list literal counts twice, and each let%name three times. The parser and the
// decoders refuse deeper trees, so that code which recurses over a tree is safe
// from overflowing Go's stack if it spends less than 1.5 KB of it for each level.
const MaxDepth = 320_000

// A Node is a pointer to any of the structs that make up a tree.
type Node interface {
	// Location returns where the node stands. It is the zero Loc for the few
	// parts that OCaml does not locate, such as a [Case] or an [Arg].
	Location() Loc
	// Attributes returns the attributes on the node itself.
	Attributes() []*Attribute

	// meta returns the node's Meta, or nil if it cannot have attributes.
	meta() *Meta
	clone() Node
	walk(w *walker)
	equal(other Node, c *comparer) bool
	shape(c *checker)
}

// Meta is embedded in each node that can have attributes.
type Meta struct {
	Loc   Loc
	Attrs []*Attribute
	// OCaml has a Stack for expressions, patterns and types only. On other nodes,
	// package codec keeps there the locations that only a binary tree has.
	Stack *LocStack
}

// Location returns m.Loc.
func (m *Meta) Location() Loc { return m.Loc }

// Attributes returns m.Attrs.
func (m *Meta) Attributes() []*Attribute { return m.Attrs }

func (m *Meta) meta() *Meta { return m }

// MetaOf returns the Meta that n embeds, or nil if n cannot have attributes.
// Only the code that is still building n may write through it.
func MetaOf(n Node) *Meta { return n.meta() }

// Clone returns a shallow copy of n, to be changed before it joins a tree.
func Clone[N Node](n N) N { return n.clone().(N) }

// WithAttrs returns a copy of n that has attrs in place of its own attributes.
// It panics if n cannot have any.
func WithAttrs[N Node](n N, attrs []*Attribute) N {
	n = Clone(n)
	n.meta().Attrs = attrs
	return n
}

// A File is an implementation (.ml) or an interface (.mli).
type File struct {
	Name      string // of the source, as the compiler reports it
	Interface bool
	Items     []Item    // empty in an interface
	SigItems  []SigItem // empty in an implementation
}

// A Name is a word and its place. A module without a name has the text "_".
type Name struct {
	Text string
	Loc  Loc
}

// A Label is the name of a parameter or an argument, if it has one.
type Label struct {
	Kind LabelKind
	Name string // without ~ or ?
}

// A LabelKind tells how an argument is passed.
type LabelKind uint8

// The kinds of label.
const (
	NoLabel  LabelKind = iota // x
	Labelled                  // ~l:x
	Optional                  // ?l:x
)

// A Constant is a literal in an expression or a pattern.
type Constant struct {
	Kind   ConstantKind
	Suffix byte // of a number, such as 'L'; zero if there is none
	Quoted bool // the string is written {Delim|…|Delim}
	// Text is a number as it was written, with its sign and without its suffix;
	// the one byte of a character; or the contents of a string.
	Text    string
	Delim   string
	Loc     Loc
	TextLoc Loc // of a string's contents
}

// A ConstantKind tells what a [Constant] denotes.
type ConstantKind uint8

// The kinds of constant.
const (
	IntConstant    ConstantKind = iota // 3, 3L
	CharConstant                       // 'c'
	StringConstant                     // "s", {|s|}
	FloatConstant                      // 3.4, 2e5
)

// An Attribute annotates a node, or floats between items (attribute):
//
//	[@Name Payload]   [@@Name Payload]   [@@@Name Payload]
type Attribute struct {
	Loc     Loc
	Name    Name
	Payload Payload
}

// Floating returns the attribute that n is if it stands alone, as an item or a field
// of a class, and else nil.
func Floating(n Node) *Attribute {
	switch n := n.(type) {
	case *AttributeItem:
		return n.Attr
	case *AttributeSigItem:
		return n.Attr
	case *AttributeField:
		return n.Attr
	case *AttributeTypeField:
		return n.Attr
	}
	return nil
}

// An Extension is a request to a pass (extension):
//
//	[%Name Payload]   [%%Name Payload]
type Extension struct {
	Name    Name
	Payload Payload
}

// A Payload is the contents of an [Attribute] or an [Extension].
type Payload interface {
	Node
	mapPayload(m *Mapper) Payload
}

//tree:members Payload
type (
	// ItemsPayload is a structure, which may be empty (PStr). An expression is
	// one [EvalItem].
	//
	//	[%name Items]
	ItemsPayload struct {
		Items []Item
	}

	// SigPayload is a signature (PSig):
	//
	//	[%name: SigItems]
	SigPayload struct {
		SigItems []SigItem
	}

	// TypePayload is a type (PTyp):
	//
	//	[%name: Type]
	TypePayload struct {
		Type Type
	}

	// PatternPayload is a pattern (PPat):
	//
	//	[%name? Pattern when Guard]
	PatternPayload struct {
		Pattern Pattern
		Guard   Expr `tree:"opt"`
	}
)
