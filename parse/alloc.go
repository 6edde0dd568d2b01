package parse

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/slab"
)

// join concatenates two lists that have no room to append to, and gives another.
func join[T any](a, b []T) []T {
	switch {
	case len(b) == 0:
		return a
	case len(a) == 0:
		return b
	}
	return slices.Clip(slices.Concat(a, b))
}

// An arena allocates the nodes and the lists that make up most of a tree.
type arena struct {
	applies           slab.Slab[ast.Apply]
	args              slab.Slab[ast.Arg]
	arrowTypes        slab.Slab[ast.ArrowType]
	bindings          slab.Slab[ast.Binding]
	cases             slab.Slab[ast.Case]
	constructPatterns slab.Slab[ast.ConstructPattern]
	constructs        slab.Slab[ast.Construct]
	fields            slab.Slab[ast.Field]
	functions         slab.Slab[ast.Function]
	idents            slab.Slab[ast.Ident]
	lets              slab.Slab[ast.Let]
	literals          slab.Slab[ast.Literal]
	locs              slab.Slab[ast.Loc]
	locStacks         slab.Slab[ast.LocStack]
	namedTypes        slab.Slab[ast.NamedType]
	params            slab.Slab[ast.Param]
	parts             slab.Slab[ast.Part]
	paths             slab.Slab[ast.Path]
	patternParts      slab.Slab[ast.PatternPart]
	sequences         slab.Slab[ast.Sequence]
	tuplePatterns     slab.Slab[ast.TuplePattern]
	tuples            slab.Slab[ast.Tuple]
	varPatterns       slab.Slab[ast.VarPattern]

	argLists         slab.Stack[*ast.Arg]
	attrLists        slab.Stack[*ast.Attribute]
	bindingLists     slab.Stack[*ast.Binding]
	caseLists        slab.Stack[*ast.Case]
	exprLists        slab.Stack[ast.Expr]
	itemLists        slab.Stack[ast.Item]
	paramLists       slab.Stack[*ast.Param]
	partLists        slab.Stack[*ast.Part]
	patternLists     slab.Stack[ast.Pattern]
	patternPartLists slab.Stack[*ast.PatternPart]
	sigItemLists     slab.Stack[ast.SigItem]
	typeLists        slab.Stack[ast.Type]
}
