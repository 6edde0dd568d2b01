package binprot_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const harness = `open Bin_prot.Std
let check (c : _ Bin_prot.Type_class.t) v =
  let size = c.writer.size v in
  let buf = Bin_prot.Common.create_buf size in
  assert (c.writer.write buf ~pos:0 v = size);
  for i = 0 to size - 1 do Printf.printf "%02x" (Char.code buf.{i}) done;
  assert (c.reader.read buf ~pos_ref:(ref 0) = v);
  print_endline (" " ^ Bin_prot.Shape.eval_to_digest_string c.shape)
`

// A sample is a type and one of its values.
type sample struct{ typ, value string }

type sampler struct {
	*rand.Rand
	defined []sample
}

func (r *sampler) part(depth int) sample {
	choices := 3
	if depth > 0 {
		choices = 7
	}
	switch r.IntN(choices) {
	case 0:
		return sample{"int", fmt.Sprintf("(%d)", r.Int64()>>(2+r.IntN(60))-100)}
	case 1:
		return sample{"string", fmt.Sprintf(`"%d"`, r.IntN(1000))}
	case 2:
		return r.defined[r.IntN(len(r.defined))]
	}
	a, b := r.part(depth-1), r.part(depth-1)
	tag := fmt.Sprintf("`T%x", r.Uint64())
	return []sample{
		{a.typ + " list", fmt.Sprintf("[%s; %[1]s]", a.value)},
		{a.typ + " option", fmt.Sprintf("(Some %s)", a.value)},
		{fmt.Sprintf("(%s * %s)", a.typ, b.typ), fmt.Sprintf("(%s, %s)", a.value, b.value)},
		{fmt.Sprintf("[ `None | %s of %s ]", tag, a.typ), fmt.Sprintf("(%s %s)", tag, a.value)},
	}[r.IntN(4)]
}

// definition returns the right side of a type definition, and a value.
func (r *sampler) definition() sample {
	a, b := r.part(2), r.part(2)
	record := sample{
		fmt.Sprintf("{ a : %s; b : %s }", a.typ, b.typ),
		fmt.Sprintf("{ a = %s; b = %s }", a.value, b.value),
	}
	variant := fmt.Sprintf("A | B of %s * %s | C of %s | D", a.typ, b.typ, record.typ)
	return []sample{
		a, record, {variant, "D"}, {variant, "C " + record.value},
		{variant, fmt.Sprintf("B (%s, %s)", a.value, b.value)},
	}[r.IntN(5)]
}

func TestRandomTypes(t *testing.T) {
	const count = 60
	r := &sampler{rand.New(rand.NewPCG(1, 2)), []sample{{"float", "1.5"}}}
	var source strings.Builder
	source.WriteString(harness)
	for i := range count {
		s := r.definition()
		if i == 0 { // more constructors than one byte tells apart
			s = sample{"", "K299"}
			for k := range 300 {
				s.typ += fmt.Sprintf("| K%d ", k)
			}
		}
		fmt.Fprintf(&source, "type t%d = %s [@@deriving bin_io]\nlet v%[1]d : t%[1]d = %[3]s\n", i, s.typ, s.value)
		fmt.Fprintf(&source, "let () = check bin_t%d v%[1]d\n", i)
		r.defined = append(r.defined, sample{fmt.Sprintf("t%d", i), fmt.Sprintf("v%d", i)})
	}
	if lines := strings.Count(pair.Agree(t, source.String()), "\n"); lines != count {
		t.Errorf("%d values were checked, want %d", lines, count)
	}
}
