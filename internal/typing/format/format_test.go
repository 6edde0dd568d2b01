package format_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/internal/typing/format"
)

func show(c format.Constant) string {
	b, ok := c.(format.Block)
	if !ok {
		return fmt.Sprintf("%#v", c)
	}
	text := fmt.Sprintf("[%d:", b.Tag)
	for _, field := range b.Fields {
		text += " " + show(field)
	}
	return text + "]"
}

func TestConstant(t *testing.T) {
	for text, want := range map[string]string{
		"%d%s%a%t%!%r":  `0 1 2 3 4 5`,
		"a%%%,":         `[0: "a"] [0: "%"]`,
		"%+-*.2f":       `[1: [0: 102 32 "-+" 1 [0: 2] "%+.2f"]]`,
		"%#Lx":          `[1: [0: 120 76 "#" 0 0 "%#x"]]`,
		"%_[a-c%%-]":    `[2: [1: [0: 91 32 "" 0 0 "%-abc"]]]`,
		"%{%*d%}":       `[3: "%i%i"]`,
		"%(%s%)":        `[4: [0: 1 0]]`,
		"@;<2 -1>@;<@]": `[5: [0: 2 -1] "@;<2 -1>"] [5: [0: 1 0] "@;"] [0: "<"] [5: 0 "@]"]`,
		"@<3>@@@x@.":    `[5: [1: 3] "@<3>"] [5: [2: "@"] "@@"] [5: [3: 120] "@x"] [5: 4 "@."]`,
		"@[<v>@{":       `[6: [0: [0: "<v>"] 0]] [7: 0]`,
	} {
		directives, err := format.Parse(text)
		var got []string
		for _, d := range directives {
			got = append(got, show(d.Constant()))
		}
		if got := strings.Join(got, " "); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

// verdict is a format's error, or else the canonical format of its type.
func verdict(text string) string {
	directives, err := format.Parse(text)
	if err != nil {
		return err.Error()
	}
	summary := format.Directive{Kind: format.Summary, Inner: directives}.Constant()
	return strings.TrimSuffix(strings.TrimPrefix(show(summary), `[3: "`), `"]`)
}

const judge = `let () = In_channel.input_lines stdin |> List.iter (fun s -> print_endline (
  match CamlinternalFormat.fmt_ebb_of_string ~legacy_behavior:false s with
  | Fmt_EBB _ -> (
      match CamlinternalFormat.fmt_ebb_of_string ("%{" ^ s ^ "%}") with
      | Fmt_EBB (Format_arg (_, types, _)) -> CamlinternalFormat.string_of_fmtty types
      | _ | (exception Failure _) -> "accepted")
  | exception Failure message -> message))`

func TestAgainstOCaml(t *testing.T) {
	ocaml := oracle.Need(t, ast.OCaml503)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices string) string {
		all := strings.Split(choices, "|")
		return all[random.IntN(len(all))]
	}
	var texts []string
	for range 20000 {
		flags := "||||||-|0|+| |#"
		texts = append(texts, pick("||x|%d|@[<v %d>|@;<1 2>|@<3>|@|@{<%s>|@%%")+"%"+pick("|||_")+pick(flags)+pick(flags)+
			pick("|||5|*")+pick("||||.2|.*|.")+
			pick("d|i|u|x|o|ld|nX|Lu|l|n|N|s|S|c|C|b|f|F|h|g|a|t|r|!|%|@|,|z|_||[a-z]|[^]%%]|[%a]|[a-%]|[a|{%d%}|(%s%_r%)|(%{%c%}%)|(%}|{"))
	}
	script := filepath.Join(t.TempDir(), "judge.ml")
	if err := os.WriteFile(script, []byte(judge), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := ocaml.Command("ocaml", script)
	cmd.Stdin = strings.NewReader(strings.Join(texts, "\n") + "\n")
	out, err := cmd.CombinedOutput()
	want := strings.Split(string(out), "\n")
	if err != nil || len(want) != len(texts)+1 {
		t.Fatalf("%v\n%.2000s", err, out)
	}
	wrong := 0
	for i, text := range texts {
		if got := verdict(text); got != want[i] && (want[i] != "accepted" || strings.HasPrefix(got, "invalid")) {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want[i])
			wrong++
			if wrong == 15 {
				break
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"%-5.2f", "@[<v %d>@;<1 2>", "%(%{%d%}%)", "%_[^a-z]", "%--", strings.Repeat("%(", 200) + strings.Repeat("%)", 200)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		directives, err := format.Parse(text)
		if err != nil {
			return
		}
		format.Value(text, directives)
		if canonical := verdict(text); verdict(canonical) != canonical {
			t.Errorf("%q has the type of %q, which has the type of %q", text, canonical, verdict(canonical))
		}
	})
}
