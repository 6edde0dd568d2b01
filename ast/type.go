package ast

// A Type is a type expression (core_type).
type Type interface {
	Node
	mapType(m *Mapper) Type
}

//tree:members Type
type (
	// AnyType is the wildcard (Ptyp_any):
	//
	//	_
	AnyType struct {
		Meta
	}

	// VarType is a type variable (Ptyp_var):
	//
	//	'Name
	VarType struct {
		Meta
		Name string
	}

	// ArrowType is a function's type (Ptyp_arrow):
	//
	//	Param -> Result   label:Param -> Result   ?label:Param -> Result
	ArrowType struct {
		Meta
		Label  Label
		Param  Type
		Result Type
	}

	// TupleType is a product (Ptyp_tuple):
	//
	//	Parts[0] * … * Parts[n-1]
	TupleType struct {
		Meta
		Parts []*TypePart `tree:"min=2"`
	}

	// NamedType applies a type constructor (Ptyp_constr):
	//
	//	Path   Args[0] Path   (Args) Path
	NamedType struct {
		Meta
		Path Path
		Args []Type
	}

	// ObjectType is an object's type (Ptyp_object):
	//
	//	< Fields >   < Fields; .. >
	ObjectType struct {
		Meta
		Fields []ObjectField
		Open   bool
	}

	// SubclassType is the type of any object that fits a class (Ptyp_class):
	//
	//	(Args) #Path
	SubclassType struct {
		Meta
		Path Path
		Args []Type
	}

	// AliasType names a type (Ptyp_alias):
	//
	//	Type as 'Name
	AliasType struct {
		Meta
		Type Type
		Name Name
	}

	// VariantType is a polymorphic variant's type (Ptyp_variant):
	//
	//	[ Rows ]
	//	[> Rows ]             Open
	//	[< Rows > Present ]   AtMost
	VariantType struct {
		Meta
		Rows    []Row
		Open    bool
		AtMost  bool
		Present []string // only if AtMost
	}

	// PolyType is an explicitly polymorphic type (Ptyp_poly). It stands only on
	// fields, methods, values and bindings.
	//
	//	'Vars. Type
	PolyType struct {
		Meta
		Vars []Name
		Type Type
	}

	// PackageType is a first-class module's type (Ptyp_package):
	//
	//	(module Package)
	PackageType struct {
		Meta
		Package *Package
	}

	// OpenType opens a module for a type, from OCaml 5.2 (Ptyp_open):
	//
	//	Path.(Type)
	OpenType struct {
		Meta
		Path Path
		Type Type
	}

	// ExtensionType is an extension point (Ptyp_extension):
	//
	//	[%name payload]
	ExtensionType struct {
		Meta
		Ext *Extension
	}

	// FunctorType is the type of a function whose result depends on a module,
	// from OCaml 5.5 (Ptyp_functor):
	//
	//	label:(module Name : Package) -> Result
	FunctorType struct {
		Meta
		Label   Label
		Name    Name
		Package *Package
		Result  Type
	}
)

// A TypePart is one part of a [TupleType]. Labels need OCaml 5.4.
//
//	Type   Label:Type
type TypePart struct {
	Label string
	Type  Type
}

// A Package describes a first-class module (package_type). Its Meta is zero
// before OCaml 5.4.
//
//	Path with Types[0] and …
type Package struct {
	Meta
	Path  Path
	Types []*PackageConstraint
}

// A PackageConstraint fixes one type of a [Package]:
//
//	type Path = Type
type PackageConstraint struct {
	Path Path
	Type Type
}

// A Row is one alternative of a [VariantType] (row_field).
type Row interface {
	Node
	mapRow(m *Mapper) Row
}

//tree:members Row
type (
	// TagRow declares a tag (Rtag):
	//
	//	`Tag                 Constant, and no Args
	//	`Tag of Args[0] & …
	//	`Tag of & Args[0]    Constant
	TagRow struct {
		Meta
		Tag      Name
		Constant bool
		Args     []Type
	}

	// InheritRow takes in the tags of another type (Rinherit):
	//
	//	[ Type | … ]
	InheritRow struct {
		Meta
		Type Type
	}
)

// An ObjectField is one field of an [ObjectType] (object_field).
type ObjectField interface {
	Node
	mapObjectField(m *Mapper) ObjectField
}

//tree:members ObjectField
type (
	// MethodObjectField declares a method (Otag):
	//
	//	Name : Type
	MethodObjectField struct {
		Meta
		Name Name
		Type Type
	}

	// InheritObjectField takes in the methods of another type (Oinherit):
	//
	//	< Type; … >
	InheritObjectField struct {
		Meta
		Type Type
	}
)
