package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/parse"
)

func intf(name, text string) compiler.Unit {
	return compiler.Unit{Name: name, Intf: must(parse.Interface(name+".mli", []byte(text), parse.Options{}))}
}

func impl(name, text string) compiler.Unit {
	return compiler.Unit{Name: name, Impl: must(parse.Implementation(name+".ml", []byte(text), parse.Options{}))}
}

func TestManyUnits(t *testing.T) {
	cost := func(n int) float64 {
		units := []compiler.Unit{impl("M0", "let x = 0")}
		for i := range n {
			name := fmt.Sprint("M", i+1)
			units = append(units, intf(name, "val x : int"), impl(name, fmt.Sprintf("let x = M%d.x + 1", i)))
		}
		units = append(units, impl("Main", fmt.Sprintf("let () = print_int M%d.x", n)))
		var p *program.Program
		bytes := allocated(func() { p = must(compiler.Compile(units, compiler.Options{})) })
		expect(t, "the run", outcome{Stdout: fmt.Sprint(n)}, run(t, p, heap.Options{}))
		return bytes
	}
	if ratio := cost(*length) / cost(*length/4); ratio > 6 {
		t.Errorf("four times the units allocate %.1f times as much", ratio)
	}
}

func TestUnitSeesNoOtherUnitsScope(t *testing.T) {
	for _, use := range []string{"let _ = secret", "let _ = length", "let _ = Later.x", "let _ = B.x"} {
		units := []compiler.Unit{impl("A", "open List let secret = length []"), intf("B", "val x : int"), impl("B", use), impl("Later", "let x = 1")}
		if _, err := compiler.Compile(units, compiler.Options{}); err == nil || !strings.Contains(err.Error(), "Unbound") {
			t.Errorf("%s: got %v, want an unbound name", use, err)
		}
	}
}

// ocamldep -sort puts other files between an interface and its implementation.
func TestInterfaceFarFromImplementation(t *testing.T) {
	units := func(list, main string) []compiler.Unit {
		return []compiler.Unit{
			intf("List", "type t val one : t val size : t -> int"), intf("Box", "val keep : List.t -> List.t"),
			impl("Box", "let keep x = x"), impl("List", list), impl("Main", main),
		}
	}
	const list = "type t = int list let unused = ref [] let one = [1] let size = List.length"
	p, err := compiler.Compile(units(list, "let () = print_int (List.size (Box.keep List.one))"), compiler.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the run", outcome{Stdout: "1"}, run(t, p, heap.Options{}))
	for want, bad := range map[string][]compiler.Unit{
		"does not match the interface": units("type t = int let one = 1", ""),
		"Unbound value":                units(list, "let _ = List.unused"),
	} {
		if _, err := compiler.Compile(bad, compiler.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
