package translate

import (
	"cmp"
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/typing/matrix"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// This file emits the multiway test at one node of a decision tree: a switch on an integer, a tag or a
// length, a binary search among other constants, or a comparison with an extension constructor.

// A branch is where a value that fits head goes.
type branch struct {
	head  *typed.Pattern
	block *lambda.Block
}

// dispatch ends the block by going to the branch that v fits, or to rest, which is
// nil if one must fit. It reports whether rest can be reached.
func (d *decision) dispatch(v *lambda.Var, branches []branch, rest *lambda.Block) bool {
	head := branches[0].head
	switch k := head.Constructor; {
	case head.Kind == typed.ConstantPattern && head.Constant.Shape == types.IntShape:
		d.switchOn(v, branches, rest)
	case head.Kind == typed.ConstantPattern:
		d.binarySearch(v, slices.SortedFunc(slices.Values(branches), compareConstants), rest)
	case head.Kind == typed.ArrayPattern:
		d.switchOn(d.Test(lambda.Length, lambda.Int, v), branches, rest)
	case head.Kind == typed.VariantPattern:
		d.switchOnVariant(v, branches, rest, -1, -1, func() *lambda.Var { return d.Field(v, 0, lambda.Int) })
	case k != nil && k.Extension != nil:
		if len(head.Args) > 0 {
			v = d.Field(v, 0, lambda.NoFloat)
		}
		d.choose(d.Test(lambda.Eq, lambda.Int, v, d.variable(k.Extension)), branches[0].block, rest)
	case k != nil && len(k.Owner.Constructors) > 1:
		d.switchOnVariant(v, branches, rest, k.Owner.Constants, len(k.Owner.Constructors)-k.Owner.Constants,
			func() *lambda.Var { return d.Test(lambda.Tag, lambda.Int, v) })
	default:
		d.Jump(branches[0].block)
		return false
	}
	return true
}

func (d *decision) choose(cond *lambda.Var, then, otherwise *lambda.Block) {
	if otherwise == nil {
		d.Jump(then)
	} else {
		d.If(cond, then, otherwise)
	}
}

// switchOnVariant dispatches on a variant: first on whether v is an integer or a block, then by a switch in each
// class. constants and blocks count the type's constructors in each class, or are -1 if that is not
// known. tag emits the code that tells the blocks apart.
func (d *decision) switchOnVariant(
	v *lambda.Var, branches []branch, rest *lambda.Block, constants, blocks int, tag func() *lambda.Var,
) {
	// Index 0 is for the constant constructors, and 1 for the others.
	var sides [2][]branch
	for _, b := range branches {
		side := min(len(b.head.Args), 1)
		sides[side] = append(sides[side], b)
	}
	var targets [2]*lambda.Block
	for side, count := range []int{constants, blocks} {
		targets[side] = rest
		// A class that is fully covered needs no default. If it is also empty, it has no target.
		if len(sides[side]) == count {
			targets[side] = nil
		}
		if others := targets[side]; len(sides[side]) > 0 {
			targets[side] = d.Aside(&lambda.Block{}, func() {
				if side == 0 {
					d.switchOn(v, sides[side], others)
				} else {
					d.switchOn(tag(), sides[side], others)
				}
			})
		}
	}
	if targets[0] == nil {
		d.Jump(targets[1])
	} else {
		d.choose(d.Test(lambda.IsInt, lambda.Int, v), targets[0], targets[1])
	}
}

func (d *decision) switchOn(v *lambda.Var, branches []branch, rest *lambda.Block) {
	number := func(b branch) int64 { return matrix.KeyOf(b.head).Int }
	var edges []lambda.Edge
	byNumber := func(a, b branch) int { return cmp.Compare(number(a), number(b)) }
	for _, b := range slices.SortedFunc(slices.Values(branches), byNumber) {
		d.Block.Values = append(d.Block.Values, number(b))
		edges = append(edges, lambda.Edge{To: b.block})
	}
	if rest != nil {
		edges = append(edges, lambda.Edge{To: rest})
	}
	d.Finish(lambda.Switch, v, edges...)
}

func compareConstants(a, b branch) int {
	x, y := a.head.Constant, b.head.Constant
	return cmp.Or(cmp.Compare(x.Int, y.Int), cmp.Compare(x.Float, y.Float), cmp.Compare(x.Text, y.Text))
}

// binarySearch dispatches on a string or a boxed number, among sorted constants.
func (d *decision) binarySearch(v *lambda.Var, branches []branch, rest *lambda.Block) {
	kind := kindOf(branches[0].head.Constant.Shape)
	// Testing a string for equality with a constant is many times cheaper than ordering it.
	if limit := 4; len(branches) > limit && (kind != lambda.String || len(branches) > 8*limit) {
		low, high := branches[:len(branches)/2], branches[len(branches)/2:]
		isLow := d.Test(lambda.Lt, kind, v, constant(high[0].head.Constant))
		d.Unless(isLow, d.Aside(&lambda.Block{}, func() { d.binarySearch(v, high, rest) }))
		d.binarySearch(v, low, rest)
		return
	}
	for _, b := range branches {
		next := &lambda.Block{}
		d.If(d.Test(lambda.Eq, kind, v, constant(b.head.Constant)), b.block, next)
		d.Block = next
	}
	d.fail(rest)
}
