package ast

// An Item is one definition of a structure (structure_item). Most items keep
// their attributes on the declarations in them.
type Item interface {
	Node
	mapItem(m *Mapper) Item
}

//tree:members Item
type (
	// EvalItem is an expression (Pstr_eval):
	//
	//	;; Value
	EvalItem struct {
		Meta
		Value Expr
	}

	// ValueItem defines values (Pstr_value):
	//
	//	let rec Bindings[0] and …
	ValueItem struct {
		Loc      Loc
		Rec      bool
		Bindings []*Binding `tree:"min=1"`
	}

	// ExternalItem declares a primitive (Pstr_primitive):
	//
	//	external name : type = "primitive"
	ExternalItem struct {
		Loc  Loc
		Decl *ValueDecl
	}

	// TypeItem defines types (Pstr_type):
	//
	//	type nonrec Decls[0] and …
	TypeItem struct {
		Loc    Loc
		NonRec bool
		Decls  []*TypeDecl `tree:"min=1"`
	}

	// TypeExtensionItem extends an open type (Pstr_typext):
	//
	//	type t += …
	TypeExtensionItem struct {
		Loc  Loc
		Decl *TypeExtension
	}

	// ExceptionItem defines an exception (Pstr_exception):
	//
	//	exception C of t
	ExceptionItem struct {
		Loc  Loc
		Decl *ExceptionDecl
	}

	// ModuleItem defines a module (Pstr_module):
	//
	//	module M = …
	ModuleItem struct {
		Loc     Loc
		Binding *ModuleBinding
	}

	// RecModuleItem defines recursive modules (Pstr_recmodule):
	//
	//	module rec Bindings[0] and …
	RecModuleItem struct {
		Loc      Loc
		Bindings []*ModuleBinding
	}

	// ModuleTypeItem defines a module type (Pstr_modtype):
	//
	//	module type S = …
	ModuleTypeItem struct {
		Loc  Loc
		Decl *ModuleTypeDecl
	}

	// OpenItem opens a module (Pstr_open):
	//
	//	open M
	OpenItem struct {
		Loc  Loc
		Decl *OpenDecl
	}

	// ClassItem defines classes (Pstr_class):
	//
	//	class Decls[0] and …
	ClassItem struct {
		Loc   Loc
		Decls []*ClassDecl
	}

	// ClassTypeItem defines class types (Pstr_class_type):
	//
	//	class type Decls[0] and …
	ClassTypeItem struct {
		Loc   Loc
		Decls []*ClassTypeDecl
	}

	// IncludeItem takes in a module (Pstr_include):
	//
	//	include M
	IncludeItem struct {
		Loc  Loc
		Decl *IncludeDecl
	}

	// AttributeItem is a floating attribute (Pstr_attribute):
	//
	//	[@@@name payload]
	AttributeItem struct {
		Loc  Loc
		Attr *Attribute
	}

	// ExtensionItem is an extension point (Pstr_extension):
	//
	//	[%%name payload]   let%name …   {%%name|…|}
	ExtensionItem struct {
		Meta
		Ext *Extension
	}
)
