package guesttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/kballard/go-shellquote"
	"golang.org/x/tools/txtar"
)

// Golden runs the cases in each archive that glob matches. A section named "$ ARG…" holds
// the [Outcome] of "graft run ARG…", beside the other sections as files and a copy of the
// folder examples. A last argument "<TEXT" is a line of standard input, with \n for more.
// A section named "? FILE X Y W H" holds that part of a picture that a run has saved.
//
// Each case runs on every back end, and once more with CRLF line ends and a byte order
// mark. UPDATE_GOLDEN=1 rewrites the outcomes.
func Golden(t *testing.T, glob, examples string) {
	for _, path := range archives(t, glob) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			check(t, err)
			if os.Getenv("UPDATE_GOLDEN") != "" {
				eachCase(t, archive, extract(t, archive, examples, strings.Clone), Bytecode(),
					func(f *txtar.File, got string) { f.Data = []byte(got) })
				check(t, os.WriteFile(path, txtar.Format(archive), 0o666))
			}
			compare := func(t *testing.T, dir string, b Backend) {
				eachCase(t, archive, dir, b, func(f *txtar.File, got string) {
					if got != string(f.Data) {
						t.Errorf("%s\n%s", f.Name, udiff.Unified("want", "got", string(f.Data), got))
					}
				})
			}
			Backends(t, func(t *testing.T, b Backend) { compare(t, extract(t, archive, examples, strings.Clone), b) })
			t.Run("windows", func(t *testing.T) { compare(t, extract(t, archive, examples, asOnWindows), Bytecode()) })
		})
	}
}

func asOnWindows(text string) string {
	return "\uFEFF" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\r\n")
}

func archives(t testing.TB, glob string) []string {
	paths, err := filepath.Glob(glob)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no case matches %s", glob)
	}
	return paths
}

func isInput(f txtar.File) bool { return f.Name[0] != '$' && f.Name[0] != '?' }

func extract(t *testing.T, archive *txtar.Archive, examples string, convert func(string) string) string {
	dir := filepath.Join(t.TempDir(), "with spaces")
	check(t, os.CopyFS(dir, os.DirFS(examples)))
	for _, f := range archive.Files {
		if path := filepath.Join(dir, f.Name); isInput(f) {
			check(t, os.MkdirAll(filepath.Dir(path), 0o777))
			check(t, os.WriteFile(path, []byte(convert(string(f.Data))), 0o666))
		}
	}
	return dir
}

func eachCase(t *testing.T, archive *txtar.Archive, dir string, b Backend, use func(f *txtar.File, got string)) {
	cases := 0
	for i, f := range archive.Files {
		if isInput(f) {
			continue
		}
		cases++
		if f.Name[0] == '?' {
			use(&archive.Files[i], Pixels(t, dir, f.Name[1:]))
			continue
		}
		args, err := shellquote.Split(f.Name[1:])
		check(t, err)
		input := ""
		if n := len(args) - 1; strings.HasPrefix(args[n], "<") {
			args, input = args[:n], strings.ReplaceAll(args[n][1:], `\n`, "\n")+"\n"
		}
		use(&archive.Files[i], b.WithInput(input).Run(t, dir, args...).String())
	}
	if cases == 0 {
		t.Error("the archive has no case")
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
