package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/mapper"
)

// treeOf returns the tree of a file for OCaml v, or nil if it has none.
func treeOf(path string, v ast.Version) *ast.File {
	if src, err := os.ReadFile(path); err == nil {
		if f, err := parseAs(v, path, src); err == nil {
			return f
		}
	}
	return nil
}

// inBatches checks paths on all cores. The check returns how many files of its batch it
// could parse, and inBatches returns how many were left out.
func inBatches(t *testing.T, paths []string, check func(batch []string) int) int {
	t.Helper()
	var checked atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(paths, 40) {
		group.Go(func() error {
			checked.Add(int64(check(batch)))
			return nil
		})
	}
	if err := group.Wait(); err != nil || checked.Load() == 0 {
		t.Fatalf("no file was checked: %v", err)
	}
	return len(paths) - int(checked.Load())
}

func checkCarry(f *ast.File, v ast.Version, relay bool) error {
	data, cargo, err := codec.Carry(f, v)
	if err != nil {
		return err
	}
	back, _, err := cargo.Decode(data)
	if err != nil {
		return err
	}
	if relay {
		err = checkRelay(data, v)
	}
	return errors.Join(err, differ("the carried tree", back, f, true))
}

// checkRelay does as a pass that is built on graft: it decodes the marks without the cargo.
func checkRelay(data []byte, v ast.Version) error {
	seen, _, err := codec.Decode(data)
	if err != nil {
		return err
	}
	again, err := codec.Encode(seen, v)
	if err == nil && !bytes.Equal(again, data) {
		err = errors.New("decoding and encoding changes the bytes")
	}
	return errors.Join(err, ast.Check(seen).Err())
}

func checkJSON(f *ast.File) error {
	data, err := codec.EncodeJSON(f)
	if err != nil {
		return err
	}
	back, err := codec.DecodeJSON(data)
	if err != nil {
		return err
	}
	return differ("the tree from JSON", back, f, true)
}

// checkVersions takes each form of a file's trees through each version. Unless it is to
// be thorough, it does so for the oldest tree only, and the rest for one version in turn.
func checkVersions(trees []*ast.File, forms []*ast.Mapper, thorough bool, turn int) (err error) {
	versions := ast.Versions()
	for age, f := range trees {
		if thorough || turn%len(trees) == age {
			err = errors.Join(err, checkJSON(f))
		}
		for i, form := range forms {
			f := form.File(f)
			for j, v := range versions {
				if full := thorough || j == turn%len(versions); full || age == 0 {
					if fault := checkCarry(f, v, full); fault != nil {
						err = errors.Join(err, fmt.Errorf("in form %d through %s: %w", i, v, fault))
					}
				}
			}
		}
	}
	return err
}

func TestDownAndUp(t *testing.T) {
	run := func(t *testing.T, paths []string, thorough bool, forms ...*ast.Mapper) (leftOut int) {
		t.Helper()
		return inBatches(t, paths, func(batch []string) (checked int) {
			for i, path := range batch {
				trees := []*ast.File{treeOf(path, ast.OCaml503), treeOf(path, ast.OCaml505)}
				trees = slices.DeleteFunc(trees, func(f *ast.File) bool { return f == nil })
				checked += min(len(trees), 1)
				if err := checkVersions(trees, forms, thorough, i); err != nil {
					t.Errorf("%s: %v", path, err)
				}
			}
			return checked
		})
	}
	// In generated code, locations tell nothing about shapes.
	everywhere := func(loc ast.Loc) *ast.Mapper {
		return &ast.Mapper{OnLoc: func(*ast.Mapper, ast.Loc) ast.Loc { return loc }}
	}
	line := &ast.Line{File: "x.ml", Number: 1}
	loc, parsed := ast.Span(line.At(3), line.At(40)), &ast.Mapper{}
	t.Run("samples", func(t *testing.T) {
		paths := slices.Concat(samples(t), sources(t, "../../../ast/codec/testdata"),
			sources(t, "../../../parse/testdata/5.4"), sources(t, "../../../parse/testdata/5.5"))
		leftOut := run(t, paths, true, parsed, everywhere(loc), everywhere(loc.Ghost()), everywhere(ast.Loc{}))
		wantCount(t, "files left out", leftOut, 0)
	})
	t.Run("installed", func(t *testing.T) {
		wantCount(t, "files left out", run(t, sources(t, oracle.Need(t, ast.OCaml503).Lib), false, parsed), 0)
	})
	t.Run("repository", func(t *testing.T) {
		wantCount(t, "files left out", run(t, repository(t), false, parsed), 58)
	})
}

func TestOldCompilers(t *testing.T) {
	// These files have newer syntax, or test syntax errors.
	rejectedInRepository := map[ast.Version]int{ast.OCaml413: 82, ast.OCaml414: 80}
	for _, v := range []ast.Version{ast.OCaml413, ast.OCaml414} {
		t.Run(v.String(), func(t *testing.T) {
			o := oracle.Need(t, v)
			helper := buildHelper(t, o)
			run := func(t *testing.T, paths []string) (rejected int) {
				t.Helper()
				return inBatches(t, paths, func(batch []string) int {
					checked, err := compareOld(o, helper, t.TempDir(), batch)
					if err != nil {
						t.Error(err)
					}
					return checked
				})
			}
			t.Run("samples", func(t *testing.T) {
				run(t, slices.Concat(samples(t), sources(t, "../../../ast/codec/testdata")))
			})
			t.Run("installed", func(t *testing.T) { run(t, sources(t, o.Lib)) })
			t.Run("repository", func(t *testing.T) {
				paths := repository(t)
				for name, reason := range misreadByOldCompilers {
					path := filepath.Join(oracle.OCamlRepo(t), name)
					paths = slices.DeleteFunc(paths, func(other string) bool { return other == path })
					if checked, err := compareOld(o, helper, t.TempDir(), []string{path}); checked == 0 || err == nil {
						t.Errorf("%s is listed as a known difference (%s), but shows none", name, reason)
					}
				}
				wantCount(t, "rejected files", run(t, paths), rejectedInRepository[v])
			})
		})
	}
}

// misreadByOldCompilers lists the files of the repository on which graft is known to differ from them.
var misreadByOldCompilers = map[string]string{
	"testsuite/tests/parsing/prefix_op.ml": "they drop the attribute in -(1[@a])",
}

// buildHelper compiles the codec's helper, which is many times as fast as interpreting it.
func buildHelper(t *testing.T, o *oracle.OCaml) string {
	t.Helper()
	source, err := os.ReadFile("../../../ast/codec/testdata/marshal.ml")
	cmd := o.Command("ocamlopt", "-w", "-a", "-I", "+compiler-libs",
		"ocamlcommon.cmxa", "helper.ml", "-o", "helper.exe")
	cmd.Dir = t.TempDir()
	if err := errors.Join(err, os.WriteFile(filepath.Join(cmd.Dir, "helper.ml"), source, 0o666)); err != nil {
		t.Fatal(err)
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(cmd.Dir, "helper.exe")
}

// askOCaml sends requests to that helper, and returns its complaints.
func askOCaml(o *oracle.OCaml, helper string, requests []string) string {
	cmd := exec.Command(helper)
	cmd.Env = append(cmd.Environ(), o.Vars...)
	cmd.Stdin = strings.NewReader(strings.Join(requests, "\n"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Sprintf("%s%v", out, err)
	}
	return string(out)
}

// compareOld checks, for each file that the compiler parses, that graft parses it too,
// that the compiler's tree decodes to graft's and goes back unchanged, and that the
// compiler dumps graft's tree as it dumps its own. It keeps its scratch files in dir.
func compareOld(o *oracle.OCaml, helper, dir string, paths []string) (checked int, _ error) {
	v := o.Version
	var faults []error
	scratch := func(i int, role string) string { return filepath.Join(dir, fmt.Sprint(i, role)) }
	var requests []string
	for i, path := range paths {
		requests = append(requests, "try\t"+path+"\t"+scratch(i, "theirs"))
	}
	if out := askOCaml(o, helper, requests); out != "" {
		faults = append(faults, errors.New(out))
	}
	requests = nil
	for i, path := range paths {
		data, err := os.ReadFile(scratch(i, "theirs"))
		if err != nil {
			continue // the compiler rejects it
		}
		checked++
		ours := treeOf(path, v)
		if ours == nil {
			faults = append(faults, fmt.Errorf("%s: only graft rejects it", path))
			continue
		}
		theirs, _, err := codec.Decode(data)
		if err == nil {
			err = errors.Join(differ("the decoded tree", theirs, ours, false),
				save(scratch(i, "back"), theirs, v), save(scratch(i, "ours"), ours, v))
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path, err))
		}
		requests = append(requests, "compare\t"+scratch(i, "theirs")+"\t"+scratch(i, "back"),
			"dumps\t"+scratch(i, "theirs")+"\t"+scratch(i, "ours"))
	}
	if out := askOCaml(o, helper, requests); out != "" {
		faults = append(faults, errors.New(out))
	}
	return checked, errors.Join(faults...)
}

func save(path string, f *ast.File, v ast.Version) error {
	data, err := codec.Encode(f, v)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

// The compiler's settings and the cookies reach a pass of any version, in its form.
func TestContextIsTranslated(t *testing.T) {
	const context = `[@@@ocaml.ppx.context { tool_name = "ocamlc"; include_dirs = ["i"]; %s
		cookies = [("c", fun x y -> try x with effect E, k -> y)] }]`
	read := func(settings string) *ast.File {
		f, err := parseAs(ast.OCaml503, "x.ml", fmt.Appendf(nil, context, settings))
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	single, pair := read(`load_path = ["v"];`), read(`hidden_include_dirs = []; load_path = (["v"], []);`)
	for _, given := range []*ast.File{single, pair} {
		for _, v := range ast.Versions() {
			var s mapper.Session
			data, cargo, err := codec.Carry(s.Host().Attach(s.Host().Detach(given), v), v)
			if err != nil {
				t.Fatal(err)
			}
			got, _, err := cargo.Decode(data)
			if err != nil {
				t.Fatal(err)
			}
			want := single
			if v >= ast.OCaml502 {
				want = pair
			}
			if err := differ("the context", got, want, false); err != nil {
				t.Errorf("for %s: %v", v, err)
			}
		}
	}
}
