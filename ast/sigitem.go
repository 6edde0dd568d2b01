package ast

// A SigItem is one declaration of a signature (signature_item). Most items keep
// their attributes on the declarations in them.
type SigItem interface {
	Node
	mapSigItem(m *Mapper) SigItem
}

//tree:members SigItem
type (
	// ValueSigItem declares a value or a primitive (Psig_value):
	//
	//	val x : t
	ValueSigItem struct {
		Loc  Loc
		Decl *ValueDecl
	}

	// TypeSigItem declares types (Psig_type):
	//
	//	type nonrec Decls[0] and …
	TypeSigItem struct {
		Loc    Loc
		NonRec bool
		Decls  []*TypeDecl `tree:"min=1"`
	}

	// TypeSubstSigItem names types for the rest of the signature (Psig_typesubst):
	//
	//	type t := … and …
	TypeSubstSigItem struct {
		Loc   Loc
		Decls []*TypeDecl
	}

	// TypeExtensionSigItem extends an open type (Psig_typext):
	//
	//	type t += …
	TypeExtensionSigItem struct {
		Loc  Loc
		Decl *TypeExtension
	}

	// ExceptionSigItem declares an exception (Psig_exception):
	//
	//	exception C of t
	ExceptionSigItem struct {
		Loc  Loc
		Decl *ExceptionDecl
	}

	// ModuleSigItem declares a module (Psig_module):
	//
	//	module M : S   module M = N
	ModuleSigItem struct {
		Loc  Loc
		Decl *ModuleDecl
	}

	// ModuleSubstSigItem names a module for the rest of the signature
	// (Psig_modsubst):
	//
	//	module M := N
	ModuleSubstSigItem struct {
		Loc  Loc
		Decl *ModuleSubst
	}

	// RecModuleSigItem declares recursive modules (Psig_recmodule):
	//
	//	module rec Decls[0] and …
	RecModuleSigItem struct {
		Loc   Loc
		Decls []*ModuleDecl
	}

	// ModuleTypeSigItem declares a module type (Psig_modtype):
	//
	//	module type S = …
	ModuleTypeSigItem struct {
		Loc  Loc
		Decl *ModuleTypeDecl
	}

	// ModuleTypeSubstSigItem names a module type for the rest of the signature
	// (Psig_modtypesubst):
	//
	//	module type S := …
	ModuleTypeSubstSigItem struct {
		Loc  Loc
		Decl *ModuleTypeDecl
	}

	// OpenSigItem opens a module (Psig_open):
	//
	//	open M
	OpenSigItem struct {
		Loc  Loc
		Decl *OpenPath
	}

	// IncludeSigItem takes in a module type (Psig_include):
	//
	//	include S
	IncludeSigItem struct {
		Loc  Loc
		Decl *IncludeSigDecl
	}

	// ClassSigItem declares classes (Psig_class):
	//
	//	class c : … and …
	ClassSigItem struct {
		Loc   Loc
		Decls []*ClassTypeDecl
	}

	// ClassTypeSigItem defines class types (Psig_class_type):
	//
	//	class type c = … and …
	ClassTypeSigItem struct {
		Loc   Loc
		Decls []*ClassTypeDecl
	}

	// AttributeSigItem is a floating attribute (Psig_attribute):
	//
	//	[@@@name payload]
	AttributeSigItem struct {
		Loc  Loc
		Attr *Attribute
	}

	// ExtensionSigItem is an extension point (Psig_extension):
	//
	//	[%%name payload]   val%name …
	ExtensionSigItem struct {
		Meta
		Ext *Extension
	}
)
