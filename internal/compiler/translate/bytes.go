package translate

import (
	"strings"

	"github.com/graft/graft/internal/compiler/lambda"
)

// This file has the primitives that treat a number as its bytes, the lowest first.

func (u primitiveCall) convert(v *lambda.Var, from, to lambda.Kind) *lambda.Var {
	if from == to {
		return v
	}
	return u.Append(&lambda.Instr{Op: lambda.Convert, Kind: to, Aux: int32(from), Args: []*lambda.Var{v}}, to)
}

// byteOf returns byte i of a number.
func (u primitiveCall) byteOf(v *lambda.Var, kind lambda.Kind, i int) *lambda.Var {
	shifted := u.Op(lambda.Shr, kind, v, lambda.IntConst(8*i))
	return u.Op(lambda.And, lambda.Int, u.convert(shifted, kind, lambda.Int), lambda.IntConst(255))
}

// assemble returns the number that has these bytes.
func (u primitiveCall) assemble(kind lambda.Kind, size int, byteAt func(i int) *lambda.Var) *lambda.Var {
	v := lambda.Number(kind, 0)
	for i := range size {
		shifted := u.Op(lambda.Shl, kind, u.convert(byteAt(i), lambda.Int, kind), lambda.IntConst(8*i))
		v = u.Op(lambda.Or, kind, v, shifted)
	}
	return v
}

// width returns the kind and the bytes of a number that a primitive's name ends in.
func width(name string) (kind lambda.Kind, size int) {
	switch name {
	case "16":
		return lambda.Int, 2
	case "32", "_int32":
		return lambda.Int32, 4
	case "64", "_int64":
		return lambda.Int64, 8
	case "_native":
		return lambda.Nativeint, 8
	}
	return lambda.Any, 0
}

// byteSwap is the family of %bswap16, %bswap_int32 and their kin.
func byteSwap(name string) expansion {
	name, ok := strings.CutPrefix(name, "%bswap")
	kind, size := width(name)
	if !ok || size == 0 {
		return expansion{}
	}
	return expansion{1, func(u primitiveCall) *lambda.Var {
		return u.assemble(kind, size, func(i int) *lambda.Var { return u.byteOf(u.args[0], kind, size-1-i) })
	}}
}

// wideAccess is the family of %caml_string_get16, %caml_bytes_set64u and their kin.
func wideAccess(name string) expansion {
	name, unchecked := strings.CutSuffix(name, "u")
	stem := strings.TrimRight(name, "12346")
	kind, size := width(name[len(stem):])
	sets := stem == "%caml_bytes_set" || stem == "%caml_string_set"
	if size == 0 || !sets && stem != "%caml_bytes_get" && stem != "%caml_string_get" {
		return expansion{}
	}
	arity := 2
	if sets {
		arity = 3
	}
	return expansion{arity, func(u primitiveCall) *lambda.Var {
		at := func(i int) []*lambda.Var {
			return []*lambda.Var{u.args[0], u.Op(lambda.Add, lambda.Int, u.args[1], lambda.IntConst(i))}
		}
		if !unchecked {
			u.Do(&lambda.Instr{Op: lambda.Check, Args: at(0)})
			u.Do(&lambda.Instr{Op: lambda.Check, Args: at(size - 1)})
		}
		if !sets {
			return u.assemble(kind, size, func(i int) *lambda.Var {
				return u.Test(lambda.LoadByte, lambda.Int, at(i)...)
			})
		}
		for i := range size {
			u.Do(&lambda.Instr{
				Op:   lambda.StoreByte,
				Kind: lambda.Int,
				Args: append(at(i), u.byteOf(u.args[2], kind, i)),
			})
		}
		return lambda.Unit()
	}}
}
