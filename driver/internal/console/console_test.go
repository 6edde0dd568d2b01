package console

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestAnInterruptedReadLosesNothing(t *testing.T) {
	in, typed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	c := New(in, os.Stdout, "")
	done, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.ReadLine(done, "", 100); !errors.Is(err, ErrInterrupted) {
		t.Fatalf("got %v", err)
	}
	if _, err := typed.WriteString("one\ntwo"); err != nil || typed.Close() != nil {
		t.Fatal(err)
	}
	buffer := make([]byte, 100)
	if n, _ := c.Read(t.Context(), buffer); string(buffer[:n]) != "one\n" {
		t.Errorf("a phrase reads %q", buffer[:n])
	}
	if line, _ := c.ReadLine(t.Context(), "", 100); line != "two" {
		t.Errorf("the last line is %q", line)
	}
	if _, err := c.ReadLine(t.Context(), "", 100); !errors.Is(err, io.EOF) {
		t.Errorf("at the end, got %v", err)
	}
}

func TestHistoryIsKeptAndTrimmed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "history")
	h := loadHistory(path)
	for _, line := range []string{"a", "a", " ", "b"} {
		h.add(line)
	}
	h = loadHistory(path)
	if len(h.lines) != 2 || h.at(1) != "b" {
		t.Errorf("got %q", h.lines)
	}
	for i := range 2 * maxHistory {
		h.add(strconv.Itoa(i))
	}
	h = loadHistory(path)
	if len(h.lines) != maxHistory || h.at(1) != strconv.Itoa(2*maxHistory-1) {
		t.Errorf("got %d lines, and %q last", len(h.lines), h.at(1))
	}
}
