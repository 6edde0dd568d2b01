package overwrite

import (
	"os"
	"testing"

	"github.com/graft/graft/internal/base/atomicfile"
)

// Each source here has the layout that graft prints.
func TestSourceThatLooksLikeOutput(t *testing.T) {
	for _, old := range []string{"", "let a = 1\n"} {
		t.Chdir(t.TempDir())
		create := func(name string) {
			if err := os.WriteFile(name, []byte(old), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		policy := &Policy{Wrote: func([]byte) bool { return true }}
		check := func(output, result string, want bool) {
			t.Helper()
			_, err := policy.Approve(output, atomicfile.Bytes([]byte(result)))
			if (err == nil) != want {
				t.Errorf("replacing %q in %s by %q: %v", old, output, result, err)
			}
		}
		create("a.ml")
		create("b.ml")
		policy.Input("b.ml")
		check("a.ml", "\x7fELF", false)
		check("a.ml", "<!doctype html>\n", false)
		if !lacksMark("a.ml") {
			t.Skip("the file system has no extended attributes")
		}
		check("a.ml", "let b = 2\n", false)

		create("c.ml") // which *.ml would have matched
		check("a.ml", "let b = 2\n", true)
		check("c.ml", "let b = 2\n", true)
		policy.Input("c.ml")
		check("a.ml", "let b = 2\n", false)
		policy.Written("a.ml")
		check("a.ml", "let b = 2\n", true)
	}
}
