package translate

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/prim"
	"github.com/graft/graft/internal/typing/typecheck"
	"github.com/graft/graft/internal/typing/types"
)

// An external is expanded in line if a family below knows its name, and is otherwise a call of the
// runtime's primitive. A family is a function from a name to an expansion. The types at the place of
// use specialize comparisons and array accesses.

// A primitiveCall is an application of a primitive to all its arguments.
type primitiveCall struct {
	*Translator
	args   []*lambda.Var
	first  *types.Type // of the first argument; nil if it is unknown
	result lambda.Kind
	loc    ast.Loc
}

// An expansion emits a primitive that has some number of arguments.
type expansion struct {
	arity int // -1 for none or one
	emit  func(u primitiveCall) *lambda.Var
}

// HasPrimitive reports whether an external of that name and arity can be compiled.
func HasPrimitive(name string, arity int) bool {
	e := expand(name)
	return e.emit != nil && (e.arity == arity || e.arity < 0 && arity <= 1)
}

func (t *Translator) primitive(p primitive, typ *types.Type, loc ast.Loc, args []*lambda.Var) *lambda.Var {
	name := p.Primitive
	if _, ok := prim.Find(p.Native); ok && HasPrimitive(p.Native, p.Arity) {
		name = p.Native // as in ocamlopt, which may call the C library directly
	}
	if !HasPrimitive(name, p.Arity) {
		panic(failure{typecheck.NotCovered(loc, "the external \""+p.Primitive+"\"")})
	}
	u := primitiveCall{Translator: t, args: args, loc: loc}
	if typ == nil {
		typ = p.Type
	}
	// Read the first argument's type and the result's off the type at the place of use.
	for range args {
		typ = t.w.ExpandPrivate(typ)
		if typ.Kind != types.Arrow {
			return expand(name).emit(u)
		}
		if u.first == nil {
			u.first = typ.Args[0]
		}
		typ = typ.Args[1]
	}
	u.result = t.kind(typ)
	return expand(name).emit(u)
}

// primitiveValue returns a primitive as a function.
func (t *Translator) primitiveValue(p primitive, typ *types.Type, loc ast.Loc) *lambda.Var {
	return t.closure(strings.TrimPrefix(p.Primitive, "%"), p.Arity, func(params []*lambda.Var) *lambda.Var {
		return t.primitive(p, typ, loc, params)
	})
}

// expand returns how to emit a primitive. It is zero if there is no such.
func expand(name string) expansion {
	for _, family := range [...]func(string) expansion{arithmetic, comparison, access, wideAccess, byteSwap, control} {
		if e := family(name); e.emit != nil {
			return e
		}
	}
	if i, ok := prim.Find(name); ok {
		return expansion{prim.Table()[i].Arity, func(u primitiveCall) *lambda.Var {
			return u.Prim(name, u.result, u.args...)
		}}
	}
	return expansion{}
}

// numberKind returns the kind of number that a primitive's name has in it, or Any.
func numberKind(name string) lambda.Kind {
	switch name {
	case "int":
		return lambda.Int
	case "float":
		return lambda.Float
	case "int32":
		return lambda.Int32
	case "int64":
		return lambda.Int64
	case "nativeint":
		return lambda.Nativeint
	}
	return lambda.Any
}

// arithmetic is the family of %addint, %addfloat, %int32_add, %int64_of_int and their kin.
func arithmetic(name string) expansion {
	name, ok := strings.CutPrefix(name, "%")
	kindName, verb, boxed := strings.Cut(name, "_")
	switch {
	case name == "caml_sqrt_float":
		kindName, verb = "float", "sqrt"
	case !ok:
		return expansion{}
	case name == "floatofint":
		kindName, verb = "float", "of_int"
	case name == "intoffloat":
		kindName, verb = "int", "of_float"
	case !boxed:
		verb = strings.TrimSuffix(strings.TrimSuffix(name, "int"), "float")
		kindName = name[len(verb):]
	}
	kind := numberKind(kindName)
	if kind == lambda.Any {
		return expansion{}
	}
	if direction, other, ok := strings.Cut(verb, "_"); ok && numberKind(other) != lambda.Any {
		from, to := numberKind(other), kind
		if direction == "to" {
			from, to = to, from
		}
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.convert(u.args[0], from, to) }}
	}
	return operation(verb, kind)
}

// operation returns the expansion of an arithmetic verb, such as "add", on one kind of number.
func operation(verb string, kind lambda.Kind) expansion {
	var op lambda.Op
	arity := 2
	switch verb {
	case "succ", "pred":
		step := 1
		if verb == "pred" {
			step = -1
		}
		return expansion{1, func(u primitiveCall) *lambda.Var {
			return u.Op(lambda.Add, kind, u.args[0], lambda.IntConst(step))
		}}
	case "neg":
		op, arity = lambda.Neg, 1
		if kind != lambda.Float {
			return expansion{1, func(u primitiveCall) *lambda.Var {
				return u.Op(lambda.Sub, kind, lambda.Number(kind, 0), u.args[0])
			}}
		}
	case "abs":
		op, arity = lambda.Abs, 1
	case "sqrt":
		op, arity = lambda.Sqrt, 1
	case "lsl":
		op = lambda.Shl
	case "lsr":
		op = lambda.Shr
	case "asr":
		op = lambda.Sar
	case "add":
		op = lambda.Add
	case "sub":
		op = lambda.Sub
	case "mul":
		op = lambda.Mul
	case "div":
		op = lambda.Div
	case "mod":
		op = lambda.Mod
	case "and":
		op = lambda.And
	case "or":
		op = lambda.Or
	case "xor":
		op = lambda.Xor
	default:
		return expansion{}
	}
	return expansion{arity, func(u primitiveCall) *lambda.Var {
		// The instruction itself does not check for zero.
		if (op == lambda.Div || op == lambda.Mod) && kind != lambda.Float {
			zero := u.Aside(&lambda.Block{}, func() {
				u.Finish(lambda.Raise, lambda.Static(heap.DivisionByZero.Offset()))
			})
			u.Unless(u.Test(lambda.Ne, kind, u.args[1], lambda.Number(kind, 0)), zero)
		}
		return u.Op(op, kind, u.args...)
	}}
}

// comparison is the family of physical and structural comparisons.
func comparison(name string) expansion {
	physical := name == "%eq" || name == "%noteq" || strings.HasSuffix(name, "int")
	var op lambda.Op
	switch name {
	case "%equal", "%eq":
		op = lambda.Eq
	case "%notequal", "%noteq":
		op = lambda.Ne
	case "%lessthan", "%ltint":
		op = lambda.Lt
	case "%lessequal", "%leint":
		op = lambda.Le
	case "%greaterthan", "%gtint":
		op = lambda.Gt
	case "%greaterequal", "%geint":
		op = lambda.Ge
	case "%compare":
		op = lambda.Cmp
	default:
		return expansion{}
	}
	return expansion{2, func(u primitiveCall) *lambda.Var {
		if physical {
			return u.Test(op, lambda.Int, u.args...)
		}
		return u.Test(op, u.kind(u.first), u.args...)
	}}
}

// access is the family of primitives on references, arrays and strings.
func access(name string) expansion {
	get := func(u primitiveCall, op lambda.Op, i int32, kind lambda.Kind) *lambda.Var {
		return u.Append(&lambda.Instr{Op: op, Aux: i, Args: u.args[:1:1]}, kind)
	}
	switch name {
	case "%makemutable":
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.Allocate(lambda.MakeMutable, 0, u.args...) }}
	case "%field0", "%field1":
		return expansion{1, func(u primitiveCall) *lambda.Var {
			op := lambda.Get
			if u.first != nil && u.w.Expand(u.first).Kind == types.Tuple {
				op = lambda.Field
			}
			return get(u, op, int32(name[len(name)-1]-'0'), u.result)
		}}
	case "%setfield0":
		return expansion{2, func(u primitiveCall) *lambda.Var {
			u.Set(u.args[0], 0, u.args[1])
			return lambda.Unit()
		}}
	case "%incr", "%decr":
		step := 1
		if name == "%decr" {
			step = -1
		}
		return expansion{1, func(u primitiveCall) *lambda.Var {
			u.Set(u.args[0], 0, u.Op(lambda.Add, lambda.Int, get(u, lambda.Get, 0, lambda.Int), lambda.IntConst(step)))
			return lambda.Unit()
		}}
	case "%array_length", "%floatarray_length", "%string_length", "%bytes_length":
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.Test(lambda.Length, lambda.Int, u.args...) }}
	}
	parts := strings.Split(name, "_")
	isArray := parts[0] == "%array" || parts[0] == "%floatarray"
	if len(parts) != 3 || !isArray && parts[0] != "%string" && parts[0] != "%bytes" ||
		parts[2] != "get" && parts[2] != "set" {
		return expansion{}
	}
	arity := 2
	if parts[2] == "set" {
		arity = 3
	}
	return expansion{arity, func(u primitiveCall) *lambda.Var {
		if parts[1] == "safe" {
			u.Do(&lambda.Instr{Op: lambda.Check, Args: []*lambda.Var{u.args[0], u.args[1]}})
		}
		load := lambda.LoadByte
		store := lambda.StoreByte
		kind := lambda.Int
		if isArray {
			load, store = lambda.Load, lambda.Store
			kind = u.elementKind(u.first)
		}
		if parts[0] == "%floatarray" {
			kind = lambda.Float
		}
		if parts[2] == "get" {
			return u.Append(&lambda.Instr{Op: load, Kind: kind, Args: u.args}, u.result)
		}
		u.Do(&lambda.Instr{Op: store, Kind: kind, Args: u.args})
		return lambda.Unit()
	}}
}

// control is the family of the remaining primitives: casts, raising, application and locations.
func control(name string) expansion {
	switch name {
	case "%identity", "%bytes_to_string", "%bytes_of_string":
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.args[0] }}
	case "%ignore":
		return expansion{1, func(primitiveCall) *lambda.Var { return lambda.Unit() }}
	case "%opaque":
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.Op(lambda.Opaque, lambda.Any, u.args...) }}
	case "caml_obj_magic":
		return expansion{1, func(u primitiveCall) *lambda.Var {
			u.main.Casts = true
			return u.Op(lambda.Opaque, lambda.Any, u.args...)
		}}
	case "%obj_is_int":
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.Test(lambda.IsInt, lambda.Int, u.args...) }}
	case "%big_endian", "%word_size", "%int_size":
		return expansion{1, func(primitiveCall) *lambda.Var {
			return lambda.IntConst(map[string]int{"%word_size": 64, "%int_size": 63}[name])
		}}
	case "%raise", "%raise_notrace", "%reraise":
		return expansion{1, func(u primitiveCall) *lambda.Var {
			u.Finish(lambda.Raise, u.args[0])
			return lambda.Unit()
		}}
	case "%boolnot":
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.Op(lambda.Not, lambda.Int, u.args...) }}
	case "%sequand":
		return operation("and", lambda.Int)
	case "%sequor":
		return operation("or", lambda.Int)
	case "%apply":
		return expansion{2, func(u primitiveCall) *lambda.Var { return u.Call(u.result, u.args[0], u.args[1]) }}
	case "%revapply":
		return expansion{2, func(u primitiveCall) *lambda.Var { return u.Call(u.result, u.args[1], u.args[0]) }}
	case "%lazy_force":
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.force(u.args[0], u.result) }}
	case "caml_int64_float_of_bits":
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.Op(lambda.Bits, lambda.Float, u.args...) }}
	case "caml_int64_bits_of_float":
		return expansion{1, func(u primitiveCall) *lambda.Var { return u.Op(lambda.Bits, lambda.Int64, u.args...) }}
	case "%loc_LOC", "%loc_FILE", "%loc_LINE", "%loc_MODULE", "%loc_POS", "%loc_FUNCTION":
		return expansion{-1, func(u primitiveCall) *lambda.Var {
			if len(u.args) > 0 {
				return u.Make(0, u.location(name), u.args[0])
			}
			return u.location(name)
		}}
	}
	return expansion{}
}

func (u primitiveCall) location(name string) *lambda.Var {
	pos := position(u.loc)
	switch name {
	case "%loc_FILE":
		return pos[0]
	case "%loc_LINE":
		return pos[1]
	case "%loc_POS":
		return lambda.BlockConst(0, pos...)
	case "%loc_MODULE":
		return lambda.StringConst(u.unit)
	case "%loc_FUNCTION":
		return lambda.StringConst(withoutFunctorArguments(u.path))
	}
	return lambda.StringConst("File " + pos[0].Text() + ", line " + pos[1].Text() + ", characters " + pos[2].Text() +
		"-" + pos[3].Text())
}

// withoutFunctorArguments turns M.F(X).(fun) into M.F.(fun).
func withoutFunctorArguments(path string) string {
	parts := strings.Split(path, ".")
	for i, part := range parts {
		if at := strings.IndexByte(part, '('); at > 0 {
			parts[i] = part[:at]
		}
	}
	return strings.Join(parts, ".")
}
