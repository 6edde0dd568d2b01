package prim

import (
	"errors"
	"io"
	"os"
	"syscall"
)

// bufferSize is OCaml's. It decides how unflushed output to two channels interleaves.
const bufferSize = 65536

// A descriptor is an open file or a stream of the [System]. Where it cannot be
// read or written, in or out is nil.
type descriptor struct {
	in   io.Reader
	out  io.Writer
	file *os.File // if the program opened it
}

func (d *descriptor) seek(offset int64, whence int) (int64, error) {
	if d == nil {
		return 0, syscall.EBADF
	}
	if s, ok := d.in.(io.Seeker); ok {
		return s.Seek(offset, whence)
	}
	if s, ok := d.out.(io.Seeker); ok {
		return s.Seek(offset, whence)
	}
	return 0, syscall.ESPIPE
}

// osFile returns the file behind d, or nil.
func (d *descriptor) osFile() *os.File {
	if d == nil {
		return nil
	}
	if f, ok := d.in.(*os.File); ok {
		return f
	}
	f, _ := d.out.(*os.File)
	return f
}

// A channel buffers a descriptor in one direction. The buffers are made on first
// use, and a closed channel has none, so the fast paths need not ask.
type channel struct {
	*descriptor // nil once closed
	fd          int
	offset      int64 // the descriptor's position

	unwritten    []byte
	buffer       []byte // what was read
	next         int    // how much of buffer the program has taken
	isOutput     bool
	isUnbuffered bool
}

// discard makes c a closed channel.
func (c *channel) discard() {
	c.descriptor = nil
	c.unwritten = nil
	c.buffer = nil
	c.next = 0
}

func (c *channel) flush() error {
	if len(c.unwritten) == 0 {
		return nil
	}
	n, err := 0, error(syscall.EBADF)
	if c.out != nil {
		n, err = c.out.Write(c.unwritten)
	}
	c.offset += int64(n)
	if errors.Is(err, syscall.EBADF) || errors.Is(err, syscall.EPIPE) {
		n = len(c.unwritten) // No later attempt would succeed.
	}
	c.unwritten = c.unwritten[:copy(c.unwritten, c.unwritten[n:])]
	return err
}

// takes reports whether n bytes can simply be appended to the buffer.
func (c *channel) takes(n int) bool { return n < cap(c.unwritten)-len(c.unwritten) && !c.isUnbuffered }

func (c *channel) write(text []byte) error {
	for len(text) > 0 {
		if c.descriptor == nil {
			return syscall.EBADF
		}
		if c.unwritten == nil {
			c.unwritten = make([]byte, 0, bufferSize)
		}
		n := min(len(text), bufferSize-len(c.unwritten))
		c.unwritten, text = append(c.unwritten, text[:n]...), text[n:]
		if len(c.unwritten) == bufferSize || c.isUnbuffered {
			if err := c.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *channel) unread() []byte { return c.buffer[c.next:] }

// refill adds to the unread bytes, and returns how many: none if the file has
// ended or the buffer is full.
func (c *channel) refill() (int, error) {
	if c.descriptor == nil || c.in == nil {
		return 0, syscall.EBADF
	}
	if c.buffer == nil {
		c.buffer = make([]byte, 0, bufferSize)
	}
	kept := copy(c.buffer, c.unread())
	c.buffer, c.next = c.buffer[:kept], 0
	if kept == bufferSize {
		return 0, nil
	}
	n, err := io.ReadAtLeast(c.in, c.buffer[kept:bufferSize], 1)
	c.buffer = c.buffer[:kept+n]
	c.offset += int64(n)
	if errors.Is(err, io.EOF) {
		return 0, nil
	}
	return n, err
}

// take consumes up to n bytes, and none only at the end of the file.
func (c *channel) take(n int) (text []byte, err error) {
	if c.next == len(c.buffer) && n > 0 {
		_, err = c.refill()
	}
	text = c.unread()[:min(n, len(c.unread()))]
	c.next += len(text)
	return text, err
}

func (c *channel) position() int64 { return c.offset + int64(len(c.unwritten)-len(c.unread())) }

func (c *channel) moveTo(position int64) error {
	if back := c.offset - position; !c.isOutput && c.descriptor != nil && 0 <= back && back <= int64(len(c.buffer)) {
		c.next = len(c.buffer) - int(back)
		return nil
	}
	if err := c.flush(); err != nil {
		return err
	}
	if _, err := c.seek(position, io.SeekStart); err != nil {
		return err
	}
	c.offset = position
	c.buffer = c.buffer[:0]
	c.next = 0
	return nil
}

// size leaves out what has not been flushed, as OCaml does.
func (c *channel) size() (int64, error) {
	here, err := c.seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	end, err := c.seek(0, io.SeekEnd)
	if err != nil {
		return 0, err
	}
	_, err = c.seek(here, io.SeekStart)
	return end, err
}
