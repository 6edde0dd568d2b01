// Package golden runs archives of small cases for the parser and the printer.
// Each file of an archive is an input, a line with the arrow ==>, and the result.
package golden

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/graft/graft/ast"
)

const arrow = "==>\n"

// Run checks each case of the archive in a file. With UPDATE_GOLDEN=1 in the
// environment, it rewrites the results instead.
func Run(t *testing.T, file string, result func(name, input string) string) {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil || len(archive.Files) == 0 {
		t.Fatalf("no cases in %s: %v", file, err)
	}
	update := os.Getenv("UPDATE_GOLDEN") != ""
	for i, f := range archive.Files {
		input, want, _ := strings.Cut(string(f.Data), arrow)
		if got := result(f.Name, strings.TrimSuffix(input, "\n")); update {
			archive.Files[i].Data = []byte(input + arrow + got)
		} else if got != want {
			t.Errorf("%s:\n%s", f.Name, udiff.Unified("want", "got", want, got))
		}
	}
	if update {
		if err := os.WriteFile(file, txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// Version returns the version that the last folder of a case's name spells, as
// in "5.4/tuple.ml", or zero.
func Version(name string) ast.Version {
	v, _ := ast.ParseVersion(path.Base(path.Dir(name)))
	return v
}
