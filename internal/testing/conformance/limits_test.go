package conformance

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/ast/printer"
)

// A counter is a writer that keeps only the length of its input.
type counter int

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

// A cost is a number of bytes that a stage allocated or wrote.
type cost struct {
	what  string
	bytes int
}

// costs sends src through every stage.
func costs(t *testing.T, src string) (list []cost) {
	t.Helper()
	stage := func(name string, run func(io.Writer) error) {
		var before, after runtime.MemStats
		var written counter
		runtime.ReadMemStats(&before)
		if err := run(&written); err != nil {
			t.Fatalf("%s: %.500s", name, err)
		}
		runtime.ReadMemStats(&after)
		list = append(list, cost{name + " allocates", int(after.TotalAlloc - before.TotalAlloc)},
			cost{name + " writes", int(written)})
	}
	var f *ast.File
	var text bytes.Buffer
	var data []byte
	stage("parse", func(io.Writer) (err error) {
		f, err = parseFile("long.ml", []byte(src))
		return err
	})
	stage("check", func(io.Writer) error { return checkInvariants(f) })
	stage("dump", func(w io.Writer) error { return printer.Dump(w, f, printer.DumpOptions{}) })
	stage("print", func(w io.Writer) error { return printer.Fprint(io.MultiWriter(w, &text), f, printer.Options{}) })
	stage("parse again", func(io.Writer) error {
		back, err := parseFile(f.Name, text.Bytes())
		if err != nil {
			return err
		}
		return differ("the tree", back, f, false)
	})
	stage("encode", func(w io.Writer) (err error) {
		data, err = codec.Encode(f, ast.OCaml503)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
	stage("decode", func(io.Writer) error {
		back, _, err := codec.Decode(data)
		if err != nil {
			return err
		}
		return differ("the tree", back, f, true)
	})
	stage("map", func(io.Writer) error {
		ghosts := &ast.Mapper{OnLoc: func(_ *ast.Mapper, l ast.Loc) ast.Loc { return l.Ghost() }}
		if mapped := ghosts.File(f); ast.Equal(mapped, f) || !ast.Same(mapped, f) {
			return errors.New("expected a change in locations only")
		}
		return checkIdentity(f)
	})
	return list
}

// Bytes stand in for time, which is too noisy to test.
func TestLongShapesAreLinear(t *testing.T) {
	const (
		long, short = 100_000, 10_000
		// Linear growth is 10 and quadratic 100. The rest is for buffers that
		// double, and for longer numbers in positions.
		maxGrowth = 30
		fixedCost = 1 << 20
	)
	archive, err := txtar.ParseFile("testdata/long.txtar")
	if err != nil || len(archive.Files) == 0 {
		t.Fatalf("no shapes: %v", err)
	}
	for _, shape := range archive.Files {
		t.Run(shape.Name, func(t *testing.T) {
			before, rest, _ := strings.Cut(string(shape.Data), "«")
			unit, after, _ := strings.Cut(rest, "»")
			base := costs(t, before+strings.Repeat(unit, short)+after)
			for i, c := range costs(t, before+strings.Repeat(unit, long)+after) {
				if c.bytes > maxGrowth*base[i].bytes+fixedCost {
					t.Errorf("%s %d bytes at length %d, but %d at length %d", c.what,
						base[i].bytes, short, c.bytes, long)
				}
			}
		})
	}
}

func TestTooDeepIsRefused(t *testing.T) {
	for _, unit := range []string{"lazy (", "f; ", "1 :: ", "fun x -> "} {
		src := "let _ = " + strings.Repeat(unit, ast.MaxDepth+1) + "x" + strings.Repeat(")",
			strings.Count(unit, "(")*(ast.MaxDepth+1))
		if _, err := parseFile("deep.ml", []byte(src)); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%q repeated: got %v, want an error that names the limit", unit, err)
		}
	}
}
