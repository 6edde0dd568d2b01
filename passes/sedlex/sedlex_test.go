package sedlex_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/sedlex"
)

var pair = peer.Pair{
	Passes: []*mapper.Pass{sedlex.Pass}, Originals: []string{"sedlex.ppx"}, Libraries: []string{"sedlex"},
}

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", sedlex.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestBesideTheOriginal(t *testing.T) { pair.Golden(t, "testdata/peer/*.txtar") }

// randomRegexp draws from code points that lie at the edges of the tables' pages.
func randomRegexp(r *rand.Rand, depth int) string {
	sets := []string{
		"0", "'a'", "254", "255 .. 256", "0 .. 510", "511 .. 0x10000", "0x10FFFF", "any",
		"Compl 'a'", "Compl (0 .. 255)",
	}
	if depth == 0 {
		return sets[r.IntN(len(sets))]
	}
	forms := []string{
		"%s, %s", "%s | %s", "Star (%s), %s", "%s, Opt (%s)", "Plus (%s) | %s, eof", "Rep ((%s), 0 .. 2), %s",
	}
	return "(" + fmt.Sprintf(forms[r.IntN(len(forms))], randomRegexp(r, r.IntN(depth)), randomRegexp(r, 0)) + ")"
}

// Each lexer prints a digest of its rule, its length and its last mark on all short texts.
func TestRandomLexersBesideTheOriginal(t *testing.T) {
	const lexers = 30
	r := rand.New(rand.NewPCG(1, 2))
	source := `
		let codes = [0; 97; 254; 255; 256; 510; 511; 0xFFFF; 0x10000; 0x10001; 0x10FFFE; 0x10FFFF]
		let rec texts n =
		  if n = 0 then [[]] else [] :: List.concat_map (fun t -> List.map (fun c -> c :: t) codes) (texts (n - 1))
		let check lexer =
		  let outcome text =
		    let b = Sedlexing.from_int_array (Array.of_list text) in
		    let rule = lexer b in
		    let length = Sedlexing.lexeme_length b in
		    Printf.sprintf "%d %d %d" rule length (Sedlexing.backtrack b) in
		  print_endline (Digest.to_hex (Digest.string (String.concat "," (List.map outcome (texts 3)))))
	`
	for range lexers {
		source += fmt.Sprintf("let () = check (fun b -> match%%sedlex b with %s -> 0 | %s -> 1 | %s -> 2 | _ -> 3)\n",
			randomRegexp(r, 3), randomRegexp(r, 3), randomRegexp(r, 1))
	}
	if got := strings.Count(pair.Agree(t, source), "\n"); got != lexers {
		t.Errorf("%d of %d lexers ran", got, lexers)
	}
}

// With 300 rules, each in a page of its own, no table's numbers fit in a byte.
func TestWideTables(t *testing.T) {
	var cases string
	for rule := range 300 {
		cases += fmt.Sprintf("| %d -> %d\n", 0x10000+257*rule, rule)
	}
	got := pair.Run(t, "let lexer b = match%sedlex b with "+cases+`| _ -> -1
		let () =
		  for code = 0xFF00 to 0x24000 do
		    let rule = lexer (Sedlexing.from_int_array [| code |]) in
		    if rule >= 0 then Printf.printf "| %d -> %d\n" code rule
		  done`)
	if got != cases {
		t.Errorf("the lexer matches\n%s", got)
	}
}
