package conformance

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/testing/oracle"
)

// BenchmarkStages is for profiles of one stage on real source.
func BenchmarkStages(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(oracle.Need(b, ast.OCaml503).Lib, "*.ml"))
	var src []byte
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		src = append(src, text...)
	}
	f, err := parseFile("all.ml", src)
	if err != nil {
		b.Fatal(err)
	}
	for name, stage := range map[string]func() error{
		"parse": func() error { _, err := parseFile(f.Name, src); return err },
		"print": func() error { return printer.Fprint(io.Discard, f, printer.Options{}) },
		"dump":  func() error { return printer.Dump(io.Discard, f, printer.DumpOptions{}) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			b.ReportAllocs()
			for b.Loop() {
				if err := stage(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
