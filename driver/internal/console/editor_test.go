package console

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// enter returns the lines that the editor makes of what a terminal sends.
func enter(t testing.TB, sent string) (lines []string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "keys")
	if err := os.WriteFile(path, []byte(sent), 0o600); err != nil {
		t.Fatal(err)
	}
	in, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = in.Close() }()
	c := &Console{in: in, history: &history{}}
	for {
		line, err := c.editOn(t.Context(), &screen{out: io.Discard, columns: func() int { return 20 }}, 1<<20)
		if errors.Is(err, io.EOF) {
			return lines
		} else if errors.Is(err, ErrInterrupted) {
			line = "^C"
		} else if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
}

func TestEditing(t *testing.T) {
	const left, up, down = "\x1b[D", "\x1b[A", "\x1b[B"
	long := strings.Repeat("0123456789", 20_000)
	for name, test := range map[string]struct {
		sent string
		want []string
	}{
		"tab":               {"\"a\tb\"\r", []string{"\"a\tb\""}},
		"long line":         {long + "\r", []string{long}},
		"paste":             {"<" + pasteStart + "a\tb\r\nc\x01\rd" + pasteEnd + ">\r", []string{"<a\tb", "c\x01", "d>"}},
		"long paste":        {pasteStart + long + "\r" + long + pasteEnd + "\x7f\r", []string{long, long[:len(long)-1]}},
		"empty paste":       {pasteStart + pasteEnd + "a\r", []string{"a"}},
		"characters":        {"aé世b" + left + "\x7f" + left + "-\r", []string{"a-éb"}},
		"not UTF-8":         {"\xe9\r", []string{"\xe9"}},
		"words":             {"one two  three\x17\x1bb+\x01\x1bf*\r", []string{"one *+two  "}},
		"kill":              {"abcd" + left + "\x0b" + left + "\x15\x05!\x01\x04\r", []string{"!"}},
		"history":           {"a\rb\rc" + up + up + up + down + "x\rd" + up + down + down + "\r", []string{"a", "b", "bx", "d"}},
		"unknown sequences": {"a\x1b[15~\x1bx\x07b\r", []string{"ab"}},
		"Ctrl-C and Ctrl-D": {"a\x03b\r\x04c\r", []string{"^C", "b"}},
	} {
		if got := enter(t, test.sent); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %.50q, want %.50q", name, got, test.want)
		}
	}
}

func TestALongLineScrolls(t *testing.T) {
	var out strings.Builder
	s := &screen{out: &out, prompt: "# ", columns: func() int { return 8 }}
	for _, step := range []struct {
		line   string
		cursor int
		want   string
	}{
		{"abcdefgh", 8, "defgh" + eraseRest},
		{"abcdefgh", 4, moveLeft(5) + "defgh" + eraseRest + moveLeft(4)},
		{"abcdefgh", 1, moveLeft(1) + "bcdef" + eraseRest + moveLeft(5)},
		{"世界", 3, "世界" + eraseRest + moveLeft(2)},
	} {
		out.Reset()
		s.draw([]byte(step.line), step.cursor)
		if out.String() != step.want {
			t.Errorf("%q at %d: got %q, want %q", step.line, step.cursor, &out, step.want)
		}
	}
}

func FuzzEditor(f *testing.F) {
	f.Add("a\x1b[D\x7f" + pasteStart + "b\r" + pasteEnd + "\x1b[A\r")
	f.Fuzz(func(t *testing.T, sent string) {
		for _, line := range enter(t, sent) {
			if strings.ContainsAny(line, "\r\n") {
				t.Errorf("the line %q has a line end in it", line)
			}
		}
	})
}
