package ast

// A ClassTypeDecl gives a class's type, or defines a class type
// (class_description, class_type_declaration):
//
//	class virtual [Params] Name : Type
//	class type virtual [Params] Name = Type
type ClassTypeDecl struct {
	Meta
	Virtual bool
	Params  []*TypeParam
	Name    Name
	Type    ClassType
}

// A ClassType describes a class (class_type).
type ClassType interface {
	Node
	mapClassType(m *Mapper) ClassType
}

//tree:members ClassType
type (
	// NamedClassType is a class type's name (Pcty_constr):
	//
	//	[Args] Path
	NamedClassType struct {
		Meta
		Path Path
		Args []Type
	}

	// ObjectClassType lists a class's fields (Pcty_signature). Self is an
	// [AnyType] if the source has none.
	//
	//	object (Self) Fields end
	ObjectClassType struct {
		Meta
		Self   Type
		Fields []ClassTypeField
	}

	// ArrowClassType is the type of a class with a parameter (Pcty_arrow):
	//
	//	Param -> Result   label:Param -> Result   ?label:Param -> Result
	ArrowClassType struct {
		Meta
		Label  Label
		Param  Type
		Result ClassType
	}

	// ExtensionClassType is an extension point (Pcty_extension):
	//
	//	[%name payload]
	ExtensionClassType struct {
		Meta
		Ext *Extension
	}

	// OpenClassType opens a module for a class type (Pcty_open):
	//
	//	let open M in Body
	OpenClassType struct {
		Meta
		Decl *OpenPath
		Body ClassType
	}
)

// A ClassTypeField is one declaration of an [ObjectClassType]
// (class_type_field).
type ClassTypeField interface {
	Node
	mapClassTypeField(m *Mapper) ClassTypeField
}

//tree:members ClassTypeField
type (
	// InheritTypeField inherits from a class type (Pctf_inherit):
	//
	//	inherit Type
	InheritTypeField struct {
		Meta
		Type ClassType
	}

	// ValTypeField declares an instance variable (Pctf_val):
	//
	//	val mutable virtual Name : Type
	ValTypeField struct {
		Meta
		Mutable bool
		Virtual bool
		Name    Name
		Type    Type
	}

	// MethodTypeField declares a method (Pctf_method):
	//
	//	method private virtual Name : Type
	MethodTypeField struct {
		Meta
		Private bool
		Virtual bool
		Name    Name
		Type    Type
	}

	// ConstraintTypeField equates two types (Pctf_constraint):
	//
	//	constraint Left = Right
	ConstraintTypeField struct {
		Meta
		Left  Type
		Right Type
	}

	// AttributeTypeField is a floating attribute (Pctf_attribute):
	//
	//	[@@@name payload]
	AttributeTypeField struct {
		Meta
		Attr *Attribute
	}

	// ExtensionTypeField is an extension point (Pctf_extension):
	//
	//	[%%name payload]
	ExtensionTypeField struct {
		Meta
		Ext *Extension
	}
)
