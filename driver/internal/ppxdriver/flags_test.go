package ppxdriver

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/internal/base/cmdline"
	"github.com/graft/graft/mapper"
)

// parseLine parses arguments for a driver with ppxlib and one pass, which has -name and -loud.
func parseLine(line string) (*run, error) {
	pass := &mapper.Pass{Name: "p", Setup: func(fs *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		fs.String("name", "", "")
		fs.Bool("loud", false, "")
		return nil
	}}
	r := &run{
		Driver: Driver{Ppxlib: true},
		config: &pipeline.Config{Reader: &files.Reader{}, Writer: &files.Writer{}},
		late:   []*linkedPass{{Pass: pass}},
	}
	fs := cmdline.NewFlagSet("test")
	r.declare(fs)
	return r, r.parse(fs, strings.Fields(line))
}

func TestEachArgumentGoesToItsOwner(t *testing.T) {
	for _, c := range []struct{ line, input, pass, ppxlib string }{
		{"-theirs 1 -name n -o out --impl a.mock -dump-ast", "a.mock", "-name n", "-theirs 1"},
		{"-loud a.ml", "a.ml", "-loud", ""},
		{"-theirs a.ml", "a.ml", "", "-theirs"},
		{"-theirs b.ml -intf a.mli", "a.mli", "", "-theirs b.ml"},
		{"-name -o -theirs=1 -pretty -styler s a.ml", "a.ml", "-name -o", "-theirs=1 -pretty"},
		{"--as-ppx -name=n -theirs 1 2 in out", "in", "-name=n", "-theirs 1 2"},
	} {
		r, err := parseLine(c.line)
		if err != nil || len(r.inputs) != 1 {
			t.Fatalf("%s: %v, with the inputs %v", c.line, err, r.inputs)
		}
		got := []string{r.inputs[0].Path, strings.Join(r.late[0].args, " "), strings.Join(r.forPpxlib, " ")}
		if want := []string{c.input, c.pass, c.ppxlib}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range []string{"-as-ppx in", "-name", "-- - -=", "-keywords +", "-theirs a.ml -o"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		r, _ := parseLine(line)
		if words := len(strings.Fields(line)); len(r.inputs)+len(r.late[0].args) > words {
			t.Errorf("%d words became the inputs %v and the arguments %q", words, r.inputs, r.late[0].args)
		}
	})
}
