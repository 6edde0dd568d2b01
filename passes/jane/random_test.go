package jane_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/binprot"
	"github.com/graft/graft/passes/jane/compare"
	"github.com/graft/graft/passes/jane/hash"
	"github.com/graft/graft/passes/jane/sexpconv"
)

// A member is a pass whose derivers are tried on random types.
type member struct {
	pass     *mapper.Pass
	derivers string
	library  string // that its code needs besides Base, if any
	opens    string // what the program starts with for it, if anything

	// report is a function from a list of values to a line of text. $ stands for the name of their type.
	report string
}

var members = []member{
	{pass: compare.Pass, derivers: "compare, equal", report: `each_pair (fun a b ->
		Printf.sprintf "%d%s" (compare_$ a b) (if equal_$ a b then "=" else ""))`},
	{pass: hash.Pass, derivers: "hash", report: `each (fun x ->
		Printf.sprintf "%d/%d" (hash_$ x) (Hash.run ~seed:7 hash_fold_$ x))`},
	{pass: sexpconv.Pass, derivers: "sexp", library: "sexplib0", report: `each (fun x ->
		let sexp = sexp_of_$ x in
		assert (Poly.equal ($_of_sexp sexp) x);
		Sexp.to_string sexp)`},
	{pass: binprot.Pass, derivers: "bin_io", library: "bin_prot", opens: "open Bin_prot.Std", report: `fun values ->
		Bin_prot.Shape.eval_to_digest_string bin_shape_$ ^ " " ^ each (fun x ->
			let buffer = Bin_prot.Common.create_buf (bin_size_$ x) and pos_ref = ref 0 in
			let size = bin_write_$ buffer ~pos:0 x in
			assert (Poly.equal (bin_read_$ buffer ~pos_ref) x && !pos_ref = size && size = bin_size_$ x);
			String.escaped (String.init size ~f:(Bigarray.Array1.get buffer))) values`},
}

const reporters = `
let each f values = String.concat ~sep:" " (List.map values ~f)
let each_pair f values = each (fun a -> each (f a) values) values
`

func TestRandomTypesAgreeWithOriginals(t *testing.T) {
	const types, valuesOfEach = 60, 8
	pair := peer.Pair{Libraries: []string{"base"}}
	var derivers []string
	var header strings.Builder
	for _, m := range members {
		pair.Passes = append(pair.Passes, m.pass)
		pair.Originals = append(pair.Originals, "ppx_"+m.pass.Name)
		pair.Libraries = append(pair.Libraries, strings.Fields(m.library)...)
		derivers = append(derivers, m.derivers)
		fmt.Fprintln(&header, m.opens)
	}
	deriving := "[@@deriving " + strings.Join(derivers, ", ") + "]"

	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			var source strings.Builder
			source.WriteString("open Base\n" + header.String() + reporters)
			g := newGenerator(seed)
			for i := range types {
				definition, instance := g.define()
				name := fmt.Sprint("u", i)
				fmt.Fprintf(&source, "%s %s\ntype %s = %s %s\n", definition, deriving, name, instance.text, deriving)
				fmt.Fprintf(&source, "let values : %s list = %s\n", name, list(instance, valuesOfEach, maxDepth))
				for _, m := range members {
					report := strings.ReplaceAll(m.report, "$", name)
					fmt.Fprintf(&source, "let () = Stdlib.print_endline (%q ^ (%s) values)\n",
						name+" "+m.derivers+": ", report)
				}
			}
			defer func() {
				if t.Failed() {
					t.Log(source.String())
				}
			}()
			if got, want := strings.Count(pair.Agree(t, source.String()), "\n"), types*len(members); got != want {
				t.Errorf("the program printed %d lines, want %d", got, want)
			}
		})
	}
}
