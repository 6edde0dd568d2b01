package gopass

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func FuzzDecodeRecord(f *testing.F) {
	f.Add(encodeRecord([]input{{place: place{atPass, "a b"}, listing: goListing, digest: "1"}, executableIn("/x")}))
	f.Fuzz(func(t *testing.T, data []byte) {
		inputs := decodeRecord(data)
		if inputs == nil {
			return
		}
		if !slices.Equal(encodeRecord(inputs), data) {
			t.Errorf("%q does not survive decoding", data)
		}
		if decodeRecord(data[:len(data)-1]) != nil {
			t.Errorf("%q is taken without its last byte", data)
		}
	})
}

func TestEditDuringBuildIsNotRecorded(t *testing.T) {
	s, folder := source{dir: t.TempDir(), target: "."}, t.TempDir()
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(folder, executableName), "built")
	write(filepath.Join(s.dir, "main.go"), "one")
	stale := s.inputsOf(place{atPass, "."}, goListing)
	write(filepath.Join(s.dir, "main.go"), "two")
	if err := s.record(folder, stale); err != nil || s.verify(folder) != nil {
		t.Errorf("a build from stale inputs is taken (error %v)", err)
	}
	if err := s.record(folder, s.inputsOf(place{atPass, "."}, goListing)); err != nil || s.verify(folder) == nil {
		t.Errorf("a build from fresh inputs is not taken (error %v)", err)
	}
}

func TestTrim(t *testing.T) {
	for _, c := range []struct {
		step time.Duration // between the builds' last uses
		want int
	}{{time.Hour, keptBuilds}, {time.Second, keptBuilds + 5}} {
		store := t.TempDir()
		for i := range keptBuilds + 5 {
			entry := filepath.Join(store, fmt.Sprintf("%02d", i))
			folder, used := filepath.Join(entry, "build"), time.Now().Add(-time.Duration(i)*c.step)
			err := errors.Join(os.MkdirAll(folder, 0o777), os.Chtimes(folder, used, used),
				os.WriteFile(filepath.Join(entry, lockName), nil, 0o666))
			if err != nil {
				t.Fatal(err)
			}
		}
		trim(store)
		left, _ := os.ReadDir(store)
		if len(left) != c.want || left[c.want-1].Name() != fmt.Sprint(c.want-1) {
			t.Errorf("with uses %v apart, %v are left; want the first %d", c.step, left, c.want)
		}
	}
}
