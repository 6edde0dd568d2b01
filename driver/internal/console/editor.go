package console

import (
	"bytes"
	"context"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/term"
)

// An editor holds the line that is being typed. Unlike the one in golang.org/x/term,
// it keeps tabs, and lines of any length.
type editor struct {
	line   []byte
	cursor int // an offset in line

	history *history
	age     int    // how many lines back in the history the line is from; 0 if it is new
	draft   []byte // the new line, while one from the history is shown
}

// edit reads a line with the terminal in raw mode.
func (c *Console) edit(ctx context.Context, prompt string, limit int) (string, error) {
	state, err := term.MakeRaw(int(c.in.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(c.in.Fd()), state) }()
	screen := &screen{out: c.out, prompt: prompt, columns: c.columns}
	screen.write(pasteModeOn + prompt)
	defer screen.write(pasteModeOff)
	return c.editOn(ctx, screen, limit)
}

// columns returns the width of the terminal.
func (c *Console) columns() int {
	if width, _, err := term.GetSize(int(c.out.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// editOn obeys keys until one ends the line, or the line has reached the limit.
func (c *Console) editOn(ctx context.Context, screen *screen, limit int) (string, error) {
	const ctrlC, ctrlD, ctrlL = "\x03", "\x04", "\x0c"
	e := &editor{history: c.history}
	for len(e.line) < limit {
		if len(c.unread) == 0 { // otherwise nobody has the time to see it
			screen.draw(e.line, e.cursor)
		}
		k, err := c.readKey(ctx)
		switch {
		case err != nil:
			return "", err
		case k.isText():
			e.replace(e.cursor, e.cursor, k.text)
		case k.text == "\r" || k.text == "\n":
			screen.finish(e.line)
			c.history.add(string(e.line))
			return string(e.line) + "\n", nil
		case k.text == ctrlC:
			return "", ErrInterrupted
		case k.text == ctrlD && len(e.line) == 0:
			return "", io.EOF
		case k.text == ctrlL:
			screen.clear()
		default:
			e.obey(k.text)
		}
	}
	return string(e.line), nil
}

// obey does what an editing key asks for. It ignores other keys.
func (e *editor) obey(key string) {
	switch key {
	case "\x02", "\x1b[D", "\x1bOD": // Ctrl-B, Left
		e.cursor = e.previous()
	case "\x06", "\x1b[C", "\x1bOC": // Ctrl-F, Right
		e.cursor = e.next()
	case "\x1bb", "\x1b[1;3D", "\x1b[1;5D": // Alt-B, Alt-Left, Ctrl-Left
		e.cursor = e.previousWord()
	case "\x1bf", "\x1b[1;3C", "\x1b[1;5C": // Alt-F, Alt-Right, Ctrl-Right
		e.cursor = e.nextWord()
	case "\x01", "\x1b[H", "\x1bOH", "\x1b[1~": // Ctrl-A, Home
		e.cursor = 0
	case "\x05", "\x1b[F", "\x1bOF", "\x1b[4~": // Ctrl-E, End
		e.cursor = len(e.line)
	case "\x7f", "\x08": // Backspace, Ctrl-H
		e.replace(e.previous(), e.cursor, "")
	case "\x04", "\x1b[3~": // Ctrl-D, Delete
		e.replace(e.cursor, e.next(), "")
	case "\x17": // Ctrl-W
		e.replace(e.previousWord(), e.cursor, "")
	case "\x15": // Ctrl-U
		e.replace(0, e.cursor, "")
	case "\x0b": // Ctrl-K
		e.replace(e.cursor, len(e.line), "")
	case "\x10", "\x1b[A", "\x1bOA": // Ctrl-P, Up
		e.recall(e.age + 1)
	case "\x0e", "\x1b[B", "\x1bOB": // Ctrl-N, Down
		e.recall(e.age - 1)
	}
}

// replace puts text in place of a part of the line, and the cursor after it.
func (e *editor) replace(from, to int, text string) {
	e.line = slices.Replace(e.line, from, to, []byte(text)...)
	e.cursor = from + len(text)
}

func (e *editor) previous() int {
	_, size := utf8.DecodeLastRune(e.line[:e.cursor])
	return e.cursor - size
}

func (e *editor) next() int {
	_, size := utf8.DecodeRune(e.line[e.cursor:])
	return e.cursor + size
}

const blanks = " \t"

// previousWord returns the start of the word before the cursor.
func (e *editor) previousWord() int {
	before := bytes.TrimRight(e.line[:e.cursor], blanks)
	return bytes.LastIndexAny(before, blanks) + 1
}

// nextWord returns the start of the word after the cursor, or the end of the line.
func (e *editor) nextWord() int {
	blank := bytes.IndexAny(e.line[e.cursor:], blanks)
	if blank < 0 {
		return len(e.line)
	}
	return len(e.line) - len(bytes.TrimLeft(e.line[e.cursor+blank:], blanks))
}

// recall shows the line of that age, if there is one.
func (e *editor) recall(age int) {
	if age < 0 || age > len(e.history.lines) {
		return
	}
	if e.age == 0 {
		e.draft = e.line
	}
	e.age, e.line = age, e.draft
	if age > 0 {
		e.line = []byte(e.history.at(age))
	}
	e.cursor = len(e.line)
}
