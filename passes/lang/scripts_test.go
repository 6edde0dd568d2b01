package lang_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver"
	"github.com/graft/graft/internal/oracle"
	"github.com/graft/graft/passes"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"graft": func() { driver.Main(passes.All()...) }})
}

// TestPrograms runs testdata/run/*.txtar on each back end.
func TestPrograms(t *testing.T) { onEachBackend(t, "testdata/run") }

// TestCourse runs the programs of Nand2Tetris, whose folder projects is $PROJECTS.
func TestCourse(t *testing.T) {
	onEachBackend(t, "testdata/course", "PROJECTS="+filepath.Join(oracle.Suite(t, "GRAFT_NAND2TETRIS"), "projects"))
}

// onEachBackend runs the scripts in dir. Besides testscript's own, a script has:
//
//	run STATUS ARG…      graft run on the back end at hand, which must end with STATUS
//	pixels FILE X Y W H  prints that part of a PNG, with # for black
//	windows FILE         gives FILE a byte order mark and CRLF, and no last line end
//	words FILE           the output starts with the second row of a .cmp file
//	$EXAMPLES            the examples folder
func onEachBackend(t *testing.T, dir string, vars ...string) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	for _, backend := range []string{"bytecode", "native", "ocamlopt"} {
		t.Run(backend, func(t *testing.T) {
			vars := append([]string{"EXAMPLES=" + examples}, vars...)
			switch {
			case backend == "ocamlopt":
				vars = append(vars, oracle.Need(t, ast.DefaultVersion).Vars...)
			case backend == "native" && runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64":
				t.Skip("there is no native code for this system")
			}
			testscript.Run(t, testscript.Params{
				Dir: dir,
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"run":     func(ts *testscript.TestScript, _ bool, args []string) { run(ts, backend, args[0], args[1:]) },
					"pixels":  pixels,
					"windows": windows,
					"words":   words,
				},
				Setup: func(env *testscript.Env) error {
					for _, setting := range vars {
						name, value, _ := strings.Cut(setting, "=")
						if name == "PATH" { // keep the folder that has graft
							value += string(filepath.ListSeparator) + env.Getenv(name)
						}
						env.Setenv(name, value)
					}
					return nil
				},
			})
		})
	}
}

func run(ts *testscript.TestScript, backend, want string, args []string) {
	status, err := 0, ts.Exec("graft", append([]string{"run", "-backend", backend}, args...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != want {
		ts.Fatalf("the exit status is %d, want %s", status, want)
	}
}

func pixels(ts *testscript.TestScript, _ bool, args []string) {
	picture, err := png.Decode(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	if size := picture.Bounds().Size(); size.X != 512 || size.Y != 256 {
		ts.Fatalf("the picture's size is %v", size)
	}
	var left, top, width, height int
	_, err = fmt.Sscan(strings.Join(args[1:], " "), &left, &top, &width, &height)
	ts.Check(err)
	for y := range height {
		row := bytes.Repeat([]byte("."), width)
		for x := range row {
			if red, _, _, _ := picture.At(left+x, top+y).RGBA(); red == 0 {
				row[x] = '#'
			}
		}
		fmt.Fprintf(ts.Stdout(), "%s\n", row)
	}
}

func windows(ts *testscript.TestScript, _ bool, args []string) {
	text := strings.ReplaceAll(strings.TrimSpace(ts.ReadFile(args[0])), "\n", "\r\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("\uFEFF"+text), 0o666))
}

func words(ts *testscript.TestScript, _ bool, args []string) {
	_, row, _ := strings.Cut(ts.ReadFile(args[0]), "\n")
	want, got := strings.Fields(strings.ReplaceAll(row, "|", " ")), strings.Fields(ts.ReadFile("stdout"))
	if len(want) == 0 || len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		ts.Fatalf("got %v, want %v", got, want)
	}
}
