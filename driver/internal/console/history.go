package console

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/graft/graft/internal/base/atomicfile"
)

const maxHistory = 1000

// A history is the lines that were typed, oldest first. If its file cannot be used,
// it lasts for one session.
type history struct {
	path  string
	lines []string
}

func loadHistory(path string) *history {
	data, _ := os.ReadFile(path)
	h := &history{path, strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })}
	if len(h.lines) > 2*maxHistory {
		h.lines = h.lines[len(h.lines)-maxHistory:]
		_ = atomicfile.Write(path, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
	return h
}

// at returns the line that was typed so many lines ago. The age of the last is 1.
func (h *history) at(age int) string { return h.lines[len(h.lines)-age] }

// add appends to the file, so that sessions which run together lose no line.
func (h *history) add(line string) {
	if strings.TrimSpace(line) == "" || len(h.lines) > 0 && h.at(1) == line {
		return
	}
	h.lines = append(h.lines, line)
	_ = os.MkdirAll(filepath.Dir(h.path), 0o777)
	if f, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = f.WriteString(line + "\n")
		_ = f.Close()
	}
}
