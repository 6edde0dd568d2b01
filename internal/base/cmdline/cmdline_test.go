package cmdline

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"-open M x.ml":         `"M" "" false 0 [x.ml]`,
		"--open=M -o=out -dry": `"M" "out" true 0 []`,
		"-o -dry - -jobs 2":    `"" "-dry" false 2 [-]`,
		"x -- -dry -what":      `"" "" false 0 [x -dry -what]`,
		"-opne M":              "unknown flag -opne (did you mean -open?)",
		"-zzz":                 "unknown flag -zzz",
		"-o":                   "flag -o needs a value",
		"-jobs x":              `invalid value "x" for flag -jobs: strconv.ParseInt: parsing "x": invalid syntax`,
		"-help":                "pflag: help requested",
	} {
		fs := NewFlagSet("test")
		open := fs.String("open", "", "")
		out := fs.String("o", "", "")
		dry := fs.Bool("dry", false, "")
		jobs := fs.Int("jobs", 0, "")
		err := Parse(fs, strings.Fields(line))
		got := fmt.Sprintf("%q %q %t %d %s", *open, *out, *dry, *jobs, fs.Args())
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
