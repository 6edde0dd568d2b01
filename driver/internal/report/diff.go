package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// contextLines is how many unchanged lines stand on each side of a change.
const contextLines = 3

// Diff returns the unified diff of two texts under these names, or "" if they are
// equal. A plain one is fit for patch.
func (s Style) Diff(oldName, newName, before, after string) string {
	if before == after {
		return ""
	}
	return s.Heading(oldName, newName) + s.Hunks(before, after)
}

// Heading returns the two lines that start a diff.
func (s Style) Heading(oldName, newName string) string {
	w := diffWriter{style: s}
	w.lines(bold, "--- ", oldName+"\n")
	w.lines(bold, "+++ ", newName+"\n")
	return w.String()
}

// Hunks returns the rest of a diff, after its heading.
func (s Style) Hunks(before, after string) string {
	w := diffWriter{style: s, before: Lines(before), after: Lines(after)}
	for changes := Changes(w.before, w.after); len(changes) > 0; {
		n := 1
		for n < len(changes) && changes[n].Start-changes[n-1].End <= 2*contextLines {
			n++
		}
		w.hunk(changes[:n])
		changes = changes[n:]
	}
	return w.String()
}

// PatchName returns a path as the heading of a diff must have it for patch and git.
func PatchName(path string) string {
	switch {
	case strings.HasPrefix(path, `"`), strings.TrimSpace(path) != path, strings.ContainsFunc(path, unicode.IsControl):
		return quoteAsC(path)
	case strings.Contains(path, " "):
		return path + "\t"
	}
	return path
}

// quoteAsC returns a string literal with only the escapes that patch reads.
func quoteAsC(text string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + `"`
}

type diffWriter struct {
	strings.Builder
	style         Style
	before, after []string
}

func (w *diffWriter) hunk(changes []Change) {
	first, last := changes[0], changes[len(changes)-1]
	lead, trail := min(contextLines, first.Start), min(contextLines, len(w.before)-last.End)
	w.lines(cyan, "@@ ", fmt.Sprintf("-%s +%s @@\n", lineRange(first.Start-lead, last.End+trail),
		lineRange(first.ReplStart-lead, last.ReplEnd+trail)))
	at := first.Start - lead
	for _, c := range changes {
		w.lines("", " ", w.before[at:c.Start]...)
		w.lines(red, "-", w.before[c.Start:c.End]...)
		w.lines(green, "+", w.after[c.ReplStart:c.ReplEnd]...)
		at = c.End
	}
	w.lines("", " ", w.before[at:at+trail]...)
}

// lineRange spells a range as a hunk's heading does.
func lineRange(start, end int) string {
	switch end - start {
	case 0:
		return strconv.Itoa(start) + ",0"
	case 1:
		return strconv.Itoa(end)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

func (w *diffWriter) lines(c colour, mark string, lines ...string) {
	for _, line := range lines {
		line, ended := strings.CutSuffix(line, "\n")
		if w.style == Coloured {
			line = printable([]byte(strings.TrimSuffix(line, "\r")))
		}
		w.WriteString(w.style.paint(c, mark+line))
		w.WriteByte('\n')
		if !ended {
			w.WriteString("\\ No newline at end of file\n")
		}
	}
}
