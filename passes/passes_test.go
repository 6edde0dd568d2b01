package passes_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/kballard/go-shellquote"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver"
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes"
	"github.com/graft/graft/passes/blob"
	"github.com/graft/graft/passes/coverage"
	"github.com/graft/graft/passes/deriving"
	"github.com/graft/graft/passes/getenv"
	"github.com/graft/graft/passes/here"
	"github.com/graft/graft/passes/inlinetest"
	"github.com/graft/graft/passes/interpolate"
	"github.com/graft/graft/passes/jane/moduletimer"
	"github.com/graft/graft/passes/let"
	"github.com/graft/graft/passes/optcomp"
)

// TestMain makes "PROG as-pass NAME ARG… IN OUT" the stand-alone form of a pass.
func TestMain(m *testing.M) {
	for _, p := range passes.All() {
		if len(os.Args) > 2 && os.Args[1] == "as-pass" && os.Args[2] == p.Name {
			os.Args = slices.Delete(os.Args, 1, 3)
			mapper.Main(p)
			return
		}
	}
	m.Run()
}

func TestChains(t *testing.T) { passtest.Run(t, "testdata/*.txtar", passes.All()...) }

func TestListIsInOrder(t *testing.T) {
	if !slices.IsSortedFunc(passes.All(), func(a, b *mapper.Pass) int { return strings.Compare(a.Name, b.Name) }) {
		t.Error("the passes are not in order of name")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rewrite parses source and runs one step. It returns the tree before and after.
func rewrite(t *testing.T, input driver.Input, step driver.Step) (before, after *ast.File) {
	t.Helper()
	unit := must(input.Parse())
	before = unit.Tree
	if err := (driver.Chain{step}).Run(context.Background(), unit); err != nil || unit.Errors != nil {
		t.Fatal(err, unit.Errors)
	}
	return before, unit.Tree
}

func TestSameTreeInAndOutOfProcess(t *testing.T) {
	const path = "testdata/all.ml"
	self, input := must(os.Executable()), driver.Input{Name: path, Data: must(os.ReadFile(path))}
	t.Setenv("GREETING", "hello")
	for _, p := range []*mapper.Pass{blob.Pass, deriving.Pass, getenv.Pass, here.Pass, inlinetest.Pass, interpolate.Pass, let.Pass, optcomp.Pass} {
		t.Run(p.Name, func(t *testing.T) {
			args := map[string][]string{"test": {"-run"}, "here": {"-dirname", "my lib"}}[p.Name]
			before, want := rewrite(t, input, must(driver.Linked(p, args...)))
			if before == want {
				t.Fatalf("%s has nothing for this pass", path)
			}
			args = append([]string{"as-pass", p.Name}, args...)
			if _, got := rewrite(t, input, driver.Executable(driver.DefaultTimeout, self, args...)); !ast.Equal(got, want) {
				t.Errorf("as an executable: %s", ast.Diff(got, want, true))
			}

			var dump strings.Builder
			if err := printer.Dump(&dump, want, printer.DumpOptions{}); err != nil {
				t.Fatal(err)
			}
			command := shellquote.Join(append([]string{self}, args...)...)
			got, err := oracle.Need(t, ast.OCaml503).Command("ocamlc", "-stop-after", "parsing", "-dparsetree", "-ppx", command, path).CombinedOutput()
			if err != nil || string(got) != dump.String() {
				t.Errorf("under ocamlc -ppx: %v\n%s", err, udiff.Unified("in process", "ocamlc", dump.String(), string(got)))
			}
		})
	}
}

func TestHintsKnowOfExternalPasses(t *testing.T) {
	unit := must(driver.Input{Name: "x.ml", Data: []byte(`let x = [%getnev "A"]`)}.Parse())
	step := driver.Executable(driver.DefaultTimeout, must(os.Executable()), "as-pass", "getenv")
	if err := (driver.Chain{step}).Run(context.Background(), unit); err != nil {
		t.Fatal(err)
	}
	errs := unit.Session.Host().Leftovers(unit.Tree, nil)
	if len(errs) != 1 || len(errs[0].Notes) != 1 || errs[0].Notes[0].Message != "Did you mean getenv?" {
		t.Errorf("got %v, with no hint", errs)
	}
}

// triggered lists the passes that wait for syntax of their own.
func triggered() []*mapper.Pass {
	return slices.DeleteFunc(passes.All(), func(p *mapper.Pass) bool {
		return p == coverage.Pass || p == moduletimer.Pass || p.Operands != ""
	})
}

func TestIdlePassCopiesNothing(t *testing.T) {
	for name, source := range map[string]string{
		"nothing for any pass":   "(** Doc. *) let f = function Some x -> x [@inline] | None -> 0 type t = A",
		"the names of others":    "type t = A [@other] [@@deriving other] let x = [%other 1] [%%other]",
		"our names out of place": "type t = [%here] * [%blob] * [%getenv] * [%bind] * [%string] * [%test] * [%if] let f = function A -> 0",
	} {
		for _, p := range triggered() {
			if before, after := rewrite(t, driver.Input{Name: "x.ml", Data: []byte(source)}, must(driver.Linked(p))); before != after {
				t.Errorf("%s: pass %s copied the file", name, p.Name)
			}
		}
	}
}

// What a chain allocates does not depend on the size of a file that does not use it.
func TestIdleChainAllocatesNothingPerNode(t *testing.T) {
	var chain driver.Chain
	for _, p := range triggered() {
		chain = append(chain, must(driver.Linked(p)))
	}
	allocations := func(copies int) float64 {
		source := strings.Repeat("module M = struct (** Doc. *) type t = A let f = function A -> [1] end ", copies)
		unit := must(driver.Input{Name: "x.ml", Data: []byte(source)}.Parse())
		return testing.AllocsPerRun(3, func() {
			unit.Session = mapper.Session{}
			if err := chain.Run(context.Background(), unit); err != nil {
				t.Fatal(err)
			}
		})
	}
	if small, large := allocations(1), allocations(1000); large > small+10 {
		t.Errorf("%v allocations for one module, but %v for 1000", small, large)
	}
}
