package ast

// A Pattern takes a value apart.
type Pattern interface {
	Node
	mapPattern(m *Mapper) Pattern
}

//tree:members Pattern
type (
	// AnyPattern is the wildcard (Ppat_any):
	//
	//	_
	AnyPattern struct {
		Meta
	}

	// VarPattern binds a variable (Ppat_var):
	//
	//	Name
	VarPattern struct {
		Meta
		Name Name
	}

	// AliasPattern names what a pattern matched (Ppat_alias):
	//
	//	Pattern as Name
	AliasPattern struct {
		Meta
		Pattern Pattern
		Name    Name
	}

	// LiteralPattern matches a constant (Ppat_constant):
	//
	//	1   'a'   "s"   1.0
	LiteralPattern struct {
		Meta
		Value Constant
	}

	// IntervalPattern matches a range (Ppat_interval):
	//
	//	Low .. High
	IntervalPattern struct {
		Meta
		Low  Constant
		High Constant
	}

	// TuplePattern matches a tuple (Ppat_tuple). It has two parts or more, unless
	// it is Open, which needs OCaml 5.4.
	//
	//	Parts[0], …, Parts[n-1]   Parts[0], ..
	TuplePattern struct {
		Meta
		Parts []*PatternPart `tree:"min=1"`
		Open  bool
	}

	// ConstructPattern matches a constructor (Ppat_construct):
	//
	//	Path   Path Arg   Path (type Vars) Arg
	ConstructPattern struct {
		Meta
		Path Path
		Vars []Name  // only with an Arg
		Arg  Pattern `tree:"opt"`
	}

	// VariantPattern matches a polymorphic variant (Ppat_variant):
	//
	//	`Tag   `Tag Arg
	VariantPattern struct {
		Meta
		Tag string
		Arg Pattern `tree:"opt"`
	}

	// RecordPattern matches a record (Ppat_record):
	//
	//	{ Fields }   { Fields; _ }
	RecordPattern struct {
		Meta
		Fields []*FieldPattern `tree:"min=1"`
		Open   bool
	}

	// ArrayPattern matches an array (Ppat_array):
	//
	//	[| Elems |]
	ArrayPattern struct {
		Meta
		Elems []Pattern
	}

	// OrPattern matches either of two patterns (Ppat_or):
	//
	//	Left | Right
	OrPattern struct {
		Meta
		Left  Pattern
		Right Pattern
	}

	// ConstraintPattern gives a pattern's type (Ppat_constraint):
	//
	//	(Pattern : Type)
	ConstraintPattern struct {
		Meta
		Pattern Pattern
		Type    Type
	}

	// TagsPattern matches each tag of a polymorphic variant type (Ppat_type):
	//
	//	#Path
	TagsPattern struct {
		Meta
		Path Path
	}

	// LazyPattern forces a lazy value (Ppat_lazy):
	//
	//	lazy Pattern
	LazyPattern struct {
		Meta
		Pattern Pattern
	}

	// UnpackPattern binds a first-class module (Ppat_unpack). Before OCaml 5.5,
	// Type is nil and a [ConstraintPattern] around the node holds a [PackageType].
	//
	//	(module Name : Type)
	UnpackPattern struct {
		Meta
		Name Name
		Type *Package `tree:"opt"`
	}

	// ExceptionPattern catches an exception in a match (Ppat_exception):
	//
	//	exception Pattern
	ExceptionPattern struct {
		Meta
		Pattern Pattern
	}

	// EffectPattern handles an effect, from OCaml 5.3 (Ppat_effect):
	//
	//	effect Effect, Continuation
	EffectPattern struct {
		Meta
		Effect       Pattern
		Continuation Pattern
	}

	// ExtensionPattern is an extension point (Ppat_extension):
	//
	//	[%name payload]
	ExtensionPattern struct {
		Meta
		Ext *Extension
	}

	// OpenPattern opens a module for a pattern (Ppat_open):
	//
	//	Path.(Pattern)
	OpenPattern struct {
		Meta
		Path    Path
		Pattern Pattern
	}
)

// A PatternPart is one part of a [TuplePattern]. Labels need OCaml 5.4.
//
//	Pattern   ~Label:Pattern
type PatternPart struct {
	Label   string
	Pattern Pattern
}

// A FieldPattern is one field of a [RecordPattern]:
//
//	Path = Pattern
type FieldPattern struct {
	Path    Path
	Pattern Pattern
}
