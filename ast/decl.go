package ast

// A ValueDecl gives a value's type (value_description):
//
//	val Name : Type
//	external Name : Type = "Primitives[0]" …
type ValueDecl struct {
	Meta
	Name       Name
	Type       Type
	Primitives []string
}

// A TypeDecl defines a type (type_declaration):
//
//	type Params Name = Manifest = private REPRESENTATION Constraints
//
// Kind tells which of Constructors, Fields and External is the representation.
type TypeDecl struct {
	Meta
	Name         Name
	Params       []*TypeParam
	Manifest     Type `tree:"opt"`
	Private      bool
	Kind         TypeKind
	Constructors []*ConstructorDecl
	Fields       []*FieldDecl
	External     string
	Constraints  []*TypeConstraint
}

// A TypeKind tells how a [TypeDecl] is represented.
type TypeKind uint8

// The kinds of type.
const (
	AbstractKind TypeKind = iota // no representation
	VariantKind                  // Constructors, which may be none
	RecordKind                   // { Fields }
	OpenKind                     // ..
	ExternalKind                 // external "External", from OCaml 5.5
)

// A TypeParam is a parameter of a type or a class:
//
//	'a   +'a   -!'a   _
type TypeParam struct {
	Type      Type // a VarType or an AnyType
	Variance  Variance
	Injective bool
}

// A Variance is the sign on a [TypeParam].
type Variance uint8

// The variances.
const (
	NoVariance    Variance = iota // 'a
	Covariant                     // +'a
	Contravariant                 // -'a
	Bivariant                     // +-'a, from OCaml 5.4
)

// A TypeConstraint restricts the parameters of a [TypeDecl]:
//
//	constraint Left = Right
type TypeConstraint struct {
	Loc   Loc
	Left  Type
	Right Type
}

// A FieldDecl declares a record's field (label_declaration):
//
//	mutable Name : Type
type FieldDecl struct {
	Meta
	Name    Name
	Mutable bool
	Type    Type
}

// A ConstructorDecl declares a variant's constructor (constructor_declaration).
// It does not have both Args and Fields.
//
//	Name of Args[0] * …
//	Name of { Fields }
//	Name : 'Vars. Args[0] * … -> Result
type ConstructorDecl struct {
	Meta
	Name   Name
	Vars   []Name
	Args   []Type
	Fields []*FieldDecl
	Result Type `tree:"opt"`
}

// A TypeExtension adds constructors to an open type (type_extension):
//
//	type Params Path += private Constructors
type TypeExtension struct {
	Meta
	Path         Path
	Params       []*TypeParam
	Private      bool
	Constructors []*ExtensionConstructor
}

// An ExtensionConstructor belongs to an open type, such as exn
// (extension_constructor). It has the forms of a [ConstructorDecl], or:
//
//	Name = Rebind
type ExtensionConstructor struct {
	Meta
	Name   Name
	Vars   []Name
	Args   []Type
	Fields []*FieldDecl
	Result Type  `tree:"opt"`
	Rebind *Path `tree:"opt"`
}

// An ExceptionDecl declares an exception (type_exception):
//
//	exception Constructor
type ExceptionDecl struct {
	Meta
	Constructor *ExtensionConstructor
}

// A ModuleBinding defines a module (module_binding):
//
//	module Name = Module
type ModuleBinding struct {
	Meta
	Name   Name
	Module ModuleExpr
}

// A ModuleDecl gives a module's type (module_declaration):
//
//	module Name : Type
type ModuleDecl struct {
	Meta
	Name Name
	Type ModuleType
}

// A ModuleSubst names a module for the rest of a signature
// (module_substitution):
//
//	module Name := Path
type ModuleSubst struct {
	Meta
	Name Name
	Path Path
}

// A ModuleTypeDecl defines a module type (module_type_declaration):
//
//	module type Name   module type Name = Type
type ModuleTypeDecl struct {
	Meta
	Name Name
	Type ModuleType `tree:"opt"`
}

// An OpenDecl opens a module expression (open_declaration):
//
//	open Module   open! Module
type OpenDecl struct {
	Meta
	Override bool
	Module   ModuleExpr
}

// An OpenPath opens a module by name (open_description):
//
//	open Path   open! Path
type OpenPath struct {
	Meta
	Override bool
	Path     Path
}

// An IncludeDecl takes in a module's items (include_declaration):
//
//	include Module
type IncludeDecl struct {
	Meta
	Module ModuleExpr
}

// An IncludeSigDecl takes in a module type's items (include_description):
//
//	include Type
type IncludeSigDecl struct {
	Meta
	Type ModuleType
}
