// Package ast declares the tree that graft's parser builds and its passes
// rewrite. It holds everything in OCaml's Parsetree, for every supported
// compiler version at once.
//
// Nodes are flat structs behind sealed interfaces ([Expr], [Pattern], [Type],
// [Item], [SigItem], [ModuleExpr], [ModuleType] and the class categories), so
// one type switch gives both the fields and the location. Expressions have bare
// names; the other categories have a suffix.
//
// Trees are immutable: to change a node, copy it. A [Mapper] copies only the
// path to what changed, so an untouched subtree keeps its pointer.
//
// A pointer or interface field may be nil only if it is tagged `tree:"opt"`,
// and a list may be empty unless it is tagged `tree:"min=N"`. [Check] enforces
// both, along with OCaml's other invariants.
package ast

//go:generate go run ../internal/tools/gen
