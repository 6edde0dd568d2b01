//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestWrite(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink("target", link)); err != nil {
		t.Fatal(err)
	}
	expect := func(want string) {
		t.Helper()
		got, _ := os.ReadFile(target)
		info, _ := os.Stat(target)
		entries, _ := os.ReadDir(dir)
		if string(got) != want || info.Mode().Perm() != 0o600 || len(entries) != 2 {
			t.Errorf("target holds %q with mode %v among %d files; want %q, 0600 and 2", got, info.Mode(), len(entries), want)
		}
	}

	broken := errors.New("broken")
	err := WriteFunc(link, 0o666, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return broken
	})
	if !errors.Is(err, broken) {
		t.Errorf("got error %v, want %v", err, broken)
	}
	expect("old")

	if err := Write(link, []byte("new"), 0o666); err != nil {
		t.Fatal(err)
	}
	expect("new")

	// While the file is written, either nothing of it can be seen or the guard is on.
	guarded := false
	err = WriteGuarded(link, 0o666, func(w io.Writer) error {
		if !guarded {
			expect("new")
		}
		_, err := io.WriteString(w, "newer")
		return err
	}, func(work func() error) error { guarded = true; return work() })
	if err != nil {
		t.Fatal(err)
	}
	expect("newer")

	if err := Write(os.DevNull, []byte("x"), 0o666); err != nil {
		t.Error(err)
	}
	missing := filepath.Join(dir, "no", "file")
	if err := Write(missing, nil, 0o666); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+missing+": ") {
		t.Errorf("got error %v for a missing folder", err)
	}
}

func TestLinksAndDescriptors(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	if err != nil {
		t.Fatal(err)
	}
	_, err = log.WriteString("kept ")
	err = errors.Join(err, os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "b"), os.Symlink("../made", "a/b/link"), os.Symlink("loop", "loop"),
		Write("b/link", []byte("through"), 0o666), Write(fmt.Sprint("/dev/fd/", log.Fd()), []byte("added"), 0o666), log.Close())
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"a/made": "through", "log": "kept added"} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
	if err := Write("loop", nil, 0o666); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("got error %v for a link to itself", err)
	}
}
