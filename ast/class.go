package ast

// A ClassDecl defines a class (class_declaration):
//
//	class virtual [Params] Name = Class
type ClassDecl struct {
	Meta
	Virtual bool
	Params  []*TypeParam
	Name    Name
	Class   ClassExpr
}

// A ClassExpr denotes a class (class_expr).
type ClassExpr interface {
	Node
	mapClassExpr(m *Mapper) ClassExpr
}

//tree:members ClassExpr
type (
	// NamedClass is a class's name (Pcl_constr):
	//
	//	[Args] Path
	NamedClass struct {
		Meta
		Path Path
		Args []Type
	}

	// ObjectClass lists a class's fields (Pcl_structure):
	//
	//	object Body end
	ObjectClass struct {
		Meta
		Body *ClassBody
	}

	// FunClass is a class with a parameter (Pcl_fun):
	//
	//	fun Pattern -> Body   fun ?label:(Pattern = Default) -> Body
	FunClass struct {
		Meta
		Label   Label
		Pattern Pattern
		Default Expr `tree:"opt"`
		Body    ClassExpr
	}

	// ApplyClass gives a class its arguments (Pcl_apply):
	//
	//	Class Args[0] … Args[n-1]
	ApplyClass struct {
		Meta
		Class ClassExpr
		Args  []*Arg `tree:"min=1"`
	}

	// LetClass binds values for a class (Pcl_let):
	//
	//	let rec Bindings[0] and … in Body
	LetClass struct {
		Meta
		Rec      bool
		Bindings []*Binding
		Body     ClassExpr
	}

	// ConstraintClass gives a class's type (Pcl_constraint):
	//
	//	(Class : Type)
	ConstraintClass struct {
		Meta
		Class ClassExpr
		Type  ClassType
	}

	// ExtensionClass is an extension point (Pcl_extension):
	//
	//	[%name payload]
	ExtensionClass struct {
		Meta
		Ext *Extension
	}

	// OpenClass opens a module for a class (Pcl_open):
	//
	//	let open M in Body
	OpenClass struct {
		Meta
		Decl *OpenPath
		Body ClassExpr
	}
)

// A ClassBody is what stands between object and end (class_structure). Self is
// an [AnyPattern] if the source has none.
//
//	(Self) Fields
type ClassBody struct {
	Self   Pattern
	Fields []ClassField
}

// A ClassField is one definition of a [ClassBody] (class_field).
type ClassField interface {
	Node
	mapClassField(m *Mapper) ClassField
}

//tree:members ClassField
type (
	// InheritField inherits from a class (Pcf_inherit):
	//
	//	inherit! Class as Alias
	InheritField struct {
		Meta
		Override bool
		Class    ClassExpr
		Alias    *Name `tree:"opt"`
	}

	// ValField is an instance variable (Pcf_val). It has a Value or, if it is
	// virtual, a Type.
	//
	//	val! mutable Name = Value   val mutable virtual Name : Type
	ValField struct {
		Meta
		Override bool
		Mutable  bool
		Name     Name
		Type     Type `tree:"opt"`
		Value    Expr `tree:"opt"`
	}

	// MethodField is a method (Pcf_method). It has a Value, which is a [Poly],
	// or, if it is virtual, a Type.
	//
	//	method! private Name = Value   method private virtual Name : Type
	MethodField struct {
		Meta
		Override bool
		Private  bool
		Name     Name
		Type     Type `tree:"opt"`
		Value    Expr `tree:"opt"`
	}

	// ConstraintField equates two types (Pcf_constraint):
	//
	//	constraint Left = Right
	ConstraintField struct {
		Meta
		Left  Type
		Right Type
	}

	// InitializerField runs when an object is made (Pcf_initializer):
	//
	//	initializer Value
	InitializerField struct {
		Meta
		Value Expr
	}

	// AttributeField is a floating attribute (Pcf_attribute):
	//
	//	[@@@name payload]
	AttributeField struct {
		Meta
		Attr *Attribute
	}

	// ExtensionField is an extension point (Pcf_extension):
	//
	//	[%%name payload]
	ExtensionField struct {
		Meta
		Ext *Extension
	}
)
