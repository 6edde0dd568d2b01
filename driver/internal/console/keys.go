package console

import (
	"bytes"
	"context"
	"strings"
)

// A key is a byte of text, a control character, or an escape sequence.
type key struct {
	text   string
	pasted bool // it is text, even if it is a control character
}

const (
	escape = 0x1b

	// In bracketed paste mode, a terminal sends pasted text between two marks.
	pasteModeOn, pasteModeOff = "\x1b[?2004h", "\x1b[?2004l"
	pasteStart, pasteEnd      = "\x1b[200~", "\x1b[201~"

	maxSequence = 32 // bytes of an escape sequence
)

// readKey takes the next key, and no byte after it.
func (c *Console) readKey(ctx context.Context) (key, error) {
	pasted := c.pasted > 0
	var text []byte
	for !isWholeKey(text, pasted) {
		next, err := c.take(ctx, 1)
		if err != nil {
			return key{}, err
		}
		text = append(text, next...)
	}
	if string(text) != pasteStart {
		return key{string(text), pasted}, nil
	}
	return key{}, c.receivePaste(ctx)
}

func isWholeKey(text []byte, pasted bool) bool {
	if len(text) == 0 {
		return false
	}
	if text[0] != escape || pasted {
		return true // the bytes of a character are inserted one by one
	}
	switch {
	case len(text) == 1:
		return false
	case text[1] != '[' && text[1] != 'O': // Alt and a letter
		return true
	}
	last := text[len(text)-1]
	return len(text) > 2 && '@' <= last && last <= '~' || len(text) == maxSequence
}

// receivePaste waits for all of a paste, and leaves it unread. The terminal stays in
// raw mode meanwhile: between two lines it is not, and then it would cut a long line.
func (c *Console) receivePaste(ctx context.Context) error {
	searched := 0
	for !bytes.Contains(c.unread[searched:], []byte(pasteEnd)) {
		searched = max(len(c.unread)-len(pasteEnd), 0)
		if err := c.fill(ctx); err != nil {
			return err
		}
	}
	paste, typed, _ := strings.Cut(string(c.unread), pasteEnd)
	paste = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste)
	c.unread, c.pasted = []byte(paste+typed), len(paste)
	return nil
}

// isText reports whether the key inserts itself.
func (k key) isText() bool {
	if k.text == "" {
		return false
	}
	return k.pasted && k.text != "\n" || k.text == "\t" || !isControl(rune(k.text[0]))
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }
