package ast

// A ModuleExpr denotes a module (module_expr).
type ModuleExpr interface {
	Node
	mapModuleExpr(m *Mapper) ModuleExpr
}

//tree:members ModuleExpr
type (
	// IdentModule is a module's name (Pmod_ident):
	//
	//	M.N
	IdentModule struct {
		Meta
		Path Path
	}

	// StructModule is a structure (Pmod_structure):
	//
	//	struct Items end
	StructModule struct {
		Meta
		Items []Item
	}

	// FunctorModule is a functor (Pmod_functor):
	//
	//	functor (Param) -> Body   functor () -> Body
	FunctorModule struct {
		Meta
		Param *FunctorParam `tree:"opt"`
		Body  ModuleExpr
	}

	// ApplyModule applies a functor (Pmod_apply, Pmod_apply_unit):
	//
	//	Functor (Arg)   Functor ()
	ApplyModule struct {
		Meta
		Functor ModuleExpr
		Arg     ModuleExpr `tree:"opt"`
	}

	// ConstraintModule seals a module (Pmod_constraint):
	//
	//	(Module : Type)
	ConstraintModule struct {
		Meta
		Module ModuleExpr
		Type   ModuleType
	}

	// UnpackModule is the module in a first-class value (Pmod_unpack):
	//
	//	(val Value)
	UnpackModule struct {
		Meta
		Value Expr
	}

	// ExtensionModule is an extension point (Pmod_extension):
	//
	//	[%name payload]
	ExtensionModule struct {
		Meta
		Ext *Extension
	}
)

// A FunctorParam is the parameter of a functor that takes one
// (functor_parameter):
//
//	(Name : Type)
type FunctorParam struct {
	Name Name
	Type ModuleType
}

// A ModuleType describes a module (module_type).
type ModuleType interface {
	Node
	mapModuleType(m *Mapper) ModuleType
}

//tree:members ModuleType
type (
	// IdentModuleType is a module type's name (Pmty_ident):
	//
	//	M.S
	IdentModuleType struct {
		Meta
		Path Path
	}

	// SigModuleType is a signature (Pmty_signature):
	//
	//	sig SigItems end
	SigModuleType struct {
		Meta
		SigItems []SigItem
	}

	// FunctorModuleType is a functor's type (Pmty_functor):
	//
	//	functor (Param) -> Result   functor () -> Result
	FunctorModuleType struct {
		Meta
		Param  *FunctorParam `tree:"opt"`
		Result ModuleType
	}

	// WithModuleType refines a module type (Pmty_with):
	//
	//	Type with Constraints[0] and …
	WithModuleType struct {
		Meta
		Type        ModuleType
		Constraints []With
	}

	// TypeOfModuleType is the type of a module (Pmty_typeof):
	//
	//	module type of Module
	TypeOfModuleType struct {
		Meta
		Module ModuleExpr
	}

	// ExtensionModuleType is an extension point (Pmty_extension):
	//
	//	[%name payload]
	ExtensionModuleType struct {
		Meta
		Ext *Extension
	}

	// AliasModuleType is the type of a module that is another's alias
	// (Pmty_alias). It stands only in a [ModuleSigItem].
	//
	//	module M = Path
	AliasModuleType struct {
		Meta
		Path Path
	}
)

// A With is one constraint of a [WithModuleType] (with_constraint). It is
// written with := in place of = if Subst is set.
type With interface {
	Node
	mapWith(m *Mapper) With
}

//tree:members With
type (
	// TypeWith fixes a type (Pwith_type, Pwith_typesubst). Decl's name is the
	// last part of Path.
	//
	//	type params Path = …
	TypeWith struct {
		Path  Path
		Subst bool
		Decl  *TypeDecl
	}

	// ModuleWith fixes a module (Pwith_module, Pwith_modsubst):
	//
	//	module Path = Module
	ModuleWith struct {
		Path   Path
		Subst  bool
		Module Path
	}

	// ModuleTypeWith fixes a module type (Pwith_modtype, Pwith_modtypesubst):
	//
	//	module type Path = Type
	ModuleTypeWith struct {
		Path  Path
		Subst bool
		Type  ModuleType
	}
)
