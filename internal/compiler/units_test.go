package compiler_test

import (
	"strings"
	"testing"

	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/parse"
)

// ocamldep -sort puts other files between an interface and its implementation.
func TestInterfaceFarFromImplementation(t *testing.T) {
	intf := func(name, text string) compiler.Unit {
		return compiler.Unit{Name: name, Intf: must(parse.Interface(name+".mli", []byte(text), parse.Options{}))}
	}
	impl := func(name, text string) compiler.Unit {
		return compiler.Unit{Name: name, Impl: must(parse.Implementation(name+".ml", []byte(text), parse.Options{}))}
	}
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
