package prim

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/graft/graft/internal/machine/heap"
)

// sysError raises Sys_error with C's text for err, after a prefix.
func (m *Machine) sysError(prefix string, err error) heap.Value {
	var errno syscall.Errno
	switch {
	case errors.As(err, &errno):
		err = errno
	case errors.Is(err, io.ErrClosedPipe):
		err = syscall.EPIPE
	case errors.Is(err, os.ErrClosed):
		err = syscall.EBADF
	}
	if errno == syscall.EAGAIN && prefix == "" {
		return m.raise(heap.SysBlockedIO)
	}
	// Go's texts are C's, but for the capital.
	text := err.Error()
	first := min(1, len(text))
	return m.raiseWith(heap.SysError, prefix+strings.ToUpper(text[:first])+text[first:])
}

// done returns (), or raises err.
func (m *Machine) done(err error) heap.Value {
	if err != nil {
		return m.sysError("", err)
	}
	return heap.Unit
}

// channelValue returns what m.channels[i] is to the program: a block with i in its
// second word. OCaml has its pointer there, so a program can redirect a channel
// by exchanging that word, as expect tests do where they have no dup2.
func (m *Machine) channelValue(i int) heap.Value { return m.Block(0, heap.Unit, heap.Int(i)) }

// channel returns the first argument.
func (m *Machine) channel() *channel { return m.channels[m.Args[0].Field(1).Int()] }

func (m *Machine) descriptor(fd int) *descriptor {
	if uint(fd) >= uint(len(m.descriptors)) {
		return nil
	}
	return m.descriptors[fd]
}

// addDescriptor gives d the lowest free number.
func (m *Machine) addDescriptor(d descriptor) int {
	fd := slices.Index(m.descriptors, nil)
	if fd < 0 {
		fd, m.descriptors = len(m.descriptors), append(m.descriptors, nil)
	}
	m.descriptors[fd] = &d
	return fd
}

func (m *Machine) closeDescriptor(fd int) error {
	d := m.descriptor(fd)
	if d == nil {
		return syscall.EBADF
	}
	m.descriptors[fd] = nil
	return m.release(d)
}

func (m *Machine) openChannel(isOutput bool) heap.Value {
	fd := m.Args[0].Int()
	c := &channel{descriptor: m.descriptor(fd), fd: fd, isOutput: isOutput}
	var err error
	c.offset, err = c.seek(0, io.SeekCurrent)
	if err != nil {
		c.offset = -1 // what OCaml counts from on a pipe
	}
	m.channels = append(m.channels, c)
	return m.channelValue(len(m.channels) - 1)
}

func openIn(m *Machine) heap.Value  { return m.openChannel(false) }
func openOut(m *Machine) heap.Value { return m.openChannel(true) }

func closeChannel(m *Machine) heap.Value {
	c := m.channel()
	if c.descriptor == nil {
		return heap.Unit
	}
	c.discard()
	return m.done(m.closeDescriptor(c.fd))
}

func outChannels(m *Machine) heap.Value {
	list := emptyList
	for i, c := range slices.Backward(m.channels) {
		if c.isOutput && c.descriptor != nil {
			m.Push(list)
			head := m.channelValue(i)
			list = m.Block(0, head, m.Pop())
		}
	}
	return list
}

func flush(m *Machine) heap.Value { return m.done(m.channel().flush()) }

func output(m *Machine) heap.Value {
	c, text := m.channel(), span(m.Args[1], m.Args[2], m.Args[3])
	if !c.takes(len(text)) {
		return m.done(c.write(text))
	}
	c.unwritten = append(c.unwritten, text...)
	return heap.Unit
}

func outputChar(m *Machine) heap.Value {
	c, b := m.channel(), byte(m.Args[1].Int())
	if !c.takes(1) {
		return m.done(c.write([]byte{b}))
	}
	c.unwritten = append(c.unwritten, b)
	return heap.Unit
}

func setBuffered(m *Machine) heap.Value {
	m.channel().isUnbuffered = m.Args[1] == heap.False
	if m.channel().isUnbuffered {
		return flush(m)
	}
	return heap.Unit
}

func isBuffered(m *Machine) heap.Value { return heap.Bool(!m.channel().isUnbuffered) }

func isTerminal(m *Machine) heap.Value {
	f := m.channel().osFile()
	return heap.Bool(f != nil && term.IsTerminal(int(f.Fd())))
}

func input(m *Machine) heap.Value {
	text, err := m.channel().take(m.Args[3].Int())
	if err != nil {
		return m.done(err)
	}
	return heap.Int(copy(span(m.Args[1], m.Args[2], m.Args[3]), text))
}

func inputChar(m *Machine) heap.Value {
	switch text, err := m.channel().take(1); {
	case len(text) == 1:
		return heap.Int(int(text[0]))
	case err != nil:
		return m.done(err)
	}
	return m.raise(heap.EndOfFile)
}

// scanLine counts the buffered bytes up to and with a newline. If the buffer is
// full or the file ends before one, the count is negated.
func scanLine(m *Machine) heap.Value {
	for c, seen := m.channel(), 0; ; {
		if i := bytes.IndexByte(c.unread()[seen:], '\n'); i >= 0 {
			return heap.Int(seen + i + 1)
		}
		seen = len(c.unread())
		if n, err := c.refill(); err != nil {
			return m.done(err)
		} else if n == 0 {
			return heap.Int(-seen)
		}
	}
}

func seek(m *Machine) heap.Value     { return m.done(m.channel().moveTo(int64(m.Args[1].Int()))) }
func position(m *Machine) heap.Value { return heap.Int(int(m.channel().position())) }

func channelSize(m *Machine) heap.Value {
	size, err := m.channel().size()
	if err != nil {
		return m.done(err)
	}
	return heap.Int(int(size))
}
