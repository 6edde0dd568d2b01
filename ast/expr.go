package ast

// An Expr is an expression.
type Expr interface {
	Node
	mapExpr(m *Mapper) Expr
}

//tree:members Expr
type (
	// Ident is a value's name (Pexp_ident):
	//
	//	x   M.x   ( + )
	Ident struct {
		Meta
		Path Path
	}

	// Literal is a constant (Pexp_constant):
	//
	//	1   'a'   "s"   1.0
	Literal struct {
		Meta
		Value Constant
	}

	// Let binds local values (Pexp_let):
	//
	//	let rec Bindings[0] and … in Body
	Let struct {
		Meta
		Rec      bool
		Bindings []*Binding `tree:"min=1"`
		Body     Expr
	}

	// Function is a function of any arity (Pexp_function). It has either a Body
	// and at least one value parameter, or Cases.
	//
	//	fun Params : Result -> Body
	//	fun Params : Result -> function Cases
	//	function Cases
	Function struct {
		Meta
		Params []*Param
		Result *Annotation    `tree:"opt"` // has no Vars
		Body   Expr           `tree:"opt"`
		Cases  *FunctionCases `tree:"opt"`
	}

	// Apply is a function call, or a use of an operator (Pexp_apply):
	//
	//	Fn Args[0] … Args[n-1]
	Apply struct {
		Meta
		Fn   Expr
		Args []*Arg `tree:"min=1"`
	}

	// Match is a case analysis (Pexp_match):
	//
	//	match Value with Cases
	Match struct {
		Meta
		Value Expr
		Cases []*Case
	}

	// Try handles exceptions and effects (Pexp_try):
	//
	//	try Body with Cases
	Try struct {
		Meta
		Body  Expr
		Cases []*Case
	}

	// Tuple is a tuple (Pexp_tuple):
	//
	//	Parts[0], …, Parts[n-1]
	Tuple struct {
		Meta
		Parts []*Part `tree:"min=2"`
	}

	// Construct applies a constructor (Pexp_construct). The values (), true,
	// false and [] are constructors, and a :: b is "::" applied to a [Tuple].
	//
	//	Path   Path Arg
	Construct struct {
		Meta
		Path Path
		Arg  Expr `tree:"opt"`
	}

	// Variant is a polymorphic variant (Pexp_variant):
	//
	//	`Tag   `Tag Arg
	Variant struct {
		Meta
		Tag string
		Arg Expr `tree:"opt"`
	}

	// Record builds a record (Pexp_record):
	//
	//	{ Fields }   { Base with Fields }
	Record struct {
		Meta
		Base   Expr          `tree:"opt"`
		Fields []*FieldValue `tree:"min=1"`
	}

	// Field reads a record's field (Pexp_field):
	//
	//	Record.Path
	Field struct {
		Meta
		Record Expr
		Path   Path
	}

	// SetField assigns a record's field (Pexp_setfield):
	//
	//	Record.Path <- Value
	SetField struct {
		Meta
		Record Expr
		Path   Path
		Value  Expr
	}

	// Array builds an array (Pexp_array):
	//
	//	[| Elems |]
	Array struct {
		Meta
		Elems []Expr
	}

	// If is a conditional (Pexp_ifthenelse):
	//
	//	if Cond then Then else Else
	If struct {
		Meta
		Cond Expr
		Then Expr
		Else Expr `tree:"opt"`
	}

	// Sequence evaluates two expressions in order (Pexp_sequence):
	//
	//	First; Rest
	Sequence struct {
		Meta
		First Expr
		Rest  Expr
	}

	// While is a loop (Pexp_while):
	//
	//	while Cond do Body done
	While struct {
		Meta
		Cond Expr
		Body Expr
	}

	// For is a counted loop (Pexp_for):
	//
	//	for Var = From to To do Body done
	For struct {
		Meta
		Var  Pattern
		From Expr
		To   Expr
		Down bool // downto
		Body Expr
	}

	// Constraint gives an expression's type (Pexp_constraint):
	//
	//	(Value : Type)
	Constraint struct {
		Meta
		Value Expr
		Type  Type
	}

	// Coerce converts to a supertype (Pexp_coerce):
	//
	//	(Value :> Type)   (Value : From :> Type)
	Coerce struct {
		Meta
		Value Expr
		From  Type `tree:"opt"`
		Type  Type
	}

	// Send calls a method (Pexp_send):
	//
	//	Object#Method
	Send struct {
		Meta
		Object Expr
		Method Name
	}

	// New instantiates a class (Pexp_new):
	//
	//	new Path
	New struct {
		Meta
		Path Path
	}

	// SetInstanceVar assigns an instance variable (Pexp_setinstvar):
	//
	//	Name <- Value
	SetInstanceVar struct {
		Meta
		Name  Name
		Value Expr
	}

	// Override copies the current object (Pexp_override):
	//
	//	{< Vars >}
	Override struct {
		Meta
		Vars []*InstanceValue
	}

	// LetModule binds a local module (Pexp_letmodule):
	//
	//	let module Name = Module in Body
	LetModule struct {
		Meta
		Name   Name
		Module ModuleExpr
		Body   Expr
	}

	// LetException declares a local exception (Pexp_letexception):
	//
	//	let exception Constructor in Body
	LetException struct {
		Meta
		Constructor *ExtensionConstructor
		Body        Expr
	}

	// LetItem is any other local item, from OCaml 5.5 (Pexp_struct_item):
	//
	//	let Item in Body
	LetItem struct {
		Meta
		Item Item
		Body Expr
	}

	// Assert is an assertion (Pexp_assert):
	//
	//	assert Cond
	Assert struct {
		Meta
		Cond Expr
	}

	// Lazy delays an expression (Pexp_lazy):
	//
	//	lazy Value
	Lazy struct {
		Meta
		Value Expr
	}

	// Poly is the body of a concrete [MethodField], and stands nowhere else
	// (Pexp_poly):
	//
	//	method m : Type = Value
	Poly struct {
		Meta
		Value Expr
		Type  Type `tree:"opt"`
	}

	// Object is an immediate object (Pexp_object):
	//
	//	object Body end
	Object struct {
		Meta
		Body *ClassBody
	}

	// NewType binds a locally abstract type (Pexp_newtype). Among value
	// parameters, that is a [Param] instead.
	//
	//	fun (type Name) -> Body
	NewType struct {
		Meta
		Name Name
		Body Expr
	}

	// Pack makes a first-class module (Pexp_pack). Before OCaml 5.4, Type is nil
	// and a [Constraint] around the node holds a [PackageType].
	//
	//	(module Module : Type)
	Pack struct {
		Meta
		Module ModuleExpr
		Type   *Package `tree:"opt"`
	}

	// Open opens a module locally (Pexp_open):
	//
	//	let open M in Body   M.(Body)
	Open struct {
		Meta
		Decl *OpenDecl
		Body Expr
	}

	// LetOp uses binding operators (Pexp_letop):
	//
	//	let* Let and* Ands[0] … in Body
	LetOp struct {
		Meta
		Let  *OpBinding
		Ands []*OpBinding
		Body Expr
	}

	// ExtensionExpr is an extension point (Pexp_extension):
	//
	//	[%name payload]   let%name … in …   {%name|…|}
	ExtensionExpr struct {
		Meta
		Ext *Extension
	}

	// Unreachable is the body of a refutation case (Pexp_unreachable):
	//
	//	| pattern -> .
	Unreachable struct {
		Meta
	}
)

// An Arg is one argument of a call:
//
//	Value   ~label:Value   ?label:Value
type Arg struct {
	Label Label
	Value Expr
}

// A Part is one part of a [Tuple]. Labels need OCaml 5.4.
//
//	Value   ~Label:Value
type Part struct {
	Label string
	Value Expr
}

// A FieldValue is one field of a [Record]:
//
//	Path = Value
type FieldValue struct {
	Path  Path
	Value Expr
}

// An InstanceValue is one variable of an [Override]:
//
//	Name = Value
type InstanceValue struct {
	Name  Name
	Value Expr
}

// A Case is one arm of a match, try or function (case):
//
//	| Pattern when Guard -> Body
type Case struct {
	Pattern Pattern
	Guard   Expr `tree:"opt"`
	Body    Expr
}

// FunctionCases is the last part of a [Function] (Pfunction_cases):
//
//	function Cases
type FunctionCases struct {
	Meta
	Cases []*Case
}

// A Param is one parameter of a [Function] (function_param). It has either a
// Pattern or a TypeName.
//
//	Pattern   ~label:Pattern   ?label:(Pattern = Default)   (type TypeName)
type Param struct {
	Loc      Loc
	Label    Label
	Pattern  Pattern `tree:"opt"`
	Default  Expr    `tree:"opt"`
	TypeName *Name   `tree:"opt"`
}

// An Annotation is the type given to a [Binding] or to the result of a
// [Function] (value_constraint, type_constraint):
//
//	: Type   : type Vars. Type   :> Type   : From :> Type
type Annotation struct {
	Vars   []Name
	Coerce bool
	From   Type `tree:"opt"` // only if Coerce
	Type   Type
}

// A Binding defines values (value_binding). In let f x = e, the Value is a
// [Function].
//
//	Pattern Annotation = Value
type Binding struct {
	Meta
	Pattern    Pattern
	Annotation *Annotation `tree:"opt"`
	Value      Expr
}

// An OpBinding is one binding of a [LetOp] (binding_op):
//
//	Op Pattern = Value
type OpBinding struct {
	Loc     Loc
	Op      Name // such as "let*" or "and+"
	Pattern Pattern
	Value   Expr
}
