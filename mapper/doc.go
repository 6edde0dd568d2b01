// Package mapper is what the author of a pass needs.
//
// A [Pass] is a value that lists rules. A rule names an extension
// ([ExprExtension] and its kin), an attribute ([OnAttribute]) or a [Deriver],
// and the [Shape] of its payload; the framework finds the uses, checks their
// payloads and reports errors. Rules build trees by quotation ([Context.Expr])
// and take them apart with [Match]. For full control, [Traverse] runs a raw
// [Mapper].
//
// [Main] makes a pass into a program that ocamlc, dune or graft can run.
package mapper

import "github.com/graft/graft/ast"

// A Mapper rewrites a tree through hooks: one for each category of node, each
// kind of list and each other node. The zero Mapper is the identity.
// See [ast.Mapper] for the hooks.
type Mapper = ast.Mapper
