//go:build linux || darwin

package atomicfile

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// files makes n files in a new current folder, and returns a change from "old" to "new" for each.
func files(t *testing.T, n int) (changes []Change) {
	t.Chdir(t.TempDir())
	for i := range n {
		c := Change{fmt.Sprint(i, ".ml"), []byte("old"), []byte("new")}
		must(t, os.WriteFile(c.Path, c.Old, 0o666))
		changes = append(changes, c)
	}
	return changes
}

func expectText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func expectCount(t *testing.T, want int) {
	t.Helper()
	if entries, _ := os.ReadDir("."); len(entries) != want {
		t.Errorf("the folder has %v, want %d files", entries, want)
	}
}

// Of several edits from one text, exactly one may succeed.
func TestRivalEdits(t *testing.T) {
	for round := range 20 {
		c := files(t, 1)[0]
		if round%2 == 1 {
			must(t, os.Link(c.Path, "link"))
		}
		errs := make([]error, 4)
		var rivals sync.WaitGroup
		for i := range errs {
			rivals.Go(func() { errs[i] = Edit([]Change{{c.Path, c.Old, fmt.Append(nil, i)}}) })
		}
		rivals.Wait()
		winners := ""
		for i, err := range errs {
			if err == nil {
				winners += fmt.Sprint(i)
			} else {
				expectError(t, err, "changed while graft was working on it")
			}
		}
		expectText(t, c.Path, winners)
		expectCount(t, 1+round%2)
	}
}

func TestSavesDuringEditAndRevert(t *testing.T) {
	changes := files(t, 2*groupSize)
	const saved = groupSize + 3
	must(t, os.WriteFile(changes[saved].Path, []byte("saved"), 0o666))
	done, err := apply(changes)
	expectError(t, err, changes[saved].Path+" changed")
	if done != saved {
		t.Fatalf("%d changes were made, want %d", done, saved)
	}
	must(t, os.WriteFile(changes[5].Path, []byte("saved"), 0o666))
	if got := revert(changes[:done]); !strings.HasSuffix(got, ":\n  5.ml changed while graft was working on it") {
		t.Errorf("the outcome is %q", got)
	}
	for i, c := range changes {
		if i == 5 || i == saved {
			expectText(t, c.Path, "saved")
		} else {
			expectText(t, c.Path, "old")
		}
	}
	expectCount(t, len(changes))
}

func finishedDraft(t *testing.T, c Change) *draft {
	d, err := c.prepare()
	must(t, err)
	must(t, d.finish())
	return d
}

func TestSaveAfterTheComparison(t *testing.T) {
	c := files(t, 1)[0]
	d := finishedDraft(t, c)
	must(t, os.WriteFile(c.Path, []byte("saved"), 0o666))
	expectError(t, c.displace(d), "changed while")
	d.discard()
	expectText(t, c.Path, "saved")
	expectCount(t, 1)
}

// The editor opens the file before the exchange, and writes after it.
func TestSaveAcrossTheExchange(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells that a file is open for writing")
	}
	c := files(t, 1)[0]
	d := finishedDraft(t, c)
	f, err := os.OpenFile(c.Path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	result := make(chan error, 1)
	go func() { result <- c.displace(d) }()
	for holds(c.Path, c.Old) && len(result) == 0 {
		runtime.Gosched()
	}
	_, err = f.WriteString(" and saved")
	must(t, closeAfter(f, err))
	expectError(t, <-result, "changed while")
	expectText(t, c.Path, "old and saved")
}

func TestAttributesAreKept(t *testing.T) {
	c := files(t, 1)[0]
	attributes := map[string]string{"user.note": "kept", "user.empty": ""}
	for name, value := range attributes {
		err := unix.Setxattr(c.Path, name, []byte(value), 0)
		if errors.Is(err, errors.ErrUnsupported) {
			t.Skip("this file system has no extended attributes")
		}
		must(t, err)
	}
	must(t, Edit([]Change{c}))
	must(t, Write(c.Path, []byte("newer"), 0o666))
	for name, want := range attributes {
		value := make([]byte, 16)
		n, err := unix.Getxattr(c.Path, name, value)
		if err != nil || string(value[:n]) != want {
			t.Errorf("%s is %q (%v), want %q", name, value, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	changes := files(t, 2)
	must(t, os.Chmod("1.ml", 0o444))
	if os.Geteuid() != 0 { // root may write any file
		expectError(t, Edit(changes), "cannot write 1.ml: it is read-only\nNo file was changed")
	}

	must(t, os.Link("0.ml", "link.ml"))
	expectError(t, Edit([]Change{changes[0], {"link.ml", []byte("old"), []byte("other")}}), "are one file")

	must(t, os.WriteFile("0.ml.graft-backup", []byte("the only copy"), 0o666))
	expectError(t, Edit(changes[:1]), "an earlier run has left 0.ml.graft-backup")
	expectText(t, "0.ml.graft-backup", "the only copy")
	expectText(t, "0.ml", "old")
}
