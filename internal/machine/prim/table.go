package prim

import "github.com/graft/graft/internal/machine/heap"

var table = [...]Primitive{
	{Name: "caml_sys_exit", Arity: 1, Call: func(m *Machine) heap.Value { panic(Exit(m.Args[0].Int())) }},
}
