package derive

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A Shape is a type as derivers see it.
type Shape struct {
	Kind Kind

	// Node is the type, or the declaration of a record, a variant, or a type with no
	// manifest. The type of a field bears the field's attributes too.
	Node ast.Node

	Name         string         // of a variable, or of a built-in type
	Param        ast.Expr       // the function for a variable; nil if it is no parameter
	Path         *ast.Path      // of any named type, even a built-in one
	Args         []*Shape       // of a named type; those for which its function takes one
	Alternatives []*Alternative // of a composite

	Label string         // of the field, or of the part of a tuple, that has this type
	Field *ast.FieldDecl // that has this type, if any

	Generic bool // it involves a parameter of the type being defined
	Recurs  bool // it involves a type of the group being defined
}

// A Kind is a class of shapes.
type Kind uint8

// The kinds from Scalar to Lazy come only from [Function.Builtin].
const (
	Other      Kind = iota // an object, a package or an abstract type
	Wildcard               // _
	Variable               // 'a
	Arrow                  // a -> b
	Named                  // has functions of its own
	Scalar                 // int, string, …
	List                   // a list
	Array                  // a array, a iarray
	Ref                    // a ref
	Lazy                   // a lazy_t
	Private                // type t = private a, where a is the one argument
	Extensible             // type t = ..
	Composite              // a tuple, a record or any variant, even a built-in option or result
)

// An Alternative is one form that the values of a composite may have. Tuples and
// records have just one.
type Alternative struct {
	Form  Form
	Node  ast.Node // bears its attributes
	Name  string   // of a constructor or a tag
	Path  ast.Path // of a constructor or an inherited type
	Parts []*Shape
}

// A Form is the syntax of an [Alternative].
type Form uint8

// These are all the forms.
const (
	Tuple        Form = iota // (a, b)
	Record                   // { a; b }
	Constructor              // C (a, b)
	InlineRecord             // C { a; b }
	Tag                      // `T a
	Inherit                  // #t, whose one part is of type t
)

// compose adds alternatives to s.
func (s *Shape) compose(alternatives ...*Alternative) {
	s.Kind = Composite
	s.Alternatives = append(s.Alternatives, alternatives...)
	for _, a := range alternatives {
		s.include(a.Parts)
	}
}

// include notes that s involves all that its parts do.
func (s *Shape) include(parts []*Shape) {
	s.Generic = s.Generic || slices.ContainsFunc(parts, func(part *Shape) bool { return part.Generic })
	s.Recurs = s.Recurs || slices.ContainsFunc(parts, func(part *Shape) bool { return part.Recurs })
}

// IsPrivate reports whether s is the definition of a private type, whose values can be
// read but not built.
func (s *Shape) IsPrivate() bool {
	d, ok := s.Node.(*ast.TypeDecl)
	return ok && d.Private && d.Kind != ast.OpenKind
}
