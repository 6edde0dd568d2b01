package jane_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
	"github.com/graft/graft/passes/jane"
)

// Two module types are equal only if they list their values in one order. So an interface that
// the originals have compiled fits our code only if we keep to their order, which is written here.
func TestOrderOfValues(t *testing.T) {
	const (
		group  = "type t = A of u and u = B of t "
		record = "type t = { a : int; mutable b : int } "
		direct = " Direct iter fold for_all exists to_list map set_all_mutable_fields"
		sum    = "a b is_a is_b a_val b_val Variants a b fold iter map make_matcher to_rank to_name descriptions"
	)
	for _, test := range []struct{ source, signature, structure string }{
		{
			group + "[@@deriving hash]",
			"hash_fold_t hash hash_fold_u hash_u",
			"hash_fold_t hash_fold_u hash hash_u",
		},
		{
			group + "[@@deriving compare ~localize]",
			"compare compare__local compare_u compare_u__local",
			"compare__local compare_u__local compare compare_u",
		},
		{
			record + "[@@deriving bin_write ~localize]",
			"bin_size_t bin_size_t__local bin_write_t bin_write_t__local bin_writer_t",
			"bin_size_t__local bin_size_t bin_write_t__local bin_write_t bin_writer_t",
		},
		{
			record + "[@@deriving fields]",
			"b set_b a Fields names b a fold make_creator create map iter for_all exists to_list map_poly" + direct,
			"b set_b a Fields names b a make_creator create map iter fold map_poly for_all exists to_list" + direct,
		},
		{"type t = A | B of int [@@deriving variants]", sum, sum},
	} {
		source := "module type S = sig " + test.source + " end module M = struct " + test.source + " end"
		expanded := peer.Pair{Passes: []*mapper.Pass{jane.Pass}}.Expand(t, source)
		file, err := parse.Implementation("output.ml", []byte(expanded), parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		modules := file.Items[len(file.Items)-2:] // helpers come first
		for i, want := range []string{"S " + test.signature, "M " + test.structure} {
			if got := strings.Join(exported(modules[i]), " "); got != want {
				t.Errorf("%s\n got %s\nwant %s", test.source, got, want)
			}
		}
	}
}

// exported lists the modules and values that root defines, but for values that a later one hides.
func exported(root ast.Node) (names []string) {
	moduleStart := 0
	addModule := func(name string) {
		names = append(names, name)
		moduleStart = len(names)
	}
	addValue := func(name string) {
		if i := slices.Index(names[moduleStart:], name); i >= 0 {
			names = slices.Delete(names, moduleStart+i, moduleStart+i+1)
		}
		names = append(names, name)
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ModuleTypeDecl:
			addModule(n.Name.Text)
		case *ast.ModuleDecl:
			addModule(n.Name.Text)
		case *ast.ModuleBinding:
			addModule(n.Name.Text)
		case *ast.ValueDecl:
			addValue(n.Name.Text)
		case *ast.Binding:
			if v, ok := n.Pattern.(*ast.VarPattern); ok {
				addValue(v.Name.Text)
			}
			return false
		}
		return true
	})
	return names
}
